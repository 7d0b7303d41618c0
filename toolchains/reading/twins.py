"""Tells which of two axes a series is measured on."""

import re
import statistics

from toolchains.reading.frames import Frame
from toolchains.reading.furniture import Furniture
from toolchains.reading.marks import Label
from toolchains.reading.measuring import Measure
from toolchains.reading.pieces import is_grey
from toolchains.reading.rulers import Ruler
from toolchains.reading.series.drawn import Drawn


def drop_mirrors(frame: Frame) -> None:
    """A second ruler that says the same is no twin."""
    for first, other in (pair for d in (0, 1) if len(pair := frame.along(d)) == 2):
        slack = 0.002 * abs(other.values[-1] - other.values[0])
        ticks = zip(other.places, other.values, strict=True)
        if all(abs(first.value_at(place) - value) <= slack for place, value in ticks):
            frame.rulers.remove(other)


def on_twin(
    series: list[Drawn], frame: Frame, titles: dict[Ruler, list[Label]], furniture: Furniture
) -> list[bool | None]:
    """None where nothing tells."""
    pair = _pair(frame)
    if not pair:
        return [False] * len(series)
    by_order = _by_order(series, pair, furniture)
    found = [_by_colour(each, pair, titles) for each in series]
    found = [
        _by_name(s, pair, titles) if it is None else it for s, it in zip(series, found, strict=True)
    ]
    if len(series) == 2 and found.count(None) == 1:
        return [not any(found) if each is None else each for each in found]
    if by_order and (None in found or len(set(found)) == 1):
        return list(by_order)
    return found


def _by_colour(drawn: Drawn, pair: list[Ruler], titles: dict[Ruler, list[Label]]) -> bool | None:
    first, second = (
        drawn.style.colour in {each.lead.colour for each in ruler.labels + titles.get(ruler, [])}
        for ruler in pair
    )
    return second if first != second and not is_grey(drawn.style.colour) else None


def _by_name(drawn: Drawn, pair: list[Ruler], titles: dict[Ruler, list[Label]]) -> bool | None:
    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.lower()))

    hints = ({"left", "lhs"}, {"right", "rhs"})
    first, second = (
        len(words(drawn.name) & hint.union(*(words(each.text) for each in titles.get(ruler, []))))
        for ruler, hint in zip(pair, hints, strict=True)
    )
    return second > first if first != second else None


def _by_order(series: list[Drawn], pair: list[Ruler], furniture: Furniture) -> list[bool] | None:
    """Most tools draw one pair of axes with its series, and then the other."""
    first, second = (min(each.lead.order for each in ruler.labels) for ruler in pair)
    low, high = sorted((first, second))
    spines = [
        each.order for each in furniture.pieces if low < each.order < high and max(each.extent) > 30
    ]
    is_between = spines or any(low < each.order < high for each in series)
    for border in (*sorted(spines)[-1:], high, low):
        is_later = [each.order > border for each in series]
        if is_between and len(set(is_later)) == 2:
            return [each == (second > first) for each in is_later]
    return None


def guesses(series: list[Drawn], frame: Frame, known: list[bool | None]) -> list[bool]:
    """Values tend to be rounder on their own axis, and those of the second to come last."""
    pair = _pair(frame)
    found = list(known)
    for index, drawn in enumerate(series):
        if found[index] is None:
            first, second = (_digits(drawn, ruler) for ruler in pair)
            found[index] = second < first if abs(first - second) > 0.6 else None
    if None in found and True not in found:
        found[len(found) - 1 - found[::-1].index(None)] = len(found) > 1
    return [bool(each) for each in found]


def _digits(drawn: Drawn, ruler: Ruler) -> float:
    measure = Measure(ruler)
    values = [measure.number(each[ruler.d]) for each in drawn.points[:200]]
    return statistics.fmean(len(f"{each:e}".partition("e")[0].strip("-0.")) for each in values)


def _pair(frame: Frame) -> list[Ruler]:
    return next((rulers for d in (1, 0) if len(rulers := frame.along(d)) > 1), [])
