"""Measure where two aligned pictures differ, and sum that up from 0 to 1.

Both measures are shares of what was drawn, not of the canvas, so an empty background earns nothing.
In these maps, rows and columns come last, and colour is in levels from 0 to 255.
"""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from PIL import Image, ImageDraw
from skimage.metrics import structural_similarity

from paircoder.figures.box import Box
from paircoder.figures.overlay import AlignedPair, Colour, bounded
from paircoder.figures.pixels import Map

WORKING_SIDE = 384
BLUR = (0.8, 1.3, 1.3)  # for Y, Cb and Cr: JPEG keeps colour at half the resolution
CHROMA_WEIGHT = 1.5
TOLERANCE = 0.005  # of the longer side: how far an edge may be off without counting
NOISE = 5  # levels that compression and palettes may add anywhere
BLOCK_NOISE = 300  # over the longer side: more on an icon that is only a few JPEG blocks wide
RINGING = 0.1  # of the local contrast: what they may add beside an edge
WRONG_INK = 20  # an error this large is simply the wrong colour
WRONG_PAPER = 50
FULL_INK = 30  # a colour this far from the paper is fully ink
INKED = 0.5
FULL_TINT = 15
RIM = (0.12, 0.2)  # distances from the drawing's bounds over which labels give way to content
RIM_WEIGHT = 0.07
SEAM = 0.01  # of the longer side, either way
EDGE_NOISE = 2.0  # levels per pixel
FULL_EDGE = 10.0
OUTLINE_BLURS = (0.008, 0.03)  # of the longer side: in the right place, and roughly so
FEW_EDGES = 0.001  # share of the canvas below which outlines say little
OUTLINE_CREDIT = 0.45  # what the right outlines earn when every colour is wrong
FAR_OFF = 0.4
SSIM_WINDOW = 7


@dataclass(frozen=True)
class Features:
    """What is compared of one picture."""

    colour: Map  # Y, Cb and Cr, slightly blurred
    ink: Map  # 0 on paper, to 1
    tint: Map  # the same, for ink that is not merely lighter or darker than the paper
    outline: Map  # a vector along each edge, blind to its colours

    @classmethod
    def of(cls, image: Image.Image, paper: Colour, trusted: Map) -> Self:
        planes = zip(_planes(image), BLUR, strict=True)
        colour = np.stack([cv2.GaussianBlur(plane, (0, 0), blur) for plane, blur in planes])
        contrast = colour - _planes(Image.new("RGB", (1, 1), paper))
        ink = _ramp(length(contrast), NOISE, FULL_INK)
        tint = _ramp(length(contrast[1:]), NOISE, FULL_TINT)
        return cls(colour, ink, tint, _outline(colour) * trusted)


def likeness(pair: AlignedPair, target_paper: Colour, render_paper: Colour) -> float:
    """The outlines' match is the most it can be, and wrong colours lower it."""
    pair = _small(pair)
    trusted = _away_from_seams(pair)
    wanted = Features.of(pair.target, target_paper, trusted)
    drawn = Features.of(pair.render, render_paper, trusted)
    error, weight = _colour_error(wanted.colour, drawn.colour) * trusted, _importance(wanted, drawn)
    colours = _colour_match(error, np.maximum(wanted.ink, drawn.ink), weight)
    target, render = wanted.outline * weight, drawn.outline * weight
    outlines = float(np.mean([_outline_match(target, render, blur) for blur in OUTLINE_BLURS]))
    credit = OUTLINE_CREDIT * min(1, float(length(target).mean()) / FEW_EDGES)
    loss = 1 - outlines * (credit + (1 - credit) * colours)
    # Near a match most of the loss is noise, and findings tell better what is wrong.
    return 1 - loss * min(1, loss / FAR_OFF)


def ssim(pair: AlignedPair) -> float:
    pair = _small(pair)
    # A picture smaller than the window is extended to fill it.
    padding = [(0, max(0, SSIM_WINDOW - side)) for side in reversed(pair.target.size)]
    target, render = (
        np.pad(np.asarray(image.convert("L"), np.float32), padding, mode="edge")
        for image in (pair.target, pair.render)
    )
    return float(structural_similarity(target, render, win_size=SSIM_WINDOW, data_range=255))


def _small(pair: AlignedPair) -> AlignedPair:
    target, render = bounded(pair.target, WORKING_SIDE), bounded(pair.render, WORKING_SIDE)
    seams = tuple(each.moved(target.width / pair.target.width) for each in pair.seams)
    return AlignedPair(target, render, pair.window, seams)


def agreement(first: Map, second: Map) -> Map:
    """Of two vector fields: 1 where equal, 0 where one is absent, -1 where opposed."""
    energy = np.sum(first**2 + second**2, axis=0)
    return np.asarray(2 * np.sum(first * second, axis=0) / np.maximum(energy, 1e-12))


