"""Gives each job to Dask, and gives it again if its worker is lost."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from distributed import Client, get_worker, secede
from distributed.comm.core import Comm, CommClosedError

from paircoder.benchmarks.attempts import Attempt, CaseJob
from paircoder.benchmarks.outcomes import Outcome
from paircoder.engine import Gates
from paircoder.log.session import Session
from paircoder.log.store import Store
from paircoder.providers.keys import Keyring
from sessions.batches.cluster.channels import VERSION, channel, install_relay
from sessions.batches.cluster.serving import Serving
from toolchains import SetupError

CONNECT_SECONDS = 10
_SILENCE_SECONDS = 60
_MOST_LOSSES = 3
_log = logging.getLogger(__name__)
# A client that is closed while it reconnects would print a traceback above our own message.
logging.getLogger("distributed.client").addFilter(
    lambda record: not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)
)


@contextlib.asynccontextmanager
async def coordinating(address: str) -> AsyncIterator[Attempt]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(
                Client(address, timeout=CONNECT_SECONDS, asynchronous=True, set_as_default=False)
            )
            await install_relay(client)
        except Exception as error:  # a bad address, no answer, no certificate, another Python
            reason = str(error) or "it did not answer"
            raise SetupError(f"The Dask scheduler at {address} cannot be used: {reason}") from None
        stack.callback(asyncio.create_task(_say_when_empty(client, address)).cancel)
        yield _Coordinator(client, address).attempt


async def _say_when_empty(client: Client, address: str) -> None:
    had_workers = True
    with contextlib.suppress(OSError):  # the jobs notice that too
        while client.status == "running":
            has_workers = bool(await client.nthreads())
            if had_workers and not has_workers:
                _log.warning("The Dask scheduler at %s has no workers. Waiting for one.", address)
            had_workers = has_workers
            await asyncio.sleep(2)


@dataclass(frozen=True)
class _Coordinator:
    client: Client
    address: str
    last_chance: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Last tries run one at a time, so a job that kills workers takes no others with it."""

    async def attempt(self, job: CaseJob, store: Store, _: Keyring, gates: Gates) -> Outcome | None:
        for losses in range(_MOST_LOSSES):
            turn = self.last_chance if losses == _MOST_LOSSES - 1 else contextlib.nullcontext()
            with contextlib.suppress(CommClosedError):
                async with turn, self._worker() as comm:
                    if losses and _halted_by_hand(store, job.session):
                        return None
                    return await Serving(comm, job, store, gates).outcome()
            await asyncio.sleep(1)  # for Dask to notice whether it was a worker or the scheduler
        return Outcome(fault="setup", reason=f"Its worker was lost {_MOST_LOSSES} times.")

    @contextlib.asynccontextmanager
    async def _worker(self) -> AsyncIterator[Comm]:
        """Opens a channel to whichever worker Dask chooses."""
        name = f"paircoder-{uuid.uuid4().hex}"
        async with contextlib.AsyncExitStack() as stack:
            try:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    comm = await stack.enter_async_context(channel(self.client, name))
                    await comm.read()
            except OSError:
                raise SetupError(f"The Dask scheduler at {self.address} was lost.") from None

            future = self.client.submit(_task(name), key=name)
            stack.callback(future.release)
            ending = asyncio.create_task(_refusal(future, comm))
            stack.callback(ending.cancel)
            try:
                await comm.read()
            except CommClosedError:
                if ending.done() and (refusal := ending.result()):
                    raise SetupError(f"{refusal} Install PairCoder {VERSION} there.") from None
                raise
            yield comm


def _task(name: str) -> Callable[[], str | None]:
    def task() -> str | None:  # local, so that it runs where PairCoder is missing
        secede()  # it mostly waits, so it need not hold one of the worker's threads
        try:
            from sessions.batches.cluster import channels, worker
        except ImportError as error:
            return f"The worker {get_worker().address} lacks PairCoder ({error})."
        if channels.VERSION != VERSION:
            return f"The worker {get_worker().address} has PairCoder {channels.VERSION}."
        worker.work(name)
        return None

    return task


async def _refusal(task: Awaitable[str | None], comm: Comm) -> str | None:
    """A job outlives its channel, so a task that ends first has refused or lost its worker."""
    try:
        return await task
    except Exception:  # the worker's own log has it
        return None
    finally:
        comm.abort()


def _halted_by_hand(store: Store, session: str) -> bool:
    """Whether a person paused or stopped it. A retry would wrongly resume it."""
    if not store.has(session):
        return False
    state = Session(store, session).state
    return bool(state.hold or (state.ending and state.ending.status == "stopped"))
