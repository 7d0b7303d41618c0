"""Fit within a session: when it is due, and what it leaves in the log."""

import threading
import time
from dataclasses import dataclass

from paircoder.events import Fitted
from paircoder.fit import Fit, cannot_fit, fit
from paircoder.inputs.task import Brief
from paircoder.log.session import StepContext
from paircoder.log.state import State
from paircoder.records.blobs import Staged
from paircoder.runtime.background import in_thread
from paircoder.verify.verifier import Verifier
from toolchains import InputError, Toolchain
from toolchains.text import counted

# A tracing is close already, and has many numbers.
_SECONDS_FOR_A_TRACING = 4
_SECONDS = 15


@dataclass(frozen=True)
class Tune:
    round: int
    revision: int


def applies_to(brief: Brief) -> bool:
    """Not if the target is only a reference for the style."""
    return not (cannot_fit(brief) or brief.borrows_look)


def could_help(state: State) -> bool:
    """Not after a request, a person's own program or a task that leads away from the target."""
    latest = state.latest
    if not (latest and latest.evidence and latest.evidence.ok) or latest.fitted or latest.by_hand:
        return False
    if latest.rebuilt:  # its numbers are the target's own
        return False
    return applies_to(state.brief) and not (
        state.requests or state.planted or latest.evidence.intended
    )


def due(state: State) -> Tune | None:
    latest = state.rounds[-1]
    wanted = latest.traced or (state.settings.fit and latest.author is not None)
    if not wanted or latest.review or state.settings.budget.spent_by(state.usage):
        return None
    return Tune(latest.number, state.revision) if could_help(state) else None


async def tune(context: StepContext, toolchain: Toolchain, *, data: bool = False) -> Fitted:
    state, latest, started = context.state, context.state.rounds[-1], time.monotonic()
    seconds = _SECONDS_FOR_A_TRACING if latest.traced else _SECONDS

    def work(cancel: threading.Event) -> tuple[str, str]:
        verifier = Verifier.of(state, toolchain, Staged(context.session.store), cancel)
        try:
            made = fit(verifier, latest.program, pins=state.pins, data=data, seconds=seconds)
        except InputError as error:
            return latest.program, f"Fit could not be used. {error}"
        return made.program, summary_of(made)

    program, summary = await in_thread(work)
    return Fitted(program=program, summary=summary, seconds=time.monotonic() - started)


def summary_of(made: Fit) -> str:
    if not (count := len(made.changes)):
        return "Fit found nothing to improve."
    cut = 1 - made.after / made.before
    return f"Fit changed {counted(count, 'value')}, and cut the pixel error by {cut:.0%}."
