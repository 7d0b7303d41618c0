"""Inputs to apply a function to, typed as its examples were."""

import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from paircoder.inputs.examples.records import arguments_in, json_items
from paircoder.inputs.examples.sheet import columns_of, open_sheet, starts_with_headings
from paircoder.inputs.examples.typed import call_in
from paircoder.inputs.examples.values import BARE, checked, parse, split_commas
from paircoder.synthesis.examples import Example, Inputs, literal, value_of
from paircoder.tables import SHORT_DATE, read_grid
from paircoder.tables.columns import read_columns
from paircoder.tables.grid import Row, quote, sentence
from paircoder.tables.numbers import Kind
from toolchains import InputError, Limits
from toolchains.errors import at
from toolchains.text import counted

Kinds = list[set[type]]  # for each argument, the types that the examples give it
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


class InputTable(NamedTuple):
    headings: tuple[str, ...]
    rows: list[list[str]]
    """As they were typed."""
    inputs: list[Inputs | InputError]
    """Each row's arguments, or why it has none."""
    separator: str = ","
    decimal_mark: str = "."
    notes: tuple[str, ...] = ()
    """What was skipped."""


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


def from_lines(text: str, kinds: Kinds, limits: Limits) -> InputTable:
    rows, inputs = [], []
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), start=1):
        if line:
            with at(f"line {number}"):
                whole = kinds == [{str}]
                cells = [line] if whole else argument_texts(line, len(kinds), limits)
            rows.append(cells)
            inputs.append(_arguments(cells, kinds, limits, typed_as))
    return InputTable(_headings(len(kinds), len(kinds)), rows, inputs)


def typed_as(text: str, kind: set[type], limits: Limits) -> Any:
    """Unlike a cell's, its quotes are not part of the text."""
    quoted = parse(text, limits) if text[0] in "\"'“" else BARE
    return quoted if isinstance(quoted, str) else _as(text, kind, limits)


def _arguments(
    cells: Sequence[str], kinds: Kinds, limits: Limits, read: Callable[..., Any]
) -> Inputs | InputError:
    try:
        return tuple(literal(read(*each, limits)) for each in zip(cells, kinds, strict=True))
    except InputError as error:
        return error


def from_json(
    text: str, kinds: Kinds, limits: Limits, named: Sequence[str], *, lines: bool
) -> InputTable:
    records = []
    inputs: list[Inputs | InputError] = []
    for where, item in json_items(text, limits, lines=lines):
        with at(where):
            record, args = _record(item, kinds, limits, named)
            if len(args) != len(kinds):
                given = counted(len(args), "argument")
                raise InputError(f"this has {given}, but the function takes {len(kinds)}.")
            inputs.append(tuple(map(literal, map(_converted, args, kinds))))
            records.append(record)
    headings = tuple(dict.fromkeys(key for record in records for key in record))
    rows = [[_shown(record.get(key, "")) for key in headings] for record in records]
    return InputTable(headings, rows, inputs)


def _record(
    item: Any, kinds: Kinds, limits: Limits, named: Sequence[str]
) -> tuple[dict[str, Any], Sequence[Any]]:
    if isinstance(item, dict) and {"input", "args"} & item.keys():
        return item, arguments_in(item, limits)
    checked(item, limits)
    if isinstance(item, dict) and kinds != [{dict}]:
        values, places = list(item.values()), _places(named, list(map(str, item)), len(kinds))
        return item, [values[n] for n in places] if places else values[: len(kinds)]
    args = item if len(kinds) > 1 and isinstance(item, list) else [item]
    return dict(zip(_headings(len(args), len(args)), args, strict=True)), args


def _places(named: Sequence[str], headings: Sequence[str], arity: int) -> list[int] | None:
    """Where the examples' own input columns are. None if only their order can tell."""
    wanted, found = ([name.strip().casefold() for name in each] for each in (named, headings))
    if len(set(wanted) - {""}) != arity or len(wanted) != arity:
        return None
    if set(wanted) <= set(found):
        return [found.index(name) for name in wanted]
    if any(name in found and found.index(name) != place for place, name in enumerate(wanted)):
        missing = next(name for name, key in zip(named, wanted, strict=True) if key not in found)
        raise InputError(f"there is no column {quote(missing)}, as there was in the examples.")
    return None


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr)


def from_table(
    name: str, content: bytes, like: Sequence[Example], limits: Limits, named: Sequence[str]
) -> InputTable:
    kinds = kinds_of(like)
    grid = read_grid(name, content, limits, skip_covers=False, short_date=_short_date(like))
    if not any("".join(cells).strip() for _, cells in grid.rows()):
        return InputTable((), [], [])

    def is_headed(rows: list[Row]) -> bool:
        return bool(_places(named, rows[0][1], len(kinds))) or _is_headed(rows, like, limits)

    sheet = open_sheet(grid, limits, is_headed)
    sheet = replace(sheet, body=list(sheet.body))
    if len(sheet.places) < len(kinds):
        raise InputError(
            f"the function takes {counted(len(kinds), 'argument')}, and needs a column for each."
        )
    places = _places(named, sheet.headings, len(kinds)) or list(range(len(kinds)))
    numeric = [n for n, kind in zip(places, kinds, strict=True) if str not in kind]
    # 25% may be meant as 25 or as 0.25, so it is left for its row to refuse.
    read, _ = read_columns(sheet, lambda each: each.index in numeric and each.unit != "%")
    columns = [
        [new or old for new, old in zip(read[n].respell(cells), cells, strict=True)]
        for n, cells in columns_of(sheet, places).items()
    ]
    for index in _spaced(like):
        columns[index] = [cells[places[index]] for _, cells in sheet.body]
    return InputTable(
        sheet.headings or _headings(len(kinds), len(sheet.places)),
        [row for _, row in sheet.body],
        [_arguments(cells, kinds, limits, _as) for cells in zip(*columns, strict=True)],
        ";" if grid.separator == ";" else ",",
        "," if any(each.decimal is Kind.COMMA for each in read) else ".",
        tuple(map(sentence, sheet.notes)),
    )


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
    return starts_with_headings(rows, limits)[0]


def _as(cell: str, kind: set[type], limits: Limits) -> Any:
    if kind == {str}:
        return cell
    value, numeric = parse(cell, limits), bool(kind) and kind <= {int, float}
    if value is not BARE and (not numeric or isinstance(value, int | float)):
        return _converted(checked(value, limits), kind)
    if kind and str not in kind:
        if numeric and cell.isascii() and cell.isdigit():
            return parse(cell.lstrip("0") or "0", limits)
        wanted = "a number such as 1234.5" if numeric else "a value"
        given = quote(cell) if cell else "An empty cell"
        raise InputError(f"{given} is not {wanted}, as in the examples.")
    return cell


def _converted(value: Any, kind: set[type]) -> Any:
    """JSON has no tuples, and exports write 4 as 4.0 and "12" as 12."""
    if kind == {tuple} and isinstance(value, list):
        return tuple(value)
    if kind == {int} and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind == {str} and type(value) in (int, float):
        return str(value)
    return value


def _headings(arity: int, width: int) -> tuple[str, ...]:
    """For a file that has none."""
    inputs = ["input"] if arity == 1 else [f"input {n + 1}" for n in range(arity)]
    return (*inputs, *(f"column {n + 1}" for n in range(arity, width)))
