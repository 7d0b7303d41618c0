"""State is a pure fold over the events: this is what each of them changes."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never

from paircoder import events as e
from paircoder.pairing.state import Request, Round, State
from paircoder.usage import Usage

_NOTICEABLE_GAIN = 0.01
_TURN_OVER: dict[str, Any] = {"rejections": (), "granted": False}


def fold(events: Iterable[e.Event]) -> State:
    started, *later = events
    assert isinstance(started, e.Started)
    code = started.brief.code
    rounds = () if code is None else (Round(1, code, author=None),)
    first = State(started.brief, started.settings, started.seats, rounds=rounds)
    return functools.reduce(apply, later, first)


def apply(state: State, event: e.Event) -> State:  # noqa: C901
    match event:
        case e.Started() | e.Delayed():
            return state
        case e.Asked():
            return replace(state, granted=True)
        case e.Blinded():
            return replace(state, blind=state.blind | {event.seat})
        case e.Replied():
            return replace(state, usage=state.usage + event.usage)
        case e.Rejected():
            return replace(state, rejections=(*state.rejections, event.reason))
        case e.WroteTests():
            return replace(state, navigator_tests=event.tests, **_TURN_OVER)
        case e.Wrote():
            return _wrote(state, event)
        case e.Verified():
            return _verified(state, event)
        case e.Reviewed():
            return _reviewed(state, event)
        case e.Switched():
            counts: dict[str, Any] = {"rounds_since_switch": 0, "objections": 0, "rejections": ()}
            return replace(state, driver=event.driver, timer="running", **counts)
        case e.TimeUp():
            return replace(state, timer="rang")
        case e.Ended():
            return replace(state, ending=event, hold=None, granted=False)
        case e.Resumed():
            return replace(state, ending=None, hold=None, chosen=None, rejections=())

        case e.Paused():
            return replace(state, hold="paused")
        case e.Stepped():
            return replace(state, hold=None if state.settings.approval else "paused", granted=True)
        case e.Interrupted():
            return _revised(state, hold=state.hold or "editing", granted=False)
        case e.Said():
            return _revised(state, requests=(*_without(state, event.text), Request(event.text)))
        case e.Withdrew():
            return _revised(state, requests=_without(state, event.text))
        case e.Released():
            return replace(state, pins=tuple(pin for pin in state.pins if pin not in event.pins))
        case e.Restored():
            copy = replace(state.rounds[event.round - 1], number=len(state.rounds) + 1)
            return _by_a_person(_opened(state, copy), last_override=copy.number)
        case e.Chose():
            return replace(_answered(state), chosen=state.rounds[event.round - 1].number)
        case e.Reseated():
            unchanged = {seat for seat in state.blind if state.seats[seat] == event.seats[seat]}
            return _revised(state, seats=event.seats, blind=frozenset(unchanged))
        case e.Reconfigured():
            return replace(state, settings=event.settings)
        case e.Rebriefed():
            return _revised(state, brief=state.brief.model_copy(update={"prompt": event.prompt}))

        case e.AskedForHint():
            return _unreviewed(state)
        case e.Planted():
            return replace(state, planted=event)
        case e.Hinted():
            return replace(_unreviewed(state), hints=(*state.hints, event.text))

        case e.Forked():
            ancestors = (*state.ancestors, event.parent)
            return replace(state, ancestors=ancestors, ending=None, hold="paused", **_TURN_OVER)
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


def _wrote(state: State, event: e.Wrote) -> State:
    seat, number = state.seats[event.seat], len(state.rounds) + 1
    traced = seat.builtin and not event.by_hand
    opened = Round(number, event.program, event.seat, traced, by_hand=event.by_hand)
    state = replace(_opened(state, opened), usage=state.usage + Usage(seconds=event.seconds))
    if not event.by_hand:
        return _answered(state)
    state = _by_a_person(state)
    state = replace(
        state, pins=tuple({pin.key: pin for pin in (*state.pins, *event.pins)}.values())
    )
    return _answered(state) if seat.human else replace(state, last_override=number)


def _verified(state: State, event: e.Verified) -> State:
    state = _amend(state, evidence=event.evidence)
    *earlier, latest = state.rounds[-2:]
    progress = earlier and latest.closeness > earlier[0].closeness + _NOTICEABLE_GAIN
    usage = state.usage + Usage(seconds=event.evidence.seconds)
    return replace(state, usage=usage, hints=() if progress else state.hints)


def _reviewed(state: State, event: e.Reviewed) -> State:
    review, earlier = event.review, state.rounds[-1].review
    revises = review.verdict == "revise"
    # A review that is only amended is not a second one.
    objected = earlier is not None and earlier.verdict == "revise"
    coached = revises and state.settings.coach and not event.by_hand
    state = replace(
        _amend(state, review=review, reviewer=event.seat, reviewed_by_hand=event.by_hand),
        rounds_since_switch=state.rounds_since_switch + (earlier is None),
        objections=state.objections + (not objected) if revises else 0,
        timer="running" if state.timer == "running" else "switch",
        hints=(*state.hints, " ".join(review.points)) if coached else state.hints,
        version=state.version + 1,
        **_TURN_OVER,
    )
    if not event.by_hand:
        return state
    return _by_a_person(state if revises else _answered(state))


def _imported(state: State, event: e.Imported) -> State:
    """No key of this machine's is sent where a stranger's session points."""
    seats = {
        name: seat.model_copy(update={"key_from": "environment"})
        for name, seat in state.seats.items()
    }
    return replace(
        state,
        seats=seats,
        unconfirmed=frozenset(filter(None, (seat.endpoint for seat in seats.values()))),
        settings=state.settings.model_copy(update={"limits": event.limits}),
        hold=None if state.ending else "paused",
        granted=False,
    )


def _opened(state: State, opened: Round) -> State:
    rounds = (*state.rounds, opened)
    return replace(state, rounds=rounds, chosen=None, version=state.version + 1, **_TURN_OVER)


def _by_a_person(state: State, **changes: Any) -> State:
    """They have finished editing, and their own program outranks their earlier pins."""
    pins = tuple(pin for pin in state.pins if not pin.complaint(state.rounds[-1].program))
    return _revised(
        state, hold=None if state.hold == "editing" else state.hold, pins=pins, **changes
    )


def _revised(state: State, **changes: Any) -> State:
    return replace(state, revision=state.revision + 1, rejections=(), **changes)


def _answered(state: State) -> State:
    now = len(state.rounds)
    requests = tuple(replace(each, answered_in=each.answered_in or now) for each in state.requests)
    return replace(state, requests=requests)


def _without(state: State, text: str) -> tuple[Request, ...]:
    return tuple(request for request in state.requests if request.text != text)


def _unreviewed(state: State) -> State:
    """The review that is taken back no longer counts towards a switch."""
    return _revised(
        _amend(state, review=None, reviewer=None, reviewed_by_hand=False),
        objections=max(0, state.objections - 1),
        rounds_since_switch=max(0, state.rounds_since_switch - 1),
    )


def _amend(state: State, **changes: Any) -> State:
    return replace(state, rounds=(*state.rounds[:-1], replace(state.rounds[-1], **changes)))
