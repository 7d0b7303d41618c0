"""Where the lines and ticks of a batch's plots go. `plot.html` draws them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from paircoder.benchmarks.outcomes import Point
from paircoder.benchmarks.reports import ArmResult

_MOST_STEPS = 5
_NARROWEST_QUALITY = 0.1
Curves = Sequence[tuple[Point, ...]]


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: list[float]
    spell: Callable[[float], str]

    def share(self, value: float) -> float:
        """How far along it a value lies, from 0 to 1."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class Plot:
    title: str
    across: Axis
    up: Axis
    lines: list[list[tuple[float, float]]]
    """One for each arm, in their order."""


def plots_of(arms: Sequence[ArmResult], step: str) -> list[Plot]:
    """`step` is a round, or a candidate. A plot that would be one point is left out."""
    curves = [arm.curve for arm in arms]
    points = [point for curve in curves for point in curve]
    if len(points) < 2:
        return []
    qualities = [point.quality for point in points]
    low = min(*qualities, 1 - _NARROWEST_QUALITY)
    up = Axis("quality", _ticks(low, max(*qualities, low + _NARROWEST_QUALITY)), "{:.2f}".format)
    plots = _by_step(curves, up, step), _by_cost(curves, up)
    return [plot for plot in plots if plot]


def _by_step(curves: Curves, up: Axis, step: str) -> Plot | None:
    """An arm that has ended stays level, as a line for the others to beat."""
    steps = max(map(len, curves))
    if steps < 2:
        return None
    levelled = [curve + curve[-1:] * (steps - len(curve)) for curve in curves]
    lines = [[(float(at), each.quality) for at, each in enumerate(curve, 1)] for curve in levelled]
    across = Axis(f"{step}s", _ticks(1, steps, finest=1), "{:g}".format)
    return Plot(f"Quality by {step}", across, up, lines)


def _by_cost(curves: Curves, up: Axis) -> Plot | None:
    """In dollars if every price is known, and otherwise in tokens."""
    dollars = [point.dollars for curve in curves for point in curve]
    priced = None not in dollars and any(dollars)
    lines = [
        [((each.dollars or 0) if priced else each.tokens, each.quality) for each in curve]
        for curve in curves
    ]
    if not (dearest := max(cost for line in lines for cost, _ in line)):
        return None
    if priced:
        across = Axis("dollars a task", _ticks(0, dearest), _dollars)
    else:
        across = Axis("tokens a task", _ticks(0, dearest, finest=1), _tokens)
    return Plot("Quality by cost", across, up, lines)


def _ticks(low: float, high: float, finest: float = 0) -> list[float]:
    """Round numbers that cover the whole range."""
    rough = max((high - low) / _MOST_STEPS, finest)
    power = 10 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough * 0.999)
    first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
    return [round(each * step, 12) for each in range(first, last + 1)]


def _dollars(value: float) -> str:
    return f"${value:.2f}" if value >= 0.1 else f"${value:.6f}".rstrip("0").rstrip(".")


def _tokens(value: float) -> str:
    return f"{value / 1000:g}k" if value >= 1000 else f"{value:g}"
