"""Text that the render's edge cuts off. It is checked apart, since a new layout hides it."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import PLAIN, Mismatch, as_one
from paircoder.figures.findings.text.labels import Label, Texts
from paircoder.figures.sentences import Facts, Issue

SIDES = "left", "top", "right", "bottom"
LEAST_LOSS = 0.1  # ems


def mismatches(
    first: Texts, final: Texts, page: Box, frame: Box, zoom: float
) -> Iterator[Mismatch]:
    """The `first` render lies at `page`, and the target at `frame`. `final` has been paired."""
    by_side: dict[int, list[Mismatch]] = {}
    paired = {_key(final, each): each for each in final.labels}
    for label in first.labels:
        overhang = np.subtract(first.scene.box(label.index), page) * (-1, -1, 1, 1)
        side, twin = int(overhang.argmax()), paired.get(_key(first, label))
        if overhang[side] < 1 or twin is None or not (own := first.own(label)):
            continue
        whole = twin.found or (final.own(twin) if twin.matched else None)
        if not whole or abs(own.box[side] - page[side]) > 1.5:
            continue
        lost = whole.box.size[side % 2] - zoom * own.box.size[side % 2]
        may_be_cut_too = abs(whole.box[side] - frame[side]) <= 0.5
        if lost > max(1.5, LEAST_LOSS * twin.em) * (1 + may_be_cut_too):
            mismatch = Mismatch(
                Facts(Issue.TEXT_CUT, where=SIDES[side]), whole.box, PLAIN, twin.index
            )
            by_side.setdefault(side, []).append(mismatch)
    return map(as_one, by_side.values())


def _key(texts: Texts, label: Label) -> tuple[str, str]:
    return texts.scene.elements[label.index].name, label.text
