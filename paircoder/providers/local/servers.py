"""One server for each model, shared by every seat and session, for as long as one wants it."""

import asyncio
import contextlib
import logging
import secrets
import threading
from collections.abc import AsyncIterator, Callable

from paircoder.providers.local.messages import Address, News, ServerRequest
from paircoder.runtime.child import Child
from toolchains import SetupError

IDLE_SECONDS = 600.0
# Restarting a turn, as when a person says something, must not restart the download.
GRACE_SECONDS = 2.0
WORKER = "paircoder.providers.local.worker"
_POLL_SECONDS = 0.1

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_servers: dict[str, "_Server"] = {}


@contextlib.asynccontextmanager
async def serving(weights: str, progress: Callable[[str], None]) -> AsyncIterator[Address]:
    """Starts the server if needed. The start is cancelled once nobody waits for it."""
    with _lock:
        server = _servers.get(weights)
        if server is None or server.failure:
            server = _servers[weights] = _Server(weights)
        server.users += 1
    try:
        yield await server.ready(progress)
    finally:
        server.release()


class _Server:
    def __init__(self, weights: str) -> None:
        self.users = 0
        self.failure = ""
        """Why the server ended, once it has."""
        self._weights = weights
        self._address: Address | None = None
        self._progress: list[str] = []
        self._timer: threading.Timer | None = None
        self._child = Child(WORKER, self._hear)
        self._child.tell(ServerRequest(weights=weights, key=secrets.token_urlsafe()))

    async def ready(self, progress: Callable[[str], None]) -> Address:
        if self._address:
            return self._address
        told = 0
        while True:
            address, failure = self._address, self.failure
            for note in self._progress[told:]:
                progress(note)
                told += 1
            if address:
                return address
            if failure:
                raise SetupError(failure)
            await asyncio.sleep(_POLL_SECONDS)

    def release(self) -> None:
        with _lock:
            self.users -= 1
            if self._timer:
                self._timer.cancel()
            patience = IDLE_SECONDS if self._address else GRACE_SECONDS
            self._timer = threading.Timer(patience, self._end_if_unused)
            self._timer.daemon = True
            self._timer.start()

    def _end_if_unused(self) -> None:
        with _lock:
            if self.users:
                return
            self.failure = "Nobody needs it."
        self._child.end()

    def _hear(self, line: bytes | None) -> None:
        ended = f"The process of {self._weights} ended while it started. Is there enough memory?"
        news = News.model_validate_json(line) if line else News(failure=ended)
        if news.progress:
            self._progress.append(news.progress)
            _log.warning(news.progress)  # the level that reaches a terminal with no set-up
        self._address = self._address or news.address
        self.failure = self.failure or news.failure
