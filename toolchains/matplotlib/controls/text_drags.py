"""Drags of texts and annotations."""

import ast
import re
from collections.abc import Sequence
from functools import partial

from toolchains.editing.control import Edits, Move
from toolchains.editing.python.nodes import is_written, keyword, number_in
from toolchains.editing.python.writing import merged
from toolchains.editing.spans import Span
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.dragging import (
    Scales,
    box_after,
    fraction_scales,
    is_in,
    moved_pair,
    point_scales,
    shift_argument,
)
from toolchains.matplotlib.controls.scales import axis_scale
from toolchains.trace import Element


def drag_of(chart: Chart, element: Element) -> Move | None:
    site = chart.site(element)
    if site.function in ("text", "figtext"):
        return _text(chart, element, site)
    return _annotation(chart, element, site) if site.function == "annotate" else None


def moves_alone(chart: Chart, element: Element) -> bool:
    """Whether its call's arguments would move other words too. Labels of values move together."""
    site = chart.site(element)
    if not site.repeats or not re.search(r"[^\W\d_]{2}|^[^\W\d_]", element.label):
        return False
    given = site.argument("xytext")
    pair = site.values.items(given) if given else [*filter(None, map(site.argument, "xy"))]
    return not pair or any(each.shared or each.number is None for each in map(site.follow, pair))


def _text(chart: Chart, element: Element, site: CallSite) -> Move | None:
    call, (x, y, words) = site.calls[0], map(site.argument, "xys")
    if not (x and y and words):
        return None
    system = _system(site, "transform")
    scales = _scales(chart, element, system or "data")
    # A computed place may be a category or a date, to which no number can be added.
    is_numeric = all(site.follow(each).number is not None or _is_sum(each) for each in (x, y))
    if scales and (is_numeric or system or element.parent is None):
        return partial(_moved, chart, element, site, [x, y], scales)
    is_plain = call.args == [x, y, words] and isinstance(call.func, ast.Attribute)
    is_plain &= not site.script.program[: site.script.span(words).start].rstrip().endswith("(")
    if is_plain and element.parent is not None and not keyword(call, "fontdict"):
        return partial(_as_annotation, chart, site)
    return None


def _annotation(chart: Chart, element: Element, site: CallSite) -> Move | None:
    given, add = site.argument("xytext"), site.add
    if not given and add and not site.argument("textcoords"):
        return lambda dx, dy: add(_offset(chart, site, dx, dy))
    system = _system(site, "textcoords") or _system(site, "xycoords")
    scales = _scales(chart, element, system or "data")
    pair = site.values.items(given) if given else None
    if not (scales and pair and len(pair) == 2 and all(map(is_written, pair))):
        return None
    is_numeric = all(site.follow(each).string is None for each in pair)
    return partial(_moved, chart, element, site, pair, scales) if is_numeric else None


def _moved(
    chart: Chart,
    element: Element,
    site: CallSite,
    place: Sequence[ast.expr],
    scales: Scales,
    *drag: float,
) -> Edits:
    """A text outside its axes affects an automatic layout, so it is moved after the layout."""
    if setter := _setter(chart, element):
        axes, numbers = chart.elements[element.parent or 0], [site.follow(e).number for e in place]
        is_inside = is_in(element.box, axes) and is_in(box_after(element, drag), axes)
        if isinstance(earlier := chart.given_after_layout(setter), ast.Tuple):
            place = earlier.elts
        elif not is_inside and numbers[0] is not None and numbers[1] is not None:
            moved = moved_pair((numbers[0], numbers[1]), scales, drag)
            return chart.after_layout(f"{setter}({moved})")
    return merged(*map(partial(shift_argument, site), place, scales, drag))


def _setter(chart: Chart, element: Element) -> str | None:
    """The method that moves it after an automatic layout, if its index in `texts` is known."""
    axes, siblings = chart.final_name(element.parent), chart.children(element.parent)
    texts = [each for each in siblings if (each.kind, each.role) == ("text", "")]
    is_reordered = any(keyword(call, "zorder") for call in filter(None, map(chart.call, texts)))
    has_blank = any(each.role == "arrow" and not each.label for each in siblings)
    if not (axes and chart.has_auto_layout) or is_reordered or has_blank or element not in texts:
        return None
    return f"{axes}.texts[{texts.index(element)}].set_position"


def _offset(chart: Chart, site: CallSite, *drag: float) -> dict[str, str]:
    offset = moved_pair((0, 0), point_scales(chart), drag)
    return {"xytext": offset, "textcoords": site.source("offset points")}


def _as_annotation(chart: Chart, site: CallSite, dx: float, dy: float) -> Edits:
    """Rewrites `text` as `annotate`, which can be offset in points from any coordinate."""
    script, call = site.script, site.calls[0]
    (x, y, words), name_end = call.args, script.span(call.func).end
    keywords = _offset(chart, site, dx, dy) | {"annotation_clip": "False"}
    systems = (each for each in call.keywords if each.arg == "transform")
    return {
        Span(name_end - len("text"), name_end): "annotate",
        script.span(x): script.text(words),
        script.span(y): f"({script.text(x)}, {script.text(y)})",
        script.span(words): ", ".join(f"{name}={value}" for name, value in keywords.items()),
    } | {script.span(each): f"xycoords={script.text(each.value)}" for each in systems}


def _scales(chart: Chart, element: Element, system: str) -> Scales | None:
    """For coordinates that are named as in `textcoords` or `transform`."""
    if system.endswith("points"):
        return point_scales(chart)
    if system.endswith(("figure fraction", "transFigure")) or element.parent is None:
        return fraction_scales(chart.elements[0])
    if system.endswith(("axes fraction", "transAxes")):
        return fraction_scales(chart.elements[element.parent])
    across, up = (axis_scale(chart, element.parent, letter) for letter in "xy")
    return (across, up) if across and up and system.endswith(("data", "transData")) else None


def _system(site: CallSite, name: str) -> str | None:
    found = site.find(name)
    return found.string or site.script.text(found.argument) if found else None


def _is_sum(node: ast.expr) -> bool:
    terms = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    return any(number_in(each) is not None for each in terms)
