"""Changes a chart's values, but only those that the target proves wrong.

Closer pixels prove nothing: other margins, limits or a colour map would be made up for by bending
the data. A change needs axes that match to the pixel, or the rest of its series as witnesses.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from paircoder.figures.overlay import shrunk_to
from paircoder.figures.pixels import Mask
from paircoder.fit import panels, pixels
from paircoder.fit.calibration import calibrate
from paircoder.fit.descent import Descent
from paircoder.fit.polish import polished
from paircoder.fit.renderer import Renderer
from paircoder.fit.slopes import Resolution
from paircoder.fit.tidy import tidy
from toolchains.editing.parameters import Variant

_GRAINS = (32, 12, 4)
_PROBE = 3
"""Pixels by which a value is moved, to see where it is drawn."""
_SEEN = 6
_FEWEST_PIXELS = 12
_ASTRAY = 0.3
"""The share of a value's pixels that are wrong, when it is out of place."""
_LEAST_MOVE = 0.02
"""Of a panel's shorter side. Less may be left over from another layout."""
_WITNESSES = 2 / 3
_FEWEST_SHADES = 4
"""The ends of a colour map match under any norm."""


@dataclass
class _Series:
    parameters: list[int]
    is_colour: bool = False
    """Its values are drawn through a colour map."""
    suspects: list[int] = field(default_factory=list)


