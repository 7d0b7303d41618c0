"""A size in print, and the arithmetic that every format shares."""

import struct
import zlib
from typing import NamedTuple

MM_IN_AN_INCH = 25.4
POINTS_IN_A_MM = 72 / MM_IN_AN_INCH
SMALLEST_TYPE_PT = 5
MOST_MEGAPIXELS = 100
PREVIEW_PIXELS = 1400

_PNG_HEADER_BYTES = 33


class PaperSheet(NamedTuple):
    width_mm: float
    height_mm: float | None = None
    dpi: float = 300
    type_pt: float | None = None

    @property
    def usual_type_pt(self) -> int:
        """7 pt in a column, 8 pt across a page and 16 pt on a slide."""
        return max(7, int(self.width_mm / 21))

    @property
    def preview_dpi(self) -> float:
        return PREVIEW_PIXELS * MM_IN_AN_INCH / max(self.width_mm, self.height_mm or 0)

    def millimetres(self, shape: float) -> tuple[float, float]:
        """For a figure whose height is `shape` times its width."""
        return self.width_mm, self.height_mm or self.width_mm * shape

    def pixels(self, shape: float) -> tuple[int, int]:
        sides = (side / MM_IN_AN_INCH * self.dpi for side in self.millimetres(shape))
        width, height = (max(1, round(side)) for side in sides)
        if width * height > MOST_MEGAPIXELS * 1e6:
            raise ValueError(
                f"{width:,} × {height:,} pixels is over the limit of {MOST_MEGAPIXELS} megapixels. "
                "Lower the resolution."
            )
        return width, height


def with_dpi(png: bytes, dpi: float) -> bytes:
    """States the resolution, without decoding the picture."""
    in_a_metre = round(dpi / MM_IN_AN_INCH * 1000)
    body = b"pHYs" + struct.pack(">IIB", in_a_metre, in_a_metre, 1)
    chunk = struct.pack(">I", 9) + body + struct.pack(">I", zlib.crc32(body))
    start = png.find(chunk[:8], 0, png.find(b"IDAT"))
    if start < 0:
        return png[:_PNG_HEADER_BYTES] + chunk + png[_PNG_HEADER_BYTES:]
    return png[:start] + chunk + png[start + len(chunk) :]
