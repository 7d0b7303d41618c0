"""The search for a chart. A render costs the same at any size, so all are at full size."""

from collections.abc import Iterator

import numpy as np

from paircoder.fit import pixels
from paircoder.fit.calibration import calibrate
from paircoder.fit.colours import repaint
from paircoder.fit.data import DataSearch
from paircoder.fit.descent import Descent
from paircoder.fit.pixels import Pixels
from paircoder.fit.polish import earned, polished
from paircoder.fit.renderer import Studio
from paircoder.fit.search import Search
from paircoder.fit.slopes import Level
from paircoder.fit.tidy import tidy
from toolchains.editing.parameters import Setting

_GRAINS = (14, 5, 2)
_USUAL_DPI = (100, 150, 200, 300, 72, 120, 96)
"""The likeliest first."""
_CLEARLY_BETTER = 0.85
_MOST_LISTS_CHECKED = 8
_OFF = 40
"""Levels by which a pixel is plainly wrong."""


class ChartSearch(Search):
    seconds, settling, longest_side, can_carry = 45, 0.3, 1200, False

    def __init__(self, studio: Studio, data: bool) -> None:
        super().__init__(studio, data)
        if data:
            self.settling = 0.65

    def approach(self) -> Iterator[float]:
        studio = self.studio
        self._choose_figure_size()
        self.best = repaint(studio, self.best, studio.size, opaque_only=True)
        descent = self._descent()
        yield 0.15
        for index, grain in enumerate(_GRAINS):
            grid = pixels.within(studio.size, max(studio.size) / grain)
            for _ in range(2):
                start = self.best
                self.best = descent.improve(start, Level(grid, studio.size, studio.size, 0.8))
                moves = np.abs(self.best.changes - start.changes) / self.panel.each("unit")
                if moves.max(initial=0) < 2 * grain:  # its slopes still hold
                    break
            if index == 1:
                self._choose_figure_size()
                self.best = repaint(studio, self.best, studio.size, opaque_only=True)
            yield 0.4 + 0.2 * index

    def settle(self) -> None:
        studio = self.studio
        self.best = tidy(self.panel, self.best, slack=0.15, idle=0.3)
        for knob in self._turned():
            self.best = polished(studio, self.best, self.panel.dials[knob])
        turned = self._turned()
        kept = earned(studio, self.best, turned)
        idle = [knob for knob, keep in zip(turned, kept, strict=True) if not keep]
        self.best = self.best.turned(idle, -self.best.changes[idle])
        self.best = repaint(studio, self.best, studio.size, opaque_only=False)
        if self.data:
            self._fit_data()
        else:
            self._check_data()

    def fallbacks(self) -> Iterator[Setting]:
        is_data = self.panel.each("role") == "data"
        yield self.best
        yield Setting(self.best.changes * is_data, self.best.colours)
        yield Setting(self.best.changes * ~is_data, self.best.colours)
        yield Setting(self.panel.draft.changes, self.best.colours)

    def _descent(self) -> Descent:
        free = ~np.isin(self.panel.each("role"), ["structure", "data"])
        parts = self.panel.each("part")
        guessed = [at for at in np.unique(parts[free]) if not self.panel.parts[at].is_calibrated]
        idle = {*guessed} - calibrate(self.studio, self.best, guessed).keys()
        descent = Descent(self.studio)
        descent.prober.free = free & ~np.isin(parts, list(idle))
        return descent

    def _turned(self) -> list[int]:
        turned = np.flatnonzero(np.abs(self.best.changes) > 1e-9 * self.panel.each("unit")).tolist()
        return [knob for knob in turned if self.panel.knobs[knob].role != "structure"]

    def _choose_figure_size(self) -> None:
        """It sets how large all type and lines look. The target was saved at some usual dpi."""
        dials = [dial for dial in self.panel.dials if dial.number.key == "figsize"]
        own = np.array([dial.number.value for dial in dials], float)
        if len(dials) != 2 or own.min() <= 0:
            return
        shape, knobs = np.array(self.studio.full_size), [dial.knob for dial in dials]
        now = own + self.best.changes[knobs]
        sizes = [np.round(shape / dpi, 2) for dpi in (*_USUAL_DPI, *(shape / own))]
        near = [tuple(each) for each in sizes if ((own / 1.6 < each) & (each < own * 1.6)).all()]
        tried = dict.fromkeys([tuple(now), *near])
        trials = [self.best.turned(knobs, np.array(each) - now) for each in tried]
        least = np.inf
        for trial, render in zip(trials, self.studio.render_all(trials), strict=True):
            if (miss := self._rough_miss(render)) < _CLEARLY_BETTER * least:
                self.best, least = trial, miss

    def _rough_miss(self, render: Pixels | None) -> float:
        if render is None:
            return np.inf
        return float(np.abs(pixels.blurred(render - self.studio.target, 1.5)).mean())

    def _fit_data(self) -> None:
        """After the style, so that no value makes up for what a margin or a limit could mend."""
        values = DataSearch(self.studio, self.best)
        self.best = values.mended()
        if lines := values.doubtful_lines(self.best):
            self._doubt(lines, "It was left alone, since the picture does not prove it.")

    def _check_data(self) -> None:
        studio, panel = self.studio, self.panel
        wrong = pixels.strength(pixels.blurred(studio.render(self.best) - studio.target, 1)) > _OFF
        parts = np.unique(panel.each("part")[panel.each("role") == "data"]).tolist()
        changes = calibrate(studio, self.best, parts[: _MOST_LISTS_CHECKED * bool(wrong.any())])
        near_wrong, lines = pixels.grown(wrong, 2), set()
        for part, change in changes.items():
            drawn = pixels.strength(change) > _OFF
            if drawn.any() and near_wrong[drawn].mean() > 0.1:
                lines.add(panel.line_of(part))
        if lines:
            self._doubt(sorted(lines), "It was left alone.")

    def _doubt(self, lines: list[int], outcome: str) -> None:
        where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        self.notes.append(f"The data on {where} may differ from the target's. {outcome}")
