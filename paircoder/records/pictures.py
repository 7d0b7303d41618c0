"""Pictures as they are stored: whole, and as a copy that any page or provider can take."""

import io

from PIL import Image
from pydantic import Field, PositiveInt

from paircoder.records.blobs import Blob, Blobs
from toolchains.rasters import WHITE, as_png, is_opaque, on_ground, on_white, open_png
from toolchains.record import Record

# Within every large provider's limits, and large enough for a model to make out an icon.
PREVIEW_SIDES = (384, 1568)
_PREVIEW_BYTES = 3_500_000


class Picture(Record):
    png: Blob
    """With its transparency."""
    preview: Blob
    """Flattened onto its background, at a moderate size."""
    width: PositiveInt
    height: PositiveInt
    ground: str = Field(WHITE, pattern="^#[0-9a-f]{6}$")
    """The background that it is shown and compared on: white, unless that hides the target."""


def store_picture(
    blobs: Blobs, image: Image.Image, png: bytes | None = None, ground: str = WHITE
) -> Picture:
    whole = blobs.put(png or as_png(image, compress_level=3))
    fits = _preview_size(image) == image.size and 0 < len(png or "") < _PREVIEW_BYTES
    preview = whole if fits and is_opaque(image) else store_preview(blobs, on_ground(image, ground))
    return Picture(
        png=whole, preview=preview, width=image.width, height=image.height, ground=ground
    )


def store_preview(blobs: Blobs, image: Image.Image) -> Blob:
    return blobs.put(encode_preview(image))


def encode_preview(image: Image.Image) -> bytes:
    preview = on_white(image).resize(_preview_size(image), Image.Resampling.LANCZOS)
    png = as_png(preview, compress_level=3)
    if len(png) < _PREVIEW_BYTES:
        return png
    preview.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return jpeg.getvalue()


def open_picture(blobs: Blobs, picture: Picture) -> Image.Image:
    return open_png(blobs.get(picture.png))


def open_flat(blobs: Blobs, picture: Picture) -> Image.Image:
    return on_ground(open_picture(blobs, picture), picture.ground)


def dpi_of(blobs: Blobs, picture: Picture) -> float | None:
    """As its toolchain stated it in the file."""
    across, _ = Image.open(io.BytesIO(blobs.get(picture.png))).info.get("dpi", (None, None))
    return float(across) if across else None


def media_type(content: bytes) -> str:
    """Of a picture or a mesh that was stored here."""
    return {b"\x89PNG": "image/png", b"glTF": "model/gltf-binary"}.get(content[:4], "image/jpeg")


def plain_colour(image: Image.Image) -> tuple[int, ...] | None:
    """The picture's one colour on white, if it has nothing else to show."""
    colours = on_white(image).getcolors(maxcolors=1)
    return colours[0][1] if colours else None  # type: ignore[return-value]


def _preview_size(image: Image.Image) -> tuple[int, int]:
    longest = max(image.size)
    scale = min(max(longest, PREVIEW_SIDES[0]), PREVIEW_SIDES[1]) / longest
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))
