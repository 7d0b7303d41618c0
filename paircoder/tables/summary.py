"""What each column of a table holds: its range, or its categories."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from toolchains.text import counted, quoted

_MOST_CELLS = 2_000_000
_MOST_COLUMNS, _MOST_CATEGORIES, _FEW_NUMBERS = 40, 20, 6
_GAPS = {"", "nan", "na", "n/a", "null"}
_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T][\d:.]+\S*)?)?")


@dataclass(frozen=True)
class Summary:
    columns: tuple[str, ...]
    """A phrase for each."""
    left_out: int
    rows: int | None
    """How many were read, if the table has more."""


def summarise(content: bytes) -> Summary:
    """Of a tidy CSV."""
    rows = csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""))
    headings = next(rows, [])
    body = [each[:_MOST_COLUMNS] for each in islice(rows, _MOST_CELLS // max(1, len(headings)))]
    columns = (
        f"{quoted(name, 60)}: {_described([row[at].strip() for row in body if at < len(row)])}"
        for at, name in enumerate(headings[:_MOST_COLUMNS])
    )
    left_out = max(0, len(headings) - _MOST_COLUMNS)
    return Summary(tuple(columns), left_out, len(body) if next(rows, None) else None)


def _described(cells: Sequence[str]) -> str:
    filled = [each for each in cells if each.lower() not in _GAPS]
    gaps = f"; {counted(len(cells) - len(filled), 'gap')}" * (len(filled) < len(cells))
    return _values(list(dict.fromkeys(filled)), len(filled)) + gaps if filled else "empty"


def _values(distinct: list[str], count: int) -> str:
    if all(map(_is_number, distinct)):
        if len(distinct) <= _FEW_NUMBERS and len(distinct) < count:
            return "only " + ", ".join(each[:20] for each in sorted(distinct, key=float))
        return f"numbers from {min(distinct, key=float)[:20]} to {max(distinct, key=float)[:20]}"
    if all(map(_DATE.fullmatch, distinct)):
        return f"dates from {min(distinct)[:30]} to {max(distinct)[:30]}"
    if len(distinct) <= _MOST_CATEGORIES:
        return ", ".join(map(quoted, distinct))
    return f"{len(distinct):,} different texts, such as " + ", ".join(map(quoted, distinct[:5]))


def _is_number(cell: str) -> bool:
    try:
        return not math.isnan(float(cell))
    except ValueError:
        return False
