"""Examples from a table: one column is the output, and the others are the arguments."""

import re
from dataclasses import replace

from paircoder.inputs.examples.columns import type_column
from paircoder.inputs.examples.drafts import RawExample, RawExamples, within_limit
from paircoder.inputs.examples.sheet import columns_of, open_sheet, starts_with_headings
from paircoder.inputs.examples.values import BARE, parse
from paircoder.tables import read_grid
from paircoder.tables.columns import read_columns
from paircoder.tables.grid import SAMPLE_ROWS, Row, quote, sentence
from paircoder.tables.numbers import Column, Kind
from paircoder.tables.reports import without_footnotes
from paircoder.tables.sheet import Sheet
from paircoder.tables.totals import without_totals
from toolchains import InputError, Limits
from toolchains.errors import at

_FORMULA_ERROR = re.compile(r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!)")
_AMOUNT = re.compile(r"-?[$€£] ?-?[\d.,]+|-?[\d.,]+ ?[%€]")
_FIGURE = re.compile(r"[-+−]?[\d.,]+")


def read_tabular(name: str, content: bytes, limits: Limits, output: str | None) -> RawExamples:
    notes: list[str] = []
    sheet = _open(name, content, limits, output, notes)
    if sheet is None:
        return RawExamples([])
    sheet = _without_row_numbers(sheet, notes)
    result = _output_column(sheet, output)
    sheet = _answered(sheet, result, limits, notes)
    order = [*(n for n in range(len(sheet.places)) if n != result), result]
    places = [sheet.where(line) for line, _ in sheet.body]
    columns = []
    for index, cells in _cells(sheet, order, notes).items():
        _refuse_gaps(sheet, index, limits)
        if all(map(_AMOUNT.fullmatch, cells)):
            notes.append(f"Amounts such as {quote(cells[0])} are read as text, sign and all.")
        placed = list(zip(places, cells, strict=True))
        columns.append(
            type_column(placed, f"column {sheet.name(index)}", limits, notes, unquote=False)
        )
    rows = zip(places, zip(*columns, strict=True), strict=True)
    drafts = [RawExample(where, row[:-1], row[-1]) for where, row in rows]
    return RawExamples(
        drafts, None, sheet.headings, notes, sheet.headings[:result] + sheet.headings[result + 1 :]
    )


def _open(
    name: str, content: bytes, limits: Limits, output: str | None, notes: list[str]
) -> Sheet | None:
    grid = read_grid(name, content, limits, most_rows=limits.examples + SAMPLE_ROWS)
    filled = (row for row in grid.rows() if "".join(row[1]).strip())
    if not list(within_limit(filled, limits, SAMPLE_ROWS)):
        return None

    def is_headed(rows: list[Row]) -> bool:
        line, first = rows[0]
        if output is not None and output.strip() in first:
            return True
        headed, certain = starts_with_headings(rows, limits)
        row = f"{grid.noun.title()} {line}, {quote(', '.join(filter(None, first)))},"
        if not headed:
            notes.append(f"{row} is read as an example, not as headings.")
        elif not certain:
            notes.append(f"{row} is read as headings. If it is an example, add headings above it.")
        return headed

    sheet = without_totals(without_footnotes(open_sheet(grid, limits, is_headed)))
    notes[:0] = map(sentence, sheet.notes)
    if len(sheet.places) < 2:
        text = next("".join(cells) for line, cells in grid.rows() if line == sheet.line)
        raise InputError(
            f"{sheet.where(sheet.line)}: {quote(text)} is not an example. Give a column of inputs "
            "and one of outputs, or write 4 -> [2, 2]."
        )
    if not (body := list(sheet.body)):
        raise InputError("there are no examples below the headings.")
    return replace(sheet, body=body)


def _without_row_numbers(sheet: Sheet, notes: list[str]) -> Sheet:
    """pandas and R write them under an empty heading."""
    first = sheet.column(0)
    counts = [[str(n + start) for n in range(len(first))] for start in (0, 1)]
    if len(sheet.headings) < 3 or sheet.headings[0] not in ("", "#", "Unnamed: 0"):
        return sheet
    if first not in counts:
        return sheet
    notes.append("The first column only numbers the rows, and is left out.")
    body = [(line, cells[1:]) for line, cells in sheet.body]
    return replace(sheet, headings=sheet.headings[1:], body=body, places=sheet.places[1:])


