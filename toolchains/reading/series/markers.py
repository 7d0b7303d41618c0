"""Scattered points."""

from toolchains.boxes import extent
from toolchains.chart import Style
from toolchains.grouping import grouped
from toolchains.reading.pieces import Piece
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import Symbol, symbols_among

_MOST_LOOKS = 10
"""With more, and no legend for them, colour is a value and names no series."""


def take_markers(pool: Pool) -> list[Drawn]:
    shorter = min(extent(pool.frame.box))
    symbols = [
        each
        for each in symbols_among(pool.pieces, 0.6 * shorter)
        if each.name == "circle" or each.size < max(0.12 * shorter, 14)
    ]
    pool.take(piece for each in symbols for piece in each.pieces)
    groups = grouped(symbols, lambda each: each.look)
    unnamed = sum(
        pool.named.isdisjoint({g[0].paint.fill, g[0].paint.stroke} - {None}) for g in groups
    )
    if unnamed > _MOST_LOOKS or (unnamed > 4 and len(symbols) < 2 * len(groups)):
        groups = grouped(symbols, lambda each: each.name)
    return [_drawn(each, pool.d) for each in groups]


def _drawn(symbols: list[Symbol], d: int) -> Drawn:
    first = symbols[0]
    points = [each.point for each in symbols]
    drawn = Drawn("scatter", first.marking(Style()), first.pieces[0].order, points, d)
    sizes = [each.size for each in symbols]
    if max(sizes) > 1.1 * min(sizes) + 0.15:
        drawn.sizes = sizes
    if len({each.look for each in symbols}) > 1:
        drawn.colours = [each.paint.fill or each.paint.stroke or "#000000" for each in symbols]
    return drawn


def dashes_at(pieces: list[Piece], d: int) -> Drawn:
    return _drawn([Symbol([each], "dash") for each in pieces], d)
