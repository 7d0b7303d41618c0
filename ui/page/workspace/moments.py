"""A log as moments: each event with the state around it, and the model call behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

from paircoder import Event, State
from paircoder import events as e
from paircoder.pairing.fold import apply, fold
from paircoder.store import Entry

_UNSEEN = (
    e.Asked,
    e.Replied,
    e.Stepped,
    e.Planted,
    e.Confirmed,
    e.Labelled,
    e.Noted,
    e.AskedForHint,
)
_MAY_REOPEN = (e.Said, e.Wrote, e.Reviewed, e.Restored, e.Stepped)
_ENDS_A_CALL = (e.Replied, e.Blinded, e.Interrupted, e.Ended, e.Wrote, e.Reviewed, e.Forked)


@dataclass(frozen=True)
class Moment:
    position: int
    """How many events there were once this one had happened."""
    at: float
    event: Event
    before: State
    state: State


def moments_of(log: Sequence[Entry]) -> list[Moment]:
    state, moments = fold([log[0].event]), []
    for position, entry in enumerate(log, 1):
        before, state = state, apply(state, entry.event)
        moments.append(Moment(position, entry.at, entry.event, before, state))
    return moments


def turns_of(history: Sequence[Moment]) -> list[Moment]:
    """The moments that have a card. Reopening a session for an act is part of that act."""
    acts = {each.at for each in history if isinstance(each.event, _MAY_REOPEN)}
    return [
        each
        for each in history
        if not isinstance(each.event, _UNSEEN)
        and not (isinstance(each.event, e.Resumed | e.Reconfigured) and each.at in acts)
    ]


def call_in_flight(log: Sequence[Entry]) -> int | None:
    """The position of the call whose reply would be arriving now."""
    for position in range(len(log), 0, -1):
        event = log[position - 1].event
        if isinstance(event, (e.Asked, e.Delayed, *_ENDS_A_CALL)):
            return None if isinstance(event, _ENDS_A_CALL) else position
    return None


@dataclass(frozen=True)
class Call:
    asked: e.Asked
    replied: e.Replied


def call_behind(history: Sequence[Moment], position: int) -> Call | None:
    """The prompt and the raw reply that led to the event at this position, if a model's did."""
    earlier = [each.event for each in history[: position - 1]]
    if not (earlier and isinstance(replied := earlier[-1], e.Replied)):
        return None
    asked = next((each for each in reversed(earlier) if isinstance(each, e.Asked)), None)
    return Call(asked, replied) if asked else None
