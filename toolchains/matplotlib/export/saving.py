"""The two steps around `savefig` that turn a chart into a file for print."""

import re
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ...print_layout import pages
from ...print_layout.sheet import MM_IN_AN_INCH, POINTS_IN_A_MM, PaperSheet, with_dpi
from .layout import lay_out

_SVG_SIZE = re.compile(rb'width="([\d.]+)pt" height="([\d.]+)pt"')
_SPARE_PIXEL = 0.001
"""matplotlib rounds a picture's size down."""


def ready(
    figure: Figure, file_format: str, sheet: PaperSheet | None, save_args: dict[str, Any]
) -> dict[str, Any]:
    """Returns the arguments for `savefig`, given those that it would have had."""
    if file_format != "png":
        from .live_text import use_real_fonts  # fontTools is slow to import

        use_real_fonts()
    if sheet:
        page = lay_out(figure, sheet, save_args.get("bbox_inches") or rcParams["savefig.bbox"])
        dpi = sheet.dpi * sheet.width_mm / MM_IN_AN_INCH / page.width
        if file_format == "png":
            pixels = sheet.pixels(page.height / page.width)
            width, height = ((side + _SPARE_PIXEL) / dpi for side in pixels)
            page = Bbox.from_bounds(page.x0, page.y0, width, height)
        save_args = save_args | {"dpi": dpi, "bbox_inches": page}
    return save_args


def finished(content: bytes, file_format: str, sheet: PaperSheet | None) -> bytes:
    if file_format == "svg":
        from .live_text import with_fonts

        content = with_fonts(content)
    if not sheet:
        return content
    if file_format == "png":
        return with_dpi(content, sheet.dpi)
    resize = {"pdf": pages.pdf_on, "eps": _eps_on, "svg": _svg_on}[file_format]
    return resize(sheet, content)


def _eps_on(sheet: PaperSheet, eps: bytes) -> bytes:
    """Scales a file that already has the sheet's shape."""
    boxes = pages.EPS_BOXES.search(eps)
    assert boxes
    left, bottom, right, top = map(float, boxes[0].split()[-4:])
    millimetres = sheet.millimetres((top - bottom) / (right - left))
    scale = sheet.width_mm * POINTS_IN_A_MM / (right - left)
    start = f"%%EndProlog\n{scale:.6f} dup scale {-left:g} {-bottom:g} translate\n"
    return pages.eps_bounded(eps, *millimetres).replace(b"%%EndProlog\n", start.encode(), 1)


def _svg_on(sheet: PaperSheet, svg: bytes) -> bytes:
    def resized(size: re.Match[bytes]) -> bytes:
        width, height = sheet.millimetres(float(size[2]) / float(size[1]))
        return f'width="{width:g}mm" height="{height:g}mm"'.encode()

    return _SVG_SIZE.sub(resized, svg, count=1)
