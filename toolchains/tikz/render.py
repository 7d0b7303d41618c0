"""Inside a worker: a document as a PNG or a PDF, or the reason why not."""

from pathlib import Path

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from toolchains.base import Options, Result, Size, warning
from toolchains.print_layout.pages import drawn, pdf_on, saved
from toolchains.print_layout.sheet import PaperSheet, with_dpi
from toolchains.rasters import as_png
from toolchains.tikz import log as logs
from toolchains.tikz import paper, pdflatex
from toolchains.tikz.document import Document

_SIZE_WITHOUT_TARGET = (1024, 1024)
_SIZE_FOR_CROPPING = (1200, 1200)
_MARGIN = 2
_MOST_PAGES_COMPARED = 50
_POINTS_IN_A_CM = 72 / 2.54
_FARTHEST = 3000
"""In points. What is drawn farther than this from a sheet is taken to be clipped away."""


def warm_up() -> None:
    Image.preinit()


def draw(document: Document, preloaded: pdflatex.TexFormat | None, options: Options) -> Result:
    worked, log = pdflatex.typeset(document.text, preloaded)
    if preloaded and not worked and not logs.has_error(log):  # the format is gone, or damaged
        preloaded = None
        worked, log = pdflatex.typeset(document.text, preloaded)
    facts = [f"A bare picture, given: {document.supplied}"] if document.supplied else []
    if not worked:
        return Result(diagnostics=(logs.first_error(log, document.program),), facts=tuple(facts))
    try:
        pdf = pypdfium2.PdfDocument(Path(pdflatex.PDF).read_bytes())
    except (OSError, pypdfium2.PdfiumError):
        return Result.failure("The document is blank: it has no page.")

    warnings = logs.warnings(log, document.program)
    if "Missing character" in log:
        warnings += logs.lost_characters(
            pdflatex.trace_lost_characters(preloaded), document.program
        )
    count, shown = len(pdf), _fullest_page(pdf)
    if count > 1:
        warnings.append(warning(f"It makes {count} pages. Only page {shown + 1} is used."))
    for other in reversed(range(count)):
        if other != shown:
            pdf.del_page(other)
    if "paircoder: crop" in log:
        _crop(pdf)
    warnings += paper.tiny_type(pdf[0], options.paper.sheet) if options.paper else []
    width, height = (side / _POINTS_IN_A_CM for side in pdf[0].get_size())
    try:
        made = _file(pdf, options)
    except ValueError as too_large:
        return Result.failure(str(too_large))
    return Result(
        diagnostics=tuple(warnings),
        artifacts={options.format: made},
        facts=(f"The picture measures {width:.1f} × {height:.1f} cm.", *facts),
    )


def _file(pdf: pypdfium2.PdfDocument, options: Options) -> bytes:
    if options.paper:
        return _on_paper(pdf, options.format, options.paper.sheet)
    if options.format == "pdf":
        return saved(pdf)
    return as_png(_picture(pdf[0], options.size or _SIZE_WITHOUT_TARGET), compress_level=1)


def _on_paper(pdf: pypdfium2.PdfDocument, file_format: str, sheet: PaperSheet) -> bytes:
    """It is scaled as a whole, type and all."""
    scaled = pdf_on(sheet, saved(pdf))
    if file_format == "pdf":
        return scaled
    width, height = pdf[0].get_size()
    picture = drawn(pypdfium2.PdfDocument(scaled)[0], sheet.pixels(height / width))
    return with_dpi(as_png(picture, compress_level=1), sheet.dpi)


def _fullest_page(pdf: pypdfium2.PdfDocument) -> int:
    """The figure rather than a title page, and a slide's last overlay rather than its first."""

    def fullness(number: int) -> tuple[int, int]:
        page = pdf[number]
        # beamer hides what is still to come by moving it off the page.
        objects = page.get_objects(max_depth=1)
        kinds = [each.type for each in objects if each.get_bounds()[0] < page.get_width()]
        return len(kinds) - kinds.count(raw.FPDF_PAGEOBJ_TEXT), len(kinds)

    return max(range(min(len(pdf), _MOST_PAGES_COMPARED)), key=fullness) if len(pdf) > 1 else 0


def _crop(pdf: pypdfium2.PdfDocument) -> None:
    """To all that can be seen, even where a wide picture runs off the sheet."""
    page = pdf[0]
    boxes = [page.get_mediabox(), *(each.get_bounds() for each in page.get_objects(max_depth=1))]
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    left, bottom = max(min(lefts), -_FARTHEST), max(min(bottoms), -_FARTHEST)
    right, top = min(max(rights), _FARTHEST), min(max(tops), _FARTHEST)
    _set_box(page, left, bottom, right, top)
    # An object's bounds ignore clipping, so look at what is really drawn.
    picture = _picture(pdf[0], _SIZE_FOR_CROPPING)
    if ink := picture.getbbox():
        x0, y0, x1, y1 = (edge * (right - left) / picture.width for edge in ink)
        _set_box(
            page, left + x0 - _MARGIN, top - y1 - _MARGIN, left + x1 + _MARGIN, top - y0 + _MARGIN
        )


def _set_box(page: pypdfium2.PdfPage, *edges: float) -> None:
    page.set_mediabox(*edges)
    page.set_cropbox(*edges)


def _picture(page: pypdfium2.PdfPage, size: Size) -> Image.Image:
    """`page.render` rounds up, which can make a picture one pixel too large."""
    scale = min(most / side for most, side in zip(size, page.get_size(), strict=True))
    width, height = (max(1, round(side * scale)) for side in page.get_size())
    return drawn(page, (width, height))
