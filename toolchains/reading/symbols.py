"""Recognises the small shapes that mark points."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from toolchains.boxes import Box, Point, centre, extent, union
from toolchains.chart import Marker, Style
from toolchains.reading.marks import Paint
from toolchains.reading.pieces import SAME, Piece

_POLYGONS: dict[int, Marker] = {5: "pentagon", 6: "hexagon", 10: "star"}
_LARGEST_OF_STROKES = 16


@dataclass(eq=False)
class Symbol:
    pieces: list[Piece]
    name: Marker

    @cached_property
    def box(self) -> Box:
        return union(each.box for each in self.pieces)

    @property
    def size(self) -> float:
        return max(extent(self.box))

    @cached_property
    def point(self) -> Point:
        """A regular polygon stands on its centre. A triangle that fills a square stands on that."""
        if _is_star(self.pieces):
            return self.pieces[0].corners[0]
        is_odd = self.name.startswith("triangle") or self.name in ("pentagon", "star")
        is_square = math.isclose(*extent(self.box), rel_tol=0.02)
        if is_odd and self.pieces[0].is_closed and not is_square:
            x, y = np.mean(_vertices(self.pieces[0]), axis=0).tolist()
            return x, y
        return centre(self.box)

    @property
    def paint(self) -> Paint:
        return self.pieces[0].paint

    @property
    def look(self) -> tuple[object, ...]:
        """The same for all the markers of a series, whatever their sizes."""
        paint = self.paint
        return self.name, paint.fill, paint.stroke, paint.fill_opacity

    def marking(self, style: Style) -> Style:
        paint = self.paint
        marker = {"marker": self.name, "marker_size": round(self.size, 2)}
        colours = {
            "marker_fill": paint.fill,
            "marker_stroke": paint.stroke,
            "marker_width": paint.width,
        }
        own = {"width": paint.width, "opacity": opacity_of(paint)}
        return style.model_copy(update=marker | colours | ({} if style.colour else own))


def style_of(paint: Paint) -> Style:
    return Style(
        fill=paint.fill,
        stroke=paint.stroke,
        width=paint.width,
        dashes=paint.dashes,
        opacity=opacity_of(paint),
        hatched=bool(paint.hatch),
        hatch=paint.hatch,
        hatch_lines=paint.hatch_lines,
    )


def opacity_of(paint: Paint) -> float:
    return paint.fill_opacity if paint.fill else paint.stroke_opacity


def symbols_among(pieces: list[Piece], largest: float) -> list[Symbol]:
    """One may be drawn in several strokes, one after another around the same centre."""
    groups: list[list[Piece]] = []
    for _, same in itertools.groupby(pieces, lambda each: each.order):
        parts = list(same)
        if _is_star(parts):
            groups += [parts, []]
            continue
        for piece in parts:
            if not 0 < max(piece.extent) <= largest:
                groups.append([])
            elif groups and groups[-1] and _is_part(piece, groups[-1]):
                groups[-1].append(piece)
            else:
                groups.append([piece])
    return [Symbol(group, name) for group in groups if group and (name := _name(group))]


def _is_part(piece: Piece, group: list[Piece]) -> bool:
    first = group[0]
    smaller, size = sorted((max(first.extent), max(piece.extent)))
    distance = math.dist(piece.centre, first.centre)
    # Two points may have the same values.
    is_repeat = any(math.dist(each.corners[0], piece.corners[0]) < 0.02 for each in group)
    if distance > 0.2 * size or len(group) > 4 or is_repeat:
        return False
    is_alike = piece.paint == first.paint and distance < 0.1
    if len(first.corners) == len(piece.corners) == 2:
        return is_alike and smaller > 0.68 * size
    is_dot = is_alike and smaller < 0.2 * size
    return is_dot or (piece.order == first.order and piece.path.verbs != first.path.verbs)


def _name(group: list[Piece]) -> Marker:
    width, height = extent(union(each.box for each in group))
    if not 0.55 * height < width < 1.8 * height:
        return ""
    if _is_star(group):
        return "star" if width < _LARGEST_OF_STROKES else ""
    closed = [each for each in group if each.is_closed]
    if closed:
        return _name_of_outline(max(closed, key=lambda each: max(each.extent)))
    is_square = math.isclose(width, height, rel_tol=0.16)
    if len(group) < 2 or width > _LARGEST_OF_STROKES or not is_square:
        return ""
    if len(group) > 2:
        return "star"
    return "plus" if all(each.is_squared for each in group) else "cross"


def _name_of_outline(piece: Piece) -> Marker:
    points, (x, y) = _vertices(piece), piece.centre
    is_square = math.isclose(*piece.extent, rel_tol=0.03, abs_tol=0.11)
    if piece.is_rectangle:
        return "square" if is_square else ""
    if "C" in piece.path.verbs or len(points) > 12:
        radii = np.hypot(*(piece.path.outline - piece.centre).T)
        return "circle" if radii.min() > 0.8 * radii.max() else ""
    if len(points) == 3:
        across, down = np.mean(points, axis=0) - (x, y)
        if abs(across) > abs(down):
            return "triangle left" if across > 0 else "triangle right"
        return "triangle" if down > 0 else "triangle down"
    if math.dist(np.mean(points, axis=0), (x, y)) > 0.08 * max(piece.extent):
        return ""
    if len(points) == 12:
        return "plus" if piece.is_squared else "cross"
    return "diamond" if len(points) == 4 else _POLYGONS.get(len(points), "other")


def _vertices(piece: Piece) -> list[Point]:
    """Each once."""
    points = piece.corners
    return [
        a for a, b in itertools.pairwise([*points, points[0]]) if math.dist(a, b) > 0.02
    ] or points


def _is_star(pieces: list[Piece]) -> bool:
    """Spokes from one point."""
    hub = pieces[0].corners[0]
    return 2 < len(pieces) < 11 and all(
        len(each.corners) == 2 and math.dist(each.corners[0], hub) < SAME for each in pieces
    )
