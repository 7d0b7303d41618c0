"""A number or a colour that has a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolchains.editing.control import Range
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER

_COLOUR = r"(?:#|0x)([0-9a-fA-F]{6})\b"


@dataclass(frozen=True)
class Named:
    name: str
    span: Span
    is_colour: bool = False
    """Then the span has its six digits."""
    is_count: bool = False
    keeps_integers: bool = True
    """Its slider then stops at whole numbers, if it is written as one."""
    range: Range | None = None


def literal(program: str, name: str, span: Span, is_count: bool = False) -> Iterator[Named]:
    written = program[span.start : span.end]
    if re.fullmatch(NUMBER, written) and abs(float(written)) < 1e12:
        yield Named(name, span, is_count=is_count)
    elif found := re.fullmatch(rf"['\"]?{_COLOUR}['\"]?", written):
        yield Named(name, Span(*(span.start + end for end in found.span(1))), is_colour=True)
