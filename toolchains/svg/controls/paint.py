"""An SVG element's fill, stroke and opacity."""

import re
from collections.abc import Iterator
from dataclasses import replace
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
from toolchains.svg import document
from toolchains.svg.browser.values import colour_of
from toolchains.svg.controls.editor import Editor
from toolchains.svg.coordinates import numbers
from toolchains.svg.literals import paths
from toolchains.svg.literals.properties import values_of

_DASHES = {"none": (), "solid": (), "dashed": (3, 2), "dotted": (1, 2)}
_UNPAINTED = ("none", "transparent")
_MOST_STOPS = 8


class Paint:
    def __init__(self, editor: Editor, extent: float) -> None:
        self.editor, self._node, self._extent = editor, editor.node, extent

    def settings(self) -> Iterator[Setting]:
        node, has_area = self._node, self._has_area()
        is_filled = node.value("fill") not in _UNPAINTED
        is_stroked = node.value("stroke") not in _UNPAINTED and node.stroke_width > 0
        if is_filled and has_area:
            yield from self.colours("Fill", "fill")
        if is_stroked:
            yield from self.colours("Stroke", "stroke")
            yield from self.length("Stroke width", "stroke-width", self._extent / 16)
        dashes = numbers(node.value("stroke-dasharray"))
        style = "dotted" if any(dashes) and dashes[0] <= 1.5 * node.stroke_width else "dashed"
        style = "none" if not is_stroked else style if any(dashes) else "solid"
        line = self.editor.place("stroke-dasharray").line
        place = Place(lambda new: self._restyled(new, is_stroked, any(dashes)), line)
        yield choice("Stroke style", style, place, [*_DASHES])
        if has_area and (is_stroked or not is_filled):
            line = self.editor.place("fill").line
            paints = {"yes": {"fill": "#cccccc"}, "no": {"fill": "none"}}
            place = Place(lambda new: self.editor.overriding(paints[new]), line)
            yield choice("Filled", "yes" if is_filled else "no", place, [*paints])
        for name, shows in (
            ("fill-opacity", is_filled and has_area),
            ("stroke-opacity", is_stroked),
        ):
            if shows and node.value(name) != "1":
                yield from self.opacity(name)

    def colours(self, label: str, name: str) -> Iterator[Setting]:
        if self._node.value(name).startswith("url"):
            yield from self._stops(label, name)
        else:
            yield _colour(self.editor, label, name)

    def length(self, label: str, name: str, reach: float) -> Iterator[Setting]:
        if length := self.editor.length(name):
            value, unit = length
            reach = max(value, reach) if unit in ("", "px", "pt") else value
            place = self.editor.length_place(name)
            yield number(label, value, place, Range.around(value, reach, least=0, steps=120))

    def opacity(self, name: str) -> Iterator[Setting]:
        if length := self.editor.length(name, "1"):
            value = length[0] / (100 if length[1] == "%" else 1)
            place = self.editor.place(name).through(plain)
            yield number(name.replace("-", " ").capitalize(), value, place, FRACTION)

    def _has_area(self) -> bool:
        if self._node.name == "path" and (span := self.editor.tag.attributes.get("d")):
            segments = paths.segments(self.editor.drawing.program, span)
            steps = (each.command.upper() for each in segments)
            return any(a != "M" != b or b not in "MLHVZ" for a, b in pairwise(steps) if b != "Z")
        return self._node.name != "line"

    def _stops(self, label: str, name: str) -> Iterator[Setting]:
        drawing = self.editor.drawing
        gradient = drawing.by_id.get("".join(document.urls(self._node.value(name))[:1]))
        for _ in range(_MOST_STOPS):  # a gradient may borrow another's stops
            if gradient is not None and not document.elements(gradient, "stop"):
                gradient = drawing.by_id.linked(gradient)
        if gradient is None:
            return
        links = re.findall(rf"#{re.escape(gradient.get('id', ''))}(?![\w-])", drawing.program)
        shared = self.editor.place(name).shared or len(links) > 1
        for count, stop in enumerate(gradient.findall("{*}stop")[:_MOST_STOPS], 1):
            editor = Editor(drawing, drawing.node(stop))
            yield _colour(editor, f"{label} colour {count}", "stop-color", shared)

    def _restyled(self, style: str, is_stroked: bool, is_dashed: bool) -> Edits:
        if style == "none":
            return self.editor.overriding({"stroke": "none"})
        values, width = {}, self._node.stroke_width
        if not is_stroked:
            width = max(width, rounded(self._extent / 128, self._extent / 500))
            values = {"stroke": "#000000", "stroke-width": plain(width)}
        if _DASHES[style] or is_dashed:
            pattern = " ".join(plain(width * each) for each in _DASHES[style])
            values["stroke-dasharray"] = pattern or "none"
        return self.editor.overriding(values)


def _colour(editor: Editor, label: str, name: str, shared: bool = False) -> Setting:
    """A new colour keeps the old one's alpha, and where it can, its spelling."""
    own, source = editor.place(name), editor.node.source_of(name)
    text, place = editor.node.value(source), editor.place(source)
    place = place if place.line else own  # `currentColor`, with no `color` written anywhere
    place = replace(place, shared=shared or own.shared or place.shared)
    shown, alpha = colour_of(text)
    literal = next(values_of(text, "fill", Span(0, len(text))), None)

    def spelled(new: str) -> str:
        if isinstance(literal, Colour):
            start, end = literal.span.start, literal.span.end
            return text[:start] + literal.written(new, text) + text[end:]
        return f"{new}{round(255 * alpha):02x}" if 0 < alpha < 1 else new

    value = shown or (literal.value if isinstance(literal, Colour) else "#000000")
    return colour(label, value, place.through(spelled))
