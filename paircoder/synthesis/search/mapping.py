"""Deduces what each item must become, or whether it is kept, from outputs that have items."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from paircoder.synthesis.search.items import Items
from paircoder.synthesis.search.kinds import NUMBER, kind_of
from paircoder.synthesis.search.terms import Column, Term, leaf, spell
from paircoder.synthesis.search.text_operators import separators
from paircoder.synthesis.search.writing import CodeBody


class Grouping(NamedTuple):
    """A way to split the outputs into groups of items, and the code that joins a group again."""

    groups: Sequence[Sequence[Any]]
    around: str
    cost: int
    key: Term | None = None

    @property
    def column(self) -> Column:
        return tuple(chain.from_iterable(self.groups))

    def term(self, items: Items, value: Term, target: Column) -> Term:
        write = partial(items.collect, value, self.around, key=self.key)
        return Term(target, kind_of(target), items.cost + self.cost + value.cost, write)


def readings(target: Column, items: Items) -> Iterator[Grouping]:
    types = set(map(type, target))
    if types == {list}:
        yield Grouping(target, "{0}", 1)
    elif types == {tuple}:
        yield Grouping(target, "tuple({0})", 1)
    elif types == {dict}:
        keys = tuple(chain.from_iterable(target))
        key = next((term for term in items.own if term.values == keys), None)
        if key:
            yield Grouping([list(each.values()) for each in target], "{0}", 1, key)
    elif types == {str}:
        for mark in separators(target):
            groups: list[list[str]] = [text.split(mark) if text else [] for text in target]
            yield Grouping(groups, f"{spell(mark)}.join({{0}})", 2)
        yield Grouping(target, '"".join({0})', 2)
        width = max(map(len, target)) // max(map(len, items.groups))
        if width > 1:
            chunks = [
                [text[at : at + width] for at in range(0, len(text), width)] for text in target
            ]
            yield Grouping(chunks, '"".join({0})', 2)


def aligned(items: Items, reading: Grouping) -> bool:
    return list(map(len, items.groups)) == list(map(len, reading.groups))


def kept(items: Items, reading: Grouping) -> Column | None:
    """Whether each item is kept, if every output is what is left of its items."""
    truths = []
    for group, output in zip(items.groups, reading.groups, strict=True):
        at = 0
        for item in group:
            truths.append(at < len(output) and bool(item == output[at]))
            at += truths[-1]
        if at < len(output):
            return None
    return tuple(truths)


def earlier_outputs(reading: Grouping) -> Iterator[Term]:
    """The outputs so far are known from the examples, so a scan needs no more than a map does."""
    if kind_of(reading.column) != NUMBER or reading.key:
        return
    for back, start, cost in ((1, 0, 1), (1, 1, 2), (2, 0, 3), (2, 1, 3)):
        values = [
            group[i - back] if i >= back else start
            for group in reading.groups
            for i in range(len(group))
        ]
        yield leaf(values, cost, partial(_earlier, back, start))


def _earlier(back: int, start: int, body: CodeBody) -> str:
    if back == 1:
        return body.define("last", f"result[-1] if result else {start}")
    return body.define("before_last", f"result[-2] if len(result) > 1 else {start}")
