"""Changes a chart's values, but only those that the target proves wrong.

Closer pixels prove nothing: other margins, limits or a colour map would be made up for by bending
the data. A change needs axes that match to the pixel, or the rest of its series as witnesses.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from paircoder.fit import panels, pixels
from paircoder.fit.calibration import calibrate
from paircoder.fit.descent import Descent
from paircoder.fit.panels import Mask
from paircoder.fit.polish import polished
from paircoder.fit.renderer import Studio
from paircoder.fit.slopes import Level
from paircoder.fit.tidy import tidy
from toolchains.editing.parameters import Setting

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
    knobs: list[int]
    is_colour: bool = False
    """Its values are drawn through a colour map."""
    suspects: list[int] = field(default_factory=list)


class DataSearch:
    def __init__(self, studio: Studio, setting: Setting) -> None:
        """`setting` has the style that fits best, and the draft's data."""
        self._studio, self._panel, self._start = studio, studio.panel, setting
        self._dials = {dial.knob: dial for dial in self._panel.dials}
        render, trace = studio.render(setting), studio.trace(setting)
        axes = panels.axes_in(trace, studio.size)
        self._is_exact = panels.have_same_axes(render, studio.target, axes)
        self._has_same_frames = panels.have_same_frames(render, studio.target, axes)
        side = max((min(each.size) for each in axes), default=min(studio.size))
        self._least = 0.5 if self._is_exact else max(3 * panels.reach(render), _LEAST_MOVE * side)
        self._aligned = copy.copy(studio)
        if not self._is_exact:
            self._aligned.target = panels.laid_over(render, studio.target, axes)
        self._series = self._all_series(panels.pictures_in(trace, studio.size))
        for each in self._series:
            each.suspects = self._astray(self._aligned, setting, each, self._is_exact)

    def doubtful_lines(self, setting: Setting) -> list[int]:
        """Those with values that seem wrong, where none was changed."""
        left = (s for s in self._series if not setting.changes[s.knobs].any())
        parts = {self._panel.knobs[knob].part for each in left for knob in each.suspects}
        return sorted(set(map(self._panel.line_of, parts)))

    def mended(self) -> Setting:
        series = [each for each in self._series if each.suspects and self._may_be_proven(each)]
        free = [knob for each in series for knob in each.suspects]
        # The least and the greatest value may set an automatic range, and then move all the others.
        ends = {pick(each.knobs, key=self._value) for each in series for pick in (min, max)}
        inner = [knob for knob in free if self._is_exact or knob not in ends]
        found = self._proven(self._aligned, self._descend(self._aligned, inner))
        if found is self._start and inner != free:
            found = self._proven(self._aligned, self._descend(self._aligned, free))
        if found is self._start and self._has_same_frames and not self._is_exact:
            # The range itself may be wrong because of a value.
            found = self._descend(self._studio, free)
            found = self._proven(self._studio, found) if self._matches(found) else self._start
        return found

    def _value(self, knob: int) -> float:
        return self._dials[knob].number.value

    def _all_series(self, pictures: Mask) -> list[_Series]:
        is_data, parts = self._panel.each("role") == "data", self._panel.each("part")
        lists = {at: np.flatnonzero(parts == at).tolist() for at in np.unique(parts[is_data])}
        # A few numbers cannot witness for one another.
        every = {at: _Series(each) for at, each in lists.items() if self._is_exact or len(each) > 2}
        for each in every.values():
            some = each.knobs[::2]
            near, far = self._touched(self._start, [some, some], [4, 8], by=0)
            # What moves touches other pixels when it moves further.
            stays = (near & far).sum() > 0.8 * far.sum()
            each.is_colour = bool(stays or (far & pictures).sum() >= 0.9 * far.sum() > 0)
        placed = [at for at, each in every.items() if not each.is_colour]
        found = [every[at] for at in calibrate(self._studio, self._start, placed)]
        # The rows of a heat map share one colour map.
        colours = [knob for each in every.values() if each.is_colour for knob in each.knobs]
        return found + [_Series(colours, is_colour=True)] * bool(colours)

    def _touched(
        self, setting: Setting, groups: Sequence[list[int]], steps: Sequence[float], by: int = _SEEN
    ) -> list[Mask]:
        base, unit = self._studio.render(setting), self._panel.each("unit")
        probes = (setting.turned(g, step * unit[g]) for g, step in zip(groups, steps, strict=True))
        renders = self._studio.render_all(probes)
        return [pixels.strength((base if e is None else e) - base) > by for e in renders]

    def _astray(self, studio: Studio, setting: Setting, series: _Series, exact: bool) -> list[int]:
        """The values that are not drawn where the target has them. Sound halves are skipped."""
        render = self._studio.render(setting)
        find = panels.other_colour if series.is_colour else panels.out_of_place
        wrong = find(render, studio.target, 0 if exact else panels.reach(render))
        groups, found = [series.knobs] * bool(wrong.any()), []
        while groups:
            steps = [12 if series.is_colour else _PROBE] * len(groups)
            tried, groups = zip(groups, self._touched(setting, groups, steps), strict=True), []
            for group, touched in tried:
                if (count := (touched & wrong).sum()) < _FEWEST_PIXELS:
                    continue
                if len(group) > 1:
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
                elif count > _ASTRAY * touched.sum():
                    found += group
        return found

    def _descend(self, studio: Studio, free: list[int]) -> Setting:
        """All suspects move at first, and then only those that had far to go."""
        if not free:
            return self._start
        setting = self._improved(studio, self._start, free, _GRAINS)
        moves = np.abs(setting.changes) / self._panel.each("unit")
        idle = [knob for knob in free if moves[knob] < self._least]
        if not (free := [knob for knob in free if knob not in idle]):
            return self._start
        setting = self._improved(studio, setting.turned(idle, -setting.changes[idle]), free, (4, 2))
        tidied = tidy(self._panel, setting, slack=0.15 if self._is_exact else 0.5, idle=0.3)
        setting = self._start.turned(free, tidied.changes[free])
        for knob in free:
            setting = polished(studio, setting, self._dials[knob])
        return setting

    def _may_be_proven(self, series: _Series) -> bool:
        """With a wrong point, its neighbours are suspects, and the ends of an automatic range."""
        is_mostly_right = len(series.suspects) <= max(5, len(series.knobs) / 2)
        return is_mostly_right or (self._is_exact and not series.is_colour)

    def _improved(
        self, studio: Studio, setting: Setting, free: list[int], grains: Sequence[int]
    ) -> Setting:
        descent = Descent(studio)
        descent.prober.free = np.isin(np.arange(len(self._panel.knobs)), free)
        for grain in grains:
            grid = pixels.within(studio.size, max(studio.size) / grain)
            setting = descent.improve(setting, Level(grid, studio.size, studio.size, 0.8))
        return setting

    def _matches(self, setting: Setting) -> bool:
        studio = self._studio
        axes = panels.axes_in(studio.trace(setting), studio.size)
        return panels.have_same_axes(studio.render(setting), studio.target, axes)

    def _proven(self, studio: Studio, setting: Setting) -> Setting:
        """Without the changes that lack proof. The rest must then hold without those."""
        changed = [each for each in self._series if setting.changes[each.knobs].any()]
        if not changed:
            return self._start
        is_exact, doubted = self._matches(setting), []
        for series in changed:
            astray = self._astray(studio, setting, series, is_exact)
            moved = [knob for knob in series.knobs if setting.changes[knob]]
            witnesses = [knob for knob in series.knobs if knob not in (*moved, *astray)]
            needs_witnesses = series.is_colour or not is_exact
            doubted += [
                knob
                for knob in moved
                if knob in astray
                or (needs_witnesses and not self._vouch(witnesses, knob, setting, series))
            ]
        if not doubted:
            return setting
        return self._proven(studio, setting.turned(doubted, -setting.changes[doubted]))

    def _vouch(self, witnesses: list[int], knob: int, setting: Setting, series: _Series) -> bool:
        """Most of the series is in place, and shows that the scale is right near this value."""
        values = set(map(self._value, witnesses))
        is_scale_shown = len(values) >= _FEWEST_SHADES or not series.is_colour
        if len(witnesses) < _WITNESSES * len(series.knobs) or not is_scale_shown:
            return False
        margin = 0 if series.is_colour else (max(values) - min(values)) / 2
        value = self._value(knob) + setting.changes[knob]
        return bool(min(values) - margin <= value <= max(values) + margin)
