"""The shapes that a program may take, each a piece of work with its share of the time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from paircoder.synthesis.search import mapping, ordering, states
from paircoder.synthesis.search.arguments import constants, joint_leaves, leaves_of, operators_for
from paircoder.synthesis.search.bank import Bank, Quota, Work
from paircoder.synthesis.search.goals import goals_for, pursue, show
from paircoder.synthesis.search.items import Items, sources
from paircoder.synthesis.search.kinds import LISTS, NUMBER, OTHER, TEXT, TRUTH, kind_of
from paircoder.synthesis.search.mapping import Grouping
from paircoder.synthesis.search.matching import Goal
from paircoder.synthesis.search.operators import PLAIN, Operator
from paircoder.synthesis.search.reducing import Reducing
from paircoder.synthesis.search.repeating import repetitions
from paircoder.synthesis.search.terms import Case, Column, Found, Term
from paircoder.synthesis.search.text_operators import separators

Racers = Iterator[tuple[float, Work]]
Goals = Callable[[Bank], list[Goal]]
_MOST_SOURCES, _MOST_FILTERS = 12, 3


def schemas(sample: Sequence[Case], names: Sequence[str], budget: Quota, found: Found) -> Racers:
    inputs, target = zip(*sample, strict=True)
    columns = zip(names, zip(*inputs, strict=True), strict=True)
    leaves = [term for name, column in columns for term in leaves_of(name, column)]
    leaves += joint_leaves(leaves)
    return _Subtask(leaves, target, operators_for(inputs, target), budget, found).racers()


@dataclass
class _Subtask:
    """To make the target from the leaves: the arguments, or the items of an enclosing loop."""

    leaves: list[Term]
    target: Column
    operators: list[Operator]
    budget: Quota
    found: Found
    nested: bool = False

    @cached_property
    def whole(self) -> Bank:
        return Bank(self.leaves + constants(len(self.target)), self.operators, self.budget)

    def racers(self) -> Racers:
        goals = partial(goals_for, self.target, found=self.found)
        if not self.nested:
            yield 2, pursue(self.whole, goals(self.whole))
            yield from self._numeric(goals)
        texts = [text for term in self.leaves if term.kind == TEXT for text in term.values]
        loops = sources(self.leaves, separators(texts)[:3])
        for items in islice(loops, 2 if self.nested else _MOST_SOURCES):
            self.budget.check()
            if self.nested and items.name == self.leaves[0].form:
                continue
            for share, work in (*self._reductions(items), *self._maps(items), *self._orders(items)):
                yield share / 1.6**items.cost, work

    def _numeric(self, goals: Goals) -> Racers:
        if kind_of(self.target) in (NUMBER, TRUTH):
            yield 1, self._plainly(self.leaves, goals, 0)
        if kind_of(self.target) == NUMBER == self.leaves[0].kind:
            yield 0.3, repetitions(self.leaves[0], self.target, self.budget, self.found)

    def _plainly(self, leaves: Sequence[Term], goals: Goals, overhead: int) -> Work:
        """With arithmetic alone, a bank reaches much longer formulas."""
        if numbers := [term for term in leaves if term.kind == NUMBER and not term.fixed]:
            operators = [each for each in self.operators if each.template in PLAIN]
            bank = Bank(numbers + constants(len(numbers[0].values))[:3], operators, self.budget)
            yield from pursue(bank, goals(bank), overhead)

    def _reductions(self, items: Items) -> Racers:
        kind = kind_of(self.target)
        if kind not in (NUMBER, TRUTH, OTHER, TEXT) or items.source.form == "sorted({0})":
            return
        share = 0.1 if kind == TEXT else 1.0

        def goals(_: Bank) -> list[Goal]:
            return [Reducing(items, self.target, self.whole, self.found)]

        yield share, self._over(items, goals)
        yield share / 2, self._scans(items, goals)
        if kind != TEXT:
            yield share / 2, self._plainly(items.own, goals, items.cost + 1)
        if kind == NUMBER == kind_of(items.column):
            yield share / 2, states.two_states(items, self.target, self.budget, self.found)

    def _orders(self, items: Items) -> Racers:
        if ordering.suits(items, self.target):
            bank = Bank(items.own + constants(len(items.column)), self.operators, self.budget)
            yield 1, pursue(bank, [ordering.Ordering(items, self.target, self.found, bank)], 2)

    def _maps(self, items: Items) -> Racers:
        for reading in mapping.readings(self.target, items):
            if mapping.aligned(items, reading):
                yield from self._each(items, reading)
                if reading.around == "{0}" and items.cost <= 1 and not reading.key:
                    yield from self._backwards(items, reading)
            elif truths := mapping.kept(items, reading):
                keep = partial(self._keep, items, reading)
                yield 3, self._over(items, partial(goals_for, truths, found=keep))
            elif all(len(a) >= len(b) for a, b in zip(items.groups, reading.groups, strict=True)):
                yield 0.5, self._filter_and_map(items, reading)

    def _each(self, items: Items, reading: Grouping) -> Racers:
        reached = partial(self._reach, items, reading)
        goals = partial(goals_for, reading.column, found=reached)
        earlier = [] if self.nested else list(mapping.earlier_outputs(reading))
        yield 5, self._over(items, goals, earlier)
        if not self.nested and items.own[0].kind in (*LISTS, TEXT) and items.name != "char":
            inner = _Subtask(items.own, reading.column, self.operators, self.budget, reached, True)
            yield from ((share / 3, work) for share, work in inner.racers())
        if kind_of(reading.column) in (NUMBER, TRUTH) and not items.keep:
            yield 2, self._scans(items, goals)
            near = [term for term in items.leaves if term.cost <= 2]
            yield 2, self._plainly(near + earlier[:1], goals, items.cost + 1)

    def _backwards(self, items: Items, reading: Grouping) -> Racers:
        backwards = Grouping([group[::-1] for group in reading.groups], "{0}[::-1]", 4)
        for share, work in self._each(items.backwards(), backwards):
            yield share / 8, work

    def _reach(self, items: Items, reading: Grouping, value: Term) -> None:
        self.found(reading.term(items, value, self.target))

    def _keep(self, items: Items, reading: Grouping, condition: Term) -> None:
        item = Term(items.column, OTHER, 0, items.name)
        self._reach(items.where(condition), reading, item)

    def _filter_and_map(self, items: Items, reading: Grouping) -> Work:
        """Only a condition that keeps the right number of items is worth a search for the map."""
        bank, counts, tried = self._bank(items), list(map(len, reading.groups)), 0
        while bank.level < 6 and tried < _MOST_FILTERS:
            yield from bank.grow()
            for term in bank.drain():
                if term.kind == TRUTH and [sum(term.values[at]) for at in items.slices] == counts:
                    tried += 1
                    for _, work in self._each(items.where(term), reading):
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

    def _over(self, items: Items, goals: Goals, extra: Sequence[Term] = ()) -> Work:
        bank = self._bank(items, extra)
        yield from pursue(bank, goals(bank), items.cost + 1)

    def _scans(self, items: Items, make_goals: Goals) -> Work:
        bank = self._bank(items)
        for _ in range(3):
            yield from bank.grow()
        bank.drain()
        goals = make_goals(bank)
        show(bank.cheapest(NUMBER, 1), goals)
        for state in states.running_values(items, bank):
            bank.add(state)
            yield 50 + 4 * bank.rows + show(bank.drain(), goals)
