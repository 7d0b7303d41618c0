"""State is a pure fold over the events: this is what each of them changes."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.events.takes import TakeEvent
from paircoder.log import adjustment_fold, files_fold, takes_fold
from paircoder.log import discovery_fold as discovery
from paircoder.log import pairing_fold as pairing
from paircoder.log.discovery_state import Discovery
from paircoder.log.state import Request, Round, State


def fold(events: Iterable[e.Event]) -> State:
    started, *later = events
    assert isinstance(started, e.Started)
    code = started.brief.code
    rounds = () if code is None else (Round(1, code, author=None, approved=True),)
    first = State(started.brief, started.settings, started.seats, rounds=rounds)
    return functools.reduce(apply, later, first)


def apply(state: State, event: e.Event) -> State:
    state = _apply(state, event)
    if state.hold == "idle" and isinstance(event, e.Said | e.Rebriefed):
        state = replace(state, hold=None)
    return discovery.apply(state, state.discovery, event) if state.discovery else state


def _apply(state: State, event: e.Event) -> State:  # noqa: C901
    if isinstance(event, d.DiscoveryEvent):
        return state
    if isinstance(event, TakeEvent):
        return takes_fold.apply(state, event)
    match event:
        case e.Started() | e.HandedOver():
            return state
        case d.Began():
            now = Discovery(event.approach, event.black_box, event.for_session, event.input_columns)
            return replace(state, discovery=now)
        case d.ExamplesChanged():
            return _examples_changed(state, event)
        case e.Asked():
            return replace(state, granted=True, calling=state.calling | {event.call})
        case e.Blinded():
            return replace(state, blind=state.blind | {event.seat}, calling=frozenset())
        case e.Replied() | e.Delayed() | e.Abandoned():
            calling = state.calling - {event.call}
            return replace(state, usage=state.usage + event.usage, calling=calling)
        case e.Rejected():
            return takes_fold.rejected(state, event)
        case e.Inquired():
            return replace(state, question=event, rejections=(), granted=False)
        case e.WentOn():
            if takes := state.open_takes:
                return takes_fold.passed_over(state, takes)
            return state.revised(passed_over=state.question.text if state.question else "")
        case e.Unfolded():
            return replace(state, unfolded=(*state.unfolded, event.keys))
        case e.WroteTests():
            return replace(state, navigator_tests=event.tests, rejections=(), granted=False)
        case e.Wrote():
            return pairing.wrote(state, event)
        case e.Fitted():
            return pairing.fitted(state, event)
        case e.Verified():
            return pairing.verified(state, event)
        case e.Measured():
            return pairing.measured(state, event)
        case e.Reviewed():
            return pairing.reviewed(state, event)
        case e.Switched():
            state = replace(state, driver=event.driver, timer="running", rejections=())
            return replace(state, rounds_since_switch=0, objections=0, question=None)
        case e.TimeUp():
            return replace(state, timer="rang")
        case e.Ended():
            state = replace(state, failed_at=state.version if event.fault else None)
            # Installing what a script lacked, and running it again, asks nothing of the agents.
            hold = state.hold if (state.hold, event.fault) == ("idle", "setup") else None
            return replace(state, ending=event, hold=hold, granted=False, calling=frozenset())
        case e.Resumed():
            hold = state.hold if state.ending and state.hold == "idle" else None
            return replace(state, ending=None, hold=hold, dormant=False, chosen=None, rejections=())

        case e.Paused():
            return replace(state, hold="paused")
        case e.Stepped():
            state = replace(state, granted=True, dormant=False)
            return replace(state, hold=None if state.settings.approval else "paused")
        case e.Interrupted():
            return state.revised(hold=state.hold or "editing", granted=False)
        case e.Said():
            return _said(state, event)
        case e.Withdrew():
            return state.revised(
                requests=tuple(each for each in state.requests if each.text != event.text)
            )
        case e.Adjusted():
            return adjustment_fold.adjusted(state, event)
        case e.Undid():
            return adjustment_fold.undone(state)
        case e.Opened():
            return replace(state, hold="idle")
        case e.FilesChanged():
            return files_fold.changed(state, event)
        case e.RunChanged():
            return files_fold.run_changed(state, event)
        case e.WroteBack():
            return files_fold.written(state, event)
        case e.Waived():
            return adjustment_fold.waived(state, event)
        case e.Pinned():
            return replace(state, pins=(*state.pins, *event.pins))
        case e.Released():
            return replace(state, pins=tuple(pin for pin in state.pins if pin not in event.pins))
        case e.Restored():
            return pairing.restored(state, event.round)
        case e.Chose():
            return pairing.chose(state, event.round)
        case e.Reseated():
            unchanged = {seat for seat in state.blind if state.seats[seat] == event.seats[seat]}
            return state.revised(seats=event.seats, blind=frozenset(unchanged))
        case e.Reconfigured():
            same = event.settings.switch == state.settings.switch
            return replace(state, settings=event.settings, timer=state.timer if same else "running")
        case e.Rebriefed():
            brief = state.brief.model_copy(update={"prompt": event.prompt})
            return state.revised(
                brief=brief, task_changed=bool(state.rounds), task_since=len(state.rounds) + 1
            )

        case e.AskedForHint():
            return pairing.unreviewed(state)
        case e.Reopened():
            return state if state.discovery else pairing.reopened(state, event.seat)
        case e.Planted():
            return replace(state, planted=event)
        case e.Hinted():
            return replace(pairing.unreviewed(state), hints=(*state.hints, event.text))

        case e.Forked():
            state = replace(state, ancestors=(*state.ancestors, event.parent), dormant=True)
            state = replace(state, ending=None, chosen=None, rejections=(), calling=frozenset())
            return replace(state, hold="paused", granted=False)
        case e.Imported():
            return _imported(state, event)
        case e.Confirmed():
            return replace(state, unconfirmed=frozenset())
        case e.Labelled():
            return replace(state, name=event.title, tags=event.tags)
        case e.Noted():
            notes = state.notes | {event.position: event.text}
            return replace(state, notes={at: text for at, text in notes.items() if text})
        case _:
            assert_never(event)


def _said(state: State, event: e.Said) -> State:
    """An answer to the Navigator may need no new program: that is for the review to say."""
    state = pairing.approved(state) if event.approves else state
    asked = state.question
    answered_in = len(state.rounds) if asked and asked.duty == "review" else None
    new = Request(event.text, answered_in, event.pointer, asked.text if asked else "", event.takes)
    others = (
        each for each in state.requests if (each.text, each.question) != (new.text, new.question)
    )
    return state.revised(requests=(*others, new), passed_over="")


def _examples_changed(state: State, event: d.ExamplesChanged) -> State:
    kept = {key: each for key, each in state.examples.items() if key not in event.removed}
    examples = kept | {each.key: each for each in event.added}
    state = replace(state, examples=examples, function=event.function or state.function)
    if state.discovery or not state.rounds:
        # A discovery's calls in flight go on, and their programs meet the new examples.
        revision = state.revision + (not state.discovery)
        return replace(state, version=state.version + 1, revision=revision)
    return pairing.retested(state)


def _imported(state: State, event: e.Imported) -> State:
    """No key is sent to an endpoint that an imported session names, until it is confirmed."""
    seats = {
        name: seat.model_copy(update={"key_from": "environment"})
        for name, seat in state.seats.items()
    }
    endpoints = [*event.endpoints, *(seat.endpoint for seat in seats.values())]
    return replace(
        state,
        seats=seats,
        unconfirmed=frozenset(filter(None, endpoints)),
        dormant=True,
        settings=state.settings.model_copy(update={"limits": event.limits}),
        hold=None if state.ending else "paused",
        granted=False,
    )
