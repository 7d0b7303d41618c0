"""Where an SVG's elements lie in its picture, as far as its text can tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fontTools.misc.transform import Transform

from toolchains.base import Size
from toolchains.boxes import Box
from toolchains.editing.values import Number
from toolchains.svg.coordinates import PIXELS_IN, fitted, numbers, scale_of, transform
from toolchains.svg.literals.elements import Element

Point = tuple[float, float]

_DRAWN_ELSEWHERE = {"defs", "symbol", "clipPath", "mask", "pattern", "marker", "svg"}
_PIXELS_IN = PIXELS_IN | {"%": 0}
_USED = re.compile(r"""href\s*=\s*["']#([^"']+)""")


@dataclass(frozen=True)
class Place:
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

    def carried(self, value: float, axis: int) -> tuple[float, float, float]:
        """`Knob.carried` for a coordinate."""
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


def places(program: str, elements: Sequence[Element], size: Size) -> Iterator[Place]:
    used, found = set(_USED.findall(program)), list[Place]()
    rules = [value for element in elements for rule in element.rules for value in rule.values]
    widest = max((each.value for each in rules if _is_stroke(each)), default=1)
    for element in elements:
        texts = {key: program[span.start : span.end] for key, span in element.attributes.items()}
        if element.parent is None:
            outer = Place(_viewport(element, texts.get("viewBox", ""), size), size, float(widest))
        else:
            outer = found[element.parent]
        elsewhere = element.parent is not None and element.tag in _DRAWN_ELSEWHERE
        found.append(
            Place(
                outer.matrix.transform(transform(texts.get("transform", ""))),
                size,
                numbers_of(element).get("stroke-width", outer.stroke),
                outer.is_sure and not (elsewhere or texts.get("id") in used or "filter" in texts),
            )
        )
        yield found[-1]


def numbers_of(element: Element) -> dict[str, float]:
    return {each.key: each.value for each in element.values if isinstance(each, Number)}


def corners(element: Element) -> list[Point]:
    """Of a box around a basic shape."""
    if any(isinstance(each, Number) and each.unit not in ("", "px") for each in element.values):
        return []
    given = numbers_of(element)

    def get(*keys: str) -> list[float]:
        return [given.get(key, given.get("r", 0) if key[0] == "r" else 0) for key in keys]

    match element.tag:
        case "rect":
            left, top, width, height = get("x", "y", "width", "height")
        case "circle" | "ellipse":
            x, y, across, down = get("cx", "cy", "rx", "ry")
            left, top, width, height = x - across, y - down, 2 * across, 2 * down
        case "line":
            left, top, x, y = get("x1", "y1", "x2", "y2")
            width, height = x - left, y - top
        case _:
            return []
    return [(x, y) for x in (left, left + width) for y in (top, top + height)]


def _is_stroke(value: object) -> bool:
    return isinstance(value, Number) and value.key == "stroke-width"


def _viewport(root: Element, view_box: str, size: Size) -> Transform:
    box = numbers(view_box)
    if len(box) != 4 or min(box[2:]) <= 0:
        lengths = {
            each.key: each.value * _PIXELS_IN.get(each.unit, 1)
            for each in root.values
            if isinstance(each, Number)
        }
        box = [0, 0, lengths.get("width") or size[0], lengths.get("height") or size[1]]
    return fitted(box, size)
