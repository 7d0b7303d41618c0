"""All that is wrong with the tick labels of one axis, as one fault."""

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.fault import PLAIN, WRONG_TEXT, Fault, series
from paircoder.figures.findings.text import spelling
from paircoder.figures.findings.text.labels import SURE, Label, Texts
from paircoder.figures.findings.text.lettering import Run

SLANTS = (0, 45, 90, 30, -45, 60, -30, 270)
MOST_TRIED = 3


def fault(
    texts: Texts, axes: int, role: str, own: list[Label], loose: list[Run], found: list[Fault]
) -> Fault:
    """`found` are the faults of single labels, and `loose` those that only the target has."""
    scene, way, frame = texts.scene, int(role[0] != "x"), texts.scene.box(axes)
    unread = [each for each in own if not each.settled]
    if len(found) == 1 == len(unread) and found[0].kind == "text" and not loose:
        return found[0]
    boxes = [scene.box(each.index) for each in own]
    boxes += [run.box for run in loose] + [each.box for each in found]
    box, index = Box.around(boxes), own[0].index if own else axes
    on_frame = Box(*np.clip(box, frame[:2] * 2, frame[2:] * 2).tolist())
    scene.explain(Box.around([box, on_frame]), 2)  # tick marks go with their labels
    drawn = _in_order([(each.centre, each.text) for each in own], way)
    read = [(each.centre + each.offset, _said(texts, each)) for each in own]
    wanted = _in_order(read + [(run.centre, run.reading.text) for run in loose], way)
    name = f"{role} labels{scene.names.of_axes(axes)}"
    if (
        not way
        and len(unread) > len(own) / 3
        and (slant := _slant(texts, own, box, frame)) is not None
    ):
        words = f"{name} are {_turned(own[0].angle)}; the target's are {_turned(slant)}"
        return Fault("position", words, box, PLAIN, index)
    if not drawn:
        words = f"the target has {name} that the render lacks: {series(wanted)}"
        return Fault("missing", words, box, WRONG_TEXT, index)
    if not wanted:
        return Fault("extra", f"the target has no {name}", box, WRONG_TEXT, index)
    if drawn == wanted:
        return Fault("position", f"{name} stand elsewhere than the target's", box, PLAIN, index)
    words = f"{name} read {series(drawn)}; the target has {series(wanted)}"
    return Fault("text", words, box, WRONG_TEXT, index)


def _turned(angle: float) -> str:
    return f"turned by about {angle:g}°" if angle else "level"


def _said(texts: Texts, label: Label) -> str:
    if label.settled or not label.found:
        return label.text * label.settled
    reading = texts.read(label.found)
    return reading.text if reading.confidence >= SURE else "?"


def _in_order(labels: list[tuple[np.ndarray, str]], way: int) -> list[str]:
    labels = sorted(labels, key=lambda each: each[0][way] * (-1) ** way)
    return [spelling.plain(text) for _, text in labels if text]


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
                if (
                    run.extent.width > run.extent.height
                    and spelling.skeleton(texts.read(run).text) in known
                ):
                    texts.scene.explain(Box.around(each.box for each in runs), 3)
                    return angle
    return None
