"""The controls of an SVG's elements."""

import itertools
from collections.abc import Iterator

from toolchains.boxes import Box, shifted
from toolchains.editing.arranging.plans import plan_for
from toolchains.editing.arranging.things import Things
from toolchains.editing.control import Edits, Offer, Setting
from toolchains.svg.controls import words
from toolchains.svg.controls.arranging import Arranger
from toolchains.svg.controls.editor import Editor, drawing_of
from toolchains.svg.controls.geometry import Geometry, of_block
from toolchains.svg.controls.paint import Paint
from toolchains.svg.drawing import Drawing
from toolchains.svg.walk import SHAPES
from toolchains.trace import Trace


def offer(program: str, trace: Trace, index: int | None) -> Offer:
    drawing, drawn = drawing_of(program, trace), trace.elements[index or 0]
    if index is None or not drawn.ordinal or drawn.ordinal >= len(drawing.elements):
        return Offer(list(_background(drawing)))
    node = drawing.node(drawing.elements[drawn.ordinal])
    if node.name in ("tspan", "textPath"):
        node = next((each for each in node.lineage() if each.name == "text"), node)
    if not drawing.tags[node.element].insert_at:
        return Offer()
    editor = Editor(drawing, node)
    geometry = Geometry(editor, drawn.box, max(trace.owner_map.shape))
    moves = (each.style["transform"] for each in node.lineage() if "transform" in each.style)
    lines = {span.line_in(program) for span in map(drawing.span, moves) if span}
    thing = Things(trace).by(index)

    def place(goal: Box) -> Edits:
        return Arranger(program, trace).edits(plan_for(trace, {thing: goal}))

    is_body = any(index in each.body for each in trace.diagram.blocks) if trace.diagram else False
    placing = geometry.settings(is_placed=not is_body)
    placing = itertools.chain(of_block(drawing.top, thing.box, place) if is_body else (), placing)
    settings = list(_settings(editor, geometry, placing))
    return Offer(settings, lambda dx, dy: place(shifted(thing.box, dx, dy)), lines)


def _settings(editor: Editor, geometry: Geometry, placing: Iterator[Setting]) -> Iterator[Setting]:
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
    yield from placing
    yield from Paint(editor, geometry.extent).opacity("opacity")
    yield from (each for each in painted if each.control.kind == "choice")


def _background(drawing: Drawing) -> Iterator[Setting]:
    if "background-color" in drawing.top.css:
        yield from Paint(Editor(drawing, drawing.top), 1).colours("Background", "background-color")
