"""Reads each colour off the target, where the program paints it."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.pixels import Mask, grow, unhexed
from paircoder.fit import pixels, reach
from paircoder.fit.pixels import Pixels
from paircoder.fit.renderer import Renderer
from toolchains.base import Size
from toolchains.editing.parameters import Variant
from toolchains.rasters import hexed

_MOST_RENDERS = 12
_FEWEST_PIXELS = 8
_MOST_PIXELS = 3000
_ALIKE = 14
"""Levels within which two pixels show the same colour."""
_AGREEMENT = 0.4
_FAINTEST = 0.08
_NOISE = 3


def recolour(renderer: Renderer, variant: Variant, size: Size, opaque_only: bool) -> Variant:
    """A translucent colour may wait, since the fault may be its opacity's."""
    target, render = pixels.resized(renderer.target, size), renderer.render(variant, size)
    found: dict[int, str] = {}
    for index, cover in _covers(renderer, variant, render):
        if cover.max() > (0.95 if opaque_only else _FAINTEST):
            colour = unhexed(variant.colours[index])
            if (seen := _seen(colour, cover, render, target)) is not None:
                twins = (found[at] for at in found if variant.colours[at] == variant.colours[index])
                found[index] = _shared(seen, twins)
    if not found:
        return variant
    trial = variant.recoloured(found)
    (after,) = renderer.render_all([trial], size)
    if after is None or pixels.error(after, target) >= pixels.error(render, target):
        return variant
    renderer.keep(trial, after)
    return trial


def _covers(renderer: Renderer, variant: Variant, render: Pixels) -> Iterator[tuple[int, Pixels]]:
    """How much of each pixel a colour makes up. A render tries one group in each channel."""
    maps = reach.of_boxes([each.box for each in renderer.space.colours])
    groups = reach.apart(maps, range(len(maps)), 1)[: 3 * _MOST_RENDERS]
    trios = [groups[at : at + 3] for at in range(0, len(groups), 3)]
    levels = np.array([unhexed(each) for each in variant.colours])
    pushes = np.where(levels < 128, 255, 0) - levels

    def pushed(trio: list[list[int]]) -> Variant:
        return variant.recoloured(
            {
                index: hexed(levels[index] + pushes[index] * np.eye(3)[channel])
                for channel, group in enumerate(trio)
                for index in group
            }
        )

    tile_of = reach.tile_of(render.shape).reshape(render.shape[:2])
    probes = renderer.render_all(map(pushed, trios), pixels.size_of(render))
    for trio, probe in zip(trios, probes, strict=True):
        if probe is None:
            continue
        for channel, group in enumerate(trio):
            change, owners = (probe - render)[..., channel], reach.nearest(maps, group)[tile_of]
            for index in group:
                yield index, change * (owners == index) / pushes[index, channel]


def _seen(colour: Pixels, cover: Pixels, render: Pixels, target: Pixels) -> Pixels | None:
    """The colour that most of its pixels ask for, if they agree that it is another."""
    inside = np.flatnonzero(cover > 0.85 * cover.max())
    if len(inside) < _FEWEST_PIXELS:
        return None
    inside = inside[:: 1 + len(inside) // _MOST_PIXELS]
    shares, shown = cover.ravel()[inside, None], target.reshape(-1, 3)[inside]
    asked = colour + (shown - render.reshape(-1, 3)[inside]) / shares
    opacity = float(np.median(shares))
    agreed = _largest_cluster(asked, _ALIKE / min(1, 2 * opacity))
    seen = np.median(asked[agreed], axis=0)
    is_clean = (pixels.strength(asked[agreed] - seen) < 0.5).mean() > 0.9
    doubt = 1 / opacity - 0.5 + (0 if is_clean else _NOISE - 0.5)
    if agreed.mean() < _AGREEMENT or np.abs(seen.clip(0, 255) - colour).max() <= doubt:
        return None
    if np.median(pixels.strength(asked - seen)) > 0.7 * np.median(pixels.strength(asked - colour)):
        return None
    rim = grow(cover > 0.02, 3) & ~grow(cover > 0.02, 1)
    look, was = np.median(shown[agreed], axis=0), np.median(render.reshape(-1, 3)[inside], axis=0)
    if rim.any():
        # Where the target has no edge, taking its colour would only hide the shape.
        near = min(_ALIKE, np.abs(look - was).max() / 2)
        melts = (pixels.strength(target[rim] - look) < near).mean()
        if melts - (pixels.strength(render[rim] - was) < near).mean() > 0.6 * agreed.mean():
            return None
    return np.asarray(seen.clip(0, 255))


def _largest_cluster(colours: Pixels, radius: float) -> Mask:
    centres = colours[:: 1 + len(colours) // 24]
    members = pixels.strength(colours - centres[:, None]) < radius
    return np.asarray(members[members.sum(axis=1).argmax()])


def _shared(levels: Pixels, twins: Iterator[str]) -> str:
    """Noise must not split one colour of the draft into several."""
    alike = (each for each in twins if np.abs(unhexed(each) - levels).max() <= _NOISE)
    return next(alike, hexed(levels))
