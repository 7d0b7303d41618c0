"""Finds the series among a panel's pieces, by their places alone."""

import functools
import itertools
import math

from toolchains.boxes import Box, encloses, extent, gap, grown, holds
from toolchains.reading.pieces import SAME, Piece
from toolchains.reading.series import areas, bars, boxes, errors, lines, markers
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.series.vouching import vouch_for


def find_series(pool: Pool) -> tuple[list[Drawn], list[Piece]]:
    """In the order of drawing, and the pieces that belong to none."""
    covered = _take_inlays(pool) + _take_arrows(pool)
    found = boxes.take_boxes(pool)
    found += bars.take_bars(pool)
    points = markers.take_markers(pool)
    reaches = errors.find_reaches(pool)
    for area in areas.take_areas(pool):
        lines.take_markers(area, points)
        found.append(area)
    short = [
        r
        for r in reaches
        if r.cap or r.d != pool.d or r.high - r.low < 0.9 * extent(pool.frame.box)[r.d]
    ]
    found += lines.take_lines(pool, points, {piece for each in short for piece in each.pieces})
    found += points
    found += errors.take_lone(errors.attach(reaches, found, pool), pool)
    inner = grown(pool.frame.box, -0.5)
    rest = [each for each in pool.pieces if _is_stray(each, found, inner)]
    vouch_for(found, rest, pool)
    return sorted(found, key=lambda each: each.order), covered + rest


def _take_inlays(pool: Pool) -> list[Piece]:
    """An inset with no ticks, or a legend that was not understood: a ground with more on it."""
    found = []
    for ground in pool.pieces if not pool.is_certain else ():
        if ground.is_rectangle and ground.paint.fill and min(ground.extent) > 20:
            later = (p for p in pool.pieces if p.order > ground.order)
            inside = [p for p in later if encloses(ground.box, p.seen, 0.5)]
            is_afloat = encloses(grown(pool.frame.box, -1), ground.box)
            is_afloat &= all(abs(ground.box[n] - pool.baseline(1 - n % 2)) > 1 for n in range(4))
            is_busy = len(inside) > 11 or not all(p.is_squared for p in inside)
            if is_afloat and is_busy and ground.paint.fill_opacity > 0.7:
                found += [ground, *inside]
    pool.take(found)
    return found


def _take_arrows(pool: Pool) -> list[Piece]:
    """A short stroke, and then a small head at its end. MATLAB draws that in two halves."""
    found = []
    for at, shaft in enumerate(pool.pieces):
        if len(shaft.corners) < 4 and not shaft.is_closed:
            following = pool.pieces[at + 1 : at + 4]
            heads = list(itertools.takewhile(functools.partial(_is_head, shaft), following))
            after = following[len(heads) :][:1]
            is_marked = any(p.paint == head.paint and p.is_closed for p in after for head in heads)
            if not is_marked and any(
                min(math.dist(end, head.centre) for end in shaft.corners) > 0.2 * max(head.extent)
                for head in heads
            ):
                found += [shaft, *heads]
    pool.take(found)
    return found


def _is_head(shaft: Piece, head: Piece) -> bool:
    is_small = max(head.extent) < min(15, max(shaft.extent)) and 2 < len(head.corners) < 6
    is_alike = (head.paint.stroke or head.paint.fill) == shaft.paint.stroke
    is_at_tip = any(holds(head.box, each, 2.5) for each in shaft.corners)
    return is_small and is_alike and is_at_tip and not head.is_squared


def _is_stray(piece: Piece, series: list[Drawn], inner: Box) -> bool:
    """Specks are not, nor are the caps of an error bar that has no length."""
    if max(piece.extent) < 0.3 or gap(piece.box, inner):
        return False
    is_cap = len(piece.corners) < 3 and min(piece.extent) < SAME and max(piece.extent) < 15
    points = (at for each in series for at in each.points[:500])
    return not (is_cap and any(math.dist(piece.centre, at) < 0.3 for at in points))
