"""Inside a worker: writes the script that a person might have drawn a described chart with.

It reads its values from the files that `tables_of` names, and has one plain call for each series,
so that the controls can edit it.
"""

from collections.abc import Iterator, Sequence

from toolchains.base import Result
from toolchains.chart import Chart
from toolchains.chart_table import tables_of
from toolchains.matplotlib.rebuilding import extras, notes, series, wholes
from toolchains.matplotlib.rebuilding.code import block, given, literal, unless
from toolchains.matplotlib.rebuilding.frames import Frame, Scales, Step
from toolchains.matplotlib.rebuilding.layout import Layout, layout_of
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
_LOOPS_FROM, _LOOPS_FROM_IF_LONG = 11, 3


def rebuild(chart: Chart) -> Result:
    program = program_for(chart, _LOOPS_FROM)
    if program.count("\n") > _SHORT:
        program = program_for(chart, _LOOPS_FROM_IF_LONG)
    return Result(artifacts={"program": program.encode()})


def program_for(chart: Chart, loops_from: int) -> str:
    usual = Type.of(chart.texts)
    pen = Pen.of(
        [
            each.style
            for each in chart.series
            if each.kind in ("line", "errorbar") and each.style.stroke
        ]
    )
    layout, legends, unused = layout_of(chart), Legends(chart, usual, pen), list(chart.texts)
    frames = [Frame(chart, at, usual, pen, unused) for at in range(len(chart.panels))]
    steps, twins = _steps(frames), [list(each.twin()) for each in frames]
    keys = list(legends.statements(layout.names, unused))
    common = _common(steps)
    sources = {id(panel): Source(file, panel, t) for file, (panel, t) in tables_of(chart).items()}

    parts: list[Sequence[str]] = [[_settings(chart, usual, pen)], layout.statements]
    if common:
        parts.append([block(f"for ax in {layout.every}:", _flat(common))])
    for at, panel in enumerate(chart.panels):
        drawn = [*twins[at]]
        if source := sources.get(id(panel)):
            drawn += source.reading()
            drawn += series.draw(source, pen, legends.labels.get(at, {}), loops_from)
            drawn += notes.on_bars(source, usual, unused)
            drawn += wholes.draw(source, chart, pen, at in legends.labels, unused)
        drawn += legends.stand_ins.get(at, [])
        dressed = _flat([each for each in steps[at] if each not in common])
        dressed += extras.draw(panel, pen)
        dressed += notes.in_panel(panel, usual, unused)
        parts += _panel(layout, at, drawn, dressed)
    parts.append([*keys, *notes.on_figure(chart, usual, unused), "plt.show()"])
    body = "\n\n".join("\n".join(part) for part in parts if part)
    imports = [line for name, line in _IMPORTS.items() if name in body]
    return "\n".join([*imports, "", body, ""])


def _settings(chart: Chart, usual: Type, pen: Pen) -> str:
    colour = usual.colour if usual.colour != "#000000" else None
    has_formulas = any("^{" in each.text or "_{" in each.text for each in chart.texts)
    frames = [width_of(each.frame) for each in chart.legends if each.frame]
    settings = {
        "font.family": usual.family if usual.family not in ("", fonts.SANS) else None,
        "font.size": usual.size,
        "axes.titlesize": "medium" if any(each.title for each in chart.panels) else None,
        "mathtext.default": "regular" if has_formulas else None,
        **dict.fromkeys(("text.color", "axes.labelcolor"), colour),
        **dict.fromkeys(("xtick.labelcolor", "ytick.labelcolor"), colour),
        "patch.linewidth": unless(frames[0], 1, 0.25) if frames else None,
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


def _common(steps: Sequence[Sequence[Step]]) -> list[Step]:
    """What every one of several panels has is said once, in a loop."""
    first, *others = steps
    return [step for step in first if step and others and all(step in each for each in others)]


def _flat(steps: Sequence[Step]) -> list[str]:
    return [statement for step in steps for statement in step]


def _panel(layout: Layout, at: int, drawn: list[str], dressed: list[str]) -> Iterator[list[str]]:
    if len(layout.names) == 1:
        yield from (drawn, dressed)
    else:
        yield [f"ax = {layout.names[at]}", *drawn, *dressed]
