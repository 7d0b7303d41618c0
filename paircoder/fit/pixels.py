"""Pictures as arrays of levels, as they look on their ground."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from toolchains.base import Size
from toolchains.rasters import as_png, on_ground, on_white, untrusted_png

Pixels = NDArray[np.float32]
"""Rows, columns, and red, green and blue from 0 to 255."""


def of_image(image: Image.Image) -> Pixels:
    return np.asarray(on_white(image), np.float32)


def decode(png: bytes | None, size: Size, ground: str) -> Pixels | None:
    """These bytes come from a candidate, which was asked for this size at most."""
    image = untrusted_png(png, (max(size) + 2, max(size) + 2))
    return of_image(on_ground(image, ground)) if image else None


def encode(pixels: Pixels) -> bytes:
    return as_png(Image.fromarray(pixels.astype(np.uint8)), compress_level=1)


def size_of(pixels: Pixels) -> Size:
    return pixels.shape[1], pixels.shape[0]


def resized(pixels: Pixels, size: Size) -> Pixels:
    if size_of(pixels) == size:
        return pixels
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.float32)


def centred(pixels: Pixels, size: Size) -> Pixels:
    """On a canvas of this size, which its corner's colour fills."""
    if size_of(pixels) == size:
        return pixels
    pixels = pixels[: size[1], : size[0]]
    (width, height), canvas = size_of(pixels), np.full((size[1], size[0], 3), pixels[0, 0])
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    canvas[top : top + height, left : left + width] = pixels
    return canvas


def blurred(pixels: Pixels, sigma: float) -> Pixels:
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), sigma), np.float32) if sigma else pixels


def strength(difference: Pixels) -> Pixels:
    """The largest of each pixel's three channels. `max(axis=2)` takes twenty times as long."""
    red, green, blue = np.moveaxis(np.abs(difference), -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def error(one: Pixels, other: Pixels) -> float:
    return float(np.abs(one - other).mean())
