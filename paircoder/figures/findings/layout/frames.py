"""Finds where the target has each of the render's axes."""

import contextlib
from itertools import product

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.pixels import Image, Map, grey, morph, pieces

EDGE = 9  # levels: a pale grey face on white has 20
STRAY = 0.3  # of the axes' size, from where they are expected
CANDIDATES = 8  # for each side
NEAR_CORNER = (7, 15)  # units from it: past any tick mark
MISFIT = 1.6  # of the five numbers that describe a side
CONTENT_SIDE = 120
CONTENT_MATCH, CONTENT_GAIN = 0.6, 0.12
CONTENT_SAME = 0.99


class StraightEdges:
    """A picture's long straight edges: spines, grid lines, the rim of a face or an image."""

    def __init__(self, picture: Image, unit: float, is_noisy: bool) -> None:
        self._unit, self._is_noisy, levels = unit, is_noisy, grey(picture)
        self._levels = levels, np.ascontiguousarray(levels.T)
        self._edges = [self._level(each) for each in self._levels]
        # Widened, since a side is only known to a pixel.
        wide = (cv2.dilate(each, np.ones((3, 1), np.uint8)) > 0 for each in self._edges)
        self._sums = [
            np.pad(np.cumsum(each, axis=1, dtype=np.int16), ((0, 0), (1, 0))) for each in wide
        ]

    def _level(self, levels: Image) -> np.ndarray:
        steps = morph(levels, cv2.MORPH_GRADIENT, 3, 1)
        # Compression echoes a strong edge with weak ones.
        echo = morph(steps, cv2.MORPH_DILATE, 11, 1) // 5 if self._is_noisy else 0
        edges = (steps > EDGE) & (steps > echo)
        for operation, span in (cv2.MORPH_OPEN, 2), (cv2.MORPH_CLOSE, 2), (cv2.MORPH_OPEN, 7):
            edges = morph(edges, operation, 1, 2 * round(span * self._unit) + 1)
        return np.asarray(edges * steps)

    def describe(self, frames: Map) -> Map:
        """For each side of each frame: is a line along it, and at and past either end of it?"""
        left, top, right, bottom = frames.T
        near, far = np.multiply(NEAR_CORNER, self._unit)
        sides = [(0, top, left, right), (0, bottom, left, right)]
        sides += [(1, left, top, bottom), (1, right, top, bottom)]
        described = []
        for way, at, start, end in sides:
            stretches = [(start, end), (start + 1, start + near), (end - near, end - 1)]
            stretches += [(start - far, start - near), (end + near, end + far)]
            described.append([self._share(way, at, *each) for each in stretches])
        return np.array(described).transpose(2, 0, 1)

    def _share(self, way: int, at: Map, start: Map, end: Map) -> Map:
        sums = self._sums[way]
        row = np.clip(at, 0, len(sums) - 1).astype(int)
        first, last = (np.clip(each, 0, sums.shape[1] - 1).astype(int) for each in (start, end))
        return np.asarray((sums[row, last] - sums[row, first]) / np.maximum(last - first, 1))

    def find(self, wanted: Map, expected: list[Box], stray: float) -> Box | None:
        """The frame that is most like a description, near any of some places."""
        around = Box.around(expected)
        upright, level = self._sides(1, around, stray), self._sides(0, around, stray)
        sides = [
            _nearest(places, [each[edge] for each in expected], stray)
            for edge, places in enumerate([upright[0], level[0], upright[1], level[1]])
        ]
        frames = np.array(list(product(*sides)), np.float32).reshape(-1, 4)
        size = np.array([expected[-1].width, expected[-1].height])
        ratios = (frames[:, 2:] - frames[:, :2]) / size
        frames = frames[((ratios > 0.55) & (ratios < 1.8)).all(axis=1)]
        if not len(frames):
            return None
        # A grid line may run along an open side, and where the other sides end matters most.
        weights = np.outer(np.where(wanted[:, 0] > 0.5, 1, 0.1), [1, 1, 1, 1.5, 1.5])
        misfit = np.sum(np.abs(self.describe(frames) - wanted) * weights, axis=(1, 2))
        moves = np.min([np.abs(frames - each).sum(axis=1) for each in expected], axis=0)
        best = np.argmin(misfit + 4 * moves / size.sum())
        fits = misfit[best] < MISFIT * (wanted[:, 0] > 0.5).sum()
        return Box(*frames[best].tolist()) if fits else None

    def exact(self, frame: Box) -> Box:
        """Each side at the middle of the line along it, if there is one."""
        sides = list(frame)
        for edge, at in enumerate(frame):
            way, first = 1 - edge % 2, max(0, round(at) - 4)
            span = slice(max(0, int(frame[way])), max(0, int(frame[way + 2])))
            band = self._levels[way][first : max(0, round(at) + 4), span].astype(np.int16)
            if min(band.shape) > 2:
                steps = np.median(np.abs(np.diff(band, axis=0)), axis=1)
                if steps.max() > EDGE:
                    weights = np.maximum(steps - steps.max() / 4, 0)
                    sides[edge] = first + 1 + float(np.average(range(len(steps)), weights=weights))
        return Box(*sides)

    def _sides(self, way: int, around: Box, stray: float) -> tuple[list[float], list[float]]:
        """Where two opposite sides may be: on a line along them, or where those across them end."""
        along, across = self._edges[way], self._edges[1 - way]
        span, wide = (
            slice(max(0, int(around[way] - margin)), max(0, int(around[way + 2] + margin)) + 1)
            for margin in (3, stray)
        )
        if not along[:, span].size:
            return [], []
        cover = np.count_nonzero(along[:, span], axis=1) / along[:, span].shape[1]
        lines = []
        for first, last in _stretches(cover > 0.45):
            weights = np.minimum(along[first:last, span], 60).mean(axis=1, dtype=np.float32) ** 2
            lines.append(float(np.average(np.arange(first, last) + 0.5, weights=weights)))
        length = around[3 - way] - around[1 - way]
        long = [(x, width) for _, (x, _, width, _) in pieces(across[wide]) if width > 0.5 * length]
        starts, ends = (
            lines + [end for end in each if all(abs(end - at) > 2 for at in lines)]
            for each in ({x + 0.5 for x, _ in long}, {x + width - 0.5 for x, width in long})
        )
        return starts, ends


