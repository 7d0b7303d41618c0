"""An example, and what it means to get one right.

Values are kept as the text of Python literals, which tells `True` from `1` and a tuple from a list.
"""

import functools
import math
from collections.abc import Iterable, Iterator, Sized
from typing import Any

from pydantic import field_validator

from paircoder.records.blobs import Blob, Blobs
from toolchains import InputError
from toolchains.record import Record
from toolchains.syntax import UNREADABLE, literal_value

TOLERANCE = 1e-6
Inputs = tuple[str, ...]
"""The arguments of one call, each as a literal."""


class Example(Record):
    args: Inputs
    output: str
    held_out: bool = False
    """It is used only to judge the result."""
    picture: Blob | None = None
    """With one, the only argument is the name of its file, which `picture_name` gives."""
    cell: str | None = None
    """The output as it was written, if its literal spells it otherwise: `142.80`, or `TRUE`."""

    @field_validator("args", "output")
    @classmethod
    def _literals(cls, given: Any) -> Any:
        for text in [given] if isinstance(given, str) else given:
            value_of(text)
        return given

    @classmethod
    def of(cls, args: Iterable[object], output: object, picture: Blob | None = None) -> "Example":
        return cls(args=tuple(map(literal, args)), output=literal(output), picture=picture)

    @property
    def key(self) -> str:
        return key_of(self.args)

    @property
    def size(self) -> float:
        """The curriculum's order."""
        return sum(map(_length, self.args)) + _length(self.output) / 2

    def spelled(self, function: str = "f") -> str:
        return f"{function}({self.key}) = {self.output}"


def key_of(args: Inputs) -> str:
    return ", ".join(args)


def most_slips(examples: int) -> int:
    """How many of so many examples a rule may miss, and still be more likely right than they."""
    return (examples >= 4) + (examples >= 8)


def picture_name(picture: Blob) -> str:
    return f"picture-{picture.digest[:12]}.png"


def picture_files(examples: Iterable[Example], blobs: Blobs) -> dict[str, bytes]:
    return {
        picture_name(each.picture): blobs.get(each.picture) for each in examples if each.picture
    }


def literal(value: object) -> str:
    """One spelling for each value. Raises `ValueError` for what no literal can spell."""
    text = repr(value)
    value_of(text)
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return text


def value_of(text: str) -> Any:
    try:
        return literal_value(text)
    except UNREADABLE:
        raise ValueError(f"{text[:60]} is not a plain value") from None


def atoms(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | set | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from atoms(item)
    else:
        yield value


def same(expected: Any, actual: Any) -> bool:
    """Floats match within the tolerance. `True` is not `1`, and a tuple is not a list."""
    if type(expected) is not type(actual) and {type(expected), type(actual)} != {int, float}:
        return False
    if isinstance(expected, float) or isinstance(actual, float):
        try:
            return math.isclose(expected, actual, rel_tol=0, abs_tol=TOLERANCE)
        except OverflowError:
            return False
    if isinstance(expected, list | tuple):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict):
        return same(set(expected), set(actual)) and all(
            same(expected[key], actual[key]) for key in expected
        )
    if isinstance(expected, set):
        twins = {each: each for each in actual}
        return expected == actual and all(same(each, twins[each]) for each in expected)
    return bool(expected == actual)


def same_literal(expected: str, actual: str) -> bool:
    try:
        return expected == actual or same(value_of(expected), value_of(actual))
    except ValueError:
        return False


def consistent(examples: Iterable[Example]) -> tuple[Example, ...]:
    """Drops repeats. Refuses two examples that contradict each other or differ in arity."""
    by_input: dict[str, Example] = {}
    for example in examples:
        first = next(iter(by_input.values()), example)
        if len(first.args) != len(example.args):
            raise InputError(f"{_both(first, example)} have different numbers of arguments.")
        earlier = by_input.setdefault(example.key, example)
        if not same_literal(earlier.output, example.output):
            raise InputError(f"{_both(earlier, example)} contradict each other.")
    return tuple(by_input.values())


def _both(first: Example, second: Example) -> str:
    return f"{first.spelled()[:200]} and {second.spelled()[:200]}"


@functools.lru_cache(maxsize=65_536)
def _length(text: str) -> int:
    return len(value) if isinstance(value := value_of(text), Sized) else 1
