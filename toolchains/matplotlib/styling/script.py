"""Writes a house style at the top of a script, and takes out what would override it."""

import ast
import re
from collections.abc import Container
from functools import partial
from typing import Any

from toolchains.editing.control import Edits, plain
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import arguments, keyword, number_in, string_in
from toolchains.editing.python.uses import uses
from toolchains.editing.python.values import ValueResolver
from toolchains.editing.spans import Span
from toolchains.editing.values import Number
from toolchains.matplotlib.controls.call_site import CallSite, adding_to
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.script import Script, pandas_kind
from toolchains.matplotlib.controls.seaborn_plots import saturation_of, with_keywords
from toolchains.matplotlib.literals.constants import constants
from toolchains.matplotlib.literals.meanings import key_of
from toolchains.matplotlib.styling import statements
from toolchains.matplotlib.styling.settings import (
    CYCLE,
    GRID_AXES,
    HEADING,
    TYPE_SIZE,
    as_code,
    settings_of,
    size_of,
)
from toolchains.palette import MOST_SHADES, colours_in, extended, families_of
from toolchains.print_layout.sheet import MM_IN_AN_INCH
from toolchains.style import Style, grid_in, lone_titles, type_pt_in
from toolchains.syntax import called
from toolchains.trace import Trace

_MARK, _OWN_GRID = "_house_style_", "_house_grid_"
"""They stand for the style's own lines and calls while the rest is edited."""
_GOVERNED = re.compile(
    rf"font\.(?!weight|style).*|axes\.grid.*|grid\..*|savefig\.facecolor|{TYPE_SIZE.pattern}"
)
_LABELLING = re.compile(
    r"(set_|sup)?(title|[xyz]label)|set_label|[xy]ticks|set_[xyz]tick(label)?s|legend|tick_params"
)
_SIZE_KEYWORDS = ("fontsize", "size", "labelsize", "title_fontsize")
_FAMILY = re.compile(r"(label)?font(family|name|properties)?|family")
_FURNITURE = re.compile(
    r"([\w.\[\], ]|\(\))+\.grid\(.*|plt\.box\((True|False)?\)"
    r"|(?=.*spine).*\.set_(visible\(\w+\)|(edge)?color\((None|'[nN]one')\))"
)
_HEIGHTS = {
    **dict.fromkeys(("catplot", "relplot", "displot", "lmplot"), 5),
    "jointplot": 6,
    "JointGrid": 6,
    "FacetGrid": 3,
    "pairplot": 2.5,
    "PairGrid": 2.5,
}
"""seaborn's functions that size their own figure, with their usual `height`."""
_PLACING = ("subplots_adjust", "add_axes", "axes", "GridSpec", "add_gridspec", "set_position")
_OWN_LAYOUT = re.compile(r"tight_layout|constrained_layout|\blayout\s*=")
_SMALLEST_NOTE = 0.8
"""As a share of the type size."""


def styled(program: str, trace: Trace, style: Style) -> str:
    """`style` has the figure's width."""
    chart = Chart(program, trace)
    script, inches = chart.script, style.paper.width_mm / MM_IN_AN_INCH
    grids = _own_grids(chart, trace, style)
    settings, pyplot = _settings(script, trace, style), statements.pyplot_in(script) or "plt"
    governed = _Governed(settings)
    program = statements.edited(
        program,
        lambda _: writing.merged(
            _marked(trace, script), chart.before_finish(*grids) if grids else {}
        ),
        partial(_without_sizes_and_settings, governed, trace),
        partial(_without_overrides, governed, trace),
        lambda script: writing.merged(
            _in_font(script, style.font),
            _scaled(script, style.type_pt / (type_pt_in(trace) or style.type_pt), style.type_pt),
            _resized(script, trace, inches),
            _twins(script, style),
            _unpaled(script),
        ),
    )
    code = as_code(style.name, settings, pyplot)
    return program.replace(_OWN_GRID, "grid").replace(_MARK, code, 1)


def guidance(style: Style) -> str:
    code = as_code(style.name, settings_of(style) | size_of(style) | {"figure.autolayout": True})
    widths = " or ".join(f"{each / MM_IN_AN_INCH:.2f}" for each in style.widths_mm)
    return (
        "These lines follow the imports. Set no font, type size, grid, spine or theme elsewhere, "
        f"and let series take their colours from the cycle. The figure is {widths} inches wide, "
        f"and as high as it needs.\n```python\n{code}\n```"
    )


