"""What a person takes hold of by an element: a whole block, an arrow, a group, or just that."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import shapely
from shapely import Polygon

from toolchains.boxes import Box, Point, area, centre, encloses, extent, grown, shifted, union
from toolchains.diagram import Diagram
from toolchains.text import shorten
from toolchains.trace import Trace

Alignment = Literal["left", "centre", "right", "top", "middle", "bottom", "across", "down"]
"""The last two space things evenly."""

_PANEL = 0.25  # of the picture. What is on a larger block is dragged without it.
_BACKDROP = 0.7
_EDGES = {"left": 0.0, "centre": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5, "bottom": 1.0}


@dataclass(frozen=True)
class Thing:
    element: int
    """The one that stands for it."""
    box: Box
    name: str
    blocks: frozenset[int] = frozenset()
    """Without those that they hold."""
    connectors: frozenset[int] = frozenset()
    loose: frozenset[int] = frozenset()
    """Elements that it has besides."""
    is_grouped: bool = False


Goals = dict[Thing, Box]
"""Where each is to be."""


class Things:
    def __init__(self, trace: Trace) -> None:
        self._elements, self.diagram = trace.elements, trace.diagram or Diagram()
        rows, columns = trace.owner_map.shape
        self.page: Box = (0, 0, columns, rows)
        self._leaves: list[list[int]] = [[] for _ in trace.elements]
        for at, each in reversed(list(enumerate(trace.elements))):
            self._leaves[at] += [at] * (each.kind not in ("group", "background"))
            if each.parent is not None:
                self._leaves[each.parent] += self._leaves[at]
        blocks, parents = self.diagram.blocks, {each.parent for each in self.diagram.blocks}
        self._blocks = {
            member: at
            for at, each in enumerate(blocks)
            for is_small in [area(each.box) < _PANEL * area(self.page)]
            for member in each.body
            + each.labels * is_small
            + each.contents * (is_small and at not in parents)
        }
        self._connectors = {
            member: at
            for at, each in enumerate(self.diagram.connectors)
            for member in each.strokes + each.marks + each.ends[0].head + each.ends[1].head
        }
        labels = [label for each in self.diagram.connectors for label in each.labels]
        self._labels = {member: label for label in labels for member in label}

    def by(self, element: int, alone: bool = False) -> Thing:
        """`alone` leaves behind whatever would come along."""
        own, leaves = self._elements[element], set(self._leaves[element])
        if alone:
            return Thing(element, self.box_of(element), _titled(own.name), loose=frozenset(leaves))
        groups = [each for each in self.diagram.groups if leaves.intersection(each)]
        leaves.update(*groups, *(self._labels.get(each, ()) for each in leaves))
        blocks = {self._blocks[each] for each in leaves if each in self._blocks}
        blocks -= self.diagram.within(blocks, themselves=False)
        connectors = {self._connectors[each] for each in leaves if each in self._connectors}
        loose = leaves - self._blocks.keys() - self._connectors.keys()
        boxes = [self.diagram.blocks[each].box for each in blocks]
        boxes += [self.box_of(each) for each in loose]
        boxes = boxes or [self.diagram.connectors[each].box for each in connectors]
        name = "Group" if groups else _titled(own.name)
        if len(blocks) == 1 and not (connectors or groups):
            block = self.diagram.blocks[min(blocks)]
            element = block.body[0]
            name = shorten(block.label, 40) or (
                "Box" if block.labels else _titled(self._elements[element].name)
            )
        elif len(connectors) == 1 and not (blocks or groups):
            connector = self.diagram.connectors[min(connectors)]
            element, name = connector.strokes[0], _titled(self.diagram.name_of(connector))
        parts = frozenset(blocks), frozenset(connectors), frozenset(loose)
        return Thing(
            min(leaves) if groups else element,
            union(boxes or [own.box]),
            name,
            *parts,
            bool(groups),
        )

    def at(self, point: Point, hit: int | None) -> int | None:
        """A block without a fill is hit anywhere inside, and not only on its border."""
        blocks = reversed(self.diagram.blocks)
        under = (
            each.body[0] for each in blocks if Polygon(each.outline).contains(shapely.Point(point))
        )
        inner = next(under, hit)
        if hit is None or inner is None:
            return inner
        return inner if encloses(self._elements[hit].box, self._elements[inner].box) else hit

    def by_each(self, elements: Iterable[int], alone: bool = False) -> list[Thing]:
        """Each once, and none that another carries."""
        things = list(
            {each.element: each for each in (self.by(at, alone) for at in elements)}.values()
        )
        carried = {each: self.carried([each]) for each in things}
        return [
            each
            for at, each in enumerate(things)
            if not any(carried[each] < carried[other] for other in things)
            and carried[each] not in (carried[other] for other in things[:at])
        ]

    def enclosed(self, box: Box) -> list[Thing]:
        """Arrows count only where there is nothing else, since they follow their blocks."""
        drawn = enumerate(self._elements)
        inside = (at for at, each in drawn if self._leaves[at] == [at] and encloses(box, each.box))
        things = [each for each in map(self.by, inside) if encloses(box, each.box)]
        solid = [
            each
            for each in things
            if each.blocks or not (each.connectors or each.element in self._labels)
        ]
        return self.by_each(each.element for each in solid or things)

    def carried(self, things: Collection[Thing]) -> frozenset[int]:
        """The elements that keep their shape and their distances when these move together."""
        blocks = self.diagram.within(at for each in things for at in each.blocks)
        chosen = {at for each in things for at in each.connectors}
        members = [self.diagram.blocks[at].members for at in blocks]
        for at, each in enumerate(self.diagram.connectors):
            held = [end.block in blocks for end in each.ends]
            if all(held) or (at in chosen and not any(held)):
                members.append(each.members)
        return frozenset[int]().union(*members, *(each.loose for each in things))

    def landmarks(self, things: Collection[Thing]) -> list[Box]:
        """What these may be lined up with: the page, and the other blocks or else shapes."""
        carried = self.carried(things)
        boxes = [each.box for each in self.diagram.blocks if each.body[0] not in carried]
        if not self.diagram.blocks:
            others = (at for at, leaves in enumerate(self._leaves) if leaves == [at])
            boxes = [self.box_of(at) for at in others if at not in carried]
        return [self.page, *sorted(boxes, key=area, reverse=True)[:200]]

    def is_backdrop(self, thing: Thing) -> bool:
        return area(thing.box) > _BACKDROP * area(self.page)

    def box_of(self, element: int) -> Box:
        """Along the middle of its stroke, as a block's is."""
        each = self._elements[element]
        return grown(each.box, -min(each.stroke_width, *extent(each.box)) / 2)


