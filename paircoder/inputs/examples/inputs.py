"""Inputs to apply a function to, and outputs for them, typed as its examples were."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from paircoder.inputs.examples.drafts import RawExample, RawExamples
from paircoder.inputs.examples.records import arguments_in, json_items
from paircoder.inputs.examples.rows import (
    ROWS_PER_EXAMPLE,
    ChooseColumns,
    Kinds,
    argument,
    check_rows,
    column_named,
    find,
    is_numeric,
    names_of,
    sheet_file,
)
from paircoder.inputs.examples.sheet import columns_of, open_sheet, starts_with_headings
from paircoder.inputs.examples.tabular import Columns
from paircoder.inputs.examples.typed import call_in
from paircoder.inputs.examples.values import BARE, checked, parse, split_commas
from paircoder.synthesis.examples import Example, literal, value_of
from paircoder.synthesis.likeness import Likeness
from paircoder.tables import SHORT_DATE, read_grid
from paircoder.tables.columns import read_columns
from paircoder.tables.grid import SAMPLE_ROWS, Row, as_text, quote, sentence
from paircoder.tables.numbers import Kind, read_cell
from paircoder.tables.reports import without_footnotes
from paircoder.tables.sheet import Sheet
from paircoder.tables.totals import without_totals
from toolchains import InputError, Limits
from toolchains.errors import at
from toolchains.text import counted

_SAMPLE = 200
_SHORT_DATES = {
    SHORT_DATE: r"(?:[1-9]|1[0-2])/[1-9]\d?/\d{4}",
    "dd/mm/yyyy": r"\d\d/(?:0\d|1[0-2])/\d{4}",
    "mm/dd/yyyy": r"\d\d/\d\d/\d{4}",
    "d/m/yyyy": r"\d\d?/\d\d?/\d{4}",
    "dd.mm.yyyy": r"\d\d\.\d\d\.\d{4}",
    "d.m.yyyy": r"\d\d?\.\d\d?\.\d{4}",
    "dd-mm-yyyy": r"\d\d-\d\d-\d{4}",
    "yyyy-mm-dd": r"\d{4}-\d\d-\d\d",
    "yyyy/m/d": r"\d{4}/\d\d?/\d\d?",
}


def kinds_of(like: Sequence[Example]) -> Kinds:
    columns = zip(*(example.args for example in like[:_SAMPLE]), strict=True)
    return [{type(value_of(text)) for text in column} for column in columns] or [set()]


def argument_texts(text: str, arity: int | None, limits: Limits) -> list[str]:
    def are_values(parts: list[str]) -> bool:
        return all(parse(part, limits) is not BARE for part in parts)

    call = call_in(text)
    if call and (call[0] == "f" or arity not in (1, None) or are_values(call[1])):
        parts = call[1]
    elif arity == 1:
        parts = [text]
    else:
        parts = [part.strip() for part in text.split("\t")] if "\t" in text else split_commas(text)
        if arity is None and not are_values(parts):
            parts = [text]
        elif arity and len(parts) == 1 and isinstance(parse(text, limits), tuple):
            parts = split_commas(text[1:-1])
    if not parts or not all(parts):
        raise InputError('An argument is missing. Write "" for empty text.')
    if arity is not None and len(parts) != arity:
        raise InputError(
            f"{quote(text)} has {counted(len(parts), 'argument')}, but the function takes {arity}."
        )
    return parts


def typed_as(text: str, kind: set[type], limits: Limits) -> Any:
    """Unlike a cell's, its quotes are not part of the text. A number is refused if it is none."""
    quoted = parse(text, limits) if text[0] in "\"'“" else BARE
    value = quoted if isinstance(quoted, str) else argument(text, kind, limits)
    if is_numeric(kind) and quoted is BARE and not isinstance(value, int | float | None):
        raise InputError(f"{quote(text)} is not a number such as 1234.5, as in the examples.")
    return value


def output_of(cell: str, like: Sequence[Example], limits: Limits) -> Any:
    """A result as a cell has it, of the examples' kind. 007 is text even among numbers."""
    kind, read = {type(value_of(each.output)) for each in like[:_SAMPLE]}, read_cell(cell)
    if kind == {str} or read.kind is Kind.CODE:
        return cell
    if read.is_number and not read.unit and (is_numeric(kind) or not kind):
        has_commas = any(re.search(r",\d\d?$", each.cell or "") for each in like[:_SAMPLE])
        cell = read.plain(Kind.COMMA if has_commas else Kind.POINT)
    value = parse(cell, limits)
    return cell if value is BARE else checked(value, limits)


