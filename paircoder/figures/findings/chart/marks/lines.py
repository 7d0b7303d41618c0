"""Follows each of the render's lines through the target, and looks at how it is drawn there."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d

from paircoder.figures.findings.chart.scene import ChartScene, blends, near
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.strokes import FEWEST_SAMPLES, pattern, sample, sections
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.pixels import (
    Colour,
    Image,
    among,
    commonest,
    distance,
    grey,
    length,
    perceptual,
    stretches,
    unhexed,
)
from paircoder.figures.sentences import Facts, Issue

FAINTEST = 25  # levels from the paper
MOST_CANDIDATES = 6
WIDER = 1.6
_SHARES = np.linspace(0.04, 0.96, 16)


class Ink(NamedTuple):
    """How the target shows a line or small markers."""

    table: Image
    """For each bin of colours, how much of a pixel that ink covers, from 0 to 255."""
    recolouring: Recolouring | None


def ink_of(scene: ChartScene, index: int, x: np.ndarray, y: np.ndarray, own: list[int]) -> Ink:
    """`x` and `y` are rows of places that cross the element. Its colour is taken from the trace."""
    element, paper = scene.elements[index], scene.paper(index)
    paint = element.fill if element.kind == "markers" and element.fill else element.stroke
    declared = unhexed(paint or "#000000")
    shown = paper + element.opacity * (declared - paper)
    columns, rows = (e.astype(int).clip(0, n - 1) for e, n in zip((x, y), scene.size, strict=True))
    owners = scene.owners[rows, columns]
    is_clear = (scene.is_of_kind("background", "axes", "grid")[owners] | among(owners, own)).all(
        axis=1
    )
    is_clear &= ~scene.explained[rows, columns].any(axis=1)
    pixels = scene.target[rows[is_clear], columns[is_clear]]
    contrasts = length(perceptual(pixels - paper))
    change, strongest = None, contrasts.max(axis=1, initial=0)
    if len(pixels) > 3 and np.mean(strongest > FAINTEST) > 0.3:
        peaks = pixels[np.arange(len(pixels)), contrasts.argmax(axis=1)]
        is_own = distance(peaks, shown) < FAINTEST
        best = _fullest(perceptual(peaks - paper), strongest * (is_own | (is_own.mean() < 0.15)))
        peak = commonest(peaks[best])
        is_solid = np.median(np.sum(contrasts[best] > 0.93 * strongest[best, None], axis=1)) > 1
        is_solid &= element.stroke_width > 2 or element.kind == "markers"
        if paint and _is_other(shown - paper, peak - paper, bool(is_solid), scene.is_noisy):
            wanted = np.clip(paper + (peak - paper) / max(element.opacity, 0.2), 0, 255)
            change = Recolouring(index, declared, wanted, 2 * len(x), is_exact=bool(is_solid))
        shown = peak
    return Ink(blends(shown, paper, scene.is_noisy), change)


def _fullest(inks: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """Among samples of the commonest hue, those that the paper has thinned the least."""
    hues = inks / np.maximum(strengths, 1)[:, None] * (strengths > FAINTEST)[:, None]
    some = hues[:: 1 + len(hues) // 100]
    is_like = hues @ some[(some @ some.T > 0.98).sum(axis=1).argmax()] > 0.98
    is_like = is_like if is_like.any() else strengths > FAINTEST
    return np.asarray(is_like & (strengths >= np.quantile(strengths[is_like], 0.7)))


def _is_other(drawn: Colour, seen: Colour, is_solid: bool, is_noisy: bool) -> bool:
    """A thin stroke is paler than its colour, and compression takes some of its hue."""
    strengths = np.linspace(0.93 if is_solid and not is_noisy else 0.4, 1.25 if is_noisy else 1, 17)
    hues = np.linspace(0.4 if is_noisy else 1, 1, 7)
    own = perceptual(drawn)
    likely = np.array([own * (1, hue, hue) * each for each in strengths for hue in hues])
    slack = (16 if is_noisy else 7 if is_solid else 12) + (0.08 if is_noisy else 0.015) * length(
        own
    )
    return bool(length(likely - perceptual(seen)).min() > slack)


class Follower:
    """Finds the course of a line whose points are in order along the columns."""

    def __init__(
        self, scene: ChartScene, index: int, cover: Image, way: int, markers: list[int]
    ) -> None:
        turn = np.asarray if way else np.transpose
        element, self._em = scene.elements[index], scene.em
        self._is_broken = element.dashes not in ("", "solid")
        self._reach = 1 + round(scene.unit)
        square = np.ones((2 * self._reach + 1,) * 2, np.uint8)
        self._cover, self._near = turn(cover), turn(cv2.dilate(cover, square))
        side = max((2 * round(0.4 * scene.elements[e].marker_size) + 1 for e in markers), default=0)
        self._marked = turn(cv2.blur(cover, (side, side))) if side > 4 else None
        """How much of a marker's square has ink."""
        self._bins, self._is_paper = turn(scene.bins), near(scene.paper(index), 2 * FAINTEST)
        self._first, self._last = scene.placement(index).frame.grown(3)[way::2]

    def _at(self, levels: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        rows, columns = levels.shape
        return np.asarray(
            levels[y.astype(int).clip(0, rows - 1), x.astype(int).clip(0, columns - 1)]
        )

    def _along(self, x0: np.ndarray, y0: np.ndarray, x1: np.ndarray, y1: np.ndarray) -> np.ndarray:
        """For each segment: the share that has the line's ink, and that other ink may hide."""
        x, y = (a[..., None] + (b - a)[..., None] * _SHARES for a, b in ((x0, x1), (y0, y1)))
        x, y = np.broadcast_arrays(x, y)
        own = self._at(self._near, x, y) > 110
        hidden = ~own & (
            ~self._is_paper[self._at(self._bins, x, y)] | (y < self._first) | (y > self._last)
        )
        return np.array([own.mean(axis=-1), hidden.mean(axis=-1)])

    def course(self, x: np.ndarray, y: np.ndarray) -> np.ndarray | None:
        """The target's y at each x. None if the target has no such line."""
        full = 0.7 if self._is_broken else 0.9
        own, hidden = self._along(x[:-1], y[:-1], x[1:], y[1:])
        if (own + hidden >= full).all() and own.mean() > 0.15:
            return y
        found = self._cheapest(x, y, full)
        for at in np.flatnonzero(found != y).tolist():
            found[at] = self._sharpened(x, found, at)
        seen, unseen = self._along(x[:-1], found[:-1], x[1:], found[1:])
        if np.mean(seen + unseen) < 0.6 * full or seen.mean() < 0.15:
            return None
        arms = [np.convolve(e, [1, 1]) / np.convolve(e * 0 + 1, [1, 1]) for e in (own, seen)]
        is_proved = (arms[1] > arms[0] + 0.15) & (arms[1] > 0.45)
        # A peak of a broken line may fall in a gap, and so seem to end on one of its own arms.
        there_and_back = np.column_stack([[*x, *x[::-1]], [*y, *y[::-1]]]).astype(np.float32)
        for at in np.flatnonzero(is_proved).tolist() if self._is_broken else ():
            gap = cv2.pointPolygonTest(there_and_back, (x[at], found[at]), True)
            is_proved[at] = abs(gap) > 0.4 * self._em
        return np.where(is_proved, found, y)

    def _candidates(self, x: float, y: float) -> np.ndarray:
        reach = round(0.3 * self._em) if self._is_broken else 1
        column = self._cover[:, max(0, int(x) - reach) : max(1, int(x) + reach + 1)]
        spans = stretches(column.max(axis=1, initial=0) > 110)
        # A corner or an error bar lies at the end of a stretch, and a marker at its middle.
        places = np.append(
            spans.mean(axis=1), (spans + np.array([2, -2]))[np.ptp(spans, axis=1) > 8]
        )
        if self._marked is not None:
            masses = self._at(self._marked, np.array(x), np.arange(len(self._marked)))
            is_peak = (masses == maximum_filter1d(masses, 2 * self._reach + 1)) & (masses > 60)
            places = np.append(places, stretches(is_peak).mean(axis=1))
        places = places[(places > self._first) & (places < self._last)]
        return np.append(y, places[np.argsort(np.abs(places - y))[: 2 * MOST_CANDIDATES]])

    def _unmarked(self, x: np.ndarray, y: np.ndarray, usual: float = 1) -> np.ndarray:
        """From 0 where there is as much ink as at the `usual` marker, to 1."""
        if self._marked is None:
            return np.zeros(y.shape)
        return np.asarray(1 - self._at(self._marked, x, y) / (255 * usual or 1)).clip(0)

    def _cheapest(self, x: np.ndarray, y: np.ndarray, full: float) -> np.ndarray:
        """Of all courses through ink of its colour, the one with the least length that has none."""
        choices = [self._candidates(*each) for each in zip(x, y, strict=True)]
        costs, sources = np.where(np.arange(len(choices[0])), 1.0, 0), []
        usual = 1 - np.median(self._unmarked(x, y))
        for at in range(1, len(x)):
            before, after = choices[at - 1][:, None], choices[at][None, :]
            own, hidden = self._along(x[at - 1 : at], before, x[at : at + 1], after)
            bare = np.maximum(0, 1 - (own + 0.8 * hidden) / full)
            steps = costs[:, None] + np.hypot(x[at] - x[at - 1], after - before) * (bare + 0.02)
            sources.append(steps.argmin(axis=0))
            costs = steps.min(axis=0) + 0.05 * abs(x[at] - x[at - 1]) * (np.arange(after.size) > 0)
            costs += self._em * self._unmarked(x[at], choices[at], usual)
        chosen = [int(costs.argmin())]
        for source in reversed(sources):
            chosen.append(int(source[chosen[-1]]))
        return np.array([each[at] for each, at in zip(choices, reversed(chosen), strict=True)])

    def _sharpened(self, x: np.ndarray, y: np.ndarray, at: int) -> float:
        """The place near a point from which both arms run along the middle of the ink."""
        tried = y[at] + np.arange(-0.5 * self._em, 0.5 * self._em, 0.5)
        totals = 255 * (self._marked is not None) * 4 * (1 - self._unmarked(x[at], tried))
        for other in {max(0, at - 1), min(len(x) - 1, at + 1)} - {at}:
            shares = np.linspace(0, 0.6, 40)
            along = np.broadcast_to(x[at] + (x[other] - x[at]) * shares, (len(tried), len(shares)))
            across = tried[:, None] + (y[other] - tried[:, None]) * shares
            totals += self._at(self._cover, along, across).mean(axis=1)
        return float(tried[totals >= 0.95 * totals.max()].mean())


def crossings(scene: ChartScene, index: int, path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of places across a line, at every pixel along it."""
    x, y = sections([path - 0.5], scene.elements[index].stroke_width / 2 + 2.5 * scene.unit)
    left, top, right, bottom = scene.placement(index).shared
    inside = ((x >= max(0, left)) & (x < right) & (y >= max(0, top)) & (y < bottom)).all(axis=1)
    return x[inside], y[inside]


def style(
    scene: ChartScene, index: int, path: np.ndarray, cover: Image, markers: list[int]
) -> Mismatch | None:
    """Its dashes and its width, where nothing else is near."""
    element = scene.elements[index]
    x, y = crossings(scene, index, path)
    if len(x) < FEWEST_SAMPLES:
        return None
    columns, rows = (
        np.rint(e).astype(int).clip(0, n - 1) for e, n in zip((x, y), scene.size, strict=True)
    )
    owners = scene.owners[rows, columns]
    # A grid would pass for the ink of a grey line.
    is_grey = np.ptp(unhexed(element.stroke or "#000000")) < 2 * FAINTEST
    is_bare = scene.is_of_kind("background", "axes", "area", *["grid"] * (not is_grey))
    is_clear = (is_bare[owners] | (owners == index)).all(axis=1)
    is_clear &= ~scene.explained[rows, columns].any(axis=1)
    if len(path) < 60:  # the target may have markers
        size = max([0.4 * scene.em, *(scene.elements[each].marker_size * 0.8 for each in markers)])
        middles = np.column_stack([x.mean(axis=1), y.mean(axis=1)])
        is_clear &= length(middles[:, None] - path).min(axis=1) > size
    if is_clear.sum() < FEWEST_SAMPLES:
        return None
    seen = pattern(sample(cover, x, y) / np.float32(255), is_clear)
    # What is measured alike in the render is no difference, whatever the trace says.
    paper = float(perceptual(scene.paper(index))[0])
    inks = [np.abs(sample(grey(each), x, y) - paper) for each in (scene.target, scene.render)]
    theirs, own = (pattern(each / max(1, inks[1].max()), is_clear) for each in inks)
    width, drawn = element.stroke_width, element.dashes
    is_other = seen.dashes and drawn and seen.dashes not in (drawn, own.dashes)
    is_other = is_other and theirs.dashes != own.dashes
    if is_other and is_clear.mean() > 0.2 and _is_telling(scene, index, seen.dashes):
        return Mismatch(Facts(Issue.DASHES, drawn, seen.dashes), scene.box(index), PLAIN, index)
    ratio, by_ink = max(1, seen.weight) / max(1, width), theirs.weight / max(own.weight, 0.1)
    is_plain = max(ratio, by_ink**2) < 1 / WIDER or min(ratio, by_ink**2) > WIDER
    if seen.dashes and is_plain and abs(seen.weight - width) > 1 + scene.is_noisy:
        facts = Facts(Issue.WIDTH, how="thin" if ratio > 1 else "thick", ratio=ratio)
        return Mismatch(facts, scene.box(index), PLAIN, index)
    return None


def _is_telling(scene: ChartScene, index: int, dashes: str) -> bool:
    """Tools differ in what they call dashed, so two broken lines must be plainly unlike."""
    both = {dashes, scene.elements[index].dashes}
    return "solid" in both or (both == {"dashed", "dotted"} and scene.is_exact)
