"""A picture of a chart, ready for its colours to be measured."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.pixels import length

Array = NDArray[Any]

_LONGEST_SIDE = 1000


@dataclass(frozen=True)
class Shade:
    rgb: tuple[int, int, int]

    @classmethod
    def of(cls, pixels: Array) -> "Shade":
        red, green, blue = np.median(pixels.reshape(-1, 3), axis=0).round().astype(int).tolist()
        return cls((red, green, blue))

    @classmethod
    def commonest(cls, pixels: Array) -> "Shade":
        pixels = pixels.reshape(-1, 3)
        bins = (pixels // 8) @ np.array([1024, 32, 1])
        centre = pixels[bins == np.bincount(bins).argmax()].mean(axis=0)
        return cls.of(pixels[np.abs(pixels - centre).max(axis=1) <= 8])

    @cached_property
    def lab(self) -> Array:
        return to_lab(np.array(self.rgb))

    def away(self, other: "Shade") -> float:
        """In ΔE, of which 2 can just be seen."""
        return float(length(self.lab - other.lab))

    def __str__(self) -> str:
        return f"#{bytes(self.rgb).hex()}"


class ChartImage:
    """Boxes are in its own pixels, which are fewer than a large picture's."""

    def __init__(self, picture: Image.Image) -> None:
        self.scale = max(1, max(picture.size) / _LONGEST_SIDE)
        size = (max(1, round(side / self.scale)) for side in picture.size)
        self.width, self.height = size
        small = picture.convert("RGB").resize((self.width, self.height), Image.Resampling.BOX)
        self.rgb: Array = np.asarray(small)
        self.lab = to_lab(self.rgb)
        self.whole = Box(0, 0, self.width, self.height)

    def away(self, shade: Shade) -> Array:
        return length(self.lab - shade.lab)


def to_lab(rgb: Array) -> Array:
    levels = rgb.reshape(1, -1, 3).astype(np.float32) / 255
    return np.asarray(cv2.cvtColor(levels, cv2.COLOR_RGB2Lab)).reshape(rgb.shape)


def inside(pixels: Array, box: Box) -> Array:
    return pixels[box.window((pixels.shape[1], pixels.shape[0]))]


class Component(NamedTuple):
    """A connected piece of a mask."""

    box: Box
    fill: float
    """The share of its box that it covers."""


def components(mask: Array) -> list[Component]:
    """The one with the largest box first."""
    stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:].tolist()
    found = [Component(Box(x, y, x + w, y + h), area / (w * h)) for x, y, w, h, area in stats]
    return sorted(found, key=lambda each: -each.box.area)
