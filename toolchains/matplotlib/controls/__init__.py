"""The controls of a matplotlib chart's elements."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from toolchains.editing import control
from toolchains.editing.control import Move, Offer, Setting
from toolchains.matplotlib.controls import (
    afterwards,
    axes,
    grid,
    heading_drags,
    legend,
    plotted,
    strings,
    text_drags,
    texts,
    ticks,
    whole_figure,
)
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.series_colour import shown
from toolchains.trace import Element, Trace

_BY_KIND = {"text": texts.settings, "tick": ticks.marks, "grid": grid.settings, "spine": axes.spine}
_PLOTTED = ("line", "markers", "bar", "area", "shape")
_COLOURS = ("colour", "colour-of-this-bar", "colour-map", "fill")


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    chart, index = Chart(program, trace), index or 0
    element = trace.elements[index]
    return Offer(_completed(chart, element, _settings(chart, index)), _drag_of(chart, element))


def _completed(chart: Chart, element: Element, settings: Iterable[Setting]) -> Iterator[Setting]:
    """Adds its words and its colour, where no argument of the script's sets them."""
    found, present = [*settings], shown(element)
    keys = {each.control.key for each in found}
    is_number = element.role == "tick label" and not re.search(r"[^\W\d]", element.label)
    if element.kind == "text" and "text" not in keys and not is_number:
        yield from strings.text("Text", element.text, afterwards.words(chart, element))
    is_plotted = element.kind in _PLOTTED or (element.kind, element.role) == ("text", "")
    if present and is_plotted:
        if element.role == "legend key":
            element = legend.series_of_key(chart, element) or element
        place = afterwards.recoloured(chart, element)
        if not (place or _has_colour(element, keys)):
            place = afterwards.colour(chart, element)
        if place:
            yield control.colour("Colour", present, place)
    yield from found


def _has_colour(element: Element, keys: set[str]) -> bool:
    if element.fill and element.fill != element.stroke:
        return not keys.isdisjoint((*_COLOURS, "marker-fill"))
    return not keys.isdisjoint(_COLOURS if element.fill else (*_COLOURS, "line-colour"))


def _settings(chart: Chart, index: int) -> Iterator[Setting]:
    element = chart.elements[index]
    parent = element.parent or 0
    if element.kind == "background":
        return whole_figure.settings(chart)
    if element.kind == "axes":
        return axes.settings(chart, index)
    if element.kind == "legend":
        return legend.settings(chart, index)
    if chart.elements[parent].kind == "legend":
        return chain(legend.entry(chart, element), legend.settings(chart, parent))
    if chart.elements[parent].role == "colour bar" and element.kind not in ("text", "tick"):
        return axes.settings(chart, parent)
    if element.role == "tick label":
        return ticks.label(chart, element)
    return _BY_KIND.get(element.kind, plotted.settings)(chart, element)


def _drag_of(chart: Chart, element: Element) -> Move | None:
    for each in (element, chart.elements[element.parent or 0]):
        if each.kind == "legend":
            return legend.drag_of(chart, each)
    if chart.children(element.parent, "pane"):
        return None
    if element.role in ("title", "axis label"):
        return heading_drags.drag_of(chart, element)
    is_note = (element.kind, element.role) in (("text", ""), ("shape", "text box"))
    if not is_note:
        return None
    own, alone = text_drags.drag_of(chart, element), afterwards.drag_of(chart, element)
    return (alone or own) if text_drags.moves_alone(chart, element) else (own or alone)
