"""Box plots: a box with a line across it, and whiskers."""

import itertools
from typing import NamedTuple, get_args

from toolchains.chart import BoxPart
from toolchains.grouping import grouped
from toolchains.reading.pieces import Piece, Rule, Rules, point_at, span
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

_ON = 0.8


class _Box(NamedTuple):
    body: Piece
    places: tuple[float, ...]
    """Of its five parts, from the left or the top."""
    pieces: list[Piece]
    whisker: Piece
    median: Piece
    cap: float


def take_boxes(pool: Pool) -> list[Drawn]:
    bodies = [
        p for p in pool.pieces if p.is_closed and 4 <= len(p.corners) <= 13 and min(p.extent) > 0
    ]
    bodies = [p for p in bodies if max(p.extent) > 14 or abs(p.extent[0] - p.extent[1]) > 0.15]
    bodies = [p for p in bodies if p.is_rectangle or "C" not in p.path.verbs]
    rules = Rules(each for each in pool.pieces if bodies)
    for d in (pool.d,) if pool.is_certain else (0, 1):
        boxes = [box for each in bodies if (box := _box(each, d, rules))]
        whiskered = [
            e for e in boxes if e.places[0] < e.places[1] - _ON or e.places[4] > e.places[3] + _ON
        ]
        bars = [
            each
            for each in bodies
            if each.is_rectangle and max(each.extent) > 12 and min(each.extent) > 1.6
        ]
        if len(whiskered) > len(boxes) / 4 and len(boxes) > len(bars) / 2 - 1:
            pool.take(piece for each in boxes for piece in each.pieces)
            # The largest at each place, since a median may be a thin rectangle.
            boxes.sort(key=lambda each: each.body.extent[1 - d])
            boxes = list({round(each.body.centre[d], 1): each for each in boxes}.values())
            return _series(sorted(boxes, key=lambda each: each.body.centre[d]), d, pool)
    return []


def _box(body: Piece, d: int, rules: Rules) -> _Box | None:
    (low, high), middle, width = span(body.box, 1 - d), body.centre[d], body.extent[d]

    def across(start: float, stop: float) -> list[Rule]:
        return [
            each
            for each in rules.between(d, start, stop)
            if not each.is_edge
            and len(each.piece.corners) < 6
            and abs((each.low + each.high) / 2 - middle) < _ON
        ]

    medians = [
        r for r in across(low - _ON, high + _ON) if 0.45 * width < r.length < 1.3 * width + _ON
    ]
    whiskers = [
        each
        for each in rules.near(1 - d, middle, _ON)
        if each.piece.runs(1 - d)
        if abs(each.high - low) < _ON
        or abs(each.low - high) < _ON
        or each.low < low + _ON < high - _ON < each.high
    ]
    medians = [e for e in medians if e.piece is not body and (whiskers or not e.piece.paint.fill)]
    if not medians:
        return None
    # A cap may lie on the box's edge, and a mean is drawn after the median or dashed.
    median = min(
        medians,
        key=lambda r: (
            not low + 0.1 < r.at < high - 0.1,
            bool(r.piece.paint.dashes),
            -round(r.length),
            r.piece.order,
        ),
    )
    first, last = min([low, *(r.low for r in whiskers)]), max([high, *(r.high for r in whiskers)])
    caps = [r for end in (first, last) for r in across(end - _ON, end + _ON)]
    pieces = [body, *(each.piece for each in (*medians, *whiskers, *caps))]
    cap = max((each.length for each in caps if not low - _ON < each.at < high + _ON), default=0)
    places = (first, low, median.at, high, last)
    return _Box(body, places, pieces, whiskers[0].piece if whiskers else body, median.piece, cap)


def _series(boxes: list[_Box], d: int, pool: Pool) -> list[Drawn]:
    ruler, values = pool.frame.ruler(d), pool.frame.ruler(1 - d)
    slots = {ruler.nearest(each.body.centre[d]) for each in boxes} if ruler else set()
    is_grouped = ruler is not None and ruler.scale == "category" and len(slots) < len(boxes)
    groups = grouped(boxes, lambda each: each.body.paint if is_grouped else None)
    is_rising = values.line.slope > 0 if values else bool(d)
    found = []
    for group, (index, part) in itertools.product(groups, enumerate(get_args(BoxPart)[1:])):
        bodies = [each.body for each in group]
        points = [
            point_at(d, each.body.centre[d], each.places[index if is_rising else 4 - index])
            for each in group
        ]
        drawn = Drawn("box", style_of(bodies[0].paint), bodies[0].order, points, d, part=part)
        drawn.whisker = style_of((group[0].median if part == "median" else group[0].whisker).paint)
        drawn.cap = max(each.cap for each in group)
        drawn.widths = [each.extent[d] for each in bodies]
        if len({each.paint for each in bodies}) > 1:
            drawn.colours = [style_of(each.paint).colour or "#000000" for each in bodies]
        found.append(drawn)
    return found
