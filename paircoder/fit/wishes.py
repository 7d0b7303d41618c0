"""What a comparison says that a chart's controls should be set to."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart import looks
from paircoder.figures.findings.chart.marks.looking import markers_of
from paircoder.figures.findings.chart.search import ChartComparison
from paircoder.figures.findings.chart.texts import ticks
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.sentences import Issue
from toolchains.editing.handle import Handle
from toolchains.grouping import grouped
from toolchains.traced_chart import shortest

_USUAL_DPI = (100, 150, 200, 300, 72, 120, 96)
_SAME_SIZE = 0.03
_OTHER_TYPE = 0.06
_SIZES = {Issue.WIDTH: "line-width", Issue.MARKER_SIZE: "marker-size", Issue.BAR_WIDTH: "bar-width"}


class Wish(NamedTuple):
    element: int
    key: str
    value: float | str


Handles = Callable[[int], Handle]


def figure_size(found: ChartComparison, handle: Handles) -> Iterator[Wish]:
    """The target's shape, at the size at which the type is as large as the target's."""
    scene, width = found.scene, handle(0).control("width-in-inches")
    if not width:
        return
    ratio = looks.type_ratio(found.texts) if len(found.texts) > 2 else 1
    dpi = scene.drawn.shape[1] / float(width.value) * (1 if abs(ratio - 1) < _SAME_SIZE else ratio)
    dpi = next((each for each in _USUAL_DPI if abs(dpi / each - 1) < _SAME_SIZE), dpi)
    for key, side in zip(("width-in-inches", "height-in-inches"), scene.size, strict=True):
        yield Wish(0, key, shortest(side / dpi, 0.7 / dpi))


def limits(found: ChartComparison, _: Handles) -> Iterator[Wish]:
    scene = found.scene
    for pair in (each for each in found.pairs if each.line and each.theirs.bounded):
        placement, own = scene.placements[pair.axes], pair.own
        if scene.elements[pair.axes].role == "colour bar" or own.scale == "date":
            continue
        ends = placement.lines[pair.way].inverse(np.array(placement.frame[pair.way :: 2]))
        ends = ends[:: 1 if own.ends[0] < own.ends[1] else -1]
        for word, end, old in zip(("from", "to"), ends, own.ends, strict=True):
            if abs(end - old) > 2 + pair.theirs.doubt:
                yield Wish(
                    pair.axes, f"{'xy'[pair.way]}-axis-{word}", ticks.limit_at(own, end, 1.5)
                )


def margins(found: ChartComparison, _: Handles) -> Iterator[Wish]:
    scene = found.scene
    panels = [e for at, e in scene.placements.items() if scene.elements[at].role == "panel"]
    if (
        not panels
        or not all(e.is_found for e in panels)
        or len(panels)
        < len(scene.of_kind("axes")) - sum(e.role == "twin axes" for e in scene.elements)
    ):
        return
    own, theirs = Box.around(e.box for e in panels), Box.around(e.frame for e in panels)
    for at, name in enumerate(("left", "top", "right", "bottom")):
        side, share = scene.size[at % 2], own[at] / scene.drawn.shape[1 - at % 2]
        # Without labels, other limits would pass for other margins.
        is_sure = all(each.is_labelled(at % 2) for each in panels)
        if is_sure and abs(theirs[at] - share * side) > 1:
            margin = theirs[at] / side if at < 2 else 1 - theirs[at] / side
            yield Wish(0, f"{name}-margin", shortest(margin, 0.6 / side))
    for way, key in enumerate(("gap-between-columns", "gap-between-rows")):
        spans = sorted({(round(e.box[way]), e.frame[way], e.frame[way + 2]) for e in panels})
        if spans[0][0] != spans[-1][0]:
            first, second = spans[0], next(each for each in spans if each[0] != spans[0][0])
            yield Wish(0, key, round((second[1] - first[2]) / (first[2] - first[1]), 2))


def type_sizes(found: ChartComparison, handle: Handles) -> Iterator[Wish]:
    elements = found.scene.elements
    zoom = found.scene.size[0] / found.scene.drawn.shape[1]
    kinds = grouped(
        found.texts,
        lambda e: (
            elements[e.index].role or elements[e.index].call,
            elements[e.index].axis,
            elements[e.index].parent,
        ),
    )
    for texts in kinds:
        ratio, size = looks.type_ratio(texts) / zoom, handle(texts[0].index).control("font-size")
        is_measured = sum(each.own.side for each in texts) > 4 * found.scene.em
        if size and is_measured and abs(ratio - 1) > _OTHER_TYPE:
            yield Wish(texts[0].index, size.key, round(2 * float(size.value) * ratio) / 2)


def sizes(found: ChartComparison, handle: Handles) -> Iterator[Wish]:
    """Of lines, markers and bars."""
    for each in found.mismatches:
        if (
            each.element is not None
            and (key := _SIZES.get(each.facts.issue))
            and (control := handle(each.element).control(key))
        ):
            # A scatter plot's sizes are areas.
            is_area = key == "marker-size" and not markers_of(found.scene, each.element - 1)
            value = float(control.value) * each.facts.ratio ** (1 + is_area)
            yield Wish(each.element, key, shortest(value, 0.05 * value))


def offered(found: ChartComparison, kind: str) -> Iterator[Mismatch]:
    """The single colours, or the single values, that the target has otherwise."""
    every = (part for each in found.mismatches for part in each.parts or [each])
    issues = (Issue.VALUE,) if kind == "value" else (Issue.COLOUR, Issue.BACKGROUND)
    return (each for each in every if each.facts.issue in issues)
