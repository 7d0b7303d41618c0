"""Inside a worker: reads an SVG as a diagram, by what it shows and whichever tool wrote it."""

import itertools
import math
import statistics
from collections.abc import Iterable, Mapping

import shapely
from shapely import Geometry, LineString

from toolchains.base import Size
from toolchains.boxes import encloses
from toolchains.diagram import MOST_CORNERS, Block, Connector, Diagram, End
from toolchains.grouping import grouped
from toolchains.svg.diagram.blocks import Cluster, clusters_of
from toolchains.svg.diagram.connectors import Line, Tip, attach, give_labels, lines_of
from toolchains.svg.diagram.pieces import Piece, pieces_of
from toolchains.svg.document import GROUP
from toolchains.svg.walk import Node
from toolchains.trace import Element
from toolchains.tracing import as_label, thinned

_FEWEST_BARE_LINES = 4  # between shapes without words, that make a network and not a drawing


def diagram_of(drawn: Mapping[int, tuple[Element, Node]], size: Size) -> Diagram:
    """`drawn` has each element that paints, by its index in the trace."""
    pieces = [each for each in pieces_of(drawn, max(size)) if not _is_backdrop(each, size)]
    sizes = [each.size_of_type for each in pieces if each.size_of_type]
    em = min(max(statistics.median(sizes or [max(size) / 50]), 2), max(size) / 8)
    _close_panes(pieces)
    lines = lines_of(pieces, em)
    heads = {each for line in lines for each in line.marks + line.tips[0].head + line.tips[1].head}
    shapes, words = (
        [each for each in pieces if each.kind == kind and each not in heads]
        for kind in ("shape", "words")
    )
    clusters = clusters_of(shapes, words, em)
    lines = attach(lines, clusters, em)
    connectors = _connecting(lines, em)
    give_labels(connectors, clusters, em)
    reading = _Reading(clusters, lines, connectors, pieces, em)
    return Diagram(
        blocks=tuple(map(reading.block, reading.blocks)),
        connectors=tuple(map(reading.connector, connectors)),
        groups=_groups(drawn),
        em=em,
    )


def _is_backdrop(piece: Piece, size: Size) -> bool:
    margin = 0.002 if piece.stroke_width else 0.04
    left, top = margin * size[0], margin * size[1]
    return piece.kind == "shape" and encloses(piece.box, (left, top, size[0] - left, size[1] - top))


def _close_panes(pieces: list[Piece]) -> None:
    """A line that leaves one corner of the shape before it and comes back to another is its pane.

    It keeps its route, by which it is known later.
    """
    for shape, line in itertools.pairwise(pieces):
        if shape.kind == "shape" and line.route and not any(line.markers):
            corners = [(x, y) for x in shape.box[::2] for y in shape.box[1::2]]
            ends = line.route.coords[0], line.route.coords[-1]
            meets = all(min(math.dist(end, each) for each in corners) < 1 for end in ends)
            if meets and line.hull.area > line.size:
                line.kind = "shape"


def _connecting(lines: list[Line], em: float) -> list[Line]:
    """Without those that are only part of a drawing."""

    def has_words(cluster: Cluster | None) -> bool:
        return bool(cluster and (cluster.words or cluster.captions or cluster.is_container))

    def joins(line: Line) -> bool:
        first, last = (each.cluster for each in line.tips)
        return bool(first and last and first is not last and line.course.length > 2.5 * em)

    is_network = sum(map(joins, lines)) >= _FEWEST_BARE_LINES
    found = {
        line
        for line in lines
        if any(tip.cluster or tip.line for tip in line.tips) or line.is_arrow
        if (line.is_arrow and line.course.length > (2 * em if line.home else 0) * _is_adrift(line))
        or (line.course.length > em / 2 and any(has_words(tip.cluster) for tip in line.tips))
        or (is_network and joins(line))
    }
    found |= {tip.line for line in found for tip in line.tips if tip.line}
    return [each for each in lines if each in found]


def _is_adrift(line: Line) -> bool:
    return not any(tip.cluster and (tip.cluster.words or tip.cluster.is_bare) for tip in line.tips)


