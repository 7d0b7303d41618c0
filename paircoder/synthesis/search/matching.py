"""Goals watch a bank for terms from which a column of outputs can be made."""

from collections import Counter
from collections.abc import Iterator
from operator import eq

from paircoder.synthesis.examples import same
from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.kinds import LISTS, OTHER, TRUTH, kind_of
from paircoder.synthesis.search.terms import Column, Found, Term, built, constant, mask_of

BRANCH_COST = 3


class Goal:
    effort = 8
    """The work of inspecting one term."""
    seen = 0
    """How many terms it has inspected, if it must stop at some number."""

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        self.target = target
        self.bank = bank
        self.found = found
        self.kind = kind_of(target)
        self.whole = all(isinstance(value, int) for value in target)
        self.rows = len(target)
        self.everything = mask_of([True] * self.rows)

    def inspect(self, terms: list[Term]) -> None:
        """Sees each new term once."""

    def review(self) -> Work:
        """Combines what it has seen, after each level of the bank."""
        yield 0

    def answer(self, template: str, extra: int, *parts: Term) -> None:
        cost = extra + sum(part.cost for part in parts)
        if cost <= self.bank.budget.ceiling:
            self.found(Term(self.target, self.kind, cost, template, parts))

    def matches(self, values: Column) -> bool:
        return all(map(same, self.target, values))


class Exact(Goal):
    def inspect(self, terms: list[Term]) -> None:
        first, last = self.target[0], self.target[-1]
        loose = "." in repr(first) or "." in repr(last)
        for term in terms:
            values = term.values
            near = term.kind == self.kind if loose else values[0] == first and values[-1] == last
            if near and not term.fixed and self.matches(values):
                self.found(term)


class Branches(Goal):
    """Covers the rows with terms that are each right on some, chosen by conditions."""

    MOST_SEEN, MOST_CONDITIONS, MOST_BRANCHES = 4000, 400, 40

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        self.conditions: dict[int, Term] = {}
        self.branches: dict[int, Term] = {}
        self.reviewed = 0
        spellings = list(map(repr, target))
        for spelling, times in Counter(spellings).most_common(4):
            if times > 1:
                self._note(constant(target[spellings.index(spelling)], self.rows))

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            if term.kind == TRUTH and len(self.conditions) < self.MOST_CONDITIONS:
                keep_cheaper(self.conditions, mask_of(term.values), term)
            if self.seen < self.MOST_SEEN and self._suits(term.kind):
                self.seen += 1
                self._note(term)

    def review(self) -> Work:
        if self.reviewed == self.seen + len(self.conditions):
            return
        self.reviewed = self.seen + len(self.conditions)
        ranked = sorted(self.branches.items(), key=lambda b: b[1].cost / b[0].bit_count())
        branches = sorted(ranked[: self.MOST_BRANCHES], key=lambda b: b[1].cost)
        steps = list(self._steps(self.everything, branches))
        yield 2 * len(branches) * len(self.conditions)
        for number, (rows, condition, branch) in enumerate(sorted(steps, key=_price)):
            rest = self._cover(self.everything & ~rows, branches, 2 if number < 3 else 0)
            if rest is not None:
                self.answer("{1} if {0} else {2}", BRANCH_COST, condition, branch, rest)
            yield 4 * len(branches) * len(self.conditions) if number < 3 else len(branches)

    def _suits(self, kind: str) -> bool:
        if self.kind == OTHER:
            return True
        return kind == self.kind or (kind in LISTS and self.kind in LISTS)

    def _note(self, term: Term) -> None:
        right = mask_of(map(same if self.kind == OTHER else eq, self.target, term.values))
        # A branch for a single row would be an entry of a lookup table.
        if right.bit_count() > 1 and right != self.everything:
            keep_cheaper(self.branches, right, term)

    def _steps(
        self, rows: int, branches: list[tuple[int, Term]]
    ) -> Iterator[tuple[int, Term, Term]]:
        for holds, condition in self.conditions.items():
            taken = holds & rows
            if taken.bit_count() > 1 and (rows & ~taken).bit_count() > 1:
                for right, branch in branches:
                    if not taken & ~right:
                        yield taken, condition, branch
                        break

    def _cover(self, rows: int, branches: list[tuple[int, Term]], depth: int) -> Term | None:
        for right, branch in branches:
            if not rows & ~right:
                return branch
        step = min(self._steps(rows, branches), key=_price, default=None) if depth else None
        rest = self._cover(rows & ~step[0], branches, depth - 1) if step else None
        if step is None or rest is None:
            return None
        return built("{1} if {0} else {2}", BRANCH_COST, self.target, step[1], step[2], rest)


def keep_cheaper(terms: dict[int, Term], mask: int, term: Term) -> None:
    if mask not in terms or term.cost < terms[mask].cost:
        terms[mask] = term


def _price(step: tuple[int, Term, Term]) -> float:
    rows, condition, branch = step
    return (condition.cost + branch.cost) / rows.bit_count()
