"""Other values for a table's columns, of the kind that a program which reads them expects."""

import random
import re
import statistics
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)(?P<before>[$€£]?)(?!0\d)"
    r"(?P<digits>\d[\d.,]{0,24}|\.\d{1,24})(?P<power>[eE][-+]?\d\d?)?(?P<after>\D{0,6})"
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]|2[01])\d\d(?!\d)")
_WORDS_IN_A_LABEL = 4

Column = Sequence[str]


def vary(columns: Sequence[Column], chance: random.Random) -> list[Column]:
    """Labels and an even first column stay, so that they cannot hide numbers that are typed in.

    They too change if the table has nothing else.
    """
    varied = [
        cells if _are_labels(cells) or (not place and _is_index(cells)) else _other(cells, chance)
        for place, cells in enumerate(columns)
    ]
    if list(map(list, varied)) == list(map(list, columns)):
        return [_other(cells, chance) for cells in columns]
    return varied


def _other(cells: Column, chance: random.Random) -> Column:
    numbers = _numbers(cells)
    distinct = set(numbers.values())
    repeats = len(distinct) < len(numbers) and len(distinct) > 1
    are_groups = repeats and (distinct == {0, 1} or all(map(_is_year, distinct)))
    if not numbers or are_groups:
        return _recounted(cells, chance)
    new = dict(zip(numbers, _redrawn(cells, list(numbers.values()), chance), strict=True))
    spelling = _Spelling(cells)
    return [
        spelling.write(new[row], cell) if row in new else cell for row, cell in enumerate(cells)
    ]


def _recounted(cells: Column, chance: random.Random) -> Column:
    """Some rows take the value above, which keeps any order. Groups first appear where they did."""
    has_groups = len(set(cells)) < len(cells)
    last = {cell: row for row, cell in enumerate(cells)}
    free = [
        row
        for row in range(1, len(cells))
        if cells[row] != cells[row - 1] and (not has_groups or last[cells[row]] > row)
    ]
    free = free or [row for row in range(1, len(cells)) if cells[row] != cells[row - 1]]
    chosen = set(chance.sample(free, (len(free) + 2) // 3))
    return [cells[row - 1] if row in chosen else cell for row, cell in enumerate(cells)]


def _redrawn(cells: Column, values: list[float], chance: random.Random) -> list[float]:
    """Each is drawn afresh: autoscaling would undo a shift, and a pie a common factor."""
    unit = _Spelling(cells).unit
    sizes = [abs(each) for each in values]
    reach = max((max(sizes) - min(sizes) or max(sizes)) / 4, 2 * unit)
    least = min(filter(None, sizes), default=0)
    low, high = max(min(sizes) - reach, least / 2, unit), max(sizes) + reach

    def other(value: float) -> float:
        size = chance.uniform(low, high)
        if abs(size - abs(value)) < reach / 2:
            size = abs(value) + reach
        return size if value > 0 else -size if value else 0

    new = [other(each) for each in values]
    for descending in (False, True):
        if len(set(values)) > 2 and values == sorted(values, reverse=descending):
            return sorted(new, reverse=descending)
    return new


class _Spelling:
    def __init__(self, cells: Column) -> None:
        found = [each for cell in cells if (each := _NUMBER.fullmatch(cell.strip()))]
        commas = any(re.search(r",(\d\d?|\d{4,})$|^0,|\..*,", each["digits"]) for each in found)
        self._mark = "," if commas else "."
        self._places = max(
            (len(each["digits"].partition(self._mark)[2]) for each in found), default=0
        )
        self._powers = any(each["power"] for each in found)
        self.unit: float = 0 if self._powers else 10**-self._places

    def read(self, cell: str) -> float | None:
        if not (found := _NUMBER.fullmatch(cell.strip())) or found["digits"].count(self._mark) > 1:
            return None
        digits = re.sub(rf"[^\d{self._mark}]", "", found["digits"]).replace(",", ".")
        return float(digits + (found["power"] or "")) * (-1 if found["sign"] in ("-", "−") else 1)

    def write(self, value: float, like: str) -> str:
        digits = f"{abs(value):.3e}" if self._powers else f"{abs(value):.{self._places}f}"
        spelled = rf"\g<sign>\g<before>{digits.replace('.', self._mark)}\g<after>"
        return _NUMBER.sub(spelled, like.strip(), count=1)


def _numbers(cells: Column) -> dict[int, float]:
    """By row, if most of the filled cells are numbers."""
    read = map(_Spelling(cells).read, cells)
    numbers = {row: value for row, value in enumerate(read) if value is not None}
    return numbers if 2 * len(numbers) >= sum(map(bool, cells)) else {}


def _are_labels(cells: Column) -> bool:
    filled = Counter(filter(None, cells))
    if not filled or max(filled.values()) > 1 or _numbers(cells) or _days(cells):
        return False
    is_quantity = all(cell[0].isdigit() and ":" in cell for cell in filled)  # 1:02:45
    words = statistics.mean(len(cell.split()) for cell in filled)
    return words <= _WORDS_IN_A_LABEL and not is_quantity


def _is_index(cells: Column) -> bool:
    """Row numbers, or years or dates at even steps: they say nothing on their own."""
    days = _days(cells)
    values = days or list(_numbers(cells).values())
    steps = [abs(after - before) for before, after in pairwise(values)]
    if not steps or not (usual := statistics.median(steps)):
        return False
    is_even = sum(abs(step - usual) <= 0.11 * usual for step in steps) >= 0.75 * len(steps)
    return is_even and bool(days or usual == 1 or values[0] == 0 or all(map(_is_year, values)))


def _is_year(value: float) -> bool:
    return bool(_YEAR.fullmatch(f"{value:g}"))


def _days(cells: Column) -> list[float]:
    """Since 1970, if all the filled cells are dates."""
    import pandas as pd

    filled = list(filter(None, cells))
    if _numbers(cells) or not all(map(_YEAR.search, filled)):
        return []
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(filled, format="mixed", errors="coerce", utc=True)
    return [] if dates.hasnans else [each.timestamp() / 86_400 for each in dates]
