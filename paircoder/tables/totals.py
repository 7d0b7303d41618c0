"""Finds rows that are totals. The numbers must add up, with stricter rules if there is no label."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from paircoder.tables.grid import Row
from paircoder.tables.headings import is_figure
from paircoder.tables.numbers import Kind, read_cell
from paircoder.tables.sheet import Sheet, stripped

_WORD = (
    r"(?:grand |sub[- ]?)?tota(?:ls?|le|al|lt|ux)|sum|summ[ae]|suma|(?:ins)?gesamt(?:summe)?"
    r"|zwischensumme|ensemble|razem|yhteensä|toplam|合计|合計|总计|總計|小计|小計|합계"
    r"|итого|всего"
)
TOTAL = re.compile(rf"\W*(?:{_WORD})\W*", re.IGNORECASE)
_SUMMARY = re.compile(rf"\b(?:{_WORD}|all|overall|average|mean|avg)\b(?!-)", re.IGNORECASE)
_ANY_SUMMARY = re.compile(f"{_WORD}|all|average|mean|avg")  # far quicker, on lower case
_MEAN = re.compile(r"\b(?:average|mean|avg)\b", re.IGNORECASE)
# "Total costs" in the middle of an account is a line that one may well want to draw.
_SUBTOTAL = re.compile(rf"sub.?total.*|(?:.*\s)?(?:{_WORD})\W*", re.IGNORECASE)
_NEVER_A_CATEGORY = re.compile(r"sub|zwischen|小", re.IGNORECASE)
_LABEL_COLUMNS = 4
_MOST_CANDIDATES = 2000
_LONGEST_REPORT = 400

_ColumnAndMark = tuple[int, Kind]  # a column, and the decimal mark with which it is read


def without_totals(sheet: Sheet) -> Sheet:
    candidates, categories = _candidates(sheet)
    lines, subtotals = {line for line, _ in candidates}, set()
    whole, section = _Sums(), _Sums()
    for line, cells in sheet.body if candidates else ():
        label = _label(cells) if line in lines else None
        if label and _SUBTOTAL.fullmatch(label) and section.add_up_to(cells):
            subtotals.add(line)
            section = _Sums()
        elif label is None or not (TOTAL.fullmatch(label) or whole.add_up_to(cells)):
            whole.add(line, cells)
            section.add(line, cells)

    def is_total(line: int, cells: list[str]) -> bool:
        is_named, is_last = TOTAL.fullmatch(_label(cells)), line > whole.last_line
        if is_named and is_last and whole.may_be_total(cells):
            return True
        is_at_edge = is_last or (is_named and line < whole.first_line)
        return line in subtotals or bool(is_at_edge and whole.add_up_to(cells))

    totals = [row for row in candidates if is_total(*row)]
    return sheet.without(totals, "a total").noting(categories, "kept, as a category")


def _candidates(sheet: Sheet) -> tuple[list[Row], list[Row]]:
    """The rows that are labelled as a summary, or may end the table as one; and the categories.

    A label that recurs beside another, as Men, Women and Total do in each year, is a category.
    """
    found: list[Row] = []
    row = before = None
    for each in sheet.body:
        before, row = row, each
        words = "\0".join(row[1][:_LABEL_COLUMNS]).lower()
        if _ANY_SUMMARY.search(words) and _SUMMARY.search(_label(row[1])):
            found.append(row)
            if len(found) > _MOST_CANDIDATES:
                return [], []
    if row and before and row not in found[-1:]:
        is_bare = before[1][0].strip() and not (row[1][0].strip() or _label(row[1]))
        found += [row] * bool(is_bare or (_label(row[1]) and row[0] <= _LONGEST_REPORT))
    beside = [
        (line, label)
        for line, cells in found
        if not _NEVER_A_CATEGORY.match(label := _label(cells))
        if sum(not is_figure(each) for each in stripped(cells) if each) > 1
    ]
    counts = Counter(label for _, label in beside)
    recurring = {line: label for line, label in beside if counts[label] > 1}
    categories = [row for row in found if TOTAL.fullmatch(recurring.get(row[0], ""))]
    return [row for row in found if row[0] not in recurring], categories


def _label(cells: Sequence[str]) -> str:
    words = [each for each in stripped(cells[:_LABEL_COLUMNS]) if read_cell(each).kind is Kind.TEXT]
    return next(filter(_SUMMARY.search, words), next(iter(words), ""))


class _Sums:
    def __init__(self) -> None:
        self.first_line = self.last_line = 0
        self._sums = defaultdict[_ColumnAndMark, float](float)
        self._largest: dict[_ColumnAndMark, float] = {}
        self._counts = Counter[_ColumnAndMark]()
        self._has_negatives: set[_ColumnAndMark] = set()
        self._always_filled: set[int] = set()

    def add(self, line: int, cells: list[str]) -> None:
        filled = _filled(cells)
        self._always_filled = self._always_filled & filled if self.first_line else filled
        self.first_line, self.last_line = self.first_line or line, line
        for reading, value, _ in _values(cells):
            self._sums[reading] += value
            self._counts[reading] += 1
            if value < 0:
                self._has_negatives.add(reading)
            self._largest[reading] = max(value, self._largest.get(reading, value))

    def add_up_to(self, cells: list[str]) -> bool:
        """To within the rounding of what is shown. Some columns, such as rates, need not."""
        label, compared, equal = _label(cells), set(), set()
        is_mean = _MEAN.search(label)
        for reading, value, step in _values(cells):
            if (count := self._counts[reading]) > 1 and value:
                wanted = self._sums[reading] / (count if is_mean else 1)
                slack = step / 2 * (1 if is_mean else math.sqrt(2 * count))
                compared.add(reading[0])
                if abs(wanted - value) <= min(slack, abs(value) / 50) + abs(value) * 1e-9:
                    equal.add(reading[0])
        if label and not _SUMMARY.search(label):
            return len(equal & self._wholes(cells)) >= max(2, len(compared) / 2)
        return bool(equal) and len(equal) >= len(compared) / (4 if TOTAL.fullmatch(label) else 2)

    def _wholes(self, cells: list[str]) -> set[int]:
        """Columns where it may total many parts, as England does its regions, not a few shares."""
        return {
            reading[0]
            for reading, value, _ in _values(cells)
            if self._counts[reading] > 3 and reading not in self._has_negatives
            if value >= 20 and abs(value - 50) > 1
        }

    def may_be_total(self, cells: list[str]) -> bool:
        """It leaves a cell empty that all others fill, or counts more rows than are listed."""
        return bool(self._always_filled - _filled(cells)) or any(
            value >= 0.9 * self._sums[reading] and value > self._largest[reading]
            for reading, value, _ in _values(cells)
            if self._counts[reading] > 1
        )


def _filled(cells: list[str]) -> set[int]:
    return {n for n, cell in enumerate(cells) if read_cell(cell).kind is not Kind.MISSING}


def _values(cells: list[str]) -> Iterator[tuple[_ColumnAndMark, float, float]]:
    """Each number with the step of its last digit. The decimal mark is not yet known."""
    for index, cell in enumerate(map(read_cell, cells)):
        for decimal in (Kind.POINT, Kind.COMMA) if cell.is_number else ():
            plain = cell.plain(decimal)
            yield (index, decimal), float(plain), 10 ** -len(plain.partition(".")[2])
