"""Small operations on pictures, masks and colours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from paircoder.figures.box import Box

Image = NDArray[np.uint8]
Map = NDArray[np.float32]
Mask = NDArray[np.bool_]
Colour = NDArray[np.float32]  # red, green and blue, from 0 to 255

LUMA_BLUR, CHROMA_BLUR = 0.9, 1.6  # JPEG keeps colour at half the resolution
CHROMA_WEIGHT = 1.4
NOISE = 9  # levels that compression and palettes may add anywhere
RINGING = 0.22  # of the local contrast: what they, or resampling, may add beside an edge
SHIFT = 2  # pixels
MOST_VOTERS = 1500
_LUMA_CHROMA = np.array(
    [[0.299, 0.587, 0.114], [0.5, -0.419, -0.081], [-0.169, -0.331, 0.5]], np.float32
) * np.array([[1], [CHROMA_WEIGHT], [CHROMA_WEIGHT]], np.float32)


class Patch(NamedTuple):
    """Some pixels of a picture: a mask within a window."""

    window: tuple[slice, slice]
    mask: Mask

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def corner(self) -> tuple[int, int]:
        """The window's left and top."""
        return self.window[1].start, self.window[0].start

    @property
    def points(self) -> Map:
        """The x and y of each pixel's centre."""
        return np.asarray(np.column_stack(places(self.mask)[::-1]) + self.corner + 0.5, np.float32)

    @property
    def box(self) -> Box:
        x, y, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return Box(x, y, x + width, y + height).moved(1, *self.corner)

    def of(self, picture: np.ndarray) -> np.ndarray:
        return np.asarray(picture[self.window][places(self.mask)])

    def having(self, mask: Mask) -> "Patch":
        return Patch(self.window, mask)


def among(numbers: np.ndarray, chosen: Sequence[int] | np.ndarray) -> Mask:
    """`np.isin`, but quick on the small windows that it is asked about so often."""
    if len(chosen) == 1:
        return np.asarray(numbers == chosen[0])
    table = np.zeros(max(numbers.max(initial=0), np.max(chosen, initial=0)) + 2, bool)
    table[chosen] = True
    return np.asarray(table[numbers])


def grow(mask: Mask, by: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _square(by)) > 0


def shrink(mask: Mask, by: float) -> Mask:
    return cv2.erode(mask.view(np.uint8), _square(by)) > 0


def morph(picture: np.ndarray, operation: int, rows: int, columns: int | None = None) -> np.ndarray:
    """One of OpenCV's operations, with a rectangle or a square. A mask stays a mask."""
    levels = picture.view(np.uint8) if picture.dtype == bool else picture
    kernel = np.ones((rows, columns or rows), np.uint8)
    return np.asarray(cv2.morphologyEx(levels, operation, kernel), picture.dtype)


def clusters(mask: Mask, gap: float, most: int) -> Iterator[Patch]:
    """Groups of pixels that lie within twice `gap` of one another, the largest first."""
    grown = grow(mask, gap).view(np.uint8)
    count, labels = cv2.connectedComponents(grown)
    areas = np.bincount(labels[mask], minlength=count)
    boxes = {labels[y, x]: box for (x, y), box in pieces(grown)}
    for label in np.argsort(-areas, kind="stable")[: min(most, count - 1)]:
        x, y, width, height = boxes[label]
        window = slice(y, y + height), slice(x, x + width)
        yield Patch(window, (labels[window] == label) & mask[window])


def pieces(picture: Image) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Of each connected piece that is not 0: a pixel, and the left, top, width and height.

    Following outlines is many times quicker than OpenCV's statistics, which visit every pixel.
    """
    outlines, family = cv2.findContours(picture, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, outline in enumerate(outlines):
        if family[0, number, 3] < 0:  # not that of a hole
            yield outline[0, 0], cv2.boundingRect(outline)


def places(mask: Mask) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns, several times quicker than `np.nonzero` finds them."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])


def stretches(flags: np.ndarray) -> np.ndarray:
    """The start and the end of each unbroken stretch of a row that is set."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def grey(picture: Image) -> Image:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)


def chroma(picture: Image) -> Image:
    """How far each pixel is from grey."""
    red, green, blue = cv2.split(picture)
    most, least = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    return np.asarray(cv2.subtract(most, least), np.uint8)


def have_same_edges(one: Image, other: Image) -> bool:
    """Most of the first's edges are in the other to the pixel, as when one tool drew both."""
    if one.shape != other.shape or len(one) < 2:
        return False
    own, theirs = grey(one), grey(other)
    edges = cv2.absdiff(own[1:], own[:-1]) > 30
    return bool(2 * np.count_nonzero((own == theirs)[1:] & edges) > np.count_nonzero(edges))


