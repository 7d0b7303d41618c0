"""Finds the marks in a picture that may be letters, and strings them into runs of text."""

import functools
import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from paircoder.figures.bitmap import ocr
from paircoder.figures.box import Box
from paircoder.figures.pixels import Image, Map, Mask, Patch, among, grey, grow, morph, places

FAINTEST = 28  # levels from the background
RULE = 2.8  # ems: a straight stroke this long is no letter
GAP = 0.68  # ems: wider than a space, and narrower than the gap after a legend's key
SPECK = 0.38  # of the strongest letter
MOST_SEEDS = 250
STRIP = 1.55  # ems: the height of what is read


@functools.lru_cache(64)
def axes_of(angle: float) -> Map:
    """Unit vectors along text at this angle, and down from it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cos, -sin], [sin, cos]], np.float32).round(6)


@dataclass(frozen=True, eq=False)
class TextRun:
    """A line of marks."""

    lettering: "Lettering"
    marks: np.ndarray
    angle: float
    extent: Box
    """Along the text and down from it."""

    @property
    def box(self) -> Box:
        return Box.of_points(self.lettering.extents(0)[self.marks].reshape(-1, 2))

    @property
    def centre(self) -> Map:
        return np.asarray(self.extent.centre @ axes_of(self.angle))

    @property
    def cost(self) -> float:
        """Roughly the milliseconds that it takes to read."""
        return 5 + 3 * self.extent.width / self._height

    @property
    def is_wordlike(self) -> bool:
        return len(self.marks) > 1 or self.extent.width > 1.5 * self.extent.height

    @property
    def stands_alone(self) -> bool:
        """In thin strokes with nothing else near, unlike a cluster of markers."""
        window = self.box.grown(0.3 * self.lettering.em).window(self.lettering.size)
        own = self.lettering.areas[self.marks].sum()
        inked = np.count_nonzero(self.lettering.labels[window])
        return bool(inked < 1.15 * own and own < 0.62 * self.box.area)

    def patch(self, margin: float) -> Patch:
        window = self.box.grown(margin).window(self.lettering.size)
        return Patch(window, among(self.lettering.labels[window], self.marks + 1))

    def upside_down(self) -> "TextRun":
        left, top, right, bottom = self.extent
        return TextRun(
            self.lettering, self.marks, self.angle + 180, Box(-right, -bottom, -left, -top)
        )

    @property
    def _height(self) -> float:
        return max(self.extent.height, 0.6 * self.lettering.em)

    @functools.cached_property
    def reading(self) -> ocr.ReadText:
        """All else is wiped from the strip first: a tick mark would be read as a minus sign."""
        scale = ocr.HEIGHT / (STRIP * self._height)
        size = round((self.extent.width + 0.8 * self._height) * scale), ocr.HEIGHT
        turn = axes_of(self.angle) * scale
        own = self.patch(3)
        ink = self.lettering.inks[int(self.lettering.is_light[self.marks[0]])]
        ink = ink[own.window] * grow(own.mask, 2)
        shift = np.divide(size, 2) - 0.5 - turn @ (self.centre - own.corner - 0.5)
        strip = cv2.warpAffine(ink, np.column_stack([turn, shift]), size, flags=cv2.INTER_CUBIC)
        return ocr.read(np.asarray(255 - strip * (255 / max(1, int(strip.max()))), np.uint8))


class Lettering:
    def __init__(self, picture: Image, em: float) -> None:
        self.em, self.size, levels = em, picture.shape[1::-1], grey(picture)
        self.paper = cv2.medianBlur(levels, min(255, 2 * round(0.8 * em) + 1))
        # Ink differs from the paper around it and is narrow, which the corner of a shape is not.
        narrow = 2 * round(0.3 * em) + 1
        self.inks = (
            cv2.min(cv2.subtract(self.paper, levels), morph(levels, cv2.MORPH_BLACKHAT, narrow)),
            cv2.min(cv2.subtract(levels, self.paper), morph(levels, cv2.MORPH_TOPHAT, narrow)),
        )
        """Darker than the paper, and lighter."""
        self.ink = cv2.max(*self.inks)
        strokes = (self.ink > FAINTEST) & (self.ink > morph(self.ink, cv2.MORPH_DILATE, 5) // 3)
        long = 2 * round(RULE * em / 2) + 1
        rules = morph(strokes, cv2.MORPH_OPEN, 1, long) | morph(strokes, cv2.MORPH_OPEN, long, 1)
        is_light = self.inks[1] > 0
        is_light_rim = is_light & grow(strokes & ~is_light, 1)  # it would join the two kinds
        marks = strokes & ~rules & ~is_light_rim
        _, self.labels = cv2.connectedComponents(marks.view(np.uint8))
        rows, columns = places(marks)
        order = np.argsort(self.labels[rows, columns], kind="stable")
        self._pixels = rows[order], columns[order]
        self._points = np.column_stack([columns, rows])[order].astype(np.float32) + 0.5
        self.areas = np.bincount(self.labels[self._pixels])[1:]
        self._starts = np.cumsum(self.areas) - self.areas
        self._extents: dict[float, Map] = {}
        self.peaks = np.maximum.reduceat(self.ink[self._pixels], self._starts)
        self.is_light: Mask = self.share_in(is_light) > 0.5
        self.usable = self._may_be_letters(rules)

    def _may_be_letters(self, rules: Mask) -> Mask:
        boxes, em = self.extents(0), self.em
        width, height = (boxes[:, 2:] - boxes[:, :2]).T
        thin, side = np.minimum(width, height), np.maximum(width, height)
        is_tick = (self.share_in(grow(rules, 1)) > 0) & (thin <= max(2, 0.22 * em))
        is_swatch = (self.areas > 0.88 * width * height) & (thin > 0.4 * em) & (side > 0.9 * em)
        return np.asarray(~(is_tick | is_swatch))

    def extents(self, angle: float) -> Map:
        """Each mark's box, along text at this angle and down from it."""
        if angle not in self._extents:
            turned, starts = self._points @ axes_of(angle).T, self._starts
            ends = np.minimum.reduceat(turned, starts), np.maximum.reduceat(turned, starts)
            self._extents[angle] = np.hstack([ends[0] - 0.5, ends[1] + 0.5])
        return self._extents[angle]

    @property
    def every(self) -> Mask:
        return np.ones(len(self.areas), bool)

    def share_in(self, mask: Mask) -> Map:
        """The share of each mark's pixels that lie in the mask."""
        return np.asarray(np.add.reduceat(mask[self._pixels], self._starts, dtype=int) / self.areas)

    def inside(self, box: Box, angle: float = 0) -> Mask:
        """The marks whose centres are in a box."""
        extents = self.extents(angle)
        centres = (extents[:, :2] + extents[:, 2:]) / 2
        return np.asarray(((centres >= box[:2]) & (centres <= box[2:])).all(axis=1))

    def run_at(
        self, extent: Box, angle: float, em: float, free: Mask, gap: float = GAP
    ) -> TextRun | None:
        """The marks in a stretch of a line, and those that continue it either way."""
        start, top, end, bottom = self.extents(angle).T
        is_dash = (end - start > 1.3 * em) & (bottom - top < 0.35 * em)
        level = np.abs((top + bottom) / 2 - extent.centre[1]) < 0.62 * em
        # An exponent or an index only overlaps the line.
        level |= np.minimum(bottom, extent.bottom) - np.maximum(top, extent.top) > np.maximum(
            0.25 * (bottom - top), 1.5
        )
        inline = free & self.usable & level & (bottom - top < 1.7 * em) & ~is_dash
        there = inline & (end > extent.left) & (start < extent.right)
        votes = self.areas * there * self.peaks.astype(float)
        inline &= self.is_light == (2 * votes[self.is_light].sum() > votes.sum())
        inline &= self.peaks > SPECK * self.peaks[there & inline].max(initial=0)
        left, right, chosen = extent.left, extent.right, np.zeros_like(free)
        while (near := inline & (end > left) & (start < right)).sum() > chosen.sum():
            chosen = near
            left, right = start[chosen].min() - gap * em, end[chosen].max() + gap * em
        return self.run_of(np.flatnonzero(chosen), angle) if chosen.any() else None

    def run_of(self, marks: np.ndarray, angle: float) -> TextRun:
        corners = self.extents(angle)[marks].reshape(-1, 2)
        return TextRun(self, marks, angle, Box.of_points(corners))

    def runs(
        self, seeds: Mask, free: Mask, angle: float | None = None, most: int = MOST_SEEDS
    ) -> Iterator[TextRun]:
        """The runs through some marks: level or upright, unless an angle is given."""
        free = free.copy()
        boxes = self.extents(0)
        sides = (boxes[:, 2:] - boxes[:, :2]).min(axis=1)
        large = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) > 0.4 * self.em
        seeds = seeds & self.usable & large & (sides < 3 * self.em)
        marks = heapq.nlargest(most, np.flatnonzero(seeds).tolist(), key=self.areas.item)
        # Long level runs go first, or a column of first letters would pass for an upright word.
        for least, mark in product((3, 0), marks):
            run = self._through(mark, angle or 0, free) if free[mark] else None
            if not run or run.extent.width < least * run.extent.height:
                continue
            upright = self._through(mark, 90, free) if angle is None else None
            if upright and upright.extent.width > 1.6 * max(
                run.extent.width, upright.extent.height
            ):
                run = upright
            free[run.marks] = False
            yield run

    def _through(self, mark: int, angle: float, free: Mask) -> TextRun | None:
        extent = Box(*self.extents(angle)[mark].tolist())
        em = min(max(self.em, 1.3 * extent.height), 3 * self.em)
        return self.run_at(extent, angle, em, free)
