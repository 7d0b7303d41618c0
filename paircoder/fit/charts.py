"""The search for what cannot be read off a chart's target, such as an opacity or a note's place.

A render costs the same at any size, so all are at full size.
"""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.overlay import shrunk_to
from paircoder.fit.calibration import calibrate
from paircoder.fit.colours import recolour
from paircoder.fit.descent import Descent
from paircoder.fit.polish import helps, polished
from paircoder.fit.search import FitSearch
from paircoder.fit.slopes import Resolution
from paircoder.fit.tidy import tidy

_GRAINS = (14, 5, 2)


class ChartSearch(FitSearch):
    seconds, settling, longest_side, can_move_all = 30, 0.3, 1200, False

    def approach(self) -> Iterator[float]:
        renderer = self.renderer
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
        return list(np.flatnonzero(is_changed).tolist())
