"""Loops that carry something from one item to the next: running values, runs, pairs."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from paircoder.synthesis.search.bank import Bank, Quota, Work
from paircoder.synthesis.search.items import Items
from paircoder.synthesis.search.kinds import FAULTS, NUMBER, TRUTH
from paircoder.synthesis.search.operators import ARITHMETIC, operators_of
from paircoder.synthesis.search.running import Function
from paircoder.synthesis.search.terms import Column, Found, Term, constant, leaf, mask_of
from paircoder.synthesis.search.writing import SLOT, CodeBody, fill

_HUGE = 10**200
_MOST_FEEDS, _MOST_CONDITIONS = 8, 24


class Update(NamedTuple):
    """The next state, from the variables in order."""

    term: Term
    run: Function

    def code(self, variables: Sequence[str]) -> str:
        return _code(self.term, variables, tidy=True)


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class LoopVariable(Term):
    """A variable that outlives its loop."""

    start: int


@cache
def updates(variables: int, cost: int) -> list[Update]:
    """The formulas of this cost that use the first variable. They are the same for every task."""
    draw = random.Random(0)
    rows = 14
    leaves = [
        leaf([draw.randint(-9, 40) or 7 for _ in range(rows)], 1, f"_{place}")
        for place in range(variables)
    ]
    leaves += [constant(value, rows) for value in (1, 2, 0, 3, 10)]
    bank = Bank(leaves, operators_of(ARITHMETIC), Quota(float("inf"), cost))
    for _ in range(cost):
        sum(bank.grow())
    names = [f"_{place}" for place in range(variables)]
    coded = [(term, _code(term, names, tidy=False)) for term in bank.levels[NUMBER, cost]]
    heading = f"lambda {', '.join(names)}: "
    return [Update(term, eval(heading + code)) for term, code in coded if "_0" in code]


def running_values(items: Items, bank: Bank) -> Iterator[LoopVariable]:
    """Every short scan of the bank's cheap terms, roughly the cheapest first."""
    feeds = [term for term in bank.cheapest(NUMBER, 3) if not term.fixed][:_MOST_FEEDS]
    conditions = {mask_of(term.values): term for term in bank.cheapest(TRUTH, 3)[::-1]}
    for condition in list(conditions.values())[::-1][:_MOST_CONDITIONS]:
        yield from _counters(items, condition)
    for total in range(4, 10):
        for feed in feeds if total + items.cost < bank.budget.ceiling else ():
            cost = total - feed.cost - (feed is not feeds[0])
            for update in updates(2, cost) if 1 < cost <= 7 else ():
                for start in (0, 1):
                    with suppress(*FAULTS):
                        yield _scan(items, update, feed, start)


def _scan(items: Items, update: Update, feed: Term, start: int) -> LoopVariable:
    values, run = [], update.run
    for at in items.slices:
        state = start
        for item in feed.values[at]:
            if not -_HUGE < (state := run(state, item)) < _HUGE:
                raise OverflowError
            values.append(state)
    write = partial(_write_state, "state", start, update.code, feed)
    cost = update.term.cost + feed.cost + start
    return LoopVariable(tuple(values), NUMBER, cost, write, start=start)


def _counters(items: Items, condition: Term) -> Iterator[LoopVariable]:
    """How long the condition has held, and how often it was true minus how often it was false."""
    for noun, otherwise, code in (
        ("run", lambda _: 0, "0"),
        ("run", lambda _: 1, "1"),
        ("balance", lambda count: count - 1, "{0} - 1"),
    ):
        values = []
        for at in items.slices:
            count = 0
            for holds in condition.values[at]:
                values.append(count := count + 1 if holds else otherwise(count))
        step = partial(fill, f"{{0}} + 1 if {{1}} else {code}")
        write = partial(_write_state, noun, 0, step, condition)
        yield LoopVariable(tuple(values), NUMBER, 2 + condition.cost, write, start=0)


def _write_state(
    noun: str, start: int, step: Callable[[Sequence[str]], str], feed: Term, body: CodeBody
) -> str:
    name = body.fresh(noun)
    body.before.append(f"{name} = {start}")
    body.lines.append(f"{name} = {step([name, body.code(feed)])}")
    return name


def two_states(items: Items, target: Column, budget: Quota, found: Found) -> Work:
    """Recurrences, in which the next value comes from the last two and the item."""
    trials = sorted(zip(items.groups, target, strict=True), key=lambda trial: len(trial[0]) or 99)
    for cost in range(3, 7):
        for update in updates(3, cost) if cost + items.cost + 2 <= budget.ceiling else ():
            for start in ((0, 1), (1, 1), (0, 0), (1, 2), (2, 1), (1, 0)):
                with suppress(*FAULTS):
                    for which in _recurrence(update.run, start, trials):
                        write = partial(_write_pair, items, update, start, which)
                        found(Term(target, NUMBER, cost + items.cost + 2 + (2 in start), write))
            yield 300 + 10 * len(trials[0][0])


def _recurrence(run: Function, start: tuple[int, int], trials: Sequence[Any]) -> list[int]:
    """Which of the two variables ends as the output."""
    right = [1, 0]
    for group, output in trials:
        before, last = start
        for item in group:
            before, last = last, run(before, last, item)
            if not -_HUGE < last < _HUGE:
                return []
        if not (right := [which for which in right if (before, last)[which] == output]):
            break
    return right


def _write_pair(items: Items, update: Update, start: Any, which: int, outer: CodeBody) -> str:
    body = CodeBody(outer)
    names = [outer.fresh("previous"), outer.fresh("current")]
    both = ", ".join(names)
    body.before.append(f"{both} = {start[0]}, {start[1]}")
    body.lines.append(f"{both} = {names[1]}, {update.code([*names, items.name])}")
    items.emit(body, items.header(body, []))
    return names[which]


def _code(term: Term, variables: Sequence[str], tidy: bool) -> str:
    form = str(term.form)
    if not term.parts:
        return form if term.fixed else variables[int(form[1:])]
    codes = [_code(part, variables, tidy) for part in term.parts]
    return fill(form, codes) if tidy else SLOT.sub(lambda slot: f"({codes[int(slot[1])]})", form)
