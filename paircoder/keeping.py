"""Keeps a region of the target as a picture in the program, where no shapes could match it."""

import io

from PIL import Image

from paircoder.pointing import Spot
from paircoder.records.pictures import media_type, open_picture
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.editing.base import HoldsPictures
from toolchains.limits import MB
from toolchains.rasters import as_png, is_opaque
from toolchains.trace import Trace

_SMALLEST_SIDE = 4
_SHARE_OF_ROOM = 0.5  # of what the limit on a program leaves, once it is base64


def can_keep(spot: Spot | None, verifier: Verifier) -> bool:
    target = verifier.brief.target
    if not (spot and spot.on == "target" and target) or verifier.brief.borrows_look:
        return False
    left, top, right, bottom = spot.pixels(target.picture.width, target.picture.height)
    is_area = min(right - left, bottom - top) >= _SMALLEST_SIDE
    return is_area and isinstance(verifier.toolchain, HoldsPictures)


def with_region_kept(program: str, trace: Trace, spot: Spot, verifier: Verifier) -> str:
    toolchain, target = verifier.toolchain, verifier.brief.target
    if not (can_keep(spot, verifier) and target and isinstance(toolchain, HoldsPictures)):
        raise InputError("Drag a box on the target, around what is to be kept.")
    whole = open_picture(verifier.blobs, target.picture)
    region, (rows, columns) = spot.pixels(*whole.size), trace.owner_map.shape
    scales = (columns / whole.width, rows / whole.height) * 2
    left, top, right, bottom = (edge * scale for edge, scale in zip(region, scales, strict=True))
    room = _SHARE_OF_ROOM * (verifier.limits.program_mb * MB - len(program.encode()))
    content = _encoded(whole.crop(region), room)
    box = left, top, right, bottom
    return toolchain.with_picture(program, trace, box, content, media_type(content))


def _encoded(picture: Image.Image, room: float) -> bytes:
    """Exactly, unless it is a photograph or too large. It is shrunk only as a last resort."""
    while min(picture.size) >= _SMALLEST_SIDE:
        versions = [as_png(picture)]
        for quality in (92, 80) if is_opaque(picture) else ():
            picture.convert("RGB").save(
                file := io.BytesIO(), "JPEG", quality=quality, subsampling=0
            )
            versions.append(file.getvalue())
        is_photograph = versions[1:] and len(versions[0]) > 3 * len(versions[1])
        if fitting := [each for each in versions[bool(is_photograph) :] if len(each) <= room]:
            return fitting[0]
        picture = picture.resize((picture.width * 3 // 4, picture.height * 3 // 4))
    raise InputError("The program has no room left for a picture. Raise its limit in settings.")
