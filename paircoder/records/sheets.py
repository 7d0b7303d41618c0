"""A user's table whose blanks are to be filled, and what a function makes of them."""

import functools
from typing import Literal, NamedTuple, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from paircoder.records.blobs import Blob, Blobs
from toolchains import InputError
from toolchains.record import Record

T = TypeVar("T")
Doubt = Literal["rivals", "spelling", "unlike", "constant", "misses", "fails", "missing"]
"""Why a cell is marked. With the last two it stays empty."""


class SheetRow(NamedTuple):
    line: int
    """Its number, as a spreadsheet would count."""
    cells: tuple[str, ...]
    """The inputs, as the sheet shows them."""
    result: str
    """What its owner had already written in the column to fill."""
    args: tuple[str, ...]
    """The inputs as literals. There are none if all its inputs are empty."""


class FilledCell(NamedTuple):
    text: str
    doubt: Doubt | None = None
    others: tuple[str, ...] = ()
    """What else it might be."""


class UserSheet(Record):
    name: str
    file: Blob
    rows: Blob
    """A list of `SheetRow`."""
    inputs: tuple[str, ...]
    output: str
    """The columns' names."""
    column: int = Field(ge=0, lt=2**14)
    """The place in the file of the column to fill."""
    heading_line: int | None = None
    """Where that column's name goes, if the file lacks it."""
    worksheet: str | None = None
    decimal_mark: Literal["", ".", ","] = ""
    blanks: int = 0
    sample: tuple[tuple[str, ...], ...] = ()
    """The arguments of a few rows with no result, of different shapes."""


_ROWS, _CELLS = TypeAdapter(list[SheetRow]), TypeAdapter(dict[str, FilledCell])
pack_rows, pack_cells = _ROWS.dump_json, _CELLS.dump_json


@functools.lru_cache(maxsize=8)
def _unpacked(adapter: TypeAdapter[T], content: bytes) -> T:
    try:
        return adapter.validate_json(content)
    except ValidationError:  # it may have come in a bundle
        raise InputError("This session's sheet is damaged.") from None


def rows_of(sheet: UserSheet | None, blobs: Blobs) -> list[SheetRow]:
    return _unpacked(_ROWS, blobs.get(sheet.rows)) if sheet else []


def cells_of(cells: Blob | None, blobs: Blobs) -> dict[str, FilledCell]:
    """By the key of their inputs."""
    return _unpacked(_CELLS, blobs.get(cells)) if cells else {}
