"""Types are decided a column at a time, so that 12 beside 007 or abc stays text."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from paircoder.inputs.examples.values import BARE, QUOTES, checked, parse
from paircoder.tables.grid import quote
from toolchains import InputError, Limits
from toolchains.errors import at

Cell = tuple[str, str]  # where it is, and what was typed
_FILLED_COLLECTION = re.compile(r"[\[({].*\w", re.DOTALL)


def type_column(
    cells: Sequence[Cell], name: str, limits: Limits, notes: list[str], *, unquote: bool
) -> list[Any]:
    """Quotes around a cell of a text column are removed only with `unquote`."""
    values = [_located(parse, where, text, limits) for where, text in cells]
    bare = [cell for cell, value in zip(cells, values, strict=True) if value is BARE]
    if not bare:
        placed = zip(cells, values, strict=True)
        return [_located(checked, where, value, limits) for (where, _), value in placed]
    _refuse_slips(cells, values, bare)
    if any(value is not BARE and not isinstance(value, str) for value in values):
        where, text = bare[0]
        notes.append(f"All of {name} is read as text, because {where} has {quote(text)}.")
    return [
        value if unquote and isinstance(value, str) else text
        for (_, text), value in zip(cells, values, strict=True)
    ]


def _located(read: Callable[[Any, Limits], Any], where: str, given: Any, limits: Limits) -> Any:
    with at(where):
        return read(given, limits)


def _refuse_slips(cells: Sequence[Cell], values: list[Any], bare: list[Cell]) -> None:
    """One mistyped list must not turn all the others into text."""
    good = [
        text
        for (_, text), value in zip(cells, values, strict=True)
        if value is not BARE and (_FILLED_COLLECTION.match(text) or isinstance(value, str))
    ]
    openers = {text[0] for text in good} if len(good) >= len(bare) else set()
    for where, text in bare:
        if text[:1] in openers:
            cause = "quotes" if text[0] in QUOTES else "brackets, commas and quotes"
            raise InputError(f"{where}: {quote(text)} is not a value. Check its {cause}.")
