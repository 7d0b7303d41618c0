"""How each axis of a chart maps pixels to values, and the ticks that it shows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.category import UnitData

from toolchains import chart
from toolchains.matplotlib.tracing.part import ChartPart, labelled
from toolchains.trace import MOST_POINTS, MOST_SCALES, Scale


def scales_among(parts: Sequence[ChartPart], height: int) -> tuple[Scale, ...]:
    """There is a part for each element. Only straight axes, linear or logarithmic, have one."""
    found = [
        Scale(element=index, axis=axis)
        for index, part in enumerate(parts)
        if part.kind == "axes" and part.axes.name == "rectilinear"
        for axis in _axes(part.axes, height)
    ]
    return tuple(found[:MOST_SCALES])


def _axes(axes: Any, height: int) -> Iterator[chart.Axis]:
    box = axes.bbox
    for axis, ends in (axes.xaxis, (box.x0, box.x1)), (axes.yaxis, height - box.intervaly):
        if axis.get_scale() not in ("linear", "log") or not abs(ends[1] - ends[0]) > 1:
            continue
        low, high = map(float, axis.get_view_interval())
        if low == high or not np.isfinite(high - low):
            continue
        bare = chart.Axis(side=_side(axis), scale=_kind(axis), ends=tuple(ends), limits=(low, high))
        ticks = list(_ticks(axis, bare))[:MOST_POINTS]
        more = {"ticks": tuple(ticks), "labelled": any(each.label for each in ticks)}
        yield bare.model_copy(update=more | {"label": _words(axis.get_label_text())})


def _side(axis: Any) -> chart.Side:
    first = axis.majorTicks[0]
    is_far = first.label2.get_visible() and not first.label1.get_visible()
    if axis.axis_name == "x":
        return "top" if is_far else "bottom"
    return "right" if is_far else "left"


def _kind(axis: Any) -> chart.Scale:
    if axis.get_scale() == "log":
        return "log"
    if isinstance(axis.units, UnitData):
        return "category"
    tickers = axis.get_major_locator(), axis.get_major_formatter()
    is_dated = any(type(each).__module__ == dates.__name__ for each in tickers)
    return "date" if is_dated else "linear"


def _ticks(axis: Any, scale: chart.Axis) -> Iterator[chart.Tick]:
    """As they were just drawn: asking for them again would lay them all out anew."""
    if not (axis.get_visible() and axis.axes.axison):
        return
    first, last = sorted(scale.ends)
    for value, tick in zip(axis.get_majorticklocs(), axis.majorTicks, strict=False):
        if first - 0.5 <= (place := scale.place_of(value)) <= last + 0.5:
            shown = (each for each in (tick.label1, tick.label2) if each.get_visible())
            label = next((each.get_text() for each in shown), "")
            yield chart.Tick(place=place, value=value, label=_words(label))


def _words(text: str) -> str:
    return str(labelled(text)["label"])