def _groups(drawn: Mapping[int, tuple[Element, Node]]) -> tuple[tuple[int, ...], ...]:
    names = {
        at: name
        for at, (_, node) in drawn.items()
        for each in node.lineage()
        if (name := each.element.get(GROUP))
    }
    return tuple(map(tuple, grouped(names, names.get)))


class _Reading:
    """Turns clusters and lines into records."""

    def __init__(
        self,
        clusters: list[Cluster],
        lines: list[Line],
        used: list[Line],
        pieces: list[Piece],
        em: float,
    ) -> None:
        labels = {each for line in used for each in line.labels}
        attached = {tip.cluster for line in used for tip in line.tips}
        self._connectors = {line: at for at, line in enumerate(used)}
        blocks = (
            each
            for each in clusters
            if each in attached
            or each.is_container
            or (each.captions and used)
            or (each.words and not each.is_emblem(em))
            if each not in labels
        )
        self.blocks = {each: at for at, each in enumerate(blocks)}
        self._pieces = pieces
        self._lying: dict[int | None, list[Piece]] = {}
        for each in clusters:
            if each not in self.blocks and each not in labels:
                self._lying.setdefault(self._around(each), []).extend(
                    each.body + each.words + each.captions
                )
        for line in lines:
            if line not in self._connectors:
                self._lying.setdefault(self._around(line.home), []).extend(_all_of(line))

    def block(self, cluster: Cluster) -> Block:
        lying = self._lying.get(self.blocks[cluster], [])
        labels = cluster.words + cluster.captions
        named = cluster.body if cluster.is_bare else labels
        return Block(
            body=_members(cluster.body),
            labels=_members(labels),
            contents=_members(lying),
            outline=_corners(cluster.hull if cluster.hull.area else cluster.hull.buffer(0.5)),
            parent=self._around(cluster.parent),
            label=as_label(
                next((each.text for each in named if len(each.text) > 1), "")
                or "".join(each.text for each in named[:1])
            ),
            is_frame=bool(cluster.words),
        )

    def connector(self, line: Line) -> Connector:
        first, last = ([each.point.coords[0]] * (each.reach > 0) for each in line.tips)
        return Connector(
            strokes=_members(line.strokes),
            route=_corners(LineString([*first, *line.course.coords, *last])),
            ends=(self._end(line, line.tips[0]), self._end(line, line.tips[1])),
            marks=_members(line.marks),
            labels=tuple(_members(each.body + each.words) for each in line.labels),
            is_plain=len(line.strokes) == 1 and line.strokes[0].is_plain,
        )

    def _end(self, line: Line, tip: Tip) -> End:
        block, gap = self._around(tip.cluster), tip.gap
        connector = self._connectors.get(tip.line) if tip.line else None
        if is_loose := block is None and connector is None:
            under = [each for each in self.blocks if each.hull.dwithin(tip.point, 1)]
            block = self.blocks[under[-1]] if under else None
            gap = self._clearance(line, tip)
        return End(
            block=block,
            connector=connector,
            is_loose=is_loose,
            gap=round(gap, 2),
            is_pointed=tip.is_pointed,
            head=_members(tip.head),
            reach=round(tip.reach, 2),
        )

    def _clearance(self, line: Line, tip: Tip) -> float:
        """To the nearest ink that is not the line's own."""
        own = {*_all_of(line)}
        others = (
            each.route
            or (each.hull.boundary if each.kind == "shape" and each.hull.area else each.hull)
            for each in self._pieces
            if each not in own
        )
        return float(shapely.distance(list(others), tip.point).min(initial=1e5))

    def _around(self, cluster: Cluster | None) -> int | None:
        """The block that it is, or else the nearest that it lies in."""
        lineage = cluster.lineage() if cluster else []
        return next((self.blocks[each] for each in lineage if each in self.blocks), None)


def _all_of(line: Line) -> list[Piece]:
    return line.strokes + line.marks + line.tips[0].head + line.tips[1].head


def _members(pieces: Iterable[Piece]) -> tuple[int, ...]:
    return tuple(at for each in pieces for at in each.members)


def _corners(shape: Geometry) -> tuple[tuple[float, float], ...]:
    return thinned(shapely.get_coordinates(shape.simplify(0.1)), MOST_CORNERS)
