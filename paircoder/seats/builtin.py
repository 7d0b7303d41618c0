"""Seats with no model: the Driver rebuilds, traces and fits, and the evidence reviews."""

import time
from dataclasses import dataclass

from paircoder.events import Ended, Event, Review, Reviewed, Wrote
from paircoder.inputs.task import Brief
from paircoder.log.session import StepContext
from paircoder.log.state import State
from paircoder.pairing import fitting
from paircoder.pairing.abilities import builtin_cannot_trace, is_to_rebuild
from paircoder.pairing.turns import Turn
from paircoder.records.evidence import Evidence
from paircoder.runtime.background import in_thread
from paircoder.seats import rebuilding, vectorising
from paircoder.teaching import coach
from toolchains import Toolchain

_GOOD_ENOUGH = 0.9


@dataclass(frozen=True)
class BuiltinSeat:
    toolchain: Toolchain

    async def answer(self, turn: Turn, context: StepContext) -> None:
        if turn.duty == "write":
            context.record(await self._write(turn, context))
        else:
            context.record(Reviewed(seat=turn.seat, review=_review_latest(context.state)))

    async def _write(self, turn: Turn, context: StepContext) -> Event:
        if fitted := await _fit(turn, context, self.toolchain):
            return fitted
        if reason := builtin_cannot_trace(context.state):
            return Ended(status="exhausted", reason=reason)
        if is_to_rebuild(context.state):
            return await rebuilding.rebuild(turn, context, self.toolchain)
        return await _trace(turn, context)


def _review_latest(state: State) -> Review:
    evidence = state.rounds[-1].evidence
    assert evidence, "a round is verified before it is reviewed"
    plain = review(evidence, state.brief)
    if plain.verdict == "accept":
        return plain
    if (
        evidence.ok
        and not evidence.unchecked
        and state.wishes_since
        and not state.rounds[-1].traced
    ):
        remark = "It differs from the target, which a built-in seat takes to be what you meant."
        return Review(verdict="accept", remark=remark)
    return coach.hint(evidence, len(state.hints)) if state.settings.coach else plain


def review(evidence: Evidence, brief: Brief) -> Review:
    if not evidence.ok:
        return Review(verdict="revise", points=tuple(map(str, evidence.errors)))
    if evidence.unchecked and brief.target:
        point = "The render could not be compared with the target."
        return Review(verdict="revise", points=(point,))
    points = tuple(finding.text for finding in evidence.own_remarks)
    if not points and evidence.score is not None and evidence.score < _GOOD_ENOUGH:
        points = (f"The render differs from the target all over: it scores {evidence.score:.2f}.",)
    if points:
        return Review(verdict="revise", points=points)
    remark = "The checks pass." if brief.tests or evidence.tests else "There is no error."
    remark = "No region stands out from the target." if brief.target else remark
    if brief.prompt:
        remark += " A built-in seat cannot tell whether it does what the words ask."
    return Review(verdict="accept", remark=remark)


async def _fit(turn: Turn, context: StepContext, toolchain: Toolchain) -> Wrote | None:
    """A given program is tuned with Fit first, and only then replaced by a tracing."""
    if not fitting.could_help(context.state):
        return None
    made = await fitting.tune(context, toolchain, data=True)
    if made.program == context.state.rounds[-1].program:
        return None
    return Wrote(
        seat=turn.seat, program=made.program, remark=made.summary, seconds=made.seconds, fitted=True
    )


async def _trace(turn: Turn, context: StepContext) -> Event:
    state = context.state
    assert state.brief.target
    png = context.session.store.get(state.brief.target.picture.png)
    attempt = sum(each.traced for each in state.rounds)
    started = time.monotonic()
    traced = await in_thread(lambda cancel: vectorising.trace(png, attempt, state.settings, cancel))
    if traced is None:
        return Ended(status="exhausted", reason="The built-in tracer has no more settings to try.")
    program, how = traced
    remark = f"Traced with {how}."
    if state.brief.prompt and not attempt:
        remark += " A built-in seat cannot read, so your words were not used."
    return Wrote(seat=turn.seat, program=program, remark=remark, seconds=time.monotonic() - started)
