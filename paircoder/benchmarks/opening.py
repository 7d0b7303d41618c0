"""Opens a session from a task's statement. Nothing here can reach the task's `Key`."""

from paircoder.benchmarks.base import Statement
from paircoder.discovery.opening import open_discovery
from paircoder.events.discovery import Approach
from paircoder.log.session import Session
from paircoder.log.store import Store
from paircoder.pairing.opening import open_session
from paircoder.records.blobs import Blob
from paircoder.records.seats import Seats
from paircoder.records.settings import Settings


def open_task(
    statement: Statement, seats: Seats, settings: Settings, approach: Approach, store: Store
) -> Session:
    if statement.examples:
        return open_discovery(
            statement.examples,
            seats["A"],
            approach,
            settings,
            store,
            pictures={Blob.of(each): each for each in statement.pictures},
            hint=statement.prompt,
        )
    return open_session(statement.task, seats, settings, store)[0]
