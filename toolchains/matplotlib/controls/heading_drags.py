"""Drags of titles and axis labels.

An automatic layout would answer a step towards or away from the axes by moving the axes, so there
that step is taken after the layout.
"""

from functools import partial

from toolchains.editing.control import Edits, Move
from toolchains.editing.python.writing import merged
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.dragging import (
    Shift,
    fraction_scales,
    shift_argument,
    shift_keywords,
)
from toolchains.matplotlib.controls.scales import Scale
from toolchains.matplotlib.controls.texts import site_of
from toolchains.trace import Element

_OF_FIGURES = {"suptitle": (0.5, 0.98), "supxlabel": (0.5, 0.01), "supylabel": (0.02, 0.5)}
_ALONG = {"left": 0, "bottom": 0, "right": 1, "top": 1}
_TITLE_PAD, _LABEL_PAD, _CONSTRAINED_PAD = 6, 4, 3


def drag_of(chart: Chart, element: Element) -> Move | None:
    site = site_of(chart, element)
    if not site.add:
        return None
    if element.parent is not None:
        return partial(_title if element.role == "title" else _label, chart, element, site)
    return partial(_of_figure, chart, site) if site.function in _OF_FIGURES else None


def _of_figure(chart: Chart, site: CallSite, dx: float, dy: float) -> Edits:
    name, scales = site.function, fraction_scales(chart.elements[0])
    place = [*_OF_FIGURES[name]]
    if not chart.has_layout_engine or site.argument("x" if name == "supylabel" else "y"):
        shifts = map(Shift, place, scales, (dx, dy))
        return shift_keywords(site, dict(zip("xy", shifts, strict=True)))
    side = int(name != "supylabel")
    pad = abs(scales[side].slope) * _CONSTRAINED_PAD / chart.points(1)
    place[side] = 1 - pad if name == "suptitle" else pad
    by_side = [*map(Shift, place, scales, (dx, dy))]
    target = f"{chart.name}._{name}.set_{'xy'[side]}"
    later = _after_layout(chart, target, by_side[side], "({})")
    return merged(shift_keywords(site, {"yx"[side]: by_side[1 - side]}), later)


def _title(chart: Chart, element: Element, site: CallSite, dx: float, dy: float) -> Edits:
    axes, side = chart.elements[element.parent or 0], element.side
    across, up = fraction_scales(axes)
    # matplotlib lifts it over any tick labels at the top.
    below = (e for e in chart.elements if e.axis == "x" and e.box[3] <= axes.box[1])
    is_lifted = any(element.box[3] <= each.box[1] for each in below)
    lift = axes.box[1] - element.box[3] - _TITLE_PAD / chart.points(1) if is_lifted else 0
    height = Shift(_given(site, "y", up.moved(1, -lift)), up, dy)
    along = {"x": Shift(_ALONG.get(side or "", 0.5), across, dx)}
    if not (dy and chart.has_auto_layout and (name := chart.final_name(element.parent))):
        return shift_keywords(site, along | {"y": height})
    # Without an explicit `y`, matplotlib resets the title at each drawing.
    held = {} if site.argument("y") else {"y": Shift(height.default, up, 0).source}
    title = f"_{side}_title" if side else "title"
    later = _after_layout(chart, f"{name}.{title}.set_y", height, "({})")
    return merged(shift_keywords(site, along, **held), later)


def _label(chart: Chart, element: Element, site: CallSite, *drag: float) -> Edits:
    letter, axes = element.axis or "x", chart.elements[element.parent or 0]
    side, scales = "xy".index(letter), fraction_scales(axes)
    for call in chart.panel(element.parent).named("label_coords")[::-1]:
        if f"{letter}axis" in chart.script.text(call.func) and len(call.args) == 2:
            return merged(*map(partial(shift_argument, site), call.args, scales, drag))
    is_beyond = element.box[1 - side] > (axes.box[1 - side] + axes.box[3 - side]) / 2
    outwards = Scale(0, chart.points(1 if is_beyond else -1))
    gap = Shift(_given(site, "labelpad", _LABEL_PAD), outwards, drag[1 - side])
    place = str(site.constant("loc"))
    along: dict[str, Shift] = {letter: Shift(_ALONG.get(place, 0.5), scales[side], drag[side])}
    # matplotlib refuses a `loc` beside a coordinate.
    alignment = site.source({"bottom": "left", "top": "right"}.get(place, place))
    locs = (each for call in site.calls for each in call.keywords if each.arg == "loc")
    edits = {chart.script.span(each): f"ha={alignment}" for each in locs if drag[side]}
    if not (gap.pixels and chart.has_auto_layout and (name := chart.final_name(element.parent))):
        return merged(edits, shift_keywords(site, along | {"labelpad": gap}))
    later = _after_layout(chart, f"{name}.{letter}axis.labelpad", gap, " = {}")
    return merged(edits, shift_keywords(site, along), later)


def _given(site: CallSite, name: str, default: float) -> float:
    given = site.constant(name)
    return given if isinstance(given, int | float) else default


def _after_layout(chart: Chart, target: str, shift: Shift, template: str) -> Edits:
    """Sets `target` after the layout. A later drag edits the same statement."""
    if earlier := chart.given_after_layout(target):
        return shift_argument(CallSite(chart.script, []), earlier, shift.scale, shift.pixels)
    return chart.after_layout(target + template.format(shift.source)) if shift.pixels else {}
