"""What a chart is drawn on: its page, and the area and background of its largest plot."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from paircoder.figures.box import Box
from paircoder.figures.pixels import length, morph
from paircoder.figures.style.image import Array, ChartImage, Shade, components, inside
from toolchains.boxes import shared

_TINTED, _INKED, _BOLD = 2.5, 8, 25
"""In ΔE from the page."""


@dataclass(frozen=True)
class Backgrounds:
    page: Shade
    area: Box
    plot: Shade | None
    """`None` where marks hide it, as a heat map does."""
    is_round: bool = False

    @property
    def behind_marks(self) -> Shade:
        return self.plot or self.page


def find_backgrounds(image: ChartImage) -> Backgrounds:
    page = _rim(image.rgb)
    away = image.away(page)
    if card := _card(image, away):
        # Painted over, the margin of a screenshot is part of the page.
        page, margin = _rim(inside(image.rgb, card)), np.ones(away.shape, bool)
        inside(margin, card)[:] = False
        image.rgb = np.where(margin[..., None], np.array(page.rgb, np.uint8), image.rgb)
        image.lab[margin] = page.lab
        away = image.away(page)
    if disc := _disc(away > _INKED):
        return Backgrounds(page, disc, None, is_round=True)
    if panel := _panel(image, page):
        return panel
    area = _area(away > _INKED) or image.whole
    return Backgrounds(page, area, page if (inside(away, area) < _TINTED).mean() > 0.2 else None)


def _rim(pixels: Array) -> Shade:
    depth = max(1, min(pixels.shape[:2]) // 40)
    sides = pixels[:depth], pixels[-depth:], pixels[:, :depth], pixels[:, -depth:]
    return Shade.commonest(np.concatenate([side.reshape(-1, 3) for side in sides]))


def _card(image: ChartImage, away: Array) -> Box | None:
    """A page that lies on a margin of another colour, with nothing outside it."""
    pieces = components(morph(away > 4, cv2.MORPH_OPEN, 3))
    if not pieces or pieces[0].box.area < away.size / 2 or min(pieces[0].box.size) < 20:
        return None
    card, outside = pieces[0].box, away > _BOLD
    inside(outside, card.grown(4))[:] = False
    if outside.sum() > 20 or (inside(away, card) > 4).mean() < 0.9:
        return None
    return card.grown(-3)


def _disc(inked: Array) -> Box | None:
    """A pie or a polar plot, which has no sides to frame."""
    filled = binary_fill_holes(morph(inked, cv2.MORPH_CLOSE, 9))
    largest = components(morph(filled, cv2.MORPH_OPEN, 15))[:1]
    return next((each.box for each in largest if _is_disc(each.box, filled)), None)


def _is_disc(box: Box, filled: Array) -> bool:
    (width, height), patch = box.size, inside(filled, box)
    if box.area < filled.size / 12 or abs(math.log(width / height)) > 0.2:
        return False
    rows, columns = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    return bool((patch == (rows**2 + columns**2 <= 1)).mean() > 0.85)


def _panel(image: ChartImage, page: Shade) -> Backgrounds | None:
    """A filled rectangle, or several alike, over a good part of the page."""
    tinted = length(cv2.blur(image.lab, (3, 3)) - page.lab) > _TINTED
    solid = morph(morph(tinted, cv2.MORPH_OPEN, 3), cv2.MORPH_CLOSE, 9)  # over a grid's lines
    solid = morph(solid, cv2.MORPH_OPEN, max(15, min(tinted.shape) // 20) | 1)
    panels = [each for each in components(solid) if each.fill > 0.85 and min(each.box.size) > 40]
    alike = [each for each in panels if np.allclose(each.box.size, panels[0].box.size, rtol=0.1)]
    if sum(each.box.area for each in alike) < tinted.size / 4:
        return None
    area = _trimmed(panels[0].box, morph(tinted, cv2.MORPH_OPEN, 7))
    if min(inside(tinted, area).shape) < 30:
        return None
    shade = Shade.commonest(inside(image.rgb, area)[5:12])
    bare = inside(image.away(shade), area) < 4
    top, left, right = (side.mean() for side in (bare[5:12], bare[:, 5:12], bare[:, -12:-5]))
    is_pale = shade.away(page) < _BOLD and top > 0.5
    # Marks lie on a bold background. Nothing lies on a broad bar.
    is_backdrop = min(top, left, right) > 0.6 and bare[5:-5, 5:-5].mean() < 0.97
    is_panel = shade.away(page) > _TINTED and (is_pale or is_backdrop)
    return Backgrounds(page, area, shade) if is_panel else None


def _trimmed(box: Box, mask: Array) -> Box:
    """Without the labels that touch it."""
    columns, rows = (np.flatnonzero(inside(mask, box).mean(axis) > 0.6) for axis in (0, 1))
    if not (columns.size and rows.size):
        return box
    (left, right), (top, bottom) = box[0] + columns[[0, -1]], box[1] + rows[[0, -1]]
    return Box(int(left), int(top), int(right) + 1, int(bottom) + 1)


def _area(inked: Array) -> Box | None:
    """Around all that is too large to be text, but for other plots and colour bars."""
    pieces, size = components(inked), inked.shape[::-1]
    large = [each for each in pieces if np.divide(each.box.size, size).max() > 0.15]
    if not large:
        return None
    main = large[0]
    is_lone_bar = main.fill >= 0.9 and main.box.area <= inked.size / 5
    if min(main.box.size) > 40 and not is_lone_bar:
        large = [each for each in large if shared(each.box, main.box) or min(each.box.size) <= 12]
    return Box.around(each.box for each in large)
