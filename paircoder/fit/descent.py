"""Levenberg-Marquardt on the blurred difference between render and target."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from paircoder.fit import pixels, reach
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Renderer
from paircoder.fit.slopes import Resolution, SlopeMeter
from toolchains.editing.parameters import FIXED, Variant, Vector

_SOFT = 8
"""Levels of error below which the loss is square. Above, it is linear, so outliers do not pull."""
_STIFFNESS = 0.0008
_OVERSHOOT = 1.5
"""Steps on such a loss fall short."""
_STEPS, _FAILURES, _LEAST_GAIN = 5, 2, 0.01


class Descent:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer, self._space, self.meter = renderer, renderer.space, SlopeMeter(renderer)
        self._unit, self._start = self._space.each("unit"), self._space.each("start")
        self._springs = _springs(self._space.each("follows").astype(np.intp))

    def restrict(self, parameters: NDArray[np.bool_], to: float) -> None:
        """No more than this many pixels from where they set out."""
        for index in np.flatnonzero(parameters):
            parameter = self._space.parameters[index]
            parameter.low = max(parameter.low, parameter.start - to * parameter.unit)
            parameter.high = min(parameter.high, parameter.start + to * parameter.unit)
            self.meter.maps[index] |= reach.of_boxes([parameter.box])[0]
            self.meter.free[index] &= parameter.low < parameter.high

    def improve(self, variant: Variant, resolution: Resolution) -> Variant:
        """A few steps along one measurement of the slopes."""
        renderer, grain = self._renderer, max(self._renderer.size) / max(resolution.grid)
        wanted = pixels.resized(renderer.target, resolution.grid)

        def miss(render: Pixels) -> Pixels:
            return pixels.blurred(pixels.resized(render, resolution.grid) - wanted, resolution.blur)

        residual = miss(renderer.render(variant, resolution.check))
        parameters, slopes = self.meter.slopes(variant, resolution, residual)
        cells = np.unique(slopes.indices)
        slopes, springs = slopes[:, cells], self._springs[parameters]
        damping, failures = np.full(len(parameters), 0.05), 0
        for _ in range(_STEPS if len(parameters) else 0):
            misses = residual.ravel()[cells]
            costs = np.hypot(misses, _SOFT)
            normal = (slopes * (1 / costs)).tocsr() @ slopes.T
            typical = float(np.median(normal.diagonal()))
            stiffness = _STIFFNESS * typical * grain**1.5
            strain = springs @ self._moves(variant)
            pull = slopes @ (misses / costs) + stiffness * strain
            damper = sparse.diags_array(damping * (normal.diagonal() + 0.3 * typical))
            step = spsolve((normal + stiffness * springs[:, parameters] + damper).tocsc(), -pull)
            step = np.clip(_OVERSHOOT * step, -2 * grain, 2 * grain)
            trial = self._stepped(variant, parameters, step)
            (render,) = renderer.render_all([trial], resolution.check)
            if render is None:
                damping *= 6
                continue
            after = miss(render)
            gain = self._loss(residual, variant, stiffness) - self._loss(after, trial, stiffness)
            # Each parameter is damped by what became of its own pixels.
            worse = abs(slopes) @ (np.hypot(after.ravel()[cells], _SOFT) - costs) > 0
            damping = np.maximum(damping * np.where(worse, 4, 1 / 3 if gain > 0 else 2), 0.003)
            if gain > 0:
                renderer.keep(trial, render)
                variant, residual = trial, after
            failures += gain <= 0
            if failures == _FAILURES or 0 < gain < _LEAST_GAIN * (costs - _SOFT).sum():
                break
        return variant

    def _moves(self, variant: Variant) -> Vector:
        return (variant.changes - self._start) / self._unit

    def _loss(self, residual: Pixels, variant: Variant, stiffness: float) -> float:
        moves = self._moves(variant)
        strain = float(moves @ (self._springs @ moves))
        return float(np.sqrt(residual**2 + _SOFT**2).sum(dtype=float)) + stiffness / 2 * strain

    def _stepped(self, variant: Variant, parameters: NDArray[np.intp], step: Vector) -> Variant:
        now, (low, high) = variant.changes[parameters], map(self._space.each, ("low", "high"))
        ends = now + np.nan_to_num(step) * self._unit[parameters]
        return variant.shifted(parameters, np.clip(ends, low[parameters], high[parameters]) - now)


def _springs(follows: NDArray[np.intp]) -> sparse.csr_array:
    """Each is held lightly to the draft, and firmly to its neighbours along an outline."""
    identity = sparse.eye_array(len(follows), format="csr")
    linked = np.flatnonzero(follows != FIXED)
    stretch = identity[linked] - identity[follows[linked]]
    return sparse.csr_array(0.1 * identity + stretch.T @ stretch)
