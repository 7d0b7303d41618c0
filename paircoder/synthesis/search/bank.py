"""Builds every expression in order of cost, keeping only one of those that give the same values."""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, product

from paircoder.synthesis.search.kinds import (
    DATE,
    FAULTS,
    NUMBER,
    NUMBERS,
    TEXT,
    TEXTS,
    TRUTH,
    kind_of,
)
from paircoder.synthesis.search.operators import Operator
from paircoder.synthesis.search.terms import Column, Term, size_of

Work = Iterator[int]
"""A piece of the search. It often yields how much work it did; ten million is about a second."""

_PAUSE, _MOST_TWINS = 20_000, 4
_FLAT = {NUMBER, TRUTH, TEXT, DATE}
_LIGHT = {NUMBER, TRUTH}


class Quota:
    """What all the banks of one search share."""

    def __init__(self, seconds: float, ceiling: int) -> None:
        self.ceiling = ceiling
        """No program that costs more is of interest."""
        self.room = 9_000_000
        """How many more values may be kept, at up to 60 bytes each."""
        self._end, self._soonest = time.thread_time() + seconds, time.monotonic() + seconds

    def check(self) -> None:
        """Counts processor time, which is slow to read, and so is read only when it may be up."""
        if time.monotonic() > self._soonest:
            if (left := self._end - time.thread_time()) <= 0:
                raise TimeoutError
            self._soonest = time.monotonic() + left


class Bank:
    def __init__(self, leaves: Sequence[Term], operators: Iterable[Operator], budget: Quota):
        self.operators = list(operators)
        self.budget = budget
        self.rows = len(leaves[0].values)
        self.level = 0
        self.levels: defaultdict[tuple[str, int], list[Term]] = defaultdict(list)
        self.known: defaultdict[str, dict[Hashable, Term]] = defaultdict(dict)
        self._fresh: list[Term] = []
        self._heft = max(size_of(term.values) for term in leaves)
        for term in sorted(leaves, key=lambda term: term.cost):
            self.add(term)

    def add(self, term: Term) -> None:
        """Keeps it if it is new, or cheaper than a known one with the same values."""
        key = _key(term.kind, term.values)
        earlier = None if term.fixed else self.known[term.kind].get(key)
        if earlier is None or term.cost < earlier.cost:
            self._keep(key, term)
        elif len(earlier.twins) < _MOST_TWINS and term.cost <= earlier.cost + 2:
            earlier.twins += (term,)

    def drain(self) -> list[Term]:
        fresh, self._fresh = self._fresh, []
        return fresh

    def cheapest(self, kind: str, most_cost: int) -> list[Term]:
        return [term for cost in range(most_cost + 1) for term in self.levels[kind, cost]]

    def grow(self) -> Work:
        self.level += 1
        work = 0
        for operator in self.operators:
            light = _LIGHT.issuperset([*operator.takes, operator.gives])
            effort = 15 + self.rows if light else 30 + 3 * self.rows + self._heft
            for parts in self._operands(operator):
                self._try(operator, parts)
                work += effort
                if not light:
                    self.budget.check()
                if work > _PAUSE:
                    yield work
                    work = 0
        yield work + len(self.operators)

    def _operands(self, operator: Operator) -> Iterator[tuple[Term, ...]]:
        room = self.level - operator.cost
        if len(operator.takes) == 1:
            terms = self.levels.get((operator.takes[0], room), ())
            yield from [(term,) for term in terms if not term.fixed]
            return
        for cost in range(room - 1, (room - 1) // 2 if operator.commutes else 0, -1):
            left = self.levels.get((operator.takes[0], cost), ())
            right = self.levels.get((operator.takes[1], room - cost), ())
            if operator.commutes and left is right:
                yield from combinations_with_replacement(left, 2)
            else:
                yield from product(left, right)

    def _try(self, operator: Operator, parts: tuple[Term, ...]) -> None:
        try:
            if len(parts) == 1:
                values = tuple(map(operator.run, parts[0].values))
            else:
                left, right = parts
                values = tuple(map(operator.run, left.values, right.values))
                if (left.fixed and right.fixed) or values.count(values[0]) == self.rows > 2:
                    return
            kind = kind_of(values) if operator.gives in ("?", "list") else operator.gives
            key = values if kind in _FLAT else _key(kind, values)
        except FAULTS:
            return
        earlier = self.known[kind].get(key)
        if earlier is None or earlier.cost > self.level:
            self._keep(key, Term(values, kind, self.level, operator.template, parts))
        elif (
            self.level <= min(earlier.cost + 2, 7)
            and len(earlier.twins) < _MOST_TWINS
            and all(part.values != values for part in parts)
        ):
            earlier.twins += (Term(earlier.values, kind, self.level, operator.template, parts),)

    def _keep(self, key: Hashable, term: Term) -> None:
        self._fresh.append(term)
        if term.kind in _LIGHT:
            size = 6 + self.rows + size_of(term.values[0]) * self.rows // 4
        else:
            size = 6 + 2 * size_of(term.values)
            if size > 16 * self._heft + 100 * self.rows:
                return
        if self.budget.room > 0:
            self.budget.room -= size
            self.levels[term.kind, term.cost].append(term)
            if not term.fixed:
                self.known[term.kind][key] = term


def _key(kind: str, values: Column) -> Hashable:
    if kind in _FLAT:
        return values
    return tuple(map(tuple, values)) if kind in (NUMBERS, TEXTS) else repr(values)
