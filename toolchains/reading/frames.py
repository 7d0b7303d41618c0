"""Finds each panel's box, and the rulers that measure it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from toolchains.boxes import Box, area, centre, encloses, extent, gap, holds, shared, union
from toolchains.chart import MOST_PANELS
from toolchains.grouping import grouped
from toolchains.reading.pieces import SAME, Piece, Rule, Rules, Span, apart, box_of, span
from toolchains.reading.rulers import Ruler

_ALIGNED = 1.5
"""The most by which the edges of two panels in one row differ, in points."""


@dataclass(eq=False)
class Frame:
    box: Box
    is_drawn: bool = True
    """Lines show how far it reaches."""
    is_closed: bool = False
    """It is drawn as a rectangle."""
    rulers: list[Ruler] = field(default_factory=list)
    """In each direction, the main one comes first."""
    borrowed: list[Ruler] = field(default_factory=list)
    """Those among them that stand at another panel."""
    pieces: list[Piece] = field(default_factory=list)

    def along(self, d: int) -> list[Ruler]:
        return [each for each in self.rulers if each.d == d]

    def ruler(self, d: int) -> Ruler | None:
        return next(iter(self.along(d)), None)

    @property
    def reach(self) -> Box:
        """Where a box ends only because the ticks do, values may go on."""
        spans = []
        for d in (0, 1):
            ruler, (low, high) = self.ruler(d), span(self.box, d)
            before, after = (
                ruler.step
                if ruler and not self.is_closed and (abs(edge - tick) < 1 or not self.is_drawn)
                else 4
                for edge, tick in zip((low, high), ruler.span if ruler else (0, 0), strict=True)
            )
            spans.append((low - before, high + after))
        return box_of(0, *spans)

    def is_at_end(self, ruler: Ruler) -> bool:
        """Whether it stands at the right or at the bottom."""
        low, high = span(self.box, 1 - ruler.d)
        place = sum(ruler.band) / 2
        return place > high if ruler.d else place > low

    def reach_ticks(self) -> None:
        """An arrowhead shortens a spine."""
        for ruler in (each for each in self.rulers if each.is_marked):
            ticks = box_of(ruler.d, ruler.span, span(self.box, 1 - ruler.d))
            self.box = self.box if encloses(self.box, ticks, 1) else union((self.box, ticks))

    def replace(self, old: Ruler, new: Ruler) -> None:
        for rulers in (self.rulers, self.borrowed):
            rulers[:] = [new if each is old else each for each in rulers]


def find_frames(
    rulers: list[Ruler], pieces: list[Piece], rules: Rules, given: list[Box]
) -> list[Frame]:
    """`given` has the boxes of heat maps, which need no ruler."""
    bars = _bars_among(pieces)
    firm = [each for each in rulers if each.is_marked or len(each.places) > 2]
    candidates = [Frame(box) for each in firm for box in _drawn_boxes(each, rules, bars)]
    candidates += [Frame(box, False) for box in _spanned_boxes(rulers, pieces, rules)]
    candidates = list({tuple(map(round, c.box)): c for c in reversed(candidates)}.values())
    for each in candidates:
        each.rulers = _own(each.box, rulers, rules)
    frames = [_around(box, candidates, rulers, rules) for box in given]
    for each in sorted(
        candidates, key=lambda c: (not _straddles(c, rulers), _merit(c)), reverse=True
    ):
        used = [ruler for frame in frames for ruler in frame.rulers]
        own = [ruler for ruler in each.rulers if ruler not in used]
        if own and not any(ruler.is_marked for ruler in each.rulers if ruler in used):
            each.rulers = own
            is_inset = {ruler.d for ruler in each.rulers if ruler.is_marked} == {0, 1}
            is_sound = each.is_drawn or len(each.rulers) > 1 or each.rulers[0].is_marked
            if is_sound and (is_inset or not any(_overlap(each, other) for other in frames)):
                frames.append(each)
    crossings = [
        Frame(box_of(0, span(a.box, 0), span(b.box, 1)), a.is_drawn)
        for a, b in itertools.permutations(frames[:MOST_PANELS], 2)
        if a.ruler(0) and b.ruler(1) and _is_crossing(a, b, frames)
    ]
    for each in crossings + sorted(
        candidates, key=lambda frame: (not frame.is_drawn, -area(frame.box))
    ):
        is_alike = any(_lines_up(each, other) for other in frames)
        if is_alike and not each.rulers and not any(_overlap(each, other) for other in frames):
            frames.append(each)
    rectangles = [each.box for each in pieces if each.is_rectangle and min(each.extent) > 20]
    for each in frames:
        each.is_closed = any(math.dist(each.box, box) < _ALIGNED for box in rectangles)
    return _in_reading_order(frames[:MOST_PANELS])


def share_rulers(frames: list[Frame]) -> None:
    """A panel with no labels in one direction has those of the nearest in its row or column."""
    for frame, d in itertools.product(frames, (0, 1)):
        lenders = [
            (math.dist(centre(frame.box), centre(each.box)), ruler)
            for each in frames
            if math.dist(span(each.box, d), span(frame.box, d)) < _ALIGNED or not frame.is_drawn
            if (ruler := each.ruler(d)) and ruler not in each.borrowed and _fits(ruler, frame.box)
        ]
        if lenders and not frame.ruler(d):
            ruler = min(lenders, key=lambda each: each[0])[1]
            frame.rulers.append(ruler)
            frame.borrowed.append(ruler)


def deal_out(pieces: list[Piece], frames: list[Frame]) -> None:
    """Each piece goes to the smallest panel that holds it, or else to one that it lies near."""
    by_size = sorted(frames, key=lambda each: area(each.box))
    reaches = [(each, each.reach) for each in by_size]
    starts = {each: _start_of(each, frames, pieces) for each in frames}
    for piece in pieces:
        middle = centre(piece.seen)
        is_tick = min(piece.extent) < SAME and max(piece.extent) < 8
        homes = itertools.chain(
            (each for each in by_size if encloses(each.box, piece.seen, 8 if is_tick else 1)),
            (each for each in by_size[::-1] if holds(each.box, middle, 1)),
            (each for each, reach in reaches if holds(reach, middle)),
            (each for each in by_size if piece.clip and shared(each.box, piece.box)),
        )
        if home := next((each for each in homes if piece.order >= starts[each]), None):
            home.pieces.append(piece)


def _bars_among(pieces: list[Piece]) -> set[Piece]:
    """Rectangles of one thickness and several lengths, which start from one line."""
    alike: dict[tuple[int, int, int], list[Piece]] = {}
    for piece, edge in itertools.product((each for each in pieces if each.is_rectangle), range(4)):
        thickness = piece.extent[1 - edge % 2]
        alike.setdefault((edge, round(thickness), round(piece.box[edge])), []).append(piece)
    return {
        piece
        for (edge, _, _), group in alike.items()
        if len({round(each.extent[edge % 2]) for each in group}) > 1
        if len({round(each.centre[1 - edge % 2]) for each in group}) > 1
        for piece in group
    }


def _drawn_boxes(ruler: Ruler, rules: Rules, bars: set[Piece]) -> Iterator[Box]:
    """Each spine, grid line or edge that crosses a ruler's way may show how far a panel reaches."""
    d, (first, last) = ruler.d, ruler.span
    crossing = [
        each
        for each in rules.between(1 - d, first - ruler.step, last + ruler.step)
        if each.length > 1.8 * ruler.size and each.piece not in bars
        if not each.piece.is_rectangle or _covers(span(each.piece.box, d), ruler)
    ]
    for group in grouped(crossing, lambda each: (round(each.low), round(each.high))):
        across = (group[0].low, group[0].high)
        near = min(across, key=lambda edge: abs(edge - ruler.band[0]))
        spines = [
            each
            for each in rules.between(d, across[0] - ruler.size, across[1] + ruler.size)
            if each.piece not in bars and _covers((each.low, each.high), ruler)
        ]
        spine = min(spines, key=lambda r: (round(abs(r.at - near) / 4), -r.length), default=None)
        along = (spine.low, spine.high) if spine else _reach_of(ruler, rules)
        if spine or any(first - 1 < each.at < last + 1 or len(group) == 1 for each in group):
            ats = [] if spine else [each.at for each in group]
            yield box_of(d, (min([along[0], *ats]), max([along[1], *ats])), across)


