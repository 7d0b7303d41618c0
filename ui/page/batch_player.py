"""The batches that one running page plays, and the reports that it has worked out."""

import logging
import threading
from concurrent.futures import Future

from paircoder.benchmarks.plans import Pace
from paircoder.benchmarks.reports import Report
from sessions.batches import Batch, playing
from sessions.batches.batch import BatchProgress
from sessions.runner import Runner
from toolchains import InputError, PairCoderError

_REPORTS_KEPT = 16
_SECONDS_TO_STOP = 10
_log = logging.getLogger(__name__)


class BatchPlayer:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._playing: dict[str, Future[None]] = {}
        self._reports: dict[tuple[object, ...], Report] = {}
        # A batch takes its lease before it is listed here, and would look like another's.
        self._looking = threading.Lock()
        self._reporting = threading.Lock()
        self.schedulers: dict[str, str] = {}
        """By batch: the Dask scheduler that it last used."""

    def look(self, batch: Batch) -> tuple[BatchProgress, bool]:
        """Its progress, and whether this process is running it."""
        with self._looking:
            here = batch.id in self._playing and not self._playing[batch.id].done()
            return batch.progress(), here

    def start(self, batch: Batch, pace: Pace, scheduler: str) -> None:
        with self._looking:
            self._playing[batch.id] = playing.start(batch, pace, scheduler or None)
        self._playing[batch.id].add_done_callback(_log_a_crash)
        self.schedulers[batch.id] = scheduler

    def stop(self, batch: Batch) -> None:
        """Returns once it has let go of its lease, and can be resumed."""
        with self._looking:
            if (future := self._playing.get(batch.id)) and future.cancel():
                if lease := self._runner.leases.take(batch.id, _SECONDS_TO_STOP):
                    lease.release()
            elif batch.progress().status == "running":
                raise InputError("This batch is running in another process. Stop it there.")

    def report(self, batch: Batch, against: Batch | None) -> Report:
        """A report reads every outcome, so it is cached until either batch changes."""
        with self._reporting:
            key = tuple(self._standing(each) for each in (batch, against) if each)
            report = self._reports.pop(key, None) or batch.report(against)
            self._reports[key] = report
            if len(self._reports) > _REPORTS_KEPT:
                del self._reports[next(iter(self._reports))]
            return report

    def _standing(self, batch: Batch) -> tuple[object, ...]:
        """Includes the run, since a later one may fail the same cases for other reasons."""
        now, run = self.look(batch)[0], self._playing.get(batch.id)
        return batch.id, run, now.status, now.passed, now.failed, now.ungraded


def _log_a_crash(future: Future[None]) -> None:
    """Any error of ours is already stored with the batch."""
    error = None if future.cancelled() else future.exception()
    if error and not isinstance(error, PairCoderError):
        _log.error("A batch could not go on", exc_info=error)
