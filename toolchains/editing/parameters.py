"""What Fit may turn in a program, and how a setting of it is written down."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from toolchains.boxes import Box
from toolchains.editing.spans import Span, rewrite
from toolchains.editing.values import Colour, Number, Role

Vector = NDArray[np.float64]
IsFree = Callable[[Span], bool]
"""Whether Fit may change the text there."""

FIXED = -1
"""In place of a knob's index."""
SIZES = (0.5, 2.0)
"""How far a size may shrink and grow. Beyond that, Fit would be redrawing."""
MOST_KNOBS = 8000
_FAINTEST = 0.4
_PLACES = 9


@dataclass
class Knob:
    """One degree of freedom. Most turn one literal."""

    role: Role
    unit: float
    """The change that moves the picture by about a pixel."""
    low: float
    high: float
    """The least and the greatest change."""
    part: int = FIXED
    box: Box | None = None
    """Where it acts, if that is known before any render."""
    follows: int = FIXED
    """The knob before it along an outline, with which it tends to move."""
    carried: tuple[float, float, float] = (0, 0, 0)
    """Its change when the whole drawing doubles, moves by its width, and moves by its height."""
    start: float = 0
    """The change that the search sets out from, and is held to."""

    @classmethod
    def of(cls, number: Number, unit: float, travel: float, part: int) -> "Knob":
        """`travel` bounds, in pixels, whatever has no bounds of its own."""
        low, high, value = -travel * unit, travel * unit, number.value
        if number.role in ("size", "scale"):
            low, high = sorted(value * (factor - 1) for factor in SIZES)
        elif number.role == "opacity":
            low, high = value * (_FAINTEST - 1), max(0, (100 if number.unit else 1) - value)
        return cls(number.role, unit, low, high, part)

    def rescale(self, factor: float) -> None:
        self.unit *= factor
        if self.role not in ("size", "scale", "opacity"):
            self.low, self.high = self.low * factor, self.high * factor


@dataclass(frozen=True)
class Dial:
    """A number that follows a knob, less the knob of the point that it is relative to."""

    number: Number
    name: str
    knob: int
    origin: int = FIXED
    is_whole: bool = False


@dataclass(frozen=True)
class Paint:
    colour: Colour
    name: str
    box: Box | None = None


@dataclass(frozen=True)
class Part:
    """A shape, or a list of numbers."""

    name: str
    span: Span
    hide_at: Span | None = None
    """Where an attribute can leave it out of the picture."""
    is_calibrated: bool = True
    """Otherwise the unit of its knobs is a guess."""


@dataclass(frozen=True, eq=False)
class Setting:
    changes: Vector
    """Of each knob, from the draft."""
    colours: tuple[str, ...]

    def turned(self, knobs: int | list[int] | NDArray[np.intp], by: float | Vector) -> "Setting":
        changes = self.changes.copy()
        changes[knobs] += by
        return Setting(changes, self.colours)

    def painted(self, colours: dict[int, str]) -> "Setting":
        painted = (colours.get(index, was) for index, was in enumerate(self.colours))
        return Setting(self.changes, tuple(painted))


@dataclass
class Panel:
    """All that can be turned in one program."""

    program: str
    knobs: list[Knob] = field(default_factory=list)
    dials: list[Dial] = field(default_factory=list)
    paints: list[Paint] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)

    def add(self, knob: Knob) -> int:
        self.knobs.append(knob)
        return len(self.knobs) - 1

    @property
    def draft(self) -> Setting:
        return Setting(np.zeros(len(self.knobs)), tuple(each.colour.value for each in self.paints))

    @property
    def start(self) -> Setting:
        return Setting(self.each("start").astype(float), self.draft.colours)

    def carry_to(self, box: Box) -> None:
        """Sets out with the whole drawing in this part of its canvas."""
        left, top, right, _ = box
        self.paints = [
            replace(each, box=each.box and _within(box, each.box)) for each in self.paints
        ]
        for knob in self.knobs:
            knob.start = float(np.dot(knob.carried, (right - left - 1, left, top)))
            knob.low, knob.high = knob.low + knob.start, knob.high + knob.start
            knob.box = knob.box and _within(box, knob.box)

    def each(self, name: str) -> Vector:
        """One field of every knob."""
        return np.array([getattr(knob, name) for knob in self.knobs])

    def line_of(self, part: int) -> int:
        return self.parts[part].span.line_in(self.program)

    def edits(self, setting: Setting) -> Iterator[tuple[Dial | Paint, Span, str]]:
        changes = np.append(setting.changes, 0)
        moves = changes[self._wiring[0]] - changes[self._wiring[1]]
        for index in np.flatnonzero(np.abs(moves) > 1e-12).tolist():
            dial = self.dials[index]
            value = dial.number.value + float(moves[index])
            yield dial, dial.number.span, dial.number.written(value, self.program, _PLACES)
        for paint, colour in zip(self.paints, setting.colours, strict=True):
            if colour != paint.colour.value:
                yield paint, paint.colour.span, paint.colour.written(colour, self.program)

    def write(self, setting: Setting, without: Part | None = None) -> str:
        edits = {span: text for _, span, text in self.edits(setting)}
        if without and without.hide_at:
            edits[without.hide_at] = ' display="none"'
        return rewrite(self.program, edits)

    @cached_property
    def _wiring(self) -> NDArray[np.intp]:
        return np.array([(each.knob, each.origin) for each in self.dials], np.intp).reshape(-1, 2).T


def _within(outer: Box, inner: Box) -> Box:
    left, top, zoom = outer[0], outer[1], outer[2] - outer[0]
    return (
        left + zoom * inner[0],
        top + zoom * inner[1],
        left + zoom * inner[2],
        top + zoom * inner[3],
    )
