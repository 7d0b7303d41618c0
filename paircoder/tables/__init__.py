"""The one reader of users' tables. It gives what the sheet shows, and says what it skipped.

`read_grid` gives the cells, `find_sheet` the table among them, and `read_columns` its numbers.
"""

from dataclasses import dataclass
from itertools import chain

from paircoder.tables.columns import read_columns, remarks
from paircoder.tables.grid import Grid, as_text, delimited_grid, quote
from paircoder.tables.headings import is_figure
from paircoder.tables.reports import with_labels_repeated, without_footnotes
from paircoder.tables.sheet import Sheet, find_sheet
from paircoder.tables.totals import without_totals
from toolchains.errors import InputError, at
from toolchains.limits import Limits
from toolchains.text import must_be_utf8

SUFFIXES = (".csv", ".tsv", ".xlsx")
SHORT_DATE = "m/d/yyyy"


@dataclass(frozen=True)
class Table:
    csv: bytes  # UTF-8, commas, decimal points, header first; the input itself if it was tidy
    rows: int  # without the header
    notes: tuple[str, ...]  # what was tidied
    codes: tuple[str, ...] = ()  # the columns whose leading zeros pandas would drop


def read_grid(
    name: str,
    data: bytes,
    limits: Limits,
    *,
    most_rows: int | None = None,
    skip_covers: bool = True,
    short_date: str = SHORT_DATE,
    to_fill: bool = False,
) -> Grid:
    """The options are for a workbook.

    Reading stops past `most_rows` filled rows. `short_date` is for the dates that a spreadsheet
    shows as its computer's region writes them. In a sheet `to_fill`, a formula with no saved result
    is shown as `#N/A`, and is not refused.
    """
    if not name.lower().endswith(".xlsx"):
        return delimited_grid(data)
    from paircoder.tables.workbook import workbook_grid  # openpyxl loads numpy

    return workbook_grid(data, limits, most_rows, skip_covers, short_date, to_fill)


def read_table(name: str, data: bytes, limits: Limits | None = None) -> Table:
    """As a CSV for `pd.read_csv`. An InputError begins with the file's name."""
    with must_be_utf8(name), at(name):
        sheet = find_sheet(read_grid(name, data, limits or Limits()))
        _require_names(sheet)
        return _tidy(without_totals(with_labels_repeated(without_footnotes(sheet))), data)


def _tidy(sheet: Sheet, saved: bytes) -> Table:
    columns, respellings = read_columns(sheet)
    if not (rows := columns[0].kinds.total()):
        raise InputError(f"there is no data below {sheet.where(sheet.line)}. Add the rows.")
    notes = [*sheet.notes, *remarks(sheet, columns), *respellings, *sheet.grid.repairs]
    body = (
        zip(*(column.respell(batch[column.index]) for column in columns), strict=True)
        for batch in sheet.batches()
    )
    is_tidy = not (notes or sheet.grid.from_workbook)
    csv = saved if is_tidy else as_text(chain([sheet.headings], chain.from_iterable(body)))
    codes = (each for each in columns if each.has_codes and not each.is_numeric)
    named = tuple(sheet.headings[each.index] for each in codes)
    return Table(csv, rows, tuple(dict.fromkeys(notes)), named)


def _require_names(sheet: Sheet) -> None:
    """Without a header, pandas would take the first data row for one."""
    names = list(sheet.headings)
    numbered_by_pandas = names == [str(index) for index in range(len(names))]
    if all(map(is_figure, names)) and not numbered_by_pandas:
        raise InputError(
            f"{sheet.where(sheet.line)} holds only numbers, such as {quote(names[0])}. "
            "Add a line of column names above it."
        )
