"""One piece of work for a worker: how it is run, and when it has exceeded a limit."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

import psutil

from toolchains.base import Result
from toolchains.errors import SetupError
from toolchains.limits import MB, Limits
from toolchains.project import Copy
from toolchains.sandbox.clock import Stopwatch

CANCELLED = "Cancelled."
KILLED = "The program was killed, as happens when the machine runs out of memory."
UNABLE = "\0set-up: "
"""Carries a `SetupError` from a job to the host, which raises it again."""
FOLDER_BYTES = 256 * MB
MOST_PROCESSES = 64
POLL_SECONDS = 0.05
# At its time limit a job is asked to say which line it had reached. Then it is killed.
_GRACE_SECONDS = 2
# A job that is kept waiting for a core gets so many times its limit, and a minute more.
_PATIENCE = 5
_TOO_BUSY = "This machine is too busy to run the program. Try again when it has less to do."


class OutOfTime(KeyboardInterrupt):
    """Raised inside a job at its time limit. Like Ctrl-C, it passes `except Exception`."""


class SupervisorReport(NamedTuple):
    """What a job's supervisor says of it."""

    fault: str | None
    seconds: float = 0
    froze: bool = False
    read: Sequence[str] = ()
    """The files of its project that the job read."""


@dataclass(frozen=True)
class Job:
    work: Callable[[], Result]
    files: dict[str, bytes]
    folder: str
    limits: Limits
    also_writable: tuple[str, ...] = ()
    reserves_addresses: bool = False
    project: Copy | None = None

    @property
    def memory_bytes(self) -> int:
        return int(self.limits.memory_gb * 2**30)

    @property
    def input_bytes(self) -> int:
        return sum(map(len, self.files.values())) + (self.project.size if self.project else 0)

    @property
    def timed_out(self) -> str:
        return (
            f"Still running after {self.limits.seconds:g} s, the time limit. "
            "Is there an endless loop?"
        )

    @property
    def printed_too_much(self) -> str:
        return f"The program printed more than {self.limits.output_mb:g} MB, the output limit."

    def enter_folder(self) -> None:
        Path(self.folder).mkdir(0o700)
        os.chdir(self.folder)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = self.folder
        if self.project:
            self.project.enter(Path(self.folder))
        for name, content in self.files.items():
            Path(name).write_bytes(content)

    def files_read(self) -> list[str]:
        return self.project.read_in(Path(self.folder)) if self.project else []

    def remove_folder(self) -> None:
        """Removes the job's folder, even if a program made folders that their owner cannot open."""
        for parent, names, _ in os.walk(self.folder):
            for folder in (Path(parent, name) for name in names):
                with contextlib.suppress(OSError):
                    if not folder.is_symlink():
                        folder.chmod(0o700)
        shutil.rmtree(self.folder, ignore_errors=True)

    def carry_out(self, answer: IO[bytes], *, sets_alarm: bool) -> NoReturn:
        """Do the work in this process, write its result as JSON, and exit.

        Unless it sets its own alarm, its supervisor signals the time limit.
        """
        worker = os.getpid()
        try:
            if sys.platform != "win32":
                signal.signal(signal.SIGALRM, self._interrupt)
                signal.setitimer(signal.ITIMER_REAL, self.limits.seconds * sets_alarm)
            result = self.work()
        except OutOfTime:
            result = Result.failure(self.timed_out)
        except SetupError as error:
            result = Result.failure(f"{UNABLE}{error}")
        if os.getpid() == worker:  # a program that forks comes back here twice
            answer.write(result.model_dump_json().encode())
            answer.flush()
        os._exit(0)

    def overrun(
        self, watch: Stopwatch, processes: list[psutil.Process], printed: int
    ) -> str | None:
        watch.look_at(processes)
        if watch.seconds > self.limits.seconds + _GRACE_SECONDS:
            return self.timed_out
        if watch.elapsed > _PATIENCE * self.limits.seconds + 60:
            return UNABLE + _TOO_BUSY
        if printed > self.limits.output_mb * MB:
            return self.printed_too_much
        if len(processes) > MOST_PROCESSES:
            return f"The program started more than {MOST_PROCESSES} processes."
        if sum(map(_resident_bytes, processes)) > self.memory_bytes:
            return f"The program used more than {self.limits.memory_gb:g} GB, the memory limit."
        return None

    def _interrupt(self, *_: object) -> NoReturn:
        raise OutOfTime(self.timed_out)


def describe_exit(code: int | None) -> str | None:
    if code and code < 0:
        return (
            KILLED
            if -code == signal.SIGKILL
            else f"The program crashed: {signal.strsignal(-code)}."
        )
    return f"The program exited with status {code}." if code else None


def _resident_bytes(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0