def lines_as_table(text: str, kinds: Kinds, limits: Limits) -> bytes:
    rows = []
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), start=1):
        if line:
            with at(f"line {number}"):
                cells = [line] if kinds == [{str}] else argument_texts(line, len(kinds), limits)
                rows.append([_shown(typed_as(*e, limits)) for e in zip(cells, kinds, strict=True)])
    return _table(_headings(len(kinds)), rows)


def json_as_table(text: str, kinds: Kinds, limits: Limits, *, lines: bool) -> bytes:
    records = []
    for where, item in json_items(text, limits, lines=lines):
        with at(where):
            records.append(_record(checked(item, limits), kinds, limits))
    headings = tuple(dict.fromkeys(key for record in records for key in record))
    unnamed = _headings(len(kinds))
    if len(named := [each for each in headings if each not in unnamed]) == len(kinds):
        # A list among records has its values in their order.
        names, headings = dict(zip(unnamed, named, strict=True)), tuple(named)
        records = [{names.get(key, key): it for key, it in each.items()} for each in records]
    return _table(headings, [[_shown(each.get(key, "")) for key in headings] for each in records])


def _record(item: Any, kinds: Kinds, limits: Limits) -> dict[str, Any]:
    if isinstance(item, dict) and {"input", "args"} & item.keys():
        args = arguments_in(item, limits)
    elif isinstance(item, dict) and kinds != [{dict}]:
        return {str(key): value for key, value in item.items()}
    else:
        args = tuple(item) if len(kinds) > 1 and isinstance(item, list) else (item,)
    if len(args) != len(kinds):
        given = counted(len(args), "argument")
        raise InputError(f"this has {given}, but the function takes {len(kinds)}.")
    return dict(zip(_headings(len(args)), args, strict=True))


def _table(headings: Sequence[str], rows: list[list[str]]) -> bytes:
    return as_text([[*headings, "result"], *([*row, ""] for row in rows)])


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr)


def from_table(
    name: str,
    content: bytes,
    like: Sequence[Example],
    limits: Limits,
    learnt: Columns,
    chosen: Columns,
) -> RawExamples:
    """`learnt` names the columns that the examples came from."""
    kinds, short_date = kinds_of(like), _short_date(like)
    most = ROWS_PER_EXAMPLE * limits.examples + SAMPLE_ROWS
    grid = read_grid(
        name,
        content,
        limits,
        most_rows=most,
        skip_covers=False,
        short_date=short_date,
        to_fill=True,
    )
    check_rows(count := sum(bool("".join(cells).strip()) for _, cells in grid.rows()), limits)
    if not count:
        raise InputError("there are no inputs in it.")

    def is_headed(rows: list[Row]) -> bool:
        named = (find(each, rows[0][1]) for each in (*chosen.inputs, *learnt.inputs) if each)
        return any(each is not None for each in named) or _is_headed(rows, like, limits)

    sheet = without_totals(without_footnotes(open_sheet(grid, limits, is_headed), to_fill=True))
    sheet = replace(sheet, body=(body := list(sheet.body)))
    if not body:
        raise InputError("there are no inputs in it.")
    names, notes = names_of(sheet), list(map(sentence, sheet.notes))
    output = _result_column(sheet, chosen.output or learnt.output, chosen.output is None)
    places = [column_named(each, names) for each in chosen.inputs]
    places = places or _input_columns(sheet, like, learnt.inputs, output, limits, notes)
    if len(places) != len(kinds) or output in places:
        needed = counted(len(kinds), "column")
        raise ChooseColumns(f"the function needs {needed} besides the one for its result.", names)
    numeric = [n for n, kind in zip(places, kinds, strict=True) if is_numeric(kind)]
    # 25% may be meant as 25 or as 0.25, so it is left as text, for its row to be marked.
    read, _ = read_columns(sheet, lambda each: each.index in numeric and each.unit != "%")
    tidy = {n: read[n].respell(cells) for n, cells in columns_of(sheet, places).items()}
    columns = [
        [cells[n] for _, cells in body] if index in _spaced(like) else tidy[n]
        for index, n in enumerate(places)
    ]
    rows = [
        tuple(argument(*each, limits) for each in zip(cells, kinds, strict=True))
        for cells in zip(*columns, strict=True)
    ]
    results = sheet.column(output) if isinstance(output, int) else [""] * len(rows)
    drafts = [
        RawExample(sheet.where(line), row, output_of(cell, like, limits), cell)
        for (line, _), row, cell in zip(body, rows, results, strict=True)
        if cell and not cell.startswith("#") and None not in row
    ]
    proven = {kind for each in read if each.decimal for kind in each.proven}
    mark = "," if Kind.COMMA in proven else "." if proven else "," * (grid.separator == ";")
    args = [tuple(map(literal, row)) for row in rows]
    kept = sheet_file(name, content, sheet, places, output, args, mark)
    return RawExamples(drafts, columns=names, notes=notes, sheet=kept)


