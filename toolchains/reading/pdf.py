"""Inside a worker: what a PDF page draws, as plain marks."""

import ctypes
import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from fontTools.misc.transform import Transform
from pypdfium2 import PdfBitmap, raw

from toolchains.boxes import Box, Point, centre, extent, gap, grown, holds, shared
from toolchains.errors import InputError
from toolchains.reading import hatches, lettering, outlines
from toolchains.reading.glyphs import Known
from toolchains.reading.marks import Font, Letter, Marks, Paint, Path, Picture, Pixels, Shape

MOST_OBJECTS = 150_000
MOST_NODES = 2_000_000
_DEEPEST = 64
_MARGIN = 40
"""A label that the edge cuts is read whole, or 1.2 would become .2."""
_PIXELS_IN_A_POINT, _MOST_PIXELS = 4, 2000
_NOWHERE = (-9.0, -9.0, -9.0, -9.0)
_PATTERN = "#bfbfbf"  # what PDFium gives as the colour of any pattern
# matplotlib's copies of TeX's fonts name their glyphs after the wrong letters.
_MISNAMED = {
    "cmsy10": str.maketrans("¡¢£§", "−·×±"),
    "cmmi10": str.maketrans(":;=®¯°±²µ\xb8¹¼½¾¿Á!", ".,/αβγδεθλμπρστφω"),
}
_CAPS, _JOINS = ("butt", "round", "square"), ("miter", "round", "bevel")
_BOLD = re.compile(r"bold|black|heavy|demi|^(cm|sf)(ss)?bx|-medi", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|-It$|^cm(mi|ti)", re.IGNORECASE)


@dataclass(frozen=True)
class _Context:
    """What a form hands down to its content."""

    matrix: Transform
    clip: Box | None = None
    opacity: tuple[float, float] = (1, 1)
    """Of fillings and of strokes."""
    form: int = 0


def marks_of(page: Any, region: Box | None = None, named: Sequence[Known] = ()) -> Marks:
    """`region` is in points from the page's top left. Places then count from its own corner.

    `named` has the outlines whose letters the file gives.
    """
    region = region or (0, 0, page.get_width(), page.get_height())
    reader = _Reader(page, region)
    reader.visit(page.raw, _Context(_upright(page, region)))
    look = functools.partial(_look, page, region)
    shapes = [
        hatches.as_it_looks(each, look) if each.paint.fill == _PATTERN else each
        for each in reader.shapes
    ]
    recogniser = outlines.Recogniser(named)
    live = recogniser.name_letters(_with_ligatures(reader.letters()), look)
    shapes, live = outlines.take_minuses(shapes, live)
    shapes, outlined = recogniser.take_letters(shapes)
    labels = lettering.labels_of(live + outlined)
    window = (0, 0, *extent(region))
    return Marks(
        size=extent(region),
        shapes=[each for each in shapes if gap(each.box, window) <= each.paint.width / 2],
        labels=[e for e in labels if any(holds(window, centre(it.box)) for it in e.letters)],
        pictures=[each for each in reader.pictures if not gap(each.box, window)],
        look=look,
    )


class _Reader:
    def __init__(self, page: Any, region: Box) -> None:
        self.shapes: list[Shape] = []
        self.pictures: list[Picture] = []
        self._page, self._region = page, region
        self._window = grown((0, 0, *extent(region)), _MARGIN)
        self._objects = self._nodes = 0
        self._texts: dict[int, tuple[int, Font, str, int]] = {}
        self._clips: dict[tuple[int, Transform], Box] = {}
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._levels = [ctypes.c_uint() for _ in range(4)]

    def visit(self, holder: Any, context: _Context, depth: int = 0) -> None:
        count, get = (
            (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
            if depth
            else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
        )
        for index in range(count(holder)):
            drawn = get(holder, index)
            box = self._bounds(drawn, context.matrix)
            if gap(box, self._window) > 0:
                continue
            self._objects += 1
            if self._objects > MOST_OBJECTS:
                raise InputError(f"It is over the limit of {MOST_OBJECTS:,} shapes.")
            clip = self._clip(drawn, context)
            if clip and gap(clip, box) > 0:
                continue
            matrix = context.matrix.transform(_matrix(drawn))
            own = _Context(matrix, clip, context.opacity, context.form)
            match raw.FPDFPageObj_GetType(drawn):
                case raw.FPDF_PAGEOBJ_PATH:
                    self._take_path(drawn, own)
                case raw.FPDF_PAGEOBJ_TEXT:
                    self._take_text(drawn, replace(own, matrix=context.matrix), box)
                case raw.FPDF_PAGEOBJ_FORM if depth < _DEEPEST:
                    self.visit(drawn, self._inside(drawn, own), depth + 1)
                case raw.FPDF_PAGEOBJ_IMAGE:
                    raw.FPDFImageObj_GetImagePixelSize(drawn, *self._levels[:2])
                    pixels = (self._levels[0].value, self._levels[1].value)
                    self.pictures.append(Picture(box, self._objects, pixels, clip))
                case raw.FPDF_PAGEOBJ_SHADING:
                    self.pictures.append(Picture(box, self._objects, None, clip))

    def letters(self) -> Iterator[Letter]:
        text, upright = self._page.get_textpage(), _upright(self._page, self._region)
        x, y, left, right, bottom, top = (ctypes.c_double() for _ in range(6))
        matrix, loose = raw.FS_MATRIX(), raw.FS_RECTF()
        for index in range(text.count_chars() if self._texts else 0):
            drawn = raw.FPDFText_GetTextObject(text.raw, index)
            known = self._texts.get(_address(drawn)) if drawn else None
            if not known or raw.FPDFText_IsGenerated(text.raw, index):
                continue
            order, font, colour, form = known
            raw.FPDFText_GetCharBox(text.raw, index, left, right, bottom, top)
            box = _moved((left.value, bottom.value, right.value, top.value), upright)
            raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
            raw.FPDFText_GetMatrix(text.raw, index, matrix)
            raw.FPDFText_GetLooseCharBox(text.raw, index, loose)
            turn = upright.transform((matrix.a, matrix.b, matrix.c, matrix.d, 0, 0))
            size = raw.FPDFText_GetFontSize(text.raw, index)
            angle = round(math.degrees(math.atan2(-turn.xy * size, turn.xx * size)), 1)
            size = max(abs(size) * _scale(turn), max(extent(box)) / 2)
            origin = upright.transformPoint((x.value, y.value))
            name = _character(text, index).translate(_MISNAMED.get(font.family.lower(), {}))
            is_mapped = not raw.FPDFText_HasUnicodeMapError(text.raw, index)
            is_named = is_mapped and name != outlines.UNKNOWN
            letter = Letter(name, origin, 0, box, size, angle, font, colour, order, is_named)
            middle = centre(_moved((loose.left, loose.bottom, loose.right, loose.top), upright))
            if size > 0:
                yield replace(letter, advance=2 * letter.offset_of(middle)[0], group=form)

    def _inside(self, form: Any, context: _Context) -> _Context:
        fill = context.opacity[0] * self._colour(raw.FPDFPageObj_GetFillColor, form)[1]
        stroke = context.opacity[1] * self._colour(raw.FPDFPageObj_GetStrokeColor, form)[1]
        return replace(context, opacity=(fill, stroke), form=self._objects)

    def _take_path(self, drawn: Any, context: _Context) -> None:
        filling, is_stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(drawn, filling, is_stroked)
        paint = self._paint(drawn, context, filling.value, bool(is_stroked.value))
        if (paint.fill or paint.stroke) and (paths := tuple(self._paths(drawn, context.matrix))):
            shape = Shape(paths, paint, self._objects, context.clip)
            if self.shapes and _outlines(shape, self.shapes[-1]):
                shape = replace(shape, paint=self.shapes.pop().paint.outlined(paint))
            self.shapes.append(shape)

    def _take_text(self, drawn: Any, context: _Context, box: Box) -> None:
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn) % 4
        paint = self._paint(drawn, context, 2 * (mode in (0, 2)), mode in (1, 2))
        name = ctypes.create_string_buffer(200)
        raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(drawn), name, len(name))
        if not (colour := paint.fill or paint.stroke):
            # PDFium would take the letters that it overlaps for repeats, and leave them out.
            raw.FPDFPageObj_SetIsActive(drawn, False)
        elif b"ZapfDingbats" in name.value and math.isclose(*extent(box), rel_tol=0.1):
            # R draws its points as letters.
            self.shapes.append(Shape((_circle(box),), paint, self._objects, context.clip))
        else:
            self._texts[_address(drawn)] = (self._objects, _font(name.value), colour, context.form)

    def _paint(self, drawn: Any, context: _Context, filling: int, is_stroked: bool) -> Paint:
        paint: dict[str, Any] = {}
        if filling:
            colour, opacity = self._colour(raw.FPDFPageObj_GetFillColor, drawn)
            if opacity := _faded(opacity, context.opacity[0]):
                is_even_odd = filling == raw.FPDF_FILLMODE_ALTERNATE
                paint |= {"fill": colour, "fill_opacity": opacity, "even_odd": is_even_odd}
        if is_stroked:
            colour, opacity = self._colour(raw.FPDFPageObj_GetStrokeColor, drawn)
            if opacity := _faded(opacity, context.opacity[1]):
                scale = _scale(context.matrix)
                raw.FPDFPageObj_GetStrokeWidth(drawn, self._floats[0])
                dashes = (ctypes.c_float * min(16, raw.FPDFPageObj_GetDashCount(drawn)))()
                if len(dashes):
                    raw.FPDFPageObj_GetDashArray(drawn, dashes, len(dashes))
                paint |= {
                    "stroke": colour,
                    "stroke_opacity": opacity,
                    "width": round(self._floats[0].value * scale, 2),
                    "dashes": tuple(round(each * scale, 2) for each in dashes if any(dashes)),
                    "cap": _CAPS[raw.FPDFPageObj_GetLineCap(drawn) % 3],
                    "join": _JOINS[raw.FPDFPageObj_GetLineJoin(drawn) % 3],
                }
        return Paint(**paint)

    def _colour(self, ask: Any, drawn: Any) -> tuple[str, float]:
        if not ask(drawn, *self._levels):
            return "#000000", 1
        red, green, blue, alpha = (each.value for each in self._levels)
        return f"#{red:02x}{green:02x}{blue:02x}", alpha / 255

    def _paths(self, drawn: Any, matrix: Transform) -> Iterator[Path]:
        count = raw.FPDFPath_CountSegments(drawn)
        self._nodes += count
        if self._nodes > MOST_NODES:
            raise InputError(f"It is over the limit of {MOST_NODES:,} points.")
        nodes: list[Point] = []
        kinds: list[int] = []
        for index in range(count):
            segment = raw.FPDFPath_GetPathSegment(drawn, index)
            kind = raw.FPDFPathSegment_GetType(segment)
            if kind == raw.FPDF_SEGMENT_MOVETO:
                yield from _path(nodes, kinds, closed=False)
                nodes, kinds = [], []
            nodes.append(self._point(segment, matrix))
            kinds.append(kind)
            if raw.FPDFPathSegment_GetClose(segment):
                yield from _path(nodes, kinds, closed=True)
                nodes, kinds = nodes[:1], kinds[:1]
        yield from _path(nodes, kinds, closed=False)

    def _point(self, segment: Any, matrix: Transform) -> Point:
        raw.FPDFPathSegment_GetPoint(segment, self._floats[0], self._floats[1])
        x, y = self._floats[0].value, self._floats[1].value
        xx, xy, yx, yy, dx, dy = matrix
        return xx * x + yx * y + dx, xy * x + yy * y + dy

    def _bounds(self, drawn: Any, matrix: Transform) -> Box:
        raw.FPDFPageObj_GetBounds(drawn, *self._floats)
        left, bottom, right, top = (each.value for each in self._floats)
        return _moved((left, bottom, right, top), matrix)

    def _clip(self, drawn: Any, context: _Context) -> Box | None:
        paths, clip = raw.FPDFPageObj_GetClipPath(drawn), context.clip
        for index in range(raw.FPDFClipPath_CountPaths(paths)):
            if not (first := raw.FPDFClipPath_GetPathSegment(paths, index, 0)):
                continue
            if (key := (_address(first), context.matrix)) not in self._clips:
                count = raw.FPDFClipPath_CountPathSegments(paths, index)
                segments = (raw.FPDFClipPath_GetPathSegment(paths, index, n) for n in range(count))
                nodes = tuple(self._point(each, context.matrix) for each in segments)
                self._clips[key] = Path(nodes, "").box
            clip = (shared(clip, self._clips[key]) or _NOWHERE) if clip else self._clips[key]
        return clip


