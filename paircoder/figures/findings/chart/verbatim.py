"""A render in its target's own layout and type, whose pixels can check and add to the findings."""

from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.search import search
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.overlay import AlignedPair, draw
from paircoder.figures.pixels import distance, grow
from paircoder.figures.sentences import Facts, Issue

ROUNDING = 2  # levels


def checked(scene: ChartScene, found: list[Mismatch]) -> list[Mismatch]:
    """Drops what the pixels refute. If nothing is left, they are compared as a drawing's are."""
    if not (plain := _unstretched(scene)):
        return found
    differs = (cv2.absdiff(plain.target, plain.render).max(axis=2) > ROUNDING) & ~plain.explained
    kept = [each for each in found if differs[plain.window(each.box, scene.reach)].any()]
    if kept or not differs.any():
        return kept
    texts = Texts(plain)
    if not (scene.is_exact or texts.is_same_type):
        return []
    for index, each in enumerate(() if texts.is_same_type else plain.elements):
        if each.kind == "legend" or each.role == "text box":  # its size follows from the type
            plain.explain(plain.box(index), 2 * plain.em)
    spines = plain.of_kind("spine")  # a paler one would pass for a shorter one
    more = [each for each in search(texts) if each.element not in spines]
    return more or (list(_other_markers(scene, plain)) if scene.is_exact else [])


def _other_markers(scene: ChartScene, plain: ComparedScene) -> Iterator[Mismatch]:
    """Too crowded for their shape to be named, but they cover more or less than the target's."""
    for index in plain.most_changed(plain.of_kind("markers"), 1):
        own = plain.owned([index], 3)
        pixels = [own.having(grow(own.mask, 3)).of(each) for each in (plain.target, plain.render)]
        paper = scene.paper(index)
        theirs, drawn = (np.count_nonzero(distance(each, paper) > 60) for each in pixels)
        if abs(theirs - drawn) > max(10, 0.08 * drawn):
            yield Mismatch(Facts(Issue.OTHER_MARKERS), plain.box(index), PLAIN, index)


def _unstretched(scene: ChartScene) -> ComparedScene | None:
    """With its texts. None unless one shift by whole pixels lays all its axes on the target's."""
    moves = np.reshape([np.subtract(e.shown, e.box) for e in scene.placements.values()], (-1, 2))
    shift = np.median(moves, axis=0).round()
    if np.abs(moves - shift).max() > 2:
        return None
    page = Box(0, 0, *scene.drawn.shape[1::-1]).moved(1, *shift.tolist())
    paper = tuple(scene.target[0, 0].tolist())
    render = draw(Image.fromarray(scene.drawn), page, scene.frame, scene.size, paper)
    pair = AlignedPair(Image.fromarray(scene.target), render, scene.frame, (page,))
    return ComparedScene.of(pair, page, scene.trace)
