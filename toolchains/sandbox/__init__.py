"""Runs untrusted programs in warm, confined workers. `docs/security.md` has the design."""

from toolchains.sandbox.job import OutOfTime
from toolchains.sandbox.levels import Level, allow_unconfined, level, needs_consent
from toolchains.sandbox.worker import Worker

__all__ = ["Level", "OutOfTime", "Worker", "allow_unconfined", "level", "needs_consent"]
