"""What runs in Blender's own Python. It imports nothing of the project, and returns plain data."""

import os
import random
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import TypedDict

import mathutils  # type: ignore[import-not-found]
import numpy as np

from . import scene, stand_ins
from .meshes import Piece

_PROGRAM = "program.py"


class SceneData(TypedDict):
    error: tuple[str, int | None] | None
    """A message, and the program's line."""
    pieces: list[Piece]
    facts: list[str]
    dropped: list[str]


def warm_up() -> SceneData:
    """Runs the start-up scene once, so that what it loads is ready in every fork."""
    return SceneData(error=None, pieces=[scene.STARTUP_CUBE], facts=[], dropped=[])


def run() -> SceneData:
    _prepare_interpreter()
    stand_ins.install()
    try:
        _run_program()
        found = scene.SceneContents()
    except BaseException as error:
        return SceneData(error=_diagnose(error), pieces=[], facts=[], dropped=[])
    return SceneData(error=None, pieces=found.pieces, facts=found.facts(), dropped=found.dropped())


def _prepare_interpreter() -> None:
    sys.argv = ["blender", "--background", "--python", _PROGRAM, "--"]
    # Blender's own chatter goes to standard output. What the program prints is kept.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = sys.stderr
    random.seed(0)
    mathutils.noise.seed_set(1)  # 0 means the clock
    np.random.seed(0)
    unseeded = np.random.default_rng
    setattr(np.random, "default_rng", lambda seed=None: unseeded(0 if seed is None else seed))  # noqa: B010


def _run_program() -> None:
    try:
        main = sys.modules["__main__"] = ModuleType("__main__")
        main.__file__ = os.environ.get("PAIRCODER_SCRIPT", _PROGRAM)
        exec(compile(Path(_PROGRAM).read_bytes(), _PROGRAM, "exec", dont_inherit=True), vars(main))
    except SystemExit as ending:
        if ending.code:
            raise
    except RuntimeError as error:
        if "'Render Result'" not in str(error):  # it tried to save the skipped render
            raise


def _diagnose(error: BaseException) -> tuple[str, int | None]:
    if isinstance(error, SyntaxError) and error.filename == _PROGRAM:
        return f"{type(error).__name__}: {error.msg}", error.lineno
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == _PROGRAM]
    if isinstance(error, KeyboardInterrupt) and error.args:  # the time limit, in its own words
        message = str(error)
    else:
        message = "".join(traceback.format_exception_only(error)).strip()
    return message, lines[-1] if lines else None
