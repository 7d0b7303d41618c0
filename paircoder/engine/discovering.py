"""Takes one step of a discovery."""

import random
from collections.abc import Callable

from paircoder.discovery.filling import fill
from paircoder.discovery.rules import Consult, Evaluate, Fill, Probe, Search, Step
from paircoder.discovery.running import Evaluator
from paircoder.discovery.turns import Mutate, Query, arity
from paircoder.events import Event
from paircoder.log.session import StepContext
from paircoder.runtime.background import in_thread
from paircoder.seats.model import ModelSeat
from paircoder.synthesis.probes import first_guesses, probes


async def take(step: Step, context: StepContext, model: ModelSeat) -> None:
    state, now = context.state, context.state.discovery
    assert now

    async def in_sandbox(work: Callable[[Evaluator], list[Event]]) -> None:
        store, limits = context.session.store, state.settings.limits
        context.record(*await in_thread(lambda cancel: work(Evaluator(now, store, limits, cancel))))

    match step:
        case Query() if not now.by_model:
            seed = now.approach.seed + step.batch
            # Variations of the one guess that got an answer would all be alike.
            guessing = now.injected >= state.examples.keys()
            guesses = first_guesses(arity(state) or 1, now.training) if guessing else []
            varied = probes(now.training, seed)
            context.record(
                step.asking(guesses + random.Random(seed).sample(varied, len(varied)), state)
            )
        case Mutate() | Query():
            await model.answer(step, context)
        case Evaluate():
            await in_sandbox(lambda evaluator: evaluator.evaluate(step.candidate))
        case Search():
            await in_sandbox(Evaluator.search)
        case Probe():
            await in_sandbox(Evaluator.probe)
        case Fill():
            await in_sandbox(fill)
        case Consult():
            await in_sandbox(Evaluator.consult)
        case _:
            context.record(step)
