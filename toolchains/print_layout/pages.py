"""Draws a PDF's page or scales it to its exact size, and states the size of an EPS."""

import io
import math
import re
from typing import Any

from PIL import Image

from .sheet import POINTS_IN_A_MM, PaperSheet

EPS_BOXES = re.compile(rb"%%BoundingBox:.*\n(?:%%HiResBoundingBox:.*\n)?")


def pdf_on(sheet: PaperSheet, pdf: bytes) -> bytes:
    """Centred, if the sheet has another shape. Text stays text."""
    import pypdfium2
    from pypdfium2 import raw

    document = pypdfium2.PdfDocument(pdf)
    page = document[0]
    left, bottom, right, top = page.get_bbox()
    across, down = right - left, top - bottom
    width, height = (side * POINTS_IN_A_MM for side in sheet.millimetres(down / across))
    scale = min(width / across, height / down)
    x, y = (width - across * scale) / 2, (height - down * scale) / 2
    matrix = raw.FS_MATRIX(scale, 0, 0, scale, x - left * scale, y - bottom * scale)
    raw.FPDFPage_TransFormWithClip(page, matrix, raw.FS_RECTF(x, height - y, width - x, y))
    page.set_mediabox(0, 0, width, height)
    page.set_cropbox(0, 0, width, height)
    return saved(document)


def saved(document: Any) -> bytes:
    document.save(file := io.BytesIO())
    return file.getvalue()


def drawn(page: Any, size: tuple[int, int]) -> Image.Image:
    """Stretched to exactly this size, on a clear ground."""
    import pypdfium2
    from pypdfium2 import raw

    bitmap = pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRA)
    bitmap.fill_rect((255, 255, 255, 0), 0, 0, *size)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, raw.FPDF_NO_NATIVETEXT)
    picture: Image.Image = bitmap.to_pil()
    return picture


def eps_bounded(eps: bytes, width_mm: float, height_mm: float) -> bytes:
    width, height = width_mm * POINTS_IN_A_MM, height_mm * POINTS_IN_A_MM
    whole = f"0 0 {math.ceil(width - 0.01)} {math.ceil(height - 0.01)}"
    boxes = f"%%BoundingBox: {whole}\n%%HiResBoundingBox: 0 0 {width:.4f} {height:.4f}\n"
    eps = re.sub(rb"(?m)^%%PageBoundingBox:.*", f"%%PageBoundingBox: {whole}".encode(), eps)
    return EPS_BOXES.sub(boxes.encode(), eps, count=1)
