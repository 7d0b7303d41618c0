"""Picking a figure from a PDF that was given on the empty page."""

import functools
import threading
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response, params
from fastapi.responses import HTMLResponse

from paircoder import Limits
from paircoder.figures.documents import Contents, contents_of
from paircoder.inputs.parts import Part
from paircoder.inputs.targets import rasterise
from toolchains import Options, pdf
from toolchains.boxes import Box
from toolchains.rasters import as_png
from ui.page.access import OWNER_ONLY
from ui.page.attachments import KEY, Attachment
from ui.page.markup import render
from ui.page.site import TheSite

router = APIRouter(prefix="/documents/{key}", dependencies=OWNER_ONLY)

Shelf = Literal["figures", "pages"]

_SIDES = {"figures": 640, "pages": 400}
_PAGE_SIDE = 1800
_BATCH = 12
_drawing = threading.Lock()


def _uploaded(
    site: TheSite, key: Annotated[str, params.Path(pattern=KEY)], name: str = "The PDF"
) -> tuple[str, Path]:
    return name, Attachment(role="target", name=name, key=key).path(site.uploads)


Upload = Annotated[tuple[str, Path], Depends(_uploaded)]


@router.get("/picker", response_class=HTMLResponse)
def picker(site: TheSite, upload: Upload, key: str) -> str:
    contents = _contents(*upload, site.limits)
    api = f"api/documents/{key}"
    return render("dialogs/figures", name=upload[0], contents=contents, api=api) if contents else ""


@router.get("/thumbnails/{shelf}/{index}")
def thumbnail(site: TheSite, upload: Upload, shelf: Shelf, index: int) -> Response:
    batch, place = divmod(index, _BATCH)
    with _drawing:  # a browser asks for many at once, and the first request draws them all
        drawn = _thumbnails(*upload, site.limits, shelf, batch)
    if not (png := next(iter(drawn[place:]), b"")):
        raise HTTPException(404, "That part of the PDF cannot be drawn.")
    return _picture(png)


@router.get("/pages/{page}")
def whole_page(site: TheSite, upload: Upload, page: int) -> Response:
    name, path = upload
    image, _ = rasterise(name, path.read_bytes(), site.limits, Part(page), (_PAGE_SIDE, _PAGE_SIDE))
    return _picture(as_png(image, compress_level=1))


def _picture(png: bytes) -> Response:
    caching = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(png, media_type="image/png", headers=caching)


@functools.lru_cache(4)
def _contents(name: str, path: Path, limits: Limits) -> Contents | None:
    content = path.read_bytes()
    return contents_of(name, content, limits) if pdf.is_pdf(content) else None


@functools.lru_cache(8)
def _thumbnails(name: str, path: Path, limits: Limits, shelf: Shelf, batch: int) -> list[bytes]:
    if not (contents := _contents(name, path, limits)):
        return []
    parts: list[tuple[int, Box | None]] = [(each.page, each.box) for each in contents.figures]
    if shelf == "pages":
        parts = [(at + 1, None) for at in range(len(contents.sizes))]
    options = Options((_SIDES[shelf], _SIDES[shelf]), limits=limits)
    return pdf.thumbnails(path.read_bytes(), parts[batch * _BATCH :][:_BATCH], options)
