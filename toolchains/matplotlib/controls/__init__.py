"""The controls of a matplotlib chart's elements."""

from collections.abc import Iterator
from itertools import chain

from toolchains.editing.control import Move, Offer, Setting
from toolchains.matplotlib.controls import (
    axes,
    grid,
    heading_drags,
    legend,
    plotted,
    text_drags,
    texts,
    ticks,
    whole_figure,
)
from toolchains.matplotlib.controls.chart import Chart
from toolchains.trace import Element, Trace

_BY_KIND = {"text": texts.settings, "tick": ticks.marks, "grid": grid.settings, "spine": axes.spine}


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    chart, index = Chart(program, trace), index or 0
    return Offer(_settings(chart, index), _drag_of(chart, trace.elements[index]))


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
    return text_drags.drag_of(chart, element) if is_note else None
