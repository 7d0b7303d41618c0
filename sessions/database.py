"""The store in SQLite, shared by threads and processes."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError
from sqlite_utils import Database

from paircoder.events import EVENT, Event
from paircoder.log.store import Entry
from paircoder.records.blobs import Blob, blobs_in
from sessions.database_errors import explained
from sessions.migrations import migrations
from toolchains import SetupError
from toolchains.limits import MB

_BUSY_SECONDS = 30
# A blob is stored before the event that names it. Until then its owner is `#` plus the date, which
# sorts before every id. If that event never comes, as after a crash, the blob is deleted.
_FIRST_ID = "0"
_UNCLAIMED_FOR = timedelta(days=1)
_PRAGMAS = (
    "synchronous = full",  # what was shown survives a power cut
    "secure_delete = fast",  # or deleting would need as much room on the disk as it frees
    f"journal_size_limit = {16 * MB}",  # or the log would stay as large as the largest write
)
_AT_REST = ("ended", "paused", "labelled", "noted")

Parameters = Sequence[object] | dict[str, Any]


class NewerSession(SetupError):
    """A later version wrote events that this one does not know."""


class SqliteStore:
    def __init__(self, path: Path, at_rest: Callable[[str], None] | None = None) -> None:
        """`at_rest` is told of a session that is new, or may not be written to for a while."""
        self.path, self._at_rest = path, at_rest
        self._per_thread = threading.local()
        with explained(path), FileLock(path.with_suffix(".lock")):
            self._bring_up_to_date()
        with contextlib.suppress(SetupError):  # one that cannot be written can still be read
            self._give_up_unclaimed()

    @property
    def db(self) -> Database:
        """Each thread has a connection, and so a transaction, of its own."""
        if not hasattr(self._per_thread, "db"):
            self._per_thread.db = Database(self._connect(), execute_plugins=False)
        db: Database = self._per_thread.db
        return db

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with explained(self.path):
            cursor = self.db.conn.cursor()
            cursor.row_factory = sqlite3.Row
            return cursor.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[tuple[Any, ...]]:
        """Uses its own connection: one with a query still open sees no newer data, and cannot write
        once another connection has."""
        with explained(self.path), contextlib.closing(self._connect()) as connection:
            yield from connection.execute(sql, parameters)

    def append(self, session: str, position: int, events: Sequence[Event]) -> bool:
        now = time.time()
        return self._write(session, position, [Entry(now, event) for event in events])

    def adopt(self, session: str, log: Sequence[Entry]) -> bool:
        return self._write(session, 0, log)

    def _write(self, session: str, position: int, entries: Sequence[Entry]) -> bool:
        rows = [
            (session, number, entry.at, entry.event.kind, entry.event.model_dump_json())
            for number, entry in enumerate(entries, position)
        ]
        with self.writing() as db:
            length = db.execute("select length from sessions where id = ?", [session]).fetchone()
            if (length[0] if length else 0) != position:
                return False
            db.execute(
                "insert into sessions (id, created, length) values (?, ?, ?)"
                " on conflict (id) do update set length = excluded.length",
                [session, entries[-1].at, position + len(entries)],
            )
            db.conn.executemany("insert into events values (?, ?, ?, ?, ?)", rows)
            self.claim(session, blobs_in(tuple(entry.event for entry in entries)))
        if self._at_rest and (position == 0 or entries[-1].event.kind in _AT_REST):
            self._at_rest(session)
        return True

    def claim(self, user: str, blobs: Iterable[Blob]) -> None:
        """Keeps these blobs as long as that session or batch. Call it inside `writing`."""
        for blob in set(blobs):
            self.db.execute("insert or ignore into blob_uses values (?, ?)", [user, blob.digest])
            self.db.execute(
                "delete from blob_uses where digest = ? and session < ?", [blob.digest, _FIRST_ID]
            )

    def delete(self, session: str) -> None:
        """Also deletes the pictures and files that no other session uses."""
        with self.writing() as db:
            db.execute(
                "delete from blobs"
                " where digest in (select digest from blob_uses where session = :id)"
                " and not exists (select 1 from blob_uses"
                "  where blob_uses.digest = blobs.digest and session != :id)",
                {"id": session},
            )
            for table in ("events", "blob_uses", "summaries", "links", "regrades"):
                db.table(table).delete_where("session = ?", [session])
            db.table("sessions").delete_where("id = ?", [session])
        with contextlib.suppress(SetupError):
            self.rows("pragma wal_checkpoint(passive)")  # only this makes the file smaller

    def has(self, session: str) -> bool:
        return bool(self.rows("select 1 from sessions where id = ?", [session]))

    def read(self, session: str, position: int = 0) -> list[Entry]:
        rows = self.rows(
            "select at, data from events where session = ? and position >= ? order by position",
            [session, position],
        )
        try:
            return [Entry(at, EVENT.validate_json(data)) for at, data in rows]
        except ValidationError:
            raise NewerSession(
                f"Session {session} is damaged, or from a newer PairCoder. Upgrade to open it."
            ) from None

    def put(self, content: bytes) -> Blob:
        blob = Blob.of(content)
        with self.writing() as db:
            db.execute("insert or ignore into blobs values (?, ?)", [blob.digest, content])
            db.execute(
                "insert or ignore into blob_uses values (?, ?)", [f"#{date.today()}", blob.digest]
            )
        return blob

    def get(self, blob: Blob) -> bytes:
        for (content,) in self.rows("select content from blobs where digest = ?", [blob.digest]):
            return bytes(content)
        raise KeyError(blob)

    def uses(self, session: str, blob: Blob) -> bool:
        query = "select 1 from blob_uses where session = ? and digest = ?"
        return bool(self.rows(query, [session, blob.digest]))

    @contextlib.contextmanager
    def writing(self) -> Iterator[Database]:
        """`Database.atomic` takes its lock late, and then fails at once if another holds it."""
        with explained(self.path):
            try:
                self.db.execute("begin immediate")
                yield self.db
                self.db.commit()
            finally:
                self.db.rollback()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, check_same_thread=False)
        for pragma in _PRAGMAS:
            connection.execute(f"pragma {pragma}")
        return connection

    def _bring_up_to_date(self) -> None:
        known = {step.name for step in migrations.pending(Database(memory=True))}
        if any(step.name not in known for step in migrations.applied(self.db)):
            raise SetupError(f"{self.path} was written by a newer PairCoder. Upgrade to open it.")
        if not self.db.tables:
            self.db.execute("pragma auto_vacuum = full")  # only works on a new file
        self.db.enable_wal()
        migrations.apply(self.db)

    def _give_up_unclaimed(self) -> None:
        query = "select distinct session from blob_uses where session < ?"
        for (day,) in self.rows(query, [f"#{date.today() - _UNCLAIMED_FOR}"]):
            self.delete(day)
