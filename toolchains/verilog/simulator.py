"""Inside a worker: runs vvp, and finds out why a simulation does not end."""

import contextlib
import enum
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from toolchains.verilog.compiler import BUILT

_PRINTED = Path("paircoder.out")
_POLL_SECONDS = 0.005
_PAUSE = re.compile(rb"\*\* VVP Stop\(\d+\) \*\*\n.*\n\*\* Current simulation time is (\d+) ticks")


class Ending(enum.Enum):
    BY_ITSELF = enum.auto()
    CRASHED = enum.auto()
    FLOODED = enum.auto()
    STILL_ADVANCING = enum.auto()
    STUCK = enum.auto()


@dataclass(frozen=True)
class Simulation:
    printed: str
    ending: Ending
    stopped_at: int | None = None
    """In ticks, if it had to be stopped and could say."""


def simulate(seconds: float, patience: float, most_bytes: int) -> Simulation:
    """After `seconds`, it is paused twice to read its clock, each time for up to `patience`."""
    answers = Path("paircoder.in")
    answers.write_text("cont\nfinish\n")
    with answers.open() as stdin, _PRINTED.open("wb") as stdout:
        vvp = subprocess.Popen(
            ["vvp", "-i", BUILT], stdin=stdin, stdout=stdout, stderr=subprocess.STDOUT
        )
    deadline = time.monotonic() + seconds
    while vvp.poll() is None and time.monotonic() < deadline:
        if _PRINTED.stat().st_size > most_bytes:
            break
        with contextlib.suppress(subprocess.TimeoutExpired):
            vvp.wait(_POLL_SECONDS)
    flooded = _PRINTED.stat().st_size > most_bytes
    clock = []
    if vvp.returncode is None:
        clock = _stop(vvp, patience)
        ending = Ending.STUCK if len(set(clock)) < 2 else Ending.STILL_ADVANCING
    else:
        ending = Ending.CRASHED if vvp.returncode < 0 else Ending.BY_ITSELF
    if flooded and ending not in (Ending.STUCK, Ending.CRASHED):
        ending = Ending.FLOODED
    with _PRINTED.open("rb") as file:
        # What `final` blocks print after a forced end would claim too much.
        printed = file.read(most_bytes).partition(b"** VVP Stop")[0]
    return Simulation(printed.decode(errors="replace"), ending, clock[-1] if clock else None)


def _stop(vvp: subprocess.Popen[bytes], patience: float) -> list[int]:
    """The times that it reports. Inside one endless statement, it never answers."""
    clock: list[int] = []
    # Windows cannot interrupt, and an old Landlock allows no signal: the sandbox ends it then.
    with contextlib.suppress(PermissionError, ValueError), _PRINTED.open("rb") as printed:
        printed.seek(0, 2)
        for _ in range(2):
            vvp.send_signal(signal.SIGINT)
            said, deadline = b"", time.monotonic() + patience
            while not (pause := _PAUSE.search(said)) and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
                said = said[-200:] + printed.read()
            if not pause:
                break
            clock.append(int(pause[1]))
            with contextlib.suppress(subprocess.TimeoutExpired):
                vvp.wait(patience / 4)
        vvp.kill()
    return clock
