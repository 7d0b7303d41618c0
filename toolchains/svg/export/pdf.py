"""PDF through svg2pdf, which is built on resvg's own parser and keeps text live."""

import functools
import os
import sys
from pathlib import Path
from unittest.mock import patch

from lxml import etree

from toolchains.print_layout import fonts
from toolchains.svg.export.page import ConversionError, Page


def write(page: Page) -> bytes:
    import vl_convert

    _share_fonts()
    try:
        return vl_convert.svg_to_pdf(page.source())
    except RuntimeError as error:
        raise ConversionError(error) from error


@functools.cache
def _share_fonts() -> None:
    """Those of the preview, in its order, since the first that has a letter stands in for it."""
    import vl_convert

    files = [Path(each) for each in fonts.files_in_order()]
    if sys.platform != "linux":  # elsewhere, the system's own fonts come first whatever is asked
        for folder in dict.fromkeys(each.parent for each in files):
            vl_convert.register_font_directory(str(folder))
        return
    settings = etree.Element("fontconfig")
    for number, file in enumerate(files):
        folder = Path(f"fonts/{number}").resolve()
        folder.mkdir(parents=True)
        (folder / file.name).symlink_to(file)
        etree.SubElement(settings, "dir").text = str(folder)
    Path("fonts.conf").write_bytes(etree.tostring(settings))
    with patch.dict(os.environ, FONTCONFIG_FILE=str(Path("fonts.conf").resolve())):
        vl_convert.svg_to_pdf('<svg xmlns="http://www.w3.org/2000/svg"/>')  # reads it, for good
