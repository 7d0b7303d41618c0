"""Takes a panel's ground, spines, tick marks and grid out from among its data."""

import math
import statistics
from dataclasses import dataclass, field

from toolchains.boxes import area, encloses, extent, shared
from toolchains.chart import Side
from toolchains.grouping import grouped
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Label, Paint
from toolchains.reading.pieces import Piece, Rule, Rules, apart, is_grey, span
from toolchains.reading.rulers import Ruler

SIDES: tuple[tuple[Side, Side], ...] = (("top", "bottom"), ("left", "right"))
"""For each direction of an axis: the side where it may start, and the other."""
_ON = 1.0


@dataclass
class Furniture:
    ground: Paint | None = None
    spines: dict[Side, Rule] = field(default_factory=dict)
    references: list[Piece] = field(default_factory=list)
    """Lines from edge to edge that are no grid."""
    grounds: list[Piece] = field(default_factory=list)
    """Of its headings and its remarks."""
    grid_lines: dict[int, list[Rule]] = field(default_factory=dict)
    """By the direction of the axis."""
    ticks: dict[int, list[Rule]] = field(default_factory=dict)
    pieces: set[Piece] = field(default_factory=set)


def take_furniture(frame: Frame, named: set[str | None]) -> Furniture:
    """A level line in a colour that a legend has `named` is data, wherever it lies."""
    levels = (each for each in frame.pieces if each.runs(0) and each.extent[0] > 30)
    data = {p for p in levels if p.paint.stroke in named and not is_grey(p.paint.stroke)}
    found, rules = Furniture(), Rules(each for each in frame.pieces if each not in data)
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


def take_grounds(frame: Frame, labels: list[Label]) -> list[Piece]:
    """The boxes that fit around words, and are drawn just before them."""
    words = {each.letters[0].order: each for each in labels if any(map(str.isalpha, each.text))}
    found = []
    for piece in (each for each in frame.pieces if each.is_rectangle):
        is_plain = piece.paint.fill in (None, "#ffffff") or "C" in piece.path.verbs
        label = words.get(piece.order + 1) or words.get(piece.order + 2)
        if is_plain and label and encloses(piece.box, label.box):
            found += [piece] * (label.box[1] - piece.box[1] < 1.2 * label.size)
    frame.pieces = [each for each in frame.pieces if each not in found]
    return found


def strips_at(frame: Frame, pieces: list[Piece]) -> list[Piece]:
    """The grounds of a facet's headings, each along one side of it."""
    return [
        each
        for each in pieces
        for d in (0, 1)
        if math.dist(span(each.box, d), span(frame.box, d)) < _ON and 5 < each.extent[1 - d] < 40
        if abs(apart(span(each.box, 1 - d), span(frame.box, 1 - d))) < _ON and each.is_rectangle
        if each.extent[1 - d] < extent(frame.box)[1 - d] * 0.9
    ]


def _take_spines(frame: Frame, d: int, lines: list[Rule], found: Furniture) -> None:
    """Those along the edges, those that stand a little off them, and axes through the middle."""
    low, high = span(frame.box, 1 - d)
    rulers = frame.along(d)
    ticks = [mark for each in rulers for mark in each.marks if mark.length < 2 * each.size]
    for rule in lines:
        is_long = rule.length > 0.9 * extent(frame.box)[d] or any(
            rule.low < each.places[0] + _ON < each.places[-1] < rule.high + _ON for each in rulers
        )
        is_simple = len(rule.piece.corners) <= (6 if is_grey(_ink(rule)) else 2) or rule.is_edge
        if not (is_long and is_simple):
            continue
        is_axis = sum(each.low - _ON < rule.at < each.high + _ON for each in ticks) > 1
        if is_axis or not low + _ON < rule.at < high - _ON:
            found.pieces.add(rule.piece)
            if (rule.piece.paint.stroke or not rule.is_edge) and not rule.piece.paint.dashes:
                found.spines[SIDES[d][rule.at > (low + high) / 2]] = rule