def moved(things: Iterable[Thing], dx: float, dy: float) -> Goals:
    return {each: shifted(each.box, dx, dy) for each in things}


def resized(things: Collection[Thing], goal: Box) -> Goals:
    """So that together they fill the goal."""
    whole = union(each.box for each in things)

    def carried(box: Box) -> Box:
        left, top, right, bottom = (
            goal[at % 2]
            + (edge - whole[at % 2]) * extent(goal)[at % 2] / (extent(whole)[at % 2] or 1)
            for at, edge in enumerate(box)
        )
        return left, top, right, bottom

    return {each: carried(each.box) for each in things}


def aligned(things: Sequence[Thing], how: Alignment) -> Goals:
    axis = int(how in ("top", "middle", "bottom", "down"))
    whole, goals = union(each.box for each in things), Goals()
    room = extent(whole)[axis] - sum(extent(each.box)[axis] for each in things)
    start = whole[axis]
    for each in sorted(things, key=lambda each: centre(each.box)[axis]):
        size = extent(each.box)[axis]
        if how in _EDGES:
            start = whole[axis] + _EDGES[how] * (extent(whole)[axis] - size)
        by = start - each.box[axis]
        goals[each] = shifted(each.box, by * (not axis), by * axis)
        start += size + room / max(len(things) - 1, 1)
    return goals


def _titled(name: str) -> str:
    return name[:1].upper() + name[1:]
