"""A drawing on a page that is measured in points."""

import copy

from lxml import etree
from PIL import Image

from toolchains.print_layout import proofing
from toolchains.print_layout.sheet import POINTS_IN_A_MM
from toolchains.svg import geometry, painting
from toolchains.svg.document import Element, new, own

Pixels = tuple[int, int, int, int]

_DPI, _SHORTEST, _LONGEST = 600, 2048, 4096


class ConversionError(Exception):
    """A converter gave up on the drawing. Neither svg2pdf nor CairoSVG has an error of its own."""


class Page:
    """An outer SVG, in which pictures can be placed whatever the drawing's own coordinates."""

    def __init__(self, root: Element, millimetres: tuple[float, float] | None) -> None:
        box = (geometry.view_box(root) or [0, 0, 100, 100])[2:]
        width, height = (
            geometry.length(root.get(side), otherwise=usual)
            for side, usual in zip(("width", "height"), box, strict=True)
        )
        scale = millimetres[0] * POINTS_IN_A_MM / width if millimetres else 72 / 96
        self.width, self.height = width * scale, height * scale
        self.root = new("svg", width=self.width, height=self.height)
        self.root.set("viewBox", f"0 0 {self.width} {self.height}")
        group = new("g", self.root, transform=f"scale({scale})")
        if ground := own(root, "background-color"):
            new("rect", group, width=width, height=height, fill=ground)
        root.attrib.update({"x": "0", "y": "0", "width": str(width), "height": str(height)})
        group.append(root)

    @property
    def pixels(self) -> tuple[int, int]:
        """How fine the pictures on it are."""
        longest = max(self.width, self.height)
        scale = min(max(longest / 72 * _DPI, _SHORTEST), _LONGEST) / longest
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))

    def copy(self) -> "Page":
        twin = copy.copy(self)
        twin.root = copy.deepcopy(self.root)
        return twin

    def clear(self) -> None:
        del self.root[:]

    def source(self) -> str:
        return etree.tostring(self.root, encoding="unicode")

    def in_points(self, box: Pixels) -> tuple[float, float, float, float]:
        """Its corner and its size."""
        across, down = self.width / self.pixels[0], self.height / self.pixels[1]
        left, top, right, bottom = box
        return left * across, top * down, (right - left) * across, (bottom - top) * down

    def picture(self, box: Pixels, reduction: int = 1) -> Image.Image:
        written = dict(self.root.attrib)
        self.root.attrib.update(
            {
                "width": str(max(1, (box[2] - box[0]) // reduction)),
                "height": str(max(1, (box[3] - box[1]) // reduction)),
                "viewBox": " ".join(map(str, self.in_points(box))),
                "preserveAspectRatio": "none",
            }
        )
        drawn = proofing.opened(painting.png(self.root))
        self.root.attrib.update(written)
        return drawn
