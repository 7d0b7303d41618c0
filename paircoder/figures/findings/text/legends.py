"""A legend that has moved or grown takes its frame and its keys with it."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import PLAIN, WRONG_TEXT, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text import wording
from paircoder.figures.findings.text.labels import Label, Texts
from paircoder.figures.findings.text.lettering import TextRun
from paircoder.figures.findings.text.unmatched import SURELY, with_key
from paircoder.figures.sentences import Facts, Issue


def mismatches(
    texts: Texts, legend: int, entries: list[Label], left_over: list[TextRun]
) -> Iterator[Mismatch]:
    """Takes the text that belongs to the target's legend out of `left_over`."""
    scene, box = texts.scene, texts.scene.box(legend)
    placed = [each for each in entries if each.matched]
    if entries and not placed and not any(texts.read(e.found).confidence > SURELY for e in entries):
        scene.explain(box, 3)
        if any(wording.of_label(texts, each) for each in entries):
            yield Mismatch(Facts(Issue.EXTRA_LEGEND), box, WRONG_TEXT, legend)
        return
    move = np.median([_move(each) for each in placed] or [np.zeros(2)], axis=0)
    there = box.moved(1, *move.tolist())
    more = _take(scene, entries, left_over, there, move)
    found = [
        mismatch
        for each in entries
        if not each.matched and (mismatch := wording.of_label(texts, each))
    ]
    theirs = [each.found.box for each in entries if each.found] + [run.box for run in more]
    if found or more or np.abs(move).max() > 1.5 or any(map(wording.is_resized, entries)):
        scene.explain(box, 3)
        scene.explain(Box.around([there, *(with_key(each, scene.em) for each in theirs)]), 4)
    yield from found
    if more:
        facts = Facts(Issue.MISSING_ENTRIES, wanted=tuple(run.reading.text for run in more))
        yield Mismatch(facts, Box.around(run.box for run in more), WRONG_TEXT, legend)
    growth = max((abs(each.stretch - 1) * each.extent.width for each in entries), default=0)
    both = Box.around([box, there])
    if np.hypot(*move) > scene.em * (1 + 1.5 * (len(more) + len(found))) + 2 * growth:
        yield Mismatch(Facts(Issue.MOVED, move=tuple(move)), both, PLAIN, legend)
    elif not (found or more) and _is_rearranged(placed):
        placed.sort(key=lambda each: (each.centre + each.offset)[::-1].tolist())
        facts = Facts(Issue.LEGEND_ORDER, wanted=[each.text for each in placed])
        yield Mismatch(facts, both, PLAIN, legend)


def _start(box: Box) -> np.ndarray:
    return np.array([box.left, box.centre[1]])


def _move(entry: Label) -> np.ndarray:
    found, own = entry.found, entry.own
    return _start(found.box) - _start(own.box) if found and own else np.zeros(2)


def _is_beside(legend: Box, run: TextRun, em: float) -> bool:
    return legend.grown(1.2 * em).holds(_start(run.box).tolist()) and run.box.left > legend.left


def _take(
    scene: ComparedScene,
    entries: list[Label],
    left_over: list[TextRun],
    there: Box,
    move: np.ndarray,
) -> list[TextRun]:
    """Gives entries the text in their new places. Returns the entries that only the target has."""
    more: list[TextRun] = []
    while beside := [run for run in left_over if _is_beside(there, run, scene.em)]:
        there = Box.around([there, *(run.box for run in beside)])
        left_over[:] = [run for run in left_over if run not in beside]
        more += beside
    for entry in entries:
        if not entry.matched and not entry.found:
            start = _start(scene.box(entry.index)) + move
            near = (run for run in more if np.hypot(*(_start(run.box) - start)) < entry.em)
            entry.found = next(near, None)
            more = [run for run in more if run is not entry.found]
    return more


def _is_rearranged(entries: list[Label]) -> bool:
    """Larger type spreads them a little."""
    if len(entries) < 2:
        return False
    return bool(
        np.ptp([each.offset[1] for each in entries]) > (0.9 + 0.25 * len(entries)) * entries[0].em
    )
