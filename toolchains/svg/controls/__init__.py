"""The controls of an SVG's elements."""

from collections.abc import Iterator

from toolchains.editing.control import Offer, Setting
from toolchains.svg.controls import words
from toolchains.svg.controls.drawing import Drawing
from toolchains.svg.controls.geometry import Geometry
from toolchains.svg.controls.paint import Paint
from toolchains.svg.literals.elements import Element
from toolchains.trace import Trace

_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polygon", "polyline")


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    drawing, drawn = Drawing(program), trace.elements[index or 0]
    if index is None or not drawn.ordinal or drawn.ordinal >= len(drawing.elements):
        return Offer(_background(drawing))
    element = drawing.elements[drawn.ordinal]
    if element.tag in ("tspan", "textPath"):
        element = next((e for e in drawing.lineage(element) if e.tag == "text"), element)
    rows, columns = trace.owner_map.shape
    geometry = Geometry(drawing, element, drawn, (columns, rows))
    moves = (drawing.declared(each, "transform") for each in drawing.lineage(element))
    lines = {each.span.line_in(program) for each in moves if each}
    move = geometry.move if geometry.movable else None
    return Offer(_settings(drawing, element, geometry), move, lines)


def _settings(drawing: Drawing, element: Element, geometry: Geometry) -> Iterator[Setting]:
    lineage = drawing.lineage(element)
    if element.tag == "use" and (original := drawing.linked(element)):
        lineage = [original, *lineage]
    runs = words.runs(drawing, lineage[0]) if lineage[0].tag == "text" else []
    if runs and lineage[0] is element:
        lineage = drawing.lineage(words.holder(drawing, runs[0]))
    paint = Paint(drawing, lineage, geometry.extent)
    if runs:
        yield from words.wording(drawing, runs)
        yield from words.font(drawing, lineage, paint, geometry.extent)
    painted = list(paint.settings()) if runs or lineage[0].tag in _SHAPES else []
    yield from (each for each in painted if each.control.kind != "choice")
    yield from geometry.settings()
    yield from paint.opacity("opacity", drawing.declared(element, "opacity"), element)
    yield from (each for each in painted if each.control.kind == "choice")


def _background(drawing: Drawing) -> Iterator[Setting]:
    for name in ("background-color", "background"):
        if name in drawing.root.style:
            written = drawing.declared(drawing.root, name)
            yield from Paint(drawing, [drawing.root], 1).colours("Background", name, written)
