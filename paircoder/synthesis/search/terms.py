"""An expression, known by the value it takes on each row of a table, and by what it costs."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from paircoder.synthesis.search.kinds import kind_of

Column = tuple[Any, ...]
Case = tuple[tuple[Any, ...], Any]
"""The arguments of one call, and its output."""
Form = str | Callable[[Any], str]
"""Code in which `{0}` stands for the first part, or a function that writes the code."""

_COLLECTIONS = {list, tuple, set, dict}
_ROUND_NUMBERS = (12, 16, 20, 24, 50, 60, 100, 1000, 0.5)


@dataclass(slots=True, eq=False, repr=False)
class Term:
    """A unit of cost is about three bits of description."""

    values: Column
    kind: str
    cost: int
    form: Form
    parts: tuple["Term", ...] = ()
    fixed: bool = False
    twins: tuple["Term", ...] = ()
    """Other expressions with the same values, from which rival programs are made."""


Found = Callable[[Term], None]


def leaf(values: Sequence[Any], cost: int, form: Form) -> Term:
    return Term(tuple(values), kind_of(values), cost, form)


def constant(value: Any, rows: int) -> Term:
    return Term((value,) * rows, kind_of([value]), cost_of(value), spell(value), fixed=True)


def built(form: Form, extra: int, values: Sequence[Any], *parts: Term) -> Term:
    cost = extra + sum(part.cost for part in parts)
    return Term(tuple(values), kind_of(values), cost, form, parts)


def spell(value: Any) -> str:
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value)


def cost_of(value: Any) -> int:
    """At least the value's information as an output, so that quoting outputs gains nothing."""
    if isinstance(value, str):
        return 1 + math.ceil(1.5 * len(value))
    if isinstance(value, dict):
        return cost_of(list(value.items()))
    if isinstance(value, list | tuple | set):
        return 1 + sum(map(cost_of, value))
    if not isinstance(value, int | float) or value in (0, 1, 2):
        return 1
    if abs(value) in _ROUND_NUMBERS:
        return 3
    if isinstance(value, float):
        return 2 + math.ceil(1.7 * len(repr(value).strip("-0.").replace(".", "")))
    return 2 if abs(value) <= 10 else 2 + (value.bit_length() + 1) // 2


def size_of(value: Any) -> int:
    """Roughly the work of reading the value."""
    kind = type(value)
    if kind is str or kind is bytes:
        return 1 + len(value) // 4
    if kind is int:
        return 1 + int.bit_length(value) // 64
    if kind in _COLLECTIONS:
        return 1 + sum(map(size_of, value.items() if kind is dict else value))
    return 1


def mask_of(truths: Any) -> int:
    """A set of rows, one byte to a row, which is the quickest to build."""
    return int.from_bytes(bytes(truths), "little")
