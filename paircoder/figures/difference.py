"""The picture that shows where a render differs from its target."""

import numpy as np
from PIL import Image, ImageChops, ImageOps

from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.overlay import Colour, colour_distance
from paircoder.figures.score import NOISE

GHOST_GREY = "#c4c4cc"
HIGHLIGHT = "#e6007e"
HIGHLIGHT_GAIN = 3  # full strength at about a third of the range
FORGIVEN = 56  # of 255
EMPHASIS_SPREAD = 8  # pixels


def difference_view(
    scene: ComparedScene, render: Image.Image, mismatches: list[Mismatch], paper: Colour
) -> Image.Image:
    """The target as a pale ghost, with differences in magenta: dim where they are not findings."""
    target = Image.fromarray(scene.target)
    at_fault = np.zeros_like(scene.explained)
    for mismatch in mismatches:
        if mismatch.kind not in ("layout", "font"):
            at_fault[scene.window(mismatch.box, EMPHASIS_SPREAD)] = True
    emphasis = Image.fromarray(np.where(at_fault, 255, FORGIVEN).astype(np.uint8))
    ink = ImageChops.difference(target, Image.new("RGB", target.size, paper)).convert("L")
    view = ImageOps.colorize(ink, black="white", white=GHOST_GREY)
    error = colour_distance(target, render).point(lambda level: (level - NOISE) * HIGHLIGHT_GAIN)
    view.paste(HIGHLIGHT, mask=ImageChops.multiply(error, emphasis))
    return view
