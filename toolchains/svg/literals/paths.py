"""The numbers in an SVG path, a list of points and a transform."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle

from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER, Axis, Number, Role
from toolchains.svg.coordinates import CALL

_NUMBER = re.compile(rf"[\s,]*({NUMBER})")
_ANY_NUMBER = re.compile(f"({NUMBER})")
_FLAG = re.compile(r"[\s,]*([01])")
_COMMAND = re.compile(r"[\s,]*([MLHVCSQTAZmlhvcsqtaz])")

_Slot = tuple[str, Role, Axis]


def _pair(of: str) -> tuple[_Slot, _Slot]:
    return (f"x of {of}", "position", "x"), (f"y of {of}", "position", "y")


_POINT, _HANDLE = _pair("point"), _pair("the handle before point")
_ARC: tuple[_Slot, ...] = (
    ("x radius of the arc to point", "size", "x"),
    ("y radius of the arc to point", "size", "y"),
    ("tilt of the arc to point", "angle", None),
    ("large-arc flag before point", "structure", None),
    ("sweep flag before point", "structure", None),
)
_SLOTS: dict[str, tuple[_Slot, ...]] = {
    **dict.fromkeys("MLT", _POINT),
    **dict.fromkeys("SQ", _HANDLE + _POINT),
    "H": _POINT[:1],
    "V": _POINT[1:],
    "C": _pair("the first handle before point") + _HANDLE + _POINT,
    "A": _ARC + _POINT,
    "Z": (),
}
_ARGUMENTS: dict[str, tuple[_Slot, ...]] = {
    "translate": _pair("the move"),
    "rotate": (("rotation", "angle", None), *_pair("the rotation's centre")),
    "scale": (("scale", "scale", "x"), ("y scale", "scale", "y")),
    "skewX": (("x skew", "angle", "x"),),
    "skewY": (("y skew", "angle", "y"),),
    "matrix": (*((f"{each} of the matrix", "scale", None) for each in "abcd"), *_pair("the move")),
}


@dataclass(frozen=True)
class Segment:
    command: str
    """Its letter, also where the path leaves it out. Lower case is relative."""
    numbers: tuple[Number, ...]


def segments(program: str, span: Span) -> Iterator[Segment]:
    """Up to the first fault, which is as far as a path is drawn."""
    at, command, point = span.start, "", 0
    while True:
        if letter := _COMMAND.match(program, at, span.end):
            command, at = letter[1], letter.end()
        elif command in ("", "Z", "z"):
            return
        else:
            command = {"M": "L", "m": "l"}.get(command, command)
        numbers, point = [], point + (command not in "Zz")
        for name, role, axis in _SLOTS[command.upper()]:
            found = (_FLAG if role == "structure" else _NUMBER).match(program, at, span.end)
            if not found:
                return
            numbers.append(_number(found, "d", (f"{name} {point}", role, axis)))
            at = found.end()
        yield Segment(command, tuple(numbers))


def points(program: str, span: Span) -> Iterator[Number]:
    found = _ANY_NUMBER.finditer(program, span.start, span.end)
    for index, (each, (name, role, axis)) in enumerate(zip(found, cycle(_POINT))):
        yield _number(each, "points", (f"{name} {index // 2 + 1}", role, axis))


def transform(program: str, span: Span, key: str) -> Iterator[Number]:
    for call in CALL.finditer(program, span.start, span.end):
        slots = _ARGUMENTS.get(call[1], ())
        for each, slot in zip(_ANY_NUMBER.finditer(program, *call.span(2)), slots, strict=False):
            number = _number(each, key, slot)
            yield replace(number, is_pivot=call[1] == "rotate" and number.role == "position")


def _number(found: re.Match[str], key: str, slot: _Slot) -> Number:
    name, role, axis = slot
    return Number(Span(*found.span(1)), float(found[1]), name, key, role, axis)
