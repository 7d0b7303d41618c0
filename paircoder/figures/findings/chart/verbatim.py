"""A render in its target's own layout and type, whose pixels can check and add to the findings."""

import cv2
import numpy as np
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.search import search
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.overlay import AlignedPair, draw
from paircoder.figures.sentences import Issue

ROUNDING = 2  # levels


def checked(scene: ChartScene, found: list[Mismatch]) -> list[Mismatch]:
    """Drops what the pixels refute. If nothing is left, they are compared as a drawing's are."""
    if not (plain := _unstretched(scene)):
        return found
    differs = (cv2.absdiff(plain.target, plain.render).max(axis=2) > ROUNDING) & ~plain.explained
    texts = Texts(plain)
    kept = [
        each
        for each in found
        if differs[plain.window(each.box, scene.reach)].any()
        and not _is_misread(scene, texts, each)
    ]
    if kept or scene.is_noisy or not differs.any():
        return kept
    if not (texts.is_same_type if texts.labels else scene.is_exact):
        return []
    spines = plain.of_kind("spine")  # a paler one would pass for a shorter one
    return [each for each in search(texts) if each.element not in spines]


def _is_misread(scene: ChartScene, texts: Texts, mismatch: Mismatch) -> bool:
    """Letters that seem to be missing were only not read, if the pixels are alike."""
    if mismatch.facts.issue is not Issue.TEXT or scene.is_exact or not texts.is_same_type:
        return False
    own = [each for each in texts.labels if each.index == mismatch.element]
    is_cut = len(str(mismatch.facts.wanted)) < len(str(mismatch.facts.present))
    return is_cut and all(map(texts.looks_same, own))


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
