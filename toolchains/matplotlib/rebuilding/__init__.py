"""Inside a worker: writes the script that a person might have drawn a described chart with.

It reads its values from the files that `tables_of` names, and has one plain call for each series,
so that the controls can edit it.
"""

from collections.abc import Sequence

from toolchains.base import Result
from toolchains.chart import Chart
from toolchains.chart_table import tables_of
from toolchains.matplotlib.rebuilding import extras, notes, panels, series, ticks, wholes
from toolchains.matplotlib.rebuilding.code import given, literal, unless
from toolchains.matplotlib.rebuilding.frames import Frame, Scales, Step
from toolchains.matplotlib.rebuilding.layout import layout_of
from toolchains.matplotlib.rebuilding.legends import Legends
from toolchains.matplotlib.rebuilding.lettering import Type
from toolchains.matplotlib.rebuilding.sources import Source
from toolchains.matplotlib.rebuilding.styles import DASHED, Pen, width_of
from toolchains.print_layout import fonts

_IMPORTS = {
    "plt.": "import matplotlib.pyplot as plt",
    "pd.": "import pandas as pd",
    "AutoMinorLocator(": "from matplotlib.ticker import AutoMinorLocator",
    "LinearSegmentedColormap.": "from matplotlib.colors import LinearSegmentedColormap",
}
_SHORT = 100  # lines
_LOOPS_FROM = {False: 11, True: 3}


def rebuild(chart: Chart) -> Result:
    chart = ticks.spread(chart)
    program = program_for(chart, is_terse=False)
    if program.count("\n") > _SHORT:
        program = program_for(chart, is_terse=True)
    return Result(artifacts={"program": program.encode()})


def program_for(chart: Chart, is_terse: bool) -> str:
    """A terse one has a loop wherever series or panels are alike."""
    usual = Type.of(chart.texts)
    lines = (each.style for each in chart.series if each.kind in ("line", "errorbar"))
    pen = Pen.of([each for each in lines if each.stroke])
    layout, legends = layout_of(chart), Legends(chart, usual, pen, is_terse)
    unused = list(chart.texts)
    frames = [Frame(chart, at, usual, pen, unused) for at in range(len(chart.panels))]
    steps, twins = _steps(frames), [list(each.twin()) for each in frames]
    keys = list(legends.statements(layout.names, unused))
    sources = {id(panel): Source(file, panel, t) for file, (panel, t) in tables_of(chart).items()}
    files = [getattr(sources.get(id(panel)), "file", "") for panel in chart.panels]
    for at, panel in enumerate(chart.panels):
        drawn = [*twins[at]]
        if source := sources.get(id(panel)):
            drawn += source.reading()
            drawn += series.draw(source, pen, legends.labels.get(at, {}), _LOOPS_FROM[is_terse])
            drawn += notes.on_bars(source, usual, unused)
            drawn += wholes.draw(source, chart, pen, at in legends.labels, unused)
        drawn += legends.stand_ins.get(at, [])
        rest = [*extras.draw(panel, pen)], [*notes.in_panel(panel, usual, unused)]
        steps[at] = [tuple(drawn), *steps[at], *map(tuple, rest)]
    parts: list[Sequence[str]] = [[_settings(chart, usual, pen)], layout.statements]
    parts += panels.written(steps, files, layout, is_terse)
    parts.append([*keys, *notes.on_figure(chart, usual, unused), "plt.show()"])
    body = "\n\n".join("\n".join(part) for part in parts if part)
    imports = [line for name, line in _IMPORTS.items() if name in body]
    return "\n".join([*imports, "", body, ""])


def _settings(chart: Chart, usual: Type, pen: Pen) -> str:
    colour = usual.colour if usual.colour != "#000000" else None
    has_formulas = any("^{" in each.text or "_{" in each.text for each in chart.texts)
    frames = [width_of(each.frame) for each in chart.legends if each.frame]
    hatches = sorted(filter(None, (each.style.hatch_lines[1] for each in chart.series)))
    settings = {
        "font.family": usual.family if usual.family not in ("", fonts.SANS) else None,
        "font.size": usual.size,
        "axes.titlesize": "medium" if any(each.title for each in chart.panels) else None,
        "mathtext.default": "regular" if has_formulas else None,
        **dict.fromkeys(("text.color", "axes.labelcolor"), colour),
        **dict.fromkeys(("xtick.labelcolor", "ytick.labelcolor"), colour),
        "patch.linewidth": unless(frames[0], 1, 0.25) if frames else None,
        "hatch.linewidth": unless(hatches[len(hatches) // 2], 1, 0.25) if hatches else None,
        "lines.linewidth": pen.width if pen.width != Pen.width else None,
        "lines.dashed_pattern": pen.dashed if pen.dashed != DASHED else None,
        "axes.axisbelow": any(axis.grid for each in chart.panels for axis in each.axes) or None,
    }
    return "\n".join(
        f"plt.rcParams[{literal(k)}] = {literal(v)}" for k, v in given(settings).items()
    )


def _steps(frames: Sequence[Frame]) -> list[list[Step]]:
    """The panels that have the tick labels go first, so that the others can follow them."""
    scales: Scales = {}
    ordered = sorted(frames, key=lambda each: sum(not axis.labelled for axis in each.panel.axes))
    steps = {each.number: each.steps(scales) for each in ordered}
    return [steps[each.number] for each in frames]
