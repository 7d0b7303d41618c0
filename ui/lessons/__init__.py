"""Short lessons of our own, listed in `lessons.toml`, and recorded sessions to replay."""

import functools
import tomllib
from pathlib import Path
from typing import Literal

from paircoder import File, Limits, Settings, Store, Task, acts
from paircoder.api import bench_for
from paircoder.log.session import Session
from paircoder.log.store import MemoryStore
from paircoder.pairing.opening import open_session
from paircoder.records.seats import HUMAN, Seats, SeatSpec
from paircoder.teaching.planting import plant
from toolchains.record import Record

FOLDER = Path(__file__).parent
_SECONDS_PER_RUN = 8


class Lesson(Record):
    title: str
    form: Literal["coached", "spotting", "two people"]
    summary: str
    steps: str
    """For the student. No model sees them."""
    toolchain: str
    prompt: str = ""
    code: str = ""
    """What the student starts from. A fault is planted in the target's own source."""
    tests: str | None = None
    target: str | None = None
    settings: Settings = Settings()

    def open(self, names: list[str], seats: Seats, limits: Limits, store: Store) -> Session:
        first, second = (SeatSpec(model=HUMAN, name=name) for name in [*names, "", ""][:2])
        code = self.code or (FOLDER / str(self.target)).read_text("utf-8")
        task = Task(
            prompt=self.prompt,
            toolchain=self.toolchain,
            code=File("program", code.encode()),
            tests=File("tests.py", self.tests.encode()) if self.tests else None,
            target=FOLDER / self.target if self.target else None,
            as_picture=True,
        )
        if self.form == "spotting":
            session = plant(bench_for(task, limits, MemoryStore()), code, store, student=first.name)
        else:
            seats = {"A": first, "B": seats["B"] if self.form == "coached" else second}
            # A student should hear of an endless loop within seconds.
            brisk = limits.model_copy(update={"seconds": min(limits.seconds, _SECONDS_PER_RUN)})
            settings = self.settings.model_copy(update={"limits": brisk})
            session, _ = open_session(task, seats, settings, store)
        if self.settings.switch.startswith("time"):
            acts.pause(session)  # so that the timer waits until both are there
        acts.label(session, self.title, ["lesson"])
        acts.note(session, 1, self.steps)
        return session


class RecordedSession(Record):
    title: str
    summary: str
    session: str
    """The id in its bundle."""


class Syllabus(Record):
    lessons: dict[str, Lesson]
    recordings: dict[str, RecordedSession]


@functools.cache
def syllabus() -> Syllabus:
    return Syllabus(**tomllib.loads((FOLDER / "lessons.toml").read_text("utf-8")))
