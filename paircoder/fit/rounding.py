"""Rounds a number the other way where that draws better.

resvg puts an edge on a quarter of a pixel, so the nearest short number can be the wrong one.
"""

from collections.abc import Iterator

import numpy as np

from paircoder.fit import pixels, reach
from paircoder.fit.renderer import Studio
from paircoder.fit.tidy import most_places
from toolchains.editing.parameters import Setting

_MOST_RENDERS = 20
_WORTH_IT = 0.002
"""Of the whole error."""


def rerounded(
    studio: Studio, exact: Setting, rounded: Setting, maps: reach.Tiles, slack: float
) -> Iterator[Setting]:
    """Each is better than the last."""
    tile_of = reach.tile_of(studio.target.shape)

    def by_tile(render: pixels.Pixels) -> np.ndarray:
        return np.bincount(tile_of, pixels.strength(render - studio.target).ravel(), reach.TILES**2)

    ideal, misses = by_tile(studio.render(exact)), by_tile(studio.render(rounded))
    places = [most_places(slack * knob.unit) for knob in studio.panel.knobs]
    steps = np.sign(exact.changes - rounded.changes) / 10.0 ** np.array(places)
    least = _WORTH_IT * misses.sum()
    harm = reach.totals(maps, np.maximum(misses - ideal, 0)) * (steps != 0)
    harmed = [int(knob) for knob in np.argsort(-harm, kind="stable") if harm[knob] > 2 * least]
    for group in reach.apart(maps, harmed, 1)[:_MOST_RENDERS]:
        (render,) = studio.render_all([rounded.turned(group, steps[group])])
        if render is not None:
            after, owner = by_tile(render), reach.nearest(maps, group)
            better = np.flatnonzero(np.bincount(owner, misses - after) > least)
            misses = np.where(np.isin(owner, better), after, misses)
            yield (rounded := rounded.turned(better, steps[better]))
