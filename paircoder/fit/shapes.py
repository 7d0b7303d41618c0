"""The search for an SVG: from small renders to large ones."""

from collections.abc import Iterator

import numpy as np

from paircoder.fit import pixels
from paircoder.fit.colours import repaint
from paircoder.fit.descent import Descent
from paircoder.fit.guards import misfits
from paircoder.fit.renderer import Studio
from paircoder.fit.rounding import rerounded
from paircoder.fit.search import Search
from paircoder.fit.slopes import Level
from paircoder.fit.tidy import tidy
from toolchains.base import Size
from toolchains.editing.parameters import MOST_KNOBS, Setting

# The side at which slopes are measured, that at which steps are judged, and the blur.
_ROUGH = ((32, 128, 0.9), (64, 128, 0.9), (64, 128, 0.7), (128, 256, 0.8))
_FINE = ((128, 256, 0.7), (256, 768, 0.6), (768, 768, 0.6))
_SLACK, _IDLE = 0.06, 0.1
"""For tidying, in pixels of a picture of 512 or fewer."""
_MANY_KNOBS, _CLOSE = 400, 2
_SHORT_REIN = 0.02
"""Of the picture's side: how far a shape may still move once it has tried to cheat."""
_NOTES = {
    "spurious": "seems to have no counterpart in the target. It was left in place",
    "inflated": "was kept from spreading. A shape may be missing beside it",
}


class ShapeSearch(Search):
    seconds, settling, longest_side, can_carry = 14, 0.1, 768, True

    def __init__(self, studio: Studio, data: bool) -> None:
        super().__init__(studio, data)
        self._descent, self._is_vetted = Descent(studio), False

    def approach(self) -> Iterator[float]:
        if len(self.panel.knobs) >= MOST_KNOBS:
            self.notes.append(f"Only the first {MOST_KNOBS:,} numbers were looked at.")
        self._repaint(256, opaque_only=True)
        yield 0.05
        if not (is_tracing := self._is_tracing()):
            yield from self._approach_roughly()
        for index, level in enumerate(_FINE[is_tracing:]):
            self._improve(*level)
            yield 0.6 + 0.15 * index
        self._repaint(self.longest_side, opaque_only=False)

    def _approach_roughly(self) -> Iterator[float]:
        for index, level in enumerate(_ROUGH):
            self._improve(*level)
            yield 0.1 * (index + 1)
        has_misfits = self._take_back_misfits()  # or one would take the colour that it spread over
        self._repaint(256, opaque_only=False)
        if has_misfits:
            for level in _ROUGH[1:]:  # their neighbours had made way for them
                self._improve(*level)

    def settle(self) -> None:
        panel, scale = self.panel, max(1, max(self.studio.size) / 512)
        # When time runs out, `best` can date from before a shape was reined in.
        changes = np.clip(self.best.changes, panel.each("low"), panel.each("high"))
        exact, slack = Setting(changes, self.best.colours), _SLACK * scale
        self.best = tidy(panel, exact, slack, _IDLE * scale)
        if not self._is_vetted and self._take_back_misfits():
            return
        for better in rerounded(self.studio, exact, self.best, self._descent.prober.maps, slack):
            self.best = better

    def _is_tracing(self) -> bool:
        """So many numbers that are so close already would gain nothing from small renders."""
        if len(self.panel.knobs) < _MANY_KNOBS:
            return False
        pair = self.studio.render(self.best, self._at(256)), self.studio.target
        return pixels.error(*(pixels.resized(each, self._at(32)) for each in pair)) < _CLOSE

    def _improve(self, probe: int, check: int, blur: float) -> None:
        level = Level(self._at(probe), self._at(probe), self._at(check), blur)
        self.best = self._descent.improve(self.best, level)

    def _repaint(self, side: int, opaque_only: bool) -> None:
        self.best = repaint(self.studio, self.best, self._at(side), opaque_only)

    def _take_back_misfits(self) -> bool:
        found, self._is_vetted = misfits(self.studio, self.best, self._at(128)), True
        for index, misfit in sorted(found.items()):
            part, knobs = self.panel.parts[index], self.panel.each("part") == index
            changes = np.where(knobs, self.panel.start.changes, self.best.changes)
            self.best = Setting(changes, self.best.colours)
            self._descent.rein_in(
                knobs, (misfit != "spurious") * _SHORT_REIN * max(self.studio.size)
            )
            if misfit in _NOTES:
                self.notes.append(
                    f"Line {self.panel.line_of(index)}: {part.name} {_NOTES[misfit]}."
                )
        return bool(found)

    def _at(self, side: int) -> Size:
        return pixels.within(self.studio.size, side)
