"""Opens a session from a task's statement. Nothing here can reach the task's `Key`."""

from paircoder.benchmarks.base import Statement
from paircoder.discovery.opening import open_discovery
from paircoder.events.discovery import Approach
from paircoder.inputs.examples import ParsedExamples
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
        pictures = {Blob.of(each): each for each in statement.pictures}
        reading = ParsedExamples(statement.examples, files=pictures)
        return open_discovery(reading, seats["A"], approach, settings, store, hint=statement.prompt)
    return open_session(statement.task, seats, settings, store)[0]
