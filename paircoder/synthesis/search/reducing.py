"""The goal for a loop that ends in one value: each term over the items is summed up every way."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import compress

from paircoder.synthesis.examples import same
from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.goals import goals_for, show
from paircoder.synthesis.search.items import Items, Nearby
from paircoder.synthesis.search.kinds import FAULTS, NUMBER, TRUTH, kind_of
from paircoder.synthesis.search.matching import Goal
from paircoder.synthesis.search.running import Function
from paircoder.synthesis.search.states import LoopVariable
from paircoder.synthesis.search.terms import Column, Found, Term
from paircoder.synthesis.search.writing import CodeBody

_OF_NUMBERS: tuple[tuple[str, Function, int], ...] = (
    ("sum({0})", sum, 1),
    ("max({0})", max, 1),
    ("min({0})", min, 1),
    ("math.prod({0})", math.prod, 2),
)
_OF_TRUTHS: tuple[tuple[str, Function, int], ...] = (
    ("sum({0})", sum, 1),
    ("all({0})", all, 1),
    ("any({0})", any, 1),
)
_LOOP_COST = 1
_SHARED_COST, _MOST_FILTERS, _MOST_THOROUGH = 5, 400, 1500


class Reducing(Goal):
    def __init__(self, items: Items, target: Column, whole: Bank, found: Found) -> None:
        super().__init__(target, whole, found)
        self.items = items
        self.witnesses = sorted(
            zip(items.slices, target, strict=True), key=lambda each: (not each[1], -each[0].stop)
        )[:3]
        self.goals = goals_for(target, whole, found)
        self.costs: dict[tuple[str, Column], int] = {}
        self.filters = 0
        self.choices = [term for term in items.own if not term.parts or term.cost == 1][:4]
        show(whole.cheapest(NUMBER, 1), self.goals)

    def inspect(self, terms: list[Term]) -> None:
        news = []
        for term in terms:
            self.seen += term.kind in (NUMBER, TRUTH)
            if term.fixed or (self.seen > _MOST_THOROUGH and not self._promising(term)):
                continue
            self.bank.budget.check()
            for result in self._results(term):
                key = (result.kind, result.values)
                if result.kind in (NUMBER, TRUTH):
                    if self.costs.get(key, 99) <= result.cost and result.values != self.target:
                        continue
                    if self.bank.budget.room > 0:
                        self.costs[key] = result.cost
                        self.bank.budget.room -= 6 + self.rows
                news.append(result)
                if result.cost <= _SHARED_COST:
                    self.bank.add(result)
        show(news, self.goals)
        self.effort = 200 + 4 * len(self.items.column) if self.seen < _MOST_THOROUGH else 30

    def review(self) -> Work:
        for goal in self.goals:
            yield from goal.review()

    def _promising(self, term: Term) -> bool:
        """Whether a plain reduction gives a few of the outputs as they are."""
        if term.kind not in (NUMBER, TRUTH):
            return False
        for at, output in self.witnesses:
            if group := term.values[at]:
                with suppress(OverflowError):
                    results = (sum(group), max(group), min(group), group[-1])
                    if output not in results and not same(output, results[0]):
                        return False
        return True

    def _results(self, term: Term) -> Iterator[Term]:
        if term.kind not in (NUMBER, TRUTH):
            return
        groups = [term.values[at] for at in self.items.slices]
        cost = self.items.cost + term.cost + _LOOP_COST + _positional(term)
        for around, run, extra in _OF_NUMBERS if term.kind == NUMBER else _OF_TRUTHS:
            if run is not math.prod or (term.cost < 5 and len(term.values) < 400):
                yield from self._reduced(self.items, term, groups, around, run, cost + extra)
        if isinstance(term, LoopVariable):
            values = tuple(group[-1] if group else term.start for group in groups)
            yield Term(values, NUMBER, cost, partial(_final, self.items, term))
        if term.kind == TRUTH and self.filters < _MOST_FILTERS:
            self.filters += 1
            yield from self._filtered(term, groups)

    def _filtered(self, condition: Term, truths: list[Column]) -> Iterator[Term]:
        kept = self.items.where(condition)
        index = [term for term in self.items.leaves if term.form == "i" and term.cost > 1]
        for value in [*self.choices, *index]:
            pairs = zip(self.items.slices, truths, strict=True)
            groups = [tuple(compress(value.values[at], holds)) for at, holds in pairs]
            cost = kept.cost + value.cost + _positional(condition)
            for around, run, extra in _OF_NUMBERS if value.kind == NUMBER else ():
                yield from self._reduced(kept, value, groups, around, run, cost + extra)
            for missing in (None,) if all(groups) else (None, -1, 0):
                around = f"next({{0}}, {missing})"
                first = partial(_first, missing)
                yield from self._reduced(kept, value, groups, around, first, cost + 2)
            if value.kind == NUMBER and value not in index:
                squares = tuple(each * each for each in value.values)
                square = Term(squares, NUMBER, 0, "{0} ** 2", (value,))
                groups = [tuple(each * each for each in group) for group in groups]
                yield from self._reduced(kept, square, groups, "sum({0})", sum, cost + 3)

    def _reduced(
        self, items: Items, term: Term, groups: list[Column], around: str, run: Function, cost: int
    ) -> Iterator[Term]:
        if run in (max, min) and not all(groups):
            around = f"{run.__name__}({{0}}, default=0)"
            run, cost = partial(run, default=0), cost + 1
        try:
            values = tuple(map(run, groups))
        except FAULTS:
            return
        if cost <= self.bank.budget.ceiling:
            yield Term(values, kind_of(values), cost, partial(items.collect, term, around))


def _positional(term: Term) -> bool:
    """Whether the term looks at other items. Such sums are so many that some fit by chance."""
    return isinstance(term, Nearby) or any(map(_positional, term.parts))


def _first(missing: object, group: Column) -> object:
    return group[0] if group else missing


def _final(items: Items, state: LoopVariable, outer: CodeBody) -> str:
    body = CodeBody(outer)
    name = body.write(state)
    items.emit(body, items.header(body, []))
    return name
