"""Measures a job's time. A suspended or busy machine is not the program's fault."""

import contextlib
import threading
import time
from pathlib import Path

import psutil

_FROZEN_SECONDS = 2
"""A gap this long between two polls, which come many times a second, means a suspension."""
_excused = threading.local()


class Stopwatch:
    """Leaves out the time for which the machine was suspended, or the job waited for a core."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._used: dict[int, float] = {}
        self._waited: dict[int, float] = {}
        self.elapsed = 0.0
        """While the machine was awake."""
        self.froze = False
        """If so, any shorter limit inside the job may have expired through no fault of its own."""

    def look_at(self, processes: list[psutil.Process]) -> None:
        now = time.monotonic()
        gap, self._last = now - self._last, now
        self.froze |= gap > _FROZEN_SECONDS
        self.elapsed += min(gap, _FROZEN_SECONDS)
        for each in processes:
            # Only Linux says how long a process has waited.
            with contextlib.suppress(psutil.Error, OSError):
                self.froze |= each.status() == psutil.STATUS_STOPPED
                self._used[each.pid] = sum(each.cpu_times()[:2])
                nanoseconds = Path(f"/proc/{each.pid}/schedstat").read_text().split()[1]
                self._waited[each.pid] = int(nanoseconds) / 1e9

    @property
    def seconds(self) -> float:
        """Time that a job's own processes spend waiting for each other still counts."""
        used, waited = sum(self._used.values()), sum(self._waited.values())
        return min(self.elapsed, max(self.elapsed - waited, used))


def job_time() -> float:
    """A clock for a limit that several jobs of one thread share."""
    return time.monotonic() - float(getattr(_excused, "seconds", 0))


def excuse(seconds: float) -> None:
    """Takes this time off this thread's `job_time`."""
    _excused.seconds = getattr(_excused, "seconds", 0) + seconds
