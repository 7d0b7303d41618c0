"""One thing that a person can change, and the edits that change it."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from PIL import ImageColor

from toolchains.editing.spans import Span
from toolchains.editing.values import decimal
from toolchains.errors import InputError
from toolchains.record import Record

Edits = dict[Span, str]
Move = Callable[[float, float], Edits]

_LARGEST = 1e15
_LONGEST_TEXT = 2000
_BARE_HEX = re.compile(r"[0-9a-f]{3}|[0-9a-f]{6}")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Control(Record):
    key: str
    """Stable while values change."""
    label: str
    kind: Literal["number", "colour", "text", "choice"]
    value: float | str
    """A colour is `#rrggbb`."""
    low: float = 0
    high: float = 0
    step: float = 0
    """The slider's range. A typed value may go beyond it."""
    least: float = -_LARGEST
    most: float = _LARGEST
    choices: tuple[str, ...] = ()
    line: int | None = None
    """Where the value is written, or None while it is a default."""
    shared: bool = False
    """The literal also serves other elements."""


@dataclass(frozen=True)
class Range:
    """A slider's reach, and the values beyond it that still make sense."""

    low: float
    high: float
    step: float
    least: float = -_LARGEST
    most: float = _LARGEST
    whole: bool = False

    @classmethod
    def around(
        cls, value: float, reach: float = 0, least: float | None = None, *, steps: int = 20
    ) -> "Range":
        """At least so many `steps` lead to either end. Each is 1 or 5 times a power of ten."""
        reach, least = max(reach or abs(value) or 1, 1e-9), -_LARGEST if least is None else least
        step = 10.0 ** math.floor(math.log10(reach / steps))
        step = float(plain(5 * step)) if 5 * step <= reach / steps else step
        low, high = math.floor((value - reach) / step), math.ceil((value + reach) / step)
        return cls(max(float(plain(low * step)), least), float(plain(high * step)), step, least)

    @classmethod
    def count(cls, value: float, least: int = 1) -> "Range":
        return cls(least, max(2 * value, 6), 1, least, whole=True)


FRACTION = Range(0, 1, 0.01, 0, 1)
ANGLE = Range(-180, 180, 1)


@dataclass(frozen=True)
class Place:
    """Where a value is written, or would be."""

    write: Callable[[Any], Edits]
    line: int | None = None
    shared: bool = False
    span: Span | None = None
    """What it replaces, where that is one literal."""

    def through(self, convert: Callable[[Any], Any]) -> "Place":
        return replace(self, write=lambda value: self.write(convert(value)))


@dataclass(frozen=True)
class Setting:
    control: Control
    place: Place
    range: Range | None = None
    is_listed: bool = True
    """False for one of very many, which only a finding or Fit sets."""

    def checked(self, value: float | str) -> float | str:
        label = self.control.label
        if self.range:
            return _number(label, value, self.range)
        if self.control.kind == "colour":
            return typed_colour(label, str(value))
        if self.control.kind == "choice" and value not in self.control.choices:
            raise InputError(f"{label} must be one of: {', '.join(self.control.choices)}.")
        typed = value.replace("\r\n", "\n") if isinstance(value, str) else plain(value)
        if len(typed) > _LONGEST_TEXT:
            raise InputError(f"{label} can have {_LONGEST_TEXT:,} characters at most.")
        if _UNPRINTABLE.search(typed):
            raise InputError(f"{label} has a character that cannot be printed.")
        return typed


@dataclass
class Offer:
    """All that can be done to one element."""

    settings: Iterable[Setting] = ()
    move: Move | None = None
    lines: set[int] = field(default_factory=set)
    """Besides those that hold the settings' values."""


def number(label: str, value: float, place: Place, reach: Range, key: str = "") -> Setting:
    slider = {"low": min(reach.low, value), "high": max(reach.high, value), "step": reach.step}
    slider |= {"least": reach.least, "most": reach.most}
    return Setting(_control("number", label, value, place, key, **slider), place, reach)


def colour(label: str, value: str, place: Place, key: str = "") -> Setting:
    return Setting(_control("colour", label, value, place, key), place)


def text(label: str, value: str, place: Place, key: str = "") -> Setting:
    return Setting(_control("text", label, value, place, key), place)


def choice(label: str, value: str, place: Place, choices: Sequence[str]) -> Setting:
    offered = tuple(choices if value in choices else (value, *choices))
    return Setting(_control("choice", label, value, place, "", choices=offered), place)


def plain(value: float) -> str:
    """Without an exponent, a trailing zero or the noise of binary fractions."""
    return decimal(value, max(0, 12 - len(str(int(abs(value))))))


def rounded(value: float, grain: float) -> float:
    """The shortest decimal that is good to a `grain`."""
    return round(value, max(0, math.ceil(-math.log10(abs(grain) or 1)))) + 0.0


def in_words(name: str) -> str:
    """`wall_thickness` and `wallThickness` as a label."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\-\s]+", " ", name).strip()
    return words.capitalize() if len(words) > 1 else name


def _control(kind: Any, label: str, value: Any, place: Place, key: str, **more: Any) -> Control:
    key = key or label.lower().replace(" ", "-")
    where = {"line": place.line, "shared": place.shared} | more
    return Control(key=key, label=label, kind=kind, value=value, **where)


def typed_colour(label: str, typed: str) -> str:
    typed = typed.strip().lower()
    try:
        red, green, blue = ImageColor.getrgb("#" * bool(_BARE_HEX.fullmatch(typed)) + typed)  # type: ignore[misc]
        return "#" + bytes((red, green, blue)).hex()
    except ValueError:
        raise InputError(f"{label} must be a colour, such as #3b88c3 or tomato.") from None


def _number(label: str, value: float | str, reach: Range) -> float:
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        amount = math.nan
    if not math.isfinite(amount):
        raise InputError(f"{label} must be a number.")
    if amount < reach.least:
        raise InputError(f"{label} must be at least {reach.least:g}.")
    if amount > reach.most:
        raise InputError(f"{label} must be at most {reach.most:g}.")
    if reach.whole and not amount.is_integer():
        raise InputError(f"{label} must be a whole number.")
    return amount
