"""The two steps around `savefig` that turn a chart into a file to hand in."""

from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ...print_layout import pages
from ...print_layout.sheet import MM_IN_AN_INCH, Sheet, with_dpi
from .layout import lay_out

_SPARE_PIXEL = 0.001
"""matplotlib rounds a picture's size down."""


def ready(
    figure: Figure, file_format: str, sheet: Sheet | None, look: dict[str, Any]
) -> dict[str, Any]:
    """Returns the arguments for `savefig`, given those that it would have had."""
    if file_format != "png":
        from .live_text import use_real_fonts  # fontTools is slow to import

        use_real_fonts()
    if sheet:
        page = lay_out(figure, sheet, look.get("bbox_inches") or rcParams["savefig.bbox"])
        dpi = sheet.dpi * sheet.width_mm / MM_IN_AN_INCH / page.width
        if file_format == "png":
            width, height = ((side + _SPARE_PIXEL) / dpi for side in sheet.pixels(_shape(page)))
            page = Bbox.from_bounds(page.x0, page.y0, width, height)
        look = look | {"dpi": dpi, "bbox_inches": page}
    return look


def finished(content: bytes, file_format: str, sheet: Sheet | None) -> bytes:
    if file_format == "svg":
        from .live_text import with_fonts

        content = with_fonts(content)
    if not sheet:
        return content
    if file_format == "png":
        return with_dpi(content, sheet.dpi)
    resize = {"pdf": pages.pdf_on, "eps": pages.eps_on, "svg": pages.svg_on}[file_format]
    return resize(sheet, content)


def _shape(page: Bbox) -> float:
    return page.height / page.width
