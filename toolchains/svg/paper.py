"""Inside a worker: gives an SVG the size at which it is exported. It is scaled as a whole."""

import math

from toolchains.base import Size
from toolchains.paper import Paper
from toolchains.svg import geometry
from toolchains.svg.document import Element, clip_content, new

_IN_PRINT = "data-millimetres"


def resize(root: Element, paper: Paper) -> Size:
    """Changes the tree, and returns its size in pixels."""
    across, down = geometry.size_of(root, (0, 0))
    if min(across, down) <= 0:
        raise ValueError("it has no size.")
    if not (box := geometry.view_box(root)):
        box = [0, 0, across, down]
        root.set("viewBox", " ".join(map(str, box)))
    shape = down / across
    width_mm, height_mm = paper.sheet.millimetres(shape)
    if not math.isclose(height_mm / width_mm, shape, rel_tol=0.005):
        _keep_shape(root, box, shape)
    size = paper.sheet.pixels(shape)
    # resvg would round a size in millimetres to whole pixels at 96 dpi, and miss by a few.
    root.set("width", str(size[0]))
    root.set("height", str(size[1]))
    root.set(_IN_PRINT, f"{width_mm:g} {height_mm:g}")
    return size


def in_millimetres(root: Element) -> tuple[float, float] | None:
    """Gives a resized tree its size in print, in place of that in pixels."""
    if _IN_PRINT not in root.attrib:
        return None
    width, height = map(float, root.attrib.pop(_IN_PRINT).split())
    root.set("width", f"{width:g}mm")
    root.set("height", f"{height:g}mm")
    return width, height


def _keep_shape(root: Element, box: list[float], shape: float) -> None:
    """Centres it on paper of another shape, where what lay beyond its edges must stay unseen."""
    width, height = max(box[2], box[3] / shape), max(box[3], box[2] * shape)
    x, y = box[0] - (width - box[2]) / 2, box[1] - (height - box[3]) / 2
    root.attrib.pop("preserveAspectRatio", "")
    clip = clip_content(root, "edge-of-the-drawing")
    new("rect", clip, x=x, y=y, width=width, height=height)
