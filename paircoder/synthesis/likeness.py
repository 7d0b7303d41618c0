"""How far a value is like those of the examples, judged by how it is written."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, TypeVar

Row = TypeVar("Row", bound=Sequence[Any])
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d_]+")
_SIGN = re.compile("-(?=[$€£¥])")
_LONGEST = 300


def shape(value: object) -> str:
    """`a, a 0` for `Hopper, Grace 1906`."""
    if not isinstance(value, str):
        return "0" if type(value) in (int, float) else type(value).__name__
    return _shape(value[:_LONGEST])


@functools.lru_cache(maxsize=2**15)
def _shape(text: str) -> str:
    return re.sub(" +", " ", _NUMBER.sub("0", _WORD.sub("a", _SIGN.sub("", text))))


def traits(value: object) -> frozenset[str]:
    """The kinds of character in a text; the sign of a number; else the type."""
    if isinstance(value, str):
        return frozenset(shape(value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return frozenset(["number", "negative"][: 1 + (value < 0)])
    return frozenset([shape(value)])


class Likeness:
    """What the examples' values of one column have in common."""

    def __init__(self, values: Sequence[object]) -> None:
        self._shapes = set(map(shape, values))
        self._has_few_shapes = 2 * len(self._shapes) <= len(values)
        self._lengths = {len(each) for each in values if isinstance(each, str)}
        self._has_one_length = len(self._lengths) == 1 < len(set(map(repr, values)))
        seen = set(map(traits, values))
        self._any = frozenset[str]().union(*seen)
        self._all = self._any.intersection(*seen)
        self.is_strict = len(self._shapes) == 1 and len(self._all - {"a", " ", "number"}) > 1
        """A wrong value is unlikely to have their shape by chance."""

    def novelty(self, value: object) -> frozenset[str]:
        """The traits that it alone has, or alone lacks."""
        return (traits(value) - self._any) | self.lacking(value)

    def lacking(self, value: object) -> frozenset[str]:
        return self._all - traits(value)

    def is_new_shape(self, value: object) -> bool:
        return self._has_few_shapes and shape(value) not in self._shapes

    def oddness(self, value: object, explained: frozenset[str] = frozenset()) -> float:
        """From 0, for one that could be among them, to 1. Its source may explain a new trait."""
        if self.is_strict and "a" not in self._any:  # digits in a fixed pattern
            return float(shape(value) not in self._shapes)
        if novelty := self.novelty(value) - {"negative"}:
            return 0 if (novelty - self._all or novelty) <= explained else 1
        if self.is_new_shape(value):
            return 0 if explained and traits(value) <= explained else 0.7
        is_uneven = isinstance(value, str) and len(value) not in self._lengths
        return 0.2 * (self._has_one_length and is_uneven)


def classes(value: object) -> set[str]:
    """Finer than its traits: capitals, decimal points and signs count."""
    return set(str(value)[:_LONGEST].translate(_CLASSES))


def varied(rows: Iterable[Row], most: int) -> list[Row]:
    """Some rows of every shape, before more of any."""
    alike = defaultdict(list)
    for row in rows:
        alike[tuple(map(_outline, row))].append(row)
    return list(islice(filter(None, chain.from_iterable(zip_longest(*alike.values()))), most))


_CLASSES = str.maketrans(
    "123456789bcdefghijklmnopqrstuvwxyzBCDEFGHIJKLMNOPQRSTUVWXYZ", "0" * 9 + "a" * 25 + "A" * 25
)


def _outline(value: object) -> str:
    return re.sub("aaaa+", "aaa", str(value)[:_LONGEST].translate(_CLASSES))
