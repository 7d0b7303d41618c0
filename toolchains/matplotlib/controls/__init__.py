"""The controls of a matplotlib chart's elements."""

from collections.abc import Iterator
from itertools import chain

from toolchains.editing.control import Move, Offer, Setting
from toolchains.matplotlib.controls import (
    axes,
    entries,
    grid,
    heading_drags,
    legend,
    plotted,
    text_drags,
    texts,
    ticks,
    whole_figure,
)
from toolchains.matplotlib.controls.chart import Figure
from toolchains.trace import Element, Trace

_BY_KIND = {"text": texts.settings, "tick": ticks.marks, "grid": grid.settings, "spine": axes.spine}


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    figure, index = Figure(program, trace), index or 0
    return Offer(_settings(figure, index), _mover(figure, trace.elements[index]))


def _settings(figure: Figure, index: int) -> Iterator[Setting]:
    element = figure.elements[index]
    parent = element.parent or 0
    if element.kind == "background":
        return whole_figure.settings(figure)
    if element.kind == "axes":
        return axes.settings(figure, index)
    if element.kind == "legend":
        return legend.settings(figure, index)
    if figure.elements[parent].kind == "legend":
        return chain(entries.settings(figure, element), legend.settings(figure, parent))
    if figure.elements[parent].role == "colour bar" and element.kind not in ("text", "tick"):
        return axes.settings(figure, parent)
    if element.role == "tick label":
        return ticks.label(figure, element)
    return _BY_KIND.get(element.kind, plotted.settings)(figure, element)


def _mover(figure: Figure, element: Element) -> Move | None:
    for each in (element, figure.elements[element.parent or 0]):
        if each.kind == "legend":
            return legend.mover(figure, each)
    if figure.children(element.parent, "pane"):
        return None
    if element.role in ("title", "axis label"):
        return heading_drags.mover(figure, element)
    is_note = (element.kind, element.role) in (("text", ""), ("shape", "text box"))
    return text_drags.mover(figure, element) if is_note else None
