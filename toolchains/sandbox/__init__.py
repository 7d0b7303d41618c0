"""Runs untrusted programs in warm, confined workers. `docs/sandbox.md` has the design."""

from toolchains.sandbox.clock import job_time
from toolchains.sandbox.job import CANCELLED, OutOfTime
from toolchains.sandbox.levels import Level, allow_unconfined, level, needs_consent
from toolchains.sandbox.needs import Needs
from toolchains.sandbox.worker import Worker, deferred

__all__ = [
    "CANCELLED",
    "Level",
    "Needs",
    "OutOfTime",
    "Worker",
    "allow_unconfined",
    "deferred",
    "job_time",
    "level",
    "needs_consent",
]
