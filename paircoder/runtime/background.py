"""The one event loop on which sessions run, so that callers need none of their own."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

# These mostly wait for sandboxed processes, so there can be many more than cores.
_threads = ThreadPoolExecutor(128)
_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def start(work: Coroutine[Any, Any, T]) -> Future[T]:
    global _loop
    with _lock:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            _loop.set_default_executor(_threads)
            threading.Thread(target=_loop.run_forever, name="paircoder", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(work, _loop)


async def in_thread(work: Callable[[threading.Event], T]) -> T:
    """Await blocking work, on any loop. Its event is set when the caller is cancelled."""
    cancel = threading.Event()
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads, work, cancel)
    finally:
        cancel.set()


@dataclass
class PollInterval:
    """Spaces out the polling of many watchers on one loop, so their total cost stays level."""

    shortest: float
    most_a_second: float
    _members: int = 0

    @property
    def seconds(self) -> float:
        return max(self.shortest, self._members / self.most_a_second)

    @contextlib.contextmanager
    def joined(self) -> Iterator[None]:
        self._members += 1
        try:
            yield
        finally:
            self._members -= 1
