"""Keeps all of a batch's sessions to one budget and one rate of calls."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from paircoder.benchmarks.outcomes import Outcome
from paircoder.benchmarks.plans import Pace
from paircoder.events import Abandoned, Delayed, Event, Replied
from paircoder.log.session import Halted
from paircoder.log.store import Store
from paircoder.records.usage import Usage

_FAULTS_IN_A_ROW = 5


class Meter:
    def __init__(self, pace: Pace, spent: Usage, on_spending: Callable[[Usage], None]) -> None:
        self._pace, self._spent, self._on_spending = pace, spent, on_spending
        self._in_flight = self._faults = 0
        self._next_call = 0.0
        self._queue, self._settled = asyncio.Lock(), asyncio.Event()
        self.halt = ""
        """Why no more calls are made."""

    @contextlib.asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        async with self._queue:
            while self._could_overspend():
                self._settled.clear()
                await self._settled.wait()
            if limit := self._pace.budget.spent_by(self._spent):
                self.halt = f"The budget of {limit} is spent."
            while not self.halt and (wait := self._next_call - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(wait)
            if self.halt:
                raise Halted
            self._hold_back(1, self._pace.calls_per_minute)
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._settled.set()

    def hear(self, event: Event) -> None:
        if isinstance(event, Replied | Delayed | Abandoned):
            self._spend(event.usage)
        if isinstance(event, Delayed):  # the provider's limit is on all sessions together
            self._next_call = max(self._next_call, time.monotonic() + event.seconds)

    def count(self, outcome: Outcome) -> None:
        if outcome.judging.any_calls:
            self._spend(outcome.judging)
        self._faults = self._faults + 1 if outcome.fault == "provider" else 0
        if self._faults >= _FAULTS_IN_A_ROW:
            self.halt = f"The provider failed {_FAULTS_IN_A_ROW} tasks in a row."

    def _spend(self, usage: Usage) -> None:
        self._spent += usage
        self._on_spending(self._spent)
        self._hold_back(usage.tokens, self._pace.tokens_per_minute)

    def _hold_back(self, amount: int, per_minute: float | None) -> None:
        if per_minute:
            self._next_call = max(self._next_call, time.monotonic()) + 60 * amount / per_minute

    def _could_overspend(self) -> bool:
        """Counts the calls in flight too. The first call runs alone, to show what one costs."""
        spent, pace = self._spent, self._pace
        if not spent.calls:
            counted = pace.budget.dollars or pace.budget.tokens or pace.tokens_per_minute
            return bool(self._in_flight and counted)
        growth = 1 + self._in_flight / spent.calls
        tokens, dollars = round(spent.tokens * growth), (spent.dollars or 0) * growth
        soon = Usage(input_tokens=tokens, dollars=dollars)
        return bool(self._in_flight and pace.budget.spent_by(soon))


class Metered:
    """A store that tells a meter what is appended, wherever the session is played."""

    def __init__(self, store: Store, meter: Meter) -> None:
        self._store, self._meter = store, meter

    def append(self, session: str, position: int, events: Sequence[Event]) -> bool:
        appended = self._store.append(session, position, events)
        for event in events if appended else ():
            self._meter.hear(event)
        return appended

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)
