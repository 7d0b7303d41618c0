"""Arrows that lead nowhere, and labels that do not fit their box."""

import statistics
from collections.abc import Iterator

import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import encloses
from toolchains.diagram import Block, Connector, Diagram, End
from toolchains.naming import Name
from toolchains.text import quoted
from toolchains.trace import Trace

# In ems.
_CLEAR = 0.6
"""From all ink, before a tip counts as lying in empty space."""
_SHORT = 1.2
"""More of a gap than the diagram's other arrows leave."""
_OVERHANG = 0.12
_SAME = 48  # levels, by which nearly all of a faithful copy is within its target


def dangling_arrows(figure: CheckedFigure) -> Iterator[Finding]:
    """Only where arrows usually join boxes. In a drawing or a chart they point at anything."""
    diagram = figure.diagram
    arrows = [each for each in diagram.connectors if any(end.is_pointed for end in each.ends)]
    gaps = [end.gap for each in arrows for end in each.ends if _box_at(end, diagram)]
    if not _is_diagram(diagram) or not gaps:
        return
    for arrow in arrows:
        for side, end in enumerate(arrow.ends):
            other, tip = arrow.ends[1 - side], Box(*arrow.route[-side] * 2).grown(diagram.em)
            if not _box_at(other, diagram):
                continue
            if box := _box_at(end, diagram):
                if end.gap < statistics.median_low(gaps) + _SHORT * diagram.em:
                    continue
                facts = Facts(Issue.SHORT, how=_called(box), where=_verb(end))
            elif end.is_loose and _is_adrift(figure, arrow, side):
                facts = Facts(Issue.DANGLING, where=_verb(end))
            else:
                continue
            name = Name(f"the {diagram.name_of(arrow)}")
            yield figure.finding(facts, [figure.elements[arrow.strokes[0]]], tip, name=name)


def overflowing_labels(figure: CheckedFigure) -> Iterator[Finding]:
    diagram = figure.diagram
    for block in diagram.blocks if _is_diagram(diagram) else ():
        box, body = Box(*block.box), figure.elements[block.body[0]]
        texts = [each for at in block.labels if (each := figure.elements[at]).kind == "text"]
        over = [
            each
            for each in texts
            if each.box[0] < box.centre[0] < each.box[2] and box.width > 2 * each.font_size
            if not encloses(box.grown(body.stroke_width / 2 + _OVERHANG * each.font_size), each.box)
        ]
        if over and block.is_frame and _shows(figure, block):
            place = Box.around([box, *(Box(*each.box) for each in over)])
            name = Name(f"the label {quoted(over[0].text)}")
            yield figure.finding(Facts(Issue.OVERFLOW), over, place, name=name)


def diagram_faults(render: Image.Image, trace: Trace, target: Image.Image) -> tuple[Finding, ...]:
    """Those that the target does not have as well."""
    if not (trace.diagram and trace.diagram.connectors):
        return ()
    figure, wanted = CheckedFigure(render, trace, None), target.convert("RGB").resize(render.size)

    def differs(finding: Finding) -> bool:
        theirs, ours = (np.asarray(e.crop(finding.box).reduce(2), int) for e in (wanted, render))
        return bool(np.percentile(np.abs(theirs - ours), 98) > _SAME)

    return tuple(filter(differs, [*dangling_arrows(figure), *overflowing_labels(figure)]))


def _is_diagram(diagram: Diagram) -> bool:
    """It has several boxes with words in them, and some line is attached to one."""
    ends = (end for each in diagram.connectors for end in each.ends if not end.gap > diagram.em)
    framed = sum(each.is_frame for each in diagram.blocks)
    return framed > 1 and any(_box_at(end, diagram) for end in ends)


def _box_at(end: End, diagram: Diagram) -> Block | None:
    block = None if end.is_loose or end.block is None else diagram.blocks[end.block]
    return block if block and block.labels else None


def _is_adrift(figure: CheckedFigure, arrow: Connector, side: int) -> bool:
    """Some loose ends are meant: a start mark, a labelled input, a way out of the picture."""
    end, em = arrow.ends[side], figure.diagram.em
    is_short = Box(*arrow.box).side < 5 * em
    is_meant = is_short and (arrow.labels or not end.is_pointed)
    is_inside = Box(0, 0, figure.width, figure.height).grown(-em).holds(arrow.route[-side])
    return end.gap > _CLEAR * em and is_inside and not is_meant


def _shows(figure: CheckedFigure, block: Block) -> bool:
    """A box with no border, in the colour of the page, is no limit to its words."""
    shapes = [figure.elements[at] for at in block.body]
    return any(each.stroke or each.fill not in (None, "#ffffff") for each in shapes)


def _called(block: Block) -> str:
    return quoted(block.label) if block.label else "its box"


def _verb(end: End) -> str:
    return "ends" if end.is_pointed else "starts"
