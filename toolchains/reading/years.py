"""Tells whether an axis of years measures dates or plain numbers.

The labels are the same. But dates keep to the calendar, whose months and years differ in length.
"""

from datetime import datetime

import numpy as np

from toolchains.chart import days_of
from toolchains.reading.rulers import Line, Ruler, are_in_pixels

_NEAR = 0.02
"""A week, in years."""


def settle_years(ruler: Ruler, places: list[float]) -> None:
    """`places` are those of the data."""
    is_years = all(each.isdigit() and 1500 < int(each) < 2200 for each in ruler.texts)
    if is_years and ruler.scale == "linear" and places and _are_dates(ruler, sorted(set(places))):
        ruler.mean([_days(12 * each) for each in ruler.values], "date")


def _are_dates(ruler: Ruler, places: list[float]) -> bool:
    years = np.clip([ruler.value_at(each) for each in places], 2, 9000)
    months = np.round(12 * years)
    is_monthly = np.abs(years - months / 12).max() < _NEAR
    if is_monthly and (verdict := _keeps_calendar(months.tolist(), places)) is not None:
        return verdict
    ticks = {ruler.nearest(mark.at): mark.at for mark in ruler.marks}
    verdict = _keeps_calendar([12 * ruler.values[n] for n in ticks], list(ticks.values()))
    if verdict is not None and not are_in_pixels(list(ticks.values())):
        return verdict
    is_whole = np.abs(years - np.round(years)).max() < 3 * _NEAR
    # Plain numbers of four digits may be anything, such as weights.
    is_recent = min(ruler.values) > 1900 and max(ruler.values) < 2060 and np.ptp(ruler.values) < 70
    return bool(is_recent and not is_whole)


def _keeps_calendar(months: list[float], places: list[float]) -> bool | None:
    """None if the places are too coarse to tell."""
    if len(set(months)) < 3:
        return None
    even, calendar = (
        Line.through(each, places).miss(each, places) + 1e-4
        for each in (months, [_days(each) for each in months])
    )
    return True if calendar < even / 2.5 else False if even < calendar / 2.5 else None


def _days(months: float) -> float:
    year, month = divmod(round(months), 12)
    return days_of(datetime(year, month + 1, 1))
