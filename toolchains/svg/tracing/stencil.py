"""A copy of an SVG in which each part is painted in a flat colour that encodes its number."""

import copy
from collections.abc import Callable

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from PIL import Image

from toolchains.rasters import open_png
from toolchains.svg.document import HREFS, NAMESPACE, Element, elements, new
from toolchains.svg.walk import SHAPES, Node, Walk

Render = Callable[[Element], bytes]

# Numbers are scattered over all colours, so that a blend of two is almost never a third.
_SCATTER = 0x9E3779
_GATHER = pow(_SCATTER, -1, 1 << 24)
_THINNEST_PIXELS = 1.5
_FLAT = (
    "opacity:1;fill-opacity:1;stroke-opacity:1;filter:none;mix-blend-mode:normal;"
    "shape-rendering:crispEdges;text-rendering:optimizeSpeed"
)
_ALL_OR_NOTHING = (
    f'<filter xmlns="{NAMESPACE}" id="traced-mask" color-interpolation-filters="sRGB">'
    '<feColorMatrix type="saturate" values="0"/><feComponentTransfer>'
    + "".join(f'<feFunc{band} type="discrete" tableValues="0{" 1" * 9}"/>' for band in "RGBA")
    + "</feComponentTransfer></filter>"
)


class Stencil:
    def __init__(self, walk: Walk, numbers: dict[Node, int]) -> None:
        """`numbers` has each node that paints."""
        self._walk, self._numbers = walk, numbers
        self._count = max(numbers.values(), default=0)
        self._used = new("defs")
        self._root = self._copy(walk.top)
        self._root.append(self._used)
        self._flatten_markers()
        self._harden_masks()

    def numbers(self, render: Render, picture: Image.Image) -> NDArray[np.uint16]:
        """The number of the topmost part at each pixel, or 0."""
        return self._read(render(self._root), np.asarray(picture.getchannel("A")) > 0)

    def texts_from_afar(self, render: Render) -> NDArray[np.uint16]:
        """The same for texts alone, at half the scale, with as much margin all round. Call last."""
        for shape in elements(self._root, *SHAPES):
            if "crispEdges" in shape.get("style", ""):
                _restyle(shape, "visibility:hidden")
        width, height = self._walk.size
        size = {"width": str(width), "height": str(height)}
        view = f"{-width / 2} {-height / 2} {2 * width} {2 * height}"
        page = new("svg", width=width, height=height, viewBox=view)
        page.append(self._root)
        self._root.attrib.update(size | {"x": "0", "y": "0"})
        _restyle(self._root, "overflow:visible")
        return self._read(render(page))

    def _copy(self, node: Node) -> Element:
        twin = copy.deepcopy(node.element)
        twins = dict(zip(node.element.iter(), twin.iter(), strict=True))
        waiting = [node]
        for each in waiting:
            self._paint(each, twins[each.element])
            if each.name != "use":
                waiting += each.children
            elif each.children:  # each use gets its own copy, to be painted in its own colours
                used = self._copy(each.children[0])
                used.set("id", f"traced-{id(each)}")
                self._used.append(used)
                twins[each.element].attrib.update(dict.fromkeys(HREFS, f"#traced-{id(each)}"))
        return twin

    def _paint(self, node: Node, twin: Element) -> None:
        if not (number := self._numbers.get(node)):
            return _restyle(twin, _FLAT + ";fill:none;stroke:none" * (not node.opacity))
        colour = "#" + (number * _SCATTER % (1 << 24)).to_bytes(3, "little").hex()
        if node is self._walk.top:
            return _restyle(twin, f"{_FLAT};background-color:{colour}")
        is_filled, is_stroked = (node.paint(name)[1] > 0 for name in ("fill", "stroke"))
        width = node.stroke_width * is_stroked
        pixel = 1 / (node.scale or 1)
        if node.name == "image":
            twin.tag, is_filled, width = f"{{{NAMESPACE}}}rect", True, 0
        elif width:  # without anti-aliasing, a hairline falls between the pixels
            width = max(width, _THINNEST_PIXELS * pixel)
        elif node.name not in SHAPES and is_filled:  # and so do the strokes of small letters
            width = pixel / 2
        fill, stroke = colour if is_filled else "none", colour if width else "none"
        return _restyle(twin, f"{_FLAT};fill:{fill};stroke:{stroke};stroke-width:{width}")

    def _flatten_markers(self) -> None:
        for marker in elements(self._root, "marker"):
            for shape in elements(marker, *SHAPES):
                is_hollow = shape.get("fill", marker.get("fill")) == "none"
                _restyle(shape, f"{_FLAT};{'stroke' if is_hollow else 'fill'}:context-stroke")

    def _harden_masks(self) -> None:
        if masks := elements(self._root, "mask"):
            self._used.append(etree.fromstring(_ALL_OR_NOTHING))
        for mask in masks:
            group = new("g", filter="url(#traced-mask)")
            group.extend(list(mask))
            mask.append(group)

    def _read(self, png: bytes, inked: NDArray[np.bool_] | bool = False) -> NDArray[np.uint16]:
        colours = np.asarray(open_png(png)).view("<u4")[..., 0]
        numbers: NDArray[np.uint32] = colours * np.uint32(_GATHER) & np.uint32(0xFFFFFF)
        # The edge of a clip is anti-aliased whatever we ask, and a crisp edge stops short of a
        # smooth one. A neighbour settles those pixels.
        blended = np.flatnonzero((numbers > self._count) | (inked & (numbers == 0)))
        numbers.flat[blended] = 0
        steps = (-1, 1, -numbers.shape[1], numbers.shape[1])
        numbers.flat[blended] = np.max([numbers.take(blended + s, mode="clip") for s in steps], 0)
        return numbers.astype(np.uint16)


def _restyle(element: Element, style: str) -> None:
    before = element.get("style", "")
    element.set("style", f"{before};{style}" if before else style)
