"""Error bars, and the stems that stand for bars."""

from dataclasses import dataclass

import numpy as np

from toolchains.reading.pieces import SAME, Piece, Rules, grouped, is_grey, point_at
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

_ON = 0.6


@dataclass(eq=False)
class Reach:
    """A straight line in direction `d`, with any caps."""

    d: int
    at: float
    low: float
    high: float
    pieces: list[Piece]
    cap: float = 0


def find_spans(pool: Pool) -> list[Reach]:
    strokes = [each for each in pool.pieces if each.paint.stroke and not each.is_closed]
    rules, found = Rules(strokes), []
    for d in (1 - pool.d, pool.d):
        caps = {piece for each in found for piece in each.pieces[1:]}
        for rule in rules.between(d, -np.inf, np.inf):
            piece = rule.piece
            is_one_path = len(piece.corners) in (5, 6) and _is_capped(piece, d, rule.length)
            if piece in caps or not (is_one_path or (piece.runs(d) and len(piece.corners) == 2)):
                continue
            ends = [
                each
                for end in (rule.low, rule.high)
                for each in rules.near(1 - d, end, 0.2)
                if abs((each.low + each.high) / 2 - rule.at) < 0.2 and each.piece.runs(1 - d)
                if each.piece.paint.stroke == piece.paint.stroke
            ]
            cap = piece.extent[1 - d] if is_one_path else max((e.length for e in ends), default=0)
            pieces = [piece, *(each.piece for each in ends)]
            found.append(Reach(d, rule.at, rule.low, rule.high, pieces, cap))
    return found


def _is_capped(piece: Piece, d: int, length: float) -> bool:
    """An I in one stroke."""
    middles = [each for each in piece.corners if abs(each[1 - d] - piece.centre[1 - d]) < SAME]
    return (
        len(middles) == 2
        and abs(piece.extent[d] - length) < SAME
        and abs(middles[0][d] - middles[1][d]) > SAME
    )


def attach(spans: list[Reach], series: list[Drawn], pool: Pool) -> list[Drawn]:
    """Gives each to the point that it passes through. Returns the series that the rest make."""
    owners = [
        (each, n)
        for each in series
        if each.kind not in ("box", "area")
        for n in range(len(each.points))
    ]
    points = np.array([each.points[n] for each, n in owners]).reshape(-1, 2)
    free, taken, rest = set(pool.pieces), set[Piece](), []
    for reach in (each for each in spans if each.pieces[0] in free):
        if reach.pieces[0] in taken:
            continue
        d, first = reach.d, reach.pieces[0]
        is_on = (np.abs(points[:, 1 - d] - reach.at) < _ON) & (
            np.abs(points[:, d] - (reach.low + reach.high) / 2) < (reach.high - reach.low) / 2 + _ON
        )

        def misfit(index: int, reach: Reach = reach) -> tuple[bool, bool, float]:
            owner, n = owners[index]
            colours = (owner.style.colour, owner.style.stroke, owner.style.marker_stroke)
            off = abs(points[index, reach.d] - (reach.low + reach.high) / 2)
            return (
                reach.pieces[0].paint.stroke not in colours,
                n in owner.errors.get(reach.d, ()),
                off,
            )

        stroke = first.paint.stroke
        near = [n for n in np.flatnonzero(is_on) if _may_own(owners[n][0], stroke)]
        if not near:
            rest.append(reach)
            continue
        owner, n = owners[min(near, key=misfit)]
        low, high = owner.errors.setdefault(d, {}).get(n, (reach.low, reach.high))
        owner.errors[d][n] = min(low, reach.low), max(high, reach.high)
        owner.cap = reach.cap or owner.cap
        taken.update(reach.pieces)
    for each in series:
        if each.errors and each.kind in ("line", "scatter") and not _are_stems(each, pool):
            each.kind = "errorbar"
    found = []
    rest = [each for each in rest if each.pieces[0] not in taken]
    for (d, _), group in grouped(rest, lambda each: (each.d, each.pieces[0].paint)).items():
        baseline = pool.baseline(1 - d)
        if len(group) > 2 and all(
            min(abs(r.low - baseline), abs(r.high - baseline)) < _ON for r in group
        ):
            first = group[0].pieces[0]
            tops = [
                point_at(1 - d, r.at, max((r.low, r.high), key=lambda e: abs(e - baseline)))
                for r in group
            ]
            stems = Drawn("bar", style_of(first.paint), first.order, tops, 1 - d)
            stems.bases, stems.widths = [baseline] * len(tops), [first.paint.width] * len(tops)
            found.append(stems)
            taken.update(piece for each in group for piece in each.pieces)
    pool.take(taken)
    return found


def _are_stems(drawn: Drawn, pool: Pool) -> bool:
    """Lines from the baseline up to each marker say nothing more, and are dropped."""
    baseline, spans = pool.baseline(drawn.d), drawn.errors.get(1 - drawn.d, {}).values()
    if len(spans) > 1 and all(min(abs(end - baseline) for end in each) < _ON for each in spans):
        drawn.errors = {}
    return not drawn.errors


def _may_own(drawn: Drawn, stroke: str | None) -> bool:
    """A curve passes through the error bars of other series by chance."""
    is_curve = drawn.kind == "line" and not drawn.style.marker
    return (
        not is_curve or stroke == drawn.style.stroke or (is_grey(stroke) and len(drawn.points) < 40)
    )