def _faded(own: float, form: float) -> float:
    """What is in a form has inherited its opacity already, unless the form is a group."""
    return round(own if own == form else own * form, 2)


def _outlines(stroked: Shape, filled: Shape) -> bool:
    """Most tools fill a shape, and then stroke it with a second command."""
    if stroked.paint.fill or filled.paint.stroke or len(stroked.paths) != len(filled.paths):
        return False
    is_as_long = abs(len(stroked.paths[0].nodes) - len(filled.paths[0].nodes)) <= 2
    return is_as_long and math.dist(stroked.box, filled.box) < 0.12


def _path(nodes: list[Point], kinds: list[int], closed: bool) -> Iterator[Path]:
    letters = "".join("C" if kind == raw.FPDF_SEGMENT_BEZIERTO else "L" for kind in kinds[1:])
    verbs = letters.replace("CCC", "c").replace("C", "L").upper()
    if verbs and math.isfinite(sum(x + y for x, y in nodes)):
        yield Path(tuple(nodes), verbs, closed)


def _circle(box: Box) -> Path:
    (x, y), radius, pull = centre(box), extent(box)[0] / 2, 0.5523
    quarter = (complex(1, pull), complex(pull, 1), 1j)
    around = [1, *(each * 1j**turn for turn in range(4) for each in quarter)]
    return Path(tuple((x + radius * z.real, y + radius * z.imag) for z in around), "CCCC", True)