def _nearest(places: list[float], expected: list[float], stray: float) -> list[float]:
    apart = {at: min(abs(at - each) for each in expected) for at in places}
    return sorted((at for at in places if apart[at] <= stray), key=apart.__getitem__)[:CANDIDATES]


def _stretches(flags: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def by_edges(target: StraightEdges, render: StraightEdges, box: Box, guess: Box) -> Box | None:
    """The render's frame is found in the same way, so that the method's bias cancels."""
    wanted = render.describe(np.array([box], np.float32))[0]
    if min(wanted[:2, 0].max(), wanted[2:, 0].max()) < 0.8:
        return None
    is_in_place = target.exact(box).offset(render.exact(box)) < 0.8
    if is_in_place and np.abs(target.describe(np.array([box], np.float32)) - wanted).max() < 0.5:
        return box
    own = render.exact(render.find(wanted, [box], stray=3) or box)
    found = target.find(wanted, [box, guess], STRAY * box.side)
    return found and Box(*(np.add(box, target.exact(found)) - own).tolist())


def by_content(target: Image, render: Image, box: Box, guess: Box) -> Box | None:
    """For axes that have no frame to go by, such as a pie's."""
    size = target.shape[1], target.shape[0]
    scale = min(1, CONTENT_SIDE / box.side)
    wanted, drawn = (_outlines(each, scale) for each in (target, render))
    left, top, right, bottom = box.grown(0.04 * box.side).moved(scale).pixels(drawn.shape[::-1])
    template, corner = drawn[top:bottom, left:right], np.array([left, top])
    if min(template.shape) < 8 or not template.any():
        return None
    to_beat = cv2.computeECC(template, wanted[top:bottom, left:right])
    if to_beat > CONTENT_SAME:
        return box
    stretch = np.array([guess.width / box.width, guess.height / box.height])
    shift = (corner - np.multiply(box[:2], scale)) * stretch + np.multiply(guess[:2], scale)
    warp: np.ndarray = np.column_stack([np.diag(stretch), shift]).astype(np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4
    with contextlib.suppress(cv2.error):  # it says so when the two are too unlike
        everywhere = np.ones(wanted.shape, np.uint8)
        for blur in 9, 3:
            match, warp = cv2.findTransformECC(
                template, wanted, warp, cv2.MOTION_AFFINE, until, everywhere, blur
            )
        (x0, y0, x1, y1), (x, y) = box, box.centre
        middles = np.array([[x0, y], [x, y0], [x1, y], [x, y1]]) * scale - corner - 0.5
        moved = (middles @ warp[:, :2].T + warp[:, 2] + 0.5) / scale
        found = Box(*moved[range(4), [0, 1, 0, 1]].tolist())
        is_sound = min(found.width / box.width, found.height / box.height) > 0.5
        gain = min(CONTENT_GAIN, (1 - to_beat) / 3)  # near a match, a third of what is left
        if match > max(CONTENT_MATCH, to_beat + gain) and is_sound and found.side < 2 * max(size):
            return found
    return box if to_beat > 1 - CONTENT_GAIN else None


def _outlines(picture: Image, scale: float) -> Map:
    steps = morph(grey(picture), cv2.MORPH_GRADIENT, 3)
    strength = np.minimum(steps, 60).astype(np.float32)
    return np.asarray(cv2.resize(strength, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
