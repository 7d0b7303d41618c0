"""The timer that rotates the roles. Its ringing is an event, so that a replay needs no clock."""

import time
from collections.abc import Sequence

from paircoder import events as e
from paircoder.pairing.state import State
from paircoder.session import Session
from paircoder.store import Entry

_STARTS_IT = (e.Started, e.Switched, e.Resumed, e.Reconfigured)


def deadline(log: Sequence[Entry], state: State) -> float | None:
    """When it rings, in seconds since the epoch. None unless it is running."""
    policy = state.settings.switch
    stopped = state.ending or state.hold == "paused" or state.timer != "running"
    if stopped or not policy.startswith("time") or state.settings.mode != "pair":
        return None
    started = next(entry.at for entry in reversed(log) if isinstance(entry.event, _STARTS_IT))
    return started + int(policy.removeprefix("time"))


def ring_if_due(session: Session) -> None:
    def decide(state: State) -> list[e.Event]:
        rings_at = deadline(session.log, state)
        return [e.TimeUp()] if rings_at and rings_at <= time.time() else []

    session.update(decide)
