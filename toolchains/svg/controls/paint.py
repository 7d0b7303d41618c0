"""An SVG element's fill, stroke and opacity."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolchains.editing.control import (
    FRACTION,
    Edits,
    Place,
    Range,
    Setting,
    choice,
    colour,
    number,
    plain,
    rounded,
)
from toolchains.editing.spans import Span
from toolchains.editing.values import Colour
from toolchains.svg.controls.drawing import Drawing, Written
from toolchains.svg.coordinates import numbers
from toolchains.svg.literals import paths
from toolchains.svg.literals.elements import Element
from toolchains.svg.literals.properties import values_of

_DASHES = {"none": (), "solid": (), "dashed": (3, 2), "dotted": (1, 2)}
_MOST_STOPS = 8


class Paint:
    def __init__(self, drawing: Drawing, lineage: list[Element], extent: float) -> None:
        self._drawing, self._lineage, self._extent = drawing, lineage, extent
        self._element = lineage[0]

    def settings(self) -> Iterator[Setting]:
        fill, stroke = self._find("fill"), self._find("stroke")
        is_filled = not fill or fill.text not in ("none", "transparent")
        is_stroked = bool(stroke and stroke.text not in ("none", "transparent") and self._width())
        if is_filled and self._has_area():
            yield from self.colours("Fill", "fill", fill)
        if is_stroked:
            yield from self.colours("Stroke", "stroke", stroke)
            width = self._find("stroke-width")
            yield from self.length("Stroke width", "stroke-width", 1, self._extent / 16, width)
        dashes = numbers(written.text) if (written := self._find("stroke-dasharray")) else []
        style = "dotted" if any(dashes) and dashes[0] <= 1.5 * self._width() else "dashed"
        style = "none" if not is_stroked else style if any(dashes) else "solid"
        place = Place(lambda new: self._restyled(new, is_stroked, any(dashes)))
        yield choice("Stroke style", style, place, [*_DASHES])
        if self._has_area() and (is_stroked or not is_filled):
            paints = {"yes": {"fill": "#cccccc"}, "no": {"fill": "none"}}
            place = Place(lambda new: self._drawing.overriding(self._element, paints[new]))
            yield choice("Filled", "yes" if is_filled else "no", place, [*paints])
        for name, shows in (
            ("fill-opacity", is_filled and self._has_area()),
            ("stroke-opacity", is_stroked),
        ):
            if shows and (written := self._find(name)) and written.text != "1":
                yield from self.opacity(name, written, self._element)

    def colours(self, label: str, name: str, written: Written | None) -> Iterator[Setting]:
        if written and written.text.startswith("url"):
            yield from self._stops(label, written)
            return
        if written and written.text.lower() == "currentcolor" and (found := self._find("color")):
            written = Written(found.span, found.text, found.shared or written.shared)
        yield self._colour(label, written, self._lineage, name)

    def length(
        self, label: str, name: str, default: float, reach: float, written: Written | None
    ) -> Iterator[Setting]:
        if length := written.length if written else (default, ""):
            place = self._drawing.length_place(written, self._element, name)
            reach = max(length[0], reach) if length[1] in ("", "px", "pt") else length[0]
            yield number(label, length[0], place, Range.around(length[0], reach, least=0))

    def opacity(self, name: str, written: Written | None, element: Element) -> Iterator[Setting]:
        if length := written.length if written else (1, ""):
            value = length[0] / (100 if length[1] == "%" else 1)
            place = self._drawing.place(written, element, name).through(plain)
            yield number(name.replace("-", " ").capitalize(), value, place, FRACTION)

    def _find(self, name: str) -> Written | None:
        return self._drawing.inherited(self._lineage, name)

    def _width(self) -> float:
        written = self._find("stroke-width")
        return written.pixels if written and written.pixels is not None else 1

    def _has_area(self) -> bool:
        if self._element.tag == "path" and (span := self._element.attributes.get("d")):
            steps = (each.command.upper() for each in paths.segments(self._drawing.program, span))
            return any(a != "M" != b or b not in "MLHVZ" for a, b in pairwise(steps) if b != "Z")
        return self._element.tag != "line"

    def _colour(
        self, label: str, written: Written | None, lineage: list[Element], name: str
    ) -> Setting:
        place = self._drawing.place(written, lineage[0], name)
        text = self._drawing.computed(written, lineage) if written else ""
        found = next(values_of(text, "fill", Span(0, len(text))), None)
        if not isinstance(found, Colour):
            return colour(label, "#000000", place)
        before, after = text[: found.span.start], text[found.span.end :]  # which may be its alpha
        return colour(
            label, found.value, place.through(lambda new: before + found.written(new, text) + after)
        )

    def _stops(self, label: str, paint: Written) -> Iterator[Setting]:
        gradient = self._drawing.named(paint.text)
        for _ in range(_MOST_STOPS):  # a gradient may borrow another's stops
            if gradient and not self._drawing.children(gradient):
                gradient = self._drawing.linked(gradient)
        if not gradient:
            return
        name = re.escape(self._drawing.text(gradient, "id"))
        shared = paint.shared or len(re.findall(rf"#{name}(?![\w-])", self._drawing.program)) > 1
        stops = [each for each in self._drawing.children(gradient) if each.tag == "stop"]
        for count, stop in enumerate(stops[:_MOST_STOPS], 1):
            found = self._drawing.declared(stop, "stop-color")
            written = found and Written(found.span, found.text, shared or found.shared)
            lineage = self._drawing.lineage(stop)
            yield self._colour(f"{label} colour {count}", written, lineage, "stop-color")

    def _restyled(self, style: str, is_stroked: bool, is_dashed: bool) -> Edits:
        if style == "none":
            return self._drawing.overriding(self._element, {"stroke": "none"})
        values, width = {}, self._width()
        if not is_stroked:
            width = max(width, rounded(self._extent / 128, self._extent / 500))
            values = {"stroke": "#000000", "stroke-width": plain(width)}
        if _DASHES[style] or is_dashed:
            pattern = " ".join(plain(width * each) for each in _DASHES[style])
            values["stroke-dasharray"] = pattern or "none"
        return self._drawing.overriding(self._element, values)
