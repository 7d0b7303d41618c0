"""A log as moments: each event with the state around it, and the model call behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from weakref import WeakKeyDictionary

from paircoder import Event, State
from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.log.fold import apply, fold
from paircoder.log.session import Session
from paircoder.log.store import Entry

_UNSEEN = (
    e.Asked,
    e.Replied,
    e.Abandoned,
    e.Measured,
    e.Stepped,
    e.Opened,
    e.Planted,
    e.Confirmed,
    e.Labelled,
    e.Noted,
    e.AskedForHint,
)
_MAY_REOPEN = (
    e.Adjusted,
    e.FilesChanged,
    e.RunChanged,
    e.Said,
    e.Wrote,
    e.Reviewed,
    e.Restored,
    e.Stepped,
    d.ExamplesChanged,
    d.Proposed,
    d.SheetLoaded,
    d.Tried,
    d.Extended,
    d.Dismissed,
)
_ENDS_ALL_CALLS = (
    e.Blinded,
    e.Interrupted,
    e.Ended,
    e.Wrote,
    e.Reviewed,
    e.Forked,
    e.Adjusted,
    e.FilesChanged,
)


@dataclass(frozen=True)
class Moment:
    position: int
    """How many events there were once this one had happened."""
    at: float
    event: Event
    before: State
    state: State


_known: WeakKeyDictionary[Session, list[Moment]] = WeakKeyDictionary()


def moments_of(session: Session) -> list[Moment]:
    """A log only grows, so what was worked out for it before still holds."""
    moments = _known.get(session, [])[:]
    state = moments[-1].state if moments else fold([session.log[0].event])
    for position, entry in enumerate(session.log[len(moments) :], len(moments) + 1):
        before, state = state, apply(state, entry.event)
        moments.append(Moment(position, entry.at, entry.event, before, state))
    _known[session] = moments
    return moments


def turns_of(history: Sequence[Moment]) -> list[Moment]:
    """The moments that have a card. Reopening a session for an act is part of that act."""
    acts = {each.at for each in history if isinstance(each.event, _MAY_REOPEN)}
    seen = [each for each in history if not (isinstance(each.event, _UNSEEN) or _is_routine(each))]
    # An adjustment and its evidence share a card.
    verified = {one.position for one, then in pairwise(seen) if isinstance(then.event, e.Verified)}
    return [
        each
        for each in seen
        if not (isinstance(each.event, e.Adjusted) and each.position in verified)
        and not (isinstance(each.event, e.Resumed | e.Reconfigured) and each.at in acts)
    ]


def _is_routine(moment: Moment) -> bool:
    """A discovery's book-keeping."""
    now = moment.before.discovery
    match moment.event:
        case d.Evaluated(candidate=number) if now:
            return bool(now.candidate(number).outcomes)
        case d.Questioned(about="rivals", questions=questions):
            return not questions
        case d.Advanced() if now:
            return now.last_stage
        case event:
            return isinstance(event, d.Began | d.Planned | d.Filled)


def calls_in_flight(log: Sequence[Entry]) -> dict[int, int]:
    """The position of each call whose reply would be arriving now."""
    calls: dict[int, int] = {}
    for position, entry in enumerate(log, 1):
        if isinstance(entry.event, e.Asked | e.Delayed):
            calls[entry.event.call] = position
        elif isinstance(entry.event, e.Replied | e.Abandoned):
            calls.pop(entry.event.call, None)
        elif isinstance(entry.event, _ENDS_ALL_CALLS):
            calls.clear()
    return calls


@dataclass(frozen=True)
class LoggedCall:
    asked: e.Asked
    replied: e.Replied


def call_behind(history: Sequence[Moment], position: int) -> LoggedCall | None:
    """The prompt and the raw reply that led to the event at this position, if a model's did."""
    earlier = [each.event for each in history[: position - 1]]
    if not (earlier and isinstance(replied := earlier[-1], e.Replied)):
        return None
    asked = [each for each in earlier if isinstance(each, e.Asked) and each.call == replied.call]
    return LoggedCall(asked[-1], replied) if asked else None
