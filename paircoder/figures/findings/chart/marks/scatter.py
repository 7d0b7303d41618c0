"""Pairs the points of a scatter plot with the target's markers of their colour."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.pixels import Image, among, grow, length, morph

ASIDE = 12  # pixels


class Pairing(NamedTuple):
    points: np.ndarray
    """Where the target has each. Not a number if it has none, or if that cannot be told."""
    extra: np.ndarray
    """The render's points where the target is bare."""
    missing: np.ndarray
    """The target's that the render lacks."""


def pair(scene: ChartScene, index: int, points: np.ndarray, cover: Image) -> Pairing | None:
    """None if most of them are not there."""
    frame, size = scene.placement(index).shared, max(3, scene.elements[index].marker_size)
    window = scene.window(frame, size)
    corner = np.array([window[1].start, window[0].start])
    solid = (cover[window] > 150).view(np.uint8)
    outlines, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rings = [each for each in outlines if max(cv2.boundingRect(each)[2:]) < 2.5 * size]
    for ring in rings:
        cv2.fillPoly(solid, [ring], (1,))
    if size > 7 and scene.elements[index].marker in ("circle", "square", "diamond"):
        solid = morph(solid, cv2.MORPH_OPEN, 2 * round(size / 6) + 1)  # lines that cross them
    count, labels, boxes, centres = cv2.connectedComponentsWithStats(solid)
    centres = boxes[:, :2] + boxes[:, 2:4] / 2 + corner
    shown = np.array([frame.grown(1).holds(each) for each in points])
    columns, rows = np.clip(points - corner, 0, np.array(solid.shape[::-1]) - 1).astype(int).T
    under = (
        cv2.dilate(labels.astype(np.float32), np.ones((3, 3)))[rows, columns].astype(int) * shown
    )
    if np.count_nonzero(under) < max(1, 0.5 * shown.sum()):
        return None
    usual = np.median(boxes[under[under > 0], 2:5], axis=0)
    is_single = (np.abs(boxes[:, 2:4] - usual[:2]) < 0.25 * usual[:2] + 1).all(axis=1)
    is_single &= (np.abs(boxes[:, 4] / usual[2] - 1) < 0.35) & (np.arange(count) > 0)
    is_single &= usual[:2].max() < 2 * size
    found = np.where(is_single[under, None], centres[under], np.nan)
    # Several on one marker lie behind one another.
    found[np.bincount(under, minlength=count)[under] > 1] = np.nan
    lost = [at for at in np.flatnonzero(shown & (under == 0)) if _is_bare(scene, index, points[at])]
    # What is left of the target's markers, once all that the render draws is taken away.
    is_drawn = ~scene.is_of_kind("background", "axes", "grid", "area", "line")[scene.owners[window]]
    is_claimed = among(labels, under)
    is_spare = is_single[labels] & ~is_claimed
    rest = (solid > 0) & ~(is_claimed & (is_single[labels] | grow(is_drawn, 1)))
    _, _, pieces, middles = cv2.connectedComponentsWithStats(rest.view(np.uint8))
    x, y = middles[1:].astype(int).T
    is_free = (pieces[1:, 4] > 0.4 * usual[2]) & (pieces[1:, 2:4] < 2 * usual[:2]).all(axis=1)
    is_free &= ~scene.explained[window][y, x] & (~is_drawn | (scene.owners[window] == index))[y, x]
    free = middles[1:][is_free] + 0.5 + corner
    found[lost] = assigned(points[lost], free)
    is_left = is_spare[y, x][is_free] & ~(free[:, None] == found).all(axis=2).any(axis=1)
    is_left &= length(free[:, None] - points).min(axis=1) > size
    is_left &= np.array([scene.differs(Box(*e, *e).grown(size)) for e in free.tolist()], bool)
    return Pairing(found, points[lost][np.isnan(found[lost, 0])], free[is_left])


def assigned(lost: np.ndarray, free: np.ndarray) -> np.ndarray:
    """For each point, one of the free places. A wrong value seldom moves a point both ways."""
    moves, found = np.abs(lost[:, None] - free), np.full(lost.shape, np.nan)
    own, theirs = linear_sum_assignment(moves.sum(axis=2) + 3 * moves.min(axis=2))
    is_likely = (moves.min(axis=2)[own, theirs] < ASIDE) | (len(lost) == 1)
    found[own[is_likely]] = free[theirs[is_likely]]
    return found


def _is_bare(scene: ChartScene, index: int, point: np.ndarray) -> bool:
    """Nothing in the target could hide a marker here."""
    window = scene.window(Box(*point.tolist() * 2), max(1, scene.elements[index].marker_size / 3))
    is_paper = length(scene.target[window] - scene.paper(index)) < 60
    return bool(is_paper.mean() > 0.5 and not scene.explained[window].all())
