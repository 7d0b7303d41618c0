"""How much larger the target's text is than the render's."""

import math

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.findings.text.lettering import Lettering, axes_of

MOST_LABELS = 40
ROUGHLY, SAME = 0.22, 0.06
ZOOMS = (0.4, 2.5)


def zoom_of(texts: Texts, frames: dict[int, Box], likely: list[float]) -> float:
    """Estimated from letter heights, then word widths, and rounded to a `likely` zoom if near."""
    scene = texts.scene
    theirs = _letter_size(texts.target, list(frames.values()))
    own = _letter_size(texts.render, list(map(scene.box, frames)))
    rough = theirs / own if theirs and own else min(likely[1:])
    ratios: list[float] = []
    for label in texts.labels[:MOST_LABELS]:
        parent = scene.elements[label.index].parent
        if parent in frames and (run := texts.own(label)):
            there = run.box.carried(scene.box(parent), frames[parent], rough)
            move = axes_of(label.angle) @ np.subtract(there.centre, run.box.centre)
            extent, em = run.extent.moved(1, *move.tolist()), label.em * rough
            found = texts.target.run_at(extent, label.angle, em, texts.target.every)
            ratio = found.extent.width / run.extent.width if found else 0
            if abs(ratio / rough - 1) < ROUGHLY:
                ratios += [ratio] * math.ceil(min(run.extent.width / label.em, 6))
    measured = float(np.clip(np.median(ratios) if len(ratios) > 3 else rough, *ZOOMS))
    nearest = min(likely, key=lambda each: abs(each - measured))
    return nearest if abs(nearest / measured - 1) < SAME else measured


def _letter_size(lettering: Lettering, frames: list[Box]) -> float:
    """The height of letters outside the axes."""
    return lettering.letter_size(~np.any([lettering.inside(e.grown(3)) for e in frames], axis=0))
