"""Benchmarks from Python. `docs/benchmarks.md` has examples."""

import os
from collections.abc import Sequence
from pathlib import Path

from paircoder import Settings, benchmarks
from paircoder.benchmarks.plans import Arm, Pace, Plan, arms_of, golden_arm
from paircoder.records.seats import choose_seats
from sessions.batches.batch import Batch
from sessions.batches.opening import open_batch, rerun
from sessions.batches.playing import AT_ONCE, start
from sessions.batches.tables import Selection
from sessions.runner import Runner

__all__ = ["Batch", "Pace", "Selection", "bench", "load", "plan", "play", "rerun"]


def plan(
    benchmark: str,
    *,
    models: Sequence[str] = (),
    partner: str | None = None,
    api_base: str | None = None,
    modes: Sequence[str] = (),
    switches: Sequence[str] = (),
    settings: Settings | None = None,
    golden: bool = False,
    shared_draft: bool = True,
    learned_metrics: bool = False,
    judge: str | None = None,
) -> Plan:
    """Every combination of `models`, `modes` and `switches` is an arm."""
    chosen, settings = benchmarks.get(benchmark), settings or Settings()
    arms: tuple[Arm, ...] = (golden_arm(settings),)
    if not golden:
        seats = [choose_seats(each, partner, api_base) for each in models or [""]]
        arms = arms_of(chosen, seats, modes, switches, settings)
    return Plan(
        benchmark=benchmark,
        arms=arms,
        shared_draft=shared_draft,
        learned_metrics=learned_metrics,
        judge=choose_seats(judge, api_base=api_base)["A"] if judge else None,
    )


def bench(
    plan: Plan,
    data: str | os.PathLike[str] | None = None,
    *,
    limit: int | None = None,
    group: str | None = None,
    toolchain: str | None = None,
    pace: Pace | None = None,
) -> Batch:
    """Read the tasks into a new batch. Nothing is spent until it is played."""
    path, pace = None if data is None else Path(data).expanduser(), pace or Pace(at_once=AT_ONCE)
    return open_batch(Runner(), plan, pace, path, limit=limit, group=group, toolchain=toolchain)


def load(batch_id: str) -> Batch:
    return Batch(Runner(), batch_id)


def play(batch: Batch, pace: Pace | None = None, scheduler: str | None = None) -> Batch:
    """Play every case that has no grade yet, and wait. After an interruption, call it again."""
    playing = start(batch, pace, scheduler)
    try:
        playing.result()
    finally:
        playing.cancel()
    return batch
