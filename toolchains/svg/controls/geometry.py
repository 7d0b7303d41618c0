"""An SVG element's place and size."""

import re
from collections.abc import Iterator

from fontTools.misc.transform import Transform

from toolchains import trace
from toolchains.editing.control import ANGLE, Edits, Place, Range, Setting, number, plain, rounded
from toolchains.editing.values import NUMBER
from toolchains.svg.controls import space
from toolchains.svg.controls.drawing import Drawing
from toolchains.svg.coordinates import numbers, scale_of
from toolchains.svg.literals import paths
from toolchains.svg.literals.elements import Element

_POINTS = {
    **dict.fromkeys(("rect", "text", "image", "use", "svg"), (("x", "y"),)),
    **dict.fromkeys(("circle", "ellipse"), (("cx", "cy"),)),
    "line": (("x1", "y1"), ("x2", "y2")),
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
    def __init__(
        self, drawing: Drawing, element: Element, drawn: trace.Element, size: tuple[int, int]
    ) -> None:
        self._drawing, self._element, self._box = drawing, element, drawn.box
        self._around = space.around(drawing, element, size)
        self._inside = self._around.transform(space.own(drawing, element))
        self._side = max(size)
        self._transform = drawing.attribute(element, "transform")
        lead = _LEAD.match(self._transform.text if self._transform else "")
        assert lead  # all of it is optional
        self._lead = lead
        self._x, self._y, self._scale = (
            float(lead[1] or 0),
            float(lead[2] or 0),
            float(lead[3] or 1),
        )
        is_styled = drawing.declared(element, "transform") != self._transform
        self.movable = not is_styled and scale_of(self._inside) > 0 and scale_of(self._around) > 0

    @property
    def extent(self) -> float:
        """The picture's longer side, in the element's own units."""
        return self._side / (scale_of(self._inside) or 1)

    def settings(self) -> Iterator[Setting]:
        for name, label in _SIZES.get(self._element.tag, {}).items():
            yield from self._length(name, label, least=0)
        if self._element.tag != "text" or self._has_own_points():
            for name in sum(_POINTS.get(self._element.tag, ()), ()):
                yield from self._length(name, _PLACES[name])
        if self.movable and (self._element.tag not in _POINTS or not self._has_own_points()):
            reach = self._side / scale_of(self._around) / 2
            across = self._transformed().through(lambda x: (x, self._y, self._scale))
            down = self._transformed().through(lambda y: (self._x, y, self._scale))
            yield number("Shift right", self._x, across, Range.around(self._x, reach))
            yield number("Shift down", self._y, down, Range.around(self._y, reach))
        if self.movable and self._element.tag not in (*_SIZES, "line", "text", "svg"):
            yield number("Scale", self._scale, self._transformed().through(self._scaled), _SCALE)
        if self._transform and (found := _ROTATION.search(self._transform.text)):
            angle = self._transform.part(*found.span(1))
            place = self._drawing.length_place(angle, self._element, "transform")
            yield number("Rotation", float(found[1]), place, ANGLE)

    def move(self, dx: float, dy: float) -> Edits:
        if self._lead[1] or self._is_tied() or not self._has_own_points():
            x, y = self._shift(self._around, dx, dy)
            return self._transformed().write((self._x + x, self._y + y, self._scale))
        shift, program = self._shift(self._inside, dx, dy), self._drawing.program
        if self._element.tag in ("polygon", "polyline"):
            corners = paths.points(program, self._element.attributes["points"])
            moved = ((each, shift[each.axis == "y"]) for each in corners)
            return {n.span: n.written(n.value + by, program, 9) for n, by in moved if by}
        edits, absent = Edits(), {}
        for pair in _POINTS[self._element.tag]:
            for name, by in zip(pair, shift, strict=True):
                if by and (written := self._drawing.attribute(self._element, name)):
                    edits[written.span] = plain((written.pixels or 0) + by)
                elif by:
                    absent[name] = plain(by)
        return edits | self._drawing.added(self._element, absent)

    def _shift(self, matrix: Transform, dx: float, dy: float) -> tuple[float, float]:
        shift = matrix.inverse().transformVector((dx, dy))
        x, y = (rounded(each, 0.5 / scale_of(matrix)) for each in shift)
        return x, y

    def _has_own_points(self) -> bool:
        """Whether a few plain numbers of its own say where all of it is."""
        element, drawing = self._element, self._drawing
        if element.tag in ("polygon", "polyline"):
            return 0 < len(numbers(drawing.text(element, "points"))) <= 24
        names = sum(_POINTS.get(element.tag, ()), ())
        written = filter(None, (drawing.attribute(element, name) for name in names))
        placed = [
            child
            for child in (drawing.children(element) if element.tag == "text" else ())
            if child.tag == "textPath" or {"x", "y"} & child.attributes.keys()
        ]
        return bool(names) and not placed and all(each.pixels is not None for each in written)

    def _is_tied(self) -> bool:
        """To something that would stay behind if only its coordinates changed."""
        lineage = self._drawing.lineage(self._element)
        if self._element.tag == "svg":
            return False
        paints = (self._drawing.inherited(lineage, name) for name in ("fill", "stroke"))
        servers = [self._drawing.named(each.text) for each in paints if each and "url" in each.text]
        return (
            any(self._drawing.declared(self._element, n) for n in ("clip-path", "mask", "filter"))
            or any(s and (s.tag == "pattern" or "gradientUnits" in s.attributes) for s in servers)
            or self._transform is not None
        )

    def _length(self, name: str, label: str, least: float | None = None) -> Iterator[Setting]:
        drawing, element = self._drawing, self._element
        written = drawing.attribute(element, name)
        is_corner = label == "Corner radius"
        other = drawing.attribute(element, "ry") if is_corner else None
        if not (length := written.length if written else other.length if other else (0, "")):
            return
        value, unit = length
        place = drawing.length_place(written or other, element, name)
        if written and other and other.text == written.text:
            twin, own = drawing.length_place(other, element, "ry"), place
            place = Place(lambda radius: own.write(radius) | twin.write(radius), own.line)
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

    def _transformed(self) -> Place:
        """Takes x, y and scale, which lead the transform."""
        rest = self._lead.string[self._lead.end() :]

        def text(lead: tuple[float, float, float]) -> str:
            x, y, scale = map(plain, lead)
            comma = re.search(r",\s*", self._lead[0].partition(")")[0])
            written = f"translate({x}{comma[0] if comma else ' '}{y})"
            written += f" scale({scale})" if scale != "1" or self._lead[3] else ""
            return written + (" " if rest[:1].isalpha() else "") + rest

        return self._drawing.place(self._transform, self._element, "transform").through(text)
