"""The timer that rotates the roles. Its ringing is an event, so that a replay needs no clock."""

import time
from collections.abc import Sequence

from paircoder import events as e
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.log.store import Entry
from paircoder.records.settings import Settings


def deadline(log: Sequence[Entry], state: State) -> float | None:
    """When it rings, in seconds since the epoch. None unless it is running."""
    policy = state.settings.switch
    stopped = state.ending or state.hold == "paused" or state.timer != "running"
    if stopped or not policy.startswith("time") or state.settings.mode != "pair":
        return None
    return _began(log) + int(policy.removeprefix("time"))


def _began(log: Sequence[Entry]) -> float:
    """At the last switch or change of policy, plus the time for which the session was paused."""
    began, still_since, settings = log[0].at, None, Settings()
    for before, entry in zip([log[0], *log], log, strict=False):
        event = entry.event
        if isinstance(event, e.Forked | e.Imported) and still_since is None:
            still_since = before.at
        if still_since is not None:
            began, still_since = began + entry.at - still_since, entry.at
        match event:
            case e.Switched():
                began = entry.at
            case e.Started() | e.Reconfigured():
                began = began if event.settings.switch == settings.switch else entry.at
                settings = event.settings
            case e.Stepped() if settings.approval:
                still_since = None
            case e.Paused() | e.Stepped() | e.Ended():
                still_since = entry.at
            case e.Resumed():
                still_since = None
    return began


def ring_if_due(session: Session) -> None:
    def decide(state: State) -> list[e.Event]:
        rings_at = deadline(session.log, state)
        return [e.TimeUp()] if rings_at and rings_at <= time.time() else []

    session.update(decide)
