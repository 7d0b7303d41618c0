"""A series as places on the page, before any axis has measured it."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolchains.boxes import Box, Point, holds
from toolchains.chart import BoxPart, Kind, Style
from toolchains.reading.frames import Frame
from toolchains.reading.furniture import Furniture
from toolchains.reading.pieces import Piece, Span, span
from toolchains.reading.rulers import Ruler


@dataclass(eq=False)
class Drawn:
    kind: Kind
    style: Style
    order: int
    points: list[Point]
    d: int = 0
    """The direction in which its `x` runs."""
    name: str = ""
    part: BoxPart = ""
    bases: list[float] = field(default_factory=list)
    is_band: bool = False
    widths: list[float] = field(default_factory=list)
    errors: dict[int, dict[int, Span]] = field(default_factory=dict)
    """By direction, and then by the index of the point."""
    cap: float = 0
    whisker: Style | None = None
    colours: list[str] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)
    marked: list[int] = field(default_factory=list)
    is_paired: bool = True
    """An area has a point of its base under each of its own."""
    doubt: str = ""
    """Why it is not exact."""

    def drop(self, indices: set[int]) -> None:
        """Of markers."""
        kept = [index for index in range(len(self.points)) if index not in indices]
        self.points = [self.points[index] for index in kept]
        self.colours = [self.colours[index] for index in kept if self.colours]
        self.sizes = [self.sizes[index] for index in kept if self.sizes]


class Pool:
    """The pieces of a panel that no series has taken yet."""

    def __init__(
        self, frame: Frame, furniture: Furniture, named: set[str | None], page: Box
    ) -> None:
        self.frame, self.furniture, self.page = frame, furniture, page
        self.pieces = list(frame.pieces)
        self.named = named
        """The colours that legends explain."""
        rulers = [frame.ruler(d) for d in (0, 1)]
        x, y = (each is not None and each.scale != "category" for each in rulers)
        self.d = int(x and not y)
        """The direction of the categories, or else across."""
        self.is_certain = x != y
        # Numbers down the side that fit no scale are more likely an axis that was not understood.
        if self.d and rulers[1] and rulers[1].is_of_numbers and not self._is_in_rows(rulers[1]):
            self.d, self.is_certain = 0, False

    def _is_in_rows(self, ruler: Ruler) -> bool:
        steps = [b - a for a, b in itertools.pairwise(ruler.places)]
        sizes = [each.extent[1] for each in self.pieces]
        is_even = max(steps, default=0) - min(steps, default=0) < 1.5
        return is_even and sum(size for size in sizes if size > ruler.step) < sum(sizes) / 2

    def take(self, pieces: Iterable[Piece]) -> None:
        taken = set(pieces)
        self.pieces = [each for each in self.pieces if each not in taken]

    def is_at_rim(self, point: Point) -> bool:
        """matplotlib cuts a line just outside the page."""
        return holds(self.page, point, 1.5) and not holds(self.page, point)

    def baseline(self, d: int) -> float:
        """Where values start, for a series whose `x` runs in direction `d`."""
        ruler, (low, high) = self.frame.ruler(1 - d), span(self.frame.box, 1 - d)
        if ruler and ruler.scale == "linear":
            return min(max(ruler.line.place_of(0), low), high)
        return low if d else high
