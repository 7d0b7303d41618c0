"""The shapes that a program may take, each a piece of work with its share of the time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from paircoder.discovery.search import mapping, states
from paircoder.discovery.search.arguments import constants, leaves_of, operators_for
from paircoder.discovery.search.bank import Bank, Budget, Work
from paircoder.discovery.search.goals import goals_for, pursue, show
from paircoder.discovery.search.items import Items, sources
from paircoder.discovery.search.mapping import Reading
from paircoder.discovery.search.matching import Goal
from paircoder.discovery.search.reducing import Reducing
from paircoder.discovery.search.terms import (
    LISTS,
    NUMBER,
    OTHER,
    TEXT,
    TRUTH,
    Case,
    Column,
    Found,
    Term,
    built,
    kind_of,
)
from paircoder.discovery.search.text_operators import separators

Racers = Iterator[tuple[float, Work]]
_MOST_SOURCES, _MOST_FILTERS = 12, 3


class Schemas:
    def __init__(self, sample: Sequence[Case], names: Sequence[str], budget: Budget, found: Found):
        inputs, self.target = zip(*sample, strict=True)
        columns = zip(names, zip(*inputs, strict=True), strict=True)
        self.leaves = [term for name, column in columns for term in leaves_of(name, column)]
        self.operators = operators_for(inputs, self.target)
        self.whole = Bank(self.leaves + constants(len(sample)), self.operators, budget)
        self.budget = budget
        self.found = found

    def racers(self) -> Racers:
        yield 2, pursue(self.whole, goals_for(self.target, self.whole, self.found))
        texts = [text for term in self.leaves if term.kind == TEXT for text in term.values]
        for items in islice(sources(self.leaves, separators(texts)[:3]), _MOST_SOURCES):
            self.budget.check()
            for share, work in (*self._reductions(items), *self._maps(items)):
                yield share / 1.6**items.cost, work

    def _reductions(self, items: Items) -> Racers:
        kind = kind_of(self.target)
        if kind not in (NUMBER, TRUTH, OTHER, TEXT):
            return
        share = 0.1 if kind == TEXT or items.name in ("char", "word") else 0.6

        def goals(_: Bank) -> list[Goal]:
            return [Reducing(items, self.target, self.whole, self.found)]

        yield share, self._over(items, goals)
        yield share / 2, self._scans(items, goals)
        if kind == NUMBER == kind_of(items.column):
            yield share / 2, states.two_states(items, self.target, self.budget, self.found)

    def _maps(self, items: Items) -> Racers:
        for reading in mapping.readings(self.target, items):
            if mapping.aligned(items, reading):
                yield from self._each(items, reading, self.found)
                if reading.around == "{0}" and items.cost == 0 and not reading.key:
                    yield from self._backwards(items, reading)
            elif truths := mapping.kept(items, reading):
                keep = partial(self._keep, items, reading)
                yield 3, self._over(items, partial(_goals, truths, keep))
            elif all(len(a) >= len(b) for a, b in zip(items.groups, reading.groups, strict=True)):
                yield 0.5, self._filter_and_map(items, reading)

    def _each(self, items: Items, reading: Reading, found: Found) -> Racers:
        def reached(value: Term) -> None:
            found(reading.term(items, value, self.target))

        goals = partial(_goals, reading.column, reached)
        yield 5, self._over(items, goals, list(mapping.earlier_outputs(reading)))
        if kind_of(reading.column) in (NUMBER, TRUTH) and not items.keep:
            yield 2, self._scans(items, goals)
            yield 2, self._carries(items, reading.column, reached)

    def _backwards(self, items: Items, reading: Reading) -> Racers:
        groups = [group[::-1] for group in items.groups]
        template = "{0}[::-1]" if items.source.form == "{0}" else "list({0})[::-1]"
        turned = replace(items, source=built(template, 0, groups, items.source), groups=groups)
        backwards = Reading([group[::-1] for group in reading.groups], "{0}[::-1]", 4)
        for share, work in self._each(turned, backwards, self.found):
            yield share / 8, work

    def _keep(self, items: Items, reading: Reading, condition: Term) -> None:
        item = Term(items.column, OTHER, 0, items.name)
        self.found(reading.term(items.where(condition), item, self.target))

    def _filter_and_map(self, items: Items, reading: Reading) -> Work:
        """Only a condition that keeps the right number of items is worth a search for the map."""
        bank, counts, tried = self._bank(items), list(map(len, reading.groups)), 0
        while bank.level < 6 and tried < _MOST_FILTERS:
            yield from bank.grow()
            for term in bank.drain():
                if term.kind == TRUTH and [sum(term.values[at]) for at in items.slices] == counts:
                    tried += 1
                    for _, work in self._each(items.where(term), reading, self.found):
                        yield from islice(work, 100 if tried <= _MOST_FILTERS else 0)

    def _bank(self, items: Items, extra: Sequence[Term] = ()) -> Bank:
        operators = self.operators
        if kind_of(items.column) == NUMBER and kind_of(self.target) != "rows":
            # Lists made from the neighbours of a number are many, slow and seldom wanted.
            operators = [
                each
                for each in operators
                if each.gives not in ("list", "dict", *LISTS)
                or (each.takes == (NUMBER,) and each.cost < 3)
            ]
        return Bank([*items.leaves, *extra], operators, self.budget)

    def _over(
        self, items: Items, goals: Callable[[Bank], list[Goal]], extra: Sequence[Term] = ()
    ) -> Work:
        bank = self._bank(items, extra)
        yield from pursue(bank, goals(bank), items.cost + 1)

    def _scans(self, items: Items, make_goals: Callable[[Bank], list[Goal]]) -> Work:
        bank = self._bank(items)
        for _ in range(3):
            yield from bank.grow()
        bank.drain()
        goals = make_goals(bank)
        show(bank.cheapest(NUMBER, 1), goals)
        for state in states.running_values(items, bank):
            bank.add(state)
            yield 50 + 4 * bank.rows + show(bank.drain(), goals)

    def _carries(self, items: Items, target: Column, reached: Found) -> Work:
        bank = Bank(items.own + constants(len(target)), self.operators, self.budget)
        for _ in range(3):
            yield from bank.grow()
        for term in states.carries(items, bank, target):
            reached(term)
        yield 50_000


def _goals(target: Column, found: Found, bank: Bank) -> list[Goal]:
    return goals_for(target, bank, found)
