"""Finds the series among a panel's pieces, by their places alone."""

from toolchains.reading.frames import Frame
from toolchains.reading.pieces import Piece
from toolchains.reading.series import areas, bars, boxes, errors, lines, markers
from toolchains.reading.series.drawn import Drawn, Pool


def find_series(frame: Frame) -> tuple[list[Drawn], list[Piece]]:
    """In the order of drawing, and the pieces that belong to none."""
    pool = Pool(frame)
    found = boxes.take_boxes(pool)
    found += bars.take_bars(pool)
    points = markers.take_markers(pool)
    spans = errors.find_spans(pool)
    found += areas.take_areas(pool)
    found += lines.take_lines(pool, points, {piece for each in spans for piece in each.pieces})
    found += points
    found += errors.attach(spans, found, pool)
    return sorted(found, key=lambda each: each.order), pool.pieces
