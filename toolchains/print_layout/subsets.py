"""Small copies of fonts, with only the glyphs that a figure uses."""

import base64
import io
from collections.abc import Iterable, Mapping
from typing import Any

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.font_manager import FontPath
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path

_MANY_GLYPHS = 10_000
"""fontTools takes seconds to subset a font with more, as those for Chinese have."""


def open_font(path: FontPath) -> FT2Font:
    return FT2Font(path.path, face_index=path.face_index)


def redrawn(font: FT2Font, glyphs: Iterable[int], letters: Mapping[int, int] = {}) -> TTFont:
    """A TrueType font of these glyphs, in this order, whatever kind of outlines `font` has.

    `letters` gives the glyph of each code point.
    """
    names, outlines, advances = {}, {}, {}
    for index in glyphs:
        name = names[index] = font.get_glyph_name(index) if index else ".notdef"  # type: ignore[arg-type]
        advances[name] = font.load_glyph(index, LoadFlags.NO_SCALE).horiAdvance  # type: ignore[arg-type]
        outlines[name] = _outline(font)
    builder = FontBuilder(font.units_per_EM, isTTF=True)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap({code: names[index] for code, index in letters.items()})
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(
        {name: (advances[name], outlines[name].xMin) for name in outlines}
    )
    builder.setupHorizontalHeader(ascent=font.ascender, descent=font.descender)
    titles = {"familyName": font.family_name, "styleName": font.style_name, "version": "1"}
    builder.setupNameTable(titles | dict.fromkeys(("psName", "fullName"), font.postscript_name))
    builder.setupOS2(usWinAscent=font.ascender, usWinDescent=abs(font.descender), fsType=0)
    builder.setupPost()
    return builder.font


def font_faces(wanted: Mapping[FontPath, str]) -> str:
    """CSS that carries each font, with those of its letters that it has."""
    rules = []
    for path, text in wanted.items():
        font = open_font(path)
        letters = {code: index for code in map(ord, text) if (index := font.get_char_index(code))}
        if not letters or not font.scalable:
            continue
        if font.num_glyphs > _MANY_GLYPHS:
            small = redrawn(font, sorted({0, *letters.values()}), letters)
        else:
            small = _with_kerning(path, letters)
        small.flavor, file = "woff", io.BytesIO()
        small.save(file)
        face = font_manager.ttfFontProperty(font)
        rules.append(
            f"@font-face {{ font-family: '{face.name}'; font-weight: {face.weight}; "
            f"font-style: {face.style}; font-stretch: {face.stretch}; "
            f"src: url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}) }}"
        )
    return "\n".join(rules)


def _with_kerning(path: FontPath, codes: Iterable[int]) -> TTFont:
    options = subset.Options(font_number=path.face_index, hinting=False)
    options.drop_tables += ["FFTM", "MATH"]
    font, subsetter = subset.load_font(path.path, options), subset.Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    return font


def _outline(font: FT2Font) -> Any:
    """Of the glyph that was loaded last."""
    glyph = TTGlyphPen(None)
    pen = Cu2QuPen(glyph, max_err=1, reverse_direction=True)
    steps = {
        Path.MOVETO: pen.moveTo,
        Path.LINETO: pen.lineTo,
        Path.CURVE3: pen.qCurveTo,
        Path.CURVE4: pen.curveTo,
        Path.CLOSEPOLY: lambda _: pen.closePath(),
    }
    vertices, codes = font.get_path()
    if len(codes):
        # matplotlib takes the font's own units for 64ths of a pixel.
        for flat, code in Path(vertices * 64, codes).iter_segments(simplify=False):
            steps[code](*zip(flat[::2], flat[1::2], strict=True))
    return glyph.glyph()