def _character(text: Any, index: int) -> str:
    if raw.FPDFText_IsHyphen(text.raw, index):  # at the end of a line
        return "-"
    code = raw.FPDFText_GetUnicode(text.raw, index)
    letter = chr(code) if code < 0x110000 else ""
    return " " if letter.isspace() else letter if letter.isprintable() else outlines.UNKNOWN


@functools.cache
def _font(base_name: bytes) -> Font:
    name = base_name.decode(errors="replace").rpartition("+")[2]
    family = re.sub(r"(PS)?(MT)?([-,].*)?$", "", name, count=1)
    return Font(family, bool(_BOLD.search(name)), bool(_ITALIC.search(name)))


def _upright(page: Any, region: Box) -> Transform:
    """From the page's own coordinates to those of the region, as it is shown."""
    left, bottom, right, top = page.get_bbox()
    turned = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return Transform().translate(-region[0], -region[1]).transform(turned[page.get_rotation()])


def _moved(box: Box, matrix: Transform) -> Box:
    xx, xy, yx, yy, dx, dy = matrix
    (x, y), (width, height) = centre(box), extent(box)
    across = (abs(xx * width) + abs(yx * height)) / 2
    down = (abs(xy * width) + abs(yy * height)) / 2
    x, y = xx * x + yx * y + dx, xy * x + yy * y + dy
    return x - across, y - down, x + across, y + down


