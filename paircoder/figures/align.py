"""Lay a render over its target, undoing a shift, a margin or a crop."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from skimage.registration import phase_cross_correlation

from paircoder.figures.box import Box
from paircoder.figures.overlay import PlacedImage, overlay

SEARCH_SIDE = 160
SEARCH_BLUR = 0.6
SEARCH_MARGIN = 12  # keeps the correlation from wrapping around
MAX_ZOOM = 4
SAME_SHAPE = 0.03  # relative difference between aspect ratios
SAME_START = 0.004  # of the target's side: starts this close lead to the same placement
MIN_MATCH = 0.5  # correlation below which a move only lines up coincidences
MIN_GAIN = 0.03  # correlation that a move must add


def align(target: PlacedImage, render: PlacedImage) -> PlacedImage:
    """The render where it best covers the target: simply fitted, unless a move clearly helps."""
    fitted = _centred(render, render.frame, target.frame, min(_ratios(render.frame, target.frame)))
    small_target, small_render = target.thumbnail(), fitted.thumbnail()
    to_beat = MIN_GAIN + _correlation(small_target, small_render)
    if to_beat >= 1:
        return fitted
    frame, to_beat = fitted.frame, max(to_beat, MIN_MATCH)
    for start in _starts(target, small_render, native=render.frame):
        match, slid = _slide(small_target, start)
        if match > to_beat:
            frame, to_beat = slid, match
    frame = _snapped(frame, render.frame)
    return render.moved(frame.width / render.frame.width, frame.left, frame.top)


def _ratios(source: Box, goal: Box) -> tuple[float, float]:
    return goal.width / source.width, goal.height / source.height


def _centred(picture: PlacedImage, source: Box, goal: Box, scale: float) -> PlacedImage:
    """Scale the picture, and bring the centre of `source` to that of `goal`."""
    (x, y), (goal_x, goal_y) = source.centre, goal.centre
    return picture.moved(scale, goal_x - x * scale, goal_y - y * scale)


def _starts(target: PlacedImage, fitted: PlacedImage, native: Box) -> Iterator[PlacedImage]:
    """Guesses at the scale. Either picture's ink may be the whole of the other's frame."""
    guesses = [(fitted.frame, target.frame, 1.0)]
    guesses.append((fitted.ink, target.ink, native.width / fitted.frame.width))
    for source, goal in product((fitted.ink, fitted.frame), (target.ink, target.frame)):
        # A picture's frame stands for the other's ink only if they have much the same shape.
        ratios = _ratios(source, goal)
        if (source, goal) == (fitted.ink, target.ink) or math.isclose(*ratios, rel_tol=SAME_SHAPE):
            guesses += [(source, goal, ratio) for ratio in ratios]
    tried: list[Box] = []
    for source, goal, scale in guesses:
        start = _centred(fitted, source, goal, scale)
        is_new = all(math.dist(start.frame, old) > SAME_START * target.frame.side for old in tried)
        if is_new and 1 / MAX_ZOOM <= scale <= MAX_ZOOM:
            tried.append(start.frame)
            yield start


def _edges(image: Image.Image) -> NDArray[np.float32]:
    """Edge strength, compressed so that faint lines count and colours hardly do."""
    grey = np.asarray(image.convert("L").filter(ImageFilter.GaussianBlur(SEARCH_BLUR)), np.float32)
    down, across = np.gradient(np.pad(grey, 1, mode="edge"))
    strength = np.sqrt(np.hypot(down, across))
    return np.pad(strength - strength.mean(), SEARCH_MARGIN)


def _correlation(target: PlacedImage, render: PlacedImage) -> float:
    pair = overlay(target, render, SEARCH_SIDE)
    first, second = _edges(pair.target), _edges(pair.render)
    energy = np.sqrt(np.sum(first**2) * np.sum(second**2))
    return float(np.sum(first * second) / energy) if energy else 0.0


def _slide(target: PlacedImage, render: PlacedImage) -> tuple[float, Box]:
    """The best correlation that a translation reaches, and the render's frame there."""
    pair = overlay(target, render, SEARCH_SIDE)
    first, second = _edges(pair.target), _edges(pair.render)
    if not (first.any() and second.any()):
        return 0.0, render.frame
    shift, error, _ = phase_cross_correlation(first, second, upsample_factor=20, normalization=None)
    down, across = (shift * pair.window.side / max(pair.target.size)).tolist()
    return math.sqrt(max(0, 1 - error**2)), render.frame.moved(1, across, down)


def _snapped(frame: Box, native: Box) -> Box:
    """A render that keeps its size moves by whole pixels, and so stays sharp."""
    if abs(frame.side - native.side) < 0.5:
        return native.moved(1, round(frame.left), round(frame.top))
    return frame
