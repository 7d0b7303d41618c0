"""The parameters of an SVG."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from lxml import etree

from toolchains.base import Size
from toolchains.boxes import Box
from toolchains.editing.parameters import (
    FIXED,
    MOST_PARAMETERS,
    Binding,
    ColourParameter,
    IsFree,
    Parameter,
    ParameterGroup,
    SearchSpace,
)
from toolchains.editing.spans import Span
from toolchains.editing.values import Axis, Colour, Number, Value
from toolchains.svg.browser.sheets import Rule
from toolchains.svg.drawing import FRAME, Drawing
from toolchains.svg.literals import paths
from toolchains.svg.parameters.outlines import Pen, polygon
from toolchains.svg.parameters.placing import Placement, corners, placements
from toolchains.svg.walk import Node
from toolchains.text import nth

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "text", "use"}
_GRADIENTS = {"linearGradient", "radialGradient"}
_NOUNS = {"g": "group", "rect": "rectangle", "use": "copy", "stop": "gradient stop"}
_COORDINATES = {"x", "y", "cx", "cy", "fx", "fy", "x1", "y1", "x2", "y2"}
# How far a point may travel: a share of its shape's size, between two shares of the picture's.
_TRAVEL, _LEAST_TRAVEL, _MOST_TRAVEL = 0.5, 0.06, 0.16
_FONT_PIXELS = 16


def parameters_of(program: str, size: Size, is_free: IsFree) -> SearchSpace:
    space, drawing = SearchSpace(program), Drawing(program, size)
    counts, taken = Counter[str](), set[Span]()
    for node, place in placements(drawing, size):
        if len(space.parameters) >= MOST_PARAMETERS:
            break
        kind, label = etree.QName(node.element).localname, node.element.get("id")
        noun = _NOUNS.get(kind, kind)
        name = f"{noun} '{label}'" if label else f"{nth(counts[kind])} {noun}"
        counts[kind] += 1
        if node.name not in ("filter", "mask"):  # theirs only bound an effect
            shape = _Shape(space, node, place, is_free)
            shape.add(drawing, f"the {name if node.parent else 'picture'}", taken)
    return space


@dataclass
class _Shape:
    space: SearchSpace
    node: Node
    place: Placement
    is_free: IsFree
    group: int = FIXED
    anchors: dict[tuple[Axis, float], int] = field(default_factory=dict)

    def add(self, drawing: Drawing, owner: str, taken: set[Span]) -> None:
        """`taken` has the literals in style sheets that an earlier element has added."""
        space, node, tag = self.space, self.node, drawing.tags[self.node.element]
        own = list[Value]()
        for value, it in drawing.literals(node, but=("d", "points")):
            if not isinstance(it.origin, Rule):
                own.append(value)
            elif value.span not in taken:
                taken.add(value.span)
                self._add(value, f"the rule for {it.origin.selector[:40]}", None)
        if node.name in _SHAPES:
            self.group = len(space.groups)
            hide_at = None if "display" in tag.attributes else tag.insert_at
            space.groups.append(ParameterGroup(owner, Span(tag.start, tag.content.start), hide_at))
        first, pen = len(space.parameters), Pen(space, self.place, owner, self._parameter)
        if "d" in tag.attributes and "d" not in node.css:
            pen.follow(paths.segments(space.program, tag.attributes["d"]))
        elif "points" in tag.attributes:
            pen.follow(polygon(list(paths.points(space.program, tag.attributes["points"]))))
        points = pen.points or corners(node)
        box = self.place.box(pen.hull or points)
        # A path's points can do all that its transform can. A pivot follows its shape's centre.
        for value in sorted(own, key=lambda each: (each.key == "transform", each.span)):
            if not (pen.points and value.key == "transform"):
                self._add(value, owner, box)
        self._bound(space.parameters[first:], points)

    def _add(self, value: Value, owner: str, box: Box | None) -> None:
        space, name = self.space, f"{value.name} of {owner}"
        if isinstance(value, Colour):
            space.colours += [ColourParameter(value, name, box)] if self.is_free(value.span) else []
        elif not (parameter := self._parameter(value)):
            return
        elif not value.is_pivot:
            parameter.box = box
            space.bindings.append(Binding(value, name, space.add(parameter)))
            if value.key in ("x", "y", "cx", "cy"):
                self.anchors[value.axis, value.value] = space.bindings[-1].parameter
        elif (value.axis, value.value) in self.anchors:
            space.bindings.append(Binding(value, name, self.anchors[value.axis, value.value]))

    def _parameter(self, number: Number) -> Parameter | None:
        is_void = number.role in ("size", "scale", "opacity") and not number.value
        if number.role == "structure" or is_void or not math.isfinite(number.value):
            return None
        is_full = len(self.space.parameters) >= MOST_PARAMETERS
        if is_full or self._is_deliberate(number) or not self.is_free(number.span):
            return None
        travel, is_absolute = _MOST_TRAVEL * max(self.place.size), not self._is_share(number)
        parameter = Parameter.of(number, self._unit(number), travel, self.group)
        if is_absolute and number.key in _COORDINATES:
            parameter.with_drawing = self.place.with_drawing(number.value, int(number.axis == "y"))
        elif is_absolute and number.role == "size" and number.unit in ("", "px", "pt"):
            parameter.with_drawing = number.value, 0, 0
        return parameter

    @cached_property
    def _is_backdrop(self) -> bool:
        box = self.node.name == "rect" and replace(self.place, stroke=0).box(corners(self.node))
        return bool(box and max(box[:2]) < 1e-3 < 0.999 < min(box[2:]))

    def _is_share(self, number: Number) -> bool:
        in_gradient = self.node.name in _GRADIENTS and abs(number.value) <= 1
        return in_gradient or number.unit == "%" or self.node.name == "stop"

    def _is_deliberate(self, number: Number) -> bool:
        """From one side of a shape or the canvas to the other: a background, or a gradient."""
        if number.key in FRAME and self._is_backdrop:
            return True
        whole = 100 if number.unit == "%" else 1
        return self._is_share(number) and number.value in (0, whole) and self.node.name != "stop"

    def _unit(self, number: Number) -> float:
        side, percent = max(self.place.size), 100 if number.unit == "%" else 1
        if number.role == "opacity" or (self._is_share(number) and self.group == FIXED):
            return 0.02 * percent
        if number.role == "angle":
            return 1.0
        if number.role == "scale":
            return 2 * abs(number.value) / side
        if number.unit == "%":
            return 100 / side
        per_unit = self.place.scale * (_FONT_PIXELS if number.unit.endswith("em") else 1)
        return (0.3 if number.key in ("font-size", "letter-spacing") else 1) / per_unit

    def _bound(self, parameters: list[Parameter], points: list[tuple[float, float]]) -> None:
        """A small shape has no business far from where it was drawn."""
        if not points:
            return
        extent = max(max(axis) - min(axis) for axis in zip(*points, strict=True)) * self.place.scale
        travel = max(_TRAVEL * extent, _LEAST_TRAVEL * max(self.place.size))
        for parameter in parameters:
            if parameter.role == "position":
                parameter.high = min(parameter.high, travel * parameter.unit)
                parameter.low = -parameter.high
