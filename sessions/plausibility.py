"""Checks that imported events form a session that could have happened."""

from collections.abc import Sequence
from dataclasses import replace

from paircoder import events as e
from paircoder.engine import next_steps
from paircoder.events import discovery as d
from paircoder.events import takes as t
from paircoder.inputs import datafiles
from paircoder.log.discovery_state import LAST_STAGE
from paircoder.log.fold import apply, fold
from paircoder.log.state import State
from toolchains import InputError, Toolchain
from toolchains.unavailable import Unavailable

# So that the sum over a whole log still fits in SQLite's integers.
_LARGEST_NUMBER = 1e14


def check_events(events: Sequence[e.Event]) -> None:
    """Refuses the events unless the page can show the session at every position."""
    started = events[0]
    if not isinstance(started, e.Started):
        raise InputError("The bundle is damaged: its log has no start event.")
    later = (name for each in events if isinstance(each, e.FilesChanged) for name in each.inputs)
    if not all(map(datafiles.NAME.fullmatch, (*started.brief.inputs, *later))):
        raise InputError("The bundle is damaged: it names a file outside the program's folder.")
    state, toolchain = fold([started]), started.brief.toolchain_to_view
    for position, event in enumerate(events, 1):
        try:
            before, state = state, apply(state, event)
            next_steps(replace(state, dormant=False, hold=None))
            possible = _sound(state, event) and _can_follow(before, event, position)
            possible = possible and _tests_suit(toolchain, state, event)
        except (IndexError, InputError, KeyError, OverflowError, ValueError):
            possible = False
        if not (possible and _in_range(event.model_dump())):
            raise InputError(f"The bundle is damaged: event {position} cannot have happened.")


def _tests_suit(toolchain: Toolchain, state: State, event: e.Event) -> bool:
    paths, tests = {each.path for each in toolchain.test_formats}, state.brief.tests
    needs_tests = state.settings.test_first or isinstance(event, e.WroteTests)
    suit = tests.path in paths if tests else bool(paths) or not needs_tests
    return suit or isinstance(toolchain, Unavailable)


def _sound(state: State, event: e.Event) -> bool:
    if isinstance(event, d.ExamplesChanged):
        arities = {len(each.args) for each in state.examples.values()}
        if len(arities) > 1 or not state.brief.abilities.runs_examples:
            return False
    now = state.discovery
    if now and (now.stage > LAST_STAGE or state.seats["A"].human):
        return False
    return set(state.seats) == {"A", "B"}


def _in_range(value: object) -> bool:
    """NaN and infinity would be stored as null, and could not be read back."""
    if isinstance(value, dict | tuple):
        return all(map(_in_range, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, int | float) or abs(value) <= _LARGEST_NUMBER


def _can_follow(state: State, event: e.Event, position: int) -> bool:  # noqa: C901
    if isinstance(event, e.Wrote | t.TakeEvent if state.discovery else d.DiscoveryEvent):
        return False
    match event:
        case e.Started():
            return position == 1
        case e.Asked() | e.Replied() | e.Wrote() | e.Fitted() | e.Reviewed() if state.ending:
            return False
        case e.Verified():
            return state.rounds[-1].evidence is None and bool(state.undo or not state.ending)
        case t.Picked():
            return bool(state.open_takes) and event.take in state.offered.drawn
        case t.WroteTake() | t.VerifiedTake():
            take = state.offered.all[event.take - 1]
            is_unchecked = bool(take.tries) and not take.evidence
            return bool(state.open_takes) and is_unchecked == isinstance(event, t.VerifiedTake)
        case t.Unpicked():
            return state.can_unpick
        case t.AskedForCritique():
            return state.round(event.round).evidence is not None
        case t.Critiqued():
            return state.critique is not None
        case e.Adjusted():
            return event.round <= len(state.rounds) and not state.planted
        case e.FilesChanged():
            is_whole = event.program is None or bool(event.changes)
            is_known = (event.follows or 0) <= len(state.rounds)
            return is_whole and is_known and not (state.planted or state.discovery)
        case e.RunChanged():
            return not (state.planted or state.discovery)
        case e.WroteBack():
            return state.brief.origin is not None
        case e.Reviewed() | e.Fitted():
            return state.rounds[-1].evidence is not None
        case e.Restored() | e.Chose() | e.Measured():
            return event.round > 0 and state.rounds[event.round - 1].evidence is not None
        case e.Planted():
            programs = (event.original, state.rounds[0].program)
            return all(0 < event.line <= each.count("\n") + 1 for each in programs)
        case d.Began():
            return position == 2 and not state.rounds and state.brief.abilities.runs_examples
        case d.Filled():
            known = range(1, len(state.discovery.candidates) + 1) if state.discovery else ()
            return set(event.candidates) <= set(known)
        case d.Planned():
            known = range(1, len(state.discovery.candidates) + 1) if state.discovery else ()
            return all(
                each.parent in (None, *known) and set(each.others) <= set(known)
                for each in event.mutations
            )
        case e.Reopened():
            return not (state.planted or state.ending)
        case e.Forked():
            return event.parent.isalnum()
        case _:
            return True
