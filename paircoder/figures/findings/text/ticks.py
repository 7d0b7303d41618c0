"""All that is wrong with the tick labels of one axis, as one mismatch."""

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import PLAIN, WRONG_TEXT, Mismatch
from paircoder.figures.findings.text import spelling
from paircoder.figures.findings.text.labels import SURE, Label, Texts
from paircoder.figures.findings.text.lettering import TextRun
from paircoder.figures.sentences import Facts, Issue
from toolchains.trace import Axis

SLANTS = (0, 45, 90, 30, -45, 60, -30, 270)
MOST_TRIED = 3


def mismatch(
    texts: Texts,
    axes: int,
    axis: Axis | None,
    own: list[Label],
    left_over: list[TextRun],
    found: list[Mismatch],
) -> Mismatch:
    """`found` are the mismatches of single labels. Only the target has the `left_over` ones."""
    scene, way, frame = texts.scene, int(axis != "x"), texts.scene.box(axes)
    unread = [each for each in own if not each.matched]
    if len(found) == 1 == len(unread) and found[0].kind == "text" and not left_over:
        return found[0]
    boxes = [scene.box(each.index) for each in own]
    boxes += [run.box for run in left_over] + [each.box for each in found]
    box, index = Box.around(boxes), own[0].index if own else axes
    on_frame = Box(*np.clip(box, frame[:2] * 2, frame[2:] * 2).tolist())
    scene.explain(Box.around([box, on_frame]), 2)  # tick marks go with their labels
    drawn = _in_order([(each.centre, each.text) for each in own], way)
    read = [(each.centre + each.offset, _said(texts, each)) for each in own]
    wanted = _in_order(read + [(run.centre, run.reading.text) for run in left_over], way)
    may_slant = axis == "x" and len(unread) > len(own) / 3
    if may_slant and (slant := _slant(texts, own, box, frame)) is not None:
        return Mismatch(Facts(Issue.TICK_ANGLE, own[0].angle, slant, axis), box, PLAIN, index)
    if drawn and drawn == wanted:
        return Mismatch(Facts(Issue.TICKS_MOVED, axis=axis), box, PLAIN, index)
    if drawn and not wanted:
        return Mismatch(Facts(Issue.EXTRA_TICKS, axis=axis), box, WRONG_TEXT, index)
    issue = Issue.TICKS if drawn else Issue.MISSING_TICKS
    return Mismatch(Facts(issue, drawn, wanted, axis), box, WRONG_TEXT, index)


def _said(texts: Texts, label: Label) -> str:
    if label.matched or not label.found:
        return label.text * label.matched
    reading = texts.read(label.found)
    return reading.text if reading.confidence >= SURE else "?"


def _in_order(labels: list[tuple[np.ndarray, str]], way: int) -> tuple[str, ...]:
    labels = sorted(labels, key=lambda each: each[0][way] * (-1) ** way)
    return tuple(spelling.plain(text) for _, text in labels if text)


def _slant(texts: Texts, own: list[Label], box: Box, frame: Box) -> int | None:
    """The angle at which the target has these very labels, if it is another."""
    known = {spelling.skeleton(each.text) for each in own if len(each.text) > 2}
    longest = max(each.extent.width for each in own)
    band = Box(box.left - longest, frame.bottom + 3, box.right + longest, box.top + longest + 3)
    free = texts.target.inside(band)
    for angle in SLANTS if known else ():
        if abs(angle - own[0].angle) > 20:
            runs = sorted(texts.target.runs(free, free, angle), key=lambda run: -run.extent.width)
            for run in runs[:MOST_TRIED]:
                is_long = run.extent.width > run.extent.height
                if is_long and spelling.skeleton(texts.read(run).text) in known:
                    texts.scene.explain(Box.around(each.box for each in runs), 3)
                    return angle
    return None
