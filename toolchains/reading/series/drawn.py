"""A series as places on the page, before any axis has measured it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from toolchains.chart import BoxPart, Kind, Style
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Point
from toolchains.reading.pieces import Piece, Span, span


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
    widths: list[float] = field(default_factory=list)
    errors: dict[int, dict[int, Span]] = field(default_factory=dict)
    """By direction, and then by the index of the point."""
    cap: float = 0
    colours: list[str] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)
    note: str = ""
    """What a person should know of how it was read."""

    def drop(self, indices: set[int]) -> None:
        """Of markers."""
        kept = [index for index in range(len(self.points)) if index not in indices]
        self.points = [self.points[index] for index in kept]
        self.colours = [self.colours[index] for index in kept if self.colours]
        self.sizes = [self.sizes[index] for index in kept if self.sizes]


class Pool:
    """The pieces of a panel that no series has taken yet."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.pieces = frame, list(frame.pieces)
        x, y = (
            ruler is not None and ruler.scale != "category" for ruler in map(frame.ruler, (0, 1))
        )
        self.d = int(x and not y)
        """The direction of the categories, or else across."""
        self.is_certain = x != y

    def take(self, pieces: Iterable[Piece]) -> None:
        taken = set(pieces)
        self.pieces = [each for each in self.pieces if each not in taken]

    def baseline(self, d: int) -> float:
        """Where values start, for a series whose `x` runs in direction `d`."""
        ruler, (low, high) = self.frame.ruler(1 - d), span(self.frame.box, 1 - d)
        if ruler and ruler.scale == "linear":
            return min(max(ruler.line.place_of(0), low), high)
        return low if d else high
