"""Reads an axis's scale off its tick labels, as a person would."""

import ast
import math
import re
from dataclasses import dataclass

from toolchains.editing.control import rounded
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called
from toolchains.trace import Element

_MOST_CATEGORIES = 30
_RELABELLING = ("set_major_formatter", "boxplot")
_POWER = re.compile(r"\$\\mathdefault\{(?:([1-9](?:\.\d+)?)\\times)?(2|10)\^\{(-?\d{1,2})\}\}\$")
_NUMBER = re.compile(r"-?\d{1,14}(\.\d+)?")


@dataclass(frozen=True)
class Scale:
    origin: float
    slope: float
    """The change for each pixel in the value, or in its logarithm."""
    is_log: bool = False
    spacing: float | None = None
    """The distance between ticks, if their labels are plain numbers."""

    def value(self, pixel: float) -> float:
        level = self.origin + self.slope * pixel
        return 10 ** min(level, 300) if self.is_log else level

    def reading(self, pixel: float) -> float:
        return rounded(self.value(pixel), self.precision(self.value(pixel)))

    def moved(self, value: float, pixels: float) -> float:
        shift = self.slope * pixels
        return value * 10 ** min(shift, 300) if self.is_log else value + shift

    def precision(self, value: float) -> float:
        return abs(self.moved(value, 0.5) - value)


def is_flat(chart: Chart, axes: int | None) -> bool:
    """Neither polar nor three-dimensional."""
    if axes is None or chart.elements[axes].role in ("colour bar", "secondary axis"):
        return False
    return chart.elements[axes].projection == "flat"


def edges(axes: Element, letter: str) -> tuple[float, float]:
    """The pixels of the axis's first and second limit."""
    left, top, right, bottom = axes.box
    return (left, right) if letter == "x" else (bottom, top)


def axis_scale(chart: Chart, axes: int | None, letter: str) -> Scale | None:
    if axes is None or not is_flat(chart, axes):
        return None
    labels = chart.children(axes, "tick label", letter) or _of_sharing_axes(chart, axes, letter)
    powers = [(each, _POWER.fullmatch(each.text)) for each in labels]
    logs = [
        (e, math.log10(float(p[1] or 1)) + float(p[3]) * math.log10(int(p[2])))
        for e, p in powers
        if p
    ]
    values = logs or [*zip(labels, _values(chart, labels, letter), strict=False)]
    marks = sorted((_place(chart, each, letter), value) for each, value in values)
    if len(marks) < 2 or marks[0][0] == marks[-1][0] or marks[0][1] == marks[-1][1]:
        return None
    slope = (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])
    origin = marks[0][1] - slope * marks[0][0]
    if any(abs((value - origin) / slope - pixel) > 3 for pixel, value in marks):
        return None
    is_plain = not logs and all(_reads(each) == value for each, value in values)
    return Scale(origin, slope, bool(logs), abs(marks[1][1] - marks[0][1]) if is_plain else None)


def _of_sharing_axes(chart: Chart, axes: int, letter: str) -> list[Element]:
    """A twin, or a panel of a shared grid, has no labels of its own."""
    own = chart.elements[axes]
    if own.role != "twin axes" and not chart.whole.constant(f"share{letter}"):
        return []
    aligned = (
        i
        for i, e in enumerate(chart.elements)
        if e.kind == "axes" and edges(e, letter) == edges(own, letter)
    )
    return next(filter(None, (chart.children(each, "tick label", letter) for each in aligned)), [])


def _place(chart: Chart, label: Element, letter: str) -> float:
    """The pixel of a label's tick mark, or else of the label's middle."""
    side = "xy".index(letter)
    first, last = label.box[side], label.box[side + 2]
    marks = (e for e in chart.children(label.parent, "tick marks", letter) if not e.minor)
    beside = [p[side] for each in marks for p in each.points if first - 3 <= p[side] <= last + 3]
    middle = (first + last) / 2
    return min(beside, key=lambda each: abs(each - middle), default=middle)


def _reads(label: Element) -> float | None:
    words = label.text.replace("−", "-")
    return float(words) if _NUMBER.fullmatch(words) else None


def categories(chart: Chart, labels: list[Element]) -> list[str]:
    """The labels, if the ticks are 0, 1, 2… and each has a name. Otherwise empty."""
    if not _are_names(chart, labels) or len(labels) > _MOST_CATEGORIES:
        return []
    listed = chart.panel(labels[0].parent).tick_lists(labels[0].axis or "x")
    is_whole = [each.ordinal for each in labels] == [*range(len(labels))]
    return [each.text for each in labels] if is_whole and not listed.calls else []


def _are_names(chart: Chart, labels: list[Element]) -> bool:
    call = chart.call(labels[0]) if labels else None
    if not call or called(call) in _RELABELLING:
        return False
    if kind := pandas_kind(call):
        return kind == ("bar" if labels[0].axis == "x" else "barh")
    words = {each.value for each in chart.script.parents if isinstance(each, ast.Constant)}
    has_digits = any(re.search(r"\d", each.text) for each in labels)
    is_worded = called(call) in ("bar", "barh") and not has_digits
    return is_worded or all(each.text in words for each in labels)


def _values(chart: Chart, labels: list[Element], letter: str) -> list[float]:
    """The ticks' values. Empty if a label may differ from its value, as a date or `5%` does."""
    if not labels or chart.children(labels[0].parent, "offset", letter):
        return []
    places = [each.ordinal or 0 for each in labels]
    fixed = chart.panel(labels[0].parent).tick_lists(letter)
    if fixed.argument("labels"):
        ticks = fixed.argument("ticks")
        given = [*map(fixed.values.constant, (fixed.values.items(ticks) if ticks else None) or ())]
        is_known = max(places) < len(given) and all(type(each) in (int, float) for each in given)
        return [given[each] for each in places] if is_known else []
    if _are_names(chart, labels):
        return [*places]
    call, numbers = chart.call(labels[0]), [*map(_reads, labels)]
    is_formatted = call and called(call) in _RELABELLING
    return [] if None in numbers or is_formatted else [each or 0 for each in numbers]
