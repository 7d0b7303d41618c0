"""Drags of titles and axis labels.

An automatic layout would answer a step towards or away from the axes by moving the axes, so there
that step is taken after the layout.
"""

from functools import partial

from toolchains.editing.control import Edits, Move
from toolchains.editing.python.writing import merged
from toolchains.matplotlib.controls.call_site import Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.dragging import Nudge, nudged, shares_of, shifted
from toolchains.matplotlib.controls.scales import Ruler
from toolchains.matplotlib.controls.texts import site_of
from toolchains.syntax import called
from toolchains.trace import Element

_OF_FIGURES = {"suptitle": (0.5, 0.98), "supxlabel": (0.5, 0.01), "supylabel": (0.02, 0.5)}
_ALONG = {"left": 0, "bottom": 0, "right": 1, "top": 1}
_TITLE_PAD, _LABEL_PAD, _CONSTRAINED_PAD = 6, 4, 3


def mover(figure: Figure, element: Element) -> Move | None:
    site = site_of(figure, element)
    if not site.home:
        return None
    if element.parent is not None:
        return partial(_title if element.role == "title" else _label, figure, element, site)
    is_known = site.calls and called(site.calls[0]) in _OF_FIGURES
    return partial(_of_figure, figure, site) if is_known else None


def _of_figure(figure: Figure, site: Site, dx: float, dy: float) -> Edits:
    name, rulers = called(site.calls[0]), shares_of(figure.elements[0])
    place = [*_OF_FIGURES[name]]
    if not figure.lays_itself_out or site.argument("x" if name == "supylabel" else "y"):
        nudges = map(Nudge, place, rulers, (dx, dy))
        return nudged(site, dict(zip("xy", nudges, strict=True)))
    side = int(name != "supylabel")
    pad = abs(rulers[side].slope) * _CONSTRAINED_PAD / figure.points(1)
    place[side] = 1 - pad if name == "suptitle" else pad
    nudges_by_side = [*map(Nudge, place, rulers, (dx, dy))]
    target = f"{figure.name}._{name}.set_{'xy'[side]}"
    later = _after_layout(figure, target, nudges_by_side[side], "({})")
    return merged(nudged(site, {"yx"[side]: nudges_by_side[1 - side]}), later)


def _title(figure: Figure, element: Element, site: Site, dx: float, dy: float) -> Edits:
    axes, side = figure.elements[element.parent or 0], element.side
    across, up = shares_of(axes)
    # matplotlib lifts it over any tick labels at the top.
    below = (e for e in figure.elements if e.axis == "x" and e.box[3] <= axes.box[1])
    is_lifted = any(element.box[3] <= each.box[1] for each in below)
    lift = axes.box[1] - element.box[3] - _TITLE_PAD / figure.points(1) if is_lifted else 0
    height = Nudge(_given(site, "y", up.moved(1, -lift)), up, dy)
    along = {"x": Nudge(_ALONG.get(side or "", 0.5), across, dx)}
    if not (dy and figure.reflows and (name := figure.lasting_name(element.parent))):
        return nudged(site, along | {"y": height})
    # Without a `y` of its own, each drawing would put it back.
    held = {} if site.argument("y") else {"y": Nudge(height.default, up, 0).source}
    title = f"_{side}_title" if side else "title"
    later = _after_layout(figure, f"{name}.{title}.set_y", height, "({})")
    return merged(nudged(site, along, **held), later)


def _label(figure: Figure, element: Element, site: Site, *drag: float) -> Edits:
    letter, axes = element.axis or "x", figure.elements[element.parent or 0]
    side, shares = "xy".index(letter), shares_of(axes)
    for call in figure.panel(element.parent).named("label_coords")[::-1]:
        if f"{letter}axis" in figure.script.text(call.func) and len(call.args) == 2:
            return merged(*map(partial(shifted, site), call.args, shares, drag))
    is_beyond = element.box[1 - side] > (axes.box[1 - side] + axes.box[3 - side]) / 2
    outwards = Ruler(0, figure.points(1 if is_beyond else -1))
    gap = Nudge(_given(site, "labelpad", _LABEL_PAD), outwards, drag[1 - side])
    place = str(site.constant("loc"))
    along: dict[str, Nudge] = {letter: Nudge(_ALONG.get(place, 0.5), shares[side], drag[side])}
    # matplotlib refuses a `loc` beside a coordinate.
    alignment = site.source({"bottom": "left", "top": "right"}.get(place, place))
    locs = (each for call in site.calls for each in call.keywords if each.arg == "loc")
    edits = {figure.script.span(each): f"ha={alignment}" for each in locs if drag[side]}
    if not (gap.pixels and figure.reflows and (name := figure.lasting_name(element.parent))):
        return merged(edits, nudged(site, along | {"labelpad": gap}))
    later = _after_layout(figure, f"{name}.{letter}axis.labelpad", gap, " = {}")
    return merged(edits, nudged(site, along), later)


def _given(site: Site, name: str, default: float) -> float:
    given = site.constant(name)
    return given if isinstance(given, int | float) else default


def _after_layout(figure: Figure, target: str, nudge: Nudge, template: str) -> Edits:
    """Keeps one statement that gives `target` its number."""
    if earlier := figure.given_after_layout(target):
        return shifted(Site(figure.script, []), earlier, nudge.ruler, nudge.pixels)
    return figure.after_layout(target + template.format(nudge.source)) if nudge.pixels else {}
