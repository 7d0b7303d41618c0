"""Plays a session: takes the next steps until there are none."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field

from paircoder.discovery import rules as discovery
from paircoder.discovery.turns import Mutate, Query
from paircoder.engine import measuring
from paircoder.engine.discovering import take
from paircoder.events import Ended, Hinted, Switched, Verified, WentOn, Wrote
from paircoder.events.takes import VerifiedTake
from paircoder.log.session import Deleted, Halted, Overtaken, Session, StepContext
from paircoder.log.state import State
from paircoder.pairing import fitting, timer
from paircoder.pairing import rules as pairing
from paircoder.pairing.turns import Turn
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.records.blobs import Staged, copy_blobs
from paircoder.records.evidence import Evidence
from paircoder.records.seats import SeatSpec
from paircoder.runtime.background import PollInterval, in_thread
from paircoder.seats.base import Seat
from paircoder.seats.builtin import BuiltinSeat
from paircoder.seats.model import ModelSeat
from paircoder.verify.examples import with_examples
from paircoder.verify.revising import as_revision
from paircoder.verify.verifier import Verifier
from paircoder.verify.warming import prepare_matching, warm_up
from toolchains import PairCoderError, Toolchain
from toolchains.record import Record

Step = pairing.Step | discovery.Step | measuring.Measure
Gate = Callable[[], AbstractAsyncContextManager[object]]

_WATCH = PollInterval(shortest=0.1, most_a_second=60)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gates:
    """Where steps wait their turn, when many sessions share a provider and a machine."""

    calling: Gate = nullcontext
    running: Gate = nullcontext
    fitting: Gate | None = None
    """For Fit and tracing, if they are not to wait with all else that runs."""

    def before(self, step: Step, state: State) -> Gate:
        match step:
            case Turn() | Mutate() | Query() if not state.seats[step.seat].builtin:
                return self.calling
            case Turn(duty="write") | fitting.Tune():
                return self.fitting or self.running
            case Turn() | Query() | Record() | measuring.Measure():
                return nullcontext  # these are quick, or have a queue of their own
            case _:
                return self.running


@dataclass(frozen=True)
class Crew:
    """What a session needs that is not in its log."""

    toolchain: Toolchain
    keys: Keyring = field(default_factory=Keyring)
    gates: Gates = field(default_factory=Gates)
    attended: bool = False
    """Somebody can answer the pair's questions. Otherwise it is told to go on."""

    def seat(self, spec: SeatSpec) -> Seat:
        return (
            BuiltinSeat(self.toolchain)
            if spec.builtin
            else ModelSeat(spec, self.keys, self.toolchain)
        )


async def play(session: Session, crew: Crew) -> None:
    """Anyone may append to the log meanwhile. A step that this makes unwanted is cancelled."""
    state = session.state
    warm_up(crew.toolchain)
    prepare_matching(state.brief, crew.toolchain, session.store, unread=not state.rounds)
    taking: dict[Step, asyncio.Task[None]] = {}
    try:
        with _WATCH.joined():
            while _goes_on(session, crew) or has_work(session):
                wanted = next_steps(_look(session))
                over = [step for step, task in taking.items() if task.done() or step not in wanted]
                await _end([taking.pop(step) for step in over])
                for step in next_steps(session.state):
                    if step not in taking:
                        taking[step] = asyncio.create_task(_take_or_fail(step, session, crew))
                if taking:
                    await asyncio.wait(
                        taking.values(), timeout=_WATCH.seconds, return_when="FIRST_COMPLETED"
                    )
                else:
                    await asyncio.sleep(_WATCH.seconds)  # it is a person's turn, and the timer runs
    finally:
        await _end(list(taking.values()))


def next_steps(state: State) -> tuple[Step, ...]:
    if state.discovery:
        return discovery.next_steps(state)
    steps = (pairing.next_step(state), *pairing.next_in_takes(state), measuring.due(state))
    return tuple(step for step in steps if step)


def has_work(session: Session) -> bool:
    return bool(next_steps(session.catch_up()) or timer.deadline(session.log, session.state))


def _goes_on(session: Session, crew: Crew) -> bool:
    """Whether a question or a pick was waiting, and has been passed over since nobody is there."""
    state = session.catch_up()
    if crew.attended or not (state.question or state.open_takes) or state.ending or state.dormant:
        return False
    session.update(lambda state: [WentOn()] if state.question or state.open_takes else [])
    return True


def _look(session: Session) -> State:
    """The latest state, once the timer has had its say."""
    session.check_exists()
    timer.ring_if_due(session)
    return session.state


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, Exception):
            raise outcome


async def _take(step: Step, context: StepContext, crew: Crew) -> None:
    state = context.state
    match step:
        case Turn():
            await crew.seat(state.seats[step.seat]).answer(step, context)
        case pairing.Verify():
            await _verify(step.take, context, crew)
        case fitting.Tune():
            context.record(await fitting.tune(context, crew.toolchain))
        case measuring.Measure():
            await measuring.measure(step, context)
        case Switched() | Ended() | Hinted() | Wrote():
            context.record(step)
        case _:
            await take(step, context, ModelSeat(state.seats["A"], crew.keys, crew.toolchain))


async def _verify(take: int, context: StepContext, crew: Crew) -> None:
    state, staged = context.state.in_take(take), Staged(context.session.store)

    def verify(cancel: threading.Event) -> Evidence:
        verifier = Verifier.of(state, crew.toolchain, staged, cancel)
        program = state.rounds[-1].program
        evidence = as_revision(verifier.verify(program, state.navigator_tests), state, verifier)
        return with_examples(evidence, verifier, program, state.function, state.examples.values())

    evidence = await in_thread(verify)
    if context.wanted(_look(context.session)):
        await asyncio.to_thread(copy_blobs, evidence, staged, context.session.store)
        context.record(
            VerifiedTake(take=take, evidence=evidence) if take else Verified(evidence=evidence)
        )


async def _take_or_fail(step: Step, session: Session, crew: Crew) -> None:
    context = StepContext(session, wanted=lambda state: step in next_steps(state))
    try:
        async with crew.gates.before(step, session.state)():
            await _take(step, context, crew)
    except Overtaken:
        pass
    except (Deleted, Halted):
        raise
    except Exception as error:
        ending = _failure(error)
        session.update(lambda state: [ending] if context.wanted(state) else [])


def _failure(error: Exception) -> Ended:
    if isinstance(error, ProviderError):
        return Ended(status="failed", fault="provider", reason=str(error))
    if isinstance(error, PairCoderError):
        return Ended(status="failed", fault="setup", reason=str(error))
    _log.error("A step failed", exc_info=error)
    return Ended(status="failed", fault="internal", reason=own_failure(error))


def own_failure(error: Exception) -> str:
    return f"PairCoder itself failed ({type(error).__name__}). Its log has the details."
