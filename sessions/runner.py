"""Plays sessions in the background. A page or a command only follows one."""

import logging
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import BaseFileLock

import toolchains
from paircoder import background
from paircoder.engine import Crew, play
from paircoder.events import Event, Token
from paircoder.seats.keys import Keyring
from paircoder.session import Session
from sessions import summaries
from sessions.database import SqliteStore
from sessions.leases import Leases
from sessions.summaries import Summary

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    """The reply that is arriving now, after `position` events."""

    position: int
    text: str = ""
    reasoning: str = ""


class Runner:
    def __init__(self, home: Path) -> None:
        self.store = SqliteStore(home / "paircoder.db")
        self.leases = Leases(home / "leases")
        self.keys = Keyring()
        self._drafts: dict[str, Draft] = {}

    def open(self, session_id: str) -> Session:
        return Session(self.store, session_id)

    def crew(self, session: Session) -> Crew:
        return Crew(toolchains.get(session.state.brief.toolchain), self.keys)

    def play(self, session: Session) -> Future[None] | None:
        """Returns None when someone else is playing it already."""
        lease = self.leases.take(session.id)
        return background.start(self._play(session, lease)) if lease else None

    def draft(self, session_id: str) -> Draft | None:
        """None unless the session is being played by this process."""
        return self._drafts.get(session_id)

    def running(self, session_id: str) -> bool:
        return session_id in self._drafts or self.leases.held(session_id)

    def summary(self, session: Session) -> Summary:
        return self._with_status(summaries.summarise(session))

    def newest(self, limit: int | None = None) -> list[Summary]:
        return [self._with_status(each) for each in summaries.newest(self.store, limit)]

    def _with_status(self, summary: Summary) -> Summary:
        running = summary.status == "paused" and self.running(summary.session)
        return replace(summary, status="running") if running else summary

    async def _play(self, session: Session, lease: BaseFileLock) -> None:
        def follow(news: Event | Token) -> None:
            draft = self._drafts[session.id]
            if not isinstance(news, Token):
                draft = Draft(len(session.log))
            elif news.reasoning:
                draft = replace(draft, reasoning=draft.reasoning + news.text)
            else:
                draft = replace(draft, text=draft.text + news.text)
            self._drafts[session.id] = draft

        self._drafts[session.id] = Draft(len(session.log))
        session.listeners.append(follow)
        try:
            await play(session, self.crew(session))
        except Exception:
            _log.exception("Session %s could not go on, and is paused", session.id)
        finally:
            session.listeners.remove(follow)
            del self._drafts[session.id]
            lease.release()
