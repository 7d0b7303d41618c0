"""Whether two rounds of a chart plot the same numbers, whatever they look like."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from paircoder.verify.revising.drawn import Drawn
from toolchains.trace import MOST_SERIES, Element, Series

_NUMBER = re.compile(r"[-−+$]*[\d.,]+\S*|\$\\mathdefault.*")
_UNREAD_SHAPES = ("contours", "violin", "arrows")
_LONGEST_GUIDE = 5


@dataclass(frozen=True)
class DataChange:
    how: Literal["changed", "gone", "added"]
    name: str
    element: Element
    detail: str = ""

    @property
    def sentence(self) -> str:
        ending = {"changed": "have changed", "gone": "are no longer plotted", "added": "are new"}
        return f"The values of the {self.name} {ending[self.how]}{self.detail}."


@dataclass(frozen=True, eq=False)
class _Plotted:
    series: Series
    element: Element
    values: tuple[float, ...]
    """Rounded, and in the order in which they stand."""
    ticks: tuple[tuple[str, ...], ...]
    """The words along each axis of its panel that has words and not numbers."""

    @property
    def is_whole(self) -> bool:
        return self.series.count <= len(self.values)

    @property
    def is_placed_by_data(self) -> bool:
        """Bars and categories may be spaced or sorted afresh, and are still the same data."""
        has_categories = self.categories or self.series.positions or self.series.heights
        return self.element.kind in ("line", "markers") and not has_categories

    @property
    def categories(self) -> tuple[str, ...]:
        return next((each for each in self.ticks if len(each) == len(self.values)), ())


def data_changes(old: Drawn, new: Drawn, unsteady: Collection[str] = ()) -> list[DataChange]:
    """`unsteady` names the series that differ from one run to the next."""
    befores, afters = (
        [p for p in _plotted(e) if p.series.name not in unsteady] for e in (old, new)
    )
    labels = {each.series.label for each in befores} & {each.series.label for each in afters}
    everything = _pool(befores)
    for before in list(befores):
        rivals = (each for each in afters if not _are_swapped(before, each, labels))
        if same := next((each for each in rivals if _is_same(before, each)), None):
            befores.remove(before)
            afters.remove(same)
    regrouped = _regrouped(befores, afters)
    befores, afters = ([e for e in each if e not in regrouped] for each in (befores, afters))
    changes = []
    for before in befores:
        rivals = (each for each in afters if not _are_swapped(before, each, labels))
        if after := _successor(before, rivals):
            afters.remove(after)
            changes.append(
                DataChange("changed", after.series.name, after.element, _how(before, after))
            )
        else:
            changes.append(DataChange("gone", before.series.name, before.element))
    # A point that is marked again, or a leader from a label, is nothing new.
    added = (each for each in afters if len(each.values) > 2 and set(each.values) - set(everything))
    return [*changes, *(DataChange("added", each.series.name, each.element) for each in added)]


def is_all_read(drawn: Drawn) -> bool:
    unread = (
        e
        for e in drawn.trace.elements
        if e.projection == "3d" or e.shape in _UNREAD_SHAPES or e.role in ("crowd", "rest")
    )
    return len(drawn.trace.series) < MOST_SERIES and not any(unread)


def _plotted(drawn: Drawn) -> list[_Plotted]:
    found = []
    for series in drawn.trace.series:
        element = drawn.trace.elements[series.element]
        if _is_guide(series, element):
            continue
        rows = (drawn.ticks.get((drawn.panel_of(element), axis), []) for axis in "xy")
        words = [tuple(each.text for each in row) for row in rows]
        ticks = tuple(row for row in words if not all(map(_NUMBER.fullmatch, row)))
        places = series.places or range(len(series.values))
        placed = sorted(zip(places, series.values, strict=True), key=lambda each: each[0])
        found.append(_Plotted(series, element, tuple(float(f"{v:.7g}") for _, v in placed), ticks))
    return found


def _is_guide(series: Series, element: Element) -> bool:
    """A rule or a bracket: a short line, no part of which slants."""
    if element.shape != "line" or not 1 < len(series.places) <= _LONGEST_GUIDE or series.label:
        return False
    points = zip(series.places, series.values, strict=True)
    return all(one[0] == other[0] or one[1] == other[1] for one, other in pairwise(points))


def _regrouped(befores: Sequence[_Plotted], afters: Sequence[_Plotted]) -> set[_Plotted]:
    """Those that hold the same values in more calls or fewer, as when one bar gets its own."""
    found: set[_Plotted] = set()
    for kind in {each.element.kind for each in befores}:
        was, now = ([e for e in each if e.element.kind == kind] for each in (befores, afters))
        is_whole = all(each.is_whole for each in (*was, *now))
        if len(was) != len(now) and is_whole and _pool(was) == _pool(now):
            found |= {*was, *now}
    return found


def _are_swapped(before: _Plotted, after: _Plotted, lasting: Collection[str]) -> bool:
    """A series may be renamed, but a label that both rounds have must keep its own values."""
    one, other = before.series.label, after.series.label
    return bool(one and other) and one != other and (one in lasting or other in lasting)


def _is_same(before: _Plotted, after: _Plotted) -> bool:
    has_same_points = before.series.digest == after.series.digest != ""
    if before.is_placed_by_data and after.is_placed_by_data:
        return has_same_points
    is_whole = before.is_whole and after.is_whole
    if not (has_same_points or (is_whole and sorted(before.values) == sorted(after.values))):
        return False
    if before.categories and sorted(before.categories) == sorted(after.categories):
        was, now = (sorted(zip(e.categories, e.values, strict=True)) for e in (before, after))
        # The values of markers may be their sizes.
        is_unmoved = has_same_points and before.ticks == after.ticks
        return was == now or (is_unmoved and before.element.kind == "markers")
    # Values that change places while their ticks stay now stand for something else.
    is_shuffled = is_whole and before.element.kind == "bar" and before.values != after.values
    return not (is_shuffled and before.ticks == after.ticks)


def _successor(before: _Plotted, afters: Iterable[_Plotted]) -> _Plotted | None:
    def likeness(each: _Plotted) -> tuple[bool, ...]:
        is_namesake = each.series.label == before.series.label != ""
        is_alike = each.element.kind == before.element.kind
        return is_namesake, each.series.name == before.series.name, is_alike

    return max((each for each in afters if any(likeness(each))), key=likeness, default=None)


def _how(before: _Plotted, after: _Plotted) -> str:
    if before.series.count and before.series.count != after.series.count:
        return f": there were {before.series.count:,}, and there are {after.series.count:,}"
    differing = [
        pair for pair in zip(before.values, after.values, strict=False) if pair[0] != pair[1]
    ]
    if not differing:
        return ""
    more = f", and {len(differing) - 1:,} more differ" * (len(differing) > 1 and before.is_whole)
    return f": {differing[0][0]:.7g} is now {differing[0][1]:.7g}{more}"


def _pool(plotted: Iterable[_Plotted]) -> Counter[float]:
    return Counter(value for each in plotted for value in each.values)
