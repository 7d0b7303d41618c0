"""Guesses the elements of a render that has no trace, from its patches of colour and its text."""

import cv2
import numpy as np

from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text.causes import is_wording
from paircoder.figures.findings.text.labels import SURE, Texts
from paircoder.figures.pixels import Patch, clusters, commonest, distance, grow, morph, shrink
from paircoder.figures.sentences import LONGEST_QUOTE, place
from toolchains.rasters import hexed
from toolchains.text import quoted
from toolchains.trace import Element, Kind

MOST_COLOURS = 14
MOST_PATCHES = 40  # of each colour
MOST_TEXTS = 24
SAME_COLOUR = 12


def guess(texts: Texts) -> None:
    """Fills in the elements and owners of their scene."""
    scene = texts.scene
    parts = sorted(_patches(scene), key=lambda each: -each[1].box.area)
    around = [colour for colour, patch in parts if patch.box.area > 0.8 * scene.frame.area]
    scene.elements.append(Element(kind="picture", name="the picture", box=scene.frame))
    scene.owners[:] = 0
    scene.elements.append(Element(kind="background", name="background", box=scene.frame))
    for colour, patch in parts:
        is_paper = any(distance(colour, paper) < SAME_COLOUR / 2 for paper in around)
        if is_paper and patch.area > scene.frame.area / 20:
            scene.owners[patch.window][grow(patch.mask, 1)] = 1
    for colour, patch in parts:
        if (patch.of(scene.owners) == 1).all():
            continue
        is_line = patch.box.side > 4 * scene.em and not shrink(patch.mask, 2 * scene.unit).any()
        where = place(patch.box, scene.frame, "across the picture")
        kind: Kind = "line" if is_line else "shape"
        name = f"the {kind} {where}"
        scene.owners[patch.window][grow(patch.mask, 1)] = len(scene.elements)
        scene.elements.append(Element(kind=kind, name=name, box=patch.box, fill=hexed(colour)))
    _read(scene, texts)


def _patches(scene: ComparedScene) -> list[tuple[np.ndarray, Patch]]:
    """Only colours that neighbouring pixels share count, which leaves out blended edges."""
    render, found = scene.render, []
    spread = morph(render, cv2.MORPH_GRADIENT, 2)
    left = np.ones(render.shape[:2], bool)
    flat = cv2.inRange(spread, (0, 0, 0), (3, 3, 3)) > 0
    for _ in range(MOST_COLOURS):
        voters = left & flat if np.count_nonzero(left & flat) > 20 else left
        if np.count_nonzero(voters) < 20:
            break
        colour = commonest(render[voters])
        slack = SAME_COLOUR / 2 if voters is not left else 4 * SAME_COLOUR
        mask = (cv2.inRange(render, colour - slack, colour + slack) > 0) & left
        found += [(colour, each) for each in clusters(mask, 1, MOST_PATCHES) if each.area > 8]
        left &= ~grow(mask, 1)
    return found


def _read(scene: ComparedScene, texts: Texts) -> None:
    """Only text whose pixels differ is read."""
    lettering = texts.render
    soft = (cv2.GaussianBlur(each.ink, (0, 0), 1) for each in (lettering, texts.target))
    seeds = lettering.share_in(grow(cv2.absdiff(*soft) > 30, 2)) > 0
    runs = list(lettering.runs(seeds, lettering.every))
    wrong = np.add(*scene.errors)
    runs.sort(key=lambda run: -wrong[scene.window(run.box)].max())
    for run in runs[:MOST_TEXTS]:
        reading = texts.read(run)
        if reading.confidence >= SURE and is_wording(run, scene.em):
            window, own = run.patch(1)
            scene.owners[window][grow(own, 1)] = len(scene.elements)
            scene.elements.append(
                Element(
                    kind="text",
                    name=f"text {quoted(reading.text, LONGEST_QUOTE)}",
                    box=run.box,
                    text=reading.text[:1000],
                    angle=run.angle,
                    font_size=max(scene.em, 1.15 * run.extent.height),
                )
            )
