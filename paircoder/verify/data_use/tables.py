"""A program's input files, with other values in every copy of its table."""

import csv
import io
import random
from collections.abc import Iterable
from contextlib import closing
from itertools import zip_longest
from typing import Any

from paircoder.tables.grid import Grid, delimited_grid
from paircoder.tables.numbers import Kind, read_cell
from paircoder.verify.data_use.columns import vary
from toolchains.base import Files

# A longer table is cut short: that is quick, and is itself a change that a chart must show.
_MOST_CELLS = 20_000
_FEWEST_ROWS = 5

Rows = list[list[Any]]


def with_other_values(inputs: Files, seed: int) -> dict[str, bytes] | None:
    """`None` if there is no table, or nothing in it that could be different."""
    if "data.csv" not in inputs:
        return None
    header, *body = _first_rows(cells for _, cells in Grid(inputs["data.csv"]).rows())
    varied = _varied(body, seed)
    if varied == body:
        return None
    files = {**inputs, "data.csv": _as_text([header, *varied], ",")}
    for name in inputs.keys() - {"data.csv"}:
        if name.lower().endswith(".xlsx"):
            files[name] = _varied_workbook(inputs[name], seed)
        elif name.lower().endswith((".csv", ".tsv")):
            grid = delimited_grid(inputs[name])
            preamble = inputs[name].splitlines(keepends=True)[0] if grid.skipped_lines else b""
            rows = _varied_below_header(_first_rows(cells for _, cells in grid.rows()), seed)
            files[name] = preamble + _as_text(rows, grid.separator)
    return files


def numbers_by_name(tidy: bytes) -> dict[str, list[float]]:
    """The first numbers of each column that has any."""
    columns = zip_longest(*_first_rows(cells for _, cells in Grid(tidy).rows()), fillvalue="")
    read = {name: list(map(read_cell, cells)) for name, *cells in columns}
    numbers = {
        name: [float(each.plain(Kind.POINT)) for each in cells if each.is_number]
        for name, cells in read.items()
    }
    return {name: values for name, values in numbers.items() if values}


def _first_rows(rows: Iterable[Iterable[Any]]) -> Rows:
    kept: Rows = []
    cells = 0
    for row in rows:
        kept.append(list(row))
        cells += len(kept[-1]) or 1
        if cells > _MOST_CELLS and len(kept) >= _FEWEST_ROWS:
            break
    return kept


def _varied_below_header(rows: Rows, seed: int) -> Rows:
    """A file as it was saved may have titles and blank rows above its header."""
    filled = [sum(cell not in ("", None) for cell in row) for row in rows]
    widest = max(filled, default=0)
    start = next((place + 1 for place, count in enumerate(filled) if 2 * count > widest), 0)
    return rows[:start] + _varied(rows[start:], seed)


def _varied(rows: Rows, seed: int) -> Rows:
    """A workbook's cells keep their types."""
    columns = list(zip_longest(*rows))
    spelled = [["" if cell is None else str(cell) for cell in column] for column in columns]
    varied = []
    for cells, old, new in zip(columns, spelled, vary(spelled, random.Random(seed)), strict=True):
        known = dict(zip(old, cells, strict=True))
        varied.append(
            [known.get(text, _like(cell, text)) for cell, text in zip(cells, new, strict=True)]
        )
    return [[column[place] for column in varied[: len(row)]] for place, row in enumerate(rows)]


def _like(cell: object, text: str) -> object:
    try:
        return float(text) if isinstance(cell, int | float) else text
    except ValueError:
        return text


def _as_text(rows: Rows, separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _varied_workbook(content: bytes, seed: int) -> bytes:
    """Every sheet changes, since a program may read any."""
    from openpyxl import Workbook, load_workbook

    other, saved = Workbook(write_only=True), io.BytesIO()
    with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            copy = other.create_sheet(sheet.title)
            for row in _varied_below_header(_first_rows(sheet.iter_rows(values_only=True)), seed):
                copy.append(row)
    other.save(saved)
    return saved.getvalue()
