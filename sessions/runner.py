"""Plays sessions in the background. A page or a command only follows one."""

import asyncio
import contextlib
import logging
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import BaseFileLock

import toolchains
from paircoder import acts, background
from paircoder.engine import Crew, has_work, play
from paircoder.events import Asked, Delayed, Event, Token
from paircoder.seats.keys import Keyring
from paircoder.session import Deleted, Session
from sessions import summaries
from sessions.database import NewerSession, SqliteStore
from sessions.leases import Leases
from sessions.links import Links
from sessions.summaries import Query, Summary
from toolchains import PairCoderError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    """The reply that is arriving now, in answer to the call made at `position` in the log."""

    position: int
    text: str = ""
    reasoning: str = ""
    logged: int = 0
    """How long the log is. A follower that sees this grow need not wait for the database."""


class Runner:
    def __init__(self, home: Path) -> None:
        self.store = SqliteStore(home / "paircoder.db", at_rest=self._keep_summary)
        self.leases = Leases(home / "leases")
        self.links = Links(self.store)
        self.keys = Keyring()
        self._drafts: dict[str, Draft] = {}

    def open(self, session_id: str) -> Session:
        return Session(self.store, session_id)

    def crew(self, session: Session) -> Crew:
        return Crew(toolchains.get(session.state.brief.toolchain), self.keys)

    def play(self, session: Session) -> Future[None] | None:
        """Returns None when someone else is playing it already."""
        lease = None if session.id in self._drafts else self.leases.take(session.id)
        if lease is None:
            return None
        self._drafts[session.id] = Draft(0)
        return background.start(self._play(session, lease))

    def wake(self, session_id: str) -> None:
        """Call this after an act, which may have given the session something to do."""
        if session_id not in self._drafts and has_work(session := self.open(session_id)):
            self.play(session)

    def delete(self, session_id: str) -> None:
        with contextlib.suppress(NewerSession):
            acts.stop(self.open(session_id))
        self.store.delete(session_id)

    def draft(self, session_id: str) -> Draft | None:
        """None unless the session is being played by this process."""
        return self._drafts.get(session_id)

    def running(self, session_id: str) -> bool:
        return session_id in self._drafts or self.leases.held(session_id)

    def summary(self, session: Session) -> Summary:
        return self._with_status(summaries.summarise(session))

    def newest(self, limit: int | None = None, query: Query | None = None) -> list[Summary]:
        return [self._with_status(each) for each in summaries.newest(self.store, limit, query)]

    def _keep_summary(self, session_id: str) -> None:
        """So that no listing has many to build. It builds any that is missed here."""
        with contextlib.suppress(PairCoderError):
            summaries.refresh(self.store, session_id)

    def _with_status(self, summary: Summary) -> Summary:
        running = summary.status == "paused" and self.running(summary.session)
        return replace(summary, status="running") if running else summary

    async def _play(self, session: Session, lease: BaseFileLock) -> None:
        def follow(news: Event | Token) -> None:
            draft = self._drafts[session.id]
            if isinstance(news, Asked | Delayed):
                draft = Draft(len(session.log), logged=len(session.log))
            elif not isinstance(news, Token):
                draft = replace(draft, logged=len(session.log))
            elif news.reasoning:
                draft = replace(draft, reasoning=draft.reasoning + news.text)
            else:
                draft = replace(draft, text=draft.text + news.text)
            self._drafts[session.id] = draft

        session.listeners.append(follow)
        try:
            await play(session, self.crew(session))
        except Deleted:
            return
        except Exception:
            _log.exception("Session %s could not go on, and is paused", session.id)
            return
        finally:
            session.listeners.remove(follow)
            del self._drafts[session.id]
            lease.release()
        if has_work(session):  # an act came just as this was ending, and took it to be playing
            await asyncio.to_thread(self.play, session)
        elif not session.state.ending:  # it waits for a person
            self._keep_summary(session.id)
