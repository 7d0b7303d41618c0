"""A channel joins one run of a job to its coordinator, through the scheduler that both can reach.

It is two Dask connections. Unlike a Dask queue, it closes when any of the three processes dies. So
the others know at once, a replaced run can send nothing more, and nothing is left behind.
"""

import contextlib
import importlib.metadata
import pickle
from collections.abc import AsyncIterator
from typing import Any

from distributed import Client, Scheduler, Worker
from distributed.comm.core import Comm, CommClosedError, connect

VERSION = importlib.metadata.version("paircoder")
_OPERATION = f"paircoder-{VERSION}"


async def install_relay(client: Client) -> None:
    # A local function is sent as code, so the scheduler needs no PairCoder.
    def install(dask_scheduler: Scheduler) -> None:
        unanswered: dict[str, list[Comm]] = {}

        async def relay(comm: Comm, name: str, first: bool) -> None:
            ends = unanswered.setdefault(name, []) if first else unanswered.pop(name, [])
            ends.append(comm)
            with contextlib.suppress(OSError):
                if first or len(ends) == 2:  # otherwise Dask has rerun a task
                    await ends[0].write("joined")
                    while message := await comm.read():
                        await ends[1 if first else 0].write(message)
            unanswered.pop(name, None)
            for end in ends:
                end.abort()

        dask_scheduler.handlers.setdefault(_OPERATION, relay)

    await client.run_on_scheduler(install)


@contextlib.asynccontextmanager
async def channel(node: Client | Worker, name: str) -> AsyncIterator[Comm]:
    """The client opens it, and reads one message for each end that joins, its own first."""
    first = isinstance(node, Client)
    if node.scheduler is None or (first and node.status != "running"):
        raise CommClosedError
    comm = await connect(node.scheduler.address, **node.connection_args)
    comm.allow_offload = False  # or a small message could overtake a large one
    try:
        await comm.write({"op": _OPERATION, "name": name, "first": first, "reply": False})
        yield comm
    finally:
        comm.abort()


async def send(comm: Comm, message: object) -> None:
    await comm.write(pickle.dumps(message))


async def receive(comm: Comm) -> Any:
    return pickle.loads(await comm.read())
