"""Finds the series among a panel's pieces, by their places alone."""

from toolchains.reading.frames import Frame
from toolchains.reading.marks import encloses, gap, grown
from toolchains.reading.pieces import Piece
from toolchains.reading.series import areas, bars, boxes, errors, lines, markers
from toolchains.reading.series.drawn import Drawn, Pool


def find_series(frame: Frame) -> tuple[list[Drawn], list[Piece]]:
    """In the order of drawing, and the pieces that belong to none."""
    pool = Pool(frame)
    covered = _take_inlays(pool)
    found = boxes.take_boxes(pool)
    found += bars.take_bars(pool)
    points = markers.take_markers(pool)
    reaches = errors.find_reaches(pool)
    found += areas.take_areas(pool)
    found += lines.take_lines(pool, points, {piece for each in reaches for piece in each.pieces})
    found += points
    found += errors.take_lone(errors.attach(reaches, found, pool), pool)
    inner = grown(frame.box, -0.5)
    rest = [each for each in pool.pieces if max(each.extent) > 0.3 and not gap(each.box, inner)]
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
