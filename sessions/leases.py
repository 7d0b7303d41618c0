"""One process runs a session at a time. The system frees a dead process's lease at once.

A lease is a locked file, which exists only while it is held. A second lock guards creating, testing
and removing these files, so a test is never mistaken for a lease, nor a removed file locked.
"""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from toolchains import SetupError

# Long enough for a holder that is finishing to let go.
_PATIENCE_SECONDS = 0.3
_POLL_SECONDS = 0.005
_GUARD_SECONDS = 30


@dataclass(frozen=True)
class Lease(contextlib.AbstractContextManager["Lease"]):
    _lock: BaseFileLock

    def release(self) -> None:
        with contextlib.suppress(SetupError), _guarded(Path(self._lock.lock_file).parent):
            if self._lock.is_locked:
                _remove(self._lock)
        self._lock.release()

    def __exit__(self, *_: object) -> None:
        self.release()


class Leases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with contextlib.suppress(SetupError):
            for file in folder.glob("*.lock"):
                self.held(file.stem)  # which removes what a dead process left

    def take(self, session: str, patience: float = _PATIENCE_SECONDS) -> Lease | None:
        """The lease, to be released by the caller, or None while someone else has it."""
        deadline = time.monotonic() + patience
        while True:
            with _guarded(self._folder):
                if lock := self._try(session):
                    return Lease(lock)
            if time.monotonic() >= deadline:
                return None
            time.sleep(_POLL_SECONDS)

    def held(self, session: str) -> bool:
        if not self._file(session).exists():
            return False
        with _guarded(self._folder):
            if lock := self._try(session):
                _remove(lock)
        return lock is None

    def _try(self, session: str) -> BaseFileLock | None:
        lock = FileLock(self._file(session), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def _file(self, session: str) -> Path:
        return self._folder / f"{session}.lock"


def _remove(lock: BaseFileLock) -> None:
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)


@contextlib.contextmanager
def _guarded(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder.with_suffix(".lock")).acquire(_GUARD_SECONDS, _POLL_SECONDS):
            yield
    except OSError as error:
        raise SetupError(f"{folder} cannot be used: {error.strerror or error}.") from error
