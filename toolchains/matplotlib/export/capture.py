"""Finds the figures that a chart script makes, in a worker and in an exported zip alike.

A user's own interpreter runs this file too, so it is written for Python 3.8.
"""

from __future__ import annotations

import contextlib
import enum
import io
import os
import sys
import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar
from unittest.mock import patch
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase
from PIL import Image

Shot = TypeVar("Shot")

_savefig, _close = Figure.savefig, plt.close
"""As they were before `watch` replaced them."""
_KEPT = ("bbox_inches", "pad_inches", "bbox_extra_artists", "facecolor", "edgecolor", "transparent")
_LONGEST_SIDE = 4096
_THUMBNAIL = (320, 240)
_WINDOWLESS = ("agg", "cairo", "pdf", "pgf", "ps", "svg")


class Fate(enum.IntEnum):
    """What the script did with a figure. The higher, the likelier that its author meant it."""

    CLOSED = 1
    LEFT_OPEN = 2
    SHOWN = 3
    SAVED = 4


@dataclass(eq=False)
class Made(Generic[Shot]):
    """One of a script's figures. The same picture saved in several formats is one."""

    number: int
    fate: Fate
    title: str
    line: int | None
    file: str = ""
    shot: Shot | None = None

    @property
    def name(self) -> str:
        return " ".join((self.file or self.title).encode(errors="replace").decode().split())[:80]


class FigureCapture(ABC, Generic[Shot]):
    """Takes a figure when it is saved or shown: what follows may clear it."""

    def __init__(self, wanted: int | None = None) -> None:
        """`wanted` counts from 1. Without it: the last that is saved, or else shown, and so on."""
        self.made: list[Made[Shot]] = []
        self.chosen: Made[Shot] | None = None
        self._wanted, self._has_windows = wanted, True
        self._known: WeakKeyDictionary[Artist, Made[Shot]] = WeakKeyDictionary()
        self._closed: list[tuple[Made[Shot], Figure]] = []
        self._without_data: Figure | None = None

    @abstractmethod
    def take(self, figure: Figure, save_args: dict[str, Any]) -> Shot:
        """`save_args` is what the script asked of `savefig`."""

    def meet(self, made: Made[Shot], figure: Figure) -> None:
        """Called whenever the script is done with a figure, and before that is taken."""

    def glance(self, figure: Figure, save_args: dict[str, Any]) -> Shot | None:
        """As `take`, for a figure that is not the one wanted."""
        return None

    @abstractmethod
    def copy(self, shot: Shot, path: Path) -> None:
        """To where the script wanted it saved."""

    def watch(self) -> None:
        """For the rest of this process."""
        plt.switch_backend("agg")  # for good: a script may ask for the windows that its author had
        patch.object(plt, "switch_backend", self._on_backend).start()
        patch.multiple(plt, show=self._on_show, close=self._on_close).start()
        patch.object(Figure, "savefig", lambda *args, **kw: self._on_savefig(*args, **kw)).start()
        patch.object(FigureCanvasBase, "draw_idle", lambda *_: None).start()

    def end_cell(self) -> None:
        """A notebook shows each open figure, cropped to its contents, and closes it."""
        self._meet_open(Fate.SHOWN, {"bbox_inches": "tight"})
        _close("all")

    def result(self) -> Shot | None:
        """Call this once the script has ended."""
        self._meet_open(Fate.LEFT_OPEN, {})
        for made, figure in self._closed[::-1]:
            if made.fate == Fate.CLOSED:
                self._shoot(made, figure, {}, is_first_choice=not self.chosen)
        if not self.made and self._without_data:
            self._shoot(self._note(self._without_data, Fate.LEFT_OPEN), self._without_data, {})
        return self.chosen.shot if self.chosen else None

    def _on_backend(self, name: object) -> None:
        self._has_windows = str(name).lower() not in _WINDOWLESS

    def _on_savefig(self, figure: Figure, fname: Any, **given: Any) -> None:
        path, shot = Path(fname) if isinstance(fname, (str, os.PathLike)) else None, None
        if has_content(figure):
            made = self._note(figure, Fate.SAVED, path.name if path else "")
            self._shoot(made, figure, {key: given[key] for key in _KEPT if key in given})
            shot = made.shot
        if not path:
            _savefig(figure, fname, **given)
            return
        # The script may read its file back, and may name a folder that only its author has.
        with contextlib.suppress(OSError):
            self.copy(shot, path) if shot else _savefig(figure, fname, **given)

    def _on_show(self, *_: object, block: bool | None = None, **__: object) -> None:
        self._meet_open(Fate.SHOWN, {})
        if self._has_windows and (not plt.isinteractive() if block is None else block):
            _close("all")  # as when its windows are closed: what follows starts afresh

    def _on_close(self, *args: Any, **kwargs: Any) -> None:
        before = self._open()
        _close(*args, **kwargs)
        for figure in before:
            if not plt.fignum_exists(figure.number) and _mark(figure) not in self._known:
                self._closed.append((self._note(figure, Fate.CLOSED), figure))

    def _meet_open(self, fate: Fate, save_args: dict[str, Any]) -> None:
        """Of several, the current figure is the likeliest to be meant."""
        figures = self._open()
        meant = plt.gcf() if figures and plt.gcf() in figures else next(reversed(figures), None)
        for figure in figures:
            if (made := self._note(figure, fate)).fate == fate:
                self._shoot(made, figure, save_args, is_first_choice=figure is meant)

    def _note(self, figure: Figure, fate: Fate, file: str = "") -> Made[Shot]:
        made = self._known.get(_mark(figure))
        if not made or (file and made.file and Path(file).stem != Path(made.file).stem):
            made = Made(len(self.made) + 1, fate, _title(figure), _script_line())
            self._known[_mark(figure)] = made
            self.made.append(made)
        made.fate, made.file = max(made.fate, fate), made.file or file
        self.meet(made, figure)
        return made

    def _shoot(
        self,
        made: Made[Shot],
        figure: Figure,
        save_args: dict[str, Any],
        is_first_choice: bool = True,
    ) -> None:
        is_likelier = is_first_choice and not (self.chosen and self.chosen.fate > made.fate)
        if made.number == self._wanted if self._wanted else is_likelier:
            self.chosen = made
            made.shot = self.take(figure, save_args)
        elif not made.shot:
            with contextlib.suppress(Exception):  # a fault in another figure is no fault of this
                made.shot = self.glance(figure, save_args)

    def _open(self) -> list[Figure]:
        """Those that have something in them."""
        if not plt.get_fignums():
            return []
        current = plt.gcf()
        figures = [plt.figure(number) for number in plt.get_fignums()]
        plt.figure(current.number)
        for figure in figures:
            if figure.canvas.callbacks.callbacks.get("draw_event") and not has_content(figure):
                figure.canvas.draw()  # an animation then draws its first frame
            if any(map(_is_labelled, figure.axes)):
                self._without_data = figure
        return list(filter(has_content, figures))


