"""A render laid over its target, with what drew each pixel and what is yet to be explained."""

import functools
import heapq
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.overlay import AlignedPair
from paircoder.figures.pixels import (
    Image,
    Map,
    Mask,
    Patch,
    among,
    blurred,
    grey,
    grow,
    have_same_edges,
    outside_range,
)
from toolchains.naming import Names
from toolchains.trace import Element, Trace

USUAL_SIDE = 640
USUAL_EM = 14  # pixels: 10 points at 100 dpi
REACH = 3.2  # units by which an edge may be off without counting
SEAM = 3  # pixels, either way
BACKDROPS = ("background", "axes")


@dataclass
class ComparedScene:
    """All lengths are in these pictures' pixels."""

    target: Image
    render: Image
    elements: list[Element]
    owners: np.ndarray
    """The index of the topmost element at each pixel, or -1."""
    explained: Mask
    """Where a difference has been reported or is to be ignored."""

    @classmethod
    def of(cls, pair: AlignedPair, frame: Box, trace: Trace | None) -> Self:
        """`frame` is where the traced render lies in the target."""
        size = pair.target.size
        explained = np.zeros(size[::-1], np.uint8)
        for seam in (*pair.seams, Box(0, 0, *size)):
            cv2.rectangle(explained, seam.rounded()[:2], seam.rounded()[2:], 1, 2 * SEAM)
        elements, owners = list[Element](), np.full(size[::-1], -1, np.int32)
        if trace:
            elements, owners = _placed(trace, frame.within(pair.window, size), size)
        return cls(np.asarray(pair.target), np.array(pair.render), elements, owners, explained > 0)

    @property
    def size(self) -> tuple[int, int]:
        return self.target.shape[1], self.target.shape[0]

    @property
    def frame(self) -> Box:
        return Box(0, 0, *self.size)

    @functools.cached_property
    def unit(self) -> float:
        """What one pixel of a usual chart measures here. Tolerances grow with the font size."""
        sizes = [each.font_size for each in self.elements if each.text and each.font_size]
        by_side = max(self.size) / USUAL_SIDE
        by_type = float(np.median(sizes)) / USUAL_EM if sizes else by_side
        return max(0.75, float(np.clip(by_type, 0.6 * by_side, 1.3 * by_side)))

    @property
    def em(self) -> float:
        return USUAL_EM * self.unit

    @functools.cached_property
    def reach(self) -> int:
        return round(self.unit * REACH)

    @functools.cached_property
    def errors(self) -> tuple[Map, Map]:
        """How far the target's colours are from any nearby in the render, and the reverse."""
        # The blur would spread them to sound pixels.
        differs = cv2.inRange(cv2.absdiff(self.target, self.render), (0, 0, 0), (8, 8, 8)) == 0
        target, render = blurred(self.target, self.unit), blurred(self.render, self.unit)
        return outside_range(target, render, self.reach, differs)

    @functools.cached_property
    def is_noisy(self) -> bool:
        return is_compressed(self.target, self.render)

    @functools.cached_property
    def is_exact(self) -> bool:
        return have_same_edges(self.render, self.target)

    @functools.cached_property
    def changed(self) -> np.ndarray:
        """For each element, how many of its pixels differ at all, or are beside one that does."""
        differs = cv2.cvtColor(cv2.absdiff(self.target, self.render), cv2.COLOR_RGB2GRAY) > 2
        return np.bincount(self.owners[grow(differs, 2)] + 1, minlength=len(self.elements) + 1)[1:]

    def of_kind(self, *kinds: str) -> list[int]:
        return [index for index, each in enumerate(self.elements) if each.kind in kinds]

    def is_of_kind(self, *kinds: str) -> Mask:
        """A table that `owners` can index. What nothing owns is background."""
        return np.array([each.kind in kinds for each in self.elements] + ["background" in kinds])

    def thin(self) -> list[int]:
        """What is drawn in strokes. An outline that is not filled is among them."""
        outlines = [i for i in self.of_kind("shape", "area") if not self.elements[i].fill]
        return self.of_kind("line", "markers") + outlines

    def most_changed(self, indices: list[int], most: int) -> list[int]:
        changed = (index for index in indices if self.changed[index] > 4)
        return heapq.nlargest(most, changed, key=self.changed.__getitem__)

    @functools.cached_property
    def names(self) -> Names:
        return Names(self.elements)

    def ticked_axis(self, index: int) -> tuple[int | None, str | None] | None:
        """The axes and the axis of a tick label. None for any other element."""
        each = self.elements[index]
        return (each.parent, each.axis) if each.role == "tick label" else None

    def call(self, index: int) -> object:
        """The same for all elements of a kind that one call draws."""
        each = self.elements[index]
        return (each.call, each.kind, each.role, each.axis, each.parent) if each.call else index

    def element(self, index: int | None) -> Element | None:
        return None if index is None else self.elements[index]

    def both(self, window: tuple[slice, slice]) -> tuple[Image, Image]:
        """That part of the target, and of the render."""
        return self.target[window], self.render[window]

    def box(self, index: int) -> Box:
        return Box(*self.elements[index].box)

    def axes_at(self, box: Box) -> Box:
        """The smallest axes that hold the middle of a box, or else the whole picture."""
        around = [each for each in map(self.box, self.of_kind("axes")) if each.holds(box.centre)]
        return min(around, key=lambda each: each.area, default=self.frame)

    def window(self, box: Box, margin: float = 0) -> tuple[slice, slice]:
        return box.grown(margin).window(self.size)

    def owned(self, indices: list[int], margin: float = 0) -> Patch:
        """The pixels of these elements, in a window with a margin around them."""
        stroke = max(self.elements[index].stroke_width for index in indices)
        window = self.window(Box.around(map(self.box, indices)), margin + stroke + 1)
        return Patch(window, among(self.owners[window], indices))

    def explain(self, where: Box | Patch, margin: float = 0) -> None:
        if isinstance(where, Box):
            self.explained[self.window(where, margin)] = True
        else:
            self.explained[where.window] |= grow(where.mask, margin)

    def explain_along(self, path: np.ndarray, margin: float, filled: bool = False) -> None:
        corners, mask = [path.clip(-1e4, 1e4).astype(np.int32)], self.explained.view(np.uint8)
        cv2.polylines(mask, corners, filled, (1,), max(1, round(2 * margin)))
        if filled:
            cv2.fillPoly(mask, corners, (1,))

    def repaint(self, patch: Patch, change: Map) -> None:
        """Corrects a colour in the render, so that other differences can be seen."""
        pixels = self.render[patch.window]
        pixels[patch.mask] = np.clip(pixels[patch.mask] + change, 0, 255)
        vars(self).pop("errors", None)


