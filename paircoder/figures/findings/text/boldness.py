"""Bold for regular type, or regular for bold, which may be just as wide."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.bitmap.lettering import TextRun
from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import SLIGHT, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text.labels import Label
from paircoder.figures.pixels import grow
from paircoder.figures.sentences import Facts, Issue

BOLDER = 1.28  # times as much ink
OTHER_COLOUR = 1.35  # times as strong an ink
FEWEST_MARKS = 3


def mismatches(scene: ComparedScene, labels: list[Label]) -> Iterator[Mismatch]:
    """One typeface is darker than another, so a label must differ from the rest as well."""
    same = [each for each in labels if each.matched]
    ratios = [_more_ink(each) for each in same]
    groups: dict[tuple[object, bool], list[Label]] = {}
    for at, (label, ratio) in enumerate(zip(same, ratios, strict=True)):
        if not (label.own and len(label.own.marks) >= FEWEST_MARKS and len(same) > 1):
            continue
        beside = ratio / float(np.median(ratios[:at] + ratios[at + 1 :]))
        if min(ratio, beside) > BOLDER or max(ratio, beside) < 1 / BOLDER:
            groups.setdefault((scene.call(label.index), ratio > 1), []).append(label)
    for (_, is_bolder), group in groups.items():
        indices = list(dict.fromkeys(each.index for each in group))
        weights = ("regular", "bold") if is_bolder else ("bold", "regular")
        box = Box.around(map(scene.box, indices))
        yield Mismatch(Facts(Issue.WEIGHT, *weights), box, SLIGHT, indices[0], indices)


def _more_ink(label: Label) -> float:
    """How many times as much of its box the target's letters cover."""
    if not (label.found and label.own):
        return 1
    (theirs, their_peak), (own, peak) = _ink(label.found), _ink(label.own)
    return theirs / own if 1 / OTHER_COLOUR < their_peak / peak < OTHER_COLOUR else 1


def _ink(run: TextRun) -> tuple[float, float]:
    """Its mean and its strongest level. Blur and size change the mean very little."""
    patch = run.patch(2)
    levels = run.lettering.ink[patch.window][grow(patch.mask, 1)]
    return float(levels.sum()) / run.extent.area, float(levels.max())
