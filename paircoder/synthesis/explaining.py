"""Finds the programs that best explain some examples, with no model.

Two searches propose programs: `cells` for what a spreadsheet holds, and `search` for any value.
Here they are ranked, by their cost and by what they make of the rows that have no output yet.
"""

import functools
import math
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations
from operator import sub
from typing import Any, NamedTuple

from paircoder.synthesis import cells
from paircoder.synthesis.examples import Example, most_slips, same, value_of
from paircoder.synthesis.likeness import Likeness, traits, varied
from paircoder.synthesis.probes import boundaries, probes
from paircoder.synthesis.search import search, without_repeats
from paircoder.synthesis.search.arguments import names_for
from paircoder.synthesis.search.bank import Quota
from paircoder.synthesis.search.evidence import affordable
from paircoder.synthesis.search.kinds import FAULTS
from paircoder.synthesis.search.running import function_of
from paircoder.synthesis.search.terms import Case, size_of

_MOST_ROWS = 300
_SAMPLE, _MOST_ROUNDS, _MOST_JUDGED, _MOST_PROGRAMS = 8, 4, 30, 5
_RIVAL_MARGIN, _FREE_MARGIN = 1.1, 2
"""How much worse than the best a rival may be: on the user's rows, and where there are none."""
_BENEFIT_FOR_CELLS = 5
_PLAIN_COST = 9
"""No rule with a condition, or with a slip, costs much less."""
_WORK, _WORK_IF_CLEAR = 20_000, 1_000_000
"""What the general search may spend on beating a rule for cells."""
_SLIP_COSTS = {"typo": 3, "other": 7, "checked": 6}
_CONTRIVED = 5
"""How much more than a rule with a slip a program must cost, to give way to that."""
_SHARE_FOR_SLIPS, _SECONDS_TO_TRY = 0.2, 1


@dataclass(frozen=True)
class Clues:
    """What is known besides the examples."""

    rows: Sequence[tuple[Any, ...]] = ()
    """Inputs that have no output yet."""
    places: int | None = None
    """The decimals with which every output is written."""
    slips: bool = False
    """A program may miss an example or two."""
    checked: Collection[str] = ()
    """The `repr` of the arguments of each example that a person has looked at again."""


class Explanation(NamedTuple):
    programs: list[str]
    """The most plausible first. Each of the others differs from it on some input."""
    out_of_time: bool


class _Program(NamedTuple):
    cost: float
    code: str
    misses: tuple[int, ...]


def explain(
    examples: Sequence[Case], seconds: float = 5, clues: Clues | None = None
) -> Explanation:
    """`seconds` is processor time. There is no program if nothing plausible fits."""
    started, cases = time.thread_time(), without_repeats(examples)
    if not cases or seconds <= 0:
        return Explanation([], bool(cases))
    judge = _Judge(cases, clues or Clues())
    found = judge.from_cells() if cells.suits(cases) else []
    bound = min((each.cost for each in found), default=math.inf)
    is_plain = any(each.cost == bound and not _branches(each.code) for each in found)
    is_clear = is_plain and affordable(cases) - bound >= _PLAIN_COST
    work = min(_WORK * bound**2, _WORK_IF_CLEAR if is_clear else math.inf)
    # Python's `round` goes to the even digit of a binary fraction, and a spreadsheet does not.
    general = [
        _Program(cost, code, ())
        for cost, code in search(cases, seconds, bound + _FREE_MARGIN, work)
        if not (found and "round(" in code)
    ]
    out_of_time = time.thread_time() - started > 0.9 * seconds
    if not found:  # a contrived program may explain a slip too
        bound = min((each.cost - _CONTRIVED for each in general), default=math.inf)
        found = list(judge.around_slips(seconds * _SHARE_FOR_SLIPS, bound))
    found += general
    return Explanation(judge.best(found)[:_MOST_PROGRAMS], out_of_time)


