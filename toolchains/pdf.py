"""Draws a page of a user's PDF, in a worker: PDFium is not safe across threads."""

from collections.abc import Sequence
from functools import partial

from toolchains.base import Options, Result, Size, warning
from toolchains.boxes import Box
from toolchains.rasters import as_png
from toolchains.sandbox import Worker

_worker = Worker(__name__)


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]


def rasterise(
    file: bytes, options: Options, page: int | None = None, crop: Box | None = None
) -> Result:
    """`crop` is in points from the page's top left. What is cut from a page keeps its paper."""
    assert options.size, "a page has no size in pixels of its own"
    return _worker.run_trusted(partial(_draw, file, options.size, page, crop), {}, options)


def thumbnails(
    file: bytes, parts: Sequence[tuple[int, Box | None]], options: Options
) -> list[bytes]:
    """A PNG of each page or crop, from one worker. It is empty where that cannot be drawn."""
    assert options.size
    made = _worker.run_trusted(partial(_draw_each, file, options.size, parts), {}, options)
    return [made.artifacts.get(str(at), b"") for at in range(len(parts))]


def warm_up() -> None:
    import pypdfium2  # noqa: F401


def _draw_each(file: bytes, size: Size, parts: Sequence[tuple[int, Box | None]]) -> Result:
    drawn = (_draw(file, size, *each).artifacts.get("png", b"") for each in parts)
    return Result(artifacts={str(at): png for at, png in enumerate(drawn)})


def _draw(file: bytes, size: Size, number: int | None, crop: Box | None) -> Result:
    import pypdfium2
    from pypdfium2 import raw

    try:
        document = pypdfium2.PdfDocument(file)
        page = document[(number or 1) - 1]
    except pypdfium2.PdfiumError as error:
        return Result.failure(str(error))
    left, top, right, bottom = crop or (0, 0, *page.get_size())
    scale = min(size[0] / (right - left), size[1] / (bottom - top))
    width, height = (max(1, round(side * scale)) for side in (right - left, bottom - top))
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
    bitmap.fill_rect((255, 255, 255, 255 if crop else 0), 0, 0, width, height)
    whole = (round(scale * each) for each in (-left, -top, *page.get_size()))
    raw.FPDF_RenderPageBitmap(bitmap, page, *whole, 0, 0 if crop else raw.FPDF_ANNOT)
    note = f"Only the first of its {len(document)} pages is used. Give --page for another."
    notes = [warning(note)] if number is None and len(document) > 1 else []
    return Result(
        diagnostics=tuple(notes), artifacts={"png": as_png(bitmap.to_pil(), compress_level=1)}
    )