def is_compressed(target: Image, render: Image) -> bool:
    """Compression leaves faint ripples around all that is drawn, which a render lacks."""
    steps = [cv2.absdiff(each[1:], each[:-1]) for each in map(grey, (target, render))]
    theirs, own = (cv2.countNonZero(cv2.inRange(each, 1, 8)) for each in steps)
    return bool(theirs > 1.5 * own + 0.5 * np.count_nonzero(steps[1] > 30))


def _placed(trace: Trace, frame: Box, size: tuple[int, int]) -> tuple[list[Element], np.ndarray]:
    owners = trace.owner_map.astype(np.float32)
    scale = np.array([frame.width / owners.shape[1], frame.height / owners.shape[0]])
    shift = np.array(frame[:2])
    matrix = np.column_stack([np.diag(scale), shift + (scale - 1) / 2])
    moved = cv2.warpAffine(owners, matrix, size, flags=cv2.INTER_NEAREST, borderValue=-1)
    (across, down), (left, top) = scale.tolist(), shift.tolist()

    def place(element: Element) -> Element:
        return element.model_copy(
            update={
                "box": Box(*element.box).stretched(across, down).moved(1, left, top),
                "points": tuple((x * across + left, y * down + top) for x, y in element.points),
                "stroke_width": element.stroke_width * across,
                "font_size": element.font_size * across,
                "marker_size": element.marker_size * across,
            }
        )

    return list(map(place, trace.elements)), moved.astype(np.int32)