def _covers(stretch: Span, ruler: Ruler) -> bool:
    """Whether it passes all of a ruler's ticks, and goes on no further than an axis would."""
    before, after = ruler.places[0] - stretch[0], stretch[1] - ruler.places[-1]
    slack = max(_ALIGNED, 0.4 * ruler.size)  # an arrowhead shortens a spine
    return min(before, after) > -slack and max(before, after) < 2.1 * ruler.step


def _spine_of(ruler: Ruler, rules: Rules) -> Rule | None:
    beside = rules.between(ruler.d, ruler.band[0] - 2 * ruler.size, ruler.band[1] + 2 * ruler.size)
    found = [r for r in beside if _covers((r.low, r.high), ruler) and not r.piece.is_rectangle]
    return min(found, key=lambda each: apart(ruler.band, (each.at, each.at)), default=None)


def _reach_of(ruler: Ruler, rules: Rules) -> Span:
    return (spine.low, spine.high) if (spine := _spine_of(ruler, rules)) else ruler.span


def _spanned_boxes(rulers: list[Ruler], pieces: list[Piece], rules: Rules) -> Iterator[Box]:
    """Those that two rulers span, and those between a ruler and the end of what it measures."""
    spans = {each: _reach_of(each, rules) for each in rulers}
    for x, y in itertools.product(rulers, rulers):
        if (x.d, y.d) == (0, 1) and all(
            apart(a.band, spans[b]) < b.step + 2 * a.size for a, b in ((x, y), (y, x))
        ):
            yield box_of(0, _up_to(spans[x], y), _up_to(spans[y], x))
    for ruler in rulers:
        if ruler.is_marked and (across := _measured_by(ruler, rulers, pieces)):
            yield box_of(ruler.d, spans[ruler], across)


