"""The search for a chart. A render costs the same at any size, so all are at full size."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.overlay import shrunk_to
from paircoder.figures.pixels import grow
from paircoder.fit import panels, pixels
from paircoder.fit.calibration import calibrate
from paircoder.fit.colours import recolour
from paircoder.fit.data import DataSearch
from paircoder.fit.descent import Descent
from paircoder.fit.pixels import Pixels
from paircoder.fit.polish import helps, polished
from paircoder.fit.renderer import Renderer
from paircoder.fit.search import FitSearch
from paircoder.fit.slopes import Resolution
from paircoder.fit.tidy import tidy
from toolchains.editing.parameters import Variant

_GRAINS = (14, 5, 2)
_USUAL_DPI = (100, 150, 200, 300, 72, 120, 96)
"""The likeliest first."""
_CLEARLY_BETTER = 0.85
_MOST_LISTS_CHECKED = 8


class ChartSearch(FitSearch):
    seconds, settling, longest_side, can_move_all = 45, 0.3, 1200, False

    def __init__(self, renderer: Renderer, data: bool) -> None:
        super().__init__(renderer, data)
        if data:
            self.settling = 0.65

    def approach(self) -> Iterator[float]:
        renderer = self.renderer
        self._choose_figure_size()
        self.best = recolour(renderer, self.best, renderer.size, opaque_only=True)
        descent = self._descent()
        yield 0.15
        for index, grain in enumerate(_GRAINS):
            grid = shrunk_to(renderer.size, max(renderer.size) / grain)
            resolution = Resolution(grid, renderer.size, renderer.size, 0.8)
            for _ in range(2):
                start = self.best
                self.best = descent.improve(start, resolution)
                moves = np.abs(self.best.changes - start.changes) / self.space.each("unit")
                if moves.max(initial=0) < 2 * grain:  # its slopes still hold
                    break
            if index == 1:
                self._choose_figure_size()
                self.best = recolour(renderer, self.best, renderer.size, opaque_only=True)
            yield 0.4 + 0.2 * index

    def settle(self) -> None:
        renderer = self.renderer
        self.best = tidy(self.space, self.best, slack=0.15, idle=0.3)
        for index in self._changed():
            self.best = polished(renderer, self.best, self.space.bindings[index])
        changed = self._changed()
        kept = helps(renderer, self.best, changed)
        idle = [index for index, keep in zip(changed, kept, strict=True) if not keep]
        self.best = self.best.shifted(idle, -self.best.changes[idle])
        self.best = recolour(renderer, self.best, renderer.size, opaque_only=False)
        if self.data:
            self._fit_data()
        else:
            self._check_data()

    def fallbacks(self) -> Iterator[Variant]:
        is_data = self.space.each("role") == "data"
        yield self.best
        yield Variant(self.best.changes * is_data, self.best.colours)
        yield Variant(self.best.changes * ~is_data, self.best.colours)
        yield Variant(self.space.draft.changes, self.best.colours)

    def _descent(self) -> Descent:
        free = ~np.isin(self.space.each("role"), ["structure", "data"])
        groups = self.space.each("group")
        guessed = [at for at in np.unique(groups[free]) if not self.space.groups[at].is_calibrated]
        idle = {*guessed} - calibrate(self.renderer, self.best, guessed).keys()
        descent = Descent(self.renderer)
        descent.meter.free = free & ~np.isin(groups, list(idle))
        return descent

    def _changed(self) -> list[int]:
        is_changed = np.abs(self.best.changes) > 1e-9 * self.space.each("unit")
        return list(np.flatnonzero(is_changed & (self.space.each("role") != "structure")).tolist())

    def _choose_figure_size(self) -> None:
        """It sets how large all type and lines look. The target was saved at some usual dpi."""
        bindings = [binding for binding in self.space.bindings if binding.number.key == "figsize"]
        own = np.array([binding.number.value for binding in bindings], float)
        if len(bindings) != 2 or own.min() <= 0:
            return
        shape, parameters = np.array(self.renderer.full_size), [each.parameter for each in bindings]
        now = own + self.best.changes[parameters]
        sizes = [np.round(shape / dpi, 2) for dpi in (*_USUAL_DPI, *(shape / own))]
        near = [tuple(each) for each in sizes if ((own / 1.6 < each) & (each < own * 1.6)).all()]
        tried = dict.fromkeys([tuple(now), *near])
        trials = [self.best.shifted(parameters, np.array(each) - now) for each in tried]
        least = np.inf
        for trial, render in zip(trials, self.renderer.render_all(trials), strict=True):
            if (miss := self._rough_miss(render)) < _CLEARLY_BETTER * least:
                self.best, least = trial, miss

    def _rough_miss(self, render: Pixels | None) -> float:
        if render is None:
            return np.inf
        return float(np.abs(pixels.blurred(render - self.renderer.target, 1.5)).mean())

    def _fit_data(self) -> None:
        """After the style, so that no value makes up for what a margin or a limit could mend."""
        values = DataSearch(self.renderer, self.best)
        self.best = values.mended()
        if lines := values.doubtful_lines(self.best):
            self._doubt(lines, "It was left alone, since the picture does not prove it.")

    def _check_data(self) -> None:
        renderer, space = self.renderer, self.space
        wrong = panels.plainly_wrong(renderer.render(self.best), renderer.target)
        groups = np.unique(space.each("group")[space.each("role") == "data"]).tolist()
        changes = calibrate(renderer, self.best, groups[: _MOST_LISTS_CHECKED * bool(wrong.any())])
        near_wrong, lines = grow(wrong, 2), set()
        for group, change in changes.items():
            drawn = pixels.strength(change) > panels.OFF
            if drawn.any() and near_wrong[drawn].mean() > 0.1:
                lines.add(space.line_of(group))
        if lines:
            self._doubt(sorted(lines), "It was left alone.")

    def _doubt(self, lines: list[int], outcome: str) -> None:
        where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        self.notes.append(f"The data on {where} may differ from the target's. {outcome}")
