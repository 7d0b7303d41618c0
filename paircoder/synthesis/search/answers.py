"""Writes out what the schemas find, runs it on every example, and keeps what passes."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from paircoder.synthesis.examples import same
from paircoder.synthesis.search.bank import Quota
from paircoder.synthesis.search.kinds import FAULTS, NUMBER
from paircoder.synthesis.search.running import Function, function_of
from paircoder.synthesis.search.terms import Case, Term, spell
from paircoder.synthesis.search.writing import program

RIVAL_MARGIN = 2
"""How much more than the best program a rival may cost."""
_TRIES_PER_COST, _IDLE_COST = 25, 3


class Counterexample(Exception):
    """A program fitted the sample but not this case."""

    def __init__(self, case: Case) -> None:
        self.case = case


class Solution(NamedTuple):
    cost: int
    code: str


class Solutions:
    def __init__(self, cases: Sequence[Case], names: Sequence[str], budget: Quota) -> None:
        self.cases = cases
        self.names = names
        self.budget = budget
        self.sample: list[Case] = []
        self.passing: list[Solution] = []
        self._originals: list[tuple[Term, list[Term]]] = []
        self._tried: set[str] = set()
        self._tries: Counter[int] = Counter()

    def restart(self, sample: list[Case]) -> None:
        self.sample = sample
        self._tries.clear()

    def offer(self, term: Term) -> None:
        if term.cost <= self.budget.ceiling and self._tries[term.cost] < _TRIES_PER_COST:
            self._tries[term.cost] += 1
            if terms := self._try(term, term.cost, {}):
                self._originals.append((term, terms))
                if len(self._originals) == 1:
                    self.vary()

    def vary(self) -> None:
        """Swaps each term of the best programs for its equivalents, which may reuse work."""
        for whole, terms in sorted(self._originals, key=lambda each: each[0].cost)[:3]:
            for term in terms:
                for twin in term.twins:
                    inside = set(_within(twin))
                    shared = inside.intersection(terms).difference(_within(term))
                    reuses = any(each.parts and each.cost > 1 for each in shared)
                    if term not in inside:
                        self._try(whole, whole.cost + twin.cost - term.cost - reuses, {term: twin})

    def _try(self, term: Term, cost: int, swaps: dict[Term, Term]) -> list[Term]:
        """The terms of the program, if it is new and passes."""
        try:
            code, terms = program(self.names, term, swaps)
            idle = sum(map(_is_idle, terms)) + len(re.findall(r"for _ in (?!range)", code))
            cost += _unused(code) + _IDLE_COST * idle
            if code in self._tried or cost > self.budget.ceiling:
                return []
            self._tried.add(code)
            function = function_of(code, self.budget.check)
        except (SyntaxError, *FAULTS):
            return []
        if any(self._failures(function, self.sample)):
            return []
        failure = next(self._failures(function, self.cases), None)
        if failure and (guard := self._guard(failure)):
            code, _ = program(self.names, term, swaps, guard)
            function = function_of(code, self.budget.check)
            failure = next(self._failures(function, self.cases), None)
        if failure and not self.passing:
            raise Counterexample(failure)
        if failure:
            return []
        self.passing.append(Solution(cost, code))
        self.budget.ceiling = min(self.budget.ceiling, cost + RIVAL_MARGIN)
        return terms

    def best(self) -> list[tuple[int, str]]:
        return [each for each in self.passing if each.cost <= self.budget.ceiling]

    def _failures(self, function: Function, cases: Sequence[Case]) -> Iterator[Case]:
        for case in cases:
            self.budget.check()
            try:
                right = same(case[1], function(*case[0]))
            except (NameError, *FAULTS):
                right = False
            if not right:
                yield case

    def _guard(self, case: Case) -> list[str]:
        """Gives an empty argument a special case, as people's code often does."""
        for name, value in zip(self.names, case[0], strict=True):
            if is_blank(value):
                test = f"{name} is None" if value is None else f"not {name}"
                return [f"if {test}:", f"    return {spell(case[1])}"]
        return []


def _within(term: Term) -> Iterator[Term]:
    yield term
    for part in term.parts:
        yield from _within(part)


def _is_idle(term: Term) -> bool:
    """A number that is worked out from an argument, yet is the same in every example."""
    is_derived = term.kind == NUMBER and bool(term.parts)
    return is_derived and term.values.count(term.values[0]) == len(term.values) > 2


def _unused(code: str) -> int:
    """A rule that ignores some of what it is given is more often a coincidence."""
    nodes = list(ast.walk(ast.parse(code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {name.id for name in names if isinstance(name.ctx, ast.Store)} - {"_"}
    return min(3, len(bound - {name.id for name in names if isinstance(name.ctx, ast.Load)}))


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | dict) and not value)