def _take_grid(frame: Frame, d: int, lines: list[Rule], found: Furniture) -> None:
    """Long lines across axis `d`. A legend may cut some of them short."""
    places = [place for ruler in frame.along(d) for place in ruler.places]
    edges, reach = span(frame.box, d), span(frame.box, 1 - d)
    straight = [each for each in lines if not each.is_edge and len(each.piece.corners) <= 5]
    straight = [each for each in straight if each.piece.runs(each.d) or each.piece.is_rectangle]
    for group in grouped(straight, lambda each: each.piece.paint):
        paint = group[0].piece.paint
        full = [each for each in group if each.length > 0.97 * (reach[1] - reach[0])]
        inner = [each for each in full if all(abs(each.at - edge) > _ON for edge in edges)]
        at_ticks = [each for each in full if any(abs(each.at - at) < _ON for at in places)]
        is_faint = is_grey(paint.stroke or paint.fill)
        if len(at_ticks) > 1 or (len(full) > 1 and is_faint):
            found.pieces.update(
                each.piece
                for each in group
                if min(abs(each.low - reach[0]), abs(each.high - reach[1])) < _ON
            )
            found.pieces.update(each.piece for each in full)
            found.grid_lines.setdefault(d, []).extend(inner)
        elif paint.stroke and not paint.fill:
            found.references += [each.piece for each in inner if each.piece not in found.pieces]
            found.pieces.update(each.piece for each in full)


def _take_ticks(frame: Frame, d: int, rules: Rules, found: Furniture) -> None:
    """Short lines that touch a spine or an edge, or lie in line with a ruler's own marks."""
    size = max((each.size for each in frame.rulers), default=10)
    edges = {*span(frame.box, 1 - d), *(each.at for each in found.spines.values() if each.d == d)}
    own = [mark for each in frame.along(d) for mark in each.marks if mark.length < 2 * size]
    ends = {round(end, 1) for mark in own for end in (mark.low, mark.high)}
    colours = {_ink(mark) for mark in own}
    clips = {mark.piece.clip for mark in own}
    longest = max((mark.length + _ON for mark in own), default=size)

    def is_tick(rule: Rule) -> bool:
        is_stroke = rule.piece.runs(1 - d) and len(rule.piece.corners) == 2
        is_sliver = rule.piece.is_rectangle and not rule.piece.paint.stroke and not rule.is_edge
        is_alike = _ink(rule) in colours if own else is_stroke and is_grey(_ink(rule))
        is_placed = any(rule.low - _ON < edge < rule.high + _ON for edge in edges) or any(
            abs(end - at) < 0.1 for end in (rule.low, rule.high) for at in ends
        )
        return (is_stroke or is_sliver) and is_alike and is_placed and not is_error_bar(rule)

    def is_error_bar(rule: Rule) -> bool:
        """A short one may cross an axis. It has caps, or is clipped to the panel as data is."""
        clip = rule.piece.clip
        if clip and math.dist(clip, frame.box) < _ON and clips and clip not in clips:
            return True
        return all(
            any(
                abs((cap.low + cap.high) / 2 - rule.at) < 0.1 and cap.length < 3 * size
                for cap in rules.near(d, end, 0.1)
            )
            for end in (rule.low, rule.high)
        )

    short = (r for r in rules.between(1 - d, -math.inf, math.inf) if r.length < longest)
    found.ticks[d] = list(filter(is_tick, short))
    found.pieces.update(each.piece for each in found.ticks[d])


def _is_arrowhead(piece: Piece, found: Furniture) -> bool:
    size = max(piece.extent)
    return size < 15 and any(
        abs(piece.centre[1 - spine.d] - spine.at) < 0.1
        and min(abs(piece.centre[spine.d] - end) for end in (spine.low, spine.high)) < size
        and piece.ink == spine.piece.paint.stroke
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


def _ink(rule: Rule) -> str | None:
    return rule.piece.paint.stroke or rule.piece.paint.fill
