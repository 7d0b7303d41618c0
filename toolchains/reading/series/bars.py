"""Bars and histograms, also where they are grouped, stacked or lie on their sides."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterator

from toolchains.reading.marks import encloses
from toolchains.reading.pieces import SAME, Piece, clusters, grouped, point_at, span
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

_ON = 0.9


def take_bars(pool: Pool) -> list[Drawn]:
    rectangles = [each for each in pool.pieces if each.is_rectangle]
    groups = [g for g in grouped(rectangles, _look).values() if not _are_markers(g, pool)]
    candidates = [each for group in groups for each in group]
    d = pool.d if pool.is_certain else max((0, 1), key=lambda d: _standing(candidates, d, pool))
    bars = [each for each in candidates if not _is_band(each, d, candidates, pool)]
    if not bars or not (pool.is_certain or _standing(bars, d, pool) or len(bars) > 2):
        return []
    looks, thick = {_look(each) for each in bars}, {round(each.extent[d]) for each in bars}
    bars += [  # those of no height
        each
        for each in pool.pieces
        if each.runs(d) and len(each.path.nodes) > 3
        if _look(each) in looks and round(each.extent[d]) in thick
    ]
    bars = list({(_look(each), *(round(e, 1) for e in each.box)): each for each in bars}.values())
    pool.take(_same(bars, pool))
    pool.take(_hatching(bars, pool))
    bars.sort(key=lambda each: each.order)
    return [_drawn(each, d, pool) for each in _series(bars, d, pool)]


def _look(piece: Piece) -> tuple[object, ...]:
    paint = piece.paint
    return paint.fill, paint.stroke, paint.fill_opacity, paint.hatch


def _same(bars: list[Piece], pool: Pool) -> list[Piece]:
    """A hatched bar is drawn twice."""
    boxes = {tuple(round(edge, 1) for edge in each.box) for each in bars}
    return [p for p in pool.pieces if tuple(round(edge, 1) for edge in p.box) in boxes]


def _are_markers(group: list[Piece], pool: Pool) -> bool:
    is_square = all(math.isclose(*each.extent, rel_tol=0.03, abs_tol=0.11) for each in group)
    return is_square and (len(group) > 1 or max(group[0].extent) < 15 or not pool.is_certain)


def _standing(bars: list[Piece], d: int, pool: Pool) -> int:
    """How many start from the baseline, or from one line past it."""
    base = pool.baseline(d)
    crossing = [each for each in bars if each.box[1 - d] - _ON < base < each.box[3 - d] + _ON]
    edges = Counter((n, round(each.box[n])) for each in crossing for n in (1 - d, 3 - d))
    return max(edges.values(), default=0)


def _is_band(piece: Piece, d: int, bars: list[Piece], pool: Pool) -> bool:
    """A shading from edge to edge, or the ground of a note."""
    box = pool.frame.box
    spans = [piece.box[n] < box[n] + _ON and piece.box[n + 2] > box[n + 2] - _ON for n in (0, 1)]
    return (spans[d] and len(bars) > 1) or (spans[1 - d] and piece.paint.fill_opacity < 0.55)


def _hatching(bars: list[Piece], pool: Pool) -> Iterator[Piece]:
    """Some tools draw a hatch line by line."""
    for piece in pool.pieces:
        if len(piece.corners) == 2 and not piece.is_squared:
            ends = piece.corners
            for bar in (each for each in bars if encloses(each.box, piece.seen, 0.1)):
                if piece.clip or all(
                    min(abs(end[n % 2] - bar.box[n]) for n in range(4)) < 0.1 for end in ends
                ):
                    yield piece


def _series(bars: list[Piece], d: int, pool: Pool) -> list[list[Piece]]:
    ruler = pool.frame.ruler(d)
    is_named = ruler is not None and ruler.scale == "category"
    places = {bar: n for n, c in enumerate(clusters(bars, lambda b: b.centre[d], 0.5)) for bar in c}
    slots = {bar: ruler.nearest(bar.centre[d]) for bar in bars} if ruler and is_named else places
    groups = list(grouped(bars, _look).values())
    is_one_each = len(set(slots.values())) == len(bars)
    if is_one_each or (len(groups) == len(bars) == len(set(places.values())) and not is_named):
        return [sorted(bars, key=lambda each: each.centre[d])]
    found = []
    for group in groups:
        # Where colours run out, or there are none, bars of one look share a category.
        is_grouped = len(group) > len(set(map(slots.get, group)))
        is_sparse = (
            ruler is not None
            and len(groups) == 1
            and len({round(b.centre[d] - ruler.places[slots[b]]) for b in group}) > len(group) / 2
            if is_named
            else False
        )
        is_shared = len(group) > len(set(map(places.get, group)))
        by = places if is_sparse or not is_grouped or (is_shared and not is_named) else slots
        ranks = itertools.zip_longest(*grouped(group, by.__getitem__).values())
        found += [sorted(filter(None, rank), key=lambda each: each.centre[d]) for rank in ranks]
    return found


def _drawn(bars: list[Piece], d: int, pool: Pool) -> Drawn:
    baseline = pool.baseline(d)
    drawn = Drawn("bar", style_of(bars[0].paint), min(each.order for each in bars), [], d)
    for bar in bars:
        low, high = span(bar.box, 1 - d)
        is_cut = low < baseline - _ON and baseline + _ON < high and _is_edge(baseline, d, pool)
        near, far = sorted((low, high), key=lambda edge: abs(edge - baseline))
        if is_cut:  # it starts outside the panel
            near, far = baseline, min((low, high), key=lambda e: _outwards(e, baseline, d, pool))
        drawn.points.append(point_at(d, bar.centre[d], far))
        drawn.bases.append(near)
        drawn.widths.append(bar.extent[d])
    if len(set(map(_look, bars))) > 1:
        drawn.colours = [style_of(each.paint).colour or "#000000" for each in bars]
    ruler = pool.frame.ruler(d)
    gaps = [b.box[d] - a.box[d + 2] for a, b in itertools.pairwise(bars)]
    if ruler and ruler.scale != "category" and gaps:
        is_touching = statistics.median(gaps) < min(0.8 + SAME, 0.1 * min(drawn.widths) + SAME)
        drawn.kind = "histogram" if is_touching else "bar"
    return drawn


def _is_edge(place: float, d: int, pool: Pool) -> bool:
    return place in span(pool.frame.box, 1 - d)


def _outwards(place: float, edge: float, d: int, pool: Pool) -> float:
    return (place - edge) * (1 if edge == pool.frame.box[3 - d] else -1)
