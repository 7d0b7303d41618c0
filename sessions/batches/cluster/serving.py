"""The coordinator's end of a channel: it serves a worker the store and the model-call limits."""

import asyncio

from distributed.comm.core import Comm

from paircoder.benchmarks.attempts import CaseJob
from paircoder.benchmarks.outcomes import Outcome
from paircoder.engine import Gates
from paircoder.log.session import Halted
from paircoder.log.store import Store
from sessions.batches.cluster.channels import receive, send
from toolchains import PairCoderError


class Serving:
    def __init__(self, comm: Comm, job: CaseJob, store: Store, gates: Gates) -> None:
        self._comm, self._job, self._store, self._gates = comm, job, store, gates
        self._entries_sent = 0

    async def outcome(self) -> Outcome | None:
        calls: dict[str, asyncio.Task[None]] = {}
        try:
            while True:
                number, request = await receive(self._comm)
                value: object = None
                match request:
                    case ("job",):
                        value = self._job
                    case ("append" | "adopt" | "put" | "get" as method, *arguments):
                        value = self._use_store(method, arguments)
                    case ("enter", call):
                        calls[call] = asyncio.create_task(self._hold_gate(number))
                        continue
                    case ("leave", call):
                        calls[call].cancel()
                    case ("finish", Outcome() | None as outcome):
                        return outcome
                await self._answer(number, value)
        finally:
            for task in calls.values():
                task.cancel()
            await asyncio.gather(*calls.values(), return_exceptions=True)

    def _use_store(self, method: str, arguments: list[object]) -> object:
        try:
            return getattr(self._store, method)(*arguments)
        except (KeyError, PairCoderError) as error:
            return error

    async def _hold_gate(self, number: int) -> None:
        try:
            async with self._gates.calling():
                await self._answer(number, None)
                await asyncio.Future()
        except Halted as halted:
            await self._answer(number, halted)

    async def _answer(self, number: int, value: object) -> None:
        """Sends the value with the log's new entries, or with None if there is no log."""
        store, session = self._store, self._job.session
        news = store.read(session, self._entries_sent) if store.has(session) else None
        self._entries_sent += len(news or ())
        await send(self._comm, (number, value, news))
