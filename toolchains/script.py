"""Runs a Python program inside a worker, and traces each error to the program's own line."""

import atexit
import os
import random
import re
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType

from toolchains.base import Diagnostic, Files
from toolchains.project import SCRIPT
from toolchains.sandbox import OutOfTime
from toolchains.text import shorten

PROGRAM = "program.py"

_NOT_INSTALLED = re.compile(
    r"(?:No module named|Missing optional dependency) '(\w{1,100})'|`Import (\w{1,100})` failed"
)


def with_program(program: str, inputs: Files) -> dict[str, bytes]:
    """A job's files. A reply that was cut short can end in half of a surrogate pair."""
    return {**inputs, PROGRAM: program.encode(errors="replace")}


def run_program() -> Diagnostic | None:
    """Run `program.py` as `python` would, and return its error, if it has one."""
    prepare_interpreter()
    endings: list[BaseException | None] = []
    threading.excepthook = lambda failure: endings.append(failure.exc_value)
    atexit._clear()  # those of the worker's own libraries
    try:
        try:
            main = sys.modules["__main__"] = ModuleType("__main__")
            main.__file__ = script_path()
            exec(
                compile(Path(PROGRAM).read_bytes(), PROGRAM, "exec", dont_inherit=True), vars(main)
            )
        except SystemExit as ending:
            endings.append(ending)
        # A worker ends with os._exit, which does neither of these.
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
    except BaseException as error:
        endings.append(error)
    errors = [each for each in endings if each and (not isinstance(each, SystemExit) or each.code)]
    return diagnose(errors[0]) if errors else None


def script_path() -> str:
    """The program's `__file__`: in a project, where its own file would be."""
    return os.environ.get(SCRIPT, PROGRAM)


def prepare_interpreter() -> None:
    """Seed the random generators, so that a render can be repeated."""
    script = Path(script_path())
    if SCRIPT in os.environ:
        script.write_bytes(Path(PROGRAM).read_bytes())
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.absolute().parent))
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
            message = f"MemoryError: the program asked for more than {_memory_limit()}."
        case SyntaxError(filename=str(filename)) if _is_program(filename):
            message, line = f"{type(error).__name__}: {error.msg}", error.lineno
        case _:
            message = "".join(traceback.format_exception_only(error)).strip()
    message += _helper_line(traceback.extract_tb(error.__traceback__))
    missing = missing_in(message) if isinstance(error, ImportError) else None
    return Diagnostic(message=shorten(message), line=line, missing=missing)


def _helper_line(frames: Sequence[traceback.FrameSummary]) -> str:
    """Where an error arose in another module of the program's own, if it did."""
    home = Path(tempfile.gettempdir())
    paths = ((Path(each.filename), each.lineno) for each in reversed(frames))
    own = (it for it in paths if it[0].suffix == ".py" and it[0].absolute().is_relative_to(home))
    path, line = next(own, (Path(PROGRAM), None))
    return "" if path.name == PROGRAM else f" (in {path.name}, line {line})"


def missing_in(message: str) -> str | None:
    """The package that a message of Python's or of pandas's says is not installed."""
    found = _NOT_INSTALLED.search(message)
    module = found and (found[1] or found[2])
    return None if module in sys.stdlib_module_names else module


def _memory_limit() -> str:
    if sys.platform == "linux":  # where a sandbox may have capped this process's addresses
        import resource

        if (most := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return f"{most / 2**30:g} GB, the memory limit"
    return "the memory limit"


def program_line(frames: Iterable[traceback.FrameSummary]) -> int | None:
    """The innermost line that belongs to the program, not to a library."""
    lines = [frame.lineno for frame in frames if _is_program(frame.filename)]
    return lines[-1] if lines else None


def _is_program(filename: str) -> bool:
    return Path(filename).name == PROGRAM
