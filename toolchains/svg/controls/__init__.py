"""The controls of an SVG's elements."""

from collections.abc import Iterator

from toolchains.editing.control import Offer, Setting
from toolchains.svg.controls import words
from toolchains.svg.controls.editor import Editor
from toolchains.svg.controls.geometry import Geometry
from toolchains.svg.controls.paint import Paint
from toolchains.svg.drawing import Drawing
from toolchains.svg.walk import SHAPES
from toolchains.trace import Trace


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    rows, columns = trace.owner_map.shape
    drawing, drawn = Drawing(program, (columns, rows), "none"), trace.elements[index or 0]
    if index is None or not drawn.ordinal or drawn.ordinal >= len(drawing.elements):
        return Offer(list(_background(drawing)))
    node = drawing.node(drawing.elements[drawn.ordinal])
    if node.name in ("tspan", "textPath"):
        node = next((each for each in node.lineage() if each.name == "text"), node)
    if not drawing.tags[node.element].insert_at:
        return Offer()
    editor = Editor(drawing, node)
    geometry = Geometry(editor, drawn.box, max(rows, columns))
    moves = (each.style["transform"] for each in node.lineage() if "transform" in each.style)
    lines = {span.line_in(program) for span in map(drawing.span, moves) if span}
    move = geometry.move if geometry.movable else None
    return Offer(list(_settings(editor, geometry)), move, lines)


def _settings(editor: Editor, geometry: Geometry) -> Iterator[Setting]:
    drawing, node = editor.drawing, editor.node
    if node.name == "use" and (original := drawing.by_id.linked(node.element)) is not None:
        node = drawing.child(node, original)
    runs = words.runs(drawing, node.element) if node.name == "text" else []
    if runs and node is editor.node:
        node = drawing.node(words.holder(drawing, node.element, runs[0]))
    paint = Paint(editor if node is editor.node else Editor(drawing, node), geometry.extent)
    if runs:
        yield from words.wording(drawing.program, runs)
        yield from words.font(paint, geometry.extent)
    painted = list(paint.settings()) if runs or node.name in {*SHAPES} - {"image"} else []
    yield from (each for each in painted if each.control.kind != "choice")
    yield from geometry.settings()
    yield from Paint(editor, geometry.extent).opacity("opacity")
    yield from (each for each in painted if each.control.kind == "choice")


def _background(drawing: Drawing) -> Iterator[Setting]:
    if "background-color" in drawing.top.css:
        yield from Paint(Editor(drawing, drawing.top), 1).colours("Background", "background-color")
