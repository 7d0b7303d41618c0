"""Rows of labels, and the tick marks that they stand at."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from toolchains.grouping import grouped
from toolchains.reading.marks import Label
from toolchains.reading.pieces import Piece, Rule, Rules, apart, clusters, span


def rows(labels: list[Label], d: int) -> Iterator[tuple[Label, ...]]:
    """Those of one size that are aligned at a side or in the middle, in order along `d`."""
    for turned in grouped(labels, lambda each: round(each.lead.angle / 5)):
        for alike in clusters(turned, lambda each: math.log(each.size), 0.09):
            for share in (0, 0.5, 1):

                def edge(label: Label, share: float = share) -> float:
                    low, high = span(label.room, 1 - d)
                    return low + share * (high - low)

                for row in clusters(alike, edge, 0.3 * alike[0].size):
                    yield tuple(sorted(row, key=lambda each: each.middle[d]))


def aims(row: Sequence[Label], d: int, rules: Rules) -> list[float]:
    """The place that each label points at. A slanted one may do so with either end."""
    middles = [each.middle[d] for each in row]
    if round(row[0].lead.angle) % 90 == 0:
        return middles
    ends = [sorted(each.ends, key=lambda point: point[1 - d], reverse=bool(d)) for each in row]
    ways = [[each[0][d] for each in ends], middles, [each[1][d] for each in ends]]
    costs = [statistics.fmean(cost for cost, _ in _best_marks(row, way, d, rules)) for way in ways]
    costs[0] -= 0.15  # the end that is nearest the axis is the usual one
    return ways[costs.index(min(costs))]


def marks_near(label: Label, place: float, reach: float, d: int, rules: Rules) -> list[Rule]:
    """The tick marks, grid lines and edges of panels that end beside a label."""
    band = span(label.box, 1 - d)
    return [
        each
        for each in rules.near(1 - d, place, reach)
        if apart(band, (each.low, each.high)) < 2.6 * label.size
        if not each.is_edge
        or (min(each.piece.extent) > 6 * label.size and not each.low < band[0] < each.high)
    ]


def marks_at(row: Sequence[Label], places: list[float], d: int, rules: Rules) -> list[Rule | None]:
    return [mark for _, mark in _best_marks(row, places, d, rules)]


def _best_marks(
    row: Sequence[Label], places: list[float], d: int, rules: Rules
) -> Iterator[tuple[float, Rule | None]]:
    """With their costs. A major tick mark beats a minor one that is a little nearer."""
    size = row[0].size
    reach = (0.95 if row[0].lead.angle % 90 else 0.55) * size
    nears = [marks_near(*each, reach, d, rules) for each in zip(row, places, strict=True)]
    for near, place in zip(among_peers(nears), places, strict=True):
        costs = []
        for mark in near:
            there = [each.length / size for each in near if abs(each.at - mark.at) < 0.1]
            tick = max((min(each, 1) for each in there if each < 1.5), default=0)
            weight = 2 * tick + 0.2 * (max(there) >= 1.5) - mark.is_edge
            costs.append((abs(mark.at - place) / size - weight, mark))
        yield min(costs, key=lambda each: each[0], default=(1, None))


def among_peers(nears: list[list[Rule]]) -> list[list[Rule]]:
    """Data may lie beside a label too, but only marks are the same at several."""

    def kind(mark: Rule) -> tuple[object, ...]:
        return round(mark.low), round(mark.high), mark.piece.paint

    counts = Counter(each for near in nears for each in set(map(kind, near)))
    least = max(min(2, len(nears)), max(counts.values(), default=0) / 4)
    return [
        [mark for mark in near if counts[kind(mark)] >= least]
        or [mark for mark in near if mark.length > 25]
        for near in nears
    ]


def spines_at(label: Label, mark: Rule | None, rules: Rules) -> set[Piece]:
    """The long lines and edges that a label's marks stand on."""
    marks = marks_near(label, mark.at, 0.1, 1 - mark.d, rules) if mark else []
    return {
        each.piece
        for there in marks
        for end in (there.low, there.high)
        for each in rules.near(1 - there.d, end, 0.8)
        if each.low - 0.8 < there.at < each.high + 0.8
        if (min(each.piece.extent) if each.is_edge else each.length) > 6 * label.size
    }
