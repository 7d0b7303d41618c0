"""The knobs of an SVG."""

import math
from dataclasses import dataclass, field, replace

from toolchains.base import Size
from toolchains.boxes import Box
from toolchains.editing.parameters import FIXED, MOST_KNOBS, Dial, IsFree, Knob, Paint, Panel, Part
from toolchains.editing.values import Axis, Colour, Number, Value
from toolchains.svg.literals import elements as svg
from toolchains.svg.literals import paths
from toolchains.svg.parameters.outlines import Pen, polygon
from toolchains.svg.parameters.placing import Place, corners, places

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "text", "use"}
_GRADIENTS = {"linearGradient", "radialGradient"}
_FRAME = {"x", "y", "width", "height"}
_COORDINATES = {"x", "y", "cx", "cy", "fx", "fy", "x1", "y1", "x2", "y2"}
# How far a point may travel: a share of its shape's size, between two shares of the picture's.
_TRAVEL, _LEAST_TRAVEL, _MOST_TRAVEL = 0.5, 0.06, 0.16
_FONT_PIXELS = 16


def panel_for(program: str, size: Size, is_free: IsFree) -> Panel:
    panel, elements = Panel(program), svg.read(program)
    for element, place in zip(elements, places(program, elements, size), strict=True):
        if len(panel.knobs) >= MOST_KNOBS:
            break
        if element.tag not in ("filter", "mask"):  # theirs only bound an effect
            _Shape(panel, element, place, is_free).add()
    return panel


@dataclass
class _Shape:
    panel: Panel
    element: svg.Element
    place: Place
    is_free: IsFree
    part: int = FIXED
    anchors: dict[tuple[Axis, float], int] = field(default_factory=dict)

    def add(self) -> None:
        panel, element, owner = self.panel, self.element, f"the {self.element.name}"
        if element.tag in _SHAPES:
            self.part = len(panel.parts)
            hide_at = None if "display" in element.attributes else element.insert_at
            panel.parts.append(Part(owner, element.span, hide_at))
        first, pen = len(panel.knobs), Pen(panel, self.place, owner, self._knob)
        if "d" in element.attributes:
            pen.follow(paths.segments(panel.program, element.attributes["d"]))
        elif "points" in element.attributes:
            pen.follow(polygon(list(paths.points(panel.program, element.attributes["points"]))))
        points = pen.points or corners(element)
        box = self.place.box(pen.hull or points)
        # A path's points can do all that its transform can. A pivot follows its shape's centre.
        for value in sorted(element.values, key=lambda each: each.key == "transform"):
            if value.key not in ("d", "points") and not (pen.points and value.key == "transform"):
                self._add(value, owner, box)
        for rule in element.rules:
            for value in rule.values:
                self._add(value, f"the rule for {rule.selector[:40]}", None)
        self._bound(panel.knobs[first:], points)

    def _add(self, value: Value, owner: str, box: Box | None) -> None:
        panel, name = self.panel, f"{value.name} of {owner}"
        if isinstance(value, Colour):
            panel.paints += [Paint(value, name, box)] if self.is_free(value.span) else []
        elif (self._is_backdrop() and value.key in _FRAME) or not (knob := self._knob(value)):
            return
        elif not value.name.endswith(paths.PIVOT):
            knob.box = box
            panel.dials.append(Dial(value, name, panel.add(knob)))
            if value.key in ("x", "y", "cx", "cy"):
                self.anchors[value.axis, value.value] = panel.dials[-1].knob
        elif (value.axis, value.value) in self.anchors:
            panel.dials.append(Dial(value, name, self.anchors[value.axis, value.value]))

    def _knob(self, number: Number) -> Knob | None:
        is_void = number.role in ("size", "scale", "opacity") and not number.value
        if number.role == "structure" or is_void or not math.isfinite(number.value):
            return None
        is_full = len(self.panel.knobs) >= MOST_KNOBS
        if is_full or self._is_deliberate(number) or not self.is_free(number.span):
            return None
        knob = Knob.of(number, self._unit(number), _MOST_TRAVEL * max(self.place.size), self.part)
        if number.key in _COORDINATES and not self._is_share(number):
            knob.carried = self.place.carried(number.value, int(number.axis == "y"))
        elif (
            number.role == "size" and number.unit in ("", "px", "pt") and not self._is_share(number)
        ):
            knob.carried = number.value, 0, 0
        return knob

    def _is_backdrop(self) -> bool:
        box = replace(self.place, stroke=0).box(corners(self.element))
        return bool(
            box and self.element.tag == "rect" and max(box[:2]) < 1e-3 < 0.999 < min(box[2:])
        )

    def _is_share(self, number: Number) -> bool:
        in_gradient = self.element.tag in _GRADIENTS and abs(number.value) <= 1
        return in_gradient or number.unit == "%" or self.element.tag == "stop"

    def _is_deliberate(self, number: Number) -> bool:
        """From one side of a shape or the canvas to the other: a background, or a gradient."""
        whole = 100 if number.unit == "%" else 1
        is_stop = self.element.tag == "stop"
        return self._is_share(number) and number.value in (0, whole) and not is_stop

    def _unit(self, number: Number) -> float:
        side, percent = max(self.place.size), 100 if number.unit == "%" else 1
        if number.role == "opacity" or (self._is_share(number) and self.part == FIXED):
            return 0.02 * percent
        if number.role == "angle":
            return 1.0
        if number.role == "scale":
            return 2 * abs(number.value) / side
        if number.unit == "%":
            return 100 / side
        per_unit = self.place.scale * (_FONT_PIXELS if number.unit.endswith("em") else 1)
        return (0.3 if number.key in ("font-size", "letter-spacing") else 1) / per_unit

    def _bound(self, knobs: list[Knob], points: list[tuple[float, float]]) -> None:
        """A small shape has no business far from where it was drawn."""
        if not points:
            return
        extent = max(max(axis) - min(axis) for axis in zip(*points, strict=True)) * self.place.scale
        travel = max(_TRAVEL * extent, _LEAST_TRAVEL * max(self.place.size))
        for knob in knobs:
            if knob.role == "position":
                knob.high = min(knob.high, travel * knob.unit)
                knob.low = -knob.high
