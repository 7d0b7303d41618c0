"""Boxes on a picture: left, top, right and bottom."""

from collections.abc import Iterable
from typing import TypeVar

Box = tuple[float, float, float, float]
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
