"""The first visible sheet of an xlsx file that holds anything, as a grid."""

import csv
import io
from contextlib import closing
from datetime import datetime, time
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell

from paircoder.tables.grid import Grid
from toolchains.errors import InputError

MAX_UNPACKED_BYTES = 10**9


def workbook_grid(data: bytes) -> Grid:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError('it unpacks to over 1 GB. Save the one sheet as "CSV UTF-8".')
        return _first_filled_sheet(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets any error of its zip and XML parsers through.
        raise InputError(
            "this is not a readable xlsx workbook. "
            'Save it again without a password, or as "CSV UTF-8".'
        ) from error


def _first_filled_sheet(data: bytes) -> Grid:
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for number, sheet in enumerate(sheets, start=1):
            text, valueless, floats = _as_csv(sheet)
            if valueless:
                _refuse_uncalculated(data, sheet.title, valueless)
            if text.strip(b'", \r\n'):
                which = "first" if number == 1 else f'"{sheet.title}", number {number}'
                notes = (f"{which} of {len(sheets)} sheets",) if len(sheets) > 1 else ()
                return Grid(text, notes=notes, from_workbook=True, float_columns=floats)
    raise InputError("every sheet is empty. Save it again with a header and its rows.")


def _as_csv(sheet: Any) -> tuple[bytes, set[str], frozenset[int]]:
    """The sheet's saved values, the cells stored without one, and the columns with fractions."""
    text, valueless, floats = io.StringIO(), set[str](), set[int]()
    writer = csv.writer(text)
    for row in _rows(sheet):
        writer.writerow(spelled := [_spell(cell.value) for cell in row])
        floats.update(i for i, c in enumerate(row) if c.data_type == "n" and "." in spelled[i])
        stored = (cell for cell in row if isinstance(cell, ReadOnlyCell))
        valueless.update(c.coordinate for c in stored if c.value is None and c.data_type == "n")
    return text.getvalue().encode(), valueless, frozenset(floats)


def _refuse_uncalculated(data: bytes, title: str, valueless: set[str]) -> None:
    """Scripts write formulas without their results, which would pass for empty cells."""
    with closing(load_workbook(io.BytesIO(data), read_only=True)) as book:
        for cell in (cell for row in _rows(book[title]) for cell in row):
            if cell.data_type == "f" and cell.coordinate in valueless:
                raise InputError(
                    f"the formula in cell {cell.coordinate} has no saved result. "
                    "Open the file in a spreadsheet program and save it again."
                )


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs declare too small a range, which would lose rows.
    return sheet.iter_rows()


def _spell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that a spreadsheet shows: 0.3 for 0.1 + 0.2.
    return "" if value is None else str(value)
