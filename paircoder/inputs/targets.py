"""Reads the picture that a user wants drawn, whatever saved it."""

import contextlib
import io
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    ImageChops,
    ImageCms,
    ImageFilter,
    ImageOps,
    ImageStat,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from paircoder.inputs.parts import WHOLE, Part
from paircoder.records.pictures import plain_colour
from toolchains import InputError, Limits, Options, pdf, svg
from toolchains.base import Size
from toolchains.rasters import WHITE, on_ground, open_png

_READERS: dict[Callable[[io.BytesIO], Image.Image], tuple[str, ...]] = {
    PngImagePlugin.PngImageFile: (".png",),
    JpegImagePlugin.JpegImageFile: (".jpg", ".jpeg"),
    WebPImagePlugin.WebPImageFile: (".webp",),
    GifImagePlugin.GifImageFile: (".gif",),
    AvifImagePlugin.AvifImageFile: (".avif",),
    TiffImagePlugin.TiffImageFile: (".tif", ".tiff"),
    BmpImagePlugin.BmpImageFile: (".bmp",),
}
SUFFIXES = (*(suffix for suffixes in _READERS.values() for suffix in suffixes), ".svg", ".pdf")
LONGEST_SIDE = 4096
_LONGEST_SIDE_READ = 1_000_000  # each row and column costs memory, however few pixels it has
_VECTOR_SIZE = (1024, 1024)
_DARK = "#303030"
_LEAST_CLEAR = 0.1  # less is a screenshot's rounded corners
_AS_GOOD_AS_WHITE, _AS_GOOD_AS_DARK = 240, 104
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, struct.error)


@dataclass(frozen=True)
class LoadedTarget:
    image: Image.Image
    """RGBA, upright, in sRGB, and no larger than `LONGEST_SIDE`."""
    ground: str
    shrunk_by: float
    notes: tuple[str, ...]
    is_vector: bool


def read_target(name: str, content: bytes, limits: Limits, part: Part = WHOLE) -> LoadedTarget:
    notes: tuple[str, ...] = ()
    image = raster = read_raster(name, content, limits)
    if image is None:
        image, notes = rasterise(name, content, limits, part, _VECTOR_SIZE)
    longest = max(image.size)
    image = _as_displayed(image)
    ground = _ground_for(image)
    if plain_colour(on_ground(image, ground)) == (255, 255, 255):
        raise InputError(f"{name} is blank.")
    return LoadedTarget(image, ground, longest / max(image.size), notes, raster is None)


def read_raster(name: str, content: bytes, limits: Limits) -> Image.Image | None:
    """Its pixels, upright. None if it is in no raster format that is read."""
    limits.check_size(name, len(content), "picture")
    too_large = InputError(
        f"{name} is over the limit of {limits.picture_megapixels:g} megapixels. "
        "Use a smaller one, or raise picture_megapixels in the settings."
    )
    try:
        if (image := _open(content)) is None:
            return None
        if image.width * image.height > limits.picture_megapixels * 1e6:
            raise too_large
        if max(image.size) > _LONGEST_SIDE_READ:
            raise InputError(f"{name} is over the limit of {_LONGEST_SIDE_READ:,} pixels a side.")
        image.load()
    except Image.DecompressionBombError:  # Pillow's GIF reader keeps a limit of its own
        raise too_large from None
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or cut short ({error}).") from None
    # Browsers, too, show a picture as it is when its tags are unusable.
    with contextlib.suppress(*_DAMAGE):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _open(content: bytes) -> Image.Image | None:
    """Reads only the header. `Image.open` would apply Pillow's pixel limit in place of ours."""
    for reader in _READERS:
        with contextlib.suppress(*_DAMAGE):
            return reader(io.BytesIO(content))
    return None


def rasterise(
    name: str, content: bytes, limits: Limits, part: Part, size: Size
) -> tuple[Image.Image, tuple[str, ...]]:
    options = Options(size=size, limits=limits)
    if pdf.is_pdf(content):
        result = pdf.rasterise(content, options, part.page, part.crop)
    elif PurePath(name).suffix.lower() == ".svg" or b"<svg" in content[:4096]:
        result = svg.rasterise(content, options)
    else:
        raise InputError(
            f"{name} cannot be read as PNG, JPEG, WebP, GIF, AVIF, TIFF, BMP, SVG or PDF. "
            "A mesh must be STL, OBJ, GLB or STEP."
        )
    if result.errors:
        raise InputError(f"{name} cannot be drawn ({result.errors[0]})")
    image = open_png(result.artifacts["png"])
    return image, tuple(f"{name}: {each.message}" for each in result.diagnostics)


def _ground_for(image: Image.Image) -> str:
    """White, unless much of the outline would vanish on white, as a white logo's would."""
    sample = image.copy()
    sample.thumbnail(_VECTOR_SIZE, Image.Resampling.NEAREST, None)  # averaging would fade lines
    clear = sample.getchannel("A").point(lambda level: 255 * (level < 128))
    outline = ImageChops.subtract(clear.filter(ImageFilter.MaxFilter(3)), clear)
    if not outline.getbbox() or ImageStat.Stat(clear).mean[0] < 255 * _LEAST_CLEAR:
        return WHITE

    red, green, blue, _ = sample.split()
    dimmest = ImageChops.darker(ImageChops.darker(red, green), blue).histogram(outline)
    brightest = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram(outline)
    white, dark = sum(dimmest[_AS_GOOD_AS_WHITE:]), sum(brightest[:_AS_GOOD_AS_DARK])
    # Dark ink, such as a chart's labels beside its white grid, was meant for a light page.
    return _DARK if white > 0.1 * sum(dimmest) and dark < 0.05 * white else WHITE


def _as_displayed(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip, not scale
        image = image.point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):  # as a browser does
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)  # type: ignore[assignment]
    image = image.convert("RGBA")
    image.info.clear()  # strips a photo's place and time
    return image
