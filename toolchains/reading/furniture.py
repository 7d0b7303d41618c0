"""Takes a panel's ground, spines, tick marks and grid out from among its data."""

import math
import statistics
from dataclasses import dataclass, field

from toolchains.boxes import area, shared
from toolchains.chart import Side
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Paint, extent
from toolchains.reading.pieces import Piece, Rule, Rules, grouped, is_grey, span
from toolchains.reading.rulers import Ruler

SIDES: tuple[tuple[Side, Side], ...] = (("top", "bottom"), ("left", "right"))
"""For each direction of an axis: the side where it may start, and the other."""
_ON = 1.0


@dataclass
class Furniture:
    ground: Paint | None = None
    spines: dict[Side, Rule] = field(default_factory=dict)
    grids: dict[int, Paint] = field(default_factory=dict)
    """By the direction of the axis."""
    ticks: dict[int, list[Rule]] = field(default_factory=dict)
    pieces: set[Piece] = field(default_factory=set)


def take_furniture(frame: Frame) -> Furniture:
    found, rules = Furniture(), Rules(frame.pieces)
    for piece in frame.pieces:
        both = shared(piece.box, frame.box) if piece.is_rectangle else None
        if both and area(both) > 0.93 * area(frame.box):
            found.pieces.add(piece)
            found.ground = piece.paint if piece.paint.fill else found.ground
    for d in (0, 1):
        lines = [
            each
            for each in rules.between(d, -math.inf, math.inf)
            if not each.is_edge or each.piece in found.pieces
        ]
        _take_spines(frame, d, lines, found)
        _take_grid(frame, 1 - d, lines, found)
    for d in (0, 1):
        _take_ticks(frame, d, rules, found)
    found.pieces.update(each for each in frame.pieces if _is_arrowhead(each, found))
    frame.pieces = [each for each in frame.pieces if each not in found.pieces]
    return found


def _take_spines(frame: Frame, d: int, lines: list[Rule], found: Furniture) -> None:
    """Those along the edges, those that stand a little off them, and axes through the middle."""
    low, high = span(frame.box, 1 - d)
    for rule in lines:
        rulers = frame.along(d)
        is_long = rule.length > 0.9 * extent(frame.box)[d] or any(
            rule.low < each.places[0] + _ON and each.places[-1] - _ON < rule.high for each in rulers
        )
        is_at_edge = rule.at < low + _ON or rule.at > high - _ON
        paint = rule.piece.paint
        is_plain = is_grey(paint.stroke or paint.fill)
        is_axis = any(
            sum(m.length < 2 * r.size and m.low - _ON < rule.at < m.high + _ON for m in r.marks) > 1
            for r in rulers
        )
        is_simple = rule.piece.is_rectangle or len(rule.piece.corners) <= 6
        is_straight = len(rule.piece.corners) == 2
        if (
            is_long
            and is_simple
            and (is_at_edge or is_axis)
            and (is_plain or is_straight or rule.is_edge)
        ):
            found.pieces.add(rule.piece)
            if paint.stroke or not rule.is_edge:
                found.spines[SIDES[d][rule.at > (low + high) / 2]] = rule


def _take_grid(frame: Frame, d: int, lines: list[Rule], found: Furniture) -> None:
    """Long lines across axis `d`. A legend may cut some of them short."""
    places = [place for ruler in frame.along(d) for place in ruler.places]
    straight = [each for each in lines if each.piece.runs(each.d) or each.piece.is_rectangle]
    for paint, group in grouped(straight, lambda each: each.piece.paint).items():
        full = [each for each in group if each.length > 0.9 * extent(frame.box)[1 - d]]
        full = [each for each in full if not each.is_edge and len(each.piece.corners) <= 5]
        at_ticks = [each for each in full if any(abs(each.at - at) < _ON for at in places)]
        is_plain = is_grey(paint.stroke or paint.fill)
        if len(full) > 2 or len(at_ticks) > 1 or (is_plain and full):
            found.pieces.update(each.piece for each in full)
            low, high = span(frame.box, 1 - d)
            found.pieces.update(
                each.piece
                for each in group
                if len(full) > 1 and not each.is_edge
                if min(abs(each.low - low), abs(each.high - high)) < _ON
            )
            inner = [r for r in at_ticks if all(abs(r.at - e) > _ON for e in span(frame.box, d))]
            if inner and len(at_ticks) > 1:
                found.grids.setdefault(d, paint)


def _take_ticks(frame: Frame, d: int, rules: Rules, found: Furniture) -> None:
    """Short lines that touch a spine or an edge, or lie in line with a ruler's own marks."""
    size = max((each.size for each in frame.rulers), default=10)
    edges = [*span(frame.box, 1 - d), *(each.at for each in found.spines.values() if each.d == d)]
    own = [mark for each in frame.along(d) for mark in each.marks if mark.length < 2 * size]
    edges += {round(end, 1) for mark in own for end in (mark.low, mark.high)}
    colours = {mark.piece.paint.stroke for mark in own}
    found.ticks[d] = [
        each
        for each in rules.between(1 - d, -math.inf, math.inf)
        if each.length < max([1.3 * size, *(mark.length + _ON for mark in own[:1])])
        if not each.is_edge and len(each.piece.corners) <= 5
        if each.piece.runs(1 - d) or each.piece.is_rectangle
        if each.piece.paint.stroke in colours or (not own and is_grey(each.piece.paint.stroke))
        if any(each.low - _ON < edge < each.high + _ON for edge in edges)
        if each.piece.paint.stroke or each.piece.paint.fill in {m.piece.paint.fill for m in own}
    ]
    found.pieces.update(each.piece for each in found.ticks[d])


def _is_arrowhead(piece: Piece, found: Furniture) -> bool:
    size = max(piece.extent)
    return size < 15 and any(
        abs(piece.centre[1 - spine.d] - spine.at) < 0.1
        and min(abs(piece.centre[spine.d] - end) for end in (spine.low, spine.high)) < size
        and (piece.paint.fill or piece.paint.stroke) == spine.piece.paint.stroke
        and 0 < piece.order - spine.piece.order <= 2
        for spine in found.spines.values()
    )


def tick_length(frame: Frame, ruler: Ruler) -> float:
    """Outwards."""
    marks = [each for each in ruler.marks if each.length < 2 * ruler.size]
    if not marks:
        return 0
    low, high = span(frame.box, 1 - ruler.d)
    is_inside = low < (marks[0].low + marks[0].high) / 2 < high
    return statistics.median(each.length for each in marks) * (-1 if is_inside else 1)
