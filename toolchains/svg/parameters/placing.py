"""Where an SVG's elements lie in its picture, as far as its text can tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from fontTools.misc.transform import Transform

from toolchains.base import Size
from toolchains.boxes import Box
from toolchains.svg import geometry
from toolchains.svg.coordinates import scale_of
from toolchains.svg.drawing import Drawing
from toolchains.svg.geometry import Point
from toolchains.svg.walk import Node

_DRAWN_ELSEWHERE = {"defs", "symbol", "clipPath", "mask", "pattern", "marker", "svg"}


@dataclass(frozen=True)
class Placement:
    matrix: Transform
    """From the element's own coordinates to pixels."""
    size: Size
    stroke: float = 1
    is_sure: bool = True
    """It is drawn once, and just there."""

    @property
    def scale(self) -> float:
        scale = scale_of(self.matrix)
        return scale if 1e-9 < scale < 1e9 else 1.0

    def with_drawing(self, value: float, axis: int) -> tuple[float, float, float]:
        """`Parameter.with_drawing` for a coordinate."""
        a, b, c, d, e, f = self.matrix
        if not (self.is_sure and 1e-18 < abs(area := a * d - b * c) < 1e18):
            return value, 0, 0
        across, down = ((d / area, -c / area), (-b / area, a / area))[axis]
        return value + across * e + down * f, across * self.size[0], down * self.size[1]

    def box(self, points: Sequence[Point]) -> Box | None:
        if not (self.is_sure and points):
            return None
        xs, ys = zip(*self.matrix.transformPoints(points), strict=True)
        rim, (width, height) = self.stroke * self.scale, self.size
        left, top, right, bottom = min(xs) - rim, min(ys) - rim, max(xs) + rim, max(ys) + rim
        return left / width, top / height, right / width, bottom / height


def placements(drawing: Drawing, size: Size) -> Iterator[tuple[Node, Placement]]:
    """Of each element, in the order of the text."""
    used, unsure = set(map(drawing.by_id.linked, drawing.elements)), set[Node]()
    for node in map(drawing.node, drawing.elements):
        is_elsewhere = node.element in used or (node.parent and node.name in _DRAWN_ELSEWHERE)
        if is_elsewhere or node.parent in unsure or node.value("filter") not in ("", "none"):
            unsure.add(node)
        matrix = node.own_matrix if node.parent else node.matrix
        yield node, Placement(matrix, size, node.stroke_width, node not in unsure)


def corners(node: Node) -> list[Point]:
    """Of a box around a basic shape."""
    if node.name not in ("rect", "circle", "ellipse", "line"):
        return []
    given = {name: it.value for name, it in node.style.items()}
    with np.errstate(invalid="ignore", over="ignore"):
        points = np.concatenate(geometry.outline(given, node.name, node.window))
    xs, ys = np.transpose([points.min(axis=0), points.max(axis=0)]).tolist()
    return [(x, y) for x in xs for y in ys] if np.isfinite(points).all() else []
