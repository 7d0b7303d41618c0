"""EPS through CairoSVG. It cannot set text, so each letter goes where the PDF has it."""

import io
import re
import traceback
from typing import Any

from cairosvg import surface
from cairosvg.parser import Tree

from toolchains.base import Diagnostic, warning
from toolchains.print_layout.pages import eps_bounded
from toolchains.print_layout.sheet import POINTS_IN_A_MM
from toolchains.svg.export.letters import Stroke, take_out
from toolchains.svg.export.page import ConversionError, Page

_TOP_OF_THE_PAGE = re.compile(rb"(?m)^1 0 0 -1 0 \d+ cm")
_FALLBACK_PICTURE = b"% Fallback Image"


def write(page: Page) -> tuple[bytes, bytes]:
    """The file, and a PDF of the same calls to Cairo, since PostScript needs an interpreter."""
    page = page.copy()
    texts = take_out(page)
    surface.TAGS["letters"] = lambda on, node: _draw(on.context, texts[int(node["number"])])
    eps, twin = (_converted(page, kind) for kind in (surface.EPSSurface, surface.PDFSurface))
    top = b"1 0 0 -1 0 %.4f cm" % page.height  # Cairo rounds its page up to whole points
    millimetres = page.width / POINTS_IN_A_MM, page.height / POINTS_IN_A_MM
    return eps_bounded(_TOP_OF_THE_PAGE.sub(top, eps, count=1), *millimetres), twin


def notes(eps: bytes) -> list[Diagnostic]:
    message = "EPS has no transparency, so see-through parts are embedded as a picture."
    return [warning(f"{message} PDF keeps them as shapes.")] if _FALLBACK_PICTURE in eps else []


def _converted(page: Page, kind: Any) -> bytes:
    file, source = io.BytesIO(), page.source().encode()
    try:
        made = kind(Tree(bytestring=source), file, 96, scale=96 / 72)
    except Exception as error:  # CairoSVG fails with whatever its arithmetic or parsing raises
        if traceback.extract_tb(error.__traceback__)[-1].filename == __file__:
            raise  # it has called back into `_draw`, and the fault is there
        raise ConversionError(error) from error
    made.cairo.set_fallback_resolution(*[72 * page.pixels[0] / page.width] * 2)
    made.finish()
    return file.getvalue()


def _draw(context: Any, strokes: list[Stroke]) -> None:
    cairo = surface.cairo
    for each in strokes:
        with context:
            context.new_path()
            context.set_source_rgba(*each.colour)
            with context:
                context.transform(cairo.Matrix(*each.matrix))
                for point in each.corners:
                    context.line_to(*point)
                if each.letter:
                    context.select_font_face(each.family, each.is_slanted, each.is_bold)
                    context.set_font_size(1)
                    context.move_to(0, 0)
                    (context.text_path if each.width else context.show_text)(each.letter)
            if each.width:
                context.set_line_width(each.width)
                context.set_line_join(each.join)
                context.stroke()
            elif each.corners:
                context.fill()
    context.new_path()
