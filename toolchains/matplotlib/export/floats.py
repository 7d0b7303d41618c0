"""Legends and a figure's own texts are placed by fractions, so they drift when it is resized."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox, ScaledTranslation

from .measuring import labelled, legends, panels
from .spacing import GAP_PT

_OUTWARDS = ((0, 1), (0, -1), (1, 0), (-1, 0))


@dataclass(frozen=True)
class Float:
    artist: Legend | Text
    side: tuple[int, int] | None
    """Where it lies from its panels. None is inside its axes."""

    def keep_place(self, figure: Figure, others: list["Float"], undo: ExitStack) -> bool:
        box = self.artist.get_window_extent()
        if self.side is None:
            frame: Any = self.artist.axes.bbox  # type: ignore[union-attr]
            if box.width > frame.width or box.height > frame.height:
                return False
            shift = np.maximum(frame.p0 - box.p0, 0) + np.minimum(frame.p1 - box.p1, 0)
            shift += np.sign(shift) * GAP_PT / 2 * figure.dpi / 72
        else:
            nearer = [each.artist.get_window_extent() for each in others if each.side == self.side]
            met = [*filter(box.overlaps, [*_neighbours(self.artist, figure, self.side), *nearer])]
            lack = -_clearance(box, Bbox.union(met), self.side) if met else -np.inf
            shift = np.array(self.side) * max(0, lack + GAP_PT * figure.dpi / 72)
        if np.abs(shift).max() < 1:
            return False
        _move(self.artist, figure, shift[0], shift[1], undo)
        return True


def floats(figure: Figure) -> list[Float]:
    """As the draft has them, the nearest to the panels first."""
    found: list[tuple[float, Float]] = []
    texts = [text for text in figure.texts if text.get_visible() and text.get_text()]
    artists: list[Legend | Text] = [*legends(figure), *texts]
    for artist in artists if panels(figure) else ():
        box = artist.get_window_extent()
        frames = Bbox.union(
            [axes.bbox for axes in ([artist.axes] if artist.axes else panels(figure))]
        )
        side = max(_OUTWARDS, key=lambda each: _clearance(box, frames, each))
        if (clearance := _clearance(box, frames, side)) >= 0:
            found.append((clearance, Float(artist, side)))
        elif artist.axes and frames.contains(*box.min) and frames.contains(*box.max):
            found.append((0, Float(artist, None)))
    return [each for _, each in sorted(found, key=lambda pair: pair[0])]


def tie_notes(figure: Figure) -> None:
    """matplotlib shifts a note at a "figure fraction" when the page is not the figure's own."""
    for note in figure.findobj(Annotation):
        for name in ("xycoords", "anncoords"):
            if getattr(note, name) == "figure fraction":
                setattr(note, name, figure.transFigure)


def _neighbours(artist: Legend | Text, figure: Figure, side: tuple[int, int]) -> list[Bbox]:
    """A legend of one panel may lie between its frame and its title, or beside a long label."""
    axes: Any = artist.axes
    if not axes:
        return [labelled(each) for each in panels(figure)]
    scales = [axis.get_tightbbox() for axis in (axes.xaxis, axes.yaxis) if axes.axison]
    titles = (axes.title, axes._left_title, axes._right_title) if side == (0, 1) else ()
    return [
        *filter(None, scales),
        *(each.get_window_extent() for each in titles if each.get_text()),
    ]


def _clearance(box: Bbox, other: Bbox, side: tuple[int, int]) -> float:
    along = abs(side[1])
    if sum(side) > 0:
        return float(box.min[along] - other.max[along])
    return float(other.min[along] - box.max[along])


def _move(artist: Legend | Text, figure: Figure, x: float, y: float, undo: ExitStack) -> None:
    if isinstance(artist, Legend):
        fractions = artist.axes.transAxes if artist.axes else figure.transFigure
        undo.callback(setattr, artist, "_bbox_to_anchor", artist._bbox_to_anchor)  # type: ignore[attr-defined]
        anchor = artist.get_bbox_to_anchor().frozen().translated(x, y)
        artist.set_bbox_to_anchor(anchor.transformed(fractions.inverted()), fractions)
    else:
        inches = ScaledTranslation(x / figure.dpi, y / figure.dpi, figure.dpi_scale_trans)
        undo.callback(artist.set_transform, artist.get_transform())
        artist.set_transform(artist.get_transform() + inches)
