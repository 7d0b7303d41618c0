"""What a person can do to a session. An act is only an append; whoever plays it will notice."""

from paircoder.events import Ended, Event, Reseated, Resumed
from paircoder.pairing.state import State
from paircoder.seats.spec import Seats
from paircoder.session import Session


def stop(session: Session) -> None:
    stopped = Ended(status="stopped", reason="You stopped the run.")
    session.update(lambda state: [] if state.ending else [stopped])


def resume(session: Session, seats: Seats | None = None) -> None:
    """Reopen a session that was stopped or failed, perhaps with other seats."""

    def decide(state: State) -> list[Event]:
        if not resumable(state):
            return []
        reseated = [Reseated(seats=seats)] if seats and seats != state.seats else []
        return [*reseated, *([Resumed()] if state.ending else [])]

    session.update(decide)


def resumable(state: State) -> bool:
    return state.ending is None or state.ending.status in ("stopped", "failed")
