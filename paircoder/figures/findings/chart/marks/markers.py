"""The shape and size of markers, from the median of many of them."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene, bins_of
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.pixels import Image, Map
from paircoder.figures.sentences import Facts, Issue
from toolchains.trace import Element

SIDE = 28  # of the square in which a marker is judged
MIDDLE = (slice(SIDE // 2 - 1, SIDE // 2 + 1),) * 2
MOST_MARKERS = 24
SMALLEST = 5  # pixels
LARGER = 1.5
BETTER = 1.5  # how much worse the render's shape must fit the target's markers
GOOD_FIT = 0.12


def _ring(corners: int, turn: float = 0, inner: float = 1) -> np.ndarray:
    angles = np.radians(turn + 360 * np.arange(corners) / corners)
    radii = np.resize([1, inner], corners)
    return np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])


_TRIANGLE = np.array([[0, -1], [1, 1], [-1, 1]])
_ARM = np.array([[-0.2, -0.2], [-0.2, -1], [0.2, -1]])
_PLUS = np.vstack([_ARM @ np.linalg.matrix_power([[0, 1], [-1, 0]], turn) for turn in range(4)])
SHAPES = {
    "circle": _ring(32),
    "square": _ring(4, 45) * 2**0.5,
    "diamond": _ring(4) * 1.3,
    "triangle": _TRIANGLE,
    "down triangle": -_TRIANGLE,
    "left triangle": _TRIANGLE[:, ::-1],
    "right triangle": -_TRIANGLE[:, ::-1],
    "star": _ring(10, inner=0.48) * 1.2,
    "plus": _PLUS,
    "cross": _PLUS @ np.array([[1, 1], [-1, 1]]) * 0.9,
}
SIZES = np.geomspace(2.5, 13, 22)


class MarkerMatch(NamedTuple):
    shape: str
    size: float
    errors: dict[str, float]
    is_hollow: bool


def style(scene: ChartScene, index: int, points: np.ndarray, table: Image) -> Mismatch | None:
    """`index` is a set of markers, or a line that has none. The target has them at `points`."""
    element = scene.elements[index]
    if not (facts := _seen(scene, index, points, table.take(scene.bins))):
        return None
    # What also seems wrong in the render itself is a fault of the looking.
    control = _seen(scene, index, points, table.take(bins_of(scene.render)))
    if control and control.issue is facts.issue and control.wanted == facts.wanted:
        return None
    return Mismatch(facts, scene.box(index).grown(element.marker_size / 2), PLAIN, index)


def _seen(scene: ChartScene, index: int, points: np.ndarray, cover: Image) -> Facts | None:
    element = scene.elements[index]
    size = element.marker_size + element.stroke_width if element.marker else 0.6 * scene.em
    centres = _apart(scene, index, points, 1.2 * size + 2)
    if len(centres) < 2 - scene.is_exact or size < SMALLEST:
        return None
    span = 2.2 * size + 4
    stack, is_line = _stack(cover, np.asarray(centres), span), scene.is_of_kind("line")
    # A line that runs through them is left out.
    windows = (scene.owners[scene.window(Box(x, y, x, y), span / 2)] for x, y in centres)
    crossed = [cv2.resize(is_line[each].astype(np.float32), (SIDE, SIDE)) for each in windows]
    is_clear = np.median(crossed, axis=0) < 0.15
    theirs = _fit(stack, is_clear)
    across, fits = theirs.size * 2 * span / SIDE, theirs.errors[theirs.shape] < GOOD_FIT
    inked = np.sum(stack[is_clear] > 0.4) * (span / SIDE) ** 2
    facts = None
    if not element.marker:
        is_marked = fits and across > 2 * element.stroke_width + 3
        facts = Facts(Issue.UNMARKED, wanted=theirs.shape) if is_marked else None
    elif fits and element.marker in SHAPES and inked > size:
        facts = _difference(element, theirs, across / size, min(across, size))
    elif not is_clear.all() and inked < size * (
        1.2 * element.stroke_width if element.fill else 0.5
    ):
        before = scene.elements[index - 1]
        is_of_line = (before.shape, before.call) == ("line", element.call)
        is_of_line &= before.stroke == (element.fill or element.stroke)  # only its ink was sought
        facts = Facts(Issue.MARKED) if is_of_line and size > 1.4 * SMALLEST else None
    return facts


def _difference(element: Element, theirs: MarkerMatch, ratio: float, size: float) -> Facts | None:
    is_plain = size > 1.4 * SMALLEST
    is_hollow = element.fill in (None, "#ffffff") and element.marker not in ("plus", "cross")
    has_one_colour = is_hollow or element.fill == element.stroke
    if is_plain and has_one_colour and theirs.is_hollow != is_hollow:
        fills = ("hollow", "filled") if is_hollow else ("filled", "hollow")
        return Facts(Issue.MARKER_FILL, *fills)
    if is_plain and theirs.errors[element.marker] > BETTER * theirs.errors[theirs.shape] + 0.01:
        return Facts(Issue.MARKER, element.marker, theirs.shape)
    if not 1 / LARGER < ratio < LARGER and element.marker in ("circle", "square"):
        return Facts(Issue.MARKER_SIZE, how="small" if ratio > 1 else "large", ratio=ratio)
    return None


def _apart(scene: ChartScene, index: int, points: np.ndarray, gap: float) -> list[np.ndarray]:
    """The points that show, and that stand clear of one another."""
    points = points[((points >= 0) & (points < scene.size)).all(axis=1)]
    if len(points) < 2:
        return list(points)
    nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    x, y = points.astype(int).T
    owners = scene.owners[y, x]
    shows = (owners == index) | (scene.is_of_kind("axes", "line")[owners] & (owners < index))
    chosen = np.flatnonzero(shows & (nearest > gap))
    return list(points[chosen[np.argsort(-nearest[chosen], kind="stable")[:MOST_MARKERS]]])


def _square(levels: Image, centre: np.ndarray, span: float) -> Map:
    scale = SIDE / span
    matrix = np.column_stack([np.eye(2) * scale, (SIDE - 1) / 2 - (centre - 0.5) * scale])
    return np.asarray(cv2.warpAffine(levels, matrix, (SIDE, SIDE)) / 255, np.float32)


def _stack(cover: Image, centres: np.ndarray, span: float) -> Map:
    """The median of the markers, each centred first."""
    squares = []
    offsets = np.arange(SIDE) - (SIDE - 1) / 2
    near = np.hypot(offsets, offsets[:, None]) < 0.4 * SIDE
    for centre in centres:
        for _ in range(2):
            mass = cv2.blur(_square(cover, centre, span), (5, 5)) ** 2 * near + 1e-6
            pull = np.array([mass.sum(axis=0) @ offsets, mass.sum(axis=1) @ offsets]) / mass.sum()
            centre = centre + pull * span / SIDE
        squares.append(_square(cover, centre, span))
    return np.asarray(np.median(squares, axis=0))


def _fit(stack: Map, weights: np.ndarray) -> MarkerMatch:
    is_hollow = bool(stack[MIDDLE].mean() < 0.3 * stack.max())
    if is_hollow:
        outlines, _ = cv2.findContours(
            (stack > stack.max() / 2).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        stack = np.asarray(cv2.drawContours(stack.copy(), outlines, -1, (1,), cv2.FILLED))
    levels = stack[weights] / max(float(stack.max()), 0.5)
    errors = ((_templates()[..., weights] - levels) ** 2).sum(axis=-1).min(axis=1)
    errors /= max(float(np.sum(levels**2)), 1)
    shape, size = np.unravel_index(errors.argmin(), errors.shape)
    by_shape = dict(zip(SHAPES, errors.min(axis=1).tolist(), strict=True))
    return MarkerMatch(list(SHAPES)[shape], float(SIZES[size]), by_shape, is_hollow)


@functools.cache
def _templates() -> Map:
    """Pictures of markers by shape, blur and size, each centred."""

    def drawn(corners: np.ndarray, blur: float) -> Map:
        large = np.zeros((8 * SIDE, 8 * SIDE), np.float32)
        centred = corners - corners.mean(axis=0) + SIDE / 2
        cv2.fillPoly(large, [np.rint(8 * centred - 0.5).astype(np.int32)], (1,))
        small = cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(small, (0, 0), blur), np.float32)

    blurs = 0.6, 1.0, 1.4
    return np.array(
        [
            [[drawn(each * size, blur) for size in SIZES] for blur in blurs]
            for each in SHAPES.values()
        ]
    )
