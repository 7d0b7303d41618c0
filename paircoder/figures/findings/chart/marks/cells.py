"""Values that are not places: the cells of a heat map and the slices of a pie."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.marks.values import LEAST_SHARE, WrongValue, label_at
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.pixels import commonest, distance, length, perceptual, unhexed
from paircoder.figures.straight import Straight, through_most
from toolchains.trace import MOST_POINTS, Series

ON_THE_RAMP = 14  # levels
LEAST_SHADE = 0.025  # of a colour scale: neighbouring shades cannot be told apart
RAYS = 1440


def heat_map(scene: ChartScene, series: Series) -> list[WrongValue] | None:
    """None if the target's colours are not of this map, or most cells differ."""
    placement, values = scene.placement(series.element), np.array(series.values)
    if not (series.ramp and 1 < len(values) < MOST_POINTS and all(placement.calibrated)):
        return None
    points = placement(series.points)
    steps = [np.diff(np.unique(each.round(1))) for each in points.T]
    half = [0.35 * min(e, default=placement.shown.size[way]) for way, e in enumerate(steps)]
    boxes = [Box(*(each - half), *(each + half)) for each in points]
    seen = np.array(
        [commonest(scene.target[scene.window(e)][::2, ::2].reshape(-1, 3)) for e in boxes]
    )
    levels, colours = (
        np.array([e for e, _ in series.ramp]),
        np.array([unhexed(e) for _, e in series.ramp]),
    )
    opacity, paper = (
        scene.elements[series.element].opacity,
        unhexed(scene.elements[0].fill or "#ffffff"),
    )
    apart = length(perceptual(seen[:, None] - (paper + opacity * (colours - paper))))
    shares = np.linspace(0, 1, len(levels))
    own, theirs = np.interp(values, levels, shares), shares[apart.argmin(axis=1)]
    # The other cells show what this tool makes of a value, should its map differ a little.
    slack, missed = LEAST_SHADE * (1 + scene.is_noisy), apart.min(axis=1)
    fitted = through_most(own, theirs, slack)
    if not fitted or fitted[1].mean() < 2 / 3 or np.mean(missed < 2 * ON_THE_RAMP) < 0.8:
        return None
    line = fitted[0] if np.abs(fitted[0](own) - own).max() > slack / 2 else Straight()
    expected = np.rint(line(own).clip(0, 1) * (len(levels) - 1)).astype(int)
    is_wrong = (
        ~fitted[1] & (apart[range(len(own)), expected] > missed + 4) & (missed < 2 * ON_THE_RAMP)
    )
    if (
        line == Straight() and np.median(missed) < ON_THE_RAMP / 2
    ):  # or else the map is to blame too
        scene.explain(scene.box(series.element), scene.reach + 2)
    wanted, grain = np.interp(line.inverse(theirs), shares, levels), np.abs(np.gradient(levels))
    return [
        WrongValue(
            at,
            ", ".join(label_at(scene, series, at, way) for way in (1, 0)),
            values[at],
            wanted[at],
            float(np.interp(theirs[at], shares, grain)) / 2,
            boxes[at].grown(0.4 * min(half)),
        )
        for at in np.flatnonzero(is_wrong).tolist()
    ]


def pie(scene: ChartScene, series: Series) -> list[WrongValue] | None:
    """In percent. One wrong slice changes the share of all, but only its own beside the others."""
    members = [each for each in series.members if each is not None]
    placement, values = scene.placement(series.element), np.array(series.values)
    if not placement.is_found or len(members) != len(values) or abs(values.sum() - 100) > 0.1:
        return None
    disc, points = Box.around(map(scene.box, members)), placement(series.points)
    if not (disc.grown(1).holds(points.min(axis=0)) and scene.frame.grown(1).holds(disc[2:])):
        return None
    radii = length(points - disc.centre)
    colours = np.array([commonest(scene.owned([each]).of(scene.render)) for each in members])
    if np.ptp(radii) > 0.01 * disc.side or (length(colours[:, None] - colours) < 20).sum() > len(
        colours
    ):
        return None  # one is pulled out, or two look alike
    shares = _shares(scene, disc, float(radii.mean()), colours)
    if shares is None:
        return None
    ratios = shares / np.maximum(values, 1e-9)
    usual = np.median(ratios) if len(values) > 2 else 1
    is_wrong = (
        np.minimum(np.abs(shares - values), np.abs(shares / usual - values)) > 200 * LEAST_SHARE
    )
    if is_wrong.any() or not scene.is_exact:
        scene.explain(disc, scene.reach + 2)
    names = list(_names(scene, members))
    return [
        WrongValue(at, names[at], values[at], shares[at], 0.2, scene.box(members[at]), unit="%")
        for at in np.flatnonzero(is_wrong).tolist()
    ]


def _shares(scene: ChartScene, disc: Box, radius: float, colours: np.ndarray) -> np.ndarray | None:
    """Each ray goes to the colour that it meets most, since labels lie in the way."""
    angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)[:, None]
    radii = np.linspace(radius, 0.47 * disc.side, 9)
    x, y = disc.centre[0] + np.cos(angles) * radii, disc.centre[1] + np.sin(angles) * radii
    pixels = scene.target[
        y.astype(int).clip(0, scene.size[1] - 1), x.astype(int).clip(0, scene.size[0] - 1)
    ]
    votes = np.array([(distance(pixels, each) < ON_THE_RAMP).sum(axis=1) for each in colours])
    is_known = votes.max(axis=0) > 0
    counts = np.bincount(votes.argmax(axis=0)[is_known], minlength=len(colours))
    gaps = (RAYS - is_known.sum()) / len(colours)
    return (counts + gaps) * 100 / RAYS if gaps < 0.012 * RAYS else None


def _names(scene: ChartScene, members: list[int]) -> Iterator[str]:
    return (scene.elements[each].label or scene.elements[each].name for each in members)
