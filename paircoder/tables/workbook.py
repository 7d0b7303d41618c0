"""The first visible sheet of an xlsx file that holds a table, with each cell as it is shown."""

import csv
import functools
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, from_excel

# The one part of openpyxl that tells of hidden rows and merged cells without loading every cell.
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from xlfmt import format_value

from paircoder.tables.grid import Grid, Merge, listed
from toolchains.errors import InputError
from toolchains.limits import Limits

_ROWS_OF_A_SHEET = 2**20
_LONGEST_COVER = 20
_CELL_BYTES = 15  # the least that a stored cell takes, and what a gap before one is counted as
_COVER = re.compile(
    r"(?:table of )?contents?|cover(?:.?(?:sheet|page))?|read.?me|(?:\w+ )?notes|metadata|about"
    r"|inhalt|legend|intro(?:duction)?|instructions",
    re.IGNORECASE,
)
_LONG_DATE = "dddd, mmmm d, yyyy"  # in place of the region's
_TRUE = ("1", "true")
_formatted = functools.lru_cache(maxsize=2**14)(format_value)


class _Worksheet(NamedTuple):
    title: str
    grid: Grid
    is_cover: bool
    """Whether it is a cover sheet: it has only a few lines of text, or its name says so."""


def workbook_grid(
    data: bytes,
    limits: Limits,
    most_rows: int | None,
    skip_covers: bool,
    short_date: str,
    to_fill: bool,
) -> Grid:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_size("unpacked, it", unpacked, "data")
        with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = (_read(each, limits, most_rows, short_date, to_fill) for each in visible)
            sheet = _choose(sheets, skip_covers)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets any error of its zip and XML parsers through.
        raise InputError(
            "this is not a readable xlsx workbook. "
            'Save it again without a password, or as "CSV UTF-8".'
        ) from error
    number = [each.title for each in visible].index(sheet.title) + 1
    which = [f'the sheet "{sheet.title}" is read, number {number} of {len(visible)}']
    return replace(
        sheet.grid, notes=(*which * (len(visible) > 1), *sheet.grid.notes), worksheet=sheet.title
    )


def _choose(sheets: Iterable[_Worksheet], skip_covers: bool) -> _Worksheet:
    """If no table follows it, an apparent cover sheet is taken as a short column of text."""
    covers = []
    for sheet in sheets:
        if sheet.grid.data.strip(b'", \r\n'):
            if not (sheet.is_cover and skip_covers):
                return sheet
            covers.append(sheet)
    if not covers:
        raise InputError("every sheet is empty. Save it again with a header and its rows.")
    return covers[0]


def _read(
    sheet: Any, limits: Limits, most_rows: int | None, short_date: str, to_fill: bool
) -> _Worksheet:
    writer = csv.writer(text := io.StringIO())
    size, filled_rows, only_lines = 0, 0, True
    with sheet._get_source() as source:
        parser = _Parser(source, sheet, short_date, to_fill)
        for row in parser.rows():
            # Gaps, and one long text that many cells share, take no room in the file.
            size += max(writer.writerow(row), _CELL_BYTES * len(row))
            limits.check_size("unpacked, it", size, "data")
            filled = sum(map(bool, map(str.strip, filter(None, row))))
            only_lines &= filled <= 1
            filled_rows += bool(filled)
            if most_rows and filled_rows > most_rows:
                break
    merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
    grid = Grid(
        text.getvalue().encode(errors="replace"),
        notes=tuple(parser.notes()),
        from_workbook=True,
        point_columns=frozenset(parser.point_columns),
        merges=tuple(Merge(m.min_row, m.max_row, m.min_col - 1, m.max_col - 1) for m in merged),
    )
    is_cover = only_lines and not parser.has_numbers and filled_rows <= _LONGEST_COVER
    return _Worksheet(sheet.title, grid, is_cover or bool(_COVER.fullmatch(sheet.title.strip())))


