"""An SVG element's place and size."""

import re
from collections.abc import Iterator
from dataclasses import replace

from fontTools.misc.transform import Transform

from toolchains.boxes import Box
from toolchains.editing.control import ANGLE, Edits, Place, Range, Setting, number, plain, rounded
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER
from toolchains.svg import document
from toolchains.svg.browser.shapes import TRANSFORMS
from toolchains.svg.controls.editor import Editor
from toolchains.svg.coordinates import PIXELS_IN, numbers, scale_of
from toolchains.svg.literals import paths

_POINTS = {
    **dict.fromkeys(("rect", "text", "image", "use", "svg"), ("x", "y")),
    **dict.fromkeys(("circle", "ellipse"), ("cx", "cy")),
    "line": ("x1", "y1", "x2", "y2"),
}
_SIZES = {
    "rect": {"width": "Width", "height": "Height", "rx": "Corner radius"},
    "image": {"width": "Width", "height": "Height"},
    "circle": {"r": "Radius"},
    "ellipse": {"rx": "Horizontal radius", "ry": "Vertical radius"},
}
_PLACES = {"x": "X", "y": "Y", "cx": "Centre x", "cy": "Centre y"}
_PLACES |= {"x1": "Start x", "y1": "Start y", "x2": "End x", "y2": "End y"}
_LEAD = re.compile(
    rf"(?:translate\s*\(\s*({NUMBER})(?:[\s,]*({NUMBER}))?\s*\))?"
    rf"(?:[\s,]*scale\s*\(\s*({NUMBER})\s*\))?"
)
_ROTATION = re.compile(rf"rotate\s*\(\s*({NUMBER})")
_SCALE = Range(0.1, 3, 0.01, least=0.001, most=1e6)


class Geometry:
    def __init__(self, editor: Editor, box: Box, side: int) -> None:
        """`side` is the picture's longer one."""
        self._editor, self._node, self._box, self._side = editor, editor.node, box, side
        assert self._node.parent
        self._around, self._inside = self._node.parent.matrix, self._node.own_matrix
        self._program, written = editor.drawing.program, editor.tag.attributes.get("transform")
        self._transform = written or Span(0, 0)
        lead = _LEAD.match(self._program[self._transform.start : self._transform.end].strip())
        assert lead  # all of it is optional
        self._lead, self._place = lead, editor.place("transform").through(self._with_lead)
        self._x, self._y = float(lead[1] or 0), float(lead[2] or 0)
        self._scale = float(lead[3] or 1)
        is_styled = self._node.css.keys() & TRANSFORMS
        self.movable = not is_styled and scale_of(self._inside) > 0 and scale_of(self._around) > 0

    @property
    def extent(self) -> float:
        """The picture's longer side, in the element's own units."""
        return self._side / (scale_of(self._inside) or 1)

    def settings(self) -> Iterator[Setting]:
        for name, label in _SIZES.get(self._node.name, {}).items():
            yield from self._length(name, label, least=0)
        if self._node.name != "text" or self._has_own_points():
            for name in _POINTS.get(self._node.name, ()):
                yield from self._length(name, _PLACES[name])
        if self.movable and (self._node.name not in _POINTS or not self._has_own_points()):
            reach = self._side / scale_of(self._around) / 2
            across = self._place.through(lambda x: (x, self._y, self._scale))
            down = self._place.through(lambda y: (self._x, y, self._scale))
            yield number("Shift right", self._x, across, Range.around(self._x, reach))
            yield number("Shift down", self._y, down, Range.around(self._y, reach))
        if self.movable and self._node.name not in (*_SIZES, "line", "text", "svg"):
            yield number("Scale", self._scale, self._place.through(self._scaled), _SCALE)
        found = _ROTATION.search(self._program, self._transform.start, self._transform.end)
        if found and "transform" not in self._node.css:
            span = Span(*found.span(1))
            place = Place(lambda angle: {span: plain(angle)}, span.line_in(self._program))
            yield number("Rotation", float(found[1]), place, ANGLE)

    def move(self, dx: float, dy: float) -> Edits:
        if self._lead[1] or self._is_tied() or not self._has_own_points():
            x, y = self._shift(self._around, dx, dy)
            return self._place.write((self._x + x, self._y + y, self._scale))
        shift, program = self._shift(self._inside, dx, dy), self._program
        if self._node.name in ("polygon", "polyline"):
            corners = paths.points(program, self._editor.tag.attributes["points"])
            moved = ((each, shift[each.axis == "y"]) for each in corners)
            return {n.span: n.written(n.value + by, program, 9) for n, by in moved if by}
        values = {
            name: plain((self._pixels(name) or 0) + by) + "px" * (name in self._node.css)
            for name in _POINTS[self._node.name]
            if (by := shift["y" in name])
        }
        return self._editor.overriding(values)

    def _pixels(self, name: str) -> float | None:
        """None if it is relative to something."""
        amount, unit = self._editor.length(name, "0") or (0, "?")
        return amount * PIXELS_IN[unit] if unit in PIXELS_IN else None

    def _shift(self, matrix: Transform, dx: float, dy: float) -> tuple[float, float]:
        shift = matrix.inverse().transformVector((dx, dy))
        x, y = (rounded(each, 0.5 / scale_of(matrix)) for each in shift)
        return x, y

    def _has_own_points(self) -> bool:
        """Whether a few plain numbers of its own say where all of it is."""
        node = self._node
        if node.name in ("polygon", "polyline"):
            return 0 < len(numbers(node.value("points"))) <= 24
        names = _POINTS.get(node.name, ())
        has_placed_spans = node.name == "text" and any(
            document.name_of(child) == "textPath" or {"x", "y"} & set(child.keys())
            for child in node.element
        )
        return bool(names) and not has_placed_spans and None not in map(self._pixels, names)

    def _is_tied(self) -> bool:
        """To something that would stay behind if only its coordinates changed."""
        node, by_id = self._node, self._editor.drawing.by_id
        links = document.urls(node.value("fill") + node.value("stroke"))
        servers = [by_id[each] for each in links if each in by_id]
        return node.name != "svg" and (
            any(map(node.value, ("clip-path", "mask", "filter", "transform")))
            or any(document.name_of(s) == "pattern" or s.get("gradientUnits") for s in servers)
        )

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
        yield number(label, value, place, Range.around(value, reach, least), name)

    def _scaled(self, scale: float) -> tuple[float, float, float]:
        """About its middle."""
        left, top, right, bottom = self._box
        middle = (left + right) / 2 - self._around.dx, (top + bottom) / 2 - self._around.dy
        x, y = self._around.inverse().transformVector(middle)
        ratio, grain = scale / self._scale, 0.5 / scale_of(self._around)
        corner = x - (x - self._x) * ratio, y - (y - self._y) * ratio
        return rounded(corner[0], grain), rounded(corner[1], grain), scale

    def _with_lead(self, lead: tuple[float, float, float]) -> str:
        """Its transform, starting with this x, y and scale."""
        x, y, scale = map(plain, lead)
        rest = self._lead.string[self._lead.end() :]
        comma = re.search(r",\s*", self._lead[0].partition(")")[0])
        written = f"translate({x}{comma[0] if comma else ' '}{y})"
        written += f" scale({scale})" if scale != "1" or self._lead[3] else ""
        return written + (" " if rest[:1].isalpha() else "") + rest
