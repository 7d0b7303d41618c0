"""Which part of a chart each pixel belongs to."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backends._backend_agg import RendererAgg  # type: ignore[attr-defined]

from toolchains.boxes import Box, union
from toolchains.matplotlib.tracing.strokes import DrawCall
from toolchains.trace import MOST_PIXELS

_LEAST_COVER = 0.25
_LEAST_COVER_ON_GROUND = 0.08
_MOST_EFFORT = 50_000


class OwnerMap:
    """Repeats each stroke on a transparent canvas, where even white on white leaves a mark."""

    def __init__(self, canvas: Any, dpi: float, grounds: int) -> None:
        """The first `grounds` numbers are those of the background and the axes."""
        self._grounds = grounds
        self._canvas = np.asarray(canvas).view("<u4")[..., 0]
        self.height, self.width = self._canvas.shape
        self.whole: Box = 0, 0, self.width, self.height
        if self._canvas.size > MOST_PIXELS:
            raise ValueError("The picture is too large to trace.")
        self._spare, self._dpi = RendererAgg(self.width, self.height, dpi), dpi
        self._marks = np.asarray(self._spare).view("<u4")[..., 0]
        self.numbers = np.zeros(self._canvas.shape, np.uint16)
        """The number of the topmost part at each pixel."""
        self.boxes: dict[int, Box] = {}
        """Around each part's ink, whether or not that was covered later."""
        self._number, self._faintest = 0, 1.0
        self._pending: list[Box] = []

    @property
    def is_begun(self) -> bool:
        return self._number > 0

    def add(
        self, number: int, stroke: DrawCall, repeat: Callable[[Any], None]
    ) -> Callable[[], None]:
        """Call this before a stroke is made, and what it returns afterwards."""
        if number != self._number:
            self.flush()
        self._number = number
        self._faintest = min(self._faintest, *stroke.opacities or [0])
        self._pending.append(self._reach(stroke))
        if stroke.effort <= _MOST_EFFORT:
            return lambda: repeat(self._spare)
        before = self._canvas.copy()  # quicker than drawing it twice
        return lambda: np.putmask(self._marks, before != self._canvas, 0xFF000000)

    def flush(self) -> None:
        """Assigns the pixels of the spare canvas to the part that drew them, and clears it."""
        if not self._pending:
            return
        left, top, right, bottom = union(self._pending)
        left, top = max(0, math.floor(left)), max(0, math.floor(top))
        window = np.s_[top : max(0, math.ceil(bottom)), left : max(0, math.ceil(right))]
        marks, numbers = self._marks[window], self.numbers[window]
        # A hairline never covers a whole pixel. The highest byte of a mark is its opacity.
        full = min(255 * self._faintest, int(marks.max(initial=0)) >> 24)
        covered = marks >= max(1, int(full * _LEAST_COVER)) << 24
        rows, columns = np.flatnonzero(covered.any(axis=1)), np.flatnonzero(covered.any(axis=0))
        if len(rows):
            box = left + columns[0], top + rows[0], left + columns[-1] + 1, top + rows[-1] + 1
            self.boxes[self._number] = union([box, self.boxes.get(self._number, box)])
            if self._number > self._grounds:
                fringe = marks >= max(1, int(full * _LEAST_COVER_ON_GROUND)) << 24
                covered |= fringe & (numbers <= self._grounds)
            np.copyto(numbers, self._number, where=covered)
            marks[:] = 0
        self._pending, self._faintest = [], 1.0

    def downwards(self, extent: Box) -> Box:
        left, bottom, right, top = extent
        return left, self.height - top, right, self.height - bottom

    def _reach(self, stroke: DrawCall) -> Box:
        if not stroke.extent:
            return self.whole
        left, top, right, bottom = (
            stroke.extent if stroke.is_glyph else self.downwards(stroke.extent)
        )
        width = stroke.width * self._dpi / 72
        margin = 2 + width * max(3, width / 2)  # as far as Agg lets a sharp corner jut out
        return left - margin, top - margin, right + margin, bottom + margin
