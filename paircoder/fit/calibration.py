"""Finds out how far a chart's numbers move its pixels, where the script does not say."""

import numpy as np

from paircoder.fit import pixels
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Renderer
from toolchains.editing.parameters import Variant

_PROBE_PIXELS = 2


def calibrate(renderer: Renderer, variant: Variant, groups: list[int]) -> dict[int, Pixels]:
    """Scales each group so that a unit moves about a pixel. Returns the pixels that it changed."""
    space, base, changes = renderer.space, renderer.render(variant), dict[int, Pixels]()
    parameters = {group: np.flatnonzero(space.each("group") == group) for group in groups}
    edges = np.hypot(*np.gradient(pixels.blurred(base, 2), axis=(0, 1)))
    for _ in range(3):
        steps = _PROBE_PIXELS * space.each("unit")
        probes = [variant.shifted(parameters[group], steps[parameters[group]]) for group in groups]
        tried, groups = groups, []
        for group, render in zip(tried, renderer.render_all(probes), strict=True):
            if render is None:
                continue
            if moved := _movement(render - base, edges):
                changes[group] = render - base
            # Past a few pixels the measure no longer grows.
            factor = 8 if not moved else 0.25 if moved > 4 else min(_PROBE_PIXELS / moved, 8)
            for index in parameters[group]:
                space.parameters[index].rescale(factor)
            if not 0.3 < factor < 8:
                groups.append(group)
    return changes


def _movement(change: Pixels, edges: Pixels) -> float:
    """How many pixels the edges that moved most have moved."""
    soft = np.abs(pixels.blurred(change, 2))
    strong = soft > max(0.3 * soft.max(), 0.2)
    return float(soft[strong].sum() / (edges[strong].sum() + 1e-3))
