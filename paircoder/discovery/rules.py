"""The discovery method: from where a search stands to what happens next."""

from dataclasses import dataclass

from paircoder.discovery import islands
from paircoder.discovery.turns import Mutate, Query
from paircoder.discovery.verdict import verdict
from paircoder.events import Ended
from paircoder.events.discovery import Advanced, Planned
from paircoder.log.discovery_state import PATIENCE, Discovery
from paircoder.log.state import State
from paircoder.pairing.rules import out_of_means


@dataclass(frozen=True)
class Evaluate:
    candidate: int


@dataclass(frozen=True)
class Search:
    examples: int
    """Changes when they do, so that the search begins again."""


@dataclass(frozen=True)
class Probe:
    examples: int


@dataclass(frozen=True)
class Fill:
    examples: int
    candidates: tuple[int, ...]


@dataclass(frozen=True)
class Consult:
    pass


Step = Mutate | Query | Evaluate | Search | Probe | Fill | Consult | Planned | Advanced | Ended


def next_steps(state: State) -> tuple[Step, ...]:
    """The steps that are due, except those that wait for a person's approval."""
    waits = state.held or state.seats["A"].endpoint in state.unconfirmed
    costly = Planned | Mutate | Query | Search
    steps = () if state.dormant else due(state)
    return tuple(each for each in steps if not (waits and isinstance(each, costly)))


def due(state: State) -> tuple[Step, ...]:
    """Several steps at once while the islands are at work."""
    now = state.discovery
    if now is None or state.ending:
        return ()
    may_call = now.by_model and state.settings.budget.seconds_left(state.usage) != 0
    calls = tuple(Mutate(each, state.revision) for each in now.plan if may_call)
    unrun = (each for each in now.candidates if not each.outcomes.keys() >= state.examples.keys())
    if candidate := next(unrun, None):
        return (*calls, Evaluate(candidate.number))
    steps = _search_on(state, now, calls)
    is_filled = now.filled and now.filling and now.filling.candidates == now.contenders
    # The built-in search is quick, and is about to change the leader.
    is_early = not now.by_model and any(isinstance(each, Search) for each in steps)
    if (now.sheet or now.tried) and not (is_filled or is_early):
        going = (each for each in steps if not isinstance(each, Ended))
        return (*going, Fill(state.version, now.contenders))
    return steps


def _search_on(state: State, now: Discovery, calls: tuple[Mutate, ...]) -> tuple[Step, ...]:
    if now.sheet and not (now.examples or now.approach.active):
        return ()
    explained = bool(now.leader and now.explains(now.leader))
    if calls:
        outrun = explained and now.leader and now.leader.number > now.preferred_after
        return (Planned(mutations=()),) if outrun else calls
    if now.awaiting:
        return (Consult(),) if now.black_box else ()
    if explained and not now.last_stage:
        return (Advanced(stage=now.stage + 1),)
    if now.training and (not explained or (now.hinted and now.by_model)):
        return (_improve(state, now),)
    return (_test(state, now),)


def _improve(state: State, now: Discovery) -> Step:
    if not now.by_model:
        # The search may have rejected every program for lack of examples.
        return (_query(state, now) or verdict(now)) if now.searched else Search(state.version)
    if ending := out_of_means(state):
        return ending
    if now.hinted or islands.calls_left(now) > 0:
        return Planned(mutations=islands.plan(now))
    return verdict(now) if now.last_stage else Advanced(stage=now.stage + 1)


def _test(state: State, now: Discovery) -> Step:
    """The leader fits every example, so look for an input that might prove it wrong."""
    if step := _query(state, now):
        return step
    comparable = now.training and not any(each.picture for each in now.examples)
    if now.approach.rivals and comparable:
        if not now.searched:
            return Search(state.version)
        # The person's own rows are better questions than any that could be made up.
        if now.has_rows and not now.black_box:
            return verdict(now)
        if now.rivals and not now.probed and now.rival_rounds < PATIENCE:
            return Probe(state.version)
    return verdict(now)


def _query(state: State, now: Discovery) -> Step | None:
    if now.approach.active and now.calm_batches < PATIENCE and now.stage_calls < now.allowance:
        return out_of_means(state) or Query(now.batches + 1, state.revision)
    return None
