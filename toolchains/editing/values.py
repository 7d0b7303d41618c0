"""A number or a colour in a program: what it means, and how another is written in its place."""

from dataclasses import dataclass
from typing import Literal

from toolchains.editing.spans import Span

Role = Literal["position", "size", "angle", "scale", "opacity", "limit", "data", "structure"]
"""A size is never negative. Structure is a count, an index, a seed or the size of the canvas."""
Axis = Literal["x", "y"] | None
NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?"


@dataclass(frozen=True)
class Number:
    span: Span
    """With its sign, and without its unit."""
    value: float
    name: str
    """In words: `stroke width`, `x of point 3`."""
    key: str
    """The attribute, property or parameter that takes it, as the language spells it."""
    role: Role
    axis: Axis = None
    unit: str = ""
    is_pivot: bool = False
    """A coordinate of a rotation's centre."""

    @property
    def is_data(self) -> bool:
        return self.role == "data"

    def written(self, value: float, program: str, places: int = 4) -> str:
        """The text for its span. In packed path data, as in `1.5.5-2`, that may need a space."""
        text = decimal(value, places)
        start, end = self.span.start, self.span.end
        before, after = program[start - 1 : start], program[end : end + 1]
        if before and before in "0123456789." and not text.startswith("-"):
            text = f" {text}"
        return f"{text} " if after == "." and "." not in text else text


@dataclass(frozen=True)
class Colour:
    span: Span
    """Without quotes or brackets, and without an alpha that follows it."""
    value: str
    """`#rrggbb`"""
    name: str
    key: str
    form: Literal["hex", "levels", "fractions"] = "hex"
    """Levels are those in `rgb(255, 0, 0)`, and fractions those in `(1, 0, 0)`."""

    def written(self, value: str, program: str) -> str:
        """The text for its span, given `#rrggbb`."""
        if self.form == "hex":
            was = program[self.span.start : self.span.end]
            return value.upper() if was.startswith("#") and was.isupper() else value
        full = 255 if self.form == "fractions" else 1
        return ", ".join(decimal(level / full, 3) for level in bytes.fromhex(value[1:]))


Value = Number | Colour


def decimal(value: float, places: int) -> str:
    text = f"{round(value, places) + 0.0:.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
