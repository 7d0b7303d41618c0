"""A row or a column of tick labels, with the scale that it marks out."""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from toolchains.boxes import union
from toolchains.chart import Scale
from toolchains.reading import numbers
from toolchains.reading.marks import Label
from toolchains.reading.pieces import Rule, Span, apart, span


class Line(NamedTuple):
    """From a value, or from its logarithm, to a place."""

    slope: float
    value: float
    place: float

    @classmethod
    def through(cls, values: Sequence[float], places: Sequence[float]) -> "Line":
        value, place = statistics.fmean(values), statistics.fmean(places)
        spread = sum((each - value) ** 2 for each in values)
        joint = sum((v - value) * (p - place) for v, p in zip(values, places, strict=True))
        return cls(joint / spread if spread else 0, value, place)

    def place_of(self, value: float) -> float:
        return self.place + self.slope * (value - self.value)

    def miss(self, values: Sequence[float], places: Sequence[float]) -> float:
        return max(abs(self.place_of(v) - p) for v, p in zip(values, places, strict=True))


@dataclass(eq=False)
class Ruler:
    d: int
    labels: list[Label]
    texts: list[str]
    places: list[float]
    """Ascending."""
    values: list[float]
    scale: Scale
    line: Line
    marks: list[Rule] = field(default_factory=list)
    """The tick marks and grid lines at its labels."""
    doubt: str = ""
    """Why its values are estimates, to follow the name of its axis."""

    @cached_property
    def size(self) -> float:
        return statistics.median([each.size for each in self.labels] or [0])

    @cached_property
    def band(self) -> Span:
        """Where its labels lie in the other direction."""
        return span(union(each.box for each in self.labels), 1 - self.d)

    @property
    def span(self) -> Span:
        return self.places[0], self.places[-1]

    @property
    def step(self) -> float:
        """The longest between two ticks."""
        return max((b - a for a, b in itertools.pairwise(self.places)), default=4 * self.size)

    @property
    def is_marked(self) -> bool:
        return bool(self.marks)

    @cached_property
    def facing(self) -> int:
        """1 if its panel lies to its right or below it, -1 if opposite, and 0 if unknown."""
        low, high = self.band
        pulls = {1: [0.0], -1: [0.0]}
        for mark in self.marks:
            if mark.low > low or mark.high < high:
                near = max(0.3, apart(self.band, (mark.low, mark.high)) / self.size)
                weight = 3 if mark.length < 2 * self.size else 1
                pulls[1 if mark.low > low else -1].append(weight / near)
        lead = sum(pulls[1]) - sum(pulls[-1])
        return (lead > 0) - (lead < 0)

    @property
    def is_of_numbers(self) -> bool:
        """Whether most of its labels are, even if they fit no scale."""
        return sum(bool(numbers.number_in(each)) for each in self.texts) > len(self.texts) / 2

    def value_at(self, place: float) -> float:
        value = self.line.value + (place - self.line.place) / self.line.slope
        return 10 ** min(max(value, -300), 300) if self.scale == "log" else value

    def nearest(self, place: float) -> int:
        return min(range(len(self.places)), key=lambda index: abs(self.places[index] - place))

    def mean(self, values: list[float], scale: Scale) -> None:
        """Gives its ticks other values."""
        self.values, self.scale = values, scale
        self.line = Line.through(straightened(values, scale), self.places)

    def as_categories(self) -> "Ruler":
        texts = [
            f"{value:.12g}" if self.scale != "date" and set(text) & set(",−") else text
            for text, value in zip(self.texts, self.values, strict=True)
        ]
        return categories_at(self.d, self.labels, texts, self.places, self.marks)


def categories_at(
    d: int, labels: list[Label], texts: list[str], places: list[float], marks: list[Rule]
) -> Ruler:
    values = [float(index) for index in range(len(places))]
    line = Line.through(values, places) if len(places) > 1 else Line(1, 0, places[0])
    return Ruler(d, labels, texts, places, values, "category", line, marks)


def are_in_pixels(places: list[float]) -> bool:
    return all((each - places[0] + 0.01) % 0.75 < 0.02 for each in places)


def straightened(values: list[float], scale: Scale) -> list[float]:
    return [math.log10(each) for each in values] if scale == "log" else values
