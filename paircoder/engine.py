"""Plays a session: takes the next step until there is none."""

import asyncio
import logging
from dataclasses import dataclass, field

from paircoder.background import in_thread
from paircoder.blobs import Staged, copy_blobs
from paircoder.events import Ended, Verified
from paircoder.evidence.verify import Bench
from paircoder.pairing import timer
from paircoder.pairing.rules import Step, Verify, next_step
from paircoder.pairing.state import State
from paircoder.pairing.turns import Turn
from paircoder.seats.base import Seat
from paircoder.seats.builtin import BuiltinSeat
from paircoder.seats.keys import Keyring, ProviderError
from paircoder.seats.model import ModelSeat
from paircoder.seats.spec import SeatSpec
from paircoder.session import Deleted, Desk, Overtaken, Session
from toolchains import PairCoderError, Toolchain

_WATCH_SECONDS = 0.1
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Crew:
    """What a session needs that is not in its log."""

    toolchain: Toolchain
    keys: Keyring = field(default_factory=Keyring)

    def seat(self, spec: SeatSpec) -> Seat:
        return BuiltinSeat() if spec.builtin else ModelSeat(spec, self.keys, self.toolchain)


async def play(session: Session, crew: Crew) -> None:
    """Anyone may append to the log meanwhile. A step that this makes unwanted is cancelled."""
    crew.toolchain.prepare()
    while has_work(session):
        if step := next_step(_look(session)):
            await _see_through(step, session, crew)
        else:
            await asyncio.sleep(_WATCH_SECONDS)  # it is a person's turn, and the timer runs


def has_work(session: Session) -> bool:
    return bool(next_step(session.catch_up()) or timer.deadline(session.log, session.state))


def _look(session: Session) -> State:
    """The latest state, once the timer has had its say."""
    session.check_exists()
    timer.ring_if_due(session)
    return session.state


async def _see_through(step: Step, session: Session, crew: Crew) -> None:
    desk = Desk(session, wanted=lambda state: next_step(state) == step)
    taking = asyncio.create_task(_take_or_fail(step, desk, crew))
    try:
        while not taking.done() and desk.wanted(_look(session)):
            await asyncio.wait([taking], timeout=_WATCH_SECONDS)
    finally:
        taking.cancel()
        await asyncio.wait([taking])
    if not taking.cancelled():
        taking.result()


async def _take(step: Step, desk: Desk, crew: Crew) -> None:
    state = desk.state
    match step:
        case Turn():
            await crew.seat(state.seats[step.seat]).answer(step, desk)
        case Verify():
            staged = Staged(desk.session.store)
            evidence = await in_thread(
                lambda cancel: Bench(
                    state.brief, crew.toolchain, staged, state.settings.limits, cancel
                ).verify(state.rounds[-1].program, state.navigator_tests)
            )
            if desk.wanted(_look(desk.session)):
                copy_blobs(evidence, staged, desk.session.store)
                desk.record(Verified(evidence=evidence))
        case _:
            desk.record(step)


async def _take_or_fail(step: Step, desk: Desk, crew: Crew) -> None:
    try:
        await _take(step, desk, crew)
    except Overtaken:
        pass
    except Deleted:
        raise
    except Exception as error:
        ending = _failure(error)
        desk.session.update(lambda state: [ending] if desk.wanted(state) else [])


def _failure(error: Exception) -> Ended:
    if isinstance(error, ProviderError):
        return Ended(status="failed", fault="provider", reason=str(error))
    if isinstance(error, PairCoderError):
        return Ended(status="failed", fault="setup", reason=str(error))
    _log.error("A step failed", exc_info=error)
    reason = f"PairCoder itself failed ({type(error).__name__}). Its log has the details."
    return Ended(status="failed", fault="internal", reason=reason)
