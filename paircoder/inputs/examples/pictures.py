"""The pictures that examples name, as PNG with the same pixels."""

from collections.abc import Callable
from typing import Any

from toolchains import InputError, Limits
from toolchains.rasters import as_png

Pictures = Callable[[str], bytes | None]
"""The bytes of the picture that an example names, or None."""

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


def picture_in(args: tuple[Any, ...], pictures: Pictures | None, limits: Limits) -> bytes | None:
    found = [png for argument in args if (png := _load(argument, pictures, limits))]
    if found and len(args) > 1:
        raise InputError("a picture must be the only argument of its example.")
    return found[0] if found else None


def _load(argument: Any, pictures: Pictures | None, limits: Limits) -> bytes | None:
    required = isinstance(argument, dict) and argument.keys() == {"image_path"}
    name = argument["image_path"] if required else argument
    if not required and not names_picture(name):
        return None
    content = pictures(name) if pictures and isinstance(name, str) else None
    if content is None and required:
        raise InputError(f'the picture "{name}" is missing. Add it with the examples.')
    return None if content is None else _as_png(name, content, limits)


def names_picture(value: Any) -> bool:
    return isinstance(value, str) and value.lower().endswith(_SUFFIXES)


def _as_png(name: str, content: bytes, limits: Limits) -> bytes:
    # Not `read_target`, which shrinks a picture, converts its colours and refuses a blank one.
    from paircoder.inputs.targets import read_raster

    if (image := read_raster(name, content, limits)) is None:
        raise InputError(f"{name} cannot be read as PNG, JPEG, WebP or GIF.")
    # Saved again, to strip metadata such as a photo's place and time.
    image.info = {key: value for key, value in image.info.items() if key == "transparency"}
    return as_png(image if image.mode in _PNG_MODES else image.convert("RGB"))
