"""Boxes on a picture: left, top, right and bottom."""

import math
from collections.abc import Iterable
from typing import TypeVar

Box = tuple[float, float, float, float]
Point = tuple[float, float]
Edge = TypeVar("Edge", int, float)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def union(boxes: Iterable[tuple[Edge, Edge, Edge, Edge]]) -> tuple[Edge, Edge, Edge, Edge]:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def shared(first: Box, second: Box) -> Box | None:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def extent(box: Box) -> Point:
    return box[2] - box[0], box[3] - box[1]


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def shifted(box: Box, dx: float, dy: float) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def around(points: Iterable[Point]) -> Box:
    return union((x, y, x, y) for x, y in points)


def holds(box: Box, point: Point, margin: float = 0) -> bool:
    x, y = point
    return box[0] - margin <= x <= box[2] + margin and box[1] - margin <= y <= box[3] + margin


def encloses(box: Box, inner: Box, margin: float = 0) -> bool:
    return holds(box, inner[:2], margin) and holds(box, inner[2:], margin)


def gap(first: Box, second: Box) -> float:
    """It is 0 if they touch."""
    across = max(first[0] - second[2], second[0] - first[2], 0)
    return math.hypot(across, max(first[1] - second[3], second[1] - first[3], 0))
