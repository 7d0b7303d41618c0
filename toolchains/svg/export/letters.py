"""Reads where resvg's parser sets each letter, from a PDF of the drawing."""

import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2
from fontTools.misc.transform import Transform
from pypdfium2 import raw

from toolchains.print_layout import fonts
from toolchains.svg.browser.families import named
from toolchains.svg.document import Element, elements, name_of, new, set_style, style_of, wrap
from toolchains.svg.export import pdf
from toolchains.svg.export.page import Page

_OF_THE_WHOLE = ("id", "transform", "transform-origin", "opacity", "clip-path", "mix-blend-mode")
_BEFORE, _AFTER = (1, 2, 3), (3, 2, 1)
_MARK = {"stroke": "none", "fill-opacity": "1", "visibility": "visible", "marker": "none"}


class Stroke(NamedTuple):
    """A letter or an underline, filled or outlined."""

    matrix: Transform
    colour: tuple[float, ...]
    width: float
    """Of the outline, or 0 for a fill."""
    join: int
    corners: tuple[tuple[float, float], ...] = ()
    letter: str = ""
    family: str = ""
    is_bold: bool = False
    is_slanted: bool = False


def take_out(page: Page) -> dict[int, list[Stroke]]:
    """Leaves `<letters number=…>` in the place of each text that is drawn on the page itself."""
    texts = [
        each
        for each in elements(page.root, "text")
        if not {"clipPath", "pattern"} & set(map(name_of, each.iterancestors()))
    ]
    if not texts:
        return {}
    groups = [_between_marks(text, number) for number, text in enumerate(texts, 1)]
    found = _read(pypdfium2.PdfDocument(pdf.write(page))[0])
    for number, group in enumerate(groups, 1):
        group[:] = [new("letters", number=number)] if number in found else []
    return found


def _between_marks(text: Element, number: int) -> Element:
    """Two triangles tell its letters from others', and give its coordinates in the PDF."""
    group, style = wrap(text, new("g")), style_of(text)
    set_style(group, {name: style.pop(name) for name in _OF_THE_WHOLE if name in style})
    set_style(text, style)
    group.attrib.update({name: text.attrib.pop(name) for name in _OF_THE_WHOLE if text.get(name)})
    for add, colour in ((text.addprevious, _BEFORE), (text.addnext, _AFTER)):
        add(mark := new("path", d=f"M{number} 0H0V1z"))
        set_style(mark, _MARK | {"fill": f"rgb{colour}"})
    return group


def _read(page: Any) -> dict[int, list[Stroke]]:
    characters = page.get_textpage()
    letters: dict[int | Transform, str] = {}
    for index in range(characters.count_chars()):
        holder = raw.FPDFText_GetTextObject(characters, index)
        if holder and not raw.FPDFText_IsGenerated(characters, index):
            is_hyphen = raw.FPDFText_IsHyphen(characters, index)  # at the end of a line
            letter = "-" if is_hyphen else chr(raw.FPDFText_GetUnicode(characters, index))
            letters[_address(holder)] = letters.get(_address(holder), "") + letter
            letters[_matrix(holder)] = letters[_address(holder)]
    found: dict[int, list[Stroke]] = {}
    strokes: list[Stroke] = []  # of the text that is being read
    inverse = None
    for each in page.get_objects(max_depth=64):
        colour = each.type == raw.FPDF_PAGEOBJ_PATH and _colour(raw.FPDFPageObj_GetFillColor, each)
        if colour == (*_BEFORE, 255):
            strokes, inverse = [], _matrix(each).inverse()
            found.setdefault(round(_corners(each)[0][0]), strokes)
        elif colour == (*_AFTER, 255):
            inverse = None
        elif inverse:
            # PDFium lists a letter only once where a halo repeats it in the same place.
            letter = letters.get(_address(each.raw)) or letters.get(_matrix(each), "")
            strokes += _strokes(each, inverse.transform(_matrix(each)), letter)
    return found


def _strokes(drawn: Any, matrix: Transform, letter: str) -> Iterator[Stroke]:
    (width,) = _asked(raw.FPDFPageObj_GetStrokeWidth, drawn, ctypes.c_float)
    join = raw.FPDFPageObj_GetLineJoin(drawn)
    if drawn.type == raw.FPDF_PAGEOBJ_TEXT:
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        is_filled, is_stroked = mode in (0, 2), mode in (1, 2)
        (size,) = _asked(raw.FPDFTextObj_GetFontSize, drawn, ctypes.c_float)
        name = ctypes.create_string_buffer(200)
        raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(drawn), name, len(name))
        stroke = Stroke(matrix.scale(size, -size), (), 0, join, (), letter, *_face(name.value))
    elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
        is_filled, is_stroked = _asked(raw.FPDFPath_GetDrawMode, drawn, ctypes.c_int, 2)
        stroke = Stroke(matrix, (), 0, join, _corners(drawn))
    else:
        return
    for is_drawn, ask, wide in (
        (is_filled, raw.FPDFPageObj_GetFillColor, 0),
        (is_stroked, raw.FPDFPageObj_GetStrokeColor, width),
    ):
        if is_drawn:
            colour = tuple(level / 255 for level in _colour(ask, drawn))
            yield stroke._replace(colour=colour, width=wide)


@functools.cache
def _face(name: bytes) -> tuple[str, bool, bool]:
    family, face, _ = named(name.decode().rpartition("+")[2].removesuffix("-Identity-H"))
    return family or fonts.SANS, int(face.get("font-weight", 400)) > 500, "font-style" in face


def _asked(function: Callable[..., Any], thing: Any, kind: Any, count: int = 1) -> tuple[Any, ...]:
    answers = [kind() for _ in range(count)]
    function(thing, *answers)
    return tuple(each.value for each in answers)


def _colour(function: Callable[..., Any], drawn: Any) -> tuple[int, ...]:
    return _asked(function, drawn, ctypes.c_uint, 4)


def _corners(path: Any) -> tuple[tuple[float, float], ...]:
    segments = (
        raw.FPDFPath_GetPathSegment(path, at) for at in range(raw.FPDFPath_CountSegments(path))
    )
    return tuple(_asked(raw.FPDFPathSegment_GetPoint, each, ctypes.c_float, 2) for each in segments)


def _matrix(drawn: Any) -> Transform:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
    return Transform(*(getattr(matrix, name) for name in "abcdef"))


def _address(drawn: Any) -> int:
    return ctypes.addressof(drawn.contents)
