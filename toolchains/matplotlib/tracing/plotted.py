"""The parts that a program plots or adds: lines, bars, slices, areas, pictures and notes."""

import functools
from collections import Counter
from typing import Any

from matplotlib import collections, patches
from matplotlib.container import BarContainer, ErrorbarContainer, StemContainer
from matplotlib.contour import ContourSet
from matplotlib.image import _ImageBase
from matplotlib.lines import Line2D
from matplotlib.quiver import Barbs, Quiver
from matplotlib.table import Cell
from matplotlib.text import Text

from toolchains.matplotlib import older
from toolchains.matplotlib.tracing.history import History
from toolchains.matplotlib.tracing.part import ChartPart, labelled
from toolchains.trace import Kind, Role, Shape

# The first that fits.
_SHAPES: list[tuple[type | tuple[type, ...], Kind, Shape]] = [
    (Line2D, "line", "line"),
    (_ImageBase, "picture", "picture"),
    (older.MESHES, "picture", "mesh"),
    (ContourSet, "area", "contours"),
    ((Quiver, Barbs), "markers", "arrows"),
    (collections.PathCollection, "markers", "markers"),
    (collections.LineCollection, "line", "lines"),
    ((collections.PolyCollection, patches.StepPatch), "area", "area"),
    (collections.Collection, "shape", "shapes"),
    (patches.Wedge, "area", "slice"),
    (patches.Shadow, "shape", "shadow"),
    ((patches.FancyArrowPatch, patches.FancyArrow, patches.Arrow), "line", "arrow"),
    ((patches.Circle, patches.CirclePolygon), "shape", "circle"),
    (patches.Arc, "line", "arc"),
    (patches.Ellipse, "shape", "ellipse"),
    ((patches.Rectangle, patches.FancyBboxPatch), "shape", "rectangle"),
    (patches.Polygon, "area", "polygon"),
    (object, "shape", "shape"),
]


class Plotted:
    def __init__(self, history: History) -> None:
        self._history = history
        self._containers = functools.cache(_containers)
        self._ordinals = functools.cache(self._number_artists)
        self._in_legends = {
            artist: text.get_text()
            for legend in history.legends
            for series, text in zip(history.series_of(legend), legend.texts, strict=False)
            for artist in series
        }

    def part(self, chain: list[Any], axes: Any, as_markers: bool) -> ChartPart:
        artist, holder = chain[:2]
        part = self._identified(artist, holder, axes, as_markers)
        # What is made while drawing, such as the head of an arrow, has no history of its own.
        pasts = (self._history.of(each) for each in chain)
        part.calls = next((past.calls for past in pasts if past.made), ())
        if part.role in ("text box", "arrow"):
            part.calls = [*self._history.of(holder).calls, *part.calls]
        if part.ordinal is None and axes:
            part.ordinal = self._ordinals(axes).get(artist, 0)
        part.is_data = True
        return part

    def _identified(self, artist: Any, holder: Any, axes: Any, as_markers: bool) -> ChartPart:
        if isinstance(artist, Text):
            role: Role = "table cell" if isinstance(holder, Cell) else ""
            return ChartPart("text", role, (), labelled(artist.get_text()))
        if isinstance(holder, Text):
            if artist is holder.get_bbox_patch():
                return ChartPart("shape", "text box", (), labelled(holder.get_text()))
            return ChartPart("line", "arrow", (), labelled(holder.get_text()))
        if isinstance(artist, Cell):
            at = next(at for at, cell in holder.get_celld().items() if cell is artist)
            return ChartPart("shape", "table cell", (), {"cell": at})
        container, index = self._containers(axes).get(artist, (None, 0))
        # A histogram gives its label to its first bar.
        leader = container[0] if container and artist.get_label() == "_nolegend_" else None
        label = self._label(container, artist, leader)
        part = _in_container(artist, container, index, axes) or self._alone(artist, as_markers)
        part.label = label
        part.facts |= labelled(label)
        return part

    def _alone(self, artist: Any, as_markers: bool) -> ChartPart:
        kind, shape = next((kind, shape) for of, kind, shape in _SHAPES if isinstance(artist, of))
        if as_markers and isinstance(artist, Line2D):
            kind, shape = "markers", "markers"
        if getattr(artist, "filled", True) is False or not getattr(artist, "fill", True):
            kind = "line"
        facts = {"shape": self._history.pieces.get(artist, shape)}
        return ChartPart(kind, "slice" if shape == "slice" else "", (), facts)

    def _label(self, *holders: Any) -> str:
        for holder in holders:
            own = holder.get_label() if hasattr(holder, "get_label") else None
            for label in (own, None if isinstance(holder, tuple) else self._in_legends.get(holder)):
                if isinstance(label, str) and label.strip() and not label.startswith("_"):
                    return label
        return ""

    def _number_artists(self, axes: Any) -> dict[Any, int]:
        counts: Counter[object] = Counter()
        ordinals = {}
        for artist in axes._children:
            like = self._history.of(artist).made, type(artist)
            ordinals[artist] = counts[like]
            counts[like] += 1
        return ordinals


def _containers(axes: Any) -> dict[Any, tuple[Any, int]]:
    """Each artist's container, and its place there. The error bars of bars go with the bars."""
    found: dict[Any, tuple[Any, int]] = {}
    for container in axes.containers if axes else ():
        if isinstance(container, BarContainer | ErrorbarContainer | StemContainer):
            errors = getattr(container, "errorbar", None)
            members = [*container.get_children(), *(errors.get_children() if errors else ())]
            found |= {artist: (container, index) for index, artist in enumerate(members)}
    return found


def _in_container(artist: Any, container: Any, index: int, axes: Any) -> ChartPart | None:
    if isinstance(container, BarContainer) and isinstance(artist, patches.Patch):
        sets = [id(each) for each in axes.containers if isinstance(each, BarContainer)]
        facts = {"index": index, "series": sets.index(id(container)) if len(sets) > 1 else None}
        return ChartPart("bar", "bar", (), facts if len(container) > 1 else {}, index)
    role: Role
    if isinstance(container, StemContainer) and artist is not container.markerline:
        role = "stems" if artist is container.stemlines else "baseline"
    elif isinstance(container, BarContainer | ErrorbarContainer) and artist is not container[0]:
        role = "error bar caps" if isinstance(artist, Line2D) else "error bars"
    else:
        return None
    return ChartPart("line", role, (), {}, 0, (id(container), role))
