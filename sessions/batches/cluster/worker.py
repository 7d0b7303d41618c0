"""A worker's end of a channel: it runs the job with its own keys, toolchains and cores."""

import asyncio
import contextlib
import functools
import itertools
import uuid
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import Future
from typing import Any

from distributed import Worker, get_worker
from distributed.comm.core import Comm
from distributed.utils import sync

from paircoder.benchmarks.attempts import attempt
from paircoder.engine import Gates
from paircoder.events import Event
from paircoder.log.session import Halted
from paircoder.log.store import Entry
from paircoder.providers.keys import Keyring
from paircoder.records.blobs import Blob
from paircoder.runtime import background
from sessions.batches.cluster.channels import channel, receive, send

_NEWS_SECONDS = 0.5
_cores = functools.cache(asyncio.Semaphore)  # one for all of this process's jobs


def work(name: str) -> None:
    """The channel uses Dask's event loop, since calls to the store block the sessions' loop."""
    worker = get_worker()
    sync(worker.loop, _work, worker, name)


async def _work(worker: Worker, name: str) -> None:
    with contextlib.suppress(OSError):
        async with channel(worker, name) as comm:
            remote = _Remote(comm)
            playing = background.start(_play(remote, _cores(worker.state.nthreads)))
            try:
                await remote.listen()
            finally:
                playing.cancel()


async def _play(remote: "_Remote", cores: asyncio.Semaphore) -> None:
    job, gates = await remote.request("job"), Gates(remote.calling, lambda: cores)
    playing = asyncio.create_task(attempt(job, remote, Keyring(), gates))
    try:
        while not (await asyncio.wait([playing], timeout=_NEWS_SECONDS))[0]:
            await remote.request("news")
        await remote.request("finish", playing.result())
    finally:
        playing.cancel()


class _Remote:
    """A proxy for the coordinator's store and call limits. The log is read from a local copy."""

    def __init__(self, comm: Comm) -> None:
        self._comm, self._loop = comm, asyncio.get_running_loop()
        self._log: list[Entry] = []
        self._numbers = itertools.count()
        self._answers: dict[int, asyncio.Future[Any]] = {}

    async def listen(self) -> None:
        try:
            while True:
                number, value, news = await receive(self._comm)
                self._log = [] if news is None else self._log + news
                self._answers.pop(number).set_result(value)
        finally:
            self._comm.abort()
            for answer in self._answers.values():
                answer.set_result(Halted())

    async def request(self, *request: object) -> Any:
        """Sent even if the caller is cancelled, so that every `leave` follows an `enter`."""
        return _unless_error(await asyncio.shield(asyncio.wrap_future(self._post(*request))))

    @contextlib.asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        call = uuid.uuid4().hex
        try:
            await self.request("enter", call)
            yield
        finally:
            self._post("leave", call)

    def append(self, session: str, position: int, events: Sequence[Event]) -> bool:
        return bool(self._wait_for("append", session, position, events))

    def adopt(self, session: str, log: Sequence[Entry]) -> bool:
        return bool(self._wait_for("adopt", session, log))

    def read(self, session: str, position: int = 0) -> list[Entry]:
        return self._log[position:]

    def has(self, session: str) -> bool:
        return bool(self._log)

    def put(self, content: bytes) -> Blob:
        self._wait_for("put", content)
        return Blob.of(content)

    def get(self, blob: Blob) -> bytes:
        return bytes(self._wait_for("get", blob))

    def _wait_for(self, *request: object) -> Any:
        return _unless_error(self._post(*request).result())

    def _post(self, *request: object) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(self._exchange(request), self._loop)

    async def _exchange(self, request: tuple[object, ...]) -> Any:
        number = next(self._numbers)
        answer = self._answers[number] = self._loop.create_future()
        try:
            await send(self._comm, (number, request))
        except OSError:
            return Halted()
        return await answer


def _unless_error(answer: object) -> Any:
    if isinstance(answer, Exception):
        raise answer
    return answer
