"""Goals for outputs that take few values: tests with fitted constants, and bands."""

import math
from itertools import compress, groupby, pairwise

from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.kinds import FAULTS, NUMBER, TEXT, TRUTH
from paircoder.synthesis.search.matching import Goal, keep_cheaper
from paircoder.synthesis.search.terms import Column, Found, Term, cost_of, mask_of, spell


class Conditions(Goal):
    """A comparison with a fitted constant, or two conditions joined."""

    MOST_NUMBERS, MOST_CLAUSES = 30_000, 150

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        self.holds = mask_of(target)
        self.opposite = tuple(not value for value in target)
        self.necessary: dict[int, Term] = {}
        self.sufficient: dict[int, Term] = {}

    def inspect(self, terms: list[Term]) -> None:
        if self.holds in (0, self.everything):
            return
        for term in terms:
            if term.kind == TRUTH:
                self._clause(term)
            elif term.kind in (NUMBER, TEXT) and self.seen < self.MOST_NUMBERS:
                self.seen += 1
                try:
                    self._compare(term)
                except FAULTS:
                    continue

    def review(self) -> Work:
        for word, clauses in (("and", self.necessary), ("or", self.sufficient)):
            cheapest = sorted(clauses.items(), key=lambda c: c[1].cost)[: self.MOST_CLAUSES]
            for place, (one, first) in enumerate(cheapest):
                for other, second in cheapest[:place]:
                    if (one & other if word == "and" else one | other) == self.holds:
                        self.answer(f"{{0}} {word} {{1}}", 2, second, first)
            yield len(cheapest) ** 2

    def _clause(self, term: Term) -> None:
        mask = mask_of(term.values)
        if mask == self.everything ^ self.holds:
            self.answer("not {0}", 1, term)
        elif mask != self.holds and not self.holds & ~mask:
            keep_cheaper(self.necessary, mask, term)
        elif mask != self.holds and not mask & ~self.holds:
            keep_cheaper(self.sufficient, mask, term)

    def _compare(self, term: Term) -> None:
        yes, no = set(compress(term.values, self.target)), set(compress(term.values, self.opposite))
        if not yes.isdisjoint(no):
            return
        for sign, these, others, rows in (
            ("==", yes, no, self.target),
            ("!=", no, yes, self.opposite),
        ):
            first = next(iter(these))
            if len(these) == 1 and sum(rows) > 1:
                self.answer(f"{{0}} {sign} {spell(first)}", 1 + cost_of(first), term)
            elif all(isinstance(value, int) for value in these) and len(these) > 1:
                self._divisible(term, sign, these, others)
        if term.kind == NUMBER:
            self._threshold(term, yes, no)

    def _divisible(self, term: Term, sign: str, these: set[int], others: set[int]) -> None:
        first = min(these)
        step = math.gcd(*(value - first for value in these))
        for modulus in (k for k in (*range(2, 13), step) if step % k == 0):
            rest = first % modulus
            if all(value % modulus != rest for value in others):
                extra = 1 + cost_of(modulus) + (1 + cost_of(rest) if rest else 0)
                self.answer(f"{{0}} % {modulus} {sign} {rest}", extra, term)

    def _threshold(self, term: Term, yes: set[float], no: set[float]) -> None:
        if min(yes) > max(no):
            bound = roundest(max(no), min(yes))
            self.answer(f"{{0}} {'>' if bound in no else '>='} {bound}", 1 + cost_of(bound), term)
        elif max(yes) < min(no):
            bound = roundest(max(yes), min(no))
            self.answer(f"{{0}} {'<=' if bound in yes else '<'} {bound}", 1 + cost_of(bound), term)
        elif len(yes) > 2 and not any(min(yes) < value < max(yes) for value in no):
            low = roundest(max(value for value in no if value < min(yes)), min(yes), above=True)
            high = -roundest(-min(value for value in no if value > max(yes)), -max(yes), above=True)
            self.answer(f"{low} <= {{0}} <= {high}", 3 + cost_of(low) + cost_of(high), term)


class Bands(Goal):
    """A label for each range of one number, as with grades."""

    MOST = 200

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            if term.kind == NUMBER and self.seen < self.MOST:
                self.seen += 1
                self._try(term)

    def _try(self, term: Term) -> None:
        order = sorted(range(self.rows), key=term.values.__getitem__)
        bands = [
            (label, [term.values[row] for row in rows])
            for label, rows in groupby(order, key=self.target.__getitem__)
        ]
        if len(bands) != len(set(self.target)) or 2 * len(bands) > len(set(term.values)):
            return
        template, extra = "", cost_of(bands[-1][0])
        for (label, lower), (_, upper) in pairwise(bands):
            if lower[-1] >= upper[0]:
                return
            bound = roundest(lower[-1], upper[0])
            template += f"{spell(label)} if {{0}} {'<=' if bound in lower else '<'} {bound} else "
            extra += 1 + cost_of(label) + cost_of(bound)
        self.answer(template + spell(bands[-1][0]), extra, term)


def roundest(low: float, high: float, above: bool = False) -> float:
    """The number that a person would have chosen as the boundary between two others."""
    for step in (10**12, 10**6, 1000, 100, 50, 10, 5, 1, 0.5, 0.1, 0.01):
        middle = round(round((low + high) / 2 / step) * step, 2)
        for bound in (middle, round(high // step * step, 2)):
            if low < bound <= high or (bound == low and not above and step > 1):
                return int(bound) if bound == int(bound) else bound
    return high
