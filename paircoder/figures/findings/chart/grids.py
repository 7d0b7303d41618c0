"""Grid lines, which may be too faint for any one pixel to tell."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np
from scipy import ndimage

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.findings.scene import BACKDROPS
from paircoder.figures.pixels import Map, Mask, chroma, grey, grow, morph
from paircoder.figures.sentences import Facts, Issue

FAINTEST = 2.5  # levels, on average along a line
RINGING = 8  # pixels from an edge that a JPEG block may reach
FAINT = 60
BROKEN, SOLID = 0.45, 0.8
STRONGER = 2.5
MOST_PANELS = 36


def mismatches(scene: ChartScene, hidden: Mask) -> Iterator[Mismatch]:
    open_ground = scene.is_of_kind(*BACKDROPS, "grid")[scene.owners]
    clear = ~grow(~open_ground | hidden, RINGING if scene.is_noisy else 2)
    panels = (at for at in scene.placements if scene.elements[at].role != "colour bar")
    straight = [at for at in panels if scene.elements[at].projection in ("flat", "3d")]
    boxes = {scene.placements[index].shared: index for index in straight[:MOST_PANELS][::-1]}
    found: dict[Facts, list[tuple[int, int]]] = {}
    for (box, axes), way in product(boxes.items(), (0, 1)):
        if min(box.size) > 3 * scene.em and (verdict := _verdict(scene, box, way, clear)):
            found.setdefault(verdict, []).append((axes, way))
    _explain_faint(scene)
    for verdict, places in found.items():
        every, ways = {axes for axes, _ in places}, {way for _, way in places}
        facts = verdict if len(ways) > 1 else verdict._replace(axis="x" if ways.pop() else "y")
        box = Box.around(map(scene.box, every))
        grids = [each for each in scene.of_kind("grid") if scene.elements[each].parent in every]
        if facts.issue is Issue.MISSING_GRID:
            yield Mismatch(facts, box, PLAIN, min(grids or every))
        elif grids:
            yield Mismatch(facts, box, PLAIN, grids[0])


def _explain_faint(scene: ChartScene) -> None:
    """Minor grid lines and shadows: what is thin, and differs only a little in lightness."""
    theirs, own = grey(scene.target), grey(scene.render)
    differs = cv2.absdiff(theirs, own)
    is_broad = morph(differs > FAINTEST, cv2.MORPH_OPEN, 2 * scene.reach + 1)
    is_faint = (differs < FAINT) & (
        cv2.absdiff(chroma(scene.target), chroma(scene.render)) < FAINT / 3
    )
    scene.explained |= is_faint & (differs > 0) & ~is_broad & ~grow(~is_faint, 1)


def _verdict(scene: ChartScene, box: Box, way: int, clear: Mask) -> Facts | None:
    window = scene.window(box, -4 * scene.unit)
    turn = np.transpose if way else np.asarray
    ground = turn(clear[window])
    ridges = [ridges_of(turn(grey(each)), scene.unit) for each in scene.both(window)]
    target, render = (_lines(each, ground) for each in ridges)
    reach = RINGING if scene.is_noisy else scene.reach
    near = [ndimage.maximum_filter1d(each, 2 * reach + 1) for each in (target, render)]
    peaks = [
        (each == most) & (each > FAINTEST)
        for each, most in zip((target, render), near, strict=True)
    ]
    theirs, own = (np.flatnonzero(each & ~np.roll(each, 1)) for each in peaks)
    for lines in theirs, own:
        _explain(scene, box, way, lines + window[way].start)
    is_grid = scene.is_of_kind("grid")[turn(scene.owners[window])]
    own = own[
        np.array([is_grid[max(0, at - 2) : at + 3].any(axis=0).mean() > 0.15 for at in own], bool)
    ]
    # Grid lines that only stand elsewhere follow from other ticks.
    if len(theirs) > 2 and len(own) > 2:
        even = [_evenness(*each, ground) for each in zip(ridges, (theirs, own), strict=True)]
        ratio = float(target[theirs].max() / render[own].max())
        return _look([1, 1] if scene.is_noisy else even, ratio)
    if len(theirs) > 1 and not len(own) and (near[1][theirs] < 0.3 * target[theirs]).all():
        return Facts(Issue.MISSING_GRID)
    is_extra = len(own) > 1 and (near[0][own] < 0.15 * render[own]).all() and not len(theirs)
    return Facts(Issue.EXTRA_GRID) if is_extra else None


def _explain(scene: ChartScene, box: Box, way: int, lines: np.ndarray) -> None:
    """These lines, and those at the same spacing that too little can be seen of."""
    places = lines.tolist()
    if len(lines) > 1 and (step := np.diff(lines).min()) > scene.em:
        slope, start = np.polyfit(np.rint((lines - lines[0]) / step), lines, 1)
        places += np.arange(start % slope, box[3 - way] + 2, slope).tolist()
    for at in (each for each in places if each > box[1 - way] - 2):
        line = Box(at, box.top, at + 1, box.bottom) if way else Box(box.left, at, box.right, at + 1)
        scene.explain(line, 2)


def _look(evenness: list[float], ratio: float) -> Facts | None:
    broken = [each < BROKEN for each in evenness]
    if any(broken) and max(evenness) > SOLID and (ratio < 0.85 if broken[0] else ratio > 1.2):
        words = ["solid", "dashed or dotted"]
        return Facts(Issue.GRID_DASHES, words[broken[1]], words[broken[0]])
    if 1 / STRONGER < ratio < STRONGER:
        return None
    return Facts(Issue.GRID_STRENGTH, how="fainter" if ratio > 1 else "stronger")


def ridges_of(levels: np.ndarray, unit: float) -> Map:
    """How much each pixel, with its neighbours above and below, stands out from both sides."""
    step, exact = round(2 + unit), np.ascontiguousarray(levels, np.float32)
    wide = cv2.blur(exact, (1, 3))
    padded = cv2.copyMakeBorder(exact, step, step, 0, 0, cv2.BORDER_REPLICATE)
    sides = padded[: -2 * step], padded[2 * step :]
    return np.asarray(3 * (wide - np.clip(wide, np.minimum(*sides), np.maximum(*sides))))


def _lines(ridges: Map, ground: Mask) -> Map:
    """The strength of a line along each row. It must cross every part that can be seen."""
    starts = np.linspace(0, ground.shape[1], 5, endpoint=False).astype(int)
    counts = np.add.reduceat(ground, starts, axis=1, dtype=np.int32)
    sums = np.add.reduceat(ridges * ground, starts, axis=1)
    means = np.ma.masked_where(counts < 10, sums / np.maximum(counts, 1))
    weakest = np.maximum(means.min(axis=1), -means.max(axis=1)).filled(0)
    whole = np.abs(sums.sum(axis=1)) / np.maximum(counts.sum(axis=1), 1)
    is_seen = counts.sum(axis=1) > max(30, ground.shape[1] / 6)
    return np.where((weakest > 0.35 * whole) & is_seen, whole, 0)


def _evenness(ridges: Map, rows: np.ndarray, ground: Mask) -> float:
    """1 for solid lines."""
    weak, strong = np.quantile(np.abs(ridges[rows][ground[rows]]), [0.25, 0.75])
    return float(weak / (strong or 1))
