"""JSON and JSON Lines, whose own types are kept."""

import json
import re
from collections.abc import Iterator
from typing import Any

from paircoder.inputs.examples.drafts import RawExample, RawExamples, within_limit
from paircoder.inputs.examples.rows import ChooseColumns
from paircoder.inputs.examples.values import BARE, checked, end_of_brackets, masked, parse, too_deep
from paircoder.tables.grid import quote
from toolchains import InputError, Limits
from toolchains.errors import at

Item = tuple[str, Any]  # where it is, and its value
_RECORDS_START = re.compile(r"\s*(?:\[\s*)?\{\s*[\"'“]")
_GAP = re.compile(r"(?:[\s,]|(?://|#|```).*)*+")


def looks_like_records(text: str) -> bool:
    start = _skip(text, 0)
    if not _RECORDS_START.match(text, start):
        return False
    first_line = text[start : start + 100_000].partition("\n")[0].strip()
    return not re.search(r"[=→]|->|[}\]] *\t", masked(first_line))


def json_items(text: str, limits: Limits, *, lines: bool) -> Iterator[Item]:
    """The items of one array, or with `lines` the values that follow one another."""
    position = _skip(text, 0)
    in_array = not lines and text.startswith("[", position)
    position += in_array
    line, counted, decoder = 1, 0, json.JSONDecoder()
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if in_array and text[position] == "]":
            if _skip(text, position + 1) < len(text):
                raise InputError(f"line {line}: there is more after the list has ended.")
            return
        with at(f"line {line}"):
            value, position = _decode(decoder, text, position, limits)
        yield f"line {line}", value
    if in_array:
        raise InputError(f"line {line}: the list is never closed. The file may be cut short.")


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _decode(decoder: json.JSONDecoder, text: str, start: int, limits: Limits) -> tuple[Any, int]:
    try:
        return decoder.raw_decode(text, start)
    except RecursionError:
        raise too_deep(limits) from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except ValueError:
        raise InputError("a number is too long. Quote it.") from None
    # Perhaps it is in Python's spelling, or has a comma too many.
    end = end_of_brackets(text, start)
    if (value := parse(text[start:end], limits)) is BARE:
        raise InputError(f"this is not valid JSON ({cause}).")
    return value, end


def read_records(text: str, limits: Limits, output: str | None) -> RawExamples:
    items = list(within_limit(json_items(text, limits, lines=False), limits))
    notes: list[str] = []
    if len(items) == 1:
        items = _unwrapped(items[0], notes)
    if len({where for where, _ in items}) < len(items):
        items = [(f"example {n}", item) for n, (_, item) in enumerate(items, start=1)]
    for where, item in items:
        if not isinstance(item, dict):
            raise InputError(
                f'{where}: {quote(str(item))} is not like {{"input": 4, "output": 2}}.'
            )
    if items and not any({"input", "args"} & item.keys() for _, item in items):
        return _as_table(items, limits, output)
    drafts = []
    for where, item in items:
        with at(where):
            key = output if output in item else "output"
            if key not in item:
                raise InputError('this example has no "output".')
            drafts.append(RawExample(where, arguments_in(item, limits), checked(item[key], limits)))
    return RawExamples(drafts, notes=notes)


def arguments_in(record: dict[str, Any], limits: Limits) -> tuple[Any, ...]:
    if ("input" in record) == ("args" in record):
        raise InputError('give either "input", for one argument, or "args", for several.')
    args = record["args"] if "args" in record else [record["input"]]
    if not isinstance(args, list | tuple) or not args:
        raise InputError('"args" must be a list of the arguments. Use "input" for a single one.')
    return tuple(checked(argument, limits) for argument in args)


def _unwrapped(item: Item, notes: list[str]) -> list[Item]:
    """The examples inside {"examples": [...]}."""
    if not isinstance(item[1], dict) or "output" in item[1]:
        return [item]
    lists = {
        name: value
        for name, value in item[1].items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    }
    notes += [f'Examples are read from "{name}".' for name in lists]
    return [
        (f'example {number} of "{name}"', record)
        for name, records in lists.items()
        for number, record in enumerate(records, start=1)
    ] or [item]


def _as_table(items: list[Item], limits: Limits, output: str | None) -> RawExamples:
    """Records that a table was exported to, with its headings for keys."""
    keys = tuple(map(str, items[0][1]))
    result = output or ("output" if "output" in keys else keys[-1] if keys else "")
    if len(keys) < 2 or result not in keys:
        needed = f'an example needs "input" and "{output or "output"}".'
        raise ChooseColumns(f"{items[0][0]}: {needed}", keys)
    inputs = [key for key in keys if key != result]
    drafts = []
    for where, item in items:
        with at(where):
            if missing := [key for key in keys if key not in item]:
                raise InputError(f'this example has no "{missing[0]}".')
            args = tuple(checked(item[key], limits) for key in inputs)
            drafts.append(RawExample(where, args, checked(item[result], limits)))
    note = f'With no "input" or "args", "{result}" is the output and the other keys are arguments.'
    return RawExamples(
        drafts, columns=keys, notes=[note], input_columns=tuple(inputs), output_column=result
    )
