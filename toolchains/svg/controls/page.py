"""Changes to an SVG as a whole: a larger page, and a picture laid on top."""

import base64
import re

from toolchains.boxes import Box, around, extent
from toolchains.editing.control import Edits, plain, rounded
from toolchains.editing.spans import Span
from toolchains.svg import geometry
from toolchains.svg.controls.editor import Editor, drawing_of
from toolchains.svg.coordinates import NUMBER
from toolchains.svg.document import HREFS, KEPT
from toolchains.svg.drawing import Drawing
from toolchains.trace import Trace

_XLINK = HREFS[1][1:].partition("}")[0]
_STYLED_SIDE = re.compile(rf"(width|height)\s*:\s*({NUMBER.pattern})(?=px)")


def enlarged(drawing: Drawing, old: Box, new: Box) -> Edits:
    """From one box of the render to another, at the same scale."""
    top, editor = drawing.top, Editor(drawing, drawing.top)
    ratios = {"width": extent(new)[0] / extent(old)[0], "height": extent(new)[1] / extent(old)[1]}
    values = {"viewBox": " ".join(_frame(drawing, new))}
    for name, ratio in ratios.items():
        if (side := geometry.dimension(top.element.get(name))) and side[1] != "%":
            values[name] = plain(round(side[0] * ratio, 2)) + side[1]
    style = editor.tag.attributes.get("style", Span(0, 0))
    return editor.overriding(values) | {
        Span(*each.span(2)): plain(round(float(each[2]) * ratios[each[1]], 2))
        for each in _STYLED_SIDE.finditer(drawing.program, style.start, style.end)
    }


def with_picture(program: str, trace: Trace, box: Box, content: bytes, media_type: str) -> Edits:
    """Its data has a line of its own, which no later move has to touch."""
    drawing = drawing_of(program, trace)
    x, y, width, height = _frame(drawing, box)
    data = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    end = drawing.tags[drawing.top.element].end
    tag = (
        f'<image {KEPT}="true" x="{x}" y="{y}" width="{width}" height="{height}" '
        f'preserveAspectRatio="none"\n  xmlns:xlink="{_XLINK}" xlink:href="{data}"/>\n'
    )
    return {Span(end, end): "\n" * (program[end - 1] != "\n") + tag}


def _frame(drawing: Drawing, box: Box) -> list[str]:
    """The x, y, width and height of a box of the render, in the drawing's units."""
    own = around(drawing.top.matrix.inverse().transformPoints([box[:2], box[2:]]))
    return [plain(rounded(each, 0.05 / drawing.top.scale)) for each in (*own[:2], *extent(own))]
