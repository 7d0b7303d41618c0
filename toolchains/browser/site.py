"""What the browser is served: a few files, at an address that exists nowhere else."""

import base64
import binascii
import contextlib
import io
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, urljoin, urlsplit

from PIL import Image

from toolchains.base import Files
from toolchains.project import neighbour, own_folder
from toolchains.rasters import as_png

HOME = "http://page.localhost/"  # a secure context, from which no file: address can be opened
INDEX = "index.html"

_RASTERS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF")
# Any data: address, and the commonest rasters also as bare Base64, by how they begin.
_ENCODED = re.compile(rb"(?:iVBORw0KGgo|/9j/|R0lGOD|UklGR|(?<=base64,))[\w+/=\r\n]{40,}")


def page_address() -> str:
    """The page lies as deep as its program does in a project, so that `../` leads somewhere."""
    return urljoin(HOME, f"{quote(own_folder())}/")


@dataclass(frozen=True)
class Website:
    files: Files
    program: str
    program_line: Callable[[str, int, int], int | None]
    """From a served file's name, and a line and column in it that count from 0."""

    def content(self, name: str) -> bytes | None:
        return self.files[name] if name in self.files else neighbour(name)

    def name_of(self, url: str) -> str | None:
        """The file that an address stands for, whether or not there is one. None if elsewhere."""
        if not url.startswith(HOME):
            return None
        name = posixpath.relpath(unquote(urlsplit(url).path), f"/{own_folder()}")
        return INDEX if name == "." else name

    def line_with(self, text: str) -> int | None:
        found = re.search(rf"(?<![\w<]){re.escape(text)}(?!\w)", self.program)
        return self.program.count("\n", 0, found.start()) + 1 if found else None

    def without_rasters(self) -> "Website | None":
        """The same site with each raster made transparent, if it has any."""
        cleared = {name: _cleared(content) for name, content in self.files.items()}
        return replace(self, files=cleared) if cleared != self.files else None


def _cleared(content: bytes) -> bytes:
    """A raster keeps its size, so the layout stays. Another file, such as an SVG, may hold one."""
    try:
        size = Image.open(io.BytesIO(content), formats=_RASTERS).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return _ENCODED.sub(_cleared_in_place, content)
    return as_png(Image.new("1", size), transparency=0)


def _cleared_in_place(encoded: re.Match[bytes]) -> bytes:
    with contextlib.suppress(binascii.Error):
        content = base64.b64decode(encoded[0] + b"==")
        if (cleared := _cleared(content)) != content:
            return base64.b64encode(cleared)
    return encoded[0]
