"""Measures, by rendering, what each parameter does to each pixel."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from paircoder.fit import pixels, reach
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Renderer
from toolchains.base import Size
from toolchains.editing.parameters import Variant, Vector

_VISIBLE = 1.5
_NOISE = 3
_MOST_PARAMETERS, _MOST_RENDERS = 1200, 72
"""At one resolution. The parameters with most to mend go first."""


@dataclass(frozen=True)
class Resolution:
    grid: Size
    """Pictures are compared at this size."""
    probe: Size
    check: Size
    """The sizes at which slopes are measured, and at which steps are judged."""
    blur: float
    """In cells of the grid."""


class SlopeMeter:
    def __init__(self, renderer: Renderer) -> None:
        space = renderer.space
        self.free = np.ones(len(space.parameters), bool)
        self.maps = reach.of_boxes([index.box for index in space.parameters])
        self._renderer, self._direction = renderer, 1
        self._has_failed = np.zeros(len(space.parameters), bool)

    def slopes(
        self, variant: Variant, resolution: Resolution, residual: Pixels
    ) -> tuple[NDArray[np.intp], sparse.csr_array]:
        """The parameters worth changing, and for each a row of what a unit does to the picture."""
        renderer, unit = self._renderer, self._renderer.space.each("unit")
        steps = self._steps(variant, max(renderer.size) / max(resolution.grid))
        margin = math.ceil(2 * reach.TILES / max(resolution.grid))
        groups = reach.apart(self.maps, self._at_fault(residual), margin)[:_MOST_RENDERS]
        probes = (variant.shifted(group, steps[group]) for group in groups)
        base = pixels.resized(renderer.render(variant, resolution.probe), resolution.grid)
        tile_of = reach.tile_of(base.shape)
        rows, cells, values = [np.empty(0, np.intp)], [np.empty(0, np.intp)], [np.empty((0, 3))]
        renders = renderer.render_all(probes, resolution.probe)
        for group, render in zip(groups, renders, strict=True):
            if render is None:  # the next resolution tries the other way
                self.free[group], self._has_failed[group] = ~self._has_failed[group], True
                continue
            change = pixels.resized(render, resolution.grid) - base
            soft, owner = pixels.blurred(change, resolution.blur), reach.nearest(self.maps, group)
            moved = np.flatnonzero(pixels.strength(soft) > _VISIBLE)
            rows.append(owner[tile_of[moved]])
            cells.append(moved)
            values.append(soft.reshape(-1, 3)[moved] * (unit[rows[-1]] / steps[rows[-1]])[:, None])
            self._locate(owner, np.unique(tile_of[pixels.strength(change).ravel() > _VISIBLE]))
            if not change.any():  # one that might act anywhere would cost a render each time
                self.free[group] = ~self.maps[group].all(axis=(1, 2))
        live, row = np.unique(np.concatenate(rows), return_inverse=True)
        columns = 3 * np.concatenate(cells)[:, None] + np.arange(3)
        entries = np.concatenate(values).ravel(), (row.repeat(3), columns.ravel())
        return live, sparse.csr_array(entries, shape=(len(live), base.size))

    def _steps(self, variant: Variant, grain: float) -> Vector:
        """About a cell, and each time the other way, so that no side is favoured."""
        unit, low, high, role = map(self._renderer.space.each, ("unit", "low", "high", "role"))
        self._direction *= -1
        steps = np.minimum(unit * np.where(role == "opacity", 1, grain), (high - low) / 4)
        ends = variant.changes + self._direction * steps
        return np.where((ends < low) | (ends > high), -steps, steps) * self._direction

    def _at_fault(self, residual: Pixels) -> list[int]:
        excess = np.maximum(pixels.strength(residual).ravel() - _NOISE, 0)
        tiles = np.bincount(reach.tile_of(residual.shape), excess, reach.TILES**2)
        faults = np.where(self.free, reach.totals(self.maps, tiles), 0)
        worst = np.argsort(-faults, kind="stable")[:_MOST_PARAMETERS]
        return [int(index) for index in worst if faults[index]]

    def _locate(self, owner: NDArray[np.intp], tiles: NDArray[np.intp]) -> None:
        self.maps[np.unique(owner[tiles])] = False
        self.maps[owner[tiles], tiles // reach.TILES, tiles % reach.TILES] = True
