"""The goal for text that is cut out of other text, which may take more cuts than a bank reaches."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from operator import contains

from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.kinds import FAULTS, TEXT, TEXTS
from paircoder.synthesis.search.matching import Goal
from paircoder.synthesis.search.terms import Column, Found, Term

_STEPS_PER_LEVEL = 12


class Narrowing(Goal):
    """Refines the terms that still contain the outputs, starting with the closest."""

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        self.lowered = [text.lower() for text in target]
        self.length = sum(map(len, target))
        self.queue: list[tuple[float, int, Term]] = []
        self.costs: dict[Column, int] = {}
        self.tickets = count()
        self.cuts = {
            kind: [each for each in bank.operators if each.takes == (kind,) and each.cost <= 3]
            for kind in (TEXT, TEXTS)
        }

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            if term.kind == TEXT and not term.fixed:
                self._consider(term)

    def review(self) -> Work:
        for _ in range(_STEPS_PER_LEVEL if self.bank.level > 2 else 0):
            if not self.queue:
                return
            for term in self._cut(heapq.heappop(self.queue)[2]):
                if self._consider(term):
                    self.bank.add(term)
            yield 30_000

    def _consider(self, term: Term) -> bool:
        if not all(map(contains, map(str.lower, term.values), self.lowered)):
            return False
        if self.costs.get(term.values, 99) <= term.cost:
            return False
        self.costs[term.values] = term.cost
        if left_over := sum(map(len, term.values)) - self.length:
            rank = term.cost + (left_over / self.rows) ** 0.5
            heapq.heappush(self.queue, (rank, next(self.tickets), term))
        return True

    def _cut(self, term: Term) -> Iterator[Term]:
        for operator in self.cuts[term.kind]:
            if operator.gives in (TEXT, "?") or (operator.gives, term.kind) == (TEXTS, TEXT):
                self.bank.budget.check()
                with suppress(*FAULTS):
                    values = tuple(map(operator.run, term.values))
                    kind = TEXTS if operator.gives == TEXTS else TEXT
                    made = Term(values, kind, term.cost + operator.cost, operator.template, (term,))
                    yield from self._cut(made) if kind == TEXTS else [made]
