"""Finds out how far a chart's numbers move its pixels, where the script does not say."""

import numpy as np

from paircoder.fit import pixels
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Studio
from toolchains.editing.parameters import Setting

_PROBE_PIXELS = 2


def calibrate(studio: Studio, setting: Setting, parts: list[int]) -> dict[int, Pixels]:
    """Scales each part's knobs so that a unit moves about a pixel. Returns what a turn changed."""
    panel, base, changes = studio.panel, studio.render(setting), dict[int, Pixels]()
    knobs = {part: np.flatnonzero(panel.each("part") == part) for part in parts}
    edges = np.hypot(*np.gradient(pixels.blurred(base, 2), axis=(0, 1)))
    for _ in range(3):
        steps = _PROBE_PIXELS * panel.each("unit")
        probes = [setting.turned(knobs[part], steps[knobs[part]]) for part in parts]
        tried, parts = parts, []
        for part, render in zip(tried, studio.render_all(probes), strict=True):
            if render is None:
                continue
            if moved := _movement(render - base, edges):
                changes[part] = render - base
            # Past a few pixels the measure no longer grows.
            factor = 8 if not moved else 0.25 if moved > 4 else min(_PROBE_PIXELS / moved, 8)
            for index in knobs[part]:
                panel.knobs[index].rescale(factor)
            if not 0.3 < factor < 8:
                parts.append(part)
    return changes


def _movement(change: Pixels, edges: Pixels) -> float:
    """How many pixels the edges that moved most have moved."""
    soft = np.abs(pixels.blurred(change, 2))
    strong = soft > max(0.3 * soft.max(), 0.2)
    return float(soft[strong].sum() / (edges[strong].sum() + 1e-3))
