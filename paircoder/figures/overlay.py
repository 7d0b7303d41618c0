"""Pictures that lie somewhere, and two of them drawn pixel for pixel."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageChops, ImageOps

from paircoder.figures.box import Box

Colour = tuple[int, ...]

DETAIL_SIDE = 1280  # no picture is examined at a larger size
THUMBNAIL_SIDE = 240
INK_CONTRAST = 40  # levels from the paper; above most JPEG ringing
SLIVER = 0.01  # of the target's side: what a small shift pushes over the edge
MAX_BLEED = 16  # pixels of fill that may blend into a picture's rim


@dataclass(frozen=True)
class PlacedImage:
    """An image and where it lies. Boxes are in the original's pixels until it is moved."""

    image: Image.Image
    paper: Colour  # the background
    frame: Box
    ink: Box  # around all that is not paper

    @classmethod
    def of(cls, original: Image.Image) -> Self:
        image = original.reduce(math.ceil(max(original.size) / DETAIL_SIDE))
        paper, whole = _border_colour(image), Box(0, 0, *image.size)
        contrast = colour_distance(image, Image.new("RGB", image.size, paper))
        ink = contrast.point(lambda level: level > INK_CONTRAST).getbbox() or whole
        return cls(image, paper, Box(0, 0, *original.size), Box(*ink).within(whole, original.size))

    def moved(self, scale: float, x: float, y: float) -> "PlacedImage":
        frame, ink = self.frame.moved(scale, x, y), self.ink.moved(scale, x, y)
        return PlacedImage(self.image, self.paper, frame, ink)

    def thumbnail(self) -> "PlacedImage":
        image = self.image.resize(shrunk_to(self.image.size, THUMBNAIL_SIDE))
        return PlacedImage(image, self.paper, self.frame, self.ink)


@dataclass(frozen=True)
class AlignedPair:
    """Both pictures, pixel for pixel, in a window that holds the target and the render's ink."""

    target: Image.Image
    render: Image.Image
    window: Box
    seams: tuple[Box, ...]  # where a picture's own edge may meet padding, in these pixels


def overlay(target: PlacedImage, render: PlacedImage, side: int) -> AlignedPair:
    """Draw both at no more than `side` pixels. Each is padded with the other's paper."""
    window = _window(target.frame, render.ink)
    size = shrunk_to(window.size, side)
    frames = () if target.frame == render.frame else (target.frame, render.frame)
    return AlignedPair(
        draw(target.image, target.frame, window, size, fill=render.paper),
        draw(render.image, render.frame, window, size, fill=target.paper),
        window,
        seams=tuple(frame.within(window, size) for frame in frames),
    )


def draw(
    image: Image.Image, frame: Box, window: Box, size: tuple[int, int], fill: Colour
) -> Image.Image:
    """What `window` shows, at `size`, of an image that lies at `frame`; exact below a pixel."""
    if frame == window:
        return image if image.size == size else image.resize(size, Image.Resampling.BICUBIC)
    place = frame.within(window, size)
    covered = Box(*place.pixels(size))
    source = covered.within(place, image.size)
    overhang = max(0, -source.left, -source.top, *np.subtract(source[2:], image.size))
    bleed = min(math.ceil(overhang), MAX_BLEED)
    padded = ImageOps.expand(image, bleed, fill) if bleed else image
    left, top, right, bottom = np.clip(source.moved(1, bleed, bleed), 0, padded.size * 2)
    patch_size = int(covered.width), int(covered.height)
    patch = padded.resize(patch_size, Image.Resampling.BICUBIC, (left, top, right, bottom))
    canvas = Image.new("RGB", size, fill)
    canvas.paste(patch, place.pixels(size))
    return canvas


def bounded(picture: Image.Image, side: int = DETAIL_SIDE) -> Image.Image:
    size = shrunk_to(picture.size, side)
    return picture if size == picture.size else picture.resize(size, reducing_gap=1.5)


def colour_distance(first: Image.Image, second: Image.Image) -> Image.Image:
    """The largest difference among the channels, as a grey image."""
    red, green, blue = ImageChops.difference(first, second).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue)


def _border_colour(image: Image.Image) -> Colour:
    pixels = np.asarray(image)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return tuple(int(level) for level in np.median(border, axis=0))


def shrunk_to(size: tuple[float, float], side: float) -> tuple[int, int]:
    scale = min(1, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _window(frame: Box, ink: Box) -> Box:
    """The frame, grown by whole pixels wherever more than a sliver of ink lies outside it."""
    outward = np.array([-1, -1, 1, 1])
    overhang = np.subtract(ink, frame) * outward
    growth = np.where(overhang > SLIVER * frame.side, np.ceil(overhang), 0)
    return Box(*np.add(frame, growth * outward).tolist())
