"""The colour of the text along a plot's axes."""

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.style.backgrounds import Backgrounds
from paircoder.figures.style.image import ChartImage, Shade, components, inside
from toolchains.boxes import shared

# Smaller letters have strokes under a pixel wide, which never reach their true colour.
_LETTER_HEIGHTS = range(9, 40)


def find_text_colour(image: ChartImage, backgrounds: Backgrounds) -> tuple[Shade, Box] | None:
    left, top, right, bottom = backgrounds.area
    reach = image.height // 20
    beside = left - reach, top, right, bottom + reach
    away = image.away(backgrounds.page)
    letters = [
        box
        for box, fill in components(away > 20)
        if box.height in _LETTER_HEIGHTS and fill < 0.85 and box.width < 4 * box.height
        if shared(box, beside) and not shared(box, backgrounds.area)
    ]
    if len(letters) < 4 or backgrounds.is_round:
        return None
    deepest = [inside(image.rgb, box).reshape(-1, 3)[inside(away, box).argmax()] for box in letters]
    return Shade.of(np.array(deepest)), Box.around(letters)
