"""The search for an SVG: from small renders to large ones."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.overlay import shrunk_to
from paircoder.fit import pixels
from paircoder.fit.colours import recolour
from paircoder.fit.descent import Descent
from paircoder.fit.guards import misfits
from paircoder.fit.renderer import Renderer
from paircoder.fit.rounding import rerounded
from paircoder.fit.search import FitSearch
from paircoder.fit.slopes import Resolution
from paircoder.fit.tidy import tidy
from toolchains.base import Size
from toolchains.editing.parameters import MOST_PARAMETERS, Variant

# The side at which slopes are measured, that at which steps are judged, and the blur.
_ROUGH = ((32, 128, 0.9), (64, 128, 0.9), (64, 128, 0.7), (128, 256, 0.8))
_FINE = ((128, 256, 0.7), (256, 768, 0.6), (768, 768, 0.6))
_SLACK, _IDLE = 0.06, 0.1
"""For tidying, in pixels of a picture of 512 or fewer."""
_MANY_PARAMETERS, _CLOSE = 400, 2
_RESTRICTED_TRAVEL = 0.02
"""Of the picture's side: how far a shape may still move once it has tried to cheat."""
_NOTES = {
    "spurious": "seems to have no counterpart in the target. It was left in place",
    "inflated": "was kept from spreading. A shape may be missing beside it",
}


class ShapeSearch(FitSearch):
    seconds, settling, longest_side, can_move_all = 14, 0.1, 768, True

    def __init__(self, renderer: Renderer) -> None:
        super().__init__(renderer)
        self._descent, self._has_checked_misfits = Descent(renderer), False

    def approach(self) -> Iterator[float]:
        if len(self.space.parameters) >= MOST_PARAMETERS:
            self.notes.append(f"Only the first {MOST_PARAMETERS:,} numbers were looked at.")
        self._recolour(256, opaque_only=True)
        yield 0.05
        if not (is_tracing := self._is_tracing()):
            yield from self._approach_roughly()
        for index, level in enumerate(_FINE[is_tracing:]):
            self._improve(*level)
            yield 0.6 + 0.15 * index
        self._recolour(self.longest_side, opaque_only=False)

    def _approach_roughly(self) -> Iterator[float]:
        for index, level in enumerate(_ROUGH):
            self._improve(*level)
            yield 0.1 * (index + 1)
        has_misfits = self._take_back_misfits()  # or one would take the colour that it spread over
        self._recolour(256, opaque_only=False)
        if has_misfits:
            for level in _ROUGH[1:]:  # their neighbours had made way for them
                self._improve(*level)

    def settle(self) -> None:
        space, scale = self.space, max(1, max(self.renderer.size) / 512)
        # When time runs out, `best` can date from before a shape was reined in.
        changes = np.clip(self.best.changes, space.each("low"), space.each("high"))
        exact, slack = Variant(changes, self.best.colours), _SLACK * scale
        self.best = tidy(space, exact, slack, _IDLE * scale)
        if not self._has_checked_misfits and self._take_back_misfits():
            return
        for better in rerounded(self.renderer, exact, self.best, self._descent.meter.maps, slack):
            self.best = better

    def _is_tracing(self) -> bool:
        """So many numbers that are so close already would gain nothing from small renders."""
        if len(self.space.parameters) < _MANY_PARAMETERS:
            return False
        pair = self.renderer.render(self.best, self._at(256)), self.renderer.target
        return pixels.error(*(pixels.resized(each, self._at(32)) for each in pair)) < _CLOSE

    def _improve(self, probe: int, check: int, blur: float) -> None:
        level = Resolution(self._at(probe), self._at(probe), self._at(check), blur)
        self.best = self._descent.improve(self.best, level)

    def _recolour(self, side: int, opaque_only: bool) -> None:
        self.best = recolour(self.renderer, self.best, self._at(side), opaque_only)

    def _take_back_misfits(self) -> bool:
        found, self._has_checked_misfits = misfits(self.renderer, self.best, self._at(128)), True
        for index, misfit in sorted(found.items()):
            group, parameters = self.space.groups[index], self.space.each("group") == index
            changes = np.where(parameters, self.space.start.changes, self.best.changes)
            self.best = Variant(changes, self.best.colours)
            self._descent.restrict(
                parameters, (misfit != "spurious") * _RESTRICTED_TRAVEL * max(self.renderer.size)
            )
            if misfit in _NOTES:
                self.notes.append(
                    f"Line {self.space.line_of(index)}: {group.name} {_NOTES[misfit]}."
                )
        return bool(found)

    def _at(self, side: int) -> Size:
        return shrunk_to(self.renderer.size, side)
