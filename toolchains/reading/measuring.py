"""Turns places into values."""

import itertools
import math
import statistics
from datetime import datetime, timedelta

from toolchains.boxes import extent
from toolchains.chart import EPOCH, Datum, Series, days_of, iso_date
from toolchains.reading.frames import Frame
from toolchains.reading.pieces import point_at
from toolchains.reading.rulers import Ruler
from toolchains.reading.scales import NO_YEAR
from toolchains.reading.series.drawn import Drawn

_ON = 0.9
_BETWEEN = "Some values lie between labels that fit no scale, and have the nearest."


def blur_of(ruler: Ruler) -> float:
    """By how much a place may be off, in points: tools round what they write."""
    misses = [abs(mark.at - ruler.places[ruler.nearest(mark.at)]) for mark in ruler.marks]
    length = ruler.places[-1] - ruler.places[0]
    return min(max(2 * max(misses, default=length), 0.0008), 0.0004 * length)


def shortest(value: float, slack: float) -> float:
    """The number with the fewest digits that is this near: 42, and not 41.9998."""
    if not slack > 0:
        return value
    digits = -math.ceil(math.log10(slack)) - 1
    return next(
        r + 0.0 for n in range(digits, digits + 4) if abs((r := round(value, n)) - value) <= slack
    )


class Measure:
    def __init__(self, ruler: Ruler, blur: float = 0) -> None:
        self.ruler, self._blur = ruler, blur or blur_of(ruler)

    def slack(self, place: float) -> float:
        return abs(self.ruler.value_at(place + self._blur) - self.ruler.value_at(place))

    def number(self, place: float) -> float:
        return shortest(self.ruler.value_at(place), self.slack(place))

    def data(self, places: list[float]) -> list[Datum]:
        ruler = self.ruler
        if ruler.scale == "category":
            return self._names(places)
        if ruler.scale == "date":
            return self._dates(places)
        if not ruler.is_marked and is_on_ticks(ruler, places):
            return [ruler.values[ruler.nearest(each)] for each in places]
        return [self.number(each) for each in places]

    def _names(self, places: list[float]) -> list[Datum]:
        return [self.ruler.texts[self.ruler.nearest(each)] for each in places]

    def _dates(self, places: list[float]) -> list[Datum]:
        """In the coarsest unit that they all keep to."""
        days = [min(max(self.ruler.value_at(each), -700_000), 2_900_000) for each in places]
        slack = abs(max(3 * self._blur, 0.4 * (self._blur > 0.05)) / self.ruler.line.slope)
        later = (EPOCH + timedelta(each + 15) for each in days)
        months = [days_of(datetime(each.year, each.month, 1)) for each in later]
        for rounded in (months, *([round(each * n) / n for each in days] for n in (1, 24, 1440))):
            is_distinct = len(set(rounded)) >= len({round(each, 1) for each in places})
            if is_distinct and all(abs(a - b) <= slack for a, b in zip(days, rounded, strict=True)):
                return [iso_date(each) for each in rounded]
        return [iso_date(each) for each in days]


def is_on_ticks(ruler: Ruler, places: list[float]) -> bool:
    return all(abs(each - ruler.places[ruler.nearest(each)]) < 1.3 for each in set(places))


def measured(drawn: Drawn, frame: Frame, twin: bool, is_sure: bool) -> Series:
    rulers = [frame.along(d)[-1 if twin else 0] for d in (drawn.d, 1 - drawn.d)]
    x, y = map(Measure, rulers)
    along, across = ([each[d] for each in drawn.points] for d in (drawn.d, 1 - drawn.d))
    values, bases = y.data(across), _bases(drawn, frame, y)
    if any(bases):
        values = [
            shortest(y.ruler.value_at(top) - y.ruler.value_at(base), 2 * y.slack(top))
            if start
            else value
            for top, base, start, value in zip(across, drawn.bases, bases, values, strict=True)
        ]
    x_low, x_high = _ends(drawn, drawn.d, x)
    y_low, y_high = _ends(drawn, 1 - drawn.d, y)
    return Series(
        name=drawn.name,
        kind=drawn.kind,
        x=tuple(x.data(along)),
        y=tuple(values),
        exact=is_sure and not any(each.doubt for each in rulers),
        style=drawn.style,
        horizontal=bool(drawn.d),
        twin=twin,
        part=drawn.part,
        points=tuple((round(a, 3), round(b, 3)) for a, b in drawn.points),
        base=tuple(bases) if any(bases) else (),
        band=drawn.is_band,
        widths=tuple(_width(x, *each) for each in zip(along, drawn.widths, strict=False)),
        y_low=y_low,
        y_high=y_high,
        x_low=x_low,
        x_high=x_high,
        cap=round(drawn.cap, 2),
        whisker=drawn.whisker,
        colours=tuple(drawn.colours),
        sizes=tuple(round(each, 2) for each in drawn.sizes),
        gaps=tuple(drawn.gaps),
        marked=tuple(drawn.marked),
    )