def _up_to(stretch: Span, ruler: Ruler) -> Span:
    """Drawn out to the tick marks of a ruler that stands across its way."""
    low, high = ruler.band
    marks = [each for each in ruler.marks if each.length < 2 * ruler.size]
    if high < stretch[0]:
        return min(stretch[0], marks[0].high if marks else high + ruler.size / 2), stretch[1]
    if low > stretch[1]:
        return stretch[0], max(stretch[1], marks[0].low if marks else low - ruler.size / 2)
    return stretch


def _measured_by(ruler: Ruler, rulers: list[Ruler], pieces: list[Piece]) -> Span | None:
    d, mark = ruler.d, ruler.marks[0]
    sign = ruler.facing or 1
    start = max(sign * each for each in ruler.band)
    others = [
        min(sign * edge for edge in each.band)
        for each in rulers
        if each.d == d and each.is_marked and apart(each.span, ruler.span) < 0
    ]
    stop = min((each for each in others if each > start), default=math.inf)
    low, high = ruler.places[0] - ruler.step, ruler.places[-1] + ruler.step
    end = start
    for near, far in sorted(
        sorted(sign * edge for edge in span(each.seen, 1 - d))
        for each in pieces
        if low < each.seen[d] and each.seen[d + 2] < high
    ):
        if start < near < end + 12 * ruler.size and far < stop:
            end = max(end, far)
    edge = max(sign * mark.low, sign * mark.high) if mark.length < 2 * ruler.size else start + 2
    first, second = sorted((sign * edge, sign * end))
    return (first, second) if end - edge > 3 * ruler.size else None


def _fits(ruler: Ruler, box: Box) -> bool:
    low, high = span(box, ruler.d)
    slack = _ALIGNED if ruler.is_marked else 0.6 * ruler.size
    is_inside = low - slack < ruler.places[0] and ruler.places[-1] < high + slack
    return is_inside and (ruler.scale == "category" or _covers((low - slack, high + slack), ruler))


