"""Error bars, and the stems that stand for bars."""

from dataclasses import dataclass

import numpy as np

from toolchains.boxes import Point, encloses, extent
from toolchains.grouping import grouped
from toolchains.reading.pieces import SAME, Piece, Rules, is_grey, point_at
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.series.markers import dashes_at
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

    def misfit(self, owner: tuple[Drawn, int]) -> tuple[bool, bool, float]:
        """A point is likelier its own if it has its colour, no other, and lies in its middle."""
        (drawn, index), style = owner, owner[0].style
        own = (style.colour, style.stroke, style.marker_stroke)
        is_strange = self.pieces[0].paint.stroke not in own
        off = abs(drawn.points[index][self.d] - (self.low + self.high) / 2)
        return is_strange, index in drawn.errors.get(self.d, ()), off


def find_reaches(pool: Pool) -> list[Reach]:
    strokes = [each for each in pool.pieces if each.paint.stroke and not each.is_closed]
    # A dashed line from a point to an axis only guides the eye.
    strokes = [e for e in strokes if not e.paint.dashes or encloses(pool.frame.box, e.box, -_ON)]
    rules, found = Rules(strokes), list[Reach]()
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
    return _with_closed_caps(found, strokes)


def _with_closed_caps(reaches: list[Reach], strokes: list[Piece]) -> list[Reach]:
    """All that shows of an error bar of no length is one cap on the other."""
    specks = {_spot(each.centre) for each in strokes if max(each.extent) <= SAME}
    caps = {(1 - each.d, round(each.cap, 1)) for each in reaches if each.cap}
    bare = (each for each in reaches if not each.cap)
    alike = grouped(bare, lambda r: (r.d, _spot(r.pieces[0].centre), round(r.high - r.low, 1)))
    closed, gone = [], set[Reach]()
    for group in (each for each in alike if len(each) > 1):
        first, pieces = group[0], [each.pieces[0] for each in group]
        middle, length = (first.low + first.high) / 2, first.high - first.low
        if _spot(pieces[0].centre) in specks or (first.d, round(length, 1)) in caps:
            closed.append(Reach(1 - first.d, middle, first.at, first.at, pieces, length))
            gone.update(group)
    return closed + [each for each in reaches if each not in gone]


def _spot(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)


def _is_capped(piece: Piece, d: int, length: float) -> bool:
    """An I in one stroke."""
    middles = [each for each in piece.corners if abs(each[1 - d] - piece.centre[1 - d]) < SAME]
    return (
        len(middles) == 2
        and abs(piece.extent[d] - length) < SAME
        and abs(middles[0][d] - middles[1][d]) > SAME
    )


def _are_stems(drawn: Drawn, pool: Pool) -> bool:
    """Lines from the baseline up to each marker say nothing more, and are dropped."""
    baseline, spans = pool.baseline(drawn.d), drawn.errors.get(1 - drawn.d, {}).values()
    if len(spans) > 1 and all(min(abs(end - baseline) for end in each) < _ON for each in spans):
        drawn.errors = {}
    return not drawn.errors


def _may_own(drawn: Drawn, reach: Reach) -> bool:
    """A curve passes through the error bars of other series by chance."""
    stroke = reach.pieces[0].paint.stroke
    is_curve = drawn.kind == "line" and not drawn.style.marker
    if drawn.kind in ("bar", "histogram") or (is_curve and not reach.cap):
        return reach.d != drawn.d and (not is_curve or stroke == drawn.style.stroke)
    return (
        not is_curve or stroke == drawn.style.stroke or (is_grey(stroke) and len(drawn.points) < 40)
    )


def attach(reaches: list[Reach], series: list[Drawn], pool: Pool) -> list[Reach]:
    """Gives each to the point that it passes through. Returns those that pass through none."""
    marked = [each for each in series if each.kind not in ("box", "area")]
    owners = [(each, index) for each in marked for index in range(len(each.points))]
    points = np.array([each.points[index] for each, index in owners]).reshape(-1, 2)
    free, rest = set(pool.pieces), []
    for reach in (each for each in reaches if each.pieces[0] in free):
        along, across = points[:, reach.d], points[:, 1 - reach.d]
        is_on = (
            (abs(across - reach.at) < _ON) & (reach.low - _ON < along) & (along < reach.high + _ON)
        )
        near = [owners[n] for n in np.flatnonzero(is_on) if _may_own(owners[n][0], reach)]
        if not near:
            rest.append(reach)
            continue
        owner, index = min(near, key=reach.misfit)
        low, high = owner.errors.setdefault(reach.d, {}).get(index, (reach.low, reach.high))
        owner.errors[reach.d][index] = min(low, reach.low), max(high, reach.high)
        owner.cap, owner.whisker = reach.cap or owner.cap, style_of(reach.pieces[0].paint)
        free.difference_update(reach.pieces)
    pool.take(set(pool.pieces) - free)
    for each in series:
        if each.errors and each.kind in ("line", "scatter") and not _are_stems(each, pool):
            each.kind = "errorbar"
    return [each for each in rest if each.pieces[0] in free]


def take_lone(reaches: list[Reach], pool: Pool) -> list[Drawn]:
    """Those that rise from the baseline are bars. A long one is a line between two values."""
    found = []
    for group in grouped(reaches, lambda each: (each.d, each.pieces[0].paint)):
        d, paint = group[0].d, group[0].pieces[0].paint
        baseline, order = pool.baseline(1 - d), group[0].pieces[0].order
        ends = [sorted((r.low, r.high), key=lambda end: abs(end - baseline)) for r in group]
        lengths = [each.high - each.low for each in group]
        if len(group) > 2 and all(abs(near - baseline) < _ON for near, _ in ends):
            tops = [point_at(d, far, r.at) for r, (_, far) in zip(group, ends, strict=True)]
            stems = Drawn("bar", style_of(paint), order, tops, 1 - d)
            stems.bases, stems.widths = [baseline] * len(tops), [paint.width] * len(tops)
            found.append(stems)
        elif d == pool.d and len(group) == 1 and lengths[0] > 0.6 * extent(pool.frame.box)[d]:
            found.append(Drawn("line", style_of(paint), order, group[0].pieces[0].corners, d))
        elif d == pool.d and len(group) > 1 and np.ptp(lengths) < SAME and pool.is_certain:
            found.append(dashes_at([each.pieces[0] for each in group], d))
        else:
            continue
        pool.take(piece for each in group for piece in each.pieces)
    return found