def correlation(around: Image, part: Image, blur: float) -> float:
    """How well a grey patch matches the best place in a larger one."""
    if np.less(around.shape, part.shape).any():
        return 0
    soft = [cv2.GaussianBlur(each, (0, 0), blur) for each in (around, part)]
    return float(cv2.matchTemplate(soft[0], soft[1], cv2.TM_CCOEFF_NORMED).max())


def resized(picture: Image, size: Sequence[float]) -> Image:
    whole = [max(1, round(each)) for each in size]
    return np.asarray(cv2.resize(picture, whole, interpolation=cv2.INTER_AREA), np.uint8)


def perceptual(colours: np.ndarray) -> Map:
    """As lightness and two axes of hue, in which distances are nearer to what the eye sees."""
    flat = colours.astype(np.float32, copy=False).reshape(-1, 3)
    return np.asarray(flat @ _LUMA_CHROMA.T).reshape(colours.shape)


def length(vectors: np.ndarray) -> Map:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)), np.float32)


def distance(colours: np.ndarray, colour: np.ndarray) -> Map:
    return length(perceptual(colours.astype(np.float32) - colour))


def middle(colours: np.ndarray) -> Colour:
    """The median of each channel."""
    return np.asarray(np.sort(colours, axis=0, kind="stable")[len(colours) // 2], np.float32)


def commonest(colours: np.ndarray, votes: np.ndarray | None = None) -> Colour:
    """The middle of the largest cluster among some pixels. Without votes, each has one."""
    step = 1 + len(colours) // MOST_VOTERS
    colours = colours[::step]
    votes = votes[::step] if votes is not None and votes[::step].any() else None
    bins = (colours.astype(np.int32) // 24) @ (121, 11, 1)
    apart = distance(colours, middle(colours[bins == np.bincount(bins, votes).argmax()]))
    return middle(colours[apart <= max(14, apart.min())])


def unhexed(colour: str) -> Colour:
    return np.array(list(bytes.fromhex(colour[1:])), np.float32)


def unlikeness(target: np.ndarray, render: np.ndarray, stretch: float) -> float:
    """The largest difference of two grey patches, as a share of the render's contrast.

    Each `stretch` of them may shift a little on its own, as hinting shifts letters.
    """
    if min(render.shape) < 2 * SHIFT + 2 or np.array_equal(target, render):
        return 0
    turn = np.transpose if render.shape[0] > render.shape[1] else np.asarray
    target, render = (
        cv2.GaussianBlur(
            cv2.resize(turn(each), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), (0, 0), 1.7
        )
        for each in (target, render)
    )
    margin, worst = 2 * SHIFT, 0
    inner = render[margin:-margin, margin:-margin]
    ends = np.linspace(0, inner.shape[1], 2 + int(inner.shape[1] / (2 * stretch))).astype(int)
    for start, end in pairwise(ends):
        part, around = inner[:, start:end], target[:, start : end + 2 * margin]
        x, y = cv2.minMaxLoc(cv2.matchTemplate(around, part, cv2.TM_SQDIFF))[2]
        worst = max(
            worst, int(cv2.absdiff(around[y : y + len(part), x : x + end - start], part).max())
        )
    return worst / max(20, int(np.ptp(inner)))


def blurred(picture: Image, unit: float) -> list[np.ndarray]:
    """Lightness and hue, blurred past what compression and resampling change."""
    planes = cv2.split(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb))
    blurs = np.array([LUMA_BLUR, CHROMA_BLUR, CHROMA_BLUR]) * max(1, unit) ** 0.5
    return [cv2.GaussianBlur(*each) for each in zip(planes, [(0, 0)] * 3, blurs, strict=True)]


def outside_range(
    first: list[np.ndarray], second: list[np.ndarray], reach: int, where: Mask
) -> tuple[Map, Map]:
    """How far each picture lies outside the other's local range of colours, less the noise."""
    kernel, outside, contrasts = _square(reach), [], []
    at = np.flatnonzero(where)
    for planes, reference in (first, second), (second, first):
        lows = [cv2.erode(plane, kernel) for plane in reference]
        highs = [cv2.dilate(plane, kernel) for plane in reference]
        over, under = map(cv2.subtract, planes, highs), map(cv2.subtract, lows, planes)
        outside.append(_size(map(cv2.max, over, under), at))
        contrasts.append(_size(map(cv2.subtract, highs, lows), at))
    allowance = NOISE + RINGING * np.minimum(*contrasts)
    errors = np.zeros((2, where.size), np.float32)
    errors[:, at] = np.maximum(outside - allowance, 0)
    return errors[0].reshape(where.shape), errors[1].reshape(where.shape)


def _size(planes: Iterable[np.ndarray], at: np.ndarray) -> Map:
    luma, red, blue = (plane.take(at).astype(np.float32) for plane in planes)
    return np.asarray(np.sqrt(luma**2 + CHROMA_WEIGHT**2 * (red**2 + blue**2)))


def _square(radius: float) -> Image:
    return np.ones((2 * round(radius) + 1,) * 2, np.uint8)
