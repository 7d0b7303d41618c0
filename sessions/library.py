"""What outlasts any one session: saved house styles, and sets of figures."""

import secrets
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from pydantic import Field

from paircoder.records.blobs import blobs_in
from paircoder.records.settings import checked
from paircoder.records.styles import HouseStyle
from sessions.database import SqliteStore
from toolchains import InputError
from toolchains.record import Record
from toolchains.style import Words


class FigureSet(Record):
    """The figures of one paper or report."""

    id: str = ""
    name: Words = Field(min_length=1)
    style: str = ""
    """The id of a saved style."""
    sessions: tuple[str, ...] = Field((), max_length=100)

    def with_figure(self, session: str) -> "FigureSet":
        sessions = tuple(dict.fromkeys([*self.sessions, session]))
        return checked(FigureSet, **dict(self) | {"sessions": sessions})


Kept = TypeVar("Kept", HouseStyle, FigureSet)


class Shelf(Generic[Kept]):
    def __init__(self, store: SqliteStore, kind: str, record: type[Kept]) -> None:
        self._store, self._kind = store, kind
        self._record: type[Kept] = record

    def all(self) -> list[Kept]:
        """The newest first."""
        query = "select data from library where kind = ? order by created desc"
        rows = self._store.rows(query, [self._kind])
        return [self._record.model_validate_json(data) for (data,) in rows]

    def find(self, key: str) -> Kept | None:
        return next((each for each in self.all() if each.id == key), None)

    def get(self, key: str) -> Kept:
        if found := self.find(key):
            return found
        raise InputError(f"That {self._kind} has been deleted.")

    def save(self, kept: Kept) -> Kept:
        """One without an id is new."""
        kept = kept.model_copy(update={"id": kept.id or f"{self._kind}-{secrets.token_hex(5)}"})
        with self._store.writing():
            return self._put(kept)

    def change(self, key: str, change: Callable[[Kept], Kept]) -> Kept:
        """No other change comes between reading it and writing it."""
        with self._store.writing():
            return self._put(change(self.get(key)))

    def delete(self, key: str) -> None:
        """Sessions keep their own copies of a style, and of its fonts."""
        if self.find(key):
            with self._store.writing() as db:
                db.table("library").delete_where("id = ?", [key])
            self._store.delete(key)

    def _put(self, kept: Kept) -> Kept:
        if any(
            it.name.casefold() == kept.name.casefold() and it.id != kept.id for it in self.all()
        ):
            raise InputError(f"There is a {self._kind} named '{kept.name}' already.")
        self._store.db.execute(
            "insert into library (id, kind, created, data) values (?, ?, ?, ?)"
            " on conflict (id) do update set data = excluded.data",
            [kept.id, self._kind, time.time(), kept.model_dump_json()],
        )
        self._store.claim(kept.id, blobs_in(kept))
        return kept


class Library:
    def __init__(self, store: SqliteStore) -> None:
        self.styles = Shelf(store, "style", HouseStyle)
        self.sets = Shelf(store, "set", FigureSet)

    def sets_with(self, *sessions: str) -> list[FigureSet]:
        return [each for each in self.sets.all() if not {*sessions}.isdisjoint(each.sessions)]
