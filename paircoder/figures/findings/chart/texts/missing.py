"""Text that only the target has."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts.pairs import TextLine
from paircoder.figures.findings.chart.texts.reading import SURE, similarity
from paircoder.figures.findings.mismatch import WRONG_TEXT, Mismatch
from paircoder.figures.pixels import correlation, grey, resized
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.chart import Text
from toolchains.grouping import grouped
from toolchains.trace import Axis

SAME = 0.85  # correlation of two crops


class _Role(NamedTuple):
    issue: Issue
    element: int
    axis: Axis | None = None


def is_wording(text: Text) -> bool:
    """A marker, or a row or a cluster of them, can be read as letters."""
    if text.exact:
        return any(map(str.isalnum, text.text))
    letters = {*filter(str.isalnum, text.text)} - spelling.MARKER_LIKE
    kinds = max(
        len(letters) + (len(text.text) > 2) * bool(letters),
        len({each for each in text.text if each.isdigit() or each == "%"}),
    )
    is_cluster = len(text.text) < 4 and min(Box(*text.box).size) > 1.2 * text.size
    return kinds > 1 and text.confidence > SURE and not is_cluster


def mismatches(scene: ChartScene, lines: list[TextLine], texts: list[Text]) -> Iterator[Mismatch]:
    spare = [each for each in texts if is_wording(each) and not _may_be_drawn(scene, lines, each)]
    for group in grouped(spare, lambda each: _role(scene, lines, each)):
        issue, element, axis = _role(scene, lines, group[0])
        group.sort(key=lambda each: (round(each.box[3] / scene.em), each.box[0]))
        box = Box.around(Box(*each.box) for each in group)
        where = place(box, scene.frame, everywhere="") * (issue is Issue.MISSING_TEXT)
        facts = Facts(issue, wanted=tuple(each.text for each in group), axis=axis, where=where)
        yield Mismatch(facts, box, WRONG_TEXT, element)


def _may_be_drawn(scene: ChartScene, lines: list[TextLine], text: Text) -> bool:
    """It may be a piece of one of the render's texts that was not found whole, or its marks."""
    word, box = spelling.loose(text.text), Box(*text.box)
    for line in (each for each in lines if not each.is_same):
        is_piece = word in spelling.loose(line.text) or similarity(word, line.text) > 0.6
        if line.gap(text) < (6 if is_piece else 0 if line.found else 2) * scene.em:
            return True
    marked = scene.is_of_kind("markers", "line")[scene.owners[scene.window(box)]]
    theirs = resized(grey(scene.target[scene.window(box)]), box.moved(1 / scene.zoom).size)
    own = grey(scene.drawn[scene.undone(box).grown(scene.em / 2).window(scene.drawn.shape[1::-1])])
    return not text.exact and bool(marked.mean() > 0.25 or correlation(own, theirs, 1) > SAME)


def _role(scene: ChartScene, lines: list[TextLine], text: Text) -> _Role:
    """What a text is to the chart, by where it stands."""
    box, em = Box(*text.box), scene.em
    axes = min(scene.placements, key=lambda each: scene.placements[each].frame.gap(box.centre))
    if role := _in_legend(scene, lines, box, axes):
        return role
    frame = scene.placements[axes].frame
    if frame.holds(box.centre):
        return _Role(Issue.MISSING_TEXT, axes)
    for axis in (e for panel in scene.described.panels for e in panel.axes if len(e.ticks) > 2):
        along = box.centre[not axis.is_horizontal]
        if any(each.label == text.text and abs(each.place - along) < em for each in axis.ticks):
            return _Role(Issue.MISSING_TICKS, axes, "x" if axis.is_horizontal else "y")
    is_centred = np.abs(np.subtract(box.centre, frame.centre)) < 2 * em
    if is_centred[0] and not text.angle:
        is_above = box.bottom < frame.top
        return (
            _Role(Issue.MISSING_TITLE, axes) if is_above else _Role(Issue.MISSING_LABEL, axes, "x")
        )
    if is_centred[1] and text.angle:
        return _Role(Issue.MISSING_LABEL, axes, "y")
    return _Role(Issue.MISSING_TEXT, axes)


def _in_legend(scene: ChartScene, lines: list[TextLine], box: Box, axes: int) -> _Role | None:
    for line in lines:
        if line.found and (entry := scene.elements[line.index]).role == "legend entry":
            other = Box(*line.found.box)
            if abs(other.left - box.left) < scene.em / 2 and other.gap(box[:2]) < 3 * scene.em:
                return _Role(Issue.MISSING_ENTRIES, entry.parent or 0)
    if not any(Box(*each.box).holds(box.centre) for each in scene.described.legends):
        return None
    own = scene.of_kind("legend")
    return _Role(Issue.MISSING_ENTRIES, own[0]) if own else _Role(Issue.MISSING_LEGEND, axes)
