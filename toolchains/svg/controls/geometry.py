"""An SVG element's place and size."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from toolchains.boxes import Box, around
from toolchains.editing.control import ANGLE, Edits, Place, Range, Setting, number, plain, rounded
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER
from toolchains.svg.browser.shapes import TRANSFORMS
from toolchains.svg.controls.editor import Editor
from toolchains.svg.controls.shifting import POINTS, Lead, has_own_points
from toolchains.svg.coordinates import scale_of
from toolchains.svg.walk import Node

_SIZES = {
    "rect": {"width": "Width", "height": "Height", "rx": "Corner radius"},
    "image": {"width": "Width", "height": "Height"},
    "circle": {"r": "Radius"},
    "ellipse": {"rx": "Horizontal radius", "ry": "Vertical radius"},
}
_PLACES = {"x": "X", "y": "Y", "cx": "Centre x", "cy": "Centre y"}
_PLACES |= {"x1": "Start x", "y1": "Start y", "x2": "End x", "y2": "End y"}
_ROTATION = re.compile(rf"rotate\s*\(\s*({NUMBER})")
_SCALE = Range(0.1, 3, 0.01, least=0.001, most=1e6)


class Geometry:
    def __init__(self, editor: Editor, box: Box, side: int) -> None:
        """`side` is the picture's longer one."""
        self._editor, self._node, self._box, self._side = editor, editor.node, box, side
        assert self._node.parent
        self._around, self._inside = self._node.parent.matrix, self._node.own_matrix
        self._program, self._lead = editor.drawing.program, Lead(editor)
        is_styled = self._node.css.keys() & TRANSFORMS
        self._transforms = not is_styled and scale_of(self._inside) and scale_of(self._around)

    @property
    def extent(self) -> float:
        """The picture's longer side, in the element's own units."""
        return self._side / (scale_of(self._inside) or 1)

    def settings(self, is_placed: bool = True) -> Iterator[Setting]:
        """A block's place and size are set for all of it, and not here."""
        name, lead, has_points = self._node.name, self._lead, has_own_points(self._editor)
        for key, label in _SIZES.get(name, {}).items():
            if is_placed or (name, key) == ("rect", "rx"):
                yield from self._length(key, label, least=0)
        for key in POINTS.get(name, ()) if is_placed and (name != "text" or has_points) else ():
            yield from self._length(key, _PLACES[key])
        if is_placed and self._transforms and (name not in POINTS or not has_points):
            reach = self._side / scale_of(self._around) / 2
            across = lead.place.through(lambda x: (x, lead.y, lead.scale))
            down = lead.place.through(lambda y: (lead.x, y, lead.scale))
            yield number("Shift right", lead.x, across, Range.around(lead.x, reach, steps=200))
            yield number("Shift down", lead.y, down, Range.around(lead.y, reach, steps=200))
        if is_placed and self._transforms and name not in (*_SIZES, "line", "text", "svg"):
            yield number("Scale", lead.scale, lead.place.through(self._scaled), _SCALE)
        found = _ROTATION.search(self._program, lead.span.start, lead.span.end)
        if found and "transform" not in self._node.css:
            span = Span(*found.span(1))
            place = Place(lambda angle: {span: plain(angle)}, span.line_in(self._program))
            yield number("Rotation", float(found[1]), place, ANGLE)

    def _length(self, name: str, label: str, least: float | None = None) -> Iterator[Setting]:
        editor, is_corner = self._editor, (self._node.name, name) == ("rect", "rx")
        own, other = self._node.value(name), self._node.value("ry") if is_corner else ""
        written = "ry" if other and not own else name
        if not (length := editor.length(written, "0")):
            return
        (value, unit), place = length, editor.length_place(written)
        if own and own == other:
            first, twin = place, editor.length_place("ry")
            place = replace(first, write=lambda radius: first.write(radius) | twin.write(radius))
        reach = 50 if unit == "%" else abs(value) if unit not in ("", "px") else self.extent / 2
        if least == 0:
            reach = max(value, reach / (4 if is_corner else 5))
        yield number(label, value, place, Range.around(value, reach, least, steps=120), name)

    def _scaled(self, scale: float) -> tuple[float, float, float]:
        """About its middle."""
        left, top, right, bottom = self._box
        middle = (left + right) / 2 - self._around.dx, (top + bottom) / 2 - self._around.dy
        x, y = self._around.inverse().transformVector(middle)
        ratio, grain = scale / self._lead.scale, 0.5 / scale_of(self._around)
        corner = x - (x - self._lead.x) * ratio, y - (y - self._lead.y) * ratio
        return rounded(corner[0], grain), rounded(corner[1], grain), scale


def of_block(top: Node, box: Box, place: Callable[[Box], Edits]) -> Iterator[Setting]:
    """In the units of the whole drawing. `place` takes the block to another box, in pixels."""
    (left, upper), (right, lower) = top.matrix.inverse().transformPoints([box[:2], box[2:]])
    exact = {"width": right - left, "height": lower - upper, "x": left, "y": upper}
    shown = {key: rounded(value, 0.1 / top.scale) for key, value in exact.items()}

    def write(key: str, value: float) -> Edits:
        width, height, x, y = (exact | {key: exact[key] + value - shown[key]}).values()
        return place(around(top.matrix.transformPoints([(x, y), (x + width, y + height)])))

    for key, value in shown.items():
        reach = Range.around(value, max(top.window) / 2, steps=200)
        if key in _SIZES["image"]:
            reach = Range.around(value, max(value, max(top.window) / 10), least=1 / top.scale)
        yield number(key.capitalize(), value, Place(functools.partial(write, key)), reach)
