"""A rectangle on a picture, and the ways to carry it from one picture's pixels to another's."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from toolchains.boxes import union

if TYPE_CHECKING:
    import numpy as np


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        return cls(*union(boxes))

    @classmethod
    def of_points(cls, points: "np.ndarray") -> "Box":
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def side(self) -> float:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def rounded(self) -> tuple[int, int, int, int]:
        return round(self.left), round(self.top), round(self.right), round(self.bottom)

    def offset(self, other: "Box") -> float:
        """How far the edge that differs most is from the other's."""
        return max(abs(own - theirs) for own, theirs in zip(self, other, strict=True))

    def moved(self, scale: float, x: float = 0, y: float = 0) -> "Box":
        left, top, right, bottom = (edge * scale for edge in self)
        return Box(left + x, top + y, right + x, bottom + y)

    def stretched(self, across: float, down: float) -> "Box":
        return Box(self.left * across, self.top * down, self.right * across, self.bottom * down)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def gap(self, point: Sequence[float]) -> float:
        x, y = point
        return math.hypot(
            max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom)
        )

    def holds(self, point: Sequence[float]) -> bool:
        return self.gap(point) == 0

    def carried(self, old: "Box", new: "Box", zoom: float | None = None) -> "Box":
        """Where it goes when `old` becomes `new`. With a zoom, what is outside is not stretched."""

        def carry(at: float, way: int) -> float:
            inside = at if zoom is None else min(max(at, old[way]), old[way + 2])
            share = (inside - old[way]) / (old.size[way] or 1)
            return new[way] + share * new.size[way] + (at - inside) * (zoom or 0)

        left, top, right, bottom = (carry(at, edge % 2) for edge, at in enumerate(self))
        return Box(min(left, right), min(top, bottom), max(left, right), max(top, bottom))

    def within(self, outer: "Box", size: tuple[float, float]) -> "Box":
        """This box in the pixels of an image of `size` that covers `outer`."""
        left, top, right, bottom = self.moved(1, -outer.left, -outer.top)
        across, down = size[0] / outer.width, size[1] / outer.height
        # Rounded, so that float error never adds a row of pixels.
        edges = left * across, top * down, right * across, bottom * down
        return Box(*(round(edge, 6) for edge in edges))

    def pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """The whole pixels that this box touches in an image of `size`, or else the nearest."""
        left = min(max(math.floor(self.left), 0), size[0] - 1)
        top = min(max(math.floor(self.top), 0), size[1] - 1)
        right = min(max(math.ceil(self.right), left + 1), size[0])
        bottom = min(max(math.ceil(self.bottom), top + 1), size[1])
        return left, top, right, bottom

    def window(self, size: tuple[int, int]) -> tuple[slice, slice]:
        """The rows and columns of those pixels."""
        left, top, right, bottom = self.pixels(size)
        return slice(top, bottom), slice(left, right)
