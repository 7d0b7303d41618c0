"""Inside a worker: finds out which tag of an SVG drew each pixel."""

import math

from lxml import etree
from PIL import Image

from toolchains.boxes import Box, union
from toolchains.rasters import open_png
from toolchains.svg import document
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.diagram import diagram_of
from toolchains.svg.source import tags
from toolchains.svg.tracing.elements import identity, ink_boxes, lines, looks, shape
from toolchains.svg.tracing.parts import Part, Parts
from toolchains.svg.tracing.stencil import Render, Stencil
from toolchains.svg.walk import Walk
from toolchains.trace import MOST_PIXELS, Element, Trace
from toolchains.tracing import bounded, named, owners_png

_MOST_OUTLINE_CHARACTERS = 40_000


class Tracer:
    """Make it while the tree is as it was written."""

    def __init__(self, source: str | bytes, root: document.Element) -> None:
        self._source, self._root, self._written = source, root, list(root.iter(etree.Element))

    def trace(self, png: bytes, render: Render, styles: Styles) -> Trace | None:
        """Of the tree as it is now, which `render` made into `png`."""
        try:
            picture = open_png(png)
            fits = math.prod(picture.size) <= MOST_PIXELS
            return self._trace(picture, render, styles) if fits else None
        except BaseException:  # even a panic in resvg, or the time limit, costs only the trace
            return None

    def _trace(self, picture: Image.Image, render: Render, styles: Styles) -> Trace:
        size, places = picture.size, tags(self._source, self._written)
        walk = Walk(self._root, styles, size)
        parts = dict(enumerate(Parts(walk.top), 1))
        painted = {node: number for number, part in parts.items() for node in part.painters}
        stencil = Stencil(walk, painted)
        numbers = stencil.numbers(render, picture)
        boxes = ink_boxes(numbers)
        texts = [number for number, part in parts.items() if part.text]
        if any(number not in boxes or _meets_edge(boxes[number], size) for number in texts):
            _add_overhang(boxes, ink_boxes(stencil.texts_from_afar(render)), texts, size)
        corners = _add_outlines(boxes, parts)
        for number, part in reversed(parts.items()):
            if number in boxes and part.parent:
                boxes[part.parent] = union([boxes[number], boxes.get(part.parent, boxes[number])])

        every = [
            Element(
                box=bounded(boxes.get(number, (0, 0, 0, 0))),
                parent=part.parent and part.parent - 1,
                points=corners.get(number, ()),
                **identity(part),
                **(lines(part, places, walk.by_id) | looks(part) if number in boxes else {}),
            )
            for number, part in parts.items()
        ]
        visible = sorted(number - 1 for number in boxes)
        drawn = {
            index: (every[at], parts[at + 1].node)
            for index, at in enumerate(visible)
            if every[at].kind not in ("group", "background") and every[at].role != "crowd"
        }
        diagram = diagram_of(drawn, size)
        for block in diagram.blocks:  # a box is known by what is written on it
            if block.labels and not (body := every[visible[block.body[0]]]).label:
                every[visible[block.body[0]]] = body.model_copy(update={"label": block.label})
        shown = named(every, {*visible})
        owners = owners_png(numbers, shown, len(parts))
        return Trace(elements=tuple(shown.values()), owners=owners, diagram=diagram)


def _meets_edge(box: Box, size: tuple[int, int]) -> bool:
    """Or comes so near that the edge may fall between two of its words."""
    gap = min(box[2] - box[0], box[3] - box[1]) / 2
    return min(box[0], box[1], size[0] - box[2], size[1] - box[3]) <= gap


def _add_overhang(
    boxes: dict[int, Box], from_afar: dict[int, Box], texts: list[int], size: tuple[int, int]
) -> None:
    for number in set(texts) & set(from_afar):
        whole = bounded(2 * side - size[i % 2] / 2 for i, side in enumerate(from_afar[number]))
        if min(whole[0], whole[1], size[0] - whole[2], size[1] - whole[3]) < -1:
            boxes[number] = union([whole, boxes.get(number, whole)])


def _add_outlines(
    boxes: dict[int, Box], parts: dict[int, Part]
) -> dict[int, tuple[tuple[float, float], ...]]:
    """Extends boxes over what other shapes hide, while that is quick, and returns corners."""
    corners, budget = {}, _MOST_OUTLINE_CHARACTERS
    for number, part in parts.items():
        node = part.node
        effort = 100 + len(node.element.get("d") or node.element.get("points") or "")
        if part.kind in ("shape", "line", "picture") and not part.is_crowd and effort <= budget:
            budget -= effort
            box, corners[number] = shape(node)
            if box and not node.is_clipped and looks(part)["opacity"]:
                boxes[number] = union([box, boxes.get(number, box)])
    return corners
