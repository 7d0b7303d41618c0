"""Finds a short Python function that explains a few examples, with no model.

Expressions are built in order of cost (`bank`, from `operators`), over the arguments or over the
items of a loop (`schemas`). Goals work back from the outputs to meet them half way (`goals`). What
they find is written out, run on every example (`answers`), and accepted only if it is shorter than
the outputs that it explains (`evidence`).
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest

from paircoder.synthesis.examples import same
from paircoder.synthesis.search.answers import Counterexample, Solutions, is_blank
from paircoder.synthesis.search.arguments import names_for
from paircoder.synthesis.search.bank import Quota
from paircoder.synthesis.search.evidence import affordable
from paircoder.synthesis.search.kinds import FAULTS
from paircoder.synthesis.search.schemas import schemas
from paircoder.synthesis.search.terms import Case, constant, size_of

_SAMPLE, _SAMPLE_SIZE = 12, 400
_SHARE_OF_TIME = 0.92
"""The rest is for freeing the banks."""
_CLEAR_MARGIN = 8
"""A program that is this far under the cost limit is unlikely to fit by chance."""


def search(
    cases: Sequence[Case], seconds: float, ceiling: float = math.inf, work: float = math.inf
) -> list[tuple[int, str]]:
    """The programs that define `f` and pass every case, with their costs.

    `seconds` is processor time. None costs more than `ceiling`, or takes more `work` to find.
    """
    answers = None
    # A value may be too deep or too large even to spell.
    with suppress(TimeoutError, *FAULTS):
        sample = _sample(list(cases))
        names = names_for(list(zip(*(arguments for arguments, _ in sample), strict=True)))
        answers = Solutions(
            cases, names, Quota(seconds * _SHARE_OF_TIME, int(min(affordable(cases), ceiling)))
        )
        _refine(answers, sample, work)
    return answers.best() if answers else []


def without_repeats(examples: Sequence[Case]) -> list[Case]:
    """Empty if no function could fit them."""
    cases: dict[object, Case] = {}
    for place, (arguments, output) in enumerate(examples):
        key: object = place
        with suppress(*FAULTS):
            key = repr(arguments)
        earlier = cases.setdefault(key, (tuple(arguments), output))[1]
        if len(arguments) != len(examples[0][0]) or not (
            earlier is output or same(earlier, output)
        ):
            return []
    return list(cases.values())


def _sample(cases: list[Case]) -> list[Case]:
    """A few modest cases with varied outputs. Blank inputs would rule out too many operators."""
    filled = [case for case in cases if not any(map(is_blank, case[0]))]
    pool = filled if len(filled) >= max(2, len(cases) / 2) else cases
    pool = pool[:: len(pool) // 500 + 1]
    modest = [case for case in pool if size_of(case) <= _SAMPLE_SIZE]
    if len(modest) < min(3, len(pool)):
        return sorted(pool, key=size_of)[:3]
    if len(modest) <= 2 * _SAMPLE:
        return modest
    by_output = defaultdict(list)
    # Stepping by a prime spreads the choice over examples that came in order.
    for place in sorted(range(len(modest)), key=lambda place: place * 7919 % 1009):
        by_output[repr(modest[place][1])].append(modest[place])
    varied = filter(None, chain.from_iterable(zip_longest(*by_output.values())))
    return list(islice(varied, _SAMPLE if len(by_output) > 6 else 2 * _SAMPLE))


def _refine(answers: Solutions, sample: list[Case], enough: float) -> None:
    room = answers.budget.room
    while True:
        answers.restart(sample)
        answers.budget.room = room
        try:
            _race(answers, sample, enough)
            return answers.vary()
        except Counterexample as counterexample:
            sample = [*sample, counterexample.case]


def _race(answers: Solutions, sample: list[Case], enough: float) -> None:
    """Divides work by steps, not time, so that an answer does not depend on the machine's load."""
    budget, limit = answers.budget, affordable(answers.cases)
    if len(sample) > 1 and all(same(sample[0][1], output) for _, output in sample):
        answers.offer(constant(sample[0][1], len(sample)))
    if not answers.names:
        return
    racers = schemas(sample, answers.names, budget, answers.offer)
    queue = [(0.0, place, share, work) for place, (share, work) in enumerate(racers)]
    done, most, best = 0, enough, math.inf
    while queue and done < enough:
        budget.check()
        spent, place, share, work = heapq.heappop(queue)
        with suppress(StopIteration, *FAULTS):
            done += (amount := next(work))
            heapq.heappush(queue, (spent + amount / share, place, share, work))
        if answers.passing and (cost := min(each.cost for each in answers.passing)) < best:
            best = cost
            clear = limit - cost >= _CLEAR_MARGIN
            enough = min(most, 2 * done + 100_000 * cost if clear else 3 * done + 6_000_000)
