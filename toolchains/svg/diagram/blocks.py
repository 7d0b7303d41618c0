"""Gathers shapes into blocks, and gives each the words that are written on it or under it."""

from dataclasses import dataclass, field

import shapely
from shapely import Geometry

from toolchains.boxes import area, centre, extent, gap, union
from toolchains.grouping import grouped
from toolchains.svg.diagram.pieces import Piece, hull_of, joined

_LIES_ON = 0.4  # of its own area, so that a badge on a corner counts
_TWIN = 0.6  # of what two shapes cover together


@dataclass(eq=False)
class Cluster:
    """Shapes that make one thing. It is a block once it has words or a connector."""

    body: list[Piece]
    hull: Geometry
    words: list[Piece] = field(default_factory=list)
    captions: list[Piece] = field(default_factory=list)
    parent: "Cluster | None" = None
    is_container: bool = False
    """It holds others that have words."""

    def lineage(self) -> "list[Cluster]":
        return [self, *self.parent.lineage()] if self.parent else [self]

    def is_emblem(self, em: float) -> bool:
        """It is small, and lies on another, as a letter in a circle does."""
        return bool(self.parent) and max(extent(self.hull.bounds)) < 2 * em

    @property
    def is_bare(self) -> bool:
        """It is only words."""
        return self.body[0].kind == "words"


def clusters_of(shapes: list[Piece], words: list[Piece], em: float) -> list[Cluster]:
    """The largest first. Words that belong to no shape are clusters of their own."""
    written_on = {shapes[at] for at in _holders(words, [[e] for e in shapes]) if at is not None}
    clusters = [
        Cluster(sorted(body, key=lambda each: -each.hull.area), hull_of(body))
        for body in _bodies(shapes, words, written_on, em)
    ]
    clusters.sort(key=lambda each: -each.hull.area)
    _nest(clusters)
    bodies = [each.body for each in clusters]
    holders = [None if at is None else clusters[at] for at in _holders(words, bodies)]
    for held in filter(None, holders):
        for each in () if held.is_emblem(em) else held.lineage()[1:]:
            each.is_container = True
    free: list[Cluster] = []
    for piece, holder in zip(words, holders, strict=True):
        if holder and (not holder.is_container or _is_title(piece, holder)):
            holder.words.append(piece)
        elif free and free[-1].parent is holder and _continues(free[-1].body[0], piece, em):
            piece = joined([free.pop().body[0], piece])
            free.append(Cluster([piece], piece.hull, parent=holder))
        else:
            free.append(Cluster([piece], piece.hull, parent=holder))
    icons = [each for each in clusters if not each.words]
    return clusters + [each for each in free if not _gives_caption(each, icons, em)]


def _holders(words: list[Piece], bodies: list[list[Piece]]) -> list[int | None]:
    """The smallest under the middle of each. Of two alike that overlap, the last before it."""
    hulls = [hull_of(each) for each in bodies]
    tree, sizes = shapely.STRtree(hulls), shapely.area(hulls)
    found: list[int | None] = []
    for piece in words:
        under = tree.query(shapely.Point(centre(piece.box)), "within")
        roomy = sorted((sizes[at], at) for at in under if sizes[at] > 0.5 * area(piece.box))
        alike = [(bodies[at][0].order, at) for size, at in roomy if size < 2 * roomy[0][0]]
        before = (each for each in alike if each[0] < piece.order)
        found.append(max(before, default=alike[0])[1] if alike else None)
    return found


def _bodies(
    shapes: list[Piece], words: list[Piece], written_on: set[Piece], em: float
) -> list[list[Piece]]:
    leaders = {each: each for each in shapes}
    orders = {each.order for each in words}

    def leader(piece: Piece) -> Piece:
        while leaders[piece] is not piece:
            piece = leaders[piece] = leaders[leaders[piece]]
        return piece

    hulls = [each.hull for each in shapes]
    pairs = shapely.STRtree(hulls).query(hulls, "dwithin", em / 12) if shapes else ((), ())
    for a, b in zip(*pairs, strict=True):
        if not 0 < b - a <= 6:
            continue
        first, second = shapes[a], shapes[b]
        small, large = sorted((first, second), key=lambda each: each.hull.area)
        common = small.hull.intersection(large.hull).area
        in_one_go = orders.isdisjoint(range(first.order, second.order))
        is_twin = common > _TWIN * (small.hull.area + large.hull.area - common)
        if is_twin or common >= 0.95 * small.hull.area:
            is_one = in_one_go if is_twin else _is_flush(small, large, em)
        else:  # the lid of a cylinder, the parts of an icon, the pane under a title bar
            is_part = small not in written_on and (common > 0 or large not in written_on)
            is_one = in_one_go and (is_part or second.route is not None)
        if is_one:
            leaders[leader(second)] = leader(first)
    return grouped(shapes, leader)


def _is_flush(inner: Piece, outer: Piece, em: float) -> bool:
    """It spans the other from side to side, as a header or a row does."""
    meets = [abs(a - b) < em / 5 for a, b in zip(inner.box, outer.box, strict=True)]
    return all(meets[::2]) or all(meets[1::2])


def _nest(clusters: list[Cluster]) -> None:
    tree = shapely.STRtree([each.hull for each in clusters])
    for at, each in enumerate(clusters):
        for other in sorted(tree.query(each.hull, "intersects"), reverse=True):
            hull = clusters[other].hull
            share = _LIES_ON if each.hull.area < hull.area / 2 else 0.95
            if other < at and each.hull.intersection(hull).area >= share * each.hull.area:
                each.parent = clusters[other] if len(clusters[other].lineage()) < 50 else None
                break


def _is_title(piece: Piece, container: Cluster) -> bool:
    """It is drawn straight after the container. Other words in there may be an arrow's."""
    return piece.order - 1 in (each.order for each in container.body + container.words)


def _continues(above: Piece, piece: Piece, em: float) -> bool:
    """As the next line of one label."""
    is_aligned = min(
        abs(above.box[0] - piece.box[0]), abs(centre(above.box)[0] - centre(piece.box)[0])
    )
    is_sibling = above.tag.getparent() is piece.tag.getparent()
    return is_sibling and is_aligned < em and gap(above.box, piece.box) < 0.8 * em


def _gives_caption(words: Cluster, icons: list[Cluster], em: float) -> bool:
    """To the icon or the frame that it is centred under or over, if there is one."""
    piece, beside = words.body[0], []
    for icon in icons:
        box = union([icon.hull.bounds, *(each.box for each in icon.captions)])
        is_centred = abs(centre(box)[0] - centre(piece.box)[0]) < max(extent(box)[0] / 8, em / 2)
        is_near = gap(box, piece.box) < 1.3 * em < max(extent(box))
        if icon.parent is words.parent and is_centred and is_near:
            beside.append((centre(piece.box)[1] < box[1], gap(box, piece.box), icon))
    if beside:
        min(beside, key=lambda each: each[:2])[2].captions.append(piece)
    return bool(beside)
