"""Computes a round's learned metrics, in parallel with the next steps. They decide nothing."""

from dataclasses import dataclass

from paircoder import embeddings
from paircoder.events import Measured
from paircoder.log.session import StepContext
from paircoder.log.state import State
from paircoder.runtime.background import in_thread


@dataclass(frozen=True)
class Measure:
    round: int


def due(state: State) -> Measure | None:
    stopped = state.ending and state.ending.status in ("stopped", "failed")
    if not (state.settings.learned_metrics and state.brief.target) or state.dormant or stopped:
        return None
    settled = state.rounds[:-1] if state.undo else state.rounds  # or it would slow every slider
    drawn = (each for each in settled if (seen := each.evidence) and seen.ok and seen.render)
    return next((Measure(each.number) for each in drawn if each.similarities is None), None)


async def measure(step: Measure, context: StepContext) -> None:
    target, evidence = context.state.brief.target, context.state.rounds[step.round - 1].evidence
    pictures = [target and target.picture, evidence and evidence.render]
    contents = [context.session.store.get(each.preview) for each in pictures if each]
    found = await in_thread(
        lambda cancel: embeddings.similarities(contents[0], contents[1], cancel)
    )
    context.record(Measured(round=step.round, similarities=found))
