"""A session is its log. This is a handle on one: it reads, folds, and appends."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paircoder.events import Event, Token
from paircoder.log.fold import apply, fold
from paircoder.log.state import State
from paircoder.log.store import Entry, Store
from toolchains import InputError


class Deleted(InputError):
    pass


class Halted(Exception):
    """Stops the engine without ending the session, which can be played again."""


class Session:
    """Any number of handles, in any threads and processes, may share one log."""

    def __init__(self, store: Store, session_id: str) -> None:
        self.store, self.id = store, session_id
        self.log: list[Entry] = store.read(session_id)
        if not self.log:
            raise InputError(f"There is no session '{session_id}'.")
        self.state: State = fold(entry.event for entry in self.log)
        self.listeners: list[Callable[[Event | Token], None]] = []
        self._lock = threading.RLock()

    @classmethod
    def create(
        cls, store: Store, *events: Event, after: Sequence[Entry] = (), wanted_id: str = ""
    ) -> "Session":
        """A new session. Its log begins with `Started`: in `events`, or inherited in `after`."""
        now = time.time()
        log = [*after, *(Entry(now, event) for event in events)]
        session_id = wanted_id or secrets.token_hex(5)
        while not store.adopt(session_id, log):
            session_id = secrets.token_hex(5)
        return cls(store, session_id)

    def catch_up(self) -> State:
        """Listeners are told of an event only here, once it has been read back from the store."""
        with self._lock:
            for entry in self.store.read(self.id, len(self.log)):
                self.state = apply(self.state, entry.event)
                self.log.append(entry)
                self.tell(entry.event)
            return self.state

    def update(self, decide: Callable[[State], Sequence[Event]]) -> None:
        """Append what `decide` makes of the latest state. If another writer is first, ask again."""
        with self._lock:
            while events := decide(self.catch_up()):
                length = len(self.log)
                appended = self.store.append(self.id, length, events)
                self.catch_up()
                if appended:
                    return
                if len(self.log) == length:
                    raise Deleted(f"Session {self.id} has been deleted.")

    def state_at(self, position: int | None) -> State:
        """After that many events, or now."""
        now = self.catch_up()
        return (
            now if position is None else fold(each.event for each in self.log[: max(1, position)])
        )

    def check_exists(self) -> None:
        if not self.store.has(self.id):
            raise Deleted(f"Session {self.id} has been deleted.")

    def tell(self, news: Event | Token) -> None:
        for listener in tuple(self.listeners):  # another thread may be leaving
            listener(news)


class Overtaken(Exception):
    """Something happened, such as Stop, after which this step is no longer wanted."""


@dataclass(frozen=True)
class StepContext:
    """One step's access to its session, for as long as that step is wanted."""

    session: Session
    wanted: Callable[[State], bool]

    @property
    def state(self) -> State:
        return self.session.state

    def record(self, *events: Event) -> None:
        def if_wanted(state: State) -> Sequence[Event]:
            if not self.wanted(state):
                raise Overtaken
            return events

        self.session.update(if_wanted)
