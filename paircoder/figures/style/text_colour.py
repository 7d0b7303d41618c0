"""The colour of the text along a plot's axes."""

import numpy as np

from paircoder.figures.style.backgrounds import Backgrounds
from paircoder.figures.style.image import Box, ChartImage, Shade, components, inside
from toolchains.boxes import shared, union

# Smaller letters have strokes under a pixel wide, which never reach their true colour.
_LETTER_HEIGHTS = range(9, 40)


def find_text_colour(image: ChartImage, backgrounds: Backgrounds) -> tuple[Shade, Box] | None:
    left, top, right, bottom = backgrounds.area
    reach = image.height // 20
    beside = left - reach, top, right, bottom + reach
    away = image.away(backgrounds.page)
    letters = [
        each.box
        for each in components(away > 20)
        if each.size[1] in _LETTER_HEIGHTS and each.fill < 0.85 and each.size[0] < 4 * each.size[1]
        if shared(each.box, beside) and not shared(each.box, backgrounds.area)
    ]
    if len(letters) < 4 or backgrounds.is_round:
        return None
    deepest = [inside(image.rgb, box).reshape(-1, 3)[inside(away, box).argmax()] for box in letters]
    return Shade.of(np.array(deepest)), union(letters)
