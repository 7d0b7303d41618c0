"""Makes matplotlib write live text in real fonts. Publishers refuse its usual Type 3."""

import contextlib
import functools
import html
import io
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any
from unittest.mock import patch

from fontTools.ttLib import TTFont
from matplotlib import font_manager, rc_context, rcParams
from matplotlib.backends import _backend_pdf_ps, backend_ps
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.font_manager import FontPath, FontProperties

from ...print_layout.subsets import font_faces, open_font, redrawn

_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "pdf.use14corefonts": False,
    "ps.useafm": False,
    "ps.usedistiller": None,
    "svg.image_inline": True,
}
_STYLED_TEXT = re.compile(r'<(?:text|tspan) [^>]*?style="([^"]*font-family[^"]*)"[^>]*>([^<]*)')
_SPACE_THAT_SVG_DROPS = re.compile(r"^ | $|(?<= ) ")
_FORMULA_FONTS = re.compile(r"cm[a-z]+10|DejaVu \w+ Display|STIXSize\w+|STIXNonUnicode")
"""Their glyphs do not follow Unicode, so a viewer could not draw them as live text."""

_get_subset = _backend_pdf_ps.get_glyphs_subset
_draw_text: Callable[..., None] = RendererSVG.draw_text


def use_real_fonts() -> None:
    """For the rest of this process."""
    rcParams.update(_SETTINGS)
    _patch_backends()


def with_fonts(svg: bytes) -> bytes:
    """One of matplotlib's SVG files, carrying the fonts that it names."""
    wanted: dict[FontPath, str] = defaultdict(str)
    for style, text in _STYLED_TEXT.findall(svg.decode()):
        css = dict(re.findall(r"font-(\w+): ([^;]+)", html.unescape(style)))
        css.pop("size", None)
        css["weight"] = int(css.get("weight", 400))
        for family in css.pop("family").split(", "):
            path = font_manager.findfont(FontProperties([family.strip("'")], **css))
            wanted[path] += html.unescape(text)
    return svg.replace(b"</style>", f"\n{font_faces(wanted)}</style>".encode(), 1)


@functools.cache
def _patch_backends() -> None:
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it warns about the dates in old fonts
    patch.object(_backend_pdf_ps, "get_glyphs_subset", _truetype_subset).start()
    patch.object(backend_ps, "_font_to_ps_type42", _write_type42).start()
    patch.object(RendererSVG, "draw_text", _draw_svg_text).start()


def _truetype_subset(path: FontPath, glyphs: Iterable[Any]) -> Any:
    """matplotlib would embed PostScript outlines as if they were TrueType, and slowly."""
    with TTFont(path.path, fontNumber=path.face_index, lazy=True) as whole:
        if "glyf" in whole:
            return _get_subset(path, set(glyphs))
    order = sorted({0, *glyphs})
    places: Any = {glyph: place for place, glyph in enumerate(order)}
    small = redrawn(open_font(path), order)
    return contextlib.nullcontext(_backend_pdf_ps.SubsetResults(small, places))


def _write_type42(path: FontPath, number: int, glyphs: Iterable[int], eps: io.StringIO) -> None:
    """matplotlib would measure every glyph of the whole font first."""
    with _truetype_subset(path, glyphs) as subset:
        content = _backend_pdf_ps.font_as_file(subset.font).getvalue()  # type: ignore[no-untyped-call]
        eps.write(backend_ps._serialize_type42(subset.font, number, subset.font, content))  # type: ignore[no-untyped-call]


def _draw_svg_text(
    renderer: Any, gc: Any, x: float, y: float, text: str, font: Any, *args: Any, **how: Any
) -> None:
    """Names the fonts that matplotlib measured, not those that the program asked for."""
    if how.get("ismath"):
        glyphs = renderer._text2path.mathtext_parser.parse(text, 72, font)[3]
        families = [glyph[0].family_name for glyph in glyphs]
    else:
        faces = _faces_for(text, font)
        families = [face.name for face in faces]
    if any(map(_FORMULA_FONTS.fullmatch, families)):
        with rc_context({"svg.fonttype": "path"}), _set_at_own_size(renderer._text2path, font):
            return _draw_text(renderer, gc, x, y, text, font, *args, **how)
    if not how.get("ismath"):
        first, size = faces[0], font.get_size()
        font = FontProperties(families, first.style, "normal", first.weight, first.stretch, size)
        text = _SPACE_THAT_SVG_DROPS.sub("\N{NO-BREAK SPACE}", text)
    return _draw_text(renderer, gc, x, y, text, font, *args, **how)


def _set_at_own_size(outliner: Any, font: FontProperties) -> Any:
    """matplotlib sets outlines at 100 pt and shrinks them, which changes a formula's spacing."""
    parse, scale = outliner.mathtext_parser.parse, outliner.FONT_SCALE / font.get_size_in_points()

    def enlarged(text: str, dpi: float, _: FontProperties) -> Any:
        made = parse(text, dpi, font)
        return made._replace(
            glyphs=[
                (face, size * scale, code, index, x * scale, y * scale)
                for face, size, code, index, x, y in made.glyphs
            ],
            rects=[tuple(side * scale for side in rect) for rect in made.rects],
        )

    return patch.object(outliner.mathtext_parser, "parse", enlarged)


def _faces_for(text: str, font: FontProperties) -> list[Any]:
    """The first choice, and each fallback that has a letter which those before it lack."""
    faces: list[Any] = []
    lacking = set(map(ord, text))
    for path in font_manager.fontManager._find_fonts_by_props(font):
        file = font_manager.get_font(path)
        found = set(filter(file.get_char_index, lacking))
        if found or not faces:
            faces.append(font_manager.ttfFontProperty(file))
        lacking -= found
    return faces
