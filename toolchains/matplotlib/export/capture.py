"""Finds the figure that a chart script's author meant, in a worker and in an exported zip alike."""

import contextlib
import io
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Generic, TypeVar
from unittest.mock import patch

import matplotlib.pyplot as plt
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase

Shot = TypeVar("Shot")

_savefig, _close = Figure.savefig, plt.close
"""As they were before `watch` replaced them."""
_KEPT = ("bbox_inches", "pad_inches", "bbox_extra_artists", "facecolor", "edgecolor", "transparent")


class FigureCapture(ABC, Generic[Shot]):
    """Takes a figure when it is saved or shown: what follows may clear it."""

    def __init__(self) -> None:
        self.drawn: set[Figure] = set()
        self._saved: Shot | None = None
        self._shown: Shot | None = None
        self._closed: Figure | None = None
        self._without_data: Figure | None = None

    @abstractmethod
    def take(self, figure: Figure, save_args: dict[str, Any]) -> Shot:
        """`save_args` is what the script asked of `savefig`."""

    @abstractmethod
    def copy(self, shot: Shot, path: Path) -> None:
        """To where the script wanted it saved."""

    def watch(self) -> None:
        """For the rest of this process."""
        plt.switch_backend("agg")  # for good: a script may ask for the windows that its author had
        patch.object(plt, "switch_backend", lambda *_: None).start()
        patch.multiple(plt, show=self._on_show, close=self._on_close).start()
        patch.object(Figure, "savefig", lambda *args, **kw: self._on_savefig(*args, **kw)).start()
        patch.object(FigureCanvasBase, "draw_idle", lambda *_: None).start()

    def result(self) -> Shot | None:
        """The last figure that was saved, or else shown, or else drawn on, or else labelled."""
        if shot := self._saved or self._shown:
            self._last_open()
            return shot
        figure = self._last_open() or self._closed or self._without_data
        if figure is None:
            return None
        self.drawn.add(figure)
        return self.take(figure, {})

    def _on_savefig(self, figure: Figure, fname: Any, **given: Any) -> None:
        if has_content(figure):
            self.drawn.add(figure)
            self._saved = self.take(figure, {key: given[key] for key in _KEPT if key in given})
        if not isinstance(fname, str | os.PathLike):
            _savefig(figure, fname, **given)
        elif self._saved:
            # The script may read its file back, and may name a folder that only its author has.
            with contextlib.suppress(OSError):
                self.copy(self._saved, Path(fname))

    def _on_show(self, *_: object, **__: object) -> None:
        if not self._saved and (figure := self._last_open()):
            self._shown = self.take(figure, {})
            _close("all")  # as when its windows are closed: what follows starts afresh

    def _on_close(self, *args: Any, **kwargs: Any) -> None:
        self._closed = self._last_open() or self._closed
        _close(*args, **kwargs)

    def _last_open(self) -> Figure | None:
        if not plt.get_fignums():
            return None
        current = plt.gcf()
        figures = [*map(plt.figure, plt.get_fignums()), plt.figure(current)]
        for figure in figures:
            if figure.canvas.callbacks.callbacks.get("draw_event") and not has_content(figure):
                figure.draw_without_rendering()  # an animation then draws its first frame
            if any(map(_is_labelled, figure.axes)):
                self._without_data = figure
        drawn = list(filter(has_content, figures))
        self.drawn.update(drawn)
        return drawn[-1] if drawn else None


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
