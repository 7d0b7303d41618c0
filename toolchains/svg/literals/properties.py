"""The numbers and colours in the value of one SVG attribute or CSS property."""

import re
from collections.abc import Iterator

from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER, Axis, Colour, Number, Role, Value
from toolchains.svg.browser.values import colour_of
from toolchains.svg.literals import paths

_LENGTH = re.compile(rf"(?<![\w#&.(-])({NUMBER})(%|[a-z]*)")
_LEVELS = re.compile(r"rgba?\(\s*(([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*,\s*([0-9]{1,3}))\s*[,)]")
_WITH_ALPHA = re.compile(r"#[0-9a-fA-F]{8}")

_COLOURS = {
    "fill": "fill",
    "stroke": "stroke",
    "color": "colour",
    "stop-color": "colour",
    "flood-color": "colour",
    "background-color": "background",
}
_NUMBERS: dict[str, tuple[str, Role, Axis]] = {
    "x": ("x", "position", "x"),
    "y": ("y", "position", "y"),
    "cx": ("x of the centre", "position", "x"),
    "cy": ("y of the centre", "position", "y"),
    "fx": ("x of the focus", "position", "x"),
    "fy": ("y of the focus", "position", "y"),
    "x1": ("x of the start", "position", "x"),
    "y1": ("y of the start", "position", "y"),
    "x2": ("x of the end", "position", "x"),
    "y2": ("y of the end", "position", "y"),
    "dx": ("x offset", "position", "x"),
    "dy": ("y offset", "position", "y"),
    "width": ("width", "size", "x"),
    "height": ("height", "size", "y"),
    "r": ("radius", "size", None),
    "rx": ("x radius", "size", "x"),
    "ry": ("y radius", "size", "y"),
    "offset": ("offset", "position", None),
    "stdDeviation": ("blur", "size", None),
    "stroke-width": ("stroke width", "size", None),
    "stroke-dasharray": ("dash length", "size", None),
    "stroke-dashoffset": ("dash offset", "position", None),
    "font-size": ("font size", "size", None),
    "letter-spacing": ("letter spacing", "position", None),
    "opacity": ("opacity", "opacity", None),
    "fill-opacity": ("fill opacity", "opacity", None),
    "stroke-opacity": ("stroke opacity", "opacity", None),
    "stop-opacity": ("opacity", "opacity", None),
    "flood-opacity": ("opacity", "opacity", None),
}


def values_of(program: str, key: str, span: Span) -> Iterator[Value]:
    if key in _COLOURS:
        yield from _colour(program, key, span)
    elif key == "d":
        yield from (number for each in paths.segments(program, span) for number in each.numbers)
    elif key == "points":
        yield from paths.points(program, span)
    elif key in ("transform", "gradientTransform", "patternTransform"):
        yield from paths.transform(program, span, key)
    elif key in _NUMBERS:
        name, role, axis = _NUMBERS[key]
        for found in _LENGTH.finditer(program, span.start, span.end):
            yield Number(Span(*found.span(1)), float(found[1]), name, key, role, axis, found[2])


def _colour(program: str, key: str, span: Span) -> Iterator[Colour]:
    text = program[span.start : span.end]
    if found := _LEVELS.match(program, span.start, span.end):
        value = bytes(min(int(level), 255) for level in found.groups()[1:]).hex()
        yield Colour(Span(*found.span(1)), f"#{value}", _COLOURS[key], key, "levels")
        return
    if _WITH_ALPHA.fullmatch(text):
        text, span = text[:-2], Span(span.start, span.end - 2)
    shown, alpha = colour_of(text)
    if shown and alpha == 1:
        yield Colour(span, shown, _COLOURS[key], key)