class _Governed(Container[str]):
    """The settings that are the style's to make."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._own = settings

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and (key in self._own or bool(_GOVERNED.fullmatch(key)))


def _settings(script: Script, trace: Trace, style: Style) -> dict[str, Any]:
    settings = settings_of(style.model_copy(update={"grid": grid_in(trace, style.grid)}))
    keys = {each.label for each in trace.elements if each.role == "legend key"}
    series = max(len(families_of(colours_in(trace))), len(keys))
    settings[CYCLE] = _in_its_order(
        script, extended(style.colours, min(series, MOST_SHADES * len(style.colours)))
    )
    if any(each.role == "title" for each in trace.elements) and not lone_titles(trace):
        settings["axes.titlelocation"] = "center"
    formulas = ("$" in each.text and "mathdefault" not in each.text for each in trace.elements)
    if any(formulas) and style.font != "sans-serif":
        faces = {"rm": "", "it": ":italic", "bf": ":bold"}
        settings["mathtext.fontset"] = "custom"
        family = style.font.replace("-", r"\-")
        settings |= {f"mathtext.{name}": family + face for name, face in faces.items()}
    if not any(keyword(call, "figsize") for call in script.calls):
        settings["figure.figsize"] = _size(style.paper.width_mm / MM_IN_AN_INCH, trace.inches)
    if not _OWN_LAYOUT.search(script.program):  # the usual margins are too small for a small figure
        is_placed = script.calls_of(*_PLACING) or "gridspec_kw" in script.program
        settings |= {"savefig.bbox": "tight"} if is_placed else {"figure.autolayout": True}
    return settings


def _in_its_order(script: Script, palette: list[str]) -> list[str]:
    """A figure in a set may take the colours in another order, so that its series match."""
    own = _own_lines(script)
    cycle = re.search(r"cycler\(([^)]*)", script.program[own.start : own.end]) if own else None
    present = [*dict.fromkeys(re.findall("#[0-9a-f]{6}", cycle[1]) if cycle else ())]
    rest = [each for each in palette if each not in present]
    return [it if it in palette else rest.pop(0) for it in present if it in palette or rest] + rest


def _own_grids(chart: Chart, trace: Trace, style: Style) -> list[str]:
    """For panels that the settings do not get right. pandas turns on both grids, or neither."""
    usual, added = grid_in(trace, style.grid), []
    by_pandas = {call.lineno for call in chart.script.calls if pandas_kind(call)}
    for index, panel in enumerate(trace.elements if chart.can_finish and _is_plain(trace) else ()):
        if panel.role == "panel" and panel.address:
            wanted = grid_in(trace, style.grid, index)
            if wanted != usual or any(each.line in by_pandas for each in chart.children(index)):
                call = f"{panel.address}.{_OWN_GRID}"
                added += [f"{call}(False)"] * (wanted != "both")
                added += [f'{call}(True, axis="{GRID_AXES[wanted]}")'] if wanted != "none" else []
    return added


def _is_plain(trace: Trace) -> bool:
    """Polar plots, maps and heat maps keep the grid and the frame that they were given."""
    return grid_in(trace, "both") != "none" and all(
        it.projection == "flat" for it in trace.elements
    )


def _marked(trace: Trace, script: Script) -> Edits:
    own = _own_lines(script)
    return {own: _MARK} if own else statements.at_the_top(script, trace, _MARK)


def _own_lines(script: Script) -> Span | None:
    for span in map(script.span, script.tree.body):
        above = script.program.rfind("\n", 0, max(0, span.start - 1)) + 1
        is_settings = "rcParams.update" in script.program[span.start : span.end]
        if is_settings and script.program.startswith(HEADING, above):
            return Span(above, span.end)
    return None


def _without_sizes_and_settings(governed: _Governed, trace: Trace, script: Script) -> Edits:
    edits = Edits()
    # Two titles over one panel would overwrite each other in one place.
    of_titles = ("fontweight", "weight", *["loc"] * bool(lone_titles(trace)))
    holders = (each for each in script.parents if isinstance(each, ast.Call | ast.Dict))
    for node in (each for each in holders if not script.names.passed(each)):
        if isinstance(node, ast.Dict):
            edits |= statements.without_items(script, node, governed)
        elif isinstance(node, ast.Call) and called(node) == "rc" and node.args:
            group = string_in(node.args[0])
            names = [it.arg for it in node.keywords if it.arg and f"{group}.{it.arg}" in governed]
            edits |= statements.without_items(script, node, names)
        elif isinstance(node, ast.Call) and _LABELLING.fullmatch(called(node)):
            more = of_titles if called(node) in ("title", "set_title", "suptitle") else ()
            edits |= statements.without_items(script, node, _SIZE_KEYWORDS + more)
        elif isinstance(node, ast.Call):
            is_switch = isinstance(getattr(keyword(node, "grid"), "value", None), bool)
            edits |= statements.without_items(script, node, ["grid"] * is_switch)
    return edits


def _without_overrides(governed: _Governed, trace: Trace, script: Script) -> Edits:
    is_plain = _is_plain(trace)

    def overrides(statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign([ast.Subscript(owner, ast.Constant(key))]):
                return ast.unparse(owner).endswith("rcParams") and key in governed
            case ast.Expr(ast.Call() as call) if not script.names.passed(call):
                is_furniture = bool(_FURNITURE.fullmatch(ast.unparse(call)))
                is_furniture |= script.is_seaborn(call) and called(call) == "despine"
                is_theme = statements.sets_theme(script, call)
                return (is_furniture and is_plain) or is_theme or _is_idle(call)
        return False

    return statements.without_statements(script, overrides)


def _is_idle(call: ast.Call) -> bool:
    """All that it set has been taken out."""
    match called(call), call.args, [each.arg for each in call.keywords]:
        case "rc", [ast.Constant("font")], [None]:
            return True
        case ("rc", [_], []) | ("xticks" | "yticks", [], []) | ("update", [ast.Dict([])], []):
            return True
        case "tick_params", _, names:
            return {*names} <= {"axis", "which"}
    return False


def _in_font(script: Script, font: str) -> Edits:
    """Monospace type says that something is code, and stays."""
    edits, written = Edits(), writing.string(script, font)
    for node in script.parents:
        if isinstance(node, ast.Call) and called(node) == "FontProperties":
            for each in (it for it in node.keywords if it.arg == "fname"):
                edits[script.span(each)] = f"family=[{written}]"
        elif isinstance(node, ast.Constant) and string_in(node) not in (None, "monospace"):
            found = [] if type(script.parents[node]) is ast.JoinedStr else uses(script, node)
            if any(_FAMILY.fullmatch(key_of(use)) and _sets_type(use.call) for use in found):
                edits[script.span(node)] = written
    return edits


def _sets_type(function: str) -> bool:
    return bool(
        _LABELLING.fullmatch(function) or re.search(r"(?i)text|font|label|annot|setp|pie", function)
    )


def _scaled(script: Script, factor: float, type_pt: float) -> Edits:
    """Notes, lines and markers keep their proportion to the tick labels."""
    edits = Edits()
    for each in constants(script) if abs(factor - 1) > 0.01 else ():
        number = each.value
        if isinstance(number, Number) and number.role == "size" and number.value:
            if any(use.is_operand for use in each.uses):
                continue
            if number.name == "font size":
                new = max(number.value * factor, _SMALLEST_NOTE * type_pt)
                edits[number.span] = plain(round(new, 1))
            elif number.name in ("line width", "marker size"):
                new = number.value * factor ** (2 if number.key == "s" else 1)
                edits[number.span] = plain(float(f"{new:.2g}"))
    return edits


def _resized(script: Script, trace: Trace, inches: float) -> Edits:
    edits, values = Edits(), ValueResolver(script)
    for call in script.calls:
        size = keyword(call, "figsize")
        given = arguments(call)[:2] if called(call) == "set_size_inches" else [size] if size else []
        given = [each for each in given if not isinstance(getattr(each, "value", 0), bool)]
        if given:
            sides = [number_in(values.follow(it)) for it in values.items(given[0]) or given]
            width, height = _size(inches, sides if len(sides) == 2 and all(sides) else trace.inches)
            pair = f"{plain(width)}, {plain(height)}"
            span = Span(script.span(given[0]).start, script.span(given[-1]).end)
            if sides != [width, height] and (len(given) == 1 or not call.keywords):
                edits[span] = f"({pair})" if len(given) == 1 else pair
        elif script.is_seaborn(call) and called(call) in _HEIGHTS and trace.inches:
            own = keyword(call, "height")
            was = number_in(values.follow(own)) if own else _HEIGHTS[called(call)]
            if was and abs((factor := inches / trace.inches[0]) - 1) > 0.1:
                new = plain(round(was * factor, 2))
                added = writing.with_arguments(script, call, {"height": new})
                edits |= {script.span(own): new} if own else added
    return edits


def _size(inches: float, shape: Any) -> tuple[float, float]:
    """Labels take more of a figure that shrinks, so a low one gets a little taller."""
    width, height = shape or (4, 3)
    ratio = height / width
    ratio = max(ratio, min(0.75, 1.25 * ratio)) if inches < 0.6 * width else ratio
    return round(inches, 2), round(ratio * round(inches, 2), 2)


def _twins(script: Script, style: Style) -> Edits:
    """A second scale needs its spine, and its grid would cross the first one's."""
    edits = Edits()
    for call in script.calls_of("twinx", "twiny"):
        side, statement = "right" if called(call) == "twinx" else "top", script.parents[call]
        if isinstance(statement, ast.Assign):
            axes = script.text(statement.targets[0])
            added = [f"{axes}.grid(False)"] * (style.grid != "none")
            if "left" in style.frame and side not in style.frame:
                added.append(f"{axes}.spines[{writing.string(script, side)}].set_visible(True)")
            edits |= writing.after(
                script, statement, *(e for e in added if e not in script.program)
            )
    return edits


def _unpaled(script: Script) -> Edits:
    """seaborn would draw its bars and boxes paler than the palette has them."""
    sites = (CallSite(script, [each], adding_to(script, each)) for each in script.calls)
    return writing.merged(*(with_keywords(each) for each in sites if saturation_of(each) != 1))
