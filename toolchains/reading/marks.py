"""What a page draws, as plain shapes, letters and pictures. Places are points from the top left."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from toolchains.boxes import Box, Point, centre, union

Points = NDArray[np.float64]
Pixels = NDArray[np.uint8]

_MIDDLE = 0.36
"""Half the height of a digit, in ems."""
_STEPS = np.linspace(0, 1, 9)[1:, None]
_BERNSTEIN = np.array([1, 3, 3, 1]) * _STEPS ** np.arange(4) * (1 - _STEPS) ** np.arange(4)[::-1]


@dataclass(frozen=True, eq=False)
class Path:
    """One unbroken line or outline."""

    nodes: tuple[Point, ...]
    """With the two control points of each curve."""
    verbs: str
    """One for each step after the first node: `L` takes one node, and `C` three."""
    closed: bool = False

    @cached_property
    def corners(self) -> list[Point]:
        """The nodes that it passes through."""
        if "C" not in self.verbs:
            return list(self.nodes)
        found, at = [self.nodes[0]], 0
        for verb in self.verbs:
            at += 3 if verb == "C" else 1
            found.append(self.nodes[at])
        return found

    @cached_property
    def outline(self) -> Points:
        """Its corners, with more points along the curves."""
        nodes = np.array(self.nodes)
        if "C" not in self.verbs:
            return nodes
        parts, at = [nodes[:1]], 0
        for verb in self.verbs:
            parts.append(_BERNSTEIN @ nodes[at : at + 4] if verb == "C" else nodes[at + 1 : at + 2])
            at += 3 if verb == "C" else 1
        return np.concatenate(parts)

    @cached_property
    def box(self) -> Box:
        xs, ys = self.outline.T.tolist() if "C" in self.verbs else zip(*self.nodes, strict=True)
        return min(xs), min(ys), max(xs), max(ys)


@dataclass(frozen=True)
class Paint:
    """A colour of None is not drawn."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 0
    dashes: tuple[float, ...] = ()
    fill_opacity: float = 1
    stroke_opacity: float = 1
    hatch: str = ""
    """Of a pattern on the fill, as matplotlib names them: `/`, `x`, `-`…"""
    hatch_lines: Point = (0, 0)
    """Their distance and their width."""
    even_odd: bool = False
    cap: Literal["butt", "round", "square"] = "butt"
    join: Literal["miter", "round", "bevel"] = "miter"

    def outlined(self, stroke: "Paint") -> "Paint":
        inside = ("fill", "fill_opacity", "even_odd", "hatch", "hatch_lines")
        return replace(stroke, **{name: getattr(self, name) for name in inside})


@dataclass(frozen=True, eq=False)
class Shape:
    paths: tuple[Path, ...]
    paint: Paint
    order: int
    """Shapes, letters and pictures are drawn in this order."""
    clip: Box | None = None
    """Around all that may show of it."""

    @cached_property
    def box(self) -> Box:
        return union(path.box for path in self.paths)


@dataclass(frozen=True)
class Font:
    family: str = ""
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True, eq=False)
class Letter:
    text: str
    origin: Point
    """The start of its baseline."""
    advance: float
    box: Box
    """Around its ink."""
    size: float
    angle: float
    """In degrees anticlockwise."""
    font: Font
    colour: str
    order: int
    """The letters that one command draws have the same."""
    exact: bool = True
    """False if it was recognised by its outline, and resembles no known glyph closely."""
    group: int = 0
    """The letters of one text in an SVG have the same."""

    def offset_of(self, point: Point) -> Point:
        """How far a point lies along its baseline, and how far above it."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = point[0] - self.origin[0], point[1] - self.origin[1]
        return x * cos - y * sin, -x * sin - y * cos

    def point_at(self, along: float, above: float) -> Point:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        x, y = self.origin
        return x + along * cos - above * sin, y - along * sin - above * cos


@dataclass(frozen=True, eq=False)
class Label:
    """Letters that read as one line."""

    text: str
    """Raised and lowered parts are written as in TeX: `10^{-3}`."""
    letters: tuple[Letter, ...]

    @cached_property
    def box(self) -> Box:
        return union(letter.box for letter in self.letters)

    @cached_property
    def lead(self) -> Letter:
        """The first of the largest letters, which has the line's font, angle and baseline."""
        return max(self.letters, key=lambda letter: round(letter.size, 1))

    @property
    def size(self) -> float:
        return self.lead.size

    @cached_property
    def ends(self) -> tuple[Point, Point]:
        """Of the line through the middle of its digits."""
        lead, last = self.lead, self.letters[-1]
        start = lead.offset_of(self.letters[0].origin)[0]
        stop = lead.offset_of(last.origin)[0] + last.advance
        return lead.point_at(start, _MIDDLE * lead.size), lead.point_at(stop, _MIDDLE * lead.size)

    @cached_property
    def middle(self) -> Point:
        return centre((*self.ends[0], *self.ends[1]))

    @cached_property
    def room(self) -> Box:
        """The box that it was set in, which unlike its ink is the same for any letters."""
        half = _MIDDLE * self.size
        across, down = (abs(f(math.radians(self.lead.angle))) * half for f in (math.sin, math.cos))
        return union((x - across, y - down, x + across, y + down) for x, y in self.ends)


@dataclass(frozen=True, eq=False)
class Picture:
    """A bitmap, or a smooth shading."""

    box: Box
    order: int
    pixels: tuple[int, int] | None
    """Across and down. A shading has none."""
    clip: Box | None = None


@dataclass(frozen=True)
class Marks:
    size: Point
    shapes: list[Shape]
    labels: list[Label]
    pictures: list[Picture]
    look: Callable[[Box], Pixels]
    """How a part looks on white."""
    stated: Sequence[list[float]] = ()
    """Each field of numbers that an SVG gives for its rectangles, in their order."""


def hex_of(levels: Iterable[float]) -> str:
    return "#" + "".join(f"{round(level):02x}" for level in levels)
