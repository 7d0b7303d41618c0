"""Filled areas: down to a baseline, stacked, or between two lines."""

import itertools
import math

import numpy as np

from toolchains.boxes import Point, encloses, extent
from toolchains.grouping import grouped
from toolchains.reading.pieces import SAME, Piece, point_at, span
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

STACKED = "Its areas each hide a part of the one before, and were read as stacked."


def take_areas(pool: Pool) -> list[Drawn]:
    level = level_areas(pool)
    filled = [p for p in pool.pieces if p.paint.fill and (p in level or not p.is_rectangle)]
    found = {
        each: drawn for each in filled if (drawn := _area(each, pool.d, pool.baseline(pool.d)))
    }
    if all(np.ptp(each.bases) > SAME for each in found.values()):  # as a stream graph's layers
        floor = math.copysign(
            1e6, -ruler.line.slope if (ruler := pool.frame.ruler(1 - pool.d)) else 1
        )
        found = {each: drawn for each in found if (drawn := _area(each, pool.d, floor))}
    if sum(min(each.extent) > 15 for each in filled if each not in found) > max(1, len(found) / 4):
        return []  # such as contours or violins, of which some only happen to look like areas
    pool.take(found)
    areas = list(found.values())
    bands = [each for each in areas if _is_afloat(each, areas, pool)]
    for piece in [each for each in pool.pieces if not each.paint.fill]:
        # The lines that a band lies between are series of their own.
        owners = (each for each in areas if piece.is_closed or each not in bands)
        if area := next((each for each in owners if _is_edge(piece, each)), None):
            if not area.style.stroke:
                edge = {"stroke": piece.paint.stroke, "width": piece.paint.width}
                area.style = area.style.model_copy(update=edge)
            pool.take([piece])
    _stack([each for each in areas if each.style.colour not in pool.named])
    for band in bands:  # the lowest layer of a stream graph is afloat too
        band.is_band = not any(_stands_on(each, [band]) for each in areas if each is not band)
    return areas


def level_areas(pool: Pool) -> set[Piece]:
    """Rectangles that have values along both sides, or a line of their colour from end to end."""
    d = pool.d
    long = (each for each in pool.pieces if not each.is_closed and each.extent[d] > 12)
    lines = {each[0].paint.stroke: each for each in grouped(long, lambda p: p.paint.stroke)}

    def is_area(piece: Piece) -> bool:
        low, high = span(piece.box, d)
        inner = [each for each in piece.corners if low + 1 < each[d] < high - 1]
        if len({each[1 - d] > piece.centre[1 - d] for each in inner}) == 2:
            return "C" not in piece.path.verbs
        return piece.paint.fill_opacity < 1 and any(
            math.dist(span(each.box, d), (low, high)) < SAME
            and encloses(piece.box, each.box, SAME)
            and piece.box[1 - d] + SAME < each.centre[1 - d] < piece.box[3 - d] - SAME
            and piece.extent[d] > extent(pool.frame.box)[d] / 2
            for each in lines.get(piece.paint.fill, ())
        )

    return {p for p in pool.pieces if p.paint.fill and p.is_rectangle and is_area(p)}


def line_within(area: Drawn, series: list[Drawn]) -> Drawn | None:
    """The one line of its colour that keeps between its edges."""
    d = area.d
    along, tops = np.array(area.points).T[[d, 1 - d]]

    def is_within(line: Drawn) -> bool:
        at, values = np.array(line.points).T[[d, 1 - d]]
        top, base = (np.interp(at, along, side) for side in (tops, area.bases))
        is_between = abs(values - (top + base) / 2) < abs(top - base) / 2 + 0.3
        is_beside = (along[0] - 0.3 < at) & (at < along[-1] + 0.3)
        return bool(is_beside.sum() > 1 and is_between[is_beside].mean() > 0.9)

    lines = [each for each in series if each.kind in ("line", "errorbar") and each.d == d]
    found = [each for each in lines if each.style.colour == area.style.fill and is_within(each)]
    return found[0] if len(found) == 1 else None


def _area(piece: Piece, d: int, baseline: float) -> Drawn | None:
    if piece.extent[d] < 12 or piece.runs(d) or not (sides := _sides(piece.corners, d)):
        return None

    def distance(side: list[Point]) -> float:
        """At even steps, since one side may have been simplified more than the other."""
        along, across = np.array(side).T[[d, 1 - d]]
        steps = np.linspace(*span(piece.box, d), 200)
        return float(np.abs(np.interp(steps, along, across) - baseline).mean())

    base, top = sorted(sides, key=distance)
    is_flat = np.ptp(np.array(base)[:, 1 - d]) < SAME
    if not is_flat:  # two sides may meet at their ends, and share a point there
        top = [*base[:1] * (base[0][d] < top[0][d] - SAME), *top]
    along, across = np.array(base)[:, d], np.array(base)[:, 1 - d]
    places = np.array(top)[:, d]
    is_paired = len(top) == len(base) and np.allclose(places, along, atol=SAME)
    bases = across if is_paired else np.interp(places, along, across)
    return Drawn(
        "area",
        style_of(piece.paint),
        piece.order,
        top,
        d,
        bases=bases.tolist(),
        is_paired=is_paired,
    )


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
    """Some tools stack areas by drawing each from the baseline, over the one next higher."""
    pairs = list(itertools.pairwise(areas))
    if pairs and all(_hides(under, over) for under, over in pairs):
        for under, over in pairs:
            under.bases = [each[1 - over.d] for each in over.points]
            under.doubt = STACKED


def _hides(under: Drawn, over: Drawn) -> bool:
    if len(under.points) != len(over.points) or over.style.opacity < 1:
        return False
    d, base = over.d, over.bases[0]
    lower, upper = (np.array(each.points) - point_at(d, 0, base) for each in (over, under))
    is_level = np.ptp([*under.bases, *over.bases]) < SAME and np.allclose(lower[:, d], upper[:, d])
    return bool(is_level and (np.abs(lower[:, 1 - d]) <= np.abs(upper[:, 1 - d]) + SAME).all())


def _is_afloat(area: Drawn, areas: list[Drawn], pool: Pool) -> bool:
    """It stands neither on a level line nor on other areas. A strip does not stand on its edge."""
    d = area.d
    is_strip = np.ptp([each[1 - d] for each in area.points]) < SAME
    is_raised = is_strip and abs(area.bases[0] - pool.baseline(d)) > 1
    others = [each for each in areas if each is not area]
    return bool(np.ptp(area.bases) > SAME or is_raised) and not _stands_on(area, others)


def _stands_on(area: Drawn, others: list[Drawn]) -> bool:
    """Two bands may meet for a stretch, as where both reach 100%."""
    d = area.d
    along, feet = np.array(area.points)[:, d], np.array(area.bases)
    is_on = np.zeros(len(feet), bool)
    for other in others:
        places, tops = np.array(other.points).T[[d, 1 - d]]
        for shift in (-1e-3, 1e-3):  # a step has two heights at one place
            is_on |= abs(np.interp(along + shift, places, tops) - feet) < 0.1
    return bool(is_on.mean() > 0.9)
