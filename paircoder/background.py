"""The one event loop on which sessions are played, so that callers need none of their own."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

# These threads only wait for sandboxed processes, so there can be many more than cores.
_MOST_THREADS = 128
_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def start(work: Coroutine[Any, Any, T]) -> Future[T]:
    global _loop
    with _lock:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            _loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
            threading.Thread(target=_loop.run_forever, name="paircoder", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(work, _loop)


async def in_thread(work: Callable[[threading.Event], T]) -> T:
    """Await blocking work. The event that it is given is set when the caller is cancelled."""
    cancel = threading.Event()
    try:
        return await asyncio.to_thread(work, cancel)
    finally:
        cancel.set()
