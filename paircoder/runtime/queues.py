"""Shares the cores among sessions. A job's own time limit begins only once it has its turn."""

import asyncio
import contextlib
import os
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal

from paircoder.runtime.background import T, in_thread

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Kind = Literal["round", "live", "fit"]
"""A round's check; a render that a person has asked for; and Fit or a tracing, which take long."""


@dataclass(eq=False)
class _QueuedJob:
    session: str
    admitted: Future[None] = field(default_factory=Future)


class FairQueue:
    """Gives sessions turns at a fixed number of slots. It serves any number of event loops.

    A job that has used about `patience` seconds of a core keeps running, but frees its slot.
    """

    def __init__(self, places: int, patience: float) -> None:
        self._places, self._patience = places, patience
        self._lock = threading.Lock()
        self._waiting: list[_QueuedJob] = []
        self._running: set[_QueuedJob] = set()
        self._placed: set[_QueuedJob] = set()

    @contextlib.asynccontextmanager
    async def turn(self, session: str) -> AsyncIterator[None]:
        job, overdue = _QueuedJob(session), None
        with self._lock:
            self._waiting.append(job)
            self._admit()
        try:
            await asyncio.shield(asyncio.wrap_future(job.admitted))
            # Otherwise, slow jobs would admit ever more jobs, until all ran out of time.
            crowding = max(1, len(self._running) / self._places)
            loop = asyncio.get_running_loop()
            overdue = loop.call_later(self._patience * crowding, self._step_aside, job)
            yield
        finally:
            if overdue:
                overdue.cancel()
            self._leave(job)

    async def run(self, session: str, work: Callable[[threading.Event], T]) -> T:
        """As `in_thread`, once it is the session's turn."""
        async with self.turn(session):
            return await in_thread(work)

    def ahead_of(self, session: str) -> int | None:
        """How many jobs will start before this session's. None unless it is waiting."""
        with self._lock:
            order = list(dict.fromkeys(job.session for job in self._waiting))
        return order.index(session) if session in order else None

    def _step_aside(self, job: _QueuedJob) -> None:
        with self._lock:
            self._placed.discard(job)
            self._admit()

    def _leave(self, job: _QueuedJob) -> None:
        with self._lock:
            self._waiting = [each for each in self._waiting if each is not job]
            self._running.discard(job)
        self._step_aside(job)

    def _admit(self) -> None:
        while self._waiting and len(self._placed) < self._places:
            job = self._waiting.pop(0)
            # Its session's other jobs go to the back.
            self._waiting.sort(key=lambda each: each.session == job.session)
            self._running.add(job)
            self._placed.add(job)
            job.admitted.set_result(None)


def render_queues() -> dict[Kind, FairQueue]:
    """Separate queues, so that a slider never waits for a round, nor a round for Fit."""
    return {
        "round": FairQueue(CORES, patience=3),
        "live": FairQueue(CORES, patience=1.5),
        "fit": FairQueue(min(2, CORES), patience=30),  # much of it runs in this process
    }
