"""Changes what no argument sets, with a statement just before the figure is saved or shown."""

import ast
import re
from collections.abc import Callable
from functools import partial

from toolchains.editing.control import Edits, Move, Place
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import string_in
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.dragging import moved_pair
from toolchains.matplotlib.controls.scales import Scale
from toolchains.matplotlib.controls.series_colour import shown
from toolchains.syntax import called
from toolchains.trace import Element

_RENAMING = "[{}.get(t.get_text(), t.get_text()) for t in {}.get_{}ticklabels()]"


def words(chart: Chart, element: Element) -> Place | None:
    if element.role == "tick label":
        return _tick_words(chart, element)
    if not (chart.can_finish and element.address):
        return None
    function, quoted = f"{element.address}.set_text", partial(writing.string, chart.script)
    if (call := _written(chart, element, function)) and call.args:
        return chart.whole.rewording(call.args[0])
    return Place(lambda new: chart.before_finish(f"{function}({quoted(new)})"))


def _tick_words(chart: Chart, element: Element) -> Place | None:
    """By its words and not by its place, so that other data is never given the wrong label."""
    axes, letter = chart.elements[element.parent or 0].address, element.axis
    if not (chart.can_finish and axes) or element.minor or letter == "z":
        return None
    if not _is_named(chart, element):
        return None
    function, quoted = f"{axes}.set_{letter}ticks", partial(writing.string, chart.script)
    match _written(chart, element, function):
        case ast.Call(_, [_, ast.ListComp(ast.Call(ast.Attribute(ast.Dict() as names, "get")))]):
            for value in (each for each in names.values if string_in(each) == element.text):
                return chart.whole.rewording(value)
            add = partial(writing.with_arguments, chart.script, names)
            return Place(lambda new: add({element.text: quoted(new)}))

    def write(new: str) -> Edits:
        labels = _RENAMING.format(f"{{{quoted(element.text)}: {quoted(new)}}}", axes, letter)
        return chart.before_finish(f"{function}({axes}.get_{letter}ticks(), {labels})")

    return Place(write)


def _is_named(chart: Chart, label: Element) -> bool:
    """Not a number with a unit. Such an axis has ticks beyond its ends, which would widen it."""
    labels = chart.children(label.parent, "tick label", label.axis)
    units = {re.sub(r"[-−\d.,]", "", each.label) for each in labels}
    return len(units) > 1 or not re.match(r"\W*\d", label.label)


def recoloured(chart: Chart, element: Element) -> Place | None:
    """The colours of a statement that `colour` wrote earlier."""
    for call in chart.styling_calls(element).calls if element.address else ():
        if called(call) == "setp" and call.args and _is_named_in(chart, element, call.args[0]):
            values = [each.value for each in call.keywords if str(each.arg).endswith("color")]
            spans = [*map(chart.script.span, values)]
            source = _colour_source(chart, element)
            if values:
                return Place(lambda new: dict.fromkeys(spans, source(new)), call.lineno)  # noqa: B023
    return None


def colour(chart: Chart, element: Element) -> Place | None:
    """Of its series, and of that series' key in any legend."""
    if not (chart.can_finish and element.address) or element.kind == "picture":
        return None
    artists = [_series_address(chart, element), *(e.address for e in _keys(chart, element))]
    subject = artists[0] if len(artists) == 1 else f"[{', '.join(artists)}]"
    pyplot, source = chart.script.pyplot, _colour_source(chart, element)
    imports = () if pyplot else ("from matplotlib.artist import setp",)

    def write(new: str) -> Edits:
        values = dict.fromkeys(_properties(chart, element), source(new))
        setp = writing.call_source(f"{pyplot}.setp" if pyplot else "setp", values, subject)
        return chart.before_finish(*imports, setp)

    return Place(write)


def drag_of(chart: Chart, text: Element) -> Move | None:
    if not (chart.can_finish and text.address and (anchor := text.anchor)):
        return None
    function = f"{text.address}.set_position"
    across, up = (Scale(0, *each) for each in zip(anchor.slopes, anchor.is_log, strict=True))

    def move(*drag: float) -> Edits:
        place = moved_pair(anchor.position, (across, up), drag)
        if (call := _written(chart, text, function)) and call.args:
            return {chart.script.span(call.args[0]): place}
        return chart.after_layout(f"{function}({place})")

    return move


def _written(chart: Chart, element: Element, function: str) -> ast.Call | None:
    lines = {element.line, *element.styled_on}
    calls = (each for each in reversed(chart.script.calls) if each.lineno in lines)
    return next((each for each in calls if chart.script.text(each.func) == function), None)


def _is_named_in(chart: Chart, element: Element, subject: ast.expr) -> bool:
    named = {*map(chart.script.text, subject.elts if isinstance(subject, ast.List) else [subject])}
    return not named.isdisjoint({element.address, _series_address(chart, element)})


def _series_address(chart: Chart, element: Element) -> str:
    """Bars of one colour are one series."""
    if element.kind != "bar":
        return element.address
    whole = element.address.rpartition("[")[0]
    fills = {each.fill for each in chart.elements if each.address.startswith(f"{whole}[")}
    return whole if len(fills) == 1 else element.address


def _is_curve(element: Element) -> bool:
    return bool(re.search(r"\.lines\[\d+\]$", element.address))


def _keys(chart: Chart, element: Element) -> list[Element]:
    """Those of its colour that its call made, and that take the same properties as it does."""
    kinds = ("line", "markers") if _is_curve(element) else (element.kind, "shape")
    keys = [
        each
        for each in chart.elements
        if each.role == "legend key" and each.address and each.kind in kinds
        if shown(each) == shown(element) and element.line in (each.line, *each.styled_on)
    ]
    near = [each for each in keys if chart.elements[each.parent or 0].parent == element.parent]
    return [] if element.role == "legend key" else near or keys


def _properties(chart: Chart, element: Element) -> list[str]:
    if element.kind == "text":
        return ["color"]
    if _is_curve(element):
        marks = (e for e in chart.elements if e.address == element.address and e.kind == "markers")
        return ["color", *(["markerfacecolor"] * any(e.fill == shown(element) for e in marks))]
    if element.role == "legend key":
        return ["facecolor" if element.kind == "shape" else "color"]
    if element.kind == "line" or not element.fill:
        return ["color" if element.shape == "lines" else "edgecolor"]
    return ["facecolor", *(["edgecolor"] * (element.stroke == element.fill))]


def _colour_source(chart: Chart, element: Element) -> Callable[[str], str]:
    """It stays as translucent as it was, also where that came with its colour."""
    alpha = f"{round(255 * element.opacity):02x}" if element.opacity < 1 else ""
    return lambda new: writing.string(chart.script, new + alpha)
