"""What Fit may change in a program, and how a variant of it is written down."""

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
"""In place of a parameter's index."""
SIZES = (0.5, 2.0)
"""How far a size may shrink and grow. Beyond that, Fit would be redrawing."""
MOST_PARAMETERS = 8000
_FAINTEST = 0.4
_PLACES = 9


@dataclass
class Parameter:
    """One degree of freedom. Most change one literal."""

    role: Role
    unit: float
    """The change that moves the picture by about a pixel."""
    low: float
    high: float
    """The least and the greatest change."""
    group: int = FIXED
    box: Box | None = None
    """Where it acts, if that is known before any render."""
    follows: int = FIXED
    """The parameter before it along an outline, with which it tends to move."""
    with_drawing: tuple[float, float, float] = (0, 0, 0)
    """Its change when the whole drawing doubles, moves by its width, and moves by its height."""
    start: float = 0
    """The change that the search sets out from, and is held to."""

    @classmethod
    def of(cls, number: Number, unit: float, travel: float, group: int) -> "Parameter":
        """`travel` bounds, in pixels, whatever has no bounds of its own."""
        low, high, value = -travel * unit, travel * unit, number.value
        if number.role in ("size", "scale"):
            low, high = sorted(value * (factor - 1) for factor in SIZES)
        elif number.role == "opacity":
            low, high = value * (_FAINTEST - 1), max(0, (100 if number.unit else 1) - value)
        return cls(number.role, unit, low, high, group)

    def rescale(self, factor: float) -> None:
        self.unit *= factor
        if self.role not in ("size", "scale", "opacity"):
            self.low, self.high = self.low * factor, self.high * factor


@dataclass(frozen=True)
class Binding:
    """A number that follows a parameter, less the parameter of the point that it is relative to."""

    number: Number
    name: str
    parameter: int
    origin: int = FIXED
    is_whole: bool = False


@dataclass(frozen=True)
class ColourParameter:
    colour: Colour
    name: str
    box: Box | None = None


@dataclass(frozen=True)
class ParameterGroup:
    """A shape, or a list of numbers."""

    name: str
    span: Span
    hide_at: Span | None = None
    """Where an attribute can leave it out of the picture."""
    is_calibrated: bool = True
    """Otherwise the unit of its parameters is a guess."""


@dataclass(frozen=True, eq=False)
class Variant:
    changes: Vector
    """Of each parameter, from the draft."""
    colours: tuple[str, ...]

    def shifted(self, indices: int | list[int] | NDArray[np.intp], by: float | Vector) -> "Variant":
        changes = self.changes.copy()
        changes[indices] += by
        return Variant(changes, self.colours)

    def recoloured(self, colours: dict[int, str]) -> "Variant":
        new = (colours.get(index, was) for index, was in enumerate(self.colours))
        return Variant(self.changes, tuple(new))


@dataclass
class SearchSpace:
    """All that can be changed in one program."""

    program: str
    parameters: list[Parameter] = field(default_factory=list)
    bindings: list[Binding] = field(default_factory=list)
    colours: list[ColourParameter] = field(default_factory=list)
    groups: list[ParameterGroup] = field(default_factory=list)

    def add(self, parameter: Parameter) -> int:
        self.parameters.append(parameter)
        return len(self.parameters) - 1

    @property
    def draft(self) -> Variant:
        colours = tuple(each.colour.value for each in self.colours)
        return Variant(np.zeros(len(self.parameters)), colours)

    @property
    def start(self) -> Variant:
        return Variant(self.each("start").astype(float), self.draft.colours)

    def start_within(self, box: Box) -> None:
        """Sets out with the whole drawing in this part of its canvas."""
        left, top, right, _ = box
        self.colours = [
            replace(each, box=each.box and _within(box, each.box)) for each in self.colours
        ]
        for parameter in self.parameters:
            parameter.start = float(np.dot(parameter.with_drawing, (right - left - 1, left, top)))
            parameter.low += parameter.start
            parameter.high += parameter.start
            parameter.box = parameter.box and _within(box, parameter.box)

    def each(self, name: str) -> Vector:
        """One field of every parameter."""
        return np.array([getattr(parameter, name) for parameter in self.parameters])

    def line_of(self, group: int) -> int:
        return self.groups[group].span.line_in(self.program)

    def edits(self, variant: Variant) -> Iterator[tuple[Binding | ColourParameter, Span, str]]:
        changes = np.append(variant.changes, 0)
        moves = changes[self._indices[0]] - changes[self._indices[1]]
        for index in np.flatnonzero(np.abs(moves) > 1e-12).tolist():
            binding = self.bindings[index]
            value = binding.number.value + float(moves[index])
            yield binding, binding.number.span, binding.number.written(value, self.program, _PLACES)
        for each, colour in zip(self.colours, variant.colours, strict=True):
            if colour != each.colour.value:
                yield each, each.colour.span, each.colour.written(colour, self.program)

    def write(self, variant: Variant, without: ParameterGroup | None = None) -> str:
        edits = {span: text for _, span, text in self.edits(variant)}
        if without and without.hide_at:
            edits[without.hide_at] = ' display="none"'
        return rewrite(self.program, edits)

    @cached_property
    def _indices(self) -> NDArray[np.intp]:
        pairs = [(each.parameter, each.origin) for each in self.bindings]
        return np.array(pairs, np.intp).reshape(-1, 2).T


def _within(outer: Box, inner: Box) -> Box:
    left, top, zoom = outer[0], outer[1], outer[2] - outer[0]
    x0, y0, x1, y1 = (zoom * side for side in inner)
    return left + x0, top + y0, left + x1, top + y1
