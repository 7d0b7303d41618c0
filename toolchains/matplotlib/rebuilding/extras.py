"""The calls that draw what is neither data nor frame: reference lines, shadings and arrows."""

import math
from collections.abc import Iterator

from toolchains.chart import Axis, Extra, Panel
from toolchains.chart_table import rounded
from toolchains.matplotlib.rebuilding import styles
from toolchains.matplotlib.rebuilding.code import Code, call
from toolchains.matplotlib.rebuilding.layout import within
from toolchains.matplotlib.rebuilding.styles import Pen

_MOST = 12
_NEAR = 1  # point


def draw(panel: Panel, pen: Pen) -> Iterator[str]:
    """Many such shapes are more likely to be data that was not understood, and are left out."""
    for extra in panel.extras if len(panel.extras) <= _MOST else ():
        if extra.points:
            yield _across(panel, extra, pen) or _outline(panel, extra, pen)


def _across(panel: Panel, extra: Extra, pen: Pen) -> str | None:
    """A line or a band from one side of the panel to the other marks values on an axis."""
    for along, letter in ((0, "h"), (1, "v")):
        reach = sorted(point[along] for point in extra.points)
        places = sorted({round(point[1 - along], 1) for point in extra.points})
        spans = math.dist((reach[0], reach[-1]), panel.box[along::2]) < 2 * _NEAR
        low, high = panel.box[1 - along :: 2]
        is_inside = low - _NEAR <= places[0] and places[-1] <= high + _NEAR
        if not (spans and is_inside and (axis := panel.axis(horizontal=bool(along)))):
            continue
        if len(places) == 1:
            place = extra.points[0][1 - along]
            return call(f"ax.ax{letter}line", _value(axis, place), **pen.rule(extra.style))
        if len(places) == 2 and extra.style.fill:
            ends = sorted(_value(axis, each) for each in places)
            return call(f"ax.ax{letter}span", *ends, **styles.face(extra.style), zorder=0)
    return None


def _outline(panel: Panel, extra: Extra, pen: Pen) -> str:
    xs, ys = map(list, zip(*(within(panel.box, each) for each in extra.points), strict=True))
    where = {"transform": Code("ax.transAxes"), "clip_on": False}
    if extra.style.fill:
        return call("ax.fill", xs, ys, **styles.face(extra.style), **where)
    return call("ax.plot", xs, ys, **pen.rule(extra.style), **where)


def _value(axis: Axis, place: float) -> float:
    return rounded(axis.value_at(place), axis)
