"""Filled areas: down to a baseline, stacked, or between two lines."""

import itertools
import math

import numpy as np

from toolchains.reading.marks import Point
from toolchains.reading.pieces import SAME, Piece, point_at, span
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

STACKED = "Its areas each hide a part of the one before, and were read as stacked."


def take_areas(pool: Pool) -> list[Drawn]:
    filled = [each for each in pool.pieces if each.paint.fill and not each.is_rectangle]
    found = {each: drawn for each in filled if (drawn := _area(each, pool))}
    if sum(min(each.extent) > 15 for each in filled if each not in found) > max(1, len(found) / 4):
        return []  # such as contours or violins, of which some only happen to look like areas
    pool.take(found)
    areas = list(found.values())
    bands = [each for each in areas if _is_band(each, areas)]
    for piece in [each for each in pool.pieces if not each.paint.fill]:
        # The lines that a band lies between are series of their own.
        owners = (each for each in areas if piece.is_closed or each not in bands)
        if area := next((each for each in owners if _is_edge(piece, each)), None):
            if not area.style.stroke:
                edge = {"stroke": piece.paint.stroke, "width": piece.paint.width}
                area.style = area.style.model_copy(update=edge)
            pool.take([piece])
    _stack(areas)
    return areas


def _area(piece: Piece, pool: Pool) -> Drawn | None:
    d = pool.d
    if piece.extent[d] < 12 or piece.runs(d) or not (sides := _sides(piece.corners, d)):
        return None
    baseline = pool.baseline(d)

    def distance(side: list[Point]) -> float:
        return float(np.abs(np.array(side)[:, 1 - d] - baseline).mean())

    base, top = sorted(sides, key=distance)
    is_flat = np.ptp(np.array(base)[:, 1 - d]) < SAME
    if not is_flat:  # two sides may meet at their ends, and share a point there
        top = [*base[:1] * (base[0][d] < top[0][d] - SAME), *top]
    along, across = np.array(base)[:, d], np.array(base)[:, 1 - d]
    places = np.array(top)[:, d]
    is_paired = len(top) == len(base) and np.allclose(places, along, atol=SAME)
    bases = across if is_paired else np.interp(places, along, across)
    return Drawn("area", style_of(piece.paint), piece.order, top, d, bases=bases.tolist())


def _sides(corners: list[Point], d: int) -> tuple[list[Point], list[Point]] | None:
    """Its two edges from end to end, if it never doubles back."""
    ring = corners[:-1] if np.allclose(corners[0], corners[-1], atol=1e-3) else corners
    steps = np.diff([each[d] for each in (*ring, ring[0])])
    moves = np.flatnonzero(np.abs(steps) > 1e-3)
    signs = steps[moves] > 0
    turns = np.flatnonzero(signs != np.roll(signs, 1))
    if len(turns) != 2:
        return None
    sides = []
    for start, stop in (turns, turns[::-1]):
        first, last = moves[start], moves[stop - 1] + 1
        side = [ring[n % len(ring)] for n in range(first, last + 1 + len(ring) * (last <= first))]
        sides.append(side if signs[start] else side[::-1])
    return sides[0], sides[1]


def _is_edge(piece: Piece, area: Drawn) -> bool:
    d, (first, last) = area.d, (area.points[0], area.points[-1])
    if piece.runs(1 - d):
        return min(abs(piece.centre[d] - end[d]) for end in (first, last)) < SAME
    if math.dist(span(piece.box, d), (first[d], last[d])) > 0.3:
        return False
    if not any(
        piece.box[1 - d] - 0.3 < at < piece.box[3 - d] + 0.3 for at in (first[1 - d], area.bases[0])
    ):
        return False
    points, corners = np.array(area.points), np.array(piece.corners)
    misses = [
        np.abs(np.interp(corners[:, d], points[:, d], side) - corners[:, 1 - d])
        for side in (points[:, 1 - d], np.array(area.bases))
    ]
    return bool((np.minimum(*misses) < 0.3).mean() > 0.9)


def _stack(areas: list[Drawn]) -> None:
    """MATLAB stacks areas by drawing each from the baseline, over the one that is next higher."""
    pairs = list(itertools.pairwise(areas))
    if pairs and all(_hides(under, over) for under, over in pairs):
        for under, over in pairs:
            under.bases = [each[1 - over.d] for each in over.points]
            under.note = STACKED


def _hides(under: Drawn, over: Drawn) -> bool:
    if len(under.points) != len(over.points) or over.style.opacity < 1:
        return False
    d, base = over.d, over.bases[0]
    lower, upper = (np.array(each.points) - point_at(d, 0, base) for each in (over, under))
    is_level = np.ptp([*under.bases, *over.bases]) < SAME and np.allclose(lower[:, d], upper[:, d])
    return bool(is_level and (np.abs(lower[:, 1 - d]) <= np.abs(upper[:, 1 - d]) + SAME).all())


def _is_band(area: Drawn, areas: list[Drawn]) -> bool:
    """It stands neither on a level line nor on another area."""
    d, index = area.d, len(area.points) // 2
    foot = point_at(d, area.points[index][d], area.bases[index])
    tops = (point for each in areas if each is not area for point in each.points)
    return bool(np.ptp(area.bases) > SAME) and all(math.dist(foot, each) > 0.3 for each in tops)
