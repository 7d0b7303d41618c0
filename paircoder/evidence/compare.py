"""Compare a render with its target: a score, findings, and pictures that show the difference."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageOps
from scipy import ndimage
from skimage.metrics import structural_similarity

from paircoder.evidence.align import (
    DETAIL_SIDE,
    Box,
    Overlay,
    Picture,
    align,
    colour_distance,
    draw,
    overlay,
)
from paircoder.evidence.finding import Finding
from paircoder.evidence.findings import find
from paircoder.evidence.score import NOISE, WORKING_SIDE, Measurement, score

SSIM_WINDOW = 7
GHOST_GREY = "#c4c4cc"
HIGHLIGHT = "#e6007e"
HIGHLIGHT_GAIN = 3  # full strength at about a third of the range
FORGIVEN = 56  # of 255
EMPHASIS_SPREAD = 11  # working pixels


@dataclass(frozen=True)
class Comparison:
    score: float  # 0 to 1: faithful from 0.9, unrelated under 0.6
    ssim: float
    findings: tuple[Finding, ...]
    aligned: Image.Image  # the render, laid over the target's frame
    difference: Image.Image


def compare(target: Image.Image, render: Image.Image) -> Comparison:
    """Align two RGB pictures of any sizes, and say how they differ."""
    goal = Picture.of(target)
    draft = align(goal, Picture.of(render))
    aligned = draw(render, draft.frame, goal.frame, target.size, fill=goal.paper)
    working = overlay(goal, draft, WORKING_SIDE)
    measured = Measurement.of(working, goal.paper, draft.paper)
    return Comparison(
        score=score(measured),
        ssim=_ssim(working),
        findings=find(measured, overlay(goal, draft, DETAIL_SIDE), target.size),
        aligned=aligned,
        difference=_difference(goal, draft, _emphasis(measured, working.window, goal)),
    )


def _ssim(pair: Overlay) -> float:
    # A picture smaller than the window is extended to fill it.
    padding = [(0, max(0, SSIM_WINDOW - side)) for side in reversed(pair.target.size)]
    target, render = (
        np.pad(np.asarray(image.convert("L"), np.float32), padding, mode="edge")
        for image in (pair.target, pair.render)
    )
    return float(structural_similarity(target, render, win_size=SSIM_WINDOW, data_range=255))


def _emphasis(measured: Measurement, window: Box, goal: Picture) -> Image.Image:
    """A mask for the target: full around real errors, dim over what the score forgives."""
    near_error = ndimage.maximum_filter(measured.error > 0, EMPHASIS_SPREAD)
    mask = Image.fromarray(np.where(near_error, 255, FORGIVEN).astype(np.uint8))
    return mask.resize(
        goal.image.size, Image.Resampling.BILINEAR, goal.frame.within(window, mask.size)
    )


def _difference(goal: Picture, draft: Picture, emphasis: Image.Image) -> Image.Image:
    """The target as a pale ghost, whatever its paper, with differences in magenta."""
    target = goal.image
    render = draw(draft.image, draft.frame, goal.frame, target.size, fill=goal.paper)
    ink = ImageChops.difference(target, Image.new("RGB", target.size, goal.paper)).convert("L")
    view = ImageOps.colorize(ink, black="white", white=GHOST_GREY)
    error = colour_distance(target, render).point(lambda level: (level - NOISE) * HIGHLIGHT_GAIN)
    view.paste(HIGHLIGHT, mask=ImageChops.multiply(error, emphasis))
    return view
