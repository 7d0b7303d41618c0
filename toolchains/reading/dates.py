"""The dates that tick labels spell. A label often leaves out what its neighbours say."""

import functools
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from toolchains.chart import days_of
from toolchains.reading.numbers import plain

# fmt: off
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)
# fmt: on
_Y, _SHORT, _M, _D = r"(?P<y>[12]\d{3})", r"(?P<y>\d\d)", r"(?P<m>\d\d?)", r"(?P<d>\d\d?)"
_NAME, _S = r"(?P<name>[a-z]{3,9})\.?", r"(?:[-/. ]|, )"
_FORMS = [
    re.compile(each)
    for each in (
        *(_Y, _D, _NAME, _Y + _S + _M, _M + _S + _Y, _NAME + _S + _Y, _Y + _S + _NAME),
        *(_NAME + _S + _D, _D + _S + _NAME, _NAME + _S + "'?" + _SHORT),
        *(_Y + _S + _M + _S + _D, _Y + _S + _NAME + _S + _D),
        *(_NAME + _S + _D + _S + _Y, _D + _S + _NAME + _S + _Y, _D + _S + _NAME + _S + _SHORT),
        *(_M + "-" + _D + r" (?P<h>\d\d)", "'" + _SHORT, _SHORT),
        *(_M + "[-/]" + _D, _D + "[-/]" + _M, _M + "[-/]" + _SHORT),
        *(
            a + "[-/.]" + b + "[-/.]" + year
            for year in (_Y, _SHORT)
            for a, b in ((_M, _D), (_D, _M))
        ),
        *(r"q(?P<q>[1-4])" + _S + _Y, _Y + _S + r"?q(?P<q>[1-4])"),
    )
]
_TIME = re.compile(r"(?<![\d:])(\d\d?)(?::(\d\d)(?::(\d\d))? ?([ap]m)?| ?([ap]m))(?![\w:])")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
NO_YEAR = 1970
"""Stands in where a chart gives none."""


class Parts(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    seconds: int | None = None


class Dates(NamedTuple):
    days: list[float]
    has_year: bool


@functools.lru_cache(4096)
def parts_in(text: str) -> dict[int, Parts]:
    """Each way to read it, by the number of its form."""
    text, seconds = _WEEKDAY.sub("", plain(text).lower()), None
    if time := _TIME.search(text):
        hour, half = int(time[1]), time[4] or time[5]
        hour = hour % 12 + 12 * (half == "pm") if half else hour
        seconds = hour * 3600 + int(time[2] or 0) * 60 + int(time[3] or 0)
        if not (text := _TIME.sub("", text).strip(" ,")):
            return {-1: Parts(seconds=seconds)}
    matches = ((index, form.fullmatch(text)) for index, form in enumerate(_FORMS))
    found = {index: _parts(each.groupdict(), seconds) for index, each in matches if each}
    return {index: each for index, each in found.items() if each}


def _parts(fields: dict[str, str], seconds: int | None) -> Parts | None:
    year, month, day, quarter = (int(fields[k]) if k in fields else None for k in "ymdq")
    if name := fields.get("name"):
        month = next((n for n, each in enumerate(_MONTHS, 1) if each.startswith(name)), 0)
    seconds = int(fields["h"]) * 3600 if "h" in fields else seconds
    if year is not None and year < 100:
        year += 2000 if year < 60 else 1900
    if month not in (None, *range(1, 13)) or day not in (None, *range(1, 32)):
        return None
    return Parts(year, 3 * quarter - 2 if quarter else month, day, seconds)


def readings(texts: Sequence[str], last: Parts | None = None) -> Iterator[Dates]:
    """The ways to read a row of labels. `last` is what is known of the final one besides."""
    ways = [parts_in(each) for each in texts]
    is_number = all(each.isdigit() for each in texts)
    turns_century = is_number and {len(each) for each in texts} == {2} and texts[0] > texts[-1]
    if not all(ways) or (is_number and not (turns_century and texts[0] < texts[1])):
        return
    seen = set()
    for form in sorted({index for each in ways for index in each}):
        parts = tuple(each.get(form) or next(iter(each.values())) for each in ways)
        if parts not in seen:
            seen.add(parts)
            yield from _completed(parts, last or Parts())


def _completed(parts: Sequence[Parts], last: Parts) -> Iterator[Dates]:
    """Tries each first year and month that could lead to those which the labels give."""
    years = [each.year for each in (*parts, last) if each.year]
    months = [each.month for each in (*parts, last) if each.month]
    days = [each.day for each in (*parts, last) if each.day]
    for year in range(years[0], years[0] - 4, -1) if years else (NO_YEAR, NO_YEAR + 2):
        for month in {months[0], (months[0] - 2) % 12 + 1} if months else (1,):
            for back in (0, 1):
                try:
                    start = datetime(year, month, parts[0].day or (days[0] if days else 1))
                    moments = _followed(parts, start - timedelta(days=back))
                except (ValueError, OverflowError):
                    continue
                if moments and all(
                    a in (None, b) for a, b in zip(last, moments[-1].timetuple()[:3], strict=False)
                ):
                    yield Dates([days_of(each) for each in moments], bool(years))
                if any(parts[0][:3]):
                    break


def _followed(parts: Sequence[Parts], start: datetime) -> list[datetime] | None:
    """Each label means the first such moment after the one before it."""
    moments = [_filled(parts[0], start)]
    for each in parts[1:]:
        before = moments[-1]
        next_month = (before.replace(day=1) + timedelta(days=32)).replace(day=1)
        later = (before, before + timedelta(days=1), next_month, datetime(before.year + 1, 1, 1))
        moment = next((m for near in later if (m := _filled(each, near)) > before), None)
        # A bare year stands for the next New Year, unless all the labels give theirs.
        if not moment or (not all(p.year for p in parts) and (moment - before).days > 366):
            return None
        moments.append(moment)
    return moments


def _filled(parts: Parts, near: datetime) -> datetime:
    month = parts.month or (1 if parts.year else near.month)
    day = parts.day or (1 if parts.year or parts.month else near.day)
    first = datetime(parts.year or near.year, month, 1)
    return first + timedelta(days=day - 1, seconds=parts.seconds or 0)
