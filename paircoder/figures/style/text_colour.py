"""The colour of the text along a plot's axes."""

import numpy as np

from paircoder.figures.style.backgrounds import Grounds
from paircoder.figures.style.image import Box, Shade, Sheet, blots, inside
from toolchains.boxes import shared, union

# Smaller letters have strokes under a pixel wide, which never reach their true colour.
_LETTER_HEIGHTS = range(9, 40)


def find_ink(sheet: Sheet, grounds: Grounds) -> tuple[Shade, Box] | None:
    left, top, right, bottom = grounds.area
    reach = sheet.height // 20
    beside = left - reach, top, right, bottom + reach
    away = sheet.away(grounds.page)
    letters = [
        each.box
        for each in blots(away > 20)
        if each.size[1] in _LETTER_HEIGHTS and each.fill < 0.85 and each.size[0] < 4 * each.size[1]
        if shared(each.box, beside) and not shared(each.box, grounds.area)
    ]
    if len(letters) < 4 or grounds.is_round:
        return None
    deepest = [inside(sheet.rgb, box).reshape(-1, 3)[inside(away, box).argmax()] for box in letters]
    return Shade.of(np.array(deepest)), union(letters)
