"""A font that no machine has: one of matplotlib's own, cut down and under another name."""

import functools
import io

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib import get_data_path

FAMILY = "Quarry Serif"


@functools.cache
def web_font():
    font = TTFont(f"{get_data_path()}/fonts/ttf/DejaVuSerif.ttf")
    cutter = subset.Subsetter(subset.Options(drop_tables=["FFTM", "MATH", "GPOS", "GSUB"]))
    cutter.populate(unicodes=range(32, 127))
    cutter.subset(font)
    font["name"].names = []
    font["name"].setName(FAMILY, 1, 3, 1, 0x409)
    font.flavor, file = "woff2", io.BytesIO()
    font.save(file)
    return file.getvalue()
