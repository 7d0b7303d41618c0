"""Inside a worker: an SVG's files, each compared with its preview.

What a format is known not to hold becomes a picture first, element by element. Whatever then
differs is covered by a piece of the preview, and whatever still differs is reported.
"""

import copy
import math
from collections.abc import Callable

from lxml import etree
from PIL import Image

from toolchains.base import Diagnostic, Result, warning
from toolchains.paper import Paper
from toolchains.print_layout import proofing
from toolchains.svg import geometry, painting
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.document import NAMESPACE, Element, parse
from toolchains.svg.export import pdf, pictures
from toolchains.svg.export.page import ConversionError, Page
from toolchains.svg.paper import in_millimetres


def export(root: Element, styles: Styles, file_format: str) -> Result:
    """The process ends after this call, so its patches are never undone."""
    millimetres = in_millimetres(root)
    preview = _preview(root)
    if file_format == "svg":
        content, notes = _standalone(root), list[Diagnostic]()
        boxes = proofing.differences(preview, _preview(parse(content)))
    elif file_format == "pdf":
        content, boxes, notes = _printed(Page(root, millimetres), styles, preview, "pdf", _pdf)
    else:
        try:
            from toolchains.svg.export import eps
        except OSError:
            return Result.failure("EPS needs the Cairo library (Debian: libcairo2).")
        content, boxes, notes = _printed(Page(root, millimetres), styles, preview, "eps", eps.write)
        notes += eps.notes(content)
    if boxes:
        notes.append(warning(proofing.unlike(file_format, boxes)))
    return Result(diagnostics=tuple(notes), artifacts={file_format: content})


def check_png(root: Element, png: bytes, paper: Paper) -> list[Diagnostic]:
    """The same renderer draws the preview, but some effects depend on the resolution."""
    if math.isclose(paper.dpi, paper.sheet.preview_dpi):
        return []
    # A PNG need not show more than it has pixels for, so the smaller sets the size.
    smaller, larger = sorted((_preview(root), proofing.opened(png)), key=lambda each: each.width)
    boxes = proofing.differences(smaller, larger)
    return [warning(proofing.unlike("png", boxes))] if boxes else []


def _preview(root: Element) -> Image.Image:
    """resvg rounds a drawing's own size to whole pixels, which would shift a small one."""
    sides = {name: geometry.length(root.get(name)) for name in ("width", "height")}
    if geometry.view_box(root) and all(sides.values()):
        root, scale = copy.deepcopy(root), proofing.SIDE / max(sides.values())
        root.attrib.update({name: str(max(1, round(it * scale))) for name, it in sides.items()})
    return proofing.opened(painting.png(root, (proofing.SIDE, proofing.SIDE)))


def _printed(
    page: Page,
    styles: Styles,
    preview: Image.Image,
    file_format: str,
    write: Callable[[Page], tuple[bytes, bytes]],
) -> tuple[bytes, list[proofing.Box], list[Diagnostic]]:
    """The file, where it still differs, and notes. `write` also gives a PDF to judge it by."""

    def attempt() -> tuple[bytes, list[proofing.Box]]:
        content, twin = write(page)
        drawn = proofing.pdf_drawn(twin, preview.size)
        return content, proofing.differences(preview, drawn, on_paper=file_format == "eps")

    whole = page.copy()
    notes = pictures.replace_effects(page, styles, file_format)
    try:
        content, boxes = attempt()
        if boxes and (more := pictures.replace_patterns(page, styles, file_format)):
            # A pattern's tiles shift with the resolution, so compare at that of the new picture.
            preview = whole.picture((0, 0, *page.pixels)).resize(preview.size)
            content, boxes = attempt()
            notes += more
    except ConversionError:  # then the whole page becomes one picture
        page.clear()
        content, boxes = b"", [(0, 0, 1, 1)]
    if boxes:
        pictures.patch(page, whole, boxes, is_opaque=file_format == "eps")
        notes.append(warning(proofing.embedded(file_format, boxes)))
        content, boxes = attempt()
    return content, boxes, notes


def _pdf(page: Page) -> tuple[bytes, bytes]:
    content = pdf.write(page)
    return content, content


def _standalone(root: Element) -> bytes:
    from toolchains.svg.export.typefaces import embed_fonts  # fontTools is slow to import

    etree.strip_elements(root, f"{{{NAMESPACE}}}script", with_tail=False)
    # draw.io and Excalidraw would reopen their own copy of the drawing, which has had no edits.
    root.attrib.pop("content", "")
    for start in root.xpath("//comment()[normalize-space() = 'payload-start']"):
        start.tail = None
    embed_fonts(root)
    return etree.tostring(root, xml_declaration=True, encoding="utf-8")