def _mark(figure: Figure) -> Artist:
    """The first thing in it, which tells a figure that was cleared from what it was before."""
    return next((axes.get_children()[0] for axes in figure.axes if axes.has_data()), figure)


def _title(figure: Figure) -> str:
    words = [each.get_text() for each in figure.texts if each is figure._suptitle]  # type: ignore[attr-defined]
    for read in (Axes.get_title, lambda axes: axes.get_title("left"), Axes.get_ylabel):
        words += map(read, figure.axes)
    return next(filter(None, words), "")


def _script_line() -> int | None:
    script = vars(sys.modules["__main__"])
    frames = traceback.walk_stack(sys._getframe())
    return next((line for frame, line in frames if frame.f_globals is script), None)


def saved(figure: Figure, file_format: str, save_args: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    _savefig(figure, file, format=file_format, **save_args)
    return file.getvalue()


def saved_part(figure: Figure, save_args: dict[str, Any]) -> BboxBase:
    """The part of the figure that is saved, in inches."""
    crop = save_args.get("bbox_inches") or rcParams["savefig.bbox"]
    pad = save_args.get("pad_inches")
    if crop == "tight":
        crop = figure.get_tightbbox(bbox_extra_artists=save_args.get("bbox_extra_artists"))
        crop = crop.padded(rcParams["savefig.pad_inches"] if pad in (None, "layout") else pad)
    return crop if isinstance(crop, BboxBase) else figure.bbox_inches


def fitting_dpi(
    figure: Figure, save_args: dict[str, Any], size: tuple[int, int] | None, usual: float
) -> float:
    """At which what is saved fills `size`, in pixels, if one is given."""
    width, height = saved_part(figure, save_args).size
    if size:
        return float(min(size[0] / width, size[1] / height))
    return float(min(usual, _LONGEST_SIDE / max(width, height)))


def thumbnail(png: bytes) -> bytes:
    picture, file = Image.open(io.BytesIO(png)), io.BytesIO()
    picture.thumbnail(_THUMBNAIL)
    picture.save(file, "png")
    return file.getvalue()


def has_content(figure: Figure) -> bool:
    """Bare axes do not count."""
    if figure.texts or figure.images or figure.lines or figure.patches or figure.artists:
        return True
    return bool(figure.legends) or any(
        axes.has_data() or axes.texts or axes.tables or axes.artists or axes.get_legend()
        for axes in figure.axes
    )


def _is_labelled(axes: Axes) -> bool:
    """Empty axes can be the picture, as a labelled grid or a map's graticule is."""
    labels = (axes.get_title(), axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel())
    return any(labels) or (type(axes) is not Axes and axes.name != "3d")
