"""Finds the series among a panel's pieces, by their places alone."""

import math

from toolchains.boxes import Box, encloses, gap, grown, holds
from toolchains.reading.frames import Frame
from toolchains.reading.pieces import SAME, Piece
from toolchains.reading.series import areas, bars, boxes, errors, lines, markers
from toolchains.reading.series.drawn import Drawn, Pool


def find_series(frame: Frame, named: set[str | None]) -> tuple[list[Drawn], list[Piece]]:
    """In the order of drawing, and the pieces that belong to none."""
    pool = Pool(frame, named)
    covered = _take_inlays(pool) + _take_arrows(pool)
    found = boxes.take_boxes(pool)
    found += bars.take_bars(pool)
    points = markers.take_markers(pool)
    reaches = errors.find_reaches(pool)
    for area in areas.take_areas(pool):
        lines.take_markers(area, points)
        found.append(area)
    found += lines.take_lines(pool, points, {piece for each in reaches for piece in each.pieces})
    found += points
    found += errors.take_lone(errors.attach(reaches, found, pool), pool)
    inner = grown(frame.box, -0.5)
    rest = [each for each in pool.pieces if _is_stray(each, found, inner)]
    return sorted(found, key=lambda each: each.order), covered + rest


def _take_inlays(pool: Pool) -> list[Piece]:
    """An inset with no ticks, or a legend that was not understood: a ground with more on it."""
    found = []
    for ground in pool.pieces if not pool.is_certain else ():
        if ground.is_rectangle and ground.paint.fill and min(ground.extent) > 20:
            inside = [
                p
                for p in pool.pieces
                if p.order > ground.order and encloses(ground.box, p.seen, 0.5)
            ]
            is_afloat = encloses(grown(pool.frame.box, -1), ground.box)
            is_afloat &= all(abs(ground.box[n] - pool.baseline(1 - n % 2)) > 1 for n in range(4))
            if (
                is_afloat
                and ground.paint.fill_opacity > 0.7
                and sum(not p.is_squared for p in inside) + len(inside) // 12
            ):
                found += [ground, *inside]
    pool.take(found)
    return found


def _take_arrows(pool: Pool) -> list[Piece]:
    """A short stroke, and then a small head at its end."""
    found = []
    for shaft, head, after in zip(
        pool.pieces, pool.pieces[1:], [*pool.pieces[2:], None], strict=False
    ):
        is_simple = not shaft.is_closed and len(shaft.corners) < 4 and 2 < len(head.corners) < 6
        is_small = max(head.extent) < min(15, max(shaft.extent)) and not head.is_squared
        is_marker = after is not None and after.paint == head.paint and after.is_closed
        if is_simple and is_small and not is_marker and head.paint.stroke == shaft.paint.stroke:
            tip = shaft.corners[-1]
            if holds(head.box, tip, 2.5) and math.dist(tip, head.centre) > 0.2 * max(head.extent):
                found += [shaft, head]
    pool.take(found)
    return found


def _is_stray(piece: Piece, series: list[Drawn], inner: Box) -> bool:
    """Specks are not, nor are the caps of an error bar that has no length."""
    if max(piece.extent) < 0.3 or gap(piece.box, inner):
        return False
    is_cap = min(piece.extent) < SAME and max(piece.extent) < 15
    return not (
        is_cap
        and any(math.dist(piece.centre, at) < 0.3 for each in series for at in each.points[:500])
    )
