"""Rounds a number the other way where that draws better.

resvg puts an edge on a quarter of a pixel, so the nearest short number can be the wrong one.
"""

from collections.abc import Iterator

import numpy as np

from paircoder.fit import pixels, reach
from paircoder.fit.renderer import Renderer
from paircoder.fit.tidy import most_places
from toolchains.editing.parameters import Variant

_MOST_RENDERS = 20
_WORTH_IT = 0.002
"""Of the whole error."""


def rerounded(
    renderer: Renderer, exact: Variant, rounded: Variant, maps: reach.Tiles, slack: float
) -> Iterator[Variant]:
    """Each is better than the last."""
    tile_of = reach.tile_of(renderer.target.shape)

    def by_tile(render: pixels.Pixels) -> np.ndarray:
        errors = pixels.strength(render - renderer.target)
        return np.bincount(tile_of, errors.ravel(), reach.TILES**2)

    ideal, misses = by_tile(renderer.render(exact)), by_tile(renderer.render(rounded))
    places = [most_places(slack * each.unit) for each in renderer.space.parameters]
    steps = np.sign(exact.changes - rounded.changes) / 10.0 ** np.array(places)
    least = _WORTH_IT * misses.sum()
    harm = reach.totals(maps, np.maximum(misses - ideal, 0)) * (steps != 0)
    harmed = [int(index) for index in np.argsort(-harm, kind="stable") if harm[index] > 2 * least]
    for group in reach.apart(maps, harmed, 1)[:_MOST_RENDERS]:
        (render,) = renderer.render_all([rounded.shifted(group, steps[group])])
        if render is not None:
            after, owner = by_tile(render), reach.nearest(maps, group)
            better = np.flatnonzero(np.bincount(owner, misses - after) > least)
            misses = np.where(np.isin(owner, better), after, misses)
            yield (rounded := rounded.shifted(better, steps[better]))
