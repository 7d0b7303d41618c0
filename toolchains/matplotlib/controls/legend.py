"""The controls of a legend, and its drag."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from toolchains.editing import control
from toolchains.editing.control import FRACTION, Edits, Move, Place, Range, Setting
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword
from toolchains.matplotlib.controls import strings
from toolchains.matplotlib.controls.call_site import FONT_SIZE, SHOWN, Site, switch
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.dragging import Nudge, dropped, is_in, shares_of
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called
from toolchains.trace import Element

_ANCHORS = ("bbox_to_anchor", "bbox_transform", "mode")
_PLACES = (
    *("best", "upper right", "upper left", "lower left", "lower right", "right", "center left"),
    *("center right", "lower center", "upper center", "center"),
)


def settings(figure: Figure, index: int) -> Iterator[Setting]:
    legend, entries = figure.elements[index], figure.children(index, "legend entry")
    site = _site(figure, legend)
    if site.home:
        yield _place(figure, legend, site)
    if entries:
        font = site.within("prop") if site.argument("prop") else site
        size = figure.size(entries[0].font_size)
        yield from font.number("Font size", "size" if font.inside else "fontsize", size, FONT_SIZE)
    if len(entries) > 1:
        yield from site.number("Columns", "ncols ncol", 1, Range(1, len(entries), 1, 1, 100, True))
    is_framed = bool(legend.fill or legend.stroke)
    yield from site.choice("Frame", "frameon", "shown" if is_framed else "hidden", SHOWN)
    title = next((each.text for each in figure.children(index, "legend title")), "")
    yield from strings.text("Legend title", title, strings.text_place(site, "title", title))
    if entries and len({each.fill for each in entries}) == 1:
        yield from colour(site, "Text colour", "labelcolor", entries[0].fill)
    if is_framed:
        yield from colour(site, "Background", "facecolor", legend.fill)
        yield from colour(site, "Frame colour", "edgecolor", legend.stroke)
        yield from site.number("Frame opacity", "framealpha alpha", legend.opacity, FRACTION)
    if legend.parent is not None:
        yield from presence(figure, legend.parent)


def presence(figure: Figure, axes: int) -> Iterator[Setting]:
    panel, legends = figure.panel(axes), figure.children(axes, "legend")
    place = panel.sole_argument("get_legend().set_visible")
    is_labelled = any(keyword(c, "label") for c in panel.calls if not called(c).startswith("set"))
    if place and (place.line or (len(legends) == 1 and not panel.repeats)):
        yield switch("Legend", bool(legends), place)
    elif place and is_labelled and not any(each.kind == "legend" for each in figure.elements):
        new = Place(lambda _: panel.add(f"{panel.function('legend')}()"), shared=panel.repeats)
        yield switch("Legend", False, new)


def mover(figure: Figure, legend: Element) -> Move | None:
    site = _site(figure, legend)
    return partial(_moved, figure, legend, site) if site.home else None


def _moved(figure: Figure, legend: Element, site: Site, *drag: float) -> Edits:
    """A place that is a pair is that of its lower left corner."""
    frame = figure.elements[legend.parent or 0]
    box = dropped(legend, drag)
    corner = box[0] - frame.box[0], box[3] - frame.box[3]
    place = f"({', '.join(each.source for each in map(Nudge, (0, 0), shares_of(frame), corner))})"
    if earlier := _moved_after_layout(figure, legend):
        return {figure.script.span(earlier): place}
    bears_on_layout = figure.reflows and not (is_in(legend.box, frame) and is_in(box, frame))
    # Dropped over the picture's edge, it needs the layout to make room.
    needs_room = figure.is_cropped or not is_in(box, figure.elements[0])
    if bears_on_layout and not needs_room and (name := figure.lasting_name(legend.parent)):
        return figure.after_layout(f"{name}.get_legend().set(loc={place}, bbox_to_anchor=None)")
    return _placed(site, place)


def _site(figure: Figure, legend: Element) -> Site:
    site, panel = figure.site(legend), figure.panel(legend.parent)
    if site.calls and called(site.calls[0]) in ("legend", "figlegend"):
        return replace(site, many=False)
    is_automatic = site.calls and pandas_kind(site.calls[0]) and not site.argument("secondary_y")
    return panel.site([], panel.new("legend") if is_automatic else None)


def _moved_after_layout(figure: Figure, legend: Element) -> ast.expr | None:
    function = f"{figure.lasting_name(legend.parent)}.get_legend().set"
    calls = [each for each in figure.later("set") if figure.script.text(each.func) == function]
    return keyword(calls[-1], "loc") if calls else None


def _place(figure: Figure, legend: Element, site: Site) -> Setting:
    is_figures = legend.parent is None
    given = site.constant("loc")
    present = _PLACES[given] if type(given) is int and 0 <= given < len(_PLACES) else given
    if site.argument("bbox_to_anchor") or (site.argument("loc") and not isinstance(present, str)):
        present = "as placed"
    moved, argument = _moved_after_layout(figure, legend), site.argument("loc")

    def write(source: str) -> Edits:
        return {figure.script.span(moved): source} if moved else _placed(site, source)

    if moved:
        present = site.values.constant(moved) or "as placed"
    place = Place(write, argument.lineno if argument else None, site.repeats).through(site.source)
    choices = [each for each in _PLACES[is_figures:] if each != "right"]
    return control.choice("Place", str(present or _PLACES[is_figures]), place, choices)


def _placed(site: Site, source: str) -> Edits:
    """Any anchor goes, since it would change what the place means."""
    script, given = site.script, site.argument("loc")
    anchors = [k for call in site.calls[:1] for k in call.keywords if k.arg in _ANCHORS]
    if given:
        edits = {script.span(given): source}
    elif anchors:
        edits = {script.span(anchors.pop(0)): f"loc={source}"}
    else:
        edits = site.home({"loc": source}) if site.home else {}
    return edits | writing.without(script, site.calls[0], anchors) if anchors else edits
