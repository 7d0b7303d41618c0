"""A legend that is extra, elsewhere or in another order."""

import numpy as np

from paircoder.figures.bitmap.texts import KEY
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts.pairs import TextLine
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Facts, Issue

ASTRAY = 0.18  # of the axes, and two ems


def with_key(entry: Box, em: float) -> Box:
    return entry._replace(left=entry.left - KEY * em).grown(0.75 * em)


def mismatch(scene: ChartScene, legend: int, entries: list[TextLine]) -> Mismatch | None:
    theirs = {each: Box(*each.found.box) for each in entries if each.found and each.is_alone}
    if not theirs:
        return None
    own = {each: each.places[0] for each in theirs}
    boxes = [Box.around(each.values()) for each in (own, theirs)]
    # A mark in the plot, or another text, may have been taken for an entry.
    move = np.median([np.subtract(theirs[e].centre, own[e].centre) for e in theirs], axis=0)
    both = with_key(Box.around(boxes), scene.em)
    if (np.abs(move) > ASTRAY * np.array(scene.placement(legend).frame.size) + 2 * scene.em).any():
        return Mismatch(Facts(Issue.MOVED, move=tuple(move)), both, PLAIN, legend)
    drawn, wanted = (_in_order(each, scene.em) for each in (own, theirs))
    if drawn != wanted and all(each.is_same and each.text[1:] for each in wanted):
        facts = Facts(Issue.LEGEND_ORDER, wanted=[each.text for each in wanted])
        return Mismatch(facts, both, PLAIN, legend)
    return None


def _in_order(boxes: dict[TextLine, Box], em: float) -> list[TextLine]:
    """Row by row."""
    lines, rows, last = sorted(boxes, key=lambda each: boxes[each].centre[1]), {}, -np.inf
    for line in lines:
        last = last if boxes[line].centre[1] - last < em / 2 else boxes[line].centre[1]
        rows[line] = last
    return sorted(lines, key=lambda each: (rows[each], boxes[each].left))


def has_own_key(scene: ChartScene, entry: TextLine) -> bool:
    """Whether the target has this entry's colour before these words."""
    label = scene.elements[entry.index].label
    keys = [each for each in scene.elements if each.role == "legend key" and each.label == label]
    if not (entry.found and keys):
        return False
    box = Box(*entry.found.box)
    key = scene.target[
        scene.window(box._replace(left=box.left - KEY * scene.em, right=box.left - 2))
    ]
    colours = filter(None, (each.fill or each.stroke for each in keys))
    return any(distance(key, unhexed(each)).min() < 25 for each in colours)
