"""Finds each line's heads, and what its ends are attached to."""

import functools
import math
from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely import LineString, Point

from toolchains.boxes import extent
from toolchains.svg.diagram.blocks import Cluster
from toolchains.svg.diagram.pieces import Piece, hull_of
from toolchains.svg.geometry import Points

# In ems.
_TOUCHES = 0.45
_NEAR = 1.3
_AIMED = 3.5
"""How far short an arrow may stop of what it points straight at."""


@dataclass(eq=False)
class Tip:
    at: Points
    heading: Points
    """Outwards, and of length 1."""
    is_pointed: bool = False
    head: list[Piece] = field(default_factory=list)
    reach: float = 0
    cluster: Cluster | None = None
    line: "Line | None" = None
    gap: float = 0

    @property
    def point(self) -> Point:
        return Point(self.at + self.reach * self.heading)


@dataclass(eq=False)
class Line:
    strokes: list[Piece]
    course: LineString
    tips: list[Tip]
    marks: list[Piece] = field(default_factory=list)
    labels: list[Cluster] = field(default_factory=list)
    home: Cluster | None = None
    """The smallest that all of it lies in."""

    @classmethod
    def of(cls, piece: Piece, em: float) -> "Line":
        assert piece.route
        route, tips = piece.route, []
        back = min(em / 3, route.length / 2)
        for at, before, is_pointed in zip((0, -1), (back, -back), piece.markers, strict=True):
            end = np.array(route.coords[at])
            heading = end - route.interpolate(before).coords[0]
            tips.append(Tip(end, heading / (np.hypot(*heading) or 1), is_pointed))
        return cls([piece], route, tips)

    def is_speck(self, em: float) -> bool:
        """As a dash is, where each has a tag of its own."""
        return self.course.length < em / 5 and not self.is_arrow

    @property
    def is_arrow(self) -> bool:
        return bool(self.marks) or any(each.is_pointed for each in self.tips)


def lines_of(pieces: list[Piece], em: float) -> list[Line]:
    """With their heads. A head that is drawn with strokes is no line itself."""
    tree = shapely.STRtree([each.hull for each in pieces])
    words = shapely.STRtree([each.hull.centroid for each in pieces if each.kind == "words"])
    taken: set[Piece] = set()
    lines = []
    strokes = (each for each in pieces if each.kind == "line")
    for piece in sorted(strokes, key=lambda each: -each.size):
        if piece in taken:
            continue
        taken.add(piece)
        lines.append(line := Line.of(piece, em))
        if line.is_speck(em):
            continue
        slack = em / 6 + piece.stroke_width
        largest = min(max(2 * em, 7 * piece.stroke_width), 3 * piece.size)
        for at in sorted(tree.query(line.course, "dwithin", slack)):
            other = pieces[at]
            if other in taken or other.size > largest or other.text or other.members[1:]:
                continue
            is_blank = other.kind == "words" or not len(words.query(other.hull, "contains"))
            if is_blank and _takes_head(line, other, slack):
                taken.add(other)
    return sorted(lines, key=lambda each: each.strokes[0].order)


def _takes_head(line: Line, piece: Piece, slack: float) -> bool:
    stroke, hull = line.strokes[0], piece.hull
    tip = min(line.tips, key=lambda each: hull.distance(Point(each.at)))
    last = max(each.order for each in [stroke, *line.marks, *line.tips[0].head, *line.tips[1].head])
    follows = piece.order == last + 1
    is_pointed = piece.size < hull.area < 0.66 * hull.oriented_envelope.area
    if hull.distance(Point(tip.at)) > slack:
        if (
            is_mark := (follows or piece.order == stroke.order - 1)
            and is_pointed
            and piece.kind != "words"
        ):
            line.marks.append(piece)
        return is_mark
    offsets = shapely.get_coordinates(hull) - tip.at
    ahead, aside = offsets @ tip.heading, offsets @ (tip.heading[::-1] * (1, -1))
    is_even = abs(aside.max() + aside.min()) < 0.5 * np.ptp(aside)
    if piece.kind == "line":  # a barb turns back, where the next stretch of a line would not
        is_barb = ahead.min() < -piece.size / 3 and (follows or is_even)
        is_head = not any(piece.markers) and (is_barb or (is_even and (follows or is_pointed)))
    else:
        is_head = is_even and (is_pointed or (follows and piece.kind == "shape"))
    if is_head:
        tip.head.append(piece)
        tip.reach, tip.is_pointed = max(tip.reach, float(ahead.max())), True
    return bool(is_head)


def attach(lines: list[Line], clusters: list[Cluster], em: float) -> list[Line]:
    """Lines that go on from one another come back as one."""
    hulls = [hull_of(each.body + each.captions) for each in clusters]
    tree, margins = shapely.STRtree(hulls), functools.cache(lambda each: each.hull.buffer(em / 5))
    for line in lines:
        near = [clusters[at] for at in sorted(tree.query(line.course, "intersects"))]
        around = (e for e in near if not e.is_bare and margins(e).covers(line.course))
        line.home = [None, *around][-1]
        for tip in () if line.is_speck(em) else line.tips:
            found = tree.query(tip.point, "dwithin", _AIMED * em)
            costs = {at: _cost(line, tip, clusters[at], hulls[at], em) for at in sorted(found)}
            best = min(costs, key=costs.__getitem__, default=None)
            if best is not None and costs[best] < math.inf:
                tip.cluster, tip.gap = clusters[best], hulls[best].distance(tip.point)
    specks = [each for each in lines if each.is_speck(em)]
    lines = _chained([each for each in lines if not each.is_speck(em)], em)
    tree = shapely.STRtree([each.course for each in lines])
    for line in lines:
        for tip in line.tips:
            if not tip.cluster or tip.gap > _TOUCHES * em:
                reach = tip.gap / 2 if tip.cluster else em if tip.is_pointed else em / 3
                met = (lines[at] for at in tree.query(tip.point, "dwithin", min(reach, em)))
                others = [each for each in met if each is not line and each.course.length > em]
                if other := max(others, key=lambda each: each.course.length, default=None):
                    tip.line, tip.cluster, tip.gap = other, None, 0
    return lines + specks


