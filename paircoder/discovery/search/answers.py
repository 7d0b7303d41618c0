"""Writes out what the schemas find, runs it on every example, and keeps what passes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from paircoder.discovery.examples import same
from paircoder.discovery.search import rivals
from paircoder.discovery.search.bank import Budget
from paircoder.discovery.search.running import Function, function_of
from paircoder.discovery.search.terms import FAULTS, Case, Term, spell
from paircoder.discovery.search.writing import program

RIVAL_MARGIN = 2
"""How much more than the best program a rival may cost."""
_TRIES_PER_COST = 25


class Counterexample(Exception):
    """A program fitted the sample but not this case."""

    def __init__(self, case: Case) -> None:
        self.case = case


class Answer(NamedTuple):
    cost: int
    code: str
    behaviour: list[Any]


class Answers:
    def __init__(self, cases: Sequence[Case], names: Sequence[str], budget: Budget) -> None:
        self.cases = cases
        self.names = names
        self.budget = budget
        self.sample: list[Case] = []
        self.passing: list[Answer] = []
        self._tried: set[str] = set()
        self._tries: Counter[int] = Counter()
        self._probes = rivals.probes(cases[:50])

    def restart(self, sample: list[Case]) -> None:
        self.sample = sample
        self._tries.clear()

    def offer(self, term: Term) -> None:
        if term.cost > self.budget.ceiling or self._tries[term.cost] >= _TRIES_PER_COST:
            return
        try:
            code = program(self.names, term)
        except (SyntaxError, *FAULTS):
            return
        if code in self._tried:
            return
        self._tried.add(code)
        self._tries[term.cost] += 1
        function = function_of(code, self.budget.deadline)
        if any(self._failures(function, self.sample)):
            return
        failure = next(self._failures(function, self.cases), None)
        if failure and (guard := self._guard(failure)):
            code = program(self.names, term, guard)
            function = function_of(code, self.budget.deadline)
            failure = next(self._failures(function, self.cases), None)
        if failure is None:
            self.passing.append(Answer(term.cost, code, rivals.behaviour(function, self._probes)))
            self.budget.ceiling = min(self.budget.ceiling, term.cost + RIVAL_MARGIN)
        elif not self.passing:
            raise Counterexample(failure)

    def best(self, most: int) -> list[str]:
        chosen: list[Answer] = []
        for answer in sorted(self.passing, key=lambda a: (a.cost, a.behaviour.count(...))):
            if answer.cost <= self.budget.ceiling and all(
                rivals.differ(answer.behaviour, other.behaviour) for other in chosen
            ):
                chosen.append(answer)
        return [answer.code for answer in chosen[:most]]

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
        """An empty argument may have an answer of its own, as it often has in people's code."""
        for name, value in zip(self.names, case[0], strict=True):
            if is_blank(value):
                test = f"{name} is None" if value is None else f"not {name}"
                return [f"if {test}:", f"    return {spell(case[1])}"]
        return []


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str | list | tuple | dict) and not value)
