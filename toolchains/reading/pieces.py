"""A page's shapes taken apart into single paths, and the level and upright lines among them.

A direction `d` is 0 across the page and 1 down it. A box spans `box[d]` to `box[d + 2]` in it.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from toolchains.boxes import Box, Point, area, centre, extent, grown, shared
from toolchains.reading import hatches
from toolchains.reading.marks import Paint, Path, Shape

Span = tuple[float, float]
T = TypeVar("T")

SAME = 0.06
"""Tools round their coordinates, so places this near are one."""
_THIN = 1.6


@dataclass(eq=False)
class Piece:
    path: Path
    paint: Paint
    order: int
    clip: Box | None

    @property
    def box(self) -> Box:
        return self.path.box

    @property
    def ink(self) -> str | None:
        return self.paint.fill or self.paint.stroke

    @cached_property
    def seen(self) -> Box:
        """The part of its box that is not clipped."""
        return (self.clip and shared(self.box, self.clip)) or self.box

    @cached_property
    def centre(self) -> Point:
        return centre(self.box)

    @cached_property
    def extent(self) -> Point:
        return extent(self.box)

    @cached_property
    def corners(self) -> list[Point]:
        """Without repeats."""
        points = self.path.corners
        return points[:1] + [b for a, b in itertools.pairwise(points) if math.dist(a, b) > 1e-4]

    @cached_property
    def is_closed(self) -> bool:
        ends = math.dist(self.corners[0], self.corners[-1])
        return len(self.corners) > 2 and (self.path.closed or bool(self.paint.fill) or ends < SAME)

    @cached_property
    def is_squared(self) -> bool:
        """Whether it has only level and upright steps."""
        steps = itertools.pairwise(self.corners)
        is_straight = "C" not in self.path.verbs or min(self.extent) < SAME
        return is_straight and all(
            min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 2 * SAME for a, b in steps
        )

    @cached_property
    def is_rectangle(self) -> bool:
        """Its corners may be rounded."""
        if not self.is_closed or not 4 <= len(self.corners) <= 13 or min(self.extent) < 1e-3:
            return False
        (x, y), is_round = self.path.outline.T, "C" in self.path.verbs
        x, y = x - x[0], y - y[0]
        share = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 / math.prod(self.extent)
        return bool(share > 0.86 if is_round else self.is_squared and share > 0.9)

    def runs(self, d: int) -> bool:
        """Whether it is one straight line in this direction."""
        return self.extent[1 - d] < SAME < self.extent[d]


@dataclass(frozen=True, eq=False)
class Rule:
    """A straight line in direction `d`, which may be the side of a rectangle."""

    d: int
    at: float
    low: float
    high: float
    piece: Piece

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def is_edge(self) -> bool:
        """Whether it is only a side of a rectangle."""
        return self.piece.is_rectangle and min(self.piece.extent) > _THIN


class Rules:
    def __init__(self, pieces: Iterable[Piece]) -> None:
        found = sorted((rule for each in pieces for rule in _rules(each)), key=lambda r: r.at)
        self._rules = [[each for each in found if each.d == d] for d in (0, 1)]
        self._places = [[each.at for each in rules] for rules in self._rules]

    def between(self, d: int, low: float, high: float) -> list[Rule]:
        """Those in direction `d` that lie between two places in the other."""
        places = self._places[d]
        return self._rules[d][bisect.bisect_left(places, low) : bisect.bisect_right(places, high)]

    def near(self, d: int, place: float, reach: float) -> list[Rule]:
        return self.between(d, place - reach, place + reach)


def pieces_of(shapes: list[Shape]) -> list[Piece]:
    """A filling, its hatch and its outline are one piece, even where they are drawn far apart."""
    pieces: list[Piece] = []
    bare: dict[tuple[float, ...], Piece] = {}
    for shape in map(_as_stroke, shapes):
        if pieces and (hatched := hatches.drawn_over(pieces[-1].box, pieces[-1].paint, shape)):
            pieces[-1].paint = hatched
            continue
        for path in shape.paths:
            piece = Piece(path, shape.paint, shape.order, shape.clip)
            if len(path.nodes) == 2:  # which has no inside
                piece.paint = replace(piece.paint, fill=None, fill_opacity=1)
            paint, key = piece.paint, tuple(round(each, 1) for each in path.box)
            is_outline = not paint.fill and piece.is_closed
            near = (each for each in pieces[-1:] if is_outline and _is_inside_of(each, piece))
            if is_outline and (filled := bare.pop(key, next(near, None))):
                filled.paint = filled.paint.outlined(paint)
            elif paint.fill or paint.stroke:
                pieces.append(piece)
                if not paint.stroke:
                    bare[key] = piece
    return pieces


def _is_inside_of(filled: Piece, outline: Piece) -> bool:
    is_free = filled.paint.fill and filled.paint.stroke in (None, outline.paint.stroke)
    return bool(is_free) and math.dist(filled.box, outline.box) < min(outline.paint.width, 1)


def _as_stroke(shape: Shape) -> Shape:
    """MATLAB and Office draw a ring as the filling between two outlines."""
    if shape.paint.stroke or len(shape.paths) != 2:
        return shape
    inner, outer = sorted(shape.paths, key=lambda each: area(each.box))
    width, middle = inner.box[0] - outer.box[0], centre(outer.box)
    if not SAME < width < 3 or math.dist(grown(inner.box, width), outer.box) > 0.2 * width:
        return shape
    nodes = middle + np.subtract(outer.nodes, middle) * (1 - width / np.array(extent(outer.box)))
    paint = Paint(None, shape.paint.fill, round(width, 1), stroke_opacity=shape.paint.fill_opacity)
    path = Path(tuple(map(tuple, nodes.tolist())), outer.verbs, closed=True)
    return replace(shape, paths=(path,), paint=paint)


def _rules(piece: Piece) -> list[Rule]:
    if len(piece.path.nodes) > 16 or not piece.is_squared:
        return []
    box, d = piece.box, int(piece.extent[1] > piece.extent[0])
    is_sliver = piece.extent[1 - d] < min(_THIN, piece.extent[d] / 2) and not piece.paint.stroke
    if piece.runs(d) or (is_sliver and piece.is_rectangle):
        return [Rule(d, piece.centre[1 - d], box[d], box[d + 2], piece)]
    if piece.is_rectangle:
        return [Rule(d, at, box[d], box[d + 2], piece) for d in (0, 1) for at in span(box, 1 - d)]
    found = []
    for start, end in itertools.pairwise(piece.corners if piece.paint.stroke else ()):
        d = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
        found.append(Rule(d, start[1 - d], min(start[d], end[d]), max(start[d], end[d]), piece))
    return found


def span(box: Box, d: int) -> Span:
    return box[d], box[d + 2]


def box_of(d: int, along: Span, across: Span) -> Box:
    (left, right), (top, bottom) = (across, along) if d else (along, across)
    return left, top, right, bottom


def point_at(d: int, along: float, across: float) -> Point:
    return (across, along) if d else (along, across)


def apart(first: Span, second: Span) -> float:
    """It is negative by as much as they overlap."""
    return max(first[0], second[0]) - min(first[1], second[1])


def clusters(items: Iterable[T], place: Callable[[T], float], reach: float) -> list[list[T]]:
    """In order of place. Each member is within reach of the one before it."""
    found: list[list[T]] = []
    for each in sorted(items, key=place):
        if found and place(each) - place(found[-1][-1]) <= reach:
            found[-1].append(each)
        else:
            found.append([each])
    return found


def is_grey(colour: str | None) -> bool:
    return not colour or int(np.ptp(list(bytes.fromhex(colour[1:])))) < 24
