"""Plays one task in one arm, and grades it. This is all that a worker does."""

import asyncio
import io
import logging
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

import toolchains
from paircoder import acts, benchmarks
from paircoder.benchmarks.base import Problem
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.history import result_of
from paircoder.benchmarks.judging import ModelJudge
from paircoder.benchmarks.opening import open_task
from paircoder.benchmarks.outcomes import Fault, Outcome, outcome_of
from paircoder.benchmarks.plans import Arm, Plan
from paircoder.engine import Crew, Gates, own_failure, play
from paircoder.events import Event, Labelled
from paircoder.inputs.files import File
from paircoder.log.session import Deleted, Halted, Session
from paircoder.log.store import MemoryStore, Store
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.records.blobs import copy_blobs
from paircoder.records.pictures import store_preview
from paircoder.runtime.background import in_thread
from toolchains import PairCoderError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CaseJob:
    plan: Plan
    arm: Arm
    problem: Problem[Any]
    session: str
    """If the store already has this session, it is resumed."""
    title: str
    draft: tuple[Event, ...] = ()


Attempt = Callable[[CaseJob, Store, Keyring, Gates], Awaitable[Outcome | None]]
"""`attempt`, or the same on a cluster."""


async def attempt(job: CaseJob, store: Store, keys: Keyring, gates: Gates) -> Outcome | None:
    """None if it was halted, or a person paused, stopped or deleted it."""
    judge = ModelJudge(job.plan.judge, keys, gates.calling) if job.plan.judge else None
    outcome = await _attempt(job, store, keys, gates, judge)
    # A judge that failed part of the way has been paid too.
    return outcome.model_copy(update={"judging": judge.usage}) if outcome and judge else outcome


async def _attempt(
    job: CaseJob, store: Store, keys: Keyring, gates: Gates, judge: ModelJudge | None
) -> Outcome | None:
    try:
        async with gates.running():
            session = await asyncio.to_thread(_take_up, job, store)
        crew = Crew(toolchains.get(session.state.brief.toolchain), keys, gates)
        await play(session, crew)
        ending = session.state.ending
        if ending is None or ending.status == "stopped":
            return None
        if ending.fault not in (None, "replies"):
            fault: Fault = "provider" if ending.fault == "provider" else "setup"
            turn, usage = len(session.log), session.state.usage
            return Outcome(fault=fault, reason=ending.reason, position=turn, usage=usage)
        async with gates.running():
            return await in_thread(lambda cancel: _graded(job, session, judge, cancel))
    except (Halted, Deleted):
        return None
    except PairCoderError as error:
        fault = "provider" if isinstance(error, ProviderError) else "setup"
        return Outcome(fault=fault, reason=str(error))
    except Exception as error:  # one task must not end the whole batch
        _log.exception("%s could not be graded", job.title)
        return Outcome(fault="setup", reason=own_failure(error))


def open_in_memory(job: CaseJob) -> Session:
    """Opens the task's session in memory, without running it."""
    statement, arm = job.problem.statement, job.arm
    benchmarks.get(job.plan.benchmark).check_set_up(job.problem)
    if arm.golden:
        name = f"solution{toolchains.get(statement.toolchain).suffix}"
        solution = File(name, job.problem.key.solution.encode())
        statement = statement.model_copy(update={"code": solution})
    return open_task(statement, arm.seats, arm.settings, arm.approach, MemoryStore())


def _take_up(job: CaseJob, store: Store) -> Session:
    if store.has(job.session):
        session = Session(store, job.session)
        if not (session.state.ending and session.state.ending.fault == "replies"):
            acts.resume(session, job.arm.seats)
        return session
    staged = open_in_memory(job)
    opening = tuple(entry.event for entry in staged.log)
    copy_blobs(opening, staged.store, store)
    draft = () if staged.state.rounds else job.draft
    label = Labelled(title=job.title, tags=())
    return Session.create(store, *opening, label, *draft, wanted_id=job.session)


def _graded(
    job: CaseJob, session: Session, judge: ModelJudge | None, cancel: threading.Event
) -> Outcome:
    benchmark, problem = benchmarks.get(job.plan.benchmark), job.problem
    plain = Grading(job.arm.settings.limits, cancel=cancel)
    thorough = replace(plain, learned_metrics=job.plan.learned_metrics, judge=judge)
    final = benchmark.grade(result_of(session.state), problem, thorough)
    outcome = outcome_of(session, final, lambda program: benchmark.grade(program, problem, plain))
    unseen = not outcome.target or problem.statement.only_look
    if unseen and (portrait := benchmark.portrait(problem, plain)):
        target = store_preview(session.store, Image.open(io.BytesIO(portrait)))
        return outcome.model_copy(update={"target": target})
    return outcome
