"""Inside a worker: resvg draws a mended tree."""

import resvg_py
from lxml import etree
from PIL import Image

from toolchains.base import Size
from toolchains.print_layout import fonts
from toolchains.rasters import open_png
from toolchains.svg.browser.mending import mend
from toolchains.svg.document import Element, parse


def png(root: Element, size: Size | None = None) -> bytes:
    width, height = size or (None, None)
    sans, serif = fonts.generic()["sans-serif"], fonts.generic()["serif"]
    source = etree.tostring(root, encoding="unicode")
    return resvg_py.svg_to_bytes(
        svg_string=source,
        width=width,
        height=height,
        dpi=96,
        # For a letter that its font lacks, resvg takes the first of these files that has it.
        skip_system_fonts=True,
        font_files=fonts.files_in_order() if "text" in source or "image/svg" in source else [],
        # resvg drops text silently unless each generic family names a font that it has.
        font_family=serif,
        serif_family=serif,
        sans_serif_family=sans,
        cursive_family=sans,
        fantasy_family=sans,
        monospace_family=fonts.MONO,
    )


def picture(file: bytes, size: Size) -> Image.Image:
    """Of a file that has a `viewBox`, stretched to exactly this size."""
    root = parse(file)
    mend(root)
    root.attrib.update({"width": str(size[0]), "height": str(size[1])})
    root.set("preserveAspectRatio", "none")
    return open_png(png(root)).convert("RGBA")
