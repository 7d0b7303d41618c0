"""Measures a thin stroke, whose pixels all blend its colour with the background."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import Colour, Image, Map, Patch, grow, length, middle, perceptual

FEWEST_PIXELS = 8
FAINTEST = 20  # levels from the paper
CLEAN = 0.85  # share of the paper that is exactly its colour


class InkSample(NamedTuple):
    paper: Colour
    peak: Colour
    """The colour where it is strongest."""
    total: Map
    """The sum of its differences from the background. Blurring does not change this."""
    is_clean: bool
    """Neither compressed nor resampled."""

    @classmethod
    def of(cls, pixels: np.ndarray, around: np.ndarray, strongest: int) -> "InkSample":
        around = around[:: 1 + len(around) // 500]
        paper = middle(around)
        differences = perceptual(pixels - paper)
        levels = length(differences)
        peak = middle(pixels[np.argsort(levels)[-max(1, strongest) :]])
        is_clean = bool((around == paper).mean() > CLEAN)
        return cls(paper, peak, differences.sum(axis=0), is_clean)

    @property
    def contrast(self) -> float:
        return float(length(perceptual(self.peak - self.paper)))

    @property
    def amount(self) -> float:
        return float(length(self.total))

    def cover(self, picture: Image) -> Map:
        """From 0 on paper to about 1 in ink of any colour."""
        return np.asarray(length(perceptual(picture - self.paper)) / max(self.contrast, FAINTEST))


@dataclass(frozen=True)
class StrokeSample:
    """The part of an element that has nothing else near it, in both pictures."""

    own: Patch
    clear: Patch
    """Where there is only the element and its paper."""
    target: InkSample
    render: InkSample


def inked(scene: ComparedScene, index: int) -> StrokeSample | None:
    own = scene.owned([index], 6 * scene.unit)
    owners, near = scene.owners[own.window], grow(own.mask, 2)
    ring = grow(own.mask, 2 + 2 * scene.unit) & ~near
    if not ring.any():
        return None
    paper = np.bincount(owners[ring] + 1).argmax() - 1
    clear = ~grow((owners != paper) & ~own.mask, 2)
    core, band, around = (own.having(each & clear) for each in (own.mask, near, ring))
    if min(core.area, around.area) < FEWEST_PIXELS:
        return None
    target, render = (
        InkSample.of(band.of(picture), around.of(picture), core.area // 5)
        for picture in (scene.target, scene.render)
    )
    return (
        StrokeSample(own, own.having(clear), target, render) if render.contrast > FAINTEST else None
    )


def other_colour(
    target: InkSample, render: InkSample, is_exact: bool, by_lightness: bool = True
) -> bool:
    """Allows for compression and resampling, which fade a thin stroke's hue and lighten it."""
    if target.contrast < FAINTEST or not target.amount or not render.amount:
        return False
    palest, turn, fade = (0.9, 0.09, 0.75) if target.is_clean else (0.4, 0.2, 0.55)
    likely = np.array([render.total * (1, hue, hue) for hue in np.linspace(palest, 1.1, 8)])
    cosine = (likely @ target.total / length(likely)).max() / target.amount
    peak, amount = target.contrast / render.contrast, target.amount / render.amount
    is_as_wide = by_lightness and 0.7 < amount / peak < 1.4
    is_lighter, is_darker = max(peak, amount) < fade, min(peak, amount) > 1.3
    is_tinted = is_exact and abs(amount / peak - 1) < 0.06 and abs(peak - 1) > 0.1
    return bool(cosine < np.cos(turn) or (is_as_wide and (is_lighter or is_darker or is_tinted)))


def full_colour(target: InkSample, render: InkSample, declared: Colour) -> Colour:
    """The target's true colour, assuming that it has faded as much as the render's."""
    strength = render.contrast / max(float(length(perceptual(declared - render.paper))), 1)
    return np.asarray(target.paper + (target.peak - target.paper) / np.clip(strength, 0.15, 1))
