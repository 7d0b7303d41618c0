"""Bars and histograms, also where they are grouped, stacked or lie on their sides."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from toolchains.boxes import encloses
from toolchains.grouping import grouped
from toolchains.reading.pieces import SAME, Piece, clusters, point_at, span
from toolchains.reading.series.areas import level_areas
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.series.markers import dashes_at
from toolchains.reading.symbols import style_of

_ON = 0.9
_MOST_UNNAMED = 30
"""More series than this, with no legend, are the cells of something else."""


def take_bars(pool: Pool) -> list[Drawn]:
    level = level_areas(pool)
    rectangles = [each for each in pool.pieces if each.is_rectangle and each not in level]
    groups = [g for g in grouped(rectangles, _look) if not _are_markers(g, pool)]
    candidates = [each for group in groups for each in group]
    d = pool.d if pool.is_certain else max((0, 1), key=lambda d: _standing(candidates, d, pool))
    bars = [each for each in candidates if not _is_shading(each, d, candidates, pool)]
    dashes = _take_dashes(groups, d, pool)
    bars = list(set(bars).intersection(pool.pieces)) if dashes else bars
    if not pool.is_certain:  # between two axes of numbers, a rectangle may be anything
        thick = Counter(round(each.extent[d]) for each in bars)
        bars = [b for b in bars if thick[round(b.extent[d])] > 2 or _standing([b], d, pool)]
    if not bars:
        return dashes
    widths = {round(each.extent[d]) for each in bars}
    bars += [  # those of no height, which unlike a level line come back to where they began
        each
        for each in pool.pieces
        if each.runs(d) and len(each.path.nodes) > 3
        if each.is_closed or each.path.closed or each.paint.fill
        if round(each.extent[d]) in widths
    ]
    bars = list({(_look(each), _outline(each)): each for each in bars}.values())
    bars.sort(key=lambda each: each.order)
    _mend_hatches(bars)
    found = [_drawn(each, d, pool) for each in _series(bars, d, pool)]
    if sum(each.style.colour not in pool.named for each in found) > _MOST_UNNAMED:
        return dashes
    boxes = set(map(_outline, bars))  # a hatched bar is drawn twice
    pool.take(each for each in pool.pieces if _outline(each) in boxes)
    pool.take(_hatching(bars, pool))
    return dashes + found


def _look(piece: Piece) -> tuple[object, ...]:
    paint = piece.paint
    return paint.fill, paint.stroke, paint.fill_opacity, paint.hatch


def _are_markers(group: list[Piece], pool: Pool) -> bool:
    is_square = all(math.isclose(*each.extent, rel_tol=0.03, abs_tol=0.11) for each in group)
    return is_square and (len(group) > 1 or max(group[0].extent) < 15 or not pool.is_certain)


def _standing(bars: list[Piece], d: int, pool: Pool) -> int:
    """How many start from the baseline, or from one line past it."""
    base = pool.baseline(d)
    crossing = [each for each in bars if each.box[1 - d] - _ON < base < each.box[3 - d] + _ON]
    edges = Counter((n, round(each.box[n])) for each in crossing for n in (1 - d, 3 - d))
    return max(edges.values(), default=0)


def _is_shading(piece: Piece, d: int, bars: list[Piece], pool: Pool) -> bool:
    """It goes from edge to edge. So may the tallest bar, but that is like its neighbours."""
    box, ruler = pool.frame.box, pool.frame.ruler(d)

    def spans(each: Piece, n: int) -> bool:
        return each.box[n] < box[n] + _ON and each.box[n + 2] > box[n + 2] - _ON

    if spans(piece, d):
        return len(pool.pieces) > 1
    if not spans(piece, 1 - d):
        return False
    shorter = [each for each in bars if not spans(each, 1 - d)]
    if any(_look(each) == _look(piece) for each in shorter):
        return False
    if piece.paint.fill_opacity < 0.55:
        return True
    is_as_thick = any(abs(each.extent[d] - piece.extent[d]) < 1 for each in shorter)
    has_a_place = pool.is_certain and (not ruler or piece.extent[d] < 0.98 * ruler.step)
    return not (is_as_thick or has_a_place or all(spans(each, 1 - d) for each in pool.pieces))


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
    """One for each look, unless the looks only tell the bars of one series apart."""
    columns = clusters(bars, lambda each: each.centre[d], min(each.extent[d] for each in bars) / 3)
    slots = {bar: index for index, column in enumerate(columns) for bar in column}
    steps = [b[0].centre[d] - a[0].centre[d] for a, b in itertools.pairwise(columns)]
    is_even = not steps or max(steps) < 1.1 * min(steps) + 0.8
    groups = grouped(bars, _look)
    ruler = pool.frame.ruler(d)
    if ruler and ruler.scale == "category":
        named = {bar: ruler.nearest(bar.centre[d]) for bar in bars}
        is_one_each = len(set(named.values())) == len(bars)
        # Evenly spaced bars are not in groups. If they share labels, some labels are left out.
        is_thinned = is_even and all(
            any(abs(each[0].centre[d] - at) < 1.5 for each in columns) for at in ruler.places
        )
        slots = slots if is_thinned else named
    else:
        is_one_each = len(columns) == len(bars) and (is_even or len(groups) == len(bars))
    if len(columns) < len(groups) == len(bars) and pool.named.isdisjoint(
        each.paint.fill for each in bars
    ):
        groups = [bars]
    found = [bars] if is_one_each else [part for each in groups for part in _apart(each, slots)]
    return [sorted(each, key=lambda bar: bar.centre[d]) for each in found]


def _drawn(bars: list[Piece], d: int, pool: Pool) -> Drawn:
    baseline = pool.baseline(d)
    drawn = Drawn(
        "bar",
        style_of(max(bars, key=lambda each: bool(each.paint.hatch) * min(each.extent)).paint),
        min(each.order for each in bars),
        [],
        d,
    )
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
    ruler = pool.frame.ruler(1 - d)
    return not ruler or ruler.scale != "linear" or abs(ruler.line.place_of(0) - place) > _ON


def _outwards(place: float, edge: float, d: int, pool: Pool) -> float:
    return (place - edge) * (1 if edge == pool.frame.box[3 - d] else -1)


def _outline(piece: Piece) -> tuple[float, ...]:
    return tuple(round(edge, 1) for edge in piece.box)


def _apart(bars: list[Piece], slots: dict[Piece, int]) -> list[list[Piece]]:
    """Where colours run out, or there are none, bars of one look share a category."""
    runs: list[dict[int, Piece]] = [{}]
    for bar in bars:
        if slots[bar] in runs[-1]:
            runs.append({})
        runs[-1][slots[bar]] = bar
    ranks = list(itertools.zip_longest(*grouped(bars, slots.__getitem__)))
    if len(runs) == len(ranks):  # they were drawn series by series
        return [list(each.values()) for each in runs]
    return [list(filter(None, each)) for each in ranks]


def _take_dashes(groups: list[list[Piece]], d: int, pool: Pool) -> list[Drawn]:
    """Thin rectangles of one size that stand on nothing only mark values."""
    found = []
    for group in groups:
        lengths = [each.extent[1 - d] for each in group]
        is_alike = len(group) > 2 and max(lengths) < min(min(lengths) + SAME, 2.5)
        if is_alike and not _standing(group, d, pool):
            found.append(dashes_at(group, d))
            pool.take(group)
    return found


def _mend_hatches(bars: list[Piece]) -> None:
    """A short bar shows too little of its hatch to tell it, and has that of its neighbours."""
    hatched = [each for each in bars if each.paint.hatch]
    counts = Counter(map(_look, hatched))
    for index, bar in enumerate(hatched):
        others = [
            each for each in hatched[max(index - 1, 0) : index + 2] if counts[_look(each)] > 1
        ]
        others = [each for each in others if _look(each)[:2] == _look(bar)[:2]]
        if others and counts[_look(bar)] == 1 and min(bar.extent) < 50:
            bar.paint = replace(bar.paint, hatch=others[0].paint.hatch)
