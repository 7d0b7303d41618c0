"""The shape and size of markers, from the median of many of them."""

import functools
from typing import NamedTuple

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.ink import StrokeSample
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import SHIFT, Map, grey, unlikeness
from paircoder.figures.sentences import Facts, Issue

SIDE = 28  # of the square in which a marker is judged
MIDDLE = (slice(SIDE // 2 - 1, SIDE // 2 + 1),) * 2
MOST_MARKERS = 24
LARGER = 1.35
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


def style(scene: ComparedScene, index: int, ink: StrokeSample) -> Mismatch | None:
    element = scene.elements[index]
    size = element.marker_size or 8 * scene.unit
    if not (facts := _by_stack(scene, index, ink, size)):
        return None
    for x, y in element.points:
        scene.explain(Box(x, y, x, y), 1.1 * size + 2)
    return Mismatch(facts, scene.box(index).grown(size / 2), PLAIN, index)


def _by_pixels(scene: ComparedScene, index: int, size: float) -> Facts | None:
    """For markers too crowded or too faint to be named. It needs all else to agree exactly."""
    element = scene.elements[index]
    points = [(x, y) for x, y in element.points if scene.frame.holds((x, y))][:MOST_MARKERS]
    if not (scene.is_exact and element.marker and element.kind == "markers" and points):
        return None
    other = 0
    for x, y in points:
        window = scene.window(Box(x, y, x, y), 0.7 * size + SHIFT + 1)
        target, render = map(grey, scene.both(window))
        amounts = [np.abs(each - np.median(each)).sum() + 1 for each in (target, render)]
        is_there = 0.5 < amounts[0] / amounts[1] < 2
        is_alike = abs(int(np.ptp(target)) - int(np.ptp(render))) < 12
        other += is_there and is_alike and 0.12 < unlikeness(target, render, 2 * size) < 0.8
    return Facts(Issue.OTHER_MARKER, element.marker) if other > 0.7 * len(points) else None


def _by_stack(scene: ComparedScene, index: int, ink: StrokeSample, size: float) -> Facts | None:
    """Where their shape cannot be made out, their pixels decide."""
    element, centres = scene.elements[index], _apart(scene, index, size + 1)
    if not len(centres) or size < 4:
        return _by_pixels(scene, index, size)
    corner, span = ink.own.corner, 2.2 * size + 4
    there, drawn = scene.both(ink.own.window)
    target, strayed = _stack(ink.target.cover(there), centres - corner, span)
    render, _ = _stack(ink.render.cover(drawn), centres - corner, span)
    if np.abs(target - render).max() < 0.25 or strayed > 0.4 * size:
        return None
    lines = scene.is_of_kind("line")[scene.owners[ink.own.window]].astype(np.float32)
    line = np.median([_square(lines, centre, span) for centre in centres - corner], axis=0)
    weights = line < 0.15
    theirs = _fit(target, weights)
    fits = theirs.errors[theirs.shape] < GOOD_FIT
    if element.kind == "line":
        has_more = fits and (target - render)[weights].sum() > 0.035 * SIDE**2
        return Facts(Issue.UNMARKED, wanted=theirs.shape) if has_more else None
    own = _fit(render, weights)
    if line.any() and np.mean(target > 0.5) < 0.5 * np.mean(render > 0.5) and not fits:
        return Facts(Issue.MARKED)
    if theirs.is_hollow != own.is_hollow and abs(target - render)[MIDDLE].mean() > 0.45:
        fills = ("hollow", "filled") if own.is_hollow else ("filled", "hollow")
        return Facts(Issue.MARKER_FILL, *fills)
    return _shape_or_size(element.marker, own, theirs) if fits else _by_pixels(scene, index, size)


def _shape_or_size(marker: str, own: MarkerMatch, theirs: MarkerMatch) -> Facts | None:
    if theirs.shape != marker and theirs.errors[own.shape] > BETTER * theirs.errors[theirs.shape]:
        return Facts(Issue.MARKER, marker or own.shape, theirs.shape)
    if not 1 / LARGER < (ratio := theirs.size / own.size) < LARGER:
        return Facts(Issue.MARKER_SIZE, how="small" if ratio > 1 else "large", ratio=ratio)
    return None


def _apart(scene: ComparedScene, index: int, gap: float) -> Map:
    """The element's points that show, and that stand clear of one another."""
    points = np.array(scene.elements[index].points, np.float32).reshape(-1, 2)
    points = points[((points >= 0) & (points < scene.size)).all(axis=1)]
    if len(points) < 2:
        return points
    nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    x, y = points.astype(int).T
    element = scene.elements[index]
    shows = (scene.owners[y, x] == index) | (element.kind == "markers" and not element.fill)
    chosen = np.flatnonzero(shows & (nearest > gap))
    return points[chosen[np.argsort(-nearest[chosen], kind="stable")[:MOST_MARKERS]]]


def _square(levels: Map, centre: np.ndarray, span: float) -> Map:
    scale = SIDE / span
    matrix = np.column_stack([np.eye(2) * scale, (SIDE - 1) / 2 - (centre - 0.5) * scale])
    return np.asarray(cv2.warpAffine(levels, matrix, (SIDE, SIDE)), np.float32)


def _stack(cover: Map, centres: Map, span: float) -> tuple[Map, float]:
    """The median of the markers, each centred first, and how far most had to move for that."""
    cover, squares, moves = np.minimum(cover, 1).astype(np.float32), [], []
    offsets = np.arange(SIDE) - (SIDE - 1) / 2
    near = np.hypot(offsets, offsets[:, None]) < 0.4 * SIDE
    for start in centres:
        centre = start
        for _ in range(2):
            mass = cv2.blur(_square(cover, centre, span), (5, 5)) ** 2 * near + 1e-6
            pull = np.array([mass.sum(axis=0) @ offsets, mass.sum(axis=1) @ offsets]) / mass.sum()
            centre = centre + pull * span / SIDE
        squares.append(_square(cover, centre, span))
        moves.append(np.hypot(*(centre - start)))
    return np.median(squares, axis=0), float(np.quantile(moves, 0.6))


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
