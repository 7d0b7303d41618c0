"""Runs in an exported zip, where the program asks for its figure files itself."""

import atexit
import logging
import os
import random
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from matplotlib import font_manager, rcdefaults
from matplotlib.figure import Figure

from ...print_layout import fonts
from ...print_layout.sheet import PaperSheet
from . import saving
from .capture import FigureCapture
from .vector_files import written

_FORMATS = ("png", "pdf", "svg", "eps")
"""EPS comes last, since it changes the figure."""

_find_fonts = font_manager.fontManager._find_fonts_by_props


def hand_in(figure: int | None = None, **size: Any) -> None:
    """Also writes the figure that the script saves, shows or leaves open, as `figure.*`.

    `size` is `width_mm`, and may be `height_mm`, `dpi` and `type_pt` too. `figure` picks one of
    several, counted from 1.
    """
    os.chdir(Path(sys.argv[0]).resolve().parent)
    _start_as_in_paircoder()
    writer = _Writer(PaperSheet(**size), figure)
    writer.watch()
    atexit.register(writer.result)


class _Writer(FigureCapture[Path]):
    def __init__(self, sheet: PaperSheet, wanted: int | None) -> None:
        super().__init__(wanted)
        self._sheet, self._stem = sheet, Path.cwd() / "figure"

    def copy(self, shot: Path, path: Path) -> None:
        shutil.copyfile(shot.with_suffix(path.suffix or ".png"), path)

    def take(self, figure: Figure, save_args: dict[str, Any]) -> Path:
        for kind in _FORMATS:
            saved = written(figure, kind, saving.ready(figure, kind, self._sheet, save_args))
            content = saving.finished(saved, kind, self._sheet)
            self._stem.with_suffix(f".{kind}").write_bytes(content)
        return self._stem


def _start_as_in_paircoder() -> None:
    """With the same settings, random numbers and stand-ins for missing fonts."""
    rcdefaults()
    random.seed(0)
    np.random.seed(0)
    unseeded = np.random.default_rng
    seeded = lambda seed=None: unseeded(0 if seed is None else seed)  # noqa: E731
    patch.object(np.random, "default_rng", seeded).start()
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    fonts.files()
    fonts.prefer(Path("fonts"))
    patch.object(font_manager.fontManager, "_find_fonts_by_props", _with_stand_ins).start()


def _with_stand_ins(wanted: Any, *args: Any, **kwargs: Any) -> Any:
    return _find_fonts(fonts.with_stand_ins(wanted)[0], *args, **kwargs)
