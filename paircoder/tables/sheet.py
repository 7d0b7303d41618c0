"""Where the table lies in a grid: its headings, its rows and the columns in use."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, dropwhile, islice

from paircoder.tables.grid import SAMPLE_ROWS, SPACES_NOTE, Grid, Merge, Row, listed, quote
from paircoder.tables.headings import Top, find_top
from toolchains.errors import InputError

_BATCH_CELLS = 5_000
# Nothing, the fence of a table that was copied from a chat, or Markdown's rule below its headings.
_EMPTY = re.compile(r"\s*+(```\w*\s*)?")
_COMMENT = re.compile(r"# (?!of )")
_RULE = re.compile(r"[ :]*--[- :]*")


class Rows:
    """Read from the file again at every pass, so that a long table is never held as cells."""

    def __init__(self, read: Callable[[], Iterable[Row]]) -> None:
        self._read = read

    def __iter__(self) -> Iterator[Row]:
        return iter(self._read())


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    headings: tuple[str, ...]
    """Empty if it has none."""
    body: Iterable[Row]
    """Equally wide, with their cells as shown."""
    places: tuple[int, ...]
    """Each column's place in the grid."""
    line: int
    notes: tuple[str, ...] = ()
    """What was skipped or filled in."""
    heading_line: int | None = None

    def where(self, line: int) -> str:
        return f"{self.grid.noun} {line}"

    def name(self, index: int) -> str:
        named = self.headings and self.headings[index]
        return quote(named) if named else str(index + 1)

    def column(self, index: int) -> list[str]:
        return [cells[index].strip() for _, cells in self.body]

    def batches(self) -> Iterator[list[tuple[str, ...]]]:
        """Some rows at a time, stripped and turned into columns so that work on them runs in C."""
        rows, size = iter(self.body), max(50, _BATCH_CELLS // len(self.places))
        while batch := [cells for _, cells in islice(rows, size)]:
            yield [tuple(map(str.strip, cells)) for cells in zip(*batch, strict=True)]

    def noting(self, rows: Sequence[Row], what: str) -> "Sheet":
        """With a note such as `line 6 ("Total") set aside as a total`."""
        if not rows:
            return self
        lines = listed(self.grid.noun, [line for line, _ in rows])
        words = ", ".join(filter(None, map(str.strip, rows[0][1])))
        return replace(self, notes=(*self.notes, f"{lines} ({quote(words)}) {what}"))

    def without(self, rows: Sequence[Row], what: str) -> "Sheet":
        lines = {line for line, _ in rows}
        body = Rows(lambda: (row for row in self.body if row[0] not in lines))
        return replace(self, body=body).noting(rows, f"set aside as {what}") if rows else self


def find_sheet(grid: Grid, is_headed: Callable[[list[Row]], bool] | None = None) -> Sheet:
    """`is_headed` is shown the first rows below any titles. By default there are headings."""
    sample = [(line, stripped(cells)) for line, cells in islice(_filled(grid), SAMPLE_ROWS)]
    if not sample:
        raise InputError("the file is empty. Save it again with a header and its rows.")
    top = find_top(sample, grid.merges, is_headed)
    survey = _RowScan(grid, top)
    places, width = tuple(sorted(survey.used)), len(survey.used)

    def body() -> Iterator[Row]:
        rows = dropwhile(lambda row: row[0] < top.first[0], _filled(grid))
        for line, cells in _merged_down(rows, grid.merges) if grid.merges else rows:
            if not len(cells) == width == places[-1] + 1:
                cells = [cells[place] if place < len(cells) else "" for place in places]
            yield line, cells

    names = [*top.names, *[""] * places[-1]]
    headings = tuple(names[place] for place in places) if top.headings else ()
    repaired = replace(
        grid, repairs=() if grid.from_workbook else (*grid.repairs, *survey.repairs())
    )
    sheet = Sheet(
        repaired,
        headings,
        Rows(body),
        places,
        sample[len(top.titles)][0],
        grid.notes,
        top.headings[-1][0] if top.headings else None,
    )
    sheet = sheet.noting(top.titles, "set aside as a title")
    sheet = sheet.noting(
        top.headings if top.headings[1:] else [], "joined into one row of headings"
    )
    sheet = sheet.noting(top.units, "set aside as units")
    return sheet.without(survey.repeated, "repeated headings")


def stripped(cells: Iterable[str]) -> list[str]:
    return list(map(str.strip, cells))


def _filled(grid: Grid) -> Iterator[Row]:
    return (row for row in grid.rows() if not _is_empty(row[1], grid))


def _is_empty(cells: list[str], grid: Grid) -> bool:
    if cells and cells[0][:1].isalnum():
        return False
    text = "".join(cells)
    is_comment = _COMMENT.match(text) and len(cells) == 1 and not grid.from_workbook
    is_rule = grid.separator == "|" and _RULE.fullmatch(text)
    return bool(_EMPTY.fullmatch(text) or is_comment or is_rule)


def _merged_down(rows: Iterable[Row], merges: Iterable[Merge]) -> Iterator[Row]:
    """A cell that is merged over several rows is a value of each."""
    ahead = sorted((each for each in merges if each.top < each.bottom), reverse=True)
    spans: dict[int, tuple[int, str]] = {}
    for line, cells in rows:
        while ahead and ahead[-1].top <= line:
            merge = ahead.pop()
            if merge.top == line and merge.left < len(cells):
                spans[merge.left] = merge.bottom, cells[merge.left]
        for place, (bottom, value) in spans.items():
            if line <= bottom:
                cells += [""] * (place + 1 - len(cells))
                cells[place] = value
        yield line, cells


class _RowScan:
    def __init__(self, grid: Grid, top: Top) -> None:
        self.used = set(compress(count(), top.names))
        """The columns that have a name or a value."""
        self.repeated: list[Row] = []
        self._grid, self._spaced, self._counts = grid, False, Counter[str]()
        self._top = max(top.headings or [top.first], key=lambda row: len(row[1]))
        headings = {tuple(filter(None, cells)) for _, cells in top.headings}
        starts, width = {each[0] for each in headings}, len(self._top[1])
        for line, typed in grid.rows():
            if _is_empty(typed, grid):
                what = "comment" if "".join(typed).startswith("#") else "empty row"
                self._counts[what + "{} skipped"] += 1
                continue
            cells = stripped(typed)
            self._spaced |= cells != typed
            if line < top.first[0]:
                continue
            if len(cells) != width or len(self.used) != width or grid.from_workbook:
                self._fit(line, cells)
            is_repeat = next(filter(None, cells)) in starts and len(self.used) > 1
            if is_repeat and tuple(filter(None, cells)) in headings:
                self.repeated.append((line, cells))
        self._counts["empty column{} dropped"] = width - len(self.used)

    def repairs(self) -> list[str]:
        counts = (+self._counts).items()
        repairs = [f"{n} {what.format('s' if n > 1 else '')}" for what, n in counts]
        return [*repairs, SPACES_NOTE] if self._spaced else repairs

    def _fit(self, line: int, cells: list[str]) -> None:
        self.used.update(compress(count(), cells))
        top_line, width = self._top[0], len(self._top[1])
        if self._grid.from_workbook:  # A sheet does not store the empty cells that end a row.
            return
        if extra := next(filter(None, cells[width:]), None):
            raise InputError(
                f"line {line} has more cells than line {top_line}: {quote(extra)} has no column. "
                "Name one, or put quotes around a cell that holds the separator."
            )
        self._counts["row{} fitted to the header's width"] += len(cells) != width
