"""Text that is cut off or collides, unless the target's does so too."""

from collections.abc import Callable
from itertools import chain, islice

import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.checks.collisions import collisions
from paircoder.figures.checks.edges import clipped
from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import correlation, grey, resized
from paircoder.figures.sentences import Facts, Issue
from toolchains.trace import Trace

MOST = 4
SAME = 0.8  # correlation of two crops
INK = 60  # levels


def mismatches(
    scene: ComparedScene, render: Image.Image, trace: Trace, there: Callable[[int], Box]
) -> list[Mismatch]:
    """`there` says where the target would have an element."""
    figure = CheckedFigure(render, trace, None)
    indices = {each.name: index for index, each in enumerate(trace.elements)}
    found = []
    for check in islice(chain(clipped(figure), collisions(figure)), MOST):
        index = indices[check.element or ""]
        own, issue = Box(*trace.elements[index].box), Issue[(check.issue or "").upper()]
        box = Box(*check.box).carried(own, there(index))
        if issue is Issue.CLIPPED:
            is_faithful = not figure.shows(trace.elements[index]) or _is_cut(
                scene, figure, own, box
            )
        else:
            is_faithful = _looks_same(
                scene, figure.pixels[Box(*check.box).window(render.size)], box
            )
        if not is_faithful:
            found.append(Mismatch(Facts(issue), box, PLAIN, index, text=check.text))
    return found


def _is_cut(scene: ComparedScene, figure: CheckedFigure, own: Box, box: Box) -> bool:
    """Whether the target has about as much ink on the same edge, at about that place."""
    size = figure.width, figure.height
    side = int(np.argmax(np.subtract(own, (0, 0, *size)) * (-1, -1, 1, 1)))

    def inked(picture: np.ndarray, window: tuple[slice, slice]) -> float:
        edge = -1 if side > 1 else 0
        levels = grey((picture[edge, window[1]] if side % 2 else picture[window[0], edge])[None])
        return float(np.sum(np.abs(levels - np.median(levels)) > INK) / max(picture.shape))

    theirs = inked(scene.target, scene.window(box, scene.em))
    return theirs >= 0.6 * inked(figure.pixels, own.grown(scene.em).window(size))


def _looks_same(scene: ComparedScene, crop: np.ndarray, box: Box) -> bool:
    around = grey(scene.target[scene.window(box, 2 * scene.em)])
    return correlation(around, resized(grey(crop), box.size), scene.em / 8) > SAME
