"""Inside a worker: checks the size of a picture's text once it is scaled to its paper."""

import math
import statistics

import pypdfium2
from pypdfium2 import raw

from toolchains.base import Diagnostic, warning
from toolchains.print_layout.sheet import POINTS_IN_A_MM, SMALLEST_TYPE_PT, PaperSheet


def tiny_type(page: pypdfium2.PdfPage, sheet: PaperSheet) -> list[Diagnostic]:
    """By most of its letters, since subscripts are meant to be small."""
    text, matrix = page.get_textpage(), raw.FS_MATRIX()
    sizes = [
        raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)
        for index in range(text.count_chars())
        if not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetMatrix(text, index, matrix)
    ]
    width, height = page.get_size()
    across, down = sheet.millimetres(height / width)
    scale = min(across / width, down / height) * POINTS_IN_A_MM
    if not sizes or (size := statistics.median(sizes) * scale) >= SMALLEST_TYPE_PT:
        return []
    message = f"Its type is only {size:.1f} pt on paper. Enlarge the text, or choose a wider size."
    return [warning(message)]