class DataSearch:
    def __init__(self, renderer: Renderer, variant: Variant) -> None:
        """`variant` has the style that fits best, and the draft's data."""
        self._renderer, self._space, self._start = renderer, renderer.space, variant
        self._bindings = {binding.parameter: binding for binding in self._space.bindings}
        render, trace = renderer.render(variant), renderer.trace(variant)
        axes = panels.axes_in(trace, renderer.size)
        self._is_exact = panels.have_same_axes(render, renderer.target, axes)
        self._has_same_frames = panels.have_same_frames(render, renderer.target, axes)
        side = max((min(each.size) for each in axes), default=min(renderer.size))
        self._least = 0.5 if self._is_exact else max(3 * panels.reach(render), _LEAST_MOVE * side)
        self._aligned = copy.copy(renderer)
        if not self._is_exact:
            self._aligned.target = panels.laid_over(render, renderer.target, axes)
        self._series = self._all_series(panels.pictures_in(trace, renderer.size))
        for each in self._series:
            each.suspects = self._astray(self._aligned, variant, each, self._is_exact)

    def doubtful_lines(self, variant: Variant) -> list[int]:
        """Those with values that seem wrong, where none was changed."""
        left = (s for s in self._series if not variant.changes[s.parameters].any())
        groups = {self._space.parameters[index].group for each in left for index in each.suspects}
        return sorted(set(map(self._space.line_of, groups)))

    def mended(self) -> Variant:
        series = [each for each in self._series if each.suspects and self._may_be_proven(each)]
        free = [index for each in series for index in each.suspects]
        # The least and the greatest value may set an automatic range, and then move all the others.
        ends = {pick(each.parameters, key=self._value) for each in series for pick in (min, max)}
        inner = [index for index in free if self._is_exact or index not in ends]
        found = self._proven(self._aligned, self._descend(self._aligned, inner))
        if found is self._start and inner != free:
            found = self._proven(self._aligned, self._descend(self._aligned, free))
        if found is self._start and self._has_same_frames and not self._is_exact:
            # The range itself may be wrong because of a value.
            found = self._descend(self._renderer, free)
            found = self._proven(self._renderer, found) if self._matches(found) else self._start
        return found

    def _value(self, index: int) -> float:
        return self._bindings[index].number.value

    def _all_series(self, pictures: Mask) -> list[_Series]:
        is_data, groups = self._space.each("role") == "data", self._space.each("group")
        lists = {at: np.flatnonzero(groups == at).tolist() for at in np.unique(groups[is_data])}
        # A few numbers cannot witness for one another.
        every = {at: _Series(each) for at, each in lists.items() if self._is_exact or len(each) > 2}
        for each in every.values():
            some = each.parameters[::2]
            near, far = self._touched(self._start, [some, some], [4, 8], by=0)
            # What moves touches other pixels when it moves further.
            stays = (near & far).sum() > 0.8 * far.sum()
            each.is_colour = bool(stays or (far & pictures).sum() >= 0.9 * far.sum() > 0)
        placed = [at for at, each in every.items() if not each.is_colour]
        found = [every[at] for at in calibrate(self._renderer, self._start, placed)]
        # The rows of a heat map share one colour map.
        colours = [index for each in every.values() if each.is_colour for index in each.parameters]
        return found + [_Series(colours, is_colour=True)] * bool(colours)

    def _touched(
        self, variant: Variant, groups: Sequence[list[int]], steps: Sequence[float], by: int = _SEEN
    ) -> list[Mask]:
        base, unit = self._renderer.render(variant), self._space.each("unit")
        probes = (variant.shifted(g, step * unit[g]) for g, step in zip(groups, steps, strict=True))
        renders = self._renderer.render_all(probes)
        return [pixels.strength((base if e is None else e) - base) > by for e in renders]

    def _astray(
        self, renderer: Renderer, variant: Variant, series: _Series, exact: bool
    ) -> list[int]:
        """The values that are not drawn where the target has them. Sound halves are skipped."""
        render = self._renderer.render(variant)
        find = panels.other_colour if series.is_colour else panels.out_of_place
        wrong = find(render, renderer.target, 0 if exact else panels.reach(render))
        groups, found = [series.parameters] * bool(wrong.any()), []
        while groups:
            steps = [12 if series.is_colour else _PROBE] * len(groups)
            tried, groups = zip(groups, self._touched(variant, groups, steps), strict=True), []
            for group, touched in tried:
                if (count := (touched & wrong).sum()) < _FEWEST_PIXELS:
                    continue
                if len(group) > 1:
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
                elif count > _ASTRAY * touched.sum():
                    found += group
        return found

    def _descend(self, renderer: Renderer, free: list[int]) -> Variant:
        """All suspects move at first, and then only those that had far to go."""
        if not free:
            return self._start
        variant = self._improved(renderer, self._start, free, _GRAINS)
        moves = np.abs(variant.changes) / self._space.each("unit")
        idle = [index for index in free if moves[index] < self._least]
        if not (free := [index for index in free if index not in idle]):
            return self._start
        variant = variant.shifted(idle, -variant.changes[idle])
        variant = self._improved(renderer, variant, free, (4, 2))
        tidied = tidy(self._space, variant, slack=0.15 if self._is_exact else 0.5, idle=0.3)
        variant = self._start.shifted(free, tidied.changes[free])
        for index in free:
            variant = polished(renderer, variant, self._bindings[index])
        return variant

    def _may_be_proven(self, series: _Series) -> bool:
        """With a wrong point, its neighbours are suspects, and the ends of an automatic range."""
        is_mostly_right = len(series.suspects) <= max(5, len(series.parameters) / 2)
        return is_mostly_right or (self._is_exact and not series.is_colour)

    def _improved(
        self, renderer: Renderer, variant: Variant, free: list[int], grains: Sequence[int]
    ) -> Variant:
        descent = Descent(renderer)
        descent.meter.free = np.isin(np.arange(len(self._space.parameters)), free)
        for grain in grains:
            grid = shrunk_to(renderer.size, max(renderer.size) / grain)
            variant = descent.improve(variant, Resolution(grid, renderer.size, renderer.size, 0.8))
        return variant

    def _matches(self, variant: Variant) -> bool:
        renderer = self._renderer
        axes = panels.axes_in(renderer.trace(variant), renderer.size)
        return panels.have_same_axes(renderer.render(variant), renderer.target, axes)

    def _proven(self, renderer: Renderer, variant: Variant) -> Variant:
        """Without the changes that lack proof. The rest must then hold without those."""
        changed = [each for each in self._series if variant.changes[each.parameters].any()]
        if not changed:
            return self._start
        is_exact, doubted = self._matches(variant), []
        for series in changed:
            astray = self._astray(renderer, variant, series, is_exact)
            moved = [index for index in series.parameters if variant.changes[index]]
            witnesses = [index for index in series.parameters if index not in (*moved, *astray)]
            needs_witnesses = series.is_colour or not is_exact
            doubted += [
                index
                for index in moved
                if index in astray
                or (needs_witnesses and not self._vouch(witnesses, index, variant, series))
            ]
        if not doubted:
            return variant
        return self._proven(renderer, variant.shifted(doubted, -variant.changes[doubted]))

    def _vouch(self, witnesses: list[int], index: int, variant: Variant, series: _Series) -> bool:
        """Most of the series is in place, and shows that the scale is right near this value."""
        values = set(map(self._value, witnesses))
        is_scale_shown = len(values) >= _FEWEST_SHADES or not series.is_colour
        if len(witnesses) < _WITNESSES * len(series.parameters) or not is_scale_shown:
            return False
        margin = 0 if series.is_colour else (max(values) - min(values)) / 2
        value = self._value(index) + variant.changes[index]
        return bool(min(values) - margin <= value <= max(values) + margin)