def _cost(line: Line, tip: Tip, cluster: Cluster, hull: shapely.Geometry, em: float) -> float:
    """In ems, and infinite unless the tip could be attached to it."""
    if line.home and line.home not in cluster.lineage()[1:]:
        return math.inf
    point = tip.point
    distance = float(hull.distance(point)) / em
    # Of things that are equally near, the one that matters most.
    rank = 0 if cluster.words or cluster.captions else 0.5 if cluster.is_bare else 0.2
    if cluster.is_bare and line.course.distance(hull) < distance * em * 0.7 + 1e-9:
        return math.inf  # the line passes it
    if not distance:
        depth = float(hull.boundary.distance(point)) / em if hull.area else 0
        is_leaving = cluster.hull.contains(Point(tip.at - 2 * em * tip.heading))
        if cluster.is_container:
            return (
                math.inf
                if depth > (_TOUCHES if is_leaving else _NEAR)
                else depth + 0.1 + is_leaving
            )
        return rank + min(depth, _TOUCHES)
    ray = LineString([tip.at, tip.at + (_AIMED * em + tip.reach) * tip.heading])
    if distance < _TOUCHES and not cluster.is_bare:
        return rank + distance
    if hull.distance(ray) < em / 4:
        return rank + distance if line.is_arrow or distance < _NEAR else math.inf
    closes_in = hull.distance(Point(point.coords[0] + tip.heading * em / 4)) / em < distance - 0.08
    is_near = line.is_arrow and distance < _NEAR and closes_in and not cluster.is_bare
    return rank + 2 * distance if is_near else math.inf


def _chained(lines: list[Line], em: float) -> list[Line]:
    """Where exactly two plain ends meet, away from any shape."""
    ends = [(line, tip) for line in lines for tip in line.tips]
    tree, owners = shapely.STRtree([Point(tip.at) for _, tip in ends]), {t: li for li, t in ends}
    for at, (_, tip) in enumerate(ends):
        met = sorted(tree.query(Point(tip.at), "dwithin", em / 8))
        other = ends[met[-1]][1]
        is_free = all(not e.is_pointed and (not e.cluster or e.gap > em / 4) for e in (tip, other))
        first, second = owners[tip], owners[other]
        if len(met) == 2 and met[0] == at and is_free and first is not second:
            before = first.course if tip is first.tips[1] else first.course.reverse()
            after = second.course if other is second.tips[0] else second.course.reverse()
            first.course = LineString([*before.coords, *after.coords[1:]])
            first.tips = [each for each in first.tips + second.tips if each not in (tip, other)]
            first.strokes += second.strokes
            first.marks += second.marks
            first.home = first.home if first.home is second.home else None
            owners[first.tips[1]], second.strokes = first, []
    return [each for each in lines if each.strokes]


def give_labels(lines: list[Line], clusters: list[Cluster], em: float) -> None:
    """Words beside a line, and small cards that it runs through, unless they are attached."""
    attached = {tip.cluster for line in lines for tip in line.tips}
    tree = shapely.STRtree([each.course for each in lines])
    for cluster in clusters:
        words = cluster.body if cluster.is_bare else cluster.words
        if not words or cluster in attached or cluster.is_container:
            continue
        has_border = any(each.stroke_width for each in cluster.body)
        is_tall = extent(cluster.hull.bounds)[1] > extent(hull_of(words).bounds)[1] + 2 * em
        if is_tall or words[0].size_of_type > 1.5 * em:
            continue
        near = [lines[at] for at in tree.query(cluster.hull, "dwithin", 6 * em)]
        near = [each for each in near if _may_label(each, cluster, em)]
        if near and not (has_border and (near[1:] or words[1:])):
            min(near, key=lambda each: _remoteness(each, cluster, em)).labels.append(cluster)


def _may_label(line: Line, label: Cluster, em: float) -> bool:
    piece, course = label.body[0], line.course
    if label.parent and course.intersection(label.parent.hull).length < min(
        course.length / 4, 3 * em
    ):
        return False
    if any(each.stroke_width for each in label.body):
        return bool(course.distance(label.hull.centroid) < em / 2)
    group = line.strokes[0].tag.getparent()
    is_own = group is piece.tag.getparent() and group is not None and len(group) < 7
    return bool(course.distance(label.hull) < em * (6 if is_own else 1.5 if label.is_bare else 0.5))


def _remoteness(line: Line, label: Cluster, em: float) -> tuple[int, float]:
    """A tool puts a label in its line's group, or draws it straight after the line."""
    piece, stroke = label.body[0], line.strokes[0]
    shared = len(set(piece.tag.iterancestors()) & set(stroke.tag.iterancestors()))
    last = max(each.order for each in line.strokes + line.tips[0].head + line.tips[1].head)
    distance = line.course.distance(label.hull) + line.course.distance(label.hull.centroid) / 4
    return -shared, distance / em - (piece.order == last + 1)
