"""The population: which programs each model call starts from."""

import math
import random

from paircoder.events.discovery import Mutation
from paircoder.log.discovery_state import PATIENCE, Candidate, Discovery

ISLANDS = 3
_ARCHIVE = 30
_UNIFORM, _FROM_ARCHIVE = 0.2, 0.7
_REGRESSIONS = 0.25
_MOST_REGRESSIONS = 5


def plan(now: Discovery) -> tuple[Mutation, ...]:
    """A stage starts with one call, from the best program so far. Then each island makes one."""
    draw = random.Random(f"{now.approach.seed}/{now.calls_planned}")
    alone = now.stage_calls == 0 or now.hinted or (now.approach.active and now.calm_batches > 0)
    count = 1 if alone else min(ISLANDS, calls_left(now))
    calls = range(now.calls_planned + 1, now.calls_planned + 1 + count)
    return tuple(_mutation(now, call, alone, draw) for call in calls)


def calls_left(now: Discovery) -> int:
    """The calls left in this stage, unless one improves. Active mode has no next stage."""
    left = now.allowance - now.stage_calls
    patient = now.approach.active or now.approach.samples
    return left if patient else min(left, PATIENCE - children_without_gain(now))


def _mutation(now: Discovery, call: int, alone: bool, draw: random.Random) -> Mutation:
    island = (call - 1) % ISLANDS
    if now.approach.samples:
        return Mutation(call=call, island=island, parent=None)
    members = _members(now, island)
    parent = now.leader if alone or not members else _parent(now, members, draw)
    best = [each for each in members if each is not parent][:2]
    rest = [each for each in now.ranked if each is not parent and each not in best]
    earlier = now.up_to(now.stage - 1) if now.staged and now.stage > 0 else ()
    count = min(math.ceil(_REGRESSIONS * len(earlier)), _MOST_REGRESSIONS)
    return Mutation(
        call=call,
        island=island,
        parent=parent.number if parent else None,
        others=tuple(each.number for each in [*best, *draw.sample(rest, min(1, len(rest)))]),
        regressions=tuple(each.key for each in draw.sample(earlier, count)),
    )


def _members(now: Discovery, island: int) -> list[Candidate]:
    """Best first. Every island has the best of earlier stages, and a person's edits."""
    founder = next((each for each in now.ranked if each.number <= now.stage_began_after), None)
    return [
        each
        for each in now.ranked
        if each is founder
        or (each.number > now.stage_began_after and each.island in (island, None))
    ]


def _parent(now: Discovery, members: list[Candidate], draw: random.Random) -> Candidate:
    chance = draw.random()
    if chance < _UNIFORM:
        return draw.choice(members)
    if chance < _UNIFORM + _FROM_ARCHIVE:
        archive = now.ranked[:_ARCHIVE]
        return draw.choice([each for each in archive if each in members] or archive)
    return draw.choices(members, [now.scores[each.number] + 0.01 for each in members])[0]


def children_without_gain(now: Discovery) -> int:
    """How many candidates in a row, in this stage, brought no improvement."""
    best, count = -1.0, 0
    for each in sorted(now.ranked, key=lambda each: each.number):
        gained = now.scores[each.number] > best
        best = max(best, now.scores[each.number])
        count = 0 if gained or each.number <= now.stage_began_after else count + 1
    return count