def _matrix(drawn: Any) -> tuple[float, ...]:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX(1, 0, 0, 1, 0, 0))
    return matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f


def _scale(matrix: Transform) -> float:
    return math.sqrt(abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx))


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents)


def _with_ligatures(letters: Iterable[Letter]) -> list[Letter]:
    """PDFium lists one glyph once for each letter that it stands for."""
    glyphs = (list(same) for _, same in itertools.groupby(letters, lambda e: (e.order, e.origin)))
    return [
        replace(same[0], text="".join(each.text for each in same)) if same[1:] else same[0]
        for same in glyphs
    ]


def _look(page: Any, region: Box, box: Box) -> Pixels:
    sides = [max(each, 0.01) for each in extent(box)]
    scale = min(_PIXELS_IN_A_POINT, _MOST_PIXELS / max(sides))
    size = [max(1, round(each * scale)) for each in sides]
    across, down = size[0] / sides[0], size[1] / sides[1]
    left, top = region[0] + box[0], region[1] + box[1]
    bitmap = PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRx)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    matrix = raw.FS_MATRIX(across, 0, 0, down, -left * across, -top * down)
    whole = raw.FS_RECTF(0, 0, *size)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, whole, raw.FPDF_RENDER_NO_SMOOTHIMAGE)
    return np.array(bitmap.to_numpy()[..., 2::-1])
