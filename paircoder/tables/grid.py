"""A sheet as numbered rows of the text that its cells show, however it was saved."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolchains.errors import InputError

Row = tuple[int, list[str]]  # its number, as a spreadsheet would count, and its cells

SAMPLE_ROWS = 200
SPACES_NOTE = "spaces around cells removed"
# On a tie the first wins: cells hold commas far more often than tabs or semicolons.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "pipes"}
UNSPLIT = "\0"  # the separator of a one-column file, since no accepted file holds it
_SAMPLE_BYTES = 2**20
_QUOTED_CELL = rb'(?<![^\t;,|\r\n \xbf])("(?:[^"]+|"")*+")'  # \xbf ends a byte-order mark
_CELL_END = rb"(?=[\t;,|\r\n]|\Z)"
_SEP_LINE = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([\t;,|:])"?[\t;,]*[\r\n]', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # The default refuses long cells that pandas reads.


class Merge(NamedTuple):
    """Cells that a workbook shows as one. Lines count from 1, and columns from 0."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class Grid:
    data: bytes
    separator: str = ","
    notes: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    """How it differs from a plain CSV."""
    skipped_lines: int = 0
    from_workbook: bool = False
    worksheet: str | None = None
    has_tall_cells: bool = False
    """Then a row's number is not that of its line."""
    point_columns: frozenset[int] = frozenset()
    """Where a sheet stored numbers, not text, so that a point is known to be the decimal mark."""
    merges: tuple[Merge, ...] = ()
    rejoin: Callable[[list[str]], list[str]] | None = None
    """Mends a row that was split inside a cell."""

    @property
    def noun(self) -> str:
        return "row" if self.from_workbook or self.has_tall_cells else "line"

    def rows(self) -> Iterator[Row]:
        text = io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig")
        # After a comma a space is padding; in a spreadsheet's own cell it may be the point.
        padded = not self.from_workbook and self.separator != "\t"
        # Strict, or a stray quote would swallow the rows below it.
        reader = csv.reader(text, delimiter=self.separator, skipinitialspace=padded, strict=True)
        line = 1
        try:
            for number, cells in enumerate(reader, 1):
                if number > self.skipped_lines:
                    yield number, self.rejoin(cells) if self.rejoin else cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"line {line} opens a quote that does not close at the end of its cell. Remove "
                'it, or quote the whole cell and double the quotes inside: "a ""b"" c".'
            ) from error


def as_text(rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    text = io.TextIOWrapper(output := io.BytesIO(), encoding="utf-8", errors="replace", newline="")
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    text.flush()
    return output.getvalue()


def quote(text: str) -> str:
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:]}."


def listed(noun: str, places: Sequence[object]) -> str:
    """`row 3`, `rows 3 and 5`, `rows 3, 5, 8 and 20 more`, or nothing."""
    if len(places) < 2:
        return "".join(f"{noun} {each}" for each in places)
    *first, last = places if len(places) <= 4 else [*places[:3], f"{len(places) - 3:,} more"]
    return f"{noun}s {', '.join(map(str, first))} and {last}"


def delimited_grid(data: bytes) -> Grid:
    if b"\0" in data:
        raise InputError('this is not plain UTF-8 text. Save it as "CSV UTF-8".')
    unpadded = _unpad_quotes(data)
    declared = _SEP_LINE.match(data)
    separator = declared[1].decode() if declared else _find_separator(unpadded)
    spaced = unpadded != data or _outside_quotes(data, b"\n ", f"{separator} ".encode())
    repairs = {
        "byte-order mark removed": data.startswith(BOM_UTF8),
        "line ends converted": _outside_quotes(data, b"\r"),
        "sep= line skipped": declared,
        f"{_SEPARATORS.get(separator, 'colons')} between cells": separator not in (",", UNSPLIT),
        "read as one column": separator == UNSPLIT and b"," in data,
        SPACES_NOTE: spaced or data.startswith(b" "),
    }
    found = tuple(note for note, applies in repairs.items() if applies)
    quoted = re.finditer(_QUOTED_CELL, unpadded) if b'"' in data else ()
    is_tall = any(b"\n" in each[1] for each in quoted)
    return Grid(
        unpadded, separator, (), found, skipped_lines=int(bool(declared)), has_tall_cells=is_tall
    )


def _unpad_quotes(data: bytes) -> bytes:
    """Drop spaces between a closing quote and the end of its cell, which strict csv refuses."""
    if not re.search(b'" +' + _CELL_END, data):
        return data
    return re.sub(_QUOTED_CELL + b" *" + _CELL_END, rb"\1", data)


def _outside_quotes(data: bytes, *needles: bytes) -> bool:
    present = [re.escape(needle) for needle in needles if needle in data]
    tokens = re.finditer(b"|".join([rb'"[^"]*"', *present]), data) if present else ()
    return any(not token[0].startswith(b'"') for token in tokens)


def _find_separator(data: bytes) -> str:
    # Not through csv, to which good quotes look broken under the wrong separator.
    head = re.sub(_QUOTED_CELL + _CELL_END, b"x", data[:_SAMPLE_BYTES])
    lines = [line for line in head.splitlines() if line.strip()][:SAMPLE_ROWS]
    # Where the last cells of a row are empty, a paste leaves their tabs out.
    if len(lines) > 1 and all(re.search(rb"[^\s,;|]\t", line) for line in lines[:2]):
        return "\t"
    separator = max(_SEPARATORS, key=lambda candidate: _evenness(lines, candidate.encode()))
    split = [line for line in lines if separator.encode() in line]
    if not split:
        return ","
    if split[0] == lines[0]:
        return separator
    # A lone first cell is a title, or the header of one column whose cells hold the separator.
    only_numbers = all(re.fullmatch(rb"[-+]?\d[\d.,]*", line.strip()) for line in split)
    return UNSPLIT if only_numbers or len(split) == 1 or len(split) * 3 < len(lines) else separator


def _evenness(lines: list[bytes], separator: bytes) -> int:
    """How many lines are split at all, plus how many of them agree on a width."""
    widths = Counter(line.count(separator) for line in lines if separator in line)
    return widths.total() + max(widths.values(), default=0)
