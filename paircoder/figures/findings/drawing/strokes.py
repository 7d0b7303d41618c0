"""The dashes and the width of a line."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from paircoder.figures.findings.drawing.ink import StrokeSample
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import Map, Mask, Patch, commonest, distance, grow, shrink
from paircoder.figures.sentences import Facts, Issue

MOST_SAMPLES = 4000
MOST_PARTS = 60
FEWEST_SAMPLES = 24
FEWEST_GAPS = 3
THICK = 5  # units
WIDER, WIDER_IF_THICK = 1.4, 1.25
SAME_COLOUR = 20


class Pattern(NamedTuple):
    dashes: str
    """Empty if the line is not there, or only here and there."""
    weight: float
    """Its width times its opacity, leaving out the gaps."""


class Covers(NamedTuple):
    """How much of each pixel a line covers in each picture, where that can be told."""

    own: Patch
    clear: Mask
    target: Map
    render: Map


def thin(scene: ComparedScene, ink: StrokeSample) -> Covers:
    """Measured by its contrast with the background."""
    there, drawn = scene.both(ink.own.window)
    target = ink.target.cover(there) * ink.target.contrast / ink.render.contrast
    return Covers(ink.own, ink.clear.mask, target, ink.render.cover(drawn))


def thick(scene: ComparedScene, index: int) -> Covers:
    """Measured by its colour, whatever lies behind it."""
    width = scene.elements[index].stroke_width
    own = scene.owned([index], width)
    colour = commonest(own.of(scene.render))
    target, render = (
        (distance(each, colour) < SAME_COLOUR).astype(np.float32) for each in scene.both(own.window)
    )
    others = (scene.owners[own.window] > index) | ((render > 0) & ~grow(own.mask, 2))
    return Covers(own, ~others, target, render)


def style(scene: ComparedScene, index: int, covers: Covers, recoloured: bool) -> Mismatch | None:
    element, own = scene.elements[index], covers.own
    width = element.stroke_width
    gap = 1 if element.dashes in ("", "solid") else min(2 + 2.5 * width, 40)
    near = grow(own.mask, gap)
    reach = max(width / 2 + 3.5 * scene.unit, 1.1 * width)
    path = np.reshape(element.points, (-1, 2)) - own.corner - 0.5
    # The corners of a curve, or of a line in several parts, are not the way that it goes.
    for paths in [path], _middles(own.mask, gap):
        x, y = sections(paths, reach)
        is_on_line = sample(near, x, y)[:, x.shape[1] // 2] > 0.5
        if is_on_line.mean() > 0.75:
            break
    is_clear = is_on_line & (sample(covers.clear, x, y).min(axis=1) > 0.5)
    if is_clear.sum() < FEWEST_SAMPLES:
        return None
    target, render = (pattern(sample(each, x, y), is_clear) for each in covers[2:])
    if not target.dashes or not render.weight:
        return None
    ratio = target.weight / render.weight
    wider = WIDER if width < THICK * scene.unit else WIDER_IF_THICK
    drawn = element.dashes or render.dashes
    # Tools for charts differ in what they call dashed.
    is_known = element.dashes and (scene.is_exact or not scene.of_kind("axes"))
    is_clear_cut = is_known or "solid" in (drawn, target.dashes)
    if drawn and is_clear_cut and target.dashes not in (drawn, render.dashes):
        facts = Facts(Issue.DASHES, drawn, target.dashes)
    elif not recoloured and not 1 / wider < ratio < wider:
        facts = Facts(Issue.WIDTH, how="thin" if ratio > 1 else "thick", ratio=ratio)
    else:
        if gap > 1:
            _forgive_phase(scene, covers, gap)
        return None
    scene.explain(own, scene.reach + gap + width * max(0, ratio - 1) / 2)
    return Mismatch(facts, scene.box(index), PLAIN, index)


def _forgive_phase(scene: ComparedScene, covers: Covers, gap: float) -> None:
    """Where both lines take the same course, dashes that fall elsewhere do not count."""
    course = shrink(grow(covers.own.mask, gap), gap - 1) | covers.own.mask
    shared = course & grow(course & (covers.target > 0.5), gap)
    scene.explain(covers.own.having(shared), scene.reach)


def _middles(mask: Mask, gap: float) -> Iterator[np.ndarray]:
    """Paths along the middle of a line, there and back."""
    from skimage.morphology import skeletonize

    joined = shrink(grow(mask, gap), gap - 1)
    contours, _ = cv2.findContours(
        skeletonize(joined).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )
    yield from (each[::6, 0] for each in contours[:MOST_PARTS])


def sections(paths: Iterable[np.ndarray], reach: float) -> tuple[Map, Map]:
    """The x and y of a row of points across the paths, at every pixel along them."""
    across = np.arange(-round(reach), round(reach) + 1)
    rows = [np.full((2, 1, len(across)), -1.0)]
    for path in filter(len, paths):
        lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(path, axis=0).T))])
        steps = np.arange(min(MOST_SAMPLES, max(2, int(lengths[-1]))))
        x, y = (np.interp(steps, lengths, each) for each in path.T)
        heading = np.arctan2(np.gradient(y), np.gradient(x))[:, None]
        section = x[:, None] - np.sin(heading) * across, y[:, None] + np.cos(heading) * across
        rows += [np.array(section), rows[0]]
    x, y = np.hstack(rows)[:, :MOST_SAMPLES].astype(np.float32)
    return x, y


def sample(levels: np.ndarray, x: np.ndarray, y: np.ndarray) -> Map:
    return np.asarray(cv2.remap(levels.astype(np.float32), x, y, cv2.INTER_LINEAR), np.float32)


def pattern(rows: Map, is_clear: Mask) -> Pattern:
    faintest = 0.15 * np.quantile(rows[is_clear].max(axis=1), 0.8)
    ink = np.where(rows > faintest, rows, 0).sum(axis=1)
    full = float(np.quantile(ink[is_clear], 0.8))
    if full < 0.2:
        return Pattern("", 0)
    drawn = ink > 0.55 * full
    weight = float(np.quantile(ink[is_clear & drawn], 0.6))
    # Only whole dashes and gaps count: not those that something else cuts short.
    states = np.where(is_clear, drawn, -1)
    starts = np.flatnonzero(np.diff(states, prepend=-2))
    kinds, lengths = states[starts], np.diff(starts, append=len(states))
    whole = np.pad(kinds, 1, constant_values=-1) >= 0
    whole = whole[:-2] & whole[2:]
    dashes, gaps = lengths[whole & (kinds == 1)], lengths[whole & (kinds == 0)]
    share = drawn[is_clear].mean()
    if share > 0.93:
        return Pattern("solid", weight)
    if min(len(gaps), len(dashes)) < FEWEST_GAPS or np.median(gaps) > 6 + 5 * full:
        return Pattern("", weight)
    short, long = np.quantile(dashes, [0.25, 0.75])
    if share > 0.86 or np.quantile(gaps, 0.75) > 2 * np.quantile(gaps, 0.25) + 1:
        return Pattern("", weight)
    if long > 2.5 * short and long > 2 * np.median(gaps):
        return Pattern("dash-dot", weight)
    is_dotted = np.median(dashes) < min(1.35 * np.median(gaps), 2.5 * full + 2)
    return Pattern("dotted" if is_dotted else "dashed", weight)
