"""Text that only the target has."""

from typing import NamedTuple

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import WRONG_TEXT, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text import spelling
from paircoder.figures.findings.text.lettering import TextRun
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.trace import Axis, Role

KEY = 3.4  # ems from the left of a legend's frame to its entries
SURELY = 0.85
_MARKER_LIKE = set("0oO1lIixXvVA8TH" + spelling.STROKES)


class TextGroup(NamedTuple):
    """What texts have in common when their mismatches are one: the ticks of an axis, or a call."""

    axes: int | None
    role: Role = ""
    axis: Axis | None = None
    call: object = None


def is_text(scene: ComparedScene, run: TextRun) -> bool:
    has_role = bool(role_of(scene, run).role) and any(map(str.isalnum, run.reading.text))
    return has_role or is_wording(run, scene.em)


def is_wording(run: TextRun, em: float) -> bool:
    """A marker, or a row of them, can be read as a letter."""
    said = run.reading.text.replace(" ", "")
    letters = set(filter(str.isalnum, said)) - _MARKER_LIKE
    is_word = len(said) > 2 or (0.5 < run.extent.height / em < 2 and run.stands_alone)
    is_tall = run.extent.height > 1.2 * run.extent.width and said != "1"  # a marker is not
    is_number = (len(set(said)) > 1 or is_tall) and spelling.number(said) is not None
    is_credible = spelling.is_credible("", said)
    return (
        bool(letters or is_number) and is_word and is_credible and run.reading.confidence > SURELY
    )


def role_of(scene: ComparedScene, run: TextRun) -> TextGroup:
    """The axes that a text belongs to, and what it is to them, by where it stands."""
    box, em, every = run.box, scene.em, scene.of_kind("axes")
    if not every:
        return TextGroup(None)
    axes = min(every, key=lambda each: scene.box(each).gap(box.centre))
    frame, (x, y) = scene.box(axes), box.centre
    is_centred = np.abs(np.subtract(box.centre, frame.centre)) < em
    is_wordy = spelling.number(run.reading.text) is None
    if y < frame.top - 0.3 * em and not run.angle and (is_wordy or is_centred[0]):
        return TextGroup(axes, "title")
    if y > frame.bottom + 0.3 * em and frame.left - 2 * em < x < frame.right + em:
        if box.top < frame.bottom + 1.3 * em:
            return TextGroup(axes, "tick label", "x")
        return TextGroup(axes, "axis label", "x") if is_centred[0] else TextGroup(axes)
    gap = max(frame.left - box.right, box.left - frame.right)
    if gap > 0 and run.angle and is_centred[1]:
        return TextGroup(axes, "axis label", "y")
    return TextGroup(axes, "tick label", "y") if 0 < gap < 1.2 * em else TextGroup(axes)


def missing(scene: ComparedScene, cause: TextGroup, runs: list[TextRun]) -> Mismatch:
    runs = sorted(runs, key=lambda run: (round(run.box.top / scene.em), run.box.left))
    box = Box.around(run.box for run in runs)
    is_column = np.ptp([run.box.left for run in runs]) < 3 and box.height < 2 * scene.em * len(runs)
    if cause.role:
        issue = Issue.MISSING_TITLE if cause.role == "title" else Issue.MISSING_LABEL
    elif cause.axes is not None and len(runs) > 1 and is_column and all(map(_has_key, runs)):
        box, issue = with_key(box, scene.em), Issue.MISSING_LEGEND
        scene.explain(box, 3)
    else:
        issue = Issue.MISSING_TEXT
    read, where = tuple(run.reading.text for run in runs), place(box, scene.frame, everywhere="")
    facts = Facts(issue, wanted=read, axis=cause.axis, where=where * (not cause.role))
    return Mismatch(facts, box, WRONG_TEXT, cause.axes)


def with_key(entry: Box, em: float) -> Box:
    return entry._replace(left=entry.left - KEY * em).grown(0.7 * em)


def _has_key(run: TextRun) -> bool:
    lettering, (_, y) = run.lettering, run.box.centre
    key = Box(run.box.left - 2.4 * lettering.em, y - 3, run.box.left - lettering.em, y + 3)
    window = key.window(lettering.size)
    return bool(lettering.ink[window].max() > 30 or np.ptp(lettering.paper[window]) > 30)
