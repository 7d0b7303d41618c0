"""Lays a render over its target to within a fraction of a pixel."""

import cv2
import numpy as np

from paircoder.figures.align import align
from paircoder.figures.box import Box
from paircoder.figures.overlay import PlacedImage, draw, shrunk_to
from paircoder.figures.pixels import morph

SIDE = 800
MOST_CORNERS = 150
FEWEST_CORNERS = 8
AGREED = 1.0  # pixels
MOSTLY = 0.5
FARTHEST = 0.012  # of the longer side
EDGE = 30  # levels
STAYED = 0.1  # share of the edges that must match only in place, for the render to stay there
WHOLE = 0.45  # pixels: a frame this near to whole pixels, at its own size, is put on them


def place(target: PlacedImage, render: PlacedImage) -> PlacedImage:
    """The render in its best position. One large part that has moved does not shift the rest."""
    moved = _refine(target, align(target, render))
    scale = target.frame.width / render.frame.width
    unmoved = render.moved(scale, 0, 0)
    if abs(unmoved.frame.height - target.frame.height) > 1 or moved.frame == unmoved.frame:
        return moved
    size = max(1, render.image.width // 2), max(1, render.image.height // 2)
    drawn = np.asarray(render.image.resize(size))
    edges = cv2.inRange(morph(drawn, cv2.MORPH_GRADIENT, 3), (0, 0, 0), (EDGE,) * 3) == 0
    here, there = (
        cv2.blur(cv2.absdiff(drawn, np.asarray(seen)), (5, 5))[edges].max(axis=1)
        for each in (unmoved, moved)
        for seen in [draw(target.image, target.frame, each.frame, size, render.paper)]
    )
    only_here = np.count_nonzero((here < EDGE / 3) & (there > EDGE))
    return unmoved if only_here > STAYED * len(here) else moved


def _refine(target: PlacedImage, render: PlacedImage) -> PlacedImage:
    """Most corners must agree on the correction, so that no mismatch is taken for a shift."""
    scale, size = min(1, SIDE / target.frame.side), shrunk_to(target.frame.size, SIDE)
    wanted, drawn = (
        np.asarray(draw(each.image, each.frame, target.frame, size, target.paper).convert("L"))
        for each in (target, render)
    )
    if min(size) < 32 or np.array_equal(wanted, drawn):
        return render
    wanted, drawn = (cv2.GaussianBlur(each, (0, 0), 1) for each in (wanted, drawn))
    corners = cv2.goodFeaturesToTrack(drawn, MOST_CORNERS, 0.01, max(size) / 50)
    if corners is None or len(corners) < FEWEST_CORNERS:
        return render
    found, is_found, _ = cv2.calcOpticalFlowPyrLK(
        drawn, wanted, corners, corners.copy(), maxLevel=2
    )
    before, after = (each.reshape(-1, 2)[is_found.ravel() > 0] + 0.5 for each in (corners, found))
    if len(before) < FEWEST_CORNERS:
        return render
    _, agree = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=AGREED)
    if agree is None or agree.sum() < max(FEWEST_CORNERS, MOSTLY * len(corners)):
        return render
    before, after = (each[agree.ravel() > 0] / scale for each in (before, after))
    old, new = before - before.mean(axis=0), after - after.mean(axis=0)
    zoom = float(np.sum(old * new) / np.sum(old * old))
    frame = render.frame.moved(zoom, *(after.mean(axis=0) - zoom * before.mean(axis=0)).tolist())
    if frame.offset(render.frame) > FARTHEST * target.frame.side + 2:
        return render
    whole = Box(0, 0, *render.image.size).moved(1, round(frame.left), round(frame.top))
    frame = whole if frame.offset(whole) < WHOLE else frame
    return PlacedImage(render.image, render.paper, frame, render.ink.carried(render.frame, frame))
