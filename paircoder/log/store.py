"""Where a session's events and blobs are kept."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from paircoder.events import Event
from paircoder.records.blobs import Blob, Blobs


@dataclass(frozen=True)
class Entry:
    at: float
    """Seconds since the epoch."""
    event: Event


class Store(Blobs, Protocol):
    def append(self, session: str, position: int, events: Sequence[Event]) -> bool:
        """Add all of the events, unless the log no longer has exactly `position` entries."""

    def adopt(self, session: str, log: Sequence[Entry]) -> bool:
        """Begin a session with entries that have their times already, unless it exists."""

    def read(self, session: str, position: int = 0) -> list[Entry]:
        """The log from `position` on."""

    def has(self, session: str) -> bool: ...


class MemoryStore:
    def __init__(self) -> None:
        self._logs: dict[str, list[Entry]] = {}
        self._blobs: dict[Blob, bytes] = {}
        self._lock = threading.Lock()

    def append(self, session: str, position: int, events: Sequence[Event]) -> bool:
        with self._lock:
            log = self._logs.setdefault(session, [])
            if len(log) != position:
                return False
            log.extend([Entry(time.time(), event) for event in events])
            return True

    def adopt(self, session: str, log: Sequence[Entry]) -> bool:
        return self._logs.setdefault(session, entries := list(log)) is entries

    def read(self, session: str, position: int = 0) -> list[Entry]:
        return self._logs.get(session, [])[position:]

    def has(self, session: str) -> bool:
        return session in self._logs

    def put(self, content: bytes) -> Blob:
        blob = Blob.of(content)
        self._blobs[blob] = content
        return blob

    def get(self, blob: Blob) -> bytes:
        return self._blobs[blob]
