"""Python as a person writes it. A file's words reach the program only as string literals."""

import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from toolchains.text import valid

WIDTH = 100
INDENT = "    "

Keywords = dict[str, Any]
"""Those whose value is None are left out."""


class Code(str):
    """An expression, as opposed to a string."""


def literal(value: object) -> str:
    match value:
        case Code():
            return value
        case str():
            return json.dumps(valid(value), ensure_ascii=False)
        case float():
            return f"{value + 0.0:.10g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(_entries(value)) + "}"
        case _:
            return repr(value)


def call(function: str, *arguments: object, **keywords: object) -> Code:
    """Arguments that do not fit on the line are lined up under the first."""
    named = ((f"{name}=", value) for name, value in keywords.items() if value is not None)
    every = [*(("", each) for each in arguments), *named]
    pieces = [piece for name, value in every for piece in _pieces(name, value)]
    return Code(_filled(f"{function}(", pieces, ")"))


def assign(name: str, value: Sequence[object] | Mapping[str, object]) -> str:
    if isinstance(value, Mapping):
        return _filled(f"{name} = {{", _entries(value), "}")
    return _filled(f"{name} = [", [*map(literal, value)], "]")


def block(head: str, statements: Iterable[str]) -> str:
    lines = (line for each in statements for line in each.split("\n"))
    return "\n".join([head, *(INDENT + line for line in lines)])


def numbers(values: Sequence[float]) -> object:
    """As a range, where that is shorter."""
    whole = [round(each) for each in values]
    steps = {after - before for before, after in itertools.pairwise(whole)}
    if len(whole) < 5 or whole != list(values) or len(steps) > 1 or not (step := steps.pop()):
        return list(values)
    bounds = [whole[0], whole[-1] + (1 if step > 0 else -1), step]
    return call("range", *(bounds if step != 1 else bounds[whole[0] == 0 : 2]))


def digits(value: float, count: int = 3) -> float:
    return float(f"{value:.{count}g}")


def unless(value: float, usual: float, slack: float = 0.05) -> float | None:
    """To a tenth, or None where matplotlib's own value is as good."""
    return None if math.isclose(value, usual, abs_tol=slack) else round(value, 1)


def given(keywords: Keywords) -> Keywords:
    return {name: value for name, value in keywords.items() if value is not None}


def _entries(mapping: Mapping[str, object]) -> list[str]:
    return [f"{literal(key)}: {literal(value)}" for key, value in mapping.items()]


def _pieces(name: str, value: object) -> Iterator[str]:
    """A long list may be broken between its items."""
    whole = name + literal(value).replace("\n", "\n" + INDENT)
    if len(whole) < WIDTH / 2 or not isinstance(value, list | dict) or len(value) < 2:
        yield whole
        return
    first, *middle, last = _entries(value) if isinstance(value, dict) else map(literal, value)
    yield from (f"{name}{whole[len(name)]}{first}", *middle, last + whole[-1])


def _filled(opening: str, pieces: Sequence[str], closing: str) -> str:
    hang = " " * len(opening) if len(opening) <= WIDTH / 3 else INDENT
    lines = [opening + "".join(pieces[:1])]
    for piece in pieces[1:]:
        if len(lines[-1].rpartition("\n")[2]) + len(piece) + 3 > WIDTH - len(INDENT):
            lines[-1:] = [lines[-1] + ",", hang + piece]
        else:
            lines[-1] += ", " + piece
    return "\n".join(lines) + closing
