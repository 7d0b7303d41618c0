"""Makes a batch that is ready to run, or refuses before anything is spent."""

import itertools
import secrets
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from paircoder import benchmarks
from paircoder.benchmarks.attempts import CaseJob, open_in_memory
from paircoder.benchmarks.base import Benchmark, Problem
from paircoder.benchmarks.estimates import Estimate, estimate
from paircoder.benchmarks.plans import Pace, Plan
from paircoder.log.session import Session
from paircoder.records.usage import Usage
from sessions.batches.batch import Batch
from sessions.batches.tables import Selection, Tables
from sessions.runner import Runner
from toolchains import InputError, PairCoderError, SetupError

_SAMPLES = 8


def open_batch(
    runner: Runner,
    plan: Plan,
    pace: Pace,
    data: Path | None = None,
    *,
    limit: int | None = None,
    group: str | None = None,
    toolchain: str | None = None,
) -> Batch:
    """The tasks are copied into the database, so the data is not needed again."""
    if limit is not None and limit < 1:
        raise InputError("The limit must be at least 1 task.")
    benchmark = benchmarks.get(plan.benchmark)
    problems = _read(benchmark, data, toolchain)
    wanted = (each for each in problems if not group or each.group.lower() == group.lower())
    return _create(runner, plan, pace, wanted, limit=limit)


def rerun(batch: Batch, selection: Selection, plan: Plan, pace: Pace) -> Batch:
    """A new batch of the tasks that have a selected case."""
    numbers = batch.tables.numbers(selection)
    if not numbers:
        raise InputError("No case matches, so there is nothing to run again.")
    problems = (batch.tables.problem(number, batch.benchmark) for number in numbers)
    return _create(batch.runner, plan, pace, problems, parent=batch.id)


def check_pace(pace: Pace, cost: Estimate) -> None:
    if pace.budget.dollars and cost.most.dollars is None:
        raise InputError(
            "A model's price is unknown, so a budget in dollars cannot be kept. Set one in tokens."
        )


def _read(
    benchmark: Benchmark[Any], data: Path | None, toolchain: str | None
) -> Iterator[Problem[Any]]:
    if toolchain and toolchain not in benchmark.toolchains:
        choice = f"Choose from {', '.join(benchmark.toolchains)}." * bool(benchmark.toolchains)
        raise InputError(
            f"{benchmark.name} does not take the toolchain {toolchain}. {choice}".strip()
        )
    if data is None:
        if benchmark.origin is None:
            raise InputError(f"{benchmark.name} cannot be downloaded. Give its files as the data.")
        data = benchmark.origin.download()
    if not data.exists():
        raise InputError(f"There is no file or folder {data}.")
    return benchmark.read(data, toolchain)


def _create(
    runner: Runner,
    plan: Plan,
    pace: Pace,
    problems: Iterable[Problem[Any]],
    *,
    limit: int | None = None,
    parent: str | None = None,
) -> Batch:
    _clear_unfinished(runner)
    playable = (each for each in problems if each.key.solution or not plan.golden)
    batch_id = f"b{secrets.token_hex(5)}"  # a clash would clear the other batch
    tables, lease = Tables(runner.store, batch_id), runner.leases.take(batch_id)
    assert lease
    try:
        if not (tasks := tables.fill(plan, itertools.islice(playable, limit))):
            kind = "with a solution of its own" if plan.golden else "to run"
            raise InputError(f"{plan.benchmark} has no task {kind} in this data.")
        cost = _estimate(plan, tables, tasks)
        check_pace(pace, cost)
        records = {"plan": plan, "pace": pace, "estimate": cost, "spent": Usage()}
        row = {name: each.model_dump_json() for name, each in records.items()}
        with runner.store.writing() as db:
            db.table("batches").insert(
                {"id": batch_id, "created": time.time(), "tasks": tasks, "parent": parent, **row}
            )
    except BaseException:
        tables.clear()
        raise
    finally:
        lease.release()
    return Batch(runner, batch_id)


def _clear_unfinished(runner: Runner) -> None:
    """Deletes the tasks of any batch whose process died while creating or deleting it."""
    query = "select distinct batch from problems except select id from batches"
    unattended = {batch for (batch,) in runner.store.rows(query) if not runner.leases.held(batch)}
    for (batch,) in runner.store.rows(query):  # one may have been finished meanwhile
        if batch in unattended:
            Tables(runner.store, batch).clear()


def _estimate(plan: Plan, tables: Tables, tasks: int) -> Estimate:
    """Opens a few tasks in every arm. If an arm can open none of them, the plan is at fault."""
    benchmark = benchmarks.get(plan.benchmark)
    numbers = sorted({1 + tasks * place // _SAMPLES for place in range(_SAMPLES)})
    problems = [tables.problem(number, benchmark) for number in numbers]
    samples: list[Session] = []
    for arm in plan.arms:
        samples, errors = [], list[PairCoderError]()
        for problem in problems:
            try:
                samples.append(open_in_memory(CaseJob(plan, arm, problem, "", "")))
            except (InputError, SetupError) as error:
                errors.append(error)
        if not samples and any(isinstance(each, InputError) for each in errors):
            raise errors[0]
    if plan.golden:
        return Estimate()
    return estimate(plan, samples, tasks) if samples else Estimate(obstacle=str(errors[0]))
