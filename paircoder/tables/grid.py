"""Delimited text as numbered rows of cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from toolchains.errors import InputError

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

SAMPLE_ROWS = 200
SPACES_NOTE = "spaces around cells removed"
# On a tie the first wins: cells hold commas far more often than tabs or semicolons.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "pipes"}
_UNSPLIT = "\0"  # the separator of a one-column file, since no accepted file holds it
_SAMPLE_BYTES = 2**20
_QUOTED_CELL = rb'(?<![^\t;,|\r\n \xbf])("(?:[^"]+|"")*+")'  # \xbf ends a byte-order mark
_CELL_END = rb"(?=[\t;,|\r\n]|\Z)"
_SEP_LINE = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([\t;,|:])"?[\t;,]*[\r\n]', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # The default refuses long cells that pandas reads.


@dataclass(frozen=True)
class Grid:
    data: bytes
    separator: str = ","
    notes: tuple[str, ...] = ()
    skipped_lines: int = 0
    from_workbook: bool = False
    float_columns: frozenset[int] = frozenset()  # where a sheet stored fractions, not text
    keeps_spaces: bool = False  # at the start of a cell

    def rows(self) -> Iterator[Row]:
        text = io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8-sig")
        # Strict, or a stray quote would swallow the rows below it.
        reader = csv.reader(
            text, delimiter=self.separator, skipinitialspace=not self.keeps_spaces, strict=True
        )
        line = 1
        try:
            for cells in reader:
                if line > self.skipped_lines:
                    yield line, cells
                line = (line if self.from_workbook else reader.line_num) + 1
        except csv.Error as error:
            raise InputError(
                f"line {line} opens a quote that does not close at the end of its cell. Remove "
                'it, or quote the whole cell and double the quotes inside: "a ""b"" c".'
            ) from error


def delimited_grid(data: bytes) -> Grid:
    if b"\0" in data:
        raise InputError('this is not plain UTF-8 text. Save it as "CSV UTF-8".')
    unpadded = _unpad_quotes(data)
    declared = _SEP_LINE.match(data)
    separator = declared[1].decode() if declared else _find_separator(unpadded)
    spaced = unpadded != data or _outside_quotes(data, b"\n ", f"{separator} ".encode())
    notes = {
        "byte-order mark removed": data.startswith(BOM_UTF8),
        "line ends converted": _outside_quotes(data, b"\r"),
        "sep= line skipped": declared,
        f"{_SEPARATORS.get(separator, 'colons')} between cells": separator not in (",", _UNSPLIT),
        "read as one column": separator == _UNSPLIT and b"," in data,
        SPACES_NOTE: spaced or data.startswith(b" "),
    }
    found = tuple(note for note, applies in notes.items() if applies)
    return Grid(unpadded, separator, found, skipped_lines=1 if declared else 0)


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
    separator = max(_SEPARATORS, key=lambda candidate: _evenness(lines, candidate.encode()))
    split = [line for line in lines if separator.encode() in line]
    if not split:
        return ","
    if split[0] == lines[0]:
        return separator
    # A lone first cell is a title, or the header of one column whose cells hold the separator.
    only_numbers = all(re.fullmatch(rb"[-+]?\d[\d.,]*", line.strip()) for line in split)
    return _UNSPLIT if only_numbers or len(split) == 1 or len(split) * 3 < len(lines) else separator


def _evenness(lines: list[bytes], separator: bytes) -> int:
    """How many lines are split at all, plus how many of them agree on a width."""
    widths = Counter(line.count(separator) for line in lines if separator in line)
    return widths.total() + max(widths.values(), default=0)
