"""Arithmetic on sRGB colours, as arrays of levels from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paircoder.figures.pixels import unhexed

Levels = NDArray[np.float64]


def levels(colour: str, opacity: float = 1, ground: ArrayLike = 1) -> Levels:
    own = unhexed(colour).astype(float) / 255
    return np.asarray(own * opacity + np.multiply(ground, 1 - opacity), float)


def linear(colours: Levels) -> Levels:
    return np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)


def contrast(first: Levels, second: Levels) -> Levels:
    """WCAG's ratio, from 1 to 21."""
    one, other = (linear(each) @ (0.2126, 0.7152, 0.0722) + 0.05 for each in (first, second))
    return np.asarray(np.maximum(one, other) / np.minimum(one, other))
