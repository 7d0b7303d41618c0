"""Regions of the target that are photographs, which no shapes can match."""

from collections.abc import Iterator

import cv2
import numpy as np

from paircoder.figures.findings.mismatch import PLAIN, Mismatch, weigh
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import clusters, grey, morph
from paircoder.figures.sentences import Facts, Issue, place

BLOCK = 8  # pixels
GRAIN = 2, 60  # levels of the Laplacian: more than a gradient has, and less than an edge
LEAST_SHARE = 0.01  # of the picture
FEWEST_SHADES = 40


def mismatches(scene: ComparedScene) -> Iterator[Mismatch]:
    """A photograph has grain all over and many shades. A drawing has them only along edges."""
    if min(scene.size) < 6 * BLOCK:
        return
    theirs, own = map(_grainy, (scene.target, scene.render))
    for patch in clusters(theirs, 0, 4):
        box = patch.box.moved(BLOCK)
        window = scene.window(box)
        is_large = patch.area * BLOCK**2 > LEAST_SHARE * scene.frame.area
        if not (is_large and patch.area > 0.6 * patch.box.area) or patch.of(own).mean() > 0.5:
            continue
        if np.mean(np.add(*scene.errors)[window] > 0) < 0.3:
            continue
        pixels = scene.target[window][::2, ::2].reshape(-1, 3) // 8
        counts = np.bincount(pixels.astype(int) @ (1024, 32, 1))
        if np.sum(counts > len(pixels) / 1000) >= FEWEST_SHADES > 100 * counts.max() / len(pixels):
            scene.explain(box, BLOCK + 2)
            facts = Facts(Issue.PHOTOGRAPH, where=place(box, scene.frame, "across the picture"))
            yield Mismatch(facts, box, weigh(box.area / scene.frame.area / 8, PLAIN))


def _grainy(picture: np.ndarray) -> np.ndarray:
    steps = cv2.convertScaleAbs(cv2.Laplacian(grey(picture), cv2.CV_16S))
    size = picture.shape[1] // BLOCK, picture.shape[0] // BLOCK
    shares = cv2.resize(cv2.inRange(steps, *GRAIN), size, interpolation=cv2.INTER_AREA)
    return morph(morph(shares > 0.4 * 255, cv2.MORPH_CLOSE, 3), cv2.MORPH_OPEN, 5)
