"""Levenberg-Marquardt on the blurred difference between render and target."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from paircoder.fit import pixels, reach
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Studio
from paircoder.fit.slopes import Level, Prober
from toolchains.editing.parameters import FIXED, Setting, Vector

_SOFT = 8
"""Levels of error below which the loss is square. Above, it is linear, so outliers do not pull."""
_STIFFNESS = 0.0008
_OVERSHOOT = 1.5
"""Steps on such a loss fall short."""
_STEPS, _FAILURES, _LEAST_GAIN = 5, 2, 0.01


class Descent:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._panel, self.prober = studio, studio.panel, Prober(studio)
        self._unit, self._start = self._panel.each("unit"), self._panel.each("start")
        self._springs = _springs(self._panel.each("follows").astype(np.intp))

    def rein_in(self, knobs: NDArray[np.bool_], to: float) -> None:
        """No more than this many pixels from where they set out."""
        for index in np.flatnonzero(knobs):
            knob = self._panel.knobs[index]
            knob.low = max(knob.low, knob.start - to * knob.unit)
            knob.high = min(knob.high, knob.start + to * knob.unit)
            self.prober.maps[index] |= reach.of_boxes([knob.box])[0]
            self.prober.free[index] &= knob.low < knob.high

    def improve(self, setting: Setting, level: Level) -> Setting:
        """A few steps along one measurement of the slopes."""
        studio, grain = self._studio, max(self._studio.size) / max(level.grid)
        wanted = pixels.resized(studio.target, level.grid)

        def miss(render: Pixels) -> Pixels:
            return pixels.blurred(pixels.resized(render, level.grid) - wanted, level.blur)

        residual = miss(studio.render(setting, level.check))
        knobs, slopes = self.prober.slopes(setting, level, residual)
        cells = np.unique(slopes.indices)
        slopes, springs = slopes[:, cells], self._springs[knobs]
        damping, failures = np.full(len(knobs), 0.05), 0
        for _ in range(_STEPS if len(knobs) else 0):
            misses = residual.ravel()[cells]
            costs = np.hypot(misses, _SOFT)
            normal = (slopes * (1 / costs)).tocsr() @ slopes.T
            typical = float(np.median(normal.diagonal()))
            stiffness = _STIFFNESS * typical * grain**1.5
            strain = springs @ self._moves(setting)
            pull = slopes @ (misses / costs) + stiffness * strain
            brake = sparse.diags_array(damping * (normal.diagonal() + 0.3 * typical))
            step = spsolve((normal + stiffness * springs[:, knobs] + brake).tocsc(), -pull)
            trial = self._turned(setting, knobs, np.clip(_OVERSHOOT * step, -2 * grain, 2 * grain))
            (render,) = studio.render_all([trial], level.check)
            if render is None:
                damping *= 6
                continue
            after = miss(render)
            gain = self._loss(residual, setting, stiffness) - self._loss(after, trial, stiffness)
            # Each knob is braked by what became of its own pixels.
            worse = abs(slopes) @ (np.hypot(after.ravel()[cells], _SOFT) - costs) > 0
            damping = np.maximum(damping * np.where(worse, 4, 1 / 3 if gain > 0 else 2), 0.003)
            if gain > 0:
                studio.keep(trial, render)
                setting, residual = trial, after
            failures += gain <= 0
            if failures == _FAILURES or 0 < gain < _LEAST_GAIN * (costs - _SOFT).sum():
                break
        return setting

    def _moves(self, setting: Setting) -> Vector:
        return (setting.changes - self._start) / self._unit

    def _loss(self, residual: Pixels, setting: Setting, stiffness: float) -> float:
        moves = self._moves(setting)
        strain = float(moves @ (self._springs @ moves))
        return float(np.sqrt(residual**2 + _SOFT**2).sum(dtype=float)) + stiffness / 2 * strain

    def _turned(self, setting: Setting, knobs: NDArray[np.intp], step: Vector) -> Setting:
        now, low, high = setting.changes[knobs], self._panel.each("low"), self._panel.each("high")
        ends = now + np.nan_to_num(step) * self._unit[knobs]
        return setting.turned(knobs, np.clip(ends, low[knobs], high[knobs]) - now)


def _springs(follows: NDArray[np.intp]) -> sparse.csr_array:
    """Each knob is held lightly to the draft, and firmly to its neighbours along an outline."""
    identity = sparse.eye_array(len(follows), format="csr")
    linked = np.flatnonzero(follows != FIXED)
    stretch = identity[linked] - identity[follows[linked]]
    return sparse.csr_array(0.1 * identity + stretch.T @ stretch)
