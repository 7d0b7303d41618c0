"""From a caption to its figure: the ink between it and the nearest running text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paircoder.figures.documents import Captioned
from paircoder.figures.documents.captions import Block, Line
from toolchains.boxes import Box

Ink = NDArray[np.bool_]

# All in points.
_SMALLEST = 18
_RULE = 3
_TITLE_GAP = 16
_FARTHEST_FROM_CAPTION = 90
_PADDING = 3


@dataclass(frozen=True)
class Page:
    number: int
    lines: Sequence[Line]
    blocks: Sequence[Block]
    ink: Ink

    def upside_down(self) -> "Page":
        lines = [replace(each, box=self.flipped(each.box)) for each in self.lines]
        blocks = [replace(each, box=self.flipped(each.box)) for each in self.blocks]
        return Page(self.number, lines, blocks, self.ink[::-1])

    def flipped(self, box: Box) -> Box:
        return box[0], len(self.ink) - box[3], box[2], len(self.ink) - box[1]


def figures_on(pages: Sequence[Page]) -> list[Captioned]:
    """A paper puts its captions below its figures, or else above them."""
    found = []
    for page in pages:
        turned = page.upside_down()
        for caption, other in zip(page.blocks, turned.blocks, strict=True):
            if caption.label:
                below = _above(other, turned)
                found.append((page, caption, _above(caption, page), below and page.flipped(below)))
    on_top = sum(bool(below) - bool(above) for _, _, above, below in found) > 0
    figures = [
        Captioned(label=caption.label, caption=caption.text, page=page.number, box=box)
        for page, caption, above, below in found
        if (box := below if on_top else above)
    ]
    return sorted(figures, key=lambda each: (each.page, len(each.label), each.label))


def _above(caption: Block, page: Page) -> Box | None:
    bottom = math.floor(caption.box[1])
    others = [each for each in page.blocks if each is not caption]
    top = _ceiling(others, caption.box[0], caption.box[2], bottom)
    left, right = _sides(caption, others, page.ink, top)
    top = _ceiling(others, left, right, bottom)
    window = np.zeros_like(page.ink)
    window[top:bottom, left:right] = page.ink[top:bottom, left:right]
    if not (rows := _figure_rows(window, page.lines)) or bottom - rows[1] > _FARTHEST_FROM_CAPTION:
        return None
    columns = np.flatnonzero(window[rows[0] : rows[1]].any(axis=0))
    if min(columns[-1] - columns[0], rows[1] - rows[0]) < _SMALLEST:
        return None
    return (
        max(left, int(columns[0]) - _PADDING),
        max(top, rows[0] - _PADDING),
        min(right, int(columns[-1]) + 1 + _PADDING),
        min(bottom, rows[1] + _PADDING),
    )


def _ceiling(blocks: Sequence[Block], left: float, right: float, bottom: int) -> int:
    """The foot of the nearest text above."""
    boxes = (each.box for each in blocks)
    feet = (box[3] for box in boxes if box[0] < right and left < box[2] and box[3] < bottom + 2)
    return min(bottom, math.ceil(max(feet, default=0)))


def _sides(caption: Block, others: Sequence[Block], ink: Ink, top: int) -> tuple[int, int]:
    """The whole width, short of another column's text, or of a figure beside this one."""
    left, right = 0, ink.shape[1]
    start, bottom, end = (max(0, round(edge)) for edge in caption.box[:3])
    for other in others:
        x0, y0, x1, y1 = (max(0, round(edge)) for edge in other.box)
        if x0 < end and start < x1:
            continue
        on_left = x1 <= start
        if other.label and max(top, _ceiling(others, x0, x1, y0)) < min(y0, bottom):
            first, last = sorted([(x0 + x1) // 2, (start + end) // 2])
            gap = (x1, start) if on_left else (end, x0)
            cut = _gutter(ink[top : min(y0, bottom)], first, last, gap)
        elif top < y1 and y0 < caption.box[3] and ink[max(top, y0) : y1, start:end].any():
            cut = x1 + 1 if on_left else x0 - 1
        else:
            continue
        left, right = (max(left, cut), right) if on_left else (left, min(right, cut))
    return left, right


def _gutter(ink: Ink, left: int, right: int, gap: tuple[int, int]) -> int:
    """The middle of the widest blank strip, preferably one in the gap between two captions."""
    blank = np.asarray(~ink[:, left:right].any(axis=0))
    strips = [(left + a, left + b) for a, b in _stretches(blank)]
    best = max(strips, key=lambda s: (s[0] < gap[1] and gap[0] < s[1], s[1] - s[0]), default=gap)
    return sum(best) // 2


def _figure_rows(window: Ink, lines: Sequence[Line]) -> tuple[int, int] | None:
    """From the first drawn thing down, with its title, but not a running head or its rule."""
    drawn = window.copy()
    for line in lines:
        if not line.is_placed:
            left, top, right, bottom = (max(0, round(edge)) for edge in line.box)
            drawn[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2] = False
    bands = _stretches(np.asarray(window.any(axis=1)))
    pictures = (at for at, (a, b) in enumerate(bands) if drawn[a:b].any(axis=1).sum() > _RULE)
    if (first := next(pictures, None)) is None:
        return None
    while first and bands[first][0] - bands[first - 1][1] < _TITLE_GAP:
        start, end = bands[first - 1]
        if end - start <= _RULE:
            break
        first -= 1
    return bands[first][0], bands[-1][1]


def _stretches(flags: Ink) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