def _bases(drawn: Drawn, frame: Frame, y: Measure) -> list[float]:
    """What starts at zero, or at the edge of an axis that does not reach zero, has no base."""
    ruler, d = y.ruler, 1 - drawn.d
    if ruler.scale == "category":
        return []
    if drawn.is_band:
        return [y.number(each) for each in drawn.bases]
    zero = ruler.line.place_of(0) if ruler.scale == "linear" else -math.inf * ruler.line.slope
    floor = min(max(zero, frame.box[d]), frame.box[d + 2])
    is_cut = abs(floor - zero) > _ON
    if is_cut and drawn.bases:
        # Bars may start a little inside the edge, or far outside it.
        common = statistics.mode(round(each, 1) for each in drawn.bases)
        is_outside = (common - floor) * (zero - floor) > 0
        is_common = len(drawn.bases) > 1 and all(abs(each - common) < 0.2 for each in drawn.bases)
        if is_outside or is_common:
            return []
    if all(abs(each - floor) < _ON for each in drawn.bases):
        return []
    return [0.0 if abs(each - floor) < 0.06 else y.number(each) for each in drawn.bases]


def _width(x: Measure, place: float, width: float) -> float:
    value = abs(x.ruler.value_at(place + width / 2) - x.ruler.value_at(place - width / 2))
    return shortest(value, 2 * x.slack(place))


def _ends(drawn: Drawn, d: int, measure: Measure) -> tuple[tuple[float, ...], tuple[float, ...]]:
    if d not in drawn.errors or measure.ruler.scale == "category":
        return (), ()
    spans = [drawn.errors[d].get(n, (each[d], each[d])) for n, each in enumerate(drawn.points)]
    low, high = zip(*(sorted(map(measure.number, each)) for each in spans), strict=True)
    return low, high


def holds_categories(ruler: Ruler, series: list[Drawn]) -> bool:
    """Whether numbers or dates only name the places at which bars or boxes stand."""
    steps = [b - a for a, b in itertools.pairwise(ruler.places)]
    if not series or any(each.d != ruler.d or each.kind == "histogram" for each in series):
        return False
    places = [point[ruler.d] for each in series if each.kind != "scatter" for point in each.points]
    is_even = max(steps) - min(steps) < 0.8 + 0.1 * min(steps)
    if not places or not is_even:
        return False
    if not any(each.kind in ("bar", "box") for each in series):
        is_named = ruler.doubt == NO_YEAR and ":" not in ruler.texts[-1]
        return is_named and is_on_ticks(ruler, places)
    slots = [
        [ruler.nearest(p[ruler.d]) for p in each.points]
        for each in series
        if each.kind != "scatter"
    ]
    offsets = [each - ruler.places[ruler.nearest(each)] for each in places]
    thinnest = min(width for each in series for width in each.widths)
    is_near = max(map(abs, offsets)) + thinnest / 2 < min(steps) / 2 + _ON
    is_full = len(set(itertools.chain(*slots))) == len(ruler.places)
    is_centred = abs(statistics.fmean(offsets)) < 0.1 * min(steps)
    is_single = all(len(set(each)) == len(each) for each in slots)
    is_plain = is_on_ticks(ruler, places) and ruler.is_marked and not ruler.doubt
    return is_near and is_full and is_centred and is_single and not is_plain


def doubt_about(drawn: Drawn, frame: Frame) -> str:
    """Labels that fit no scale were taken for categories, which is wrong for what lies between."""
    ruler = frame.along(drawn.d)[0]
    places = [each[ruler.d] for each in drawn.points]
    if ruler.scale != "category" or is_on_ticks(ruler, places):
        return ""
    if drawn.kind == "scatter":  # which may be jittered
        astray = max(abs(each - ruler.places[ruler.nearest(each)]) for each in places)
        is_sound = (
            not ruler.is_of_numbers and astray < max(ruler.step, extent(frame.box)[ruler.d] / 2) / 2
        )
    else:
        is_sound = len(set(map(ruler.nearest, places))) == len(places)
    return "" if is_sound else _BETWEEN


def has_scale(drawn: Drawn, frame: Frame) -> bool:
    """Values need one, unless they are markers at the crossings of two sets of names."""
    ruler = frame.along(1 - drawn.d)[0]
    places = [each[ruler.d] for each in drawn.points]
    return ruler.scale != "category" or (drawn.kind == "scatter" and is_on_ticks(ruler, places))


def align_to_zero(series: list[Drawn], frame: Frame) -> None:
    """Browsers' libraries move lines by half a pixel to make them sharp, but not what is filled."""
    filled = [each for each in series if each.bases and not each.is_band]
    ruler = frame.ruler(1 - filled[0].d) if filled else None
    if not ruler or ruler.scale != "linear" or len(frame.rulers) > 2:
        return
    offsets = [base - ruler.line.place_of(0) for each in filled for base in each.bases]
    shift = statistics.mode([round(each, 4) for each in offsets if abs(each) < _ON] or [0])
    for each in filled if 0.1 < abs(shift) < 0.55 else ():
        each.bases = [base - shift for base in each.bases]
        each.points = [point_at(each.d, at[each.d], at[1 - each.d] - shift) for at in each.points]
