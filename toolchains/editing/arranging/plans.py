"""From where things are to be, to what becomes of every element that is concerned."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from shapely import LineString, Point, Polygon

from toolchains.boxes import Box, area, centre, extent, union
from toolchains.diagram import Block, Connector, Diagram
from toolchains.editing.arranging.routes import (
    Anchor,
    Course,
    Places,
    Warp,
    course_of,
    pairs,
    places,
)
from toolchains.editing.arranging.things import Goals, Thing
from toolchains.errors import InputError
from toolchains.trace import FARTHEST, Trace

_SLIGHT = 0.01  # pixels


@dataclass
class Plan:
    """By the indices of elements."""

    shifts: dict[int, complex] = field(default_factory=dict)
    warps: dict[int, Course] = field(default_factory=dict)
    """Of those that change their shape, or turn."""
    page: Box | None = None
    """What the picture is to cover, if that is more than it does."""


def plan_for(trace: Trace, goals: Goals) -> Plan:
    if not all(abs(edge) < FARTHEST for box in goals.values() for edge in box):
        raise InputError("A drag must be a number of pixels that stays near the picture.")
    planner = _Planner(trace)
    for thing, goal in goals.items():
        planner.place(thing, goal)
    planner.connect({})
    return planner.plan


def plan_for_end(trace: Trace, connector: int, side: int, dx: float, dy: float) -> Plan:
    """An end that is dropped in a block or close by lands on its outline."""
    planner = _Planner(trace)
    diagram, route = planner.diagram, planner.diagram.connectors[connector].route
    point, other = Point(np.add(route[-side], (dx, dy))), Point(route[side - 1])
    parents = {each.parent for each in diagram.blocks}
    for at, block in reversed(list(enumerate(diagram.blocks))):
        outline = Polygon(block.outline)
        target = outline.exterior if at in parents else outline
        if target.distance(point) < diagram.em and not outline.contains(other):
            point = outline.exterior.interpolate(outline.exterior.project(point))
            break
    planner.connect({(connector, side): complex(point.x, point.y)})
    return planner.plan


class _Planner:
    def __init__(self, trace: Trace) -> None:
        self.plan, self.diagram, self._elements = Plan(), trace.diagram or Diagram(), trace.elements
        self._blocks: dict[int | None, Warp] = {}
        self._resized: set[int] = set()
        self._chosen: dict[int, Warp] = {}

    def place(self, thing: Thing, goal: Box) -> None:
        whole = stretch(thing.box, goal)
        self._chosen |= dict.fromkeys(thing.connectors, whole)
        if np.allclose(extent(thing.box), extent(goal), atol=_SLIGHT):
            self._shift(thing.loose, shift := complex(*goal[:2]) - complex(*thing.box[:2]))
            for at in self.diagram.within(thing.blocks):
                self._blocks[at] = whole
                self._shift(self.diagram.blocks[at].members, shift)
            return
        for at in thing.loose:
            if self._elements[at].kind == "text":
                middle = places(centre(self._elements[at].box))
                self._shift([at], (whole(middle) - middle)[0])
            else:
                self.plan.warps[at] = Course(whole)
        for at in thing.blocks:
            left, top, right, bottom = pairs(whole(places(self.diagram.blocks[at].box))).ravel()
            self._blocks[at] = self._resize(at, (left, top, right, bottom))
            self._resized.add(at)

    def _resize(self, at: int, goal: Box) -> Warp:
        """Corners keep their rounding, and what is written on it its size and its alignment."""
        block, em = self.diagram.blocks[at], self.diagram.em
        box, boxes = block.box, {each: self._elements[each].box for each in block.members}
        margin = 0.3 * min(*extent(box), *extent(goal)) * _is_boxy(block)
        shapes = [each for each in block.body if self._elements[each].kind != "text"]
        spanning = [e for e in block.contents if extent(boxes[e])[0] > 0.9 * extent(box)[0]]
        is_container = any(each.parent == at for each in self.diagram.blocks)
        riders = {*block.body, *block.labels, *block.contents * (not is_container)}
        riders -= {*shapes, *spanning}
        rows = (extent(boxes[each])[1] / extent(box)[1] for each in (*shapes, *spanning))
        if margin and min(rows, default=1) < 0.5:  # under a header, only the last row grows
            margin = min(margin, em)
            warp = stretch(box, goal, (margin, extent(box)[1] - margin - 1, margin, margin))
            for each in riders:
                self._shift(
                    [each], _kept_aligned(boxes[each], box, goal, em).real + 1j * (goal[1] - box[1])
                )
        else:
            warp = stretch(box, goal, (margin,) * 4)
            if riders:
                self._shift(
                    riders, _kept_aligned(union(map(boxes.__getitem__, riders)), box, goal, em)
                )
        self.plan.warps |= dict.fromkeys((*shapes, *spanning), Course(warp))
        return warp

    def connect(self, dropped: Mapping[tuple[int, int], complex]) -> None:
        """Those that run into another connector come last, to follow that."""
        done: dict[int | None, Warp] = {}
        connectors = list(enumerate(self.diagram.connectors))
        connectors.sort(key=lambda each: sum(end.connector is not None for end in each[1].ends))
        for at, connector in connectors:
            is_held = any(end.block in self._blocks for end in connector.ends)
            anchors = []
            for side, end in enumerate(connector.ends):
                warp = self._blocks.get(end.block) or done.get(end.connector)
                if end.is_loose and end.block in self._resized:
                    warp = None
                if end.is_loose or not is_held:
                    warp = self._chosen.get(at, warp)
                tip = places(connector.route[-side])
                block = (
                    None if end.is_loose or end.block is None else self.diagram.blocks[end.block]
                )
                anchor = _anchor(
                    tip, warp or (lambda points: points), block, end.block in self._resized
                )
                anchors.append(Anchor(dropped[at, side]) if (at, side) in dropped else anchor)
            first, last = places(connector.route)[[0, -1]]
            shift = anchors[0].at - first
            if abs(anchors[1].at - last - shift) > _SLIGHT:
                done[at] = self._bend(connector, course_of(connector, anchors, self.diagram.em))
            elif abs(shift) > _SLIGHT:
                self._shift(connector.members, shift)
                done[at] = functools.partial(np.add, shift)

    def _bend(self, connector: Connector, course: Course) -> Warp:
        line = LineString(connector.route)

        def carried(along: float, behind: float) -> Warp:
            """Rigidly, with the stretch of the line between these two places."""
            old = places([line.interpolate(max(each, 0)).coords[0] for each in (along, behind)])
            new = course.warp(old)
            turn = np.exp(1j * (np.angle(new[0] - new[1]) - np.angle(old[0] - old[1])))
            return lambda points: new[0] + (points - old[0]) * turn

        def along(box: Box) -> float:
            return max(float(line.project(Point(centre(box)))), 1)

        self.plan.warps |= dict.fromkeys(connector.strokes, course)
        for end, tip, inward in zip(connector.ends, (0, line.length), (1, -1), strict=True):
            foot = tip + inward * end.reach
            behind = tip if end.reach > 1 else foot + inward
            self.plan.warps |= dict.fromkeys(end.head, Course(carried(foot, behind)))
        for mark in connector.marks:
            foot = along(self._elements[mark].box)
            self.plan.warps[mark] = Course(carried(foot, foot - 1))
        for label in connector.labels:
            box = union(self._elements[at].box for at in label)
            old = places([line.interpolate(along(box) - back).coords[0] for back in (0, 1)])
            self._shift(label, _kept_clear(box, old, course.warp(old)))
        return course.warp

    def _shift(self, members: Iterable[int], by: complex) -> None:
        self.plan.shifts |= dict.fromkeys(members, complex(np.round(by, 3)))


def _anchor(tip: Places, warp: Warp, block: Block | None, slides: bool) -> Anchor:
    """It keeps its distance from its block. If it `slides`, a side may grow past it."""
    if not block:
        return Anchor(complex(warp(tip)[0]))
    was, foot = Polygon(block.outline), tip
    if not was.contains(point := Point(pairs(tip)[0])):
        foot = places(was.exterior.interpolate(was.exterior.project(point)).coords[0])
    now, at = Polygon(pairs(warp(places(block.outline)))), pairs(warp(foot) + tip - foot)[0]
    if slides and _is_boxy(block):
        old = pairs(tip)[0]
        along = 1 - int(np.abs(np.subtract(block.box, [*old, *old])).argmin()) % 2
        low, high = now.bounds[along::2]
        at[along] = (
            old[along] if abs(2 * old[along] - low - high) < 0.7 * (high - low) else at[along]
        )
    return Anchor(complex(*at), was, now)


def _kept_clear(label: Box, old: Places, new: Places) -> complex:
    """How far it goes to stay as clear of its line as it was, from two points on each."""
    middle, (width, height) = complex(*centre(label)), extent(label)
    was, now = (np.exp(1j * np.angle(each[0] - each[1])) for each in (old, new))
    before, after = (abs(way.imag) * width / 2 + abs(way.real) * height / 2 for way in (was, now))
    offset = (middle - old[0]) / was
    offset += 1j * np.clip(offset.imag / (before or 1), -1, 1) * (after - before)
    return complex(new[0] + offset * now - middle)


def _is_boxy(block: Block) -> bool:
    return bool(Polygon(block.outline).area > 0.85 * area(block.box))


def stretch(old: Box, new: Box, margins: Box = (0, 0, 0, 0)) -> Warp:
    """What is outside the old box, or within these margins of its edges, keeps its size."""
    inner, change = np.add(old, np.multiply(margins, (1, 1, -1, -1))), np.subtract(new, old)

    def warp(points: Places) -> Places:
        steps = [np.interp(e, inner[at::2], change[at::2]) for at, e in enumerate(pairs(points).T)]
        return points + places(np.column_stack(steps))

    return warp


def _kept_aligned(inner: Box, old: Box, new: Box, em: float) -> complex:
    """How far it goes to stay in the middle, or as far from the side that it is nearer to."""
    shift = []
    for at in (0, 1):
        before, after = inner[at] - old[at], old[at + 2] - inner[at + 2]
        is_centred = abs(before - after) < max(0.2 * abs(before + after), 0.7 * em)
        share = 0.5 if is_centred else float(after < before)
        shift.append((1 - share) * (new[at] - old[at]) + share * (new[at + 2] - old[at + 2]))
    return complex(*shift)
