"""Runs a Python program inside a worker, and pins what goes wrong to the program's own line."""

import random
import runpy
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from toolchains.base import Diagnostic
from toolchains.sandbox import OutOfTime

PROGRAM = "program.py"
_LONGEST_MESSAGE = 1000


def run_program() -> Diagnostic | None:
    """Run `program.py` as `python` would, and return its error, if it has one."""
    prepare_interpreter()
    try:
        runpy.run_path(PROGRAM, run_name="__main__")
    except SystemExit as ending:
        return diagnose(ending) if ending.code else None
    except BaseException as error:
        return diagnose(error)
    return None


def prepare_interpreter() -> None:
    """Seed the random generators, so that a render can be repeated."""
    sys.argv = [PROGRAM]
    sys.path.insert(0, str(Path.cwd()))
    random.seed(0)
    import numpy as np

    np.random.seed(0)
    unseeded = np.random.default_rng
    setattr(np.random, "default_rng", lambda seed=None: unseeded(0 if seed is None else seed))  # noqa: B010


def diagnose(error: BaseException) -> Diagnostic:
    line = program_line(traceback.extract_tb(error.__traceback__))
    match error:
        case OutOfTime():
            message = str(error)
        case MemoryError():
            message = "MemoryError: the program asked for more than the memory limit."
        case SyntaxError(filename=str(filename)) if _is_program(filename):
            message, line = f"{type(error).__name__}: {error.msg}", error.lineno
        case _:
            message = "".join(traceback.format_exception_only(error)).strip()
    return Diagnostic(message=shorten(message), line=line)


def program_line(frames: Iterable[traceback.FrameSummary]) -> int | None:
    """The innermost line that belongs to the program, not to a library."""
    lines = [frame.lineno for frame in frames if _is_program(frame.filename)]
    return lines[-1] if lines else None


def shorten(message: str) -> str:
    """Also makes it valid Unicode: an exception's text can hold anything."""
    text = message.encode(errors="replace").decode()
    return text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…"


def _is_program(filename: str) -> bool:
    return Path(filename).name == PROGRAM
