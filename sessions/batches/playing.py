"""Runs a batch's ungraded cases in parallel, on this machine or on a cluster."""

import asyncio
import contextlib
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from paircoder.benchmarks import attempts
from paircoder.benchmarks.attempts import Attempt, CaseJob
from paircoder.benchmarks.history import first_draft
from paircoder.benchmarks.plans import Arm, Pace
from paircoder.engine import Gates
from paircoder.events import Event
from paircoder.providers.provider import provider_for
from paircoder.records.seats import SeatSpec
from paircoder.runtime import background
from paircoder.runtime.queues import CORES
from sessions.batches.batch import Batch
from sessions.batches.cluster import connect
from sessions.batches.meter import Meter, Metered
from sessions.batches.opening import check_pace
from sessions.leases import Lease
from toolchains import InputError, PairCoderError

AT_ONCE = max(Pace().at_once, 2 * CORES)


def start(batch: Batch, pace: Pace | None = None, scheduler: str | None = None) -> Future[None]:
    """Plays it in the background. Cancel the future to stop: nothing that is finished is lost."""
    pace = pace or batch.pace
    check_pace(pace, batch.estimate)
    if not scheduler:
        _check_keys(batch)
    lease = batch.runner.leases.take(batch.id)
    if lease is None:
        raise InputError(f"Batch {batch.id} is already running.")
    batch.update(pace=pace, halt="")
    return background.start(_play(batch, pace, scheduler, lease))


def _check_keys(batch: Batch) -> None:
    seats = {seat for arm in batch.plan.arms for seat in arm.seats.values()} | {batch.plan.judge}
    for seat in seats:
        if seat and not seat.builtin:
            provider_for(seat, batch.runner.keys)


async def _play(batch: Batch, pace: Pace, scheduler: str | None, lease: Lease) -> None:
    try:
        meter = Meter(pace, batch.progress().spent, lambda spent: batch.update(spent=spent))
        numbers = iter(batch.tables.ungraded())
        workers = connect(scheduler) if scheduler else contextlib.nullcontext(attempts.attempt)
        async with workers as attempt, asyncio.TaskGroup() as lanes:
            # More programs at once than cores would run into a benchmark's time limits.
            cores = asyncio.Semaphore(CORES)
            player = _Player(batch, meter, attempt, Gates(meter.calling, lambda: cores))
            for _ in range(pace.at_once):
                lanes.create_task(player.take(numbers))
        batch.update(halt=meter.halt)
    except* PairCoderError as errors:
        with contextlib.suppress(PairCoderError):
            batch.update(halt=str(errors.exceptions[0]))
        raise errors.exceptions[0] from None
    finally:
        lease.release()


@dataclass(frozen=True)
class _Player:
    batch: Batch
    meter: Meter
    attempt: Attempt
    gates: Gates

    async def take(self, numbers: Iterator[int]) -> None:
        """A task's arms go one after another, so that a batch cut short still compares them."""
        for number in numbers:
            drafts: dict[SeatSpec, tuple[Event, ...]] = {}
            sessions = self.batch.tables.sessions(number)
            for arm in self.batch.plan.arms:
                if self.meter.halt:
                    return
                (session, graded), driver = sessions[arm.name], arm.seats["A"]
                if not graded:
                    await self._play(number, arm, session, drafts.get(driver, ()))
                if self.batch.plan.shared_draft and len(sessions) > 1 and not drafts.get(driver):
                    drafts[driver] = first_draft(self.batch.runner.store.read(session))

    async def _play(self, number: int, arm: Arm, session: str, draft: tuple[Event, ...]) -> None:
        runner, benchmark = self.batch.runner, self.batch.benchmark
        title = f"{benchmark.title}, task {number}: {arm.name}"  # its id may reveal the answer
        problem = self.batch.tables.problem(number, benchmark)
        job = CaseJob(self.batch.plan, arm, problem, session, title, draft)
        if not (lease := runner.leases.take(session, patience=0)):
            return  # a person is playing it on the page
        with lease:
            store = Metered(runner.store, self.meter)
            outcome = await self.attempt(job, store, runner.keys, self.gates)
        if outcome:
            self.batch.tables.record(job.session, outcome)
            self.meter.count(outcome)
