"""Shared links: each is a revocable token for one session and one role."""

import secrets
import time
from dataclasses import asdict, dataclass
from typing import Literal

from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.records.seats import SeatId
from sessions.database import SqliteStore

Role = Literal["watch", "drive", "review"]


@dataclass(frozen=True)
class Link:
    token: str
    session: str
    role: Role
    seat: SeatId | None
    """The seat that had the role when the link was made."""
    created: float

    def roles(self, state: State) -> set[Role]:
        """If a person has that seat, the link's role changes with theirs when the roles swap."""
        if self.seat is None or not state.seats[self.seat].human:
            return {"watch", self.role}
        held: dict[Role, SeatId] = {"drive": state.driver, "review": state.navigator}
        return {"watch", *(role for role, seat in held.items() if seat == self.seat)}


class Links:
    def __init__(self, store: SqliteStore) -> None:
        self._store = store

    def create(self, session: Session, role: Role) -> Link:
        state = session.catch_up()
        seat = {"watch": None, "drive": state.driver, "review": state.navigator}[role]
        link = Link(secrets.token_urlsafe(18), session.id, role, seat, time.time())
        with self._store.writing() as db:
            db.table("links").insert(asdict(link))
        return link

    def find(self, token: str) -> Link | None:
        return next(iter(self._where("token", token)), None)

    def of(self, session: str) -> list[Link]:
        return self._where("session", session)

    def revoke(self, session: str, token: str) -> None:
        with self._store.writing() as db:
            db.table("links").delete_where("session = ? and token = ?", [session, token])

    def _where(self, column: str, value: str) -> list[Link]:
        sql = f"select * from links where {column} = ? order by created"
        return [Link(**row) for row in self._store.rows(sql, [value])]