def _output_column(sheet: Sheet, output: str | None) -> int:
    if output is None:
        return len(sheet.places) - 1
    for fold in (str.strip, lambda name: name.strip().casefold()):
        if fold(output) in (names := list(map(fold, sheet.headings))):
            return names.index(fold(output))
    known = ", ".join(map(quote, sheet.headings[:20])) or "not named"
    raise InputError(f"there is no column {quote(output)}. The columns are {known}.")


def _answered(sheet: Sheet, result: int, limits: Limits, notes: list[str]) -> Sheet:
    """Drops the rows that have no output yet. In a text column, an empty cell is empty text."""
    outputs, lines = sheet.column(result), [line for line, _ in sheet.body]
    blank = [index for index, cell in enumerate(outputs) if not cell]
    if not blank:
        return sheet
    if len(blank) == len(outputs):
        raise InputError(f"column {sheet.name(result)} is empty. Fill in some outputs.")
    if _holds_text(sheet, result, limits):
        last = max(index for index, cell in enumerate(outputs) if cell)
        if blank[0] < last:
            where = sheet.where(lines[blank[0]])
            notes.append(f"An empty output, as on {where}, is read as empty text.")
        blank = [index for index in blank if index > last]
    if blank:
        where = sheet.where(lines[blank[0]])
        more = f" and {len(blank) - 1:,} more" if len(blank) > 1 else ""
        notes.append(f"Skipped {where}{more}, with no output.")
    skipped = set(blank)
    return replace(sheet, body=[row for n, row in enumerate(sheet.body) if n not in skipped])


def _holds_text(sheet: Sheet, index: int, limits: Limits) -> bool:
    for (line, _), cell in zip(sheet.body, sheet.column(index), strict=True):
        with at(sheet.where(line)):
            if cell and parse(cell, limits) is BARE and not _FIGURE.fullmatch(cell):
                return True
    return False


def _refuse_gaps(sheet: Sheet, index: int, limits: Limits) -> None:
    """Empty cells would turn a column of numbers into text."""
    cells = sheet.column(index)
    gaps_are_text = all(cells) or _holds_text(sheet, index, limits) or _has_codes(cells)
    for (line, _), cell in zip(sheet.body, cells, strict=True):
        if _FORMULA_ERROR.fullmatch(cell) or not (cell or gaps_are_text):
            fault = f"holds the error {cell}" if cell else "is empty"
            raise InputError(
                f"{sheet.where(line)}: column {sheet.name(index)} {fault}. "
                "Fill it in, or remove the row."
            )


def _has_codes(cells: list[str]) -> bool:
    return any(re.fullmatch(r"0\d+", cell) for cell in cells)


def _cells(sheet: Sheet, order: list[int], notes: list[str]) -> dict[int, list[str]]:
    """Tidied, unless tidying is the very thing that the examples show."""
    typed = {index: [cells[index] for _, cells in sheet.body] for index in order}
    spaced = columns_of(sheet, order)
    columns, number_notes = read_columns(sheet, _is_plain)
    tidy = {index: list(columns[index].respell(cells)) for index, cells in spaced.items()}
    first, last = order[0], order[-1]
    if len(order) == 2 and tidy[first] == tidy[last] and typed[first] != typed[last]:
        return typed
    notes += map(sentence, number_notes)
    if any(cells != sheet.column(index) for index, cells in spaced.items()):
        notes.append("No-break spaces are read as plain ones.")
    if any(typed[index] != sheet.column(index) for index in order):
        notes.append("Spaces around cells are removed.")
    return tidy


def _is_plain(column: Column) -> bool:
    """Only numbers, with no unit. A unit or a code may be what the examples are about."""
    has_others = column.has_gaps or column.has_codes or column.kinds[Kind.TEXT]
    return column.is_numeric and not has_others and column.units.keys() == {""}
