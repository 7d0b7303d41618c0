"""Draws many variants of a program in one worker. A bad one does not affect the others."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import NoReturn

from toolchains.base import Files, Options, Result
from toolchains.sandbox import Worker

Draw = Callable[[str, Options], Result]

_GRACE_SECONDS = 0.5


def run_variants(
    worker: Worker,
    draw: Draw,
    programs: Sequence[str],
    inputs: Files,
    options: Options,
    *,
    share_process: bool,
) -> list[bytes | None]:
    """Variants may share a process only if drawing one leaves nothing behind."""
    if not hasattr(os, "fork"):
        results = (worker.run(partial(draw, each, options), inputs, options) for each in programs)
        return [_picture(result) or None for result in results]
    seconds = (options.limits.seconds + _GRACE_SECONDS) * (len(programs) + 1)
    work = partial(_draw_all, draw, list(programs), options, share_process)
    made = worker.run(work, inputs, options.lasting(seconds)).artifacts
    return [made.get(str(index)) or None for index in range(len(programs))]


def _draw_all(draw: Draw, programs: list[str], options: Options, share_process: bool) -> Result:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)  # ends a child even inside a C library
    pictures: list[bytes] = []
    while rest := programs[len(pictures) :]:
        pictures += _in_child(draw, rest if share_process else rest[:1], options)
    return Result(artifacts={str(index): each for index, each in enumerate(pictures)})


def _in_child(draw: Draw, programs: list[str], options: Options) -> Iterator[bytes]:
    """Ends with an empty picture at the first variant that hangs or kills the child."""
    ours, theirs = Pipe(duplex=False)
    if not (child := os.fork()):
        _send_all(draw, programs, options, theirs)
    theirs.close()
    with ours:
        try:
            for _ in programs:
                if not ours.poll(options.limits.seconds + _GRACE_SECONDS):
                    raise TimeoutError
                yield ours.recv_bytes()
        except (EOFError, OSError):
            yield b""
    with contextlib.suppress(PermissionError):  # some sandboxes refuse signals: the alarm is left
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)


def _send_all(draw: Draw, programs: list[str], options: Options, pipe: Connection) -> NoReturn:
    try:
        child, quiet = os.getpid(), os.open(os.devnull, os.O_WRONLY)
        for stream in (1, 2):  # or together they would pass the output limit
            os.dup2(quiet, stream)
        for program in programs:
            signal.setitimer(signal.ITIMER_REAL, options.limits.seconds)
            picture = _picture(draw(program, options))
            if os.getpid() == child:  # a program that forks comes back here twice
                pipe.send_bytes(picture)
    finally:
        os._exit(0)


def _picture(result: Result) -> bytes:
    return b"" if result.errors else result.artifacts.get("png", b"")
