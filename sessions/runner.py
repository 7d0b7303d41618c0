"""Runs sessions in the background. A page or a command only watches them."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from paircoder import acts
from paircoder.acts.handover import hand_back
from paircoder.engine import Crew, Gates, has_work, own_failure, play
from paircoder.events import Abandoned, Asked, Delayed, Event, Replied, Token
from paircoder.log.session import Deleted, Session
from paircoder.providers.keys import Keyring
from paircoder.runtime import background
from paircoder.runtime.queues import render_queues
from sessions import summaries
from sessions.database import NewerSession, SqliteStore
from sessions.home import home
from sessions.leases import Lease, Leases
from sessions.links import Links
from sessions.summaries import Query, Summary
from toolchains import PairCoderError, SetupError, Toolchain
from toolchains.unavailable import Unavailable

_CLOSING_SECONDS = 5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PartialReply:
    """The reply that is arriving now, in answer to the call made at `position` in the log."""

    position: int
    text: str = ""
    reasoning: str = ""
    heard: float = field(default_factory=time.monotonic, compare=False)
    """When the call began, or its last token came."""


@dataclass
class Playing:
    """A session that this process is playing."""

    drafts: dict[int, PartialReply] = field(default_factory=dict)
    """By call. A discovery has several."""
    logged: int = 0
    """How long the log is. A follower that sees this grow need not wait for the database."""

    def hear(self, news: Event | Token, logged: int) -> None:
        self.logged = logged
        if isinstance(news, Asked | Delayed):
            self.drafts[news.call] = PartialReply(logged)
        elif isinstance(news, Replied | Abandoned):
            self.drafts.pop(news.call, None)
        elif isinstance(news, Token) and (draft := self.drafts.get(news.call)):
            part = "reasoning" if news.reasoning else "text"
            grown = {part: getattr(draft, part) + news.text}
            self.drafts[news.call] = replace(draft, heard=time.monotonic(), **grown)


class Runner:
    def __init__(self, folder: Path | None = None, toolchains: Iterable[Toolchain] = ()) -> None:
        """Uses the sessions in `folder`, by default the user's data folder."""
        folder = folder or home()
        self.store = SqliteStore(folder / "paircoder.db", at_rest=self._keep_summary)
        self.leases = Leases(folder / "leases")
        self.links = Links(self.store)
        self.keys = Keyring()
        self.halts: dict[str, str] = {}
        """By session: why it stopped, when the reason could not be stored in its log."""
        self.queues = render_queues()
        self._own_toolchains = {each.name: each for each in toolchains}
        self._playing: dict[str, Playing] = {}
        self._futures: set[Future[None]] = set()

    def open(self, session_id: str) -> Session:
        return Session(self.store, session_id)

    def toolchain(self, session: Session) -> Toolchain:
        """A missing one is a stand-in, with which the session can be viewed but not played."""
        brief = session.state.brief
        return self._own_toolchains.get(brief.toolchain) or brief.toolchain_to_view

    def crew(self, session: Session) -> Crew:
        if isinstance(toolchain := self.toolchain(session), Unavailable):
            raise SetupError(toolchain.reason)
        gates = Gates(
            running=partial(self.queues["round"].turn, session.id),
            fitting=partial(self.queues["fit"].turn, session.id),
        )
        return Crew(toolchain, self.keys, gates, attended=True)

    def queued(self, session_id: str) -> dict[str, int]:
        """How many jobs are ahead of this session, in each queue where it waits."""
        ahead = {kind: queue.ahead_of(session_id) for kind, queue in self.queues.items()}
        return {kind: count for kind, count in ahead.items() if count is not None}

    def play(self, session: Session) -> Future[None] | None:
        """Returns None when someone else is playing it already."""
        lease = None if session.id in self._playing else self.leases.take(session.id)
        if lease is None:
            return None
        self._playing[session.id] = Playing()
        self.halts.pop(session.id, None)
        self._futures.add(future := background.start(self._play(session, lease)))
        future.add_done_callback(self._futures.discard)
        return future

    def close(self) -> None:
        """Call this before the process ends, or a step that is cut short would count as failed."""
        for future in list(self._futures):
            future.cancel()
        end = time.monotonic() + _CLOSING_SECONDS
        while self._playing and time.monotonic() < end:
            time.sleep(0.01)

    def wake(self, session_id: str) -> None:
        """Call this after an act, which may have given the session something to do."""
        if session_id not in self._playing and has_work(session := self.open(session_id)):
            self.play(session)

    def delete(self, session_id: str) -> None:
        with contextlib.suppress(NewerSession):
            acts.stop(self.open(session_id))
        self.store.delete(session_id)

    def playing(self, session_id: str) -> Playing:
        """It has no drafts unless this process runs the session."""
        return self._playing.get(session_id) or Playing()

    def running(self, session_id: str) -> bool:
        return session_id in self._playing or self.leases.held(session_id)

    def summary(self, session: Session) -> Summary:
        return self._with_status(summaries.summarise(session))

    def newest(self, limit: int | None = None, query: Query | None = None) -> list[Summary]:
        return [self._with_status(each) for each in summaries.newest(self.store, limit, query)]

    def _keep_summary(self, session_id: str) -> None:
        """Updates it early, so that listing is quick. Listing rebuilds any that was missed."""
        with contextlib.suppress(PairCoderError):
            summaries.refresh(self.store, session_id)

    def _with_status(self, summary: Summary) -> Summary:
        running = summary.status == "paused" and self.running(summary.session)
        return replace(summary, status="running") if running else summary

    async def _play(self, session: Session, lease: Lease) -> None:
        def follow(news: Event | Token) -> None:
            self._playing[session.id].hear(news, len(session.log))

        session.listeners.append(follow)
        try:
            await play(session, self.crew(session))
        except Deleted:
            return
        except PairCoderError as error:
            self.halts[session.id] = str(error)
            _log.error("Session %s is paused. %s", session.id, error)
            return
        except Exception as error:
            self.halts[session.id] = own_failure(error)
            _log.exception("Session %s could not go on, and is paused", session.id)
            return
        finally:
            session.listeners.remove(follow)
            del self._playing[session.id]
            lease.release()
        if has_work(session):  # an act arrived just now, and assumed it was still running
            await asyncio.to_thread(self.play, session)
        elif not session.state.ending:  # it waits for a person
            await asyncio.to_thread(self._keep_summary, session.id)
        elif pairing := hand_back(session):
            await asyncio.to_thread(self.wake, pairing)