class _Parser(WorkSheetParser):
    def __init__(self, source: Any, sheet: Any, short_date: str, to_fill: bool) -> None:
        super().__init__(source, sheet._shared_strings, data_only=True)
        self._sheet, self._to_fill = sheet, to_fill
        self._format_of = functools.cache(self._look_up_format)
        # The file leaves these two to the region of the computer that opens it.
        self._regional = {
            BUILTIN_FORMATS[14]: short_date,
            BUILTIN_FORMATS[22]: f"{short_date} h:mm",
        }
        self._hidden_rows: list[int] = []
        self._used_columns: set[int] = set()
        self._date_formats: set[str] = set()
        self.point_columns: set[int] = set()
        self.has_numbers = False

    def rows(self) -> Iterator[list[str]]:
        line = 0
        for number, cells in self.parse():
            shown = {each["column"]: self._shown(each) for each in cells if each["value"] != ""}
            is_hidden = self.row_dimensions.pop(str(number), {}).get("hidden") in _TRUE
            if not shown:
                continue
            if not line < number <= _ROWS_OF_A_SHEET:
                raise ValueError("The rows are out of order.")
            yield from ([] for _ in range(line + 1, number))
            line, row = number, [""] * max(shown)
            for column, text in shown.items():
                row[column - 1] = text
            self._used_columns.update(shown)
            self._hidden_rows += [number] * is_hidden
            yield row

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        if cell["value"] is not None:
            return cell
        # Scripts write formulas without their results, which would pass for empty cells.
        if cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            if self._to_fill:
                return cell | {"value": "#N/A"}
            raise InputError(
                f"the formula in cell {get_column_letter(cell['column'])}{cell['row']} has no "
                "saved result. Open the file in a spreadsheet program and save it again."
            )
        return cell | {"value": ""}

    def notes(self) -> Iterator[str]:
        spans = [
            range(int(each["min"]), int(each["max"]) + 1)
            for each in self.column_dimensions.values()
            if each.get("hidden") in _TRUE
        ]
        columns = [n for n in sorted(self._used_columns) if any(n in span for span in spans)]
        for noun, hidden in ("row", self._hidden_rows), ("column", map(get_column_letter, columns)):
            if which := listed(noun, list(hidden)):
                yield f"hidden {which} kept"
        for each in sorted(self._date_formats):
            yield f"dates are written {each}"

    def _shown(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            return str(value).upper()
        self.has_numbers = True
        code, is_date = self._format_of(cell["style_id"])
        epoch = self._sheet.parent.epoch
        text = plain = f"{value:.15g}" if isinstance(value, int | float) else str(value)
        if code not in ("General", "@"):
            try:
                shown = float(plain) if isinstance(value, float) else value
                text = _formatted(shown, code, epoch == MAC_EPOCH).strip()
                if text.startswith("##"):  # Excel cannot show a day before 1900
                    text = str(from_excel(value, epoch)).removesuffix(" 00:00:00")
            except (ValueError, ArithmeticError):
                text = plain
        if not is_date and ("." in text or "," in text):
            self.point_columns.add(cell["column"] - 1)
        return text

    def _look_up_format(self, style: int) -> tuple[str, bool]:
        code = ReadOnlyCell(self._sheet, 1, 1, None, style_id=style or 0).number_format or "General"
        code = _LONG_DATE if code.startswith("[$-F800]") else self._regional.get(code, code)
        # Nothing in 03/04/2024 tells whoever reads it which part is the day.
        if order := re.search(r"\b(dd?\W+mm?|mm?\W+dd?)\W+y+", code.lower().replace("\\", "")):
            self._date_formats.add(order[0])
        # xlfmt would show a dollar sign for a bare language tag, and drop the dots of a date.
        code = re.sub(r"\[\$-[^\]]*\]", "", code)
        if is_date := is_date_format(code):
            code = re.sub(r'("[^"]*"|\\.|\.0)|\.', lambda found: found[1] or r"\.", code)
        return code, is_date
