"""Lengths, viewports and outlines, in the user's units."""

import functools
import math

import numpy as np
from fontTools.misc.transform import Identity, Transform
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from numpy.typing import NDArray

from toolchains.svg.coordinates import DIMENSION, PIXELS_IN, fitted, numbers
from toolchains.svg.document import Element

Point = tuple[float, float]
Points = NDArray[np.float64]
Attributes = Element | dict[str, str]

_SIDES = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
_STEPS = np.linspace(0, 1, 13)[:, None]
_BERNSTEIN = np.array([1, 3, 3, 1]) * _STEPS ** np.arange(4) * (1 - _STEPS) ** np.arange(4)[::-1]


def dimension(text: str | None) -> tuple[float, str] | None:
    """Its number and its unit, if that is all it has."""
    found = DIMENSION.fullmatch((text or "").strip())
    return (float(found[1]), found[2]) if found else None


def length(text: str | None, whole: float = 1, em: float = 16, otherwise: float = 0) -> float:
    if not (found := dimension(text)):
        return otherwise
    units = {**PIXELS_IN, "%": whole / 100, "em": em, "ex": em / 2}
    return found[0] * units.get(found[1], 1)


def attribute(element: Attributes, name: str, window: Point, otherwise: float = 0) -> float:
    """A percentage is one of the window's width, height or diagonal."""
    across = "x" in name or name == "width"
    whole = math.hypot(*window) / math.sqrt(2) if name == "r" else window[0 if across else 1]
    return length(element.get(name), whole, otherwise=otherwise)


def origin(text: str, window: Point) -> Point:
    words = [*text.split(), "center"][:2]
    if words[0] in ("top", "bottom") or words[-1] in ("left", "right"):
        words.reverse()
    x, y = (
        length(_SIDES.get(word, word), side) for word, side in zip(words * 2, window, strict=False)
    )
    return x, y


def view_box(element: Element) -> list[float] | None:
    box = numbers(element.get("viewBox", ""))
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def size_of(root: Element, window: Point) -> Point:
    """A side that is not given follows from the `viewBox`, or else fills the window."""
    width, height = (length(root.get(side), whole=0) for side in ("width", "height"))
    if not (box := view_box(root)):
        return width or window[0], height or window[1]
    width = width or height * box[2] / box[3] or box[2]
    return width, height or width * box[3] / box[2]


def user_size(root: Element) -> Point:
    """What a percentage is one of, in the root's own units."""
    return viewport(root, size_of(root, (0, 0)))[1]


def viewport(element: Element, size: Point) -> tuple[Transform, Point]:
    """How an `svg` or a `symbol` of this size places its content, and the window that has."""
    if not (box := view_box(element)):
        return Identity, size
    return fitted(box, size, element.get("preserveAspectRatio", "")), (box[2], box[3])


class _Pen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.corners: list[Point] = []
        self.subpaths: list[list[Point]] = []

    def _moveTo(self, point: Point) -> None:
        self.subpaths.append([])
        self._lineTo(point)

    def _lineTo(self, point: Point) -> None:
        self.corners.append(point)
        self.subpaths[-1].append(point)

    def _curveToOne(self, *points: Point) -> None:
        self.corners.append(points[-1])
        self.subpaths[-1] += (_BERNSTEIN @ (self._getCurrentPoint(), *points)).tolist()[1:]

    def _closePath(self) -> None:
        self.subpaths[-1].append(self.subpaths[-1][0])


@functools.lru_cache(256)
def _path(data: str) -> _Pen:
    pen = _Pen()
    try:  # noqa: SIM105
        parse_path(" ".join(data.split()), pen)
    except (ValueError, IndexError):
        pass  # what comes before a mistake is drawn
    return pen


def outline(element: Attributes, name: str, window: Point) -> tuple[Points, Points]:
    """A shape's corners, and enough more points along its curves to find its box."""
    corners, drawn = subpaths(element, name, window)
    return corners, np.concatenate([corners[:0], *drawn])


def subpaths(element: Attributes, name: str, window: Point) -> tuple[Points, list[Points]]:
    """Its corners, and the points along each subpath. A closed one ends where it began."""

    def read(*names: str) -> list[float]:
        return [attribute(element, each, window) for each in names]

    corners: list[Point] = []
    match name:
        case "rect" | "image":
            x, y, width, height = read("x", "y", "width", "height")
            corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        case "circle" | "ellipse":
            x, y, a, b = read("cx", "cy", *(("r", "r") if name == "circle" else ("rx", "ry")))
            turn = np.linspace(0, 2 * np.pi, 65)
            ring = np.column_stack([x + (a or b) * np.cos(turn), y + (b or a) * np.sin(turn)])
            return np.empty((0, 2)), [ring]
        case "line":
            x1, y1, x2, y2 = read("x1", "y1", "x2", "y2")
            corners = [(x1, y1), (x2, y2)]
        case "polygon" | "polyline":
            values = numbers(element.get("points", ""))
            corners = list(zip(values[::2], values[1::2], strict=False))
        case "path":
            pen = _path(element.get("d", ""))
            drawn = [np.array(each, float) for each in pen.subpaths if each[1:]]
            return np.array(pen.corners, float).reshape(-1, 2), drawn
    closed = corners + corners[:1] * (name not in ("line", "polyline"))
    return np.array(corners, float).reshape(-1, 2), [np.array(closed, float)] * (len(corners) > 1)
