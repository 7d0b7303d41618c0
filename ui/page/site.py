"""What all views of one running page share."""

import functools
import os
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from paircoder import Limits, Settings, Task
from paircoder.inputs.projects.folders import Folder
from paircoder.log.session import Session
from paircoder.pairing.opening import open_session
from paircoder.providers.catalogue import load_litellm
from paircoder.records.seats import HUMAN, SeatId, Seats, SeatSpec, choose_seats, seat_beside
from paircoder.verify.verifier import Verifier
from sessions.library import Library
from sessions.preferences import Preferences
from sessions.runner import Runner
from sessions.sets import figures_of, restyle
from sessions.watching import Watcher
from ui.page import uploads
from ui.page.batch_player import BatchPlayer

_SESSIONS_KEPT_OPEN = 64


class Site:
    def __init__(self, home: Path, password: str | None = None) -> None:
        self.runner, self.password = Runner(home), password
        self.library = Library(self.runner.store)
        self.batches = BatchPlayer(self.runner)
        self.watcher = Watcher(self.runner)
        self.folders: dict[str, Folder] = {}
        """Those that `paircoder open` has put on the empty page, by their keys there."""
        self._home, self.uploads = home, home / "uploads"
        uploads.keep_in(self.uploads)
        saved = Preferences.load(home)
        named = os.environ.get("PAIRCODER_MODEL")
        self.seats: Seats = saved.seats if saved.seats and not named else choose_seats()
        self.limits: Limits = saved.limits
        self.closing = False
        self.typing: dict[str, tuple[int, str]] = {}
        """By session: the round that a person is writing, and their text so far."""
        self._open = functools.lru_cache(_SESSIONS_KEPT_OPEN)(self.runner.open)

    def session(self, session_id: str) -> Session:
        session = self._open(session_id)
        session.catch_up()
        return session

    def verifier(self, session: Session, cancel: threading.Event | None = None) -> Verifier:
        toolchain = self.runner.toolchain(session)
        return Verifier.of(session.state, toolchain, session.store, cancel)

    def start(
        self,
        task: Task,
        settings: Settings,
        people: Collection[SeatId] = (),
        *,
        waits: bool = False,
    ) -> str:
        settings = settings.model_copy(update={"limits": self.limits})
        seats = self.seats | {name: SeatSpec(model=HUMAN) for name in people}
        session, _ = open_session(task, seats, settings, self.runner.store, waits=waits)
        self.watcher.watch(session)
        playing = self.runner.play(session)
        if playing and waits and (style := session.state.brief.style):
            figures = figures_of(self.runner, [session.id])
            # If it cannot be put into the style, its findings say where it departs.
            playing.add_done_callback(
                lambda _: threading.Thread(target=restyle, args=(figures, style)).start()
            )
        return session.id

    def delete(self, session_id: str) -> None:
        self.runner.delete(session_id)
        self.typing.pop(session_id, None)
        self.forget_sessions()

    def forget_sessions(self) -> None:
        """Call this when any has been deleted."""
        self._open.cache_clear()

    def another_model(self, name: str, beside: SeatSpec | None = None) -> SeatSpec:
        """A seat for this model, at the endpoint of `beside` or else of seat A."""
        beside = beside or self.seats["A"]
        key_from = "environment" if beside.key_from == "typed" else beside.key_from
        return self.runner.keys.prefer_typed(seat_beside(beside, name, key_from))

    def save(self, seats: Seats, limits: Limits) -> None:
        Preferences(seats=seats, limits=limits).save(self._home)
        self.seats, self.limits = seats, limits
        self.warm_up()

    def warm_up(self) -> None:
        """litellm takes seconds to import, which the first turn should not have to wait for."""
        if not all(seat.builtin or seat.human for seat in self.seats.values()):
            threading.Thread(target=load_litellm, daemon=True).start()


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site_of)]
