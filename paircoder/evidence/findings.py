"""Find the regions where two aligned pictures clearly differ, and put each into words."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from paircoder.evidence.align import Box, Overlay, colour_distance
from paircoder.evidence.finding import Finding
from paircoder.evidence.score import INKED, Features, Map, Measurement, agreement, length

Mask = NDArray[np.bool_]

MAX_FINDINGS = 6
CLEAR_ERROR = 4  # levels, on top of what the error already allows for noise
GAP = 0.012  # of the longer side: differences within twice this are one region
# The summed error that makes a finding. A speck matters in a sparse chart, not in a full picture.
MIN_MASS = 60
MASS_PER_PIXEL = 0.0015
MASS_PER_INK = 0.03
AROUND = 5  # pixels: the filter that widens a region to take in its outline
BINS = 8  # for each channel, when colours are put to the vote
MOSTLY = 0.75
LOPSIDED = 2.5  # one picture has this many times the other's outline
SAME_OUTLINE = 0.6
WHOLE = 0.75  # of both sides: a region this large has no one place

PLACES = (
    ("top left", "top", "top right"),
    ("left", "centre", "right"),
    ("bottom left", "bottom", "bottom right"),
)
WORDING = {
    "missing": "the target has something in {target} that the render lacks",
    "extra": "the render has something in {render} that the target lacks",
    "colour": "the colour is {render}; the target has {target}",
    "background": "the background is {render}; the target has {target}",
    "shape": "a shape differs from the target's in outline or position",
}


def find(measured: Measurement, detail: Overlay, size: tuple[int, int]) -> tuple[Finding, ...]:
    """The largest differences. `detail` supplies exact colours; `size` is the target's."""
    findings = []
    for region in _regions(measured):
        fault = _fault(region, measured.target, measured.render)
        box = _bounds(region, detail.window).pixels(size)
        what = WORDING[fault].format(**_colours(region, detail))
        kind = "colour" if fault == "background" else fault
        findings.append(Finding(kind=kind, text=f"{_place(box, size)}: {what}", box=box))
    return tuple(findings)


def _regions(measured: Measurement) -> Iterator[Mask]:
    """Clusters of clearly wrong pixels, by falling mass of error."""
    error = measured.error
    least = max(MIN_MASS, MASS_PER_PIXEL * error.size + MASS_PER_INK * measured.target.ink.sum())
    wrong = error > CLEAR_ERROR
    reach = round(GAP * max(error.shape))
    labels, _ = ndimage.label(ndimage.maximum_filter(wrong, 2 * reach + 1), np.ones((3, 3)))
    masses = np.bincount(labels[wrong], error[wrong])
    for label in np.argsort(-masses, kind="stable")[:MAX_FINDINGS]:
        if masses[label] >= least:
            yield wrong & (labels == label)


def _fault(region: Mask, target: Features, render: Features) -> str:
    """Which of the two has ink there decides; if both have, their outlines do."""
    target_bare, render_bare = target.ink[region] < INKED, render.ink[region] < INKED
    if np.mean(target_bare & render_bare) > MOSTLY:
        return "background"
    if np.mean(render_bare & ~target_bare) > MOSTLY:
        return "missing"
    if np.mean(target_bare & ~render_bare) > MOSTLY:
        return "extra"
    around = ndimage.maximum_filter(region, AROUND)
    return _outline_fault(target.outline[:, around], render.outline[:, around])


def _outline_fault(target: Map, render: Map) -> str:
    in_target, in_render = length(target), length(render)
    weight = in_target + in_render
    if np.sum(weight * agreement(target, render)) >= SAME_OUTLINE * weight.sum():
        return "colour"
    if in_target.sum() > LOPSIDED * in_render.sum():
        return "missing"
    if in_render.sum() > LOPSIDED * in_target.sum():
        return "extra"
    return "shape"


def _bounds(region: Mask, window: Box) -> Box:
    rows, columns = ndimage.find_objects(region.astype(np.uint8))[0]
    box = Box(columns.start, rows.start, columns.stop, rows.stop)
    canvas = Box(0, 0, region.shape[1], region.shape[0])
    return box.within(canvas, (window.width, window.height)).moved(1, window.left, window.top)


def _colours(region: Mask, detail: Overlay) -> dict[str, str]:
    """Each picture's colour there. Pixels vote by how much they differ, so soft rims lose."""
    mask = Image.fromarray(region).resize(detail.target.size, Image.Resampling.NEAREST)
    box = mask.getbbox()
    inside = np.asarray(mask.crop(box))
    target, render = detail.target.crop(box), detail.render.crop(box)
    votes = np.asarray(colour_distance(target, render), float)[inside] ** 2
    # One vote on the pair, so that the two colours named belong to the same spot.
    pairs = np.dstack([np.asarray(target), np.asarray(render)])[inside]
    bins = np.ravel_multi_index(tuple(pairs.T // (256 // BINS)), (BINS,) * 6)
    winners = pairs[bins == bins[np.bincount(bins, votes)[bins].argmax()]]
    levels = np.median(winners, axis=0).astype(np.uint8).tobytes()
    return {"target": f"#{levels[:3].hex()}", "render": f"#{levels[3:].hex()}"}


def _place(pixels: tuple[int, int, int, int], size: tuple[int, int]) -> str:
    box = Box(*pixels).within(Box(0, 0, *size), (1, 1))
    if min(box.width, box.height) > WHOLE:
        return "across the picture"
    x, y = box.centre
    return PLACES[int(3 * y)][int(3 * x)]
