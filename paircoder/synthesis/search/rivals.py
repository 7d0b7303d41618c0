"""Tells programs apart by what they do on inputs that resemble the examples."""

import random
from collections.abc import Sequence
from typing import Any

from paircoder.synthesis.examples import same
from paircoder.synthesis.search.kinds import FAULTS
from paircoder.synthesis.search.running import Function
from paircoder.synthesis.search.terms import Case, size_of

_PROBES = 40


def probes(cases: Sequence[Case]) -> list[tuple[Any, ...]]:
    draw = random.Random(0)
    inputs = [arguments for arguments, _ in cases if size_of(arguments) < 500]
    return [
        tuple(map(lambda a, b: _blend(a, b, draw), draw.choice(inputs), draw.choice(inputs)))
        for _ in range(_PROBES if inputs else 0)
    ]


def behaviour(function: Function, inputs: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Where the function raises, the entry is `...`."""
    results = []
    for arguments in inputs:
        try:
            results.append(function(*arguments))
        except FAULTS:
            results.append(...)
    return results


def differ(one: Sequence[Any], other: Sequence[Any]) -> bool:
    pairs = zip(one, other, strict=True)
    return any(a is not ... and b is not ... and not same(a, b) for a, b in pairs)


def _blend(value: Any, other: Any, draw: random.Random) -> Any:
    if type(value) is not type(other) or isinstance(value, bool):
        return draw.choice([value, other])
    if isinstance(value, int | float):
        return draw.choice([value, other, value + draw.randint(-3, 3), value * 2, -value])
    if isinstance(value, list | tuple) and len(value) == len(other):
        return type(value)(_blend(a, b, draw) for a, b in zip(value, other, strict=True))
    if isinstance(value, str | list):
        head = value[: draw.randint(min(1, len(value)), len(value))]
        return head + other[draw.randint(0, len(other)) :]
    if isinstance(value, dict):
        return {key: _blend(item, other.get(key, item), draw) for key, item in value.items()}
    return value
