"""From the units in which an element is written to the render's pixels."""

from fontTools.misc.transform import Identity, Transform

from toolchains.svg.controls.drawing import Drawing
from toolchains.svg.coordinates import fitted, numbers, transform
from toolchains.svg.literals.elements import Element


def around(drawing: Drawing, element: Element, size: tuple[int, int]) -> Transform:
    """From the units of an element's parent."""
    matrix, window = Identity, (float(size[0]), float(size[1]))
    for ancestor in drawing.lineage(element)[:0:-1]:
        matrix = matrix.transform(own(drawing, ancestor))
        if ancestor.tag == "svg":
            inner, window = _viewport(drawing, ancestor, window)
            matrix = matrix.transform(inner)
    return matrix


def own(drawing: Drawing, element: Element) -> Transform:
    written = drawing.declared(element, "transform")
    return transform(written.text if written else "")


def _viewport(
    drawing: Drawing, svg: Element, window: tuple[float, float]
) -> tuple[Transform, tuple[float, float]]:
    def length(name: str, whole: float, default: float) -> float:
        written = drawing.attribute(svg, name)
        if written and written.length and written.length[1] == "%":
            return whole * written.length[0] / 100
        return (written and written.pixels) or default

    size = length("width", window[0], window[0]), length("height", window[1], window[1])
    box = numbers(drawing.text(svg, "viewBox"))
    box = box if len(box) == 4 and all(box[2:]) else [0, 0, *size]
    corner = length("x", window[0], 0), length("y", window[1], 0)
    if svg is drawing.root:
        corner, size = (0, 0), window
    inner = fitted(box, size, drawing.text(svg, "preserveAspectRatio"))
    return Identity.translate(*corner).transform(inner), (box[2], box[3])
