"""Finds rules from a row's cells to one cell, in the manner of Flash Fill (Gulwani, 2011).

An output is pieces one after another (`joining`): constants, text cut out of a cell (`cuts`),
dates (`moments`), and the results of decimal arithmetic (`amounts`, `numerals`). Different kinds of
row may have different rules (`conditions`). Expressions that agree on the examples are kept apart
if they differ on other rows, which is where rivals come from. The work is bounded by counts.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, product
from typing import Any, NamedTuple

from paircoder.synthesis.cells import amounts, conditions, cuts, moments, writing
from paircoder.synthesis.cells.expressions import FAILED, Expression, distinct, failure_cost, price
from paircoder.synthesis.cells.joining import Joining
from paircoder.synthesis.cells.numerals import exponents, numerals
from paircoder.synthesis.search.terms import Case, Column, cost_of

Row = tuple[Any, ...]
Group = frozenset[int]
"""Some of the examples, by their places."""
_LONGEST_CELL, _MOST_ROWS, _MOST_MADE_UP = 600, 30, 12
_BRANCH_COST, _LONE_COST, _MOST_BRANCHES, _MOST_SPLITS, _MOST_GROUPS = 1.5, 1.5, 4, 4, 70
_NONE, _MOST_FORMULAS = 1e9, 300


class Rule(NamedTuple):
    cost: float
    branches: tuple[writing.Branch, ...]
    elsewhere: Column


def suits(cases: Sequence[Case]) -> bool:
    """Whether the arguments and the outputs are all that a cell could hold."""
    return all(
        arguments and type(output) in (str, int, float) and all(map(is_cell, (*arguments, output)))
        for arguments, output in cases
    )


def is_cell(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_CELL
    return value is None or (isinstance(value, int | float) and abs(value) < 1e20)


class Learner:
    """For a few examples. `rows` have no output yet, and `made_up` ones are not the user's."""

    def __init__(
        self,
        names: Sequence[str],
        cases: Sequence[Case],
        rows: Sequence[Row],
        made_up: Sequence[Row],
        places: int | None,
    ) -> None:
        self._names, self._places = names, places
        self._outputs = [output for _, output in cases]
        self._rows = min(len(rows), _MOST_ROWS)
        others = [*rows[:_MOST_ROWS], *made_up[:_MOST_MADE_UP]]
        self._arguments = [
            Expression(
                name,
                1,
                (),
                tuple(given[n] for given, _ in cases),
                tuple(row[n] for row in others),
                self._rows,
            )
            for n, name in enumerate(names)
        ]
        self._cells = [
            each
            if all(isinstance(value, str) for value in (*each.values, *each.elsewhere))
            else each.then("str({0})", 0.1)
            for each in self._arguments
        ]
        self._moments = [
            moment
            for n, cell in enumerate(self._cells)
            if float not in map(type, self._arguments[n].values)
            for moment in moments.moments_in(cell, [row[n] for row in rows])
        ]
        found = chain.from_iterable(map(amounts.amounts_in, self._cells))
        self._amounts = sorted(found, key=lambda each: each.cost)
        self._solved: dict[Group, list[Rule]] = {}
        self._formulas: dict[tuple[object, ...], list[Expression]] = {}

    def programs(self, group: Group, enough: float) -> list[tuple[float, str]]:
        """Those that fit this group of the examples, with their costs.

        Conditions are tried unless a rule without any costs less than `enough`.
        """
        rules = self._straight(group)
        if min((each.cost for each in rules), default=_NONE) >= enough:
            rules = [*rules, *self._branching(group, _MOST_BRANCHES - 1)]
        return [
            (each.cost, writing.program(self._names, each.branches))
            for each in self._best(rules, 16)
        ]

    @functools.cached_property
    def _pieces(self) -> cuts.Pieces:
        texts = list(map(str, self._outputs))
        pieces = cuts.pieces_of(self._cells, texts)
        counts = [each for each in self._amounts if each.cost < 2]
        others = [*moments.written(self._moments, counts, texts), *exponents(counts, texts)]
        for values, alike in cuts.finished(others, texts).items():
            pieces[values] += alike
        return pieces

    @functools.cached_property
    def _sources(self) -> tuple[list[Expression], list[Expression]]:
        fields = [each.then("Decimal({0})", 0.1) for each in moments.fields_of(self._moments)]
        return [*self._amounts[:20], *fields[:30]], list(amounts.combined(self._amounts))

    @functools.cached_property
    def _conditions(self) -> list[Expression]:
        tests = [each.then("{0} is None", 0.5) for each in self._arguments]
        tests += [each.then("{0} is not None", 1) for each in self._moments if each.own_cost < 2]
        tests += [each.then("{0}.weekday() > 4", 1.5) for each in self._moments]
        tests += chain.from_iterable(conditions.on_text(each) for each in self._cells)
        hours = [each for each in self._sources[0] if each.parts[0].template == "{0}.hour"]
        tests += conditions.on_numbers([e for e in self._amounts if e.cost < 2][:6] + hours[:1])
        return [each for each in tests if True in each.values and False in each.values]

    def _solve(self, targets: amounts.Targets, places: int | None) -> list[Expression]:
        if (key := (*targets.items(), places)) not in self._formulas:
            may = len(self._formulas) < _MOST_FORMULAS
            self._formulas[key] = amounts.formulas(targets, *self._sources, places) if may else []
        return self._formulas[key]

    def _straight(self, group: Group) -> list[Rule]:
        """The rules with no condition."""
        if group not in self._solved:
            is_hopeless = any(not rules and part <= group for part, rules in self._solved.items())
            results = (
                () if is_hopeless else self._results({n: self._outputs[n] for n in sorted(group)})
            )
            self._solved[group] = [Rule(price(e.nodes), ((None, e),), e.elsewhere) for e in results]
        return self._solved[group]

    def _results(self, outputs: dict[int, Any]) -> Iterator[Expression]:
        types, first = set(map(type, outputs.values())), next(iter(outputs.values()))
        if len(set(outputs.values())) == 1 and (first == "" or str not in types):
            yield self._cells[0].constant(first, cost_of(first))
        if types in ({str}, {int}):
            texts = {row: str(output) for row, output in outputs.items()}
            solve = functools.partial(numerals, solve=self._solve)
            joined = Joining(
                texts, self._cells, self._pieces, solve if str in types else lambda _: ()
            )
            for each in joined.best():
                yield each if str in types else each.then("int({0})", 0.5 + len(each.parts) // 2)
        if str not in types:
            targets = {row: Decimal(str(output)) for row, output in outputs.items()}
            for each in self._solve(targets, self._places):
                is_whole = (
                    types == {int}
                    and (each.noun == "rounded" or "date" in {e.noun for e in each.nodes})
                    and all(value % 1 == 0 for value in each.everywhere)
                )
                # Plain arithmetic reads better as the general search writes it.
                yield each.then("int({0})" if is_whole else "float({0})", 0.3 if each.noun else 1.2)

    def _branching(self, group: Group, depth: int) -> list[Rule]:
        """A condition takes some of the examples, and the rest are explained after it."""
        splits = defaultdict(list)
        for test in self._conditions:
            if all(test.values[row] is not FAILED for row in group):
                holds = frozenset(row for row in group if test.values[row])
                if holds and holds != group:
                    splits[holds].append(test)
                    splits[group - holds].append(test.then("not {0}", 0.1))
        cheapest = sorted(splits, key=lambda part: min(each.cost for each in splits[part]))
        usable = [
            part
            for part in cheapest[:24]
            if (part in self._solved or len(self._solved) < _MOST_GROUPS) and self._straight(part)
        ]
        usable.sort(
            key=lambda p: (splits[p][0].cost + min(r.cost for r in self._solved[p])) / len(p)
        )
        rules: list[Rule] = []
        for rank, part in enumerate(usable):
            rest = group - part
            later = self._straight(rest) if rank < 3 * _MOST_SPLITS else []
            if not later and depth > 1 and rank < _MOST_SPLITS // (_MOST_BRANCHES - depth):
                later = self._branching(rest, depth - 1)
            choices = product(
                distinct(splits[part], 4), self._best(self._solved[part], 5), self._best(later, 5)
            )
            lone = (len(part) == 1) + (len(rest) == 1)
            rules += (_branched(*each, lone) for each in islice(choices, 100))
        return self._best(rules, 16)

    def _best(self, rules: Sequence[Rule], most: int) -> list[Rule]:
        kept: dict[Column, Rule] = {}
        for rule in sorted(rules, key=lambda r: r.cost + failure_cost(r.elsewhere, self._rows)):
            kept.setdefault(rule.elsewhere, rule)
        return list(kept.values())[:most]


def _branched(test: Expression, then: Rule, otherwise: Rule, lone: int) -> Rule:
    """A branch that only one example takes has little to show for itself."""
    rows = zip(test.elsewhere, then.elsewhere, otherwise.elsewhere, strict=True)
    elsewhere = tuple(FAILED if holds is FAILED else a if holds else b for holds, a, b in rows)
    cost = test.cost - 1 + then.cost + otherwise.cost + _BRANCH_COST + _LONE_COST * lone
    return Rule(cost, ((test, then.branches[0][1]), *otherwise.branches), elsewhere)
