"""Examples from a table: one column is the output, and others are the arguments."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from paircoder.inputs.examples.columns import type_column
from paircoder.inputs.examples.drafts import RawExample, RawExamples, within_limit
from paircoder.inputs.examples.rows import (
    ROWS_PER_EXAMPLE,
    ChooseColumns,
    argument,
    check_rows,
    column_named,
    names_of,
    sheet_file,
)
from paircoder.inputs.examples.sheet import columns_of, open_sheet, starts_with_headings
from paircoder.inputs.examples.values import BARE, parse
from paircoder.synthesis.examples import literal
from paircoder.tables import read_grid
from paircoder.tables.columns import read_columns
from paircoder.tables.grid import SAMPLE_ROWS, Row, listed, quote, sentence
from paircoder.tables.numbers import Column, Kind, read_cell
from paircoder.tables.reports import without_footnotes
from paircoder.tables.sheet import Sheet
from paircoder.tables.totals import without_totals
from toolchains import InputError, Limits

_FORMULA_ERROR = re.compile(r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!)")
_AMOUNT = re.compile(r"-?[$€£] ?-?[\d.,]+|-?[\d.,]+ ?[%€]")
_STYLED = re.compile(r"\([\d.,]+\)|\+[\d.,]+|[\d.,]+-|-?[\d.]+[eE][-+]?\d+")
_WORDS = (Kind.TEXT, Kind.DOTTED, Kind.CODE)


class Columns(NamedTuple):
    """A person's choice of a table's columns, by name."""

    output: str | None = None
    inputs: Sequence[str] = ()
    to_fill: bool = False
    """With no `output`, it is the column that has blanks. Otherwise it is the last."""


def read_tabular(name: str, content: bytes, limits: Limits, chosen: Columns) -> RawExamples:
    notes: list[str] = []
    sheet = _open(name, content, limits, chosen.output, notes)
    if sheet is None:
        return RawExamples([])
    sheet = _without_row_numbers(sheet, notes)
    names, result = names_of(sheet), _output_column(sheet, chosen)
    inputs = [column_named(each, names) for each in chosen.inputs] or range(len(names))
    inputs = [n for n in inputs if n != result and (chosen.inputs or any(sheet.column(n)))]
    if not inputs:
        raise ChooseColumns(f"there is no column to make {quote(names[result])} from.", names)
    verbatim = _verbatim(sheet, inputs, result, limits)
    cells, numeric = _cells(sheet, [*inputs, result], verbatim, notes)
    answered = _answered(sheet, result, [cells[n] for n in inputs if n in numeric], notes)
    places = [sheet.where(line) for line, _ in sheet.body]

    def values(index: int, rows: Sequence[int]) -> list[Any]:
        """Of these rows, typed as those of the examples are."""
        column, is_gappy = cells[index], index in numeric and index != result
        if index in verbatim:
            return [column[n] for n in rows]
        given = [n for n in answered if not (is_gappy and _is_missing(column[n]))]
        if given and all(_AMOUNT.fullmatch(column[n]) for n in given):
            notes.append(
                f"Amounts such as {quote(column[given[0]])} are read as text, sign and all."
            )
        # A code among the rows to fill shows that the column is text. A stray word does not.
        given = given or [n for n in rows if not _is_missing(column[n])]
        given = sorted({*given, *[n for n in rows if re.fullmatch(r"0\d+", column[n])][:1]})
        placed = [(places[n], column[n]) for n in given]
        read = type_column(placed, f"column {sheet.name(index)}", limits, notes, unquote=False)
        typed, kind = dict(zip(given, read, strict=True)), set(map(type, read))
        return [typed[n] if n in typed else argument(column[n], kind, limits) for n in rows]

    rows = list(zip(*(values(index, range(len(places))) for index in inputs), strict=True))
    outputs, shown = zip(answered, values(result, answered), strict=True), sheet.column(result)
    drafts = [RawExample(places[n], rows[n], output, shown[n]) for n, output in outputs]
    args = [tuple(map(literal, row)) for row in rows]
    has_commas = any(
        re.fullmatch(r"-?\d+,\d\d?", e) for n in inputs if n in numeric for e in sheet.column(n)
    )
    return RawExamples(
        drafts,
        columns=names,
        notes=notes,
        input_columns=tuple(sheet.headings[n] for n in inputs) if sheet.headings else (),
        output_column=sheet.headings[result] if sheet.headings else "",
        sheet=sheet_file(name, content, sheet, inputs, result, args, "," * has_commas),
    )


def _open(
    name: str, content: bytes, limits: Limits, output: str | None, notes: list[str]
) -> Sheet | None:
    most = ROWS_PER_EXAMPLE * limits.examples + SAMPLE_ROWS
    grid = read_grid(name, content, limits, most_rows=most, to_fill=True)
    filled = list(islice((cells for _, cells in grid.rows() if "".join(cells).strip()), most + 1))
    if not filled:
        return None
    check_rows(len(filled) - SAMPLE_ROWS, limits)
    width = max(map(len, filled))
    list(
        within_limit((row for row in filled if len(row) == width and all(row)), limits, SAMPLE_ROWS)
    )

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

    sheet = without_totals(without_footnotes(open_sheet(grid, limits, is_headed), to_fill=True))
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


def _output_column(sheet: Sheet, chosen: Columns) -> int:
    names = names_of(sheet)
    if chosen.output is not None:
        return column_named(chosen.output, names)
    columns = {n: sheet.column(n) for n in range(len(names)) if names[n] not in chosen.inputs}
    # People fill in the first rows. Of such columns, the emptiest is the one to go on with.
    begun = [n for n, cells in columns.items() if cells[0] and not cells[-1]]
    if chosen.to_fill and begun:
        return max(begun, key=lambda n: (n > 0, all(columns[n][:2]), columns[n].count(""), n))
    return max(columns, default=len(names) - 1)


def _verbatim(sheet: Sheet, inputs: Sequence[int], result: int, limits: Limits) -> set[int]:
    """The columns that stay text, since the rows to fill may depend on how they are written.

    Those are results such as (5.50), and inputs such as 1.10 where the results are text.
    """
    results = sheet.column(result)
    if all(results):
        return set()
    is_styled = any(map(_STYLED.fullmatch, results))
    words = [each for each in results if each and not _FORMULA_ERROR.fullmatch(each)]
    if not (
        is_styled or any(read_cell(e).kind in _WORDS and parse(e, limits) is BARE for e in words)
    ):
        return set()

    def is_lossy(cell: str) -> bool:
        is_figure = read_cell(cell).is_number or re.fullmatch(r"\([-\d., ]+\)", cell)
        return bool(is_figure) and (cell[0] == "(" or repr(parse(cell, limits)) != cell)

    return {n for n in inputs if any(map(is_lossy, sheet.column(n)))} | (
        {result} if is_styled else set()
    )


def _answered(sheet: Sheet, result: int, numbers: list[list[str]], notes: list[str]) -> list[int]:
    """The rows that are examples. `numbers` are the columns of inputs that hold those."""
    outputs, lines = sheet.column(result), [line for line, _ in sheet.body]
    rows = [n for n, cell in enumerate(outputs) if cell]
    errors = {n for n in rows if _FORMULA_ERROR.fullmatch(outputs[n])}
    # No rule gives an amount from a missing one, but a rule may say what to put instead.
    gaps = {n for column in numbers for n in rows if _is_missing(column[n])} - errors
    gaps = {n for n in gaps if re.search("[1-9]", outputs[n])}
    gaps = gaps if len(rows) - len(gaps) > max(1, len(gaps)) else set()
    for left_out, why in ((errors, "the result is an error"), (gaps, "a number is missing")):
        if where := listed(sheet.grid.noun, [lines[n] for n in sorted(left_out)]):
            notes.append(f"Left out of the examples: {where}, where {why}.")
    return [n for n in rows if n not in errors and n not in gaps]


def _is_missing(cell: str) -> bool:
    return read_cell(cell).kind is Kind.MISSING


def _cells(
    sheet: Sheet, order: list[int], verbatim: set[int], notes: list[str]
) -> tuple[dict[int, list[str]], set[int]]:
    """Tidied, unless that is the very thing that the examples show; and which hold numbers."""
    typed = {index: [cells[index] for _, cells in sheet.body] for index in order}
    spaced = columns_of(sheet, order)
    first, last = order[0], order[-1]

    def is_plain(column: Column) -> bool:
        """Only numbers, with no unit. A unit or a code may be what the examples are about."""
        has_words = 10 * column.kinds[Kind.TEXT] > column.numbers
        has_others = has_words or column.has_codes or (column.has_gaps and column.index == last)
        is_bare = column.is_numeric and column.units.keys() == {""}
        is_bare = is_bare and len(column.proven) < 2
        return column.index in set(order) - verbatim and is_bare and not has_others

    columns, number_notes = read_columns(sheet, is_plain)
    numeric = {n for n in order if columns[n].is_numeric and not columns[n].has_codes}
    tidy = {index: list(columns[index].respell(cells)) for index, cells in spaced.items()}
    pairs = [(n, cell) for n, cell in enumerate(typed[last]) if cell.strip()]
    is_same = len(order) == 2 and all(tidy[first][n] == tidy[last][n] for n, _ in pairs)
    if is_same and any(typed[first][n] != cell for n, cell in pairs):
        return typed, set()
    notes += map(sentence, number_notes)
    if any(cells != sheet.column(index) for index, cells in spaced.items()):
        notes.append("No-break spaces are read as plain ones.")
    if any(typed[index] != sheet.column(index) for index in order):
        notes.append("Spaces around cells are removed.")
    return tidy, numeric