def _result_column(sheet: Sheet, name: str | None, may_guess: bool) -> int | str:
    """The column of that name, or else an empty last one. Otherwise, the name for a new one."""
    if name and (index := find(name, names_of(sheet))) is not None:
        return index
    last = len(sheet.places) - 1
    return last if may_guess and last and not any(sheet.column(last)) else name or "result"


def _input_columns(
    sheet: Sheet,
    like: Sequence[Example],
    named: Sequence[str],
    output: int | str,
    limits: Limits,
    notes: list[str],
) -> list[int]:
    """By name; else the only columns there are; else the only ones that are like the examples."""
    names, kinds = names_of(sheet), kinds_of(like)
    found = [find(each, names) if each else None for each in named] or [None] * len(kinds)
    found = found if len(set(named)) == len(named) else [None] * len(kinds)
    free = [n for n in range(len(names)) if n != output and n not in found]
    lacking = [index for index, place in enumerate(found) if place is None]
    is_plain = len(free) == len(lacking) and all(n in (None, i) for i, n in enumerate(found))
    for index in lacking:
        usual = Likeness([value_of(each.args[index]) for each in like[:_SAMPLE]])
        cells = {
            n: [argument(e, kinds[index], limits) for e in sheet.column(n)[:_SAMPLE] if e]
            for n in free
        }
        alike = [n for n in free if 2 * sum(not usual.novelty(e) for e in cells[n]) > len(cells[n])]
        if not (is_plain or (len(alike) == 1 and len(lacking) == len(kinds))):
            what = (
                f"there is no column {quote(named[index])}, as there was in the examples"
                if named and named[index]
                else "it is not clear which columns are the inputs"
            )
            raise ChooseColumns(f"{what}. Choose among {', '.join(map(quote, names[:20]))}.", names)
        free.remove(place := free[0] if is_plain else alike[0])
        found[index] = place
        if len(names) > 1 + isinstance(output, int):
            role = f"in place of {quote(named[index])}" if named and named[index] else "as an input"
            notes.append(f"The column {quote(names[place])} is used {role}.")
    return [place for place in found if place is not None]


def _short_date(like: Sequence[Example]) -> str:
    """A workbook leaves this format to the computer's region, so it is taken from the examples."""
    texts = " ".join(text for example in like[:_SAMPLE] for text in example.args)
    dates = [each[0] for each in re.finditer(r"\b\d{1,4}([-./])\d\d?\1\d{1,4}\b", texts)]
    fits = (
        code for code, form in _SHORT_DATES.items() if all(re.fullmatch(form, d) for d in dates)
    )
    return next(fits, SHORT_DATE)


def _spaced(like: Sequence[Example]) -> set[int]:
    """The arguments in which the examples have spaces around text, or no-break ones in it."""
    values = ((n, value_of(text)) for e in like[:_SAMPLE] for n, text in enumerate(e.args))
    texts = ((n, value) for n, value in values if isinstance(value, str))
    return {n for n, text in texts if text != text.strip() or "\xa0" in text}


def _is_headed(rows: list[Row], like: Sequence[Example], limits: Limits) -> bool:
    kinds = kinds_of(like)
    left = min(next(n for n, cell in enumerate(cells) if cell) for _, cells in rows)
    first = rows[0][1][left:]
    if tuple(map(literal, first[: len(kinds)])) in {example.args for example in like}:
        return False
    for cell, kind in zip(first, kinds, strict=False):
        if kind and str not in kind:
            return parse(cell, limits) is BARE and not re.match(r"\W*\d", cell)
    usual, below = Likeness([value_of(e.args[0]) for e in like[:_SAMPLE]]), rows[1:]
    # Such as `Customer` above full names.
    is_alone = below and all(
        not usual.novelty(cells[left]) for _, cells in below[:5] if cells[left:]
    )
    return bool(is_alone and usual.novelty(first[0])) or starts_with_headings(rows, limits)[0]


def _headings(arity: int) -> list[str]:
    return ["input"] if arity == 1 else [f"input {n + 1}" for n in range(arity)]
