"""Pixels: encoding them, flattening them, and telling whether they were drawn or pasted in.

Reading a session needs this module, and should not wait for numpy.
"""

import io
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageFilter

if TYPE_CHECKING:
    from numpy.typing import NDArray

WHITE = "#ffffff"

_EDGE_STRENGTH = 24
_PASTED_SHARE = 0.6


def open_png(png: bytes) -> Image.Image:
    """No other decoder gets to see the bytes, whatever they are."""
    return Image.open(io.BytesIO(png), formats=["PNG"])


def untrusted_png(png: bytes | None, largest: tuple[int, int]) -> Image.Image | None:
    """A program's picture as RGBA. None if it cannot be read, or is wider or taller than this."""
    try:
        picture = open_png(png or b"")
        fits = picture.width <= largest[0] and picture.height <= largest[1]
        return picture.convert("RGBA") if fits else None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def as_png(picture: Image.Image, **options: Any) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", **options)
    return file.getvalue()


def on_white(picture: Image.Image) -> Image.Image:
    return on_ground(picture, WHITE)


def on_ground(picture: Image.Image, colour: str) -> Image.Image:
    if not is_opaque(picture):
        rgba = picture.convert("RGBA")
        picture = Image.alpha_composite(Image.new("RGBA", rgba.size, colour), rgba)
    return picture.convert("RGB")


def is_opaque(picture: Image.Image) -> bool:
    if not picture.has_transparency_data:
        return True
    rgba = picture if picture.mode == "RGBA" else picture.convert("RGBA")  # which would copy it
    return rgba.getchannel("A").getextrema() == (255, 255)


def hexed(colour: "NDArray[Any]") -> str:
    import numpy as np

    return "#" + bytes(np.clip(np.rint(colour[:3]), 0, 255).astype(np.uint8)).hex()


def is_pasted(png: bytes, png_without_rasters: bytes) -> bool:
    """Whether most of a render's detail goes when its embedded rasters are taken out."""
    whole, drawn = _edges(png), _edges(png_without_rasters)
    if whole.shape != drawn.shape:
        return True
    return bool((whole & ~drawn).sum() > _PASTED_SHARE * whole.sum())


def _edges(png: bytes) -> "NDArray[Any]":
    import numpy as np

    edges = on_white(open_png(png)).filter(ImageFilter.FIND_EDGES)
    strong: NDArray[Any] = np.asarray(edges)[1:-1, 1:-1].max(axis=2) > _EDGE_STRENGTH
    return strong