def length(vectors: Map) -> Map:
    return np.asarray(np.sqrt(np.sum(vectors**2, axis=0)))


def _planes(image: Image.Image) -> Map:
    planes = np.array(image.convert("YCbCr").split(), np.float32)
    planes[1:] *= CHROMA_WEIGHT
    return planes


def _ramp(values: Map, start: float, end: float) -> Map:
    return np.clip((values - start) / (end - start), 0, 1)


def _outline(colour: Map) -> Map:
    """Gradients at twice their angle, so that dark on light equals light on dark."""
    padded = np.pad(colour, ((0, 0), (1, 1), (1, 1)), mode="edge")
    down = (padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]) / 2
    across = (padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]) / 2
    doubled = np.stack([np.sum(across**2 - down**2, axis=0), np.sum(2 * across * down, axis=0)])
    energy = length(doubled)
    strength = _ramp(np.sqrt(energy), EDGE_NOISE, FULL_EDGE)
    return np.asarray(doubled * (strength / np.maximum(energy, 1e-6)))


def _away_from_seams(pair: AlignedPair) -> Map:
    """1, except where a picture's edge meets padding: the alignment made that line."""
    mask = Image.new("F", pair.target.size, 1)
    reach = round(SEAM * max(mask.size))
    for seam in pair.seams:
        band = Box(*seam.rounded()).grown(reach)
        ImageDraw.Draw(mask).rectangle(band, outline=0, width=2 * reach)
    return np.asarray(mask)


def _colour_error(target: Map, render: Map) -> Map:
    """How far each pixel is from anything nearby in the other picture, beyond mere noise."""
    side = max(target.shape[1:])
    reach = math.ceil(TOLERANCE * side)
    missing, render_contrast = _outside_range(render, target, reach)
    extra, target_contrast = _outside_range(target, render, reach)
    allowance = NOISE + BLOCK_NOISE / side + RINGING * np.minimum(target_contrast, render_contrast)
    return np.asarray(np.maximum(np.maximum(missing, extra) - allowance, 0))


def _outside_range(reference: Map, colour: Map, reach: int) -> tuple[Map, Map]:
    """How far `colour` lies outside the local range of `reference`, and that range's extent."""
    square = np.ones((2 * reach + 1,) * 2, np.uint8)
    low = np.stack([cv2.erode(plane, square) for plane in reference])
    high = np.stack([cv2.dilate(plane, square) for plane in reference])
    return length(colour - np.minimum(np.maximum(colour, low), high)), length(high - low)


def _importance(target: Features, render: Features) -> Map:
    """Axes and their labels, which any two charts share, are the grey marks around the rim."""
    inward = np.minimum.outer(_depth(target.ink.max(axis=1)), _depth(target.ink.max(axis=0)))
    content = np.maximum(_ramp(np.abs(inward), *RIM), np.maximum(target.tint, render.tint))
    return np.maximum(content, RIM_WEIGHT)


def _depth(ink: Map) -> Map:
    """How deep each row or column lies in the span of the drawn ones, as a share of that span."""
    drawn = ink > INKED
    first, last = drawn.argmax(), len(drawn) - drawn[::-1].argmax()
    position = (np.arange(len(drawn)) + 0.5 - first) / (last - first)
    return np.minimum(position, 1 - position).astype(np.float32)


def _colour_match(error: Map, ink: Map, weight: Map) -> float:
    """Ink and paper are judged apart, or a chart's wide paper would drown its thin lines."""
    wrong_ink = np.sum(_ramp(error, 0, WRONG_INK) * ink * weight)
    right_ink = 1 - wrong_ink / max(float(np.sum(ink * weight)), 1)
    right_paper = 1 - np.mean(_ramp(error, 0, WRONG_PAPER) * (1 - ink))
    # Squared, because unrelated charts in one palette overlap a good deal by chance.
    return float(right_ink**2 * right_paper)


def _outline_match(target: Map, render: Map, blur: float) -> float:
    """Unrelated textures agree as often as they disagree, and so score 0."""
    sigma = max(1, blur * max(target.shape[1:]))
    first, second = _pooled(target, sigma), _pooled(render, sigma)
    weight = length(first) + length(second)
    disagreement = np.mean(weight * (1 - agreement(first, second)))
    return max(0, 1 - float(disagreement) / max(float(weight.mean()), FEW_EDGES))


def _pooled(field: Map, sigma: float) -> Map:
    """A wide blur, made cheap by shrinking first."""
    step = max(1, int(sigma / 1.5))
    small = (np.asarray(Image.fromarray(plane).reduce(step)) for plane in field)
    return np.stack([cv2.GaussianBlur(plane, (0, 0), sigma / step) for plane in small])
