"""Goals for numbers, which work backwards from the outputs and fit constants to them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from operator import add, floordiv, mod, mul, sub, truediv

from paircoder.synthesis.search.bank import Bank, Work
from paircoder.synthesis.search.kinds import FAULTS, NUMBER
from paircoder.synthesis.search.matching import Goal
from paircoder.synthesis.search.terms import Column, Found, Term, cost_of


class Halves(Goal):
    """Given one operand of the last operation, the outputs tell what the other must be."""

    MOST = 1200

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        self.wanted: dict[Column, tuple[str, Term]] = {}
        self.early: dict[Column, Term] = {}

    def inspect(self, terms: list[Term]) -> None:
        for term in terms:
            if term.kind != NUMBER:
                continue
            key = self._key(term.values)
            if key in self.wanted:
                self.answer(self.wanted[key][0], 1, self.wanted[key][1], term)
            if len(self.early) < self.MOST or term.cost <= 4:
                self.early.setdefault(key, term)
                with suppress(*FAULTS):
                    self._want_partners(term)

    def _want_partners(self, term: Term) -> None:
        for template, values in self._partners(term.values):
            key = self._key(values)
            if key not in self.wanted or term.cost < self.wanted[key][1].cost:
                self.wanted[key] = (template, term)
            if key in self.early:
                self.answer(template, 1, term, self.early[key])

    def _partners(self, values: Column) -> Iterator[tuple[str, Column]]:
        yield "{0} + {1}", tuple(map(sub, self.target, values))
        yield "{1} - {0}", tuple(map(add, self.target, values))
        yield "{0} - {1}", tuple(map(sub, values, self.target))
        if not self.whole:
            yield "{1} / {0}", tuple(map(mul, self.target, values))
            yield "{0} * {1}", tuple(map(truediv, self.target, values))
            yield "{0} / {1}", tuple(map(truediv, values, self.target))
        elif not any(map(mod, self.target, values)):
            yield "{0} * {1}", tuple(map(floordiv, self.target, values))

    def _key(self, values: Column) -> Column:
        return values if self.whole else tuple([round(value, 5) for value in values])


class Scaled(Goal):
    """One term, scaled and shifted, divided, reduced, clamped or rounded by fitted constants."""

    MOST_THOROUGH = 4000

    def __init__(self, target: Column, bank: Bank, found: Found) -> None:
        super().__init__(target, bank, found)
        order = sorted(range(self.rows), key=target.__getitem__)
        self.low, self.middle, self.high = order[0], order[self.rows // 2], order[-1]
        self.places = next((n for n in range(5) if all(round(v, n) == v for v in target)), None)

    def inspect(self, terms: list[Term]) -> None:
        if self.target[self.low] == self.target[self.high]:
            return
        for term in terms:
            if term.kind == NUMBER and term.values[self.low] != term.values[self.high]:
                self.seen += 1
                try:
                    self._line(term)
                    if self.seen < self.MOST_THOROUGH:
                        self._clamp(term)
                        self._rounded(term)
                        self._quotient(term)
                    self._remainder(term)
                except FAULTS:
                    continue

    def _line(self, term: Term) -> None:
        x, y, low = term.values, self.target, self.low
        rise, run = y[self.high] - y[low], x[self.high] - x[low]
        off_line = rise * (x[self.middle] - x[low]) - run * (y[self.middle] - y[low])
        if abs(off_line) <= 1e-6 * abs(run):
            slope = rise / run
            if formula := linear([slope, y[low] - slope * x[low]], [term], self):
                self.answer(*formula, term)

    def _remainder(self, term: Term) -> None:
        x, y, least, most = term.values, self.target, self.target[self.low], self.target[self.high]
        if not self.whole or least < 0:
            return
        gap = x[0] - y[0]
        hint = math.gcd(x[-1] - y[-1] - gap, x[self.high] - most - gap, x[self.low] - least - gap)
        if 0 < hint <= most - least:
            return
        period = math.gcd(*(a - b - gap for a, b in zip(x, y, strict=True)))
        if (modulus := math.gcd(period, gap)) > most:
            self.answer(f"{{0}} % {modulus}", 1 + cost_of(modulus), term)
            return
        # Clocks, calendars and alphabets wrap round from somewhere other than zero.
        for start in (0, 1, ord("A"), ord("a")) if period > 1 else ():
            if start <= least and most < start + period:
                shift = (-gap - start) % period
                shift -= period if shift > period / 2 else 0
                top = f"({{0}} {'+-'[shift < 0]} {abs(shift)})" if shift else "{0}"
                extra = 2 + cost_of(period) + cost_of(shift) + 2 * bool(start)
                self.answer(f"{top} % {period}" + (f" + {start}" if start else ""), extra, term)

    def _quotient(self, term: Term) -> None:
        x, y = term.values, self.target
        if not self.whole or y[self.high] <= 0:
            return
        most = int(x[self.high] // y[self.high])
        least = max(2, int(x[self.high] // (y[self.high] + 1)))
        for divisor in {most, least, least + 1, *(k for k in (10, 60, 100, 1000) if least <= k)}:
            shifts = {0: "{0}", divisor - 1: f"({{0}} + {divisor - 1})"} if divisor > 1 else {}
            for shift, top in shifts.items():
                if all((a + shift) // divisor == b for a, b in zip(x, y, strict=True)):
                    self.answer(f"{top} // {divisor}", 2 + bool(shift) + cost_of(divisor), term)

    def _clamp(self, term: Term) -> None:
        x, least, most = term.values, self.target[self.low], self.target[self.high]
        if all(min(max(a, least), most) == b for a, b in zip(x, self.target, strict=True)):
            template, extra = "{0}", 0
            for name, bound, beyond in (("max", least, min(x)), ("min", most, max(x))):
                if beyond != bound:
                    template, extra = f"{name}({template}, {bound})", extra + 2 + cost_of(bound)
            self.answer(template, extra, term)

    def _rounded(self, term: Term) -> None:
        """Rounding hides a factor, so the shortest decimals near the ratio are tried."""
        if self.places is None:
            return
        x, y = term.values, self.target
        ratio = y[self.high] / x[self.high]
        if abs(x[self.middle] * ratio - y[self.middle]) > 2 * 10**-self.places:
            return
        places = "" if self.whole else f", {self.places}"
        scalings = [("{0}", 1.0, 0)]
        # With a long enough constant, any nearly proportional term would fit.
        for digits in range(1, 7 if term.cost == 1 else 4):
            factor, divisor = (_plain(float(f"{r:.{digits}g}")) for r in (ratio, 1 / ratio))
            scalings.append((f"{{0}} * {factor}", factor, 1 + cost_of(factor)))
            scalings.append((f"{{0}} / {divisor}", 1 / divisor, 1 + cost_of(divisor)))
        for template, factor, extra in scalings:
            if all(round(a * factor, self.places) == b for a, b in zip(x, y, strict=True)):
                self.answer(f"round({template}{places})", 2 + extra, term)


class Linear(Goal):
    """A weighted sum of a few cheap terms, with the weights solved for."""

    def review(self) -> Work:
        if self.bank.level not in (1, 2, 3, 4):
            return
        terms = [term for term in self.bank.cheapest(NUMBER, self.bank.level) if not term.fixed]
        pools = {2: 10, 3: 8, 4: 6} if self.bank.level < 4 else {2: 30, 3: 12}
        for count, pool in pools.items():
            for chosen in combinations(terms[:pool], count) if self.rows > count + 1 else ():
                with suppress(*FAULTS):
                    columns = [*(term.values for term in chosen), (1,) * self.rows]
                    weights = _solve(columns, self.target)
                    if weights and (formula := linear(weights, chosen, self)):
                        self.answer(*formula, *chosen)
                yield 200 * count


def linear(weights: Sequence[float], terms: Sequence[Term], goal: Goal) -> tuple[str, int] | None:
    """The template and cost of a weighted sum that meets the goal. The last weight is an offset."""
    for divisor in (1, 2, 3, 4, 6, 9, 12, 60, 3600):
        tidy = [_plain(round(weight * divisor, 6)) for weight in weights]
        if all(tidy[:-1]) and all(isinstance(w, int) or len(repr(w)) < 8 for w in tidy):
            if goal.whole and any(isinstance(w, float) for w in tidy):
                continue
            rows = zip(*(term.values for term in terms), (1,) * goal.rows, strict=True)
            sums = (sum(map(mul, tidy, row)) for row in rows)
            if goal.matches(tuple(s if divisor == 1 else s / divisor for s in sums)):
                inexact = goal.whole and any(type(v) is float for t in terms for v in t.values)
                template, cost = _sum_template(tidy, divisor, "//" if goal.whole > inexact else "/")
                return f"round({template})" if inexact else template, cost
    return None


def _sum_template(weights: Sequence[float], divisor: int, division: str) -> tuple[str, int]:
    *slopes, offset = weights
    addends = [
        (w < 0, f"{{{place}}}" if abs(w) == 1 else f"{abs(w)} * {{{place}}}")
        for place, w in enumerate(slopes)
    ]
    addends += [(offset < 0, str(abs(offset)))] if offset else []
    addends.sort(key=lambda addend: addend[0])
    signed = " ".join(f"{'-' if minus else '+'} {code}" for minus, code in addends)
    template = f"-{signed[2:]}" if addends[0][0] else signed[2:]
    extra = len(addends) - 1 + addends[0][0] + (cost_of(abs(offset)) if offset else 0)
    extra += sum(1 + cost_of(abs(w)) for w in slopes if abs(w) != 1)
    if divisor == 1:
        return template, extra
    top = f"({template})" if len(addends) > 1 else template
    return f"{top} {division} {divisor}", extra + 1 + cost_of(divisor)


def _solve(columns: Sequence[Column], target: Column) -> list[float] | None:
    """Gauss-Jordan elimination, row by row, which stops at the first contradiction."""
    pivots: dict[int, list[float]] = {}
    for given in zip(*columns, target, strict=True):
        row = [float(value) for value in given]
        for place, pivot in pivots.items():
            row = [a - row[place] * b for a, b in zip(row, pivot, strict=True)]
        lead = max(range(len(columns)), key=lambda place: abs(row[place]))
        if abs(row[lead]) > 1e-7:
            row = [value / row[lead] for value in row]
            for place, pivot in pivots.items():
                pivots[place] = [a - pivot[lead] * b for a, b in zip(pivot, row, strict=True)]
            pivots[lead] = row
        elif abs(row[-1]) > 1e-4:
            return None
    if len(pivots) < len(columns):
        return None
    return [pivots[place][-1] for place in range(len(columns))]


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number