def _own(box: Box, rulers: list[Ruler], rules: Rules) -> list[Ruler]:
    """Those beside it, and those whose axis passes through it."""
    frame, found = Frame(box), []
    for ruler in (each for each in rulers if _fits(each, box)):
        low, high = span(box, 1 - ruler.d)
        distance = max(low - ruler.band[1], ruler.band[0] - high) / ruler.size
        is_faced = ruler.facing * (low + high - sum(ruler.band)) >= 0
        if is_faced and -0.4 < distance < (3.2 if ruler.is_marked else 2):
            found.append((frame.is_at_end(ruler) == bool(ruler.d), distance, ruler))
        elif distance < 0 and ruler.is_marked and (spine := _spine_of(ruler, rules)):
            is_whole = math.dist((spine.low, spine.high), span(box, ruler.d)) < ruler.size
            found += [(False, 0, ruler)] * (is_whole and low - 1 < spine.at < high + 1)
    own: dict[tuple[int, bool], Ruler] = {}
    for is_second, _, ruler in sorted(found, key=lambda each: (not each[2].is_marked, *each[:2])):
        is_weak = not ruler.is_marked and (len(ruler.places) < 3 or (is_second and not ruler.d))
        if not is_weak:
            own.setdefault((ruler.d, is_second), ruler)
    return [own[key] for key in sorted(own)]


def _merit(frame: Frame) -> tuple[int, int, bool, float]:
    marked = {each.d for each in frame.rulers if each.is_marked}
    return len(marked), len({each.d for each in frame.rulers}), frame.is_drawn, area(frame.box)


def _overlap(first: Frame, second: Frame) -> bool:
    both = shared(first.box, second.box)
    return both is not None and area(both) > 0.1 * min(area(first.box), area(second.box))


def _lines_up(frame: Frame, other: Frame) -> bool:
    reach = 20 if math.dist(extent(frame.box), extent(other.box)) < _ALIGNED else 4
    return any(
        math.dist(span(frame.box, d), span(other.box, d)) < _ALIGNED
        and extent(frame.box)[1 - d] > 0.2 * extent(other.box)[1 - d]
        and gap(frame.box, other.box) < reach * extent(other.box)[1 - d]
        and other.ruler(d)
        for d in (0, 1)
    )


def _is_crossing(column: Frame, row: Frame, frames: list[Frame]) -> bool:
    """In a grid of panels, only the first column and the last row have labels."""
    is_alike = math.dist(extent(column.box), extent(row.box)) < 2 * _ALIGNED
    return is_alike and encloses(union(each.box for each in frames), row.box)


def _in_reading_order(frames: list[Frame]) -> list[Frame]:
    def top(frame: Frame) -> float:
        return min(
            each.box[1]
            for each in frames
            if holds((0, each.box[1], 0, each.box[3]), (0, centre(frame.box)[1]))
        )

    return sorted(frames, key=lambda each: (top(each), each.box[0]))


def _straddles(frame: Frame, rulers: list[Ruler]) -> bool:
    """Whether it spans several panels, each with its own labels along the edge."""
    for ruler in (each for each in rulers if each.is_marked and each not in frame.rulers):
        (low, high), across = span(frame.box, ruler.d), span(frame.box, 1 - ruler.d)
        is_within = low - 1 < ruler.places[0] and ruler.places[-1] < high + 1
        is_faced = ruler.facing * (sum(across) - sum(ruler.band)) > 0
        is_beside = is_faced and 0 < apart(ruler.band, across) < 2 * ruler.size
        is_amid = across[0] < ruler.band[0] and ruler.band[1] < across[1] and frame.ruler(ruler.d)
        if is_within and (is_beside or (is_amid and _fits(ruler, frame.box))):
            return True
    return False


def _start_of(frame: Frame, frames: list[Frame], pieces: list[Piece]) -> int:
    """What was drawn before an inset's ground lies under it, and is not its own."""
    if not any(each is not frame and encloses(each.box, frame.box) for each in frames):
        return 0
    return next((p.order for p in pieces if p.paint.fill and math.dist(p.box, frame.box) < 1), 0)


def _around(cells: Box, candidates: list[Frame], rulers: list[Ruler], rules: Rules) -> Frame:
    """A heat map's cells may fill only a part of its axes."""
    wider = [c for c in candidates if encloses(c.box, cells, 1) and _merit(c)[::2] == (2, True)]
    return min(
        wider, key=lambda c: area(c.box), default=Frame(cells, rulers=_own(cells, rulers, rules))
    )
