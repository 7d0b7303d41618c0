"""Where the parts of a drawn chart are, in its pixels."""

import warnings
from typing import Any
from unittest.mock import patch

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox


def draw_texts(figure: Figure) -> dict[Text, Bbox]:
    """Draws the figure, and finds the text that shows: an axis keeps spare labels."""
    shown: dict[Text, Bbox] = {}
    draw = Text.draw

    def noting(text: Text, renderer: Any) -> None:
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = Text.get_window_extent(text, renderer)  # without an annotation's arrow
            clip = text.get_clip_box() if text.get_clip_on() else None
            if np.isfinite(box.extents).all() and (clip is None or clip.overlaps(box)):
                shown[text] = (clip and Bbox.intersection(box, clip)) or box

    # A trial size may not suit the layout engine. Saving warns of the one that is kept.
    with patch.object(Text, "draw", noting), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied|Tight layout not applied")
        figure.draw_without_rendering()
    return shown


def content(figure: Figure, texts: dict[Text, Bbox]) -> Bbox:
    """All that is to be on the page. Text that strays far from the figure is not."""
    near = figure.bbox.expanded(2, 2)
    for text, box in texts.items():
        if not near.overlaps(box):
            text.set_in_layout(False)
    boxes = [
        figure.get_tightbbox().transformed(figure.dpi_scale_trans),
        *filter(near.overlaps, texts.values()),
        *(legend.get_window_extent() for legend in legends(figure)),
    ]
    return Bbox.union(boxes)


def lays_itself_out(figure: Figure) -> bool:
    return isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine)


def panels(figure: Figure) -> list[Axes]:
    return [axes for axes in figure.axes if axes.get_visible()]


def charts(figure: Figure) -> list[Axes]:
    """The panels, but for colour bars."""
    return [axes for axes in panels(figure) if not hasattr(axes, "_colorbar")]


def legends(figure: Figure) -> list[Legend]:
    owned = (each for axes in panels(figure) for each in (axes.get_legend(), *axes.artists))
    found = dict.fromkeys([*figure.legends, *owned])
    return [each for each in found if isinstance(each, Legend) and each.get_visible()]


def labelled(axes: Axes) -> Bbox:
    """The frame with its ticks, labels and title."""
    return axes.get_tightbbox(bbox_extra_artists=[]) or axes.bbox.frozen()