class _Judge:
    def __init__(self, cases: list[Case], clues: Clues) -> None:
        self._cases, self._clues = cases, clues
        self._rows = varied(clues.rows, _MOST_ROWS)
        self._allowed = most_slips(len(cases)) * clues.slips
        self._made_up: list[tuple[Any, ...]] = []
        with suppress(*FAULTS):
            like = [Example.of(*case) for case in cases[:50] if size_of(case) < 500]
            inputs = [*boundaries(like), *probes(like, 0, 40)]
            self._made_up = [tuple(map(value_of, each)) for each in inputs]

    def from_cells(self) -> list[_Program]:
        """Learns from a few examples, and again with any that the best rule then gets wrong."""
        cases, limit = self._cases, affordable(self._cases) + _BENEFIT_FOR_CELLS
        names = names_for(list(zip(*(arguments for arguments, _ in cases), strict=True)))
        rows = [row for row in self._rows if all(map(cells.is_cell, row))]
        places = {case[0]: place for place, case in enumerate(cases)}
        sample = sorted(places[each] for each in varied(places, _SAMPLE))
        found: list[_Program] = []
        for _ in range(_MOST_ROUNDS):
            chosen = [cases[place] for place in sample]
            learner = cells.Learner(names, chosen, rows, self._made_up, self._clues.places)
            tried = [
                self._tried(*each) for each in self._learnt(learner, chosen) if each[0] <= limit
            ]
            found += [each for each in tried if len(each.misses) <= self._allowed]
            best = min(tried, key=lambda each: each.cost, default=None)
            if not best or not (new := [place for place in best.misses if place not in sample]):
                break
            sample += new[:: len(new) // 3 + 1]
        return found

    def _learnt(self, learner: cells.Learner, cases: list[Case]) -> list[tuple[float, str]]:
        whole = frozenset(range(len(cases)))
        enough = max(_PLAIN_COST, min(affordable(cases) / 4, 30))
        found = learner.programs(whole, enough)
        is_plain = any(not _branches(code) and cost < enough for cost, code in found)
        # Without one example, without two, and then with a condition.
        for left_out, cheap in () if is_plain else ((1, math.inf), (2, math.inf), (1, enough)):
            groups = combinations(whole, left_out) if left_out <= self._allowed else ()
            near = [
                each for group in groups for each in learner.programs(whole - set(group), cheap)
            ]
            if near:
                return found + sorted(near)[:_MOST_JUDGED]
        return found

    def around_slips(self, seconds: float, bound: float) -> Iterator[_Program]:
        """Leaves out each third of the examples in turn."""
        dearest = bound - _SLIP_COSTS["typo"]
        for third in range(3) if self._allowed and dearest > 0 else ():
            rest = [case for place, case in enumerate(self._cases) if place % 3 != third]
            for cost, code in search(rest, seconds, dearest):
                # It must also explain some of what it was not made from, and with room to spare.
                program = self._tried(cost, code)
                kept = [case for n, case in enumerate(self._cases) if n not in program.misses]
                is_plain = cost <= affordable(kept) - 2 and program.cost <= bound
                if len(program.misses) <= self._allowed and is_plain:
                    yield program

    def _tried(self, cost: float, code: str) -> _Program:
        misses = []
        results = _results(code, [arguments for arguments, _ in self._cases])
        for place, ((arguments, output), result) in enumerate(
            zip(self._cases, results, strict=True)
        ):
            if not same(output, result):
                misses.append(place)
                is_typo = (
                    result is not ...
                    and SequenceMatcher(None, str(output)[:200], str(result)[:200]).ratio() >= 0.6
                )
                cost += _SLIP_COSTS["typo" if is_typo else "other"]
                cost += _SLIP_COSTS["checked"] * (repr(arguments) in self._clues.checked)
                if len(misses) > _SAMPLE:
                    break
        return _Program(cost, code, tuple(misses))

    def best(self, found: list[_Program]) -> list[str]:
        """The leader, and then rivals that each disagree with it in a way of their own."""
        found = sorted({e.code: e for e in found}.values(), key=lambda e: e.cost)[:_MOST_JUDGED]
        rows = self._rows
        inputs = rows if 0 < len(rows) < _MOST_ROWS else [*rows, *self._made_up]
        judged = [(each, _results(each.code, inputs)) for each in found]
        costs = {each: self._costs(each, results) for each, results in judged}
        judged.sort(key=lambda pair: (sum(costs[pair[0]]), pair[1].count(...)))
        chosen = judged[:1]
        for each, results in judged[1:]:
            leader = chosen[0][0]
            gap = min(map(sub, costs[each], costs[leader]))
            # A few examples seldom settle a condition, so more of its rivals are heard.
            margin = _RIVAL_MARGIN if rows and not _branches(leader.code) else _FREE_MARGIN
            is_close = gap <= margin and each.misses == leader.misses
            if is_close and all(_differ(results, others) for _, others in chosen):
                chosen.append((each, results))
        return [each.code for each, _ in _covering(chosen)]

    def _costs(self, program: _Program, results: Sequence[Any]) -> tuple[float, ...]:
        """With a price on results that are unlike the outputs: strictly, and leniently.

        A row of a new shape may well give a result of a new shape.
        """
        costs = []
        for excuses in self._excuses:
            pairs = zip(results, excuses, strict=False)
            odd = [
                1.2 if e is ... else self._outputs.oddness(e, excuse) for e, excuse in pairs
            ] or [0]
            costs.append(round(program.cost + 2.5 * sum(odd) / len(odd) + 0.5 * max(odd), 6))
        return tuple(costs)

    @functools.cached_property
    def _outputs(self) -> Likeness:
        return Likeness([output for _, output in self._cases[:_MOST_ROWS]])

    @functools.cached_property
    def _excuses(self) -> list[list[frozenset[str]]]:
        """For each row, the traits that none of the examples has; and all of its own."""
        usual = list(
            map(Likeness, zip(*(case[0] for case in self._cases[:_MOST_ROWS]), strict=True))
        )
        new = [frozenset[str]().union(*map(Likeness.novelty, usual, row)) for row in self._rows]
        own = [
            novelty.union(*map(traits, row))
            if any(map(Likeness.is_new_shape, usual, row))
            else novelty
            for novelty, row in zip(new, self._rows, strict=True)
        ]
        return [new, own]


def _branches(code: str) -> bool:
    return "\n    if " in code


def _covering(chosen: list[tuple[_Program, list[Any]]]) -> list[tuple[_Program, list[Any]]]:
    """Only a few rivals are kept, so those that put new rows in doubt come first."""
    first, later, doubted = chosen[:1], chosen[:0], set[int]()
    for each in chosen[1:]:
        rows = {
            n
            for n, pair in enumerate(zip(each[1], chosen[0][1], strict=True))
            if _differ(*zip(pair))
        }
        (first if rows - doubted else later).append(each)
        doubted |= rows
    return first + later


def _results(code: str, inputs: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Where the program raises, the entry is `...`."""
    results: list[Any] = []
    with suppress(TimeoutError, SyntaxError):
        function = function_of(code, Quota(_SECONDS_TO_TRY, 0).check)
        for arguments in inputs:
            try:
                results.append(function(*arguments))
            except FAULTS:
                results.append(...)
    return results + [...] * (len(inputs) - len(results))


def _differ(one: Sequence[Any], other: Sequence[Any]) -> bool:
    pairs = zip(one, other, strict=True)
    return any(a is not ... and b is not ... and not same(a, b) for a, b in pairs)
