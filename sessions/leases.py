"""One process plays a session at a time. The system frees a dead process's lease at once."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

# Long enough for a holder that is finishing, or one that only looks, to let go.
_PATIENCE_SECONDS = 0.3


class Leases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def take(self, session: str, patience: float = _PATIENCE_SECONDS) -> BaseFileLock | None:
        """The lease, to be released by the caller, or None while someone else has it."""
        lease = FileLock(self._folder / f"{session}.lock", thread_local=False)
        try:
            lease.acquire(timeout=patience)
        except Timeout:
            return None
        return lease

    def held(self, session: str) -> bool:
        if lease := self.take(session, patience=0):
            lease.release()
        return lease is None
