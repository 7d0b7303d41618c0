"""A connector's new course, once its ends have moved. Points here are complex numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Point, Polygon

from toolchains.diagram import Connector

Places = NDArray[Any]
"""Of complex numbers."""
Warp = Callable[[Places], Places]
Path = list[tuple[str, list[complex]]]
"""Commands as in SVG, each with its points."""

_LEVEL = 0.07  # the slope up to which a stretch counts as horizontal or vertical
_DIRECT = 0.6  # the least distance between the ends of a gentle curve, as a share of its length


@dataclass(frozen=True)
class Anchor:
    """Where an end is to be, and the outline that it is attached to, before and after."""

    at: complex
    was: Polygon | None = None
    block: Polygon | None = None


@dataclass(frozen=True)
class Course:
    warp: Warp
    """Takes each point of the old line to the new one."""
    is_square: bool = False
    path: Path | None = None
    """To be written in place of the old line, which could not be bent that far."""


def places(points: Any) -> Places:
    return np.asarray(np.asarray(points, float).reshape(-1, 2) @ (1, 1j))


def pairs(points: Any) -> NDArray[np.float64]:
    return np.column_stack([np.real(points), np.imag(points)])


def course_of(connector: Connector, anchors: Sequence[Anchor], em: float) -> Course:
    route = places(connector.route)
    steps = np.diff(route)
    lengths, chord = np.abs(steps), abs(route[-1] - route[0])
    is_level = np.minimum(abs(steps.real), abs(steps.imag)) <= _LEVEL * lengths
    runs = np.where(is_level & (lengths > em / 3), steps, 0)
    runs = np.where(abs(runs.real) > abs(runs.imag), abs(runs.real), 1j * abs(runs.imag))
    is_elbow = runs.real.any() and runs.imag.any() and abs(runs).sum() > 0.7 * lengths.sum()
    bulge = abs(((route - route[0]) / _unit(route[-1] - route[0])).imag).max()
    is_swerve = is_level[0] and is_level[-1] and bulge > em / 8
    if chord > _DIRECT * lengths.sum() and not (is_elbow or is_swerve):
        return _direct(connector, route, anchors, em)
    weights = abs(steps.real) + 1j * abs(steps.imag)
    shifts = anchors[0].at - route[0], anchors[1].at - route[-1]
    choices = [_nearest(runs, abs(shifts[0]) > abs(shifts[1])), runs] if is_elbow else [weights]
    rigid = np.minimum(lengths * 0.45, 1.5 * em) * is_elbow
    warps = [_shared(route, shifts, each, rigid) for each in choices]
    if sound := next((each for each in warps if _is_sound(route, each(route), anchors, em)), None):
        return Course(sound, is_square=True)
    if connector.is_plain and (is_elbow or is_swerve):
        corner = em / 2 if (runs == 0).sum() > 2 else 0
        return _rerouted(connector, route, anchors, corner if is_elbow else None)
    return Course(warps[-1], is_square=True)


def _direct(connector: Connector, route: Places, anchors: Sequence[Anchor], em: float) -> Course:
    """It turns and stretches. An end that would face away slides round its block."""
    ends = list(anchors)
    length, way = abs(route[-1] - route[0]), _unit(route[-1] - route[0])
    caps = [
        min(each.reach or em * (not connector.is_plain), 0.45 * length) for each in connector.ends
    ]

    def warp(points: Places) -> Places:
        local, chord = (points - route[0]) / way, ends[1].at - ends[0].at
        stretch = np.interp(local.real, (caps[0], length - caps[1]), (0, abs(chord) - length))
        return np.asarray(ends[0].at + _unit(chord) * (local + stretch))

    slid: set[int] = set()
    for side in (0, 1, 0, 1):
        tip, inward, end = route[-side], way * (1 - 2 * side), ends[side]
        if end.was is None or end.block is None or _height(end.was, tip) < -em / 2:
            continue
        before = _clearance(end.was, tip, inward, em)
        least = 0.45 if end.block.area > 0.9 * end.block.envelope.area else 0.75
        onward = _unit(ends[1 - side].at - end.at)
        if side in slid or _clearance(end.block, end.at, onward, em) < min(least, before - 0.1):
            slid.add(side)
            aside = ((tip - _middle(end.was)) / inward).imag * (len(route) == 2)
            other = ends[1 - side]
            aim = _middle(other.block) if 1 - side in slid and abs(aside) < 1 else other.at
            ends[side] = replace(end, at=_facing(end, aim, aside, tip))
    return Course(warp)


def _facing(end: Anchor, other: complex, aside: float, tip: complex) -> complex:
    """Where a ray from its middle leaves it. Arrows that ran side by side stay `aside` of that."""
    assert end.was is not None and end.block is not None
    middle, room = _middle(end.block), -_height(end.block, _middle(end.block)) / 2
    start = middle + 1j * _unit(other - middle) * np.clip(aside, -room, room)
    rim = end.block.buffer(max(_height(end.was, tip), 0), join_style="mitre").boundary
    hits = shapely.get_coordinates(rim.intersection(LineString(pairs([start, other]))))
    return complex(*hits[0]) if len(hits) else end.at


def _nearest(weights: Places, to_start: bool) -> Places:
    """Only the horizontal and the vertical stretch that are nearest to one end."""
    found = np.zeros_like(weights)
    for unit, along in ((1, weights.real), (1j, weights.imag)):
        found[np.flatnonzero(along)[0 if to_start else -1]] += unit
    return found


def _shared(
    route: Places, shifts: tuple[complex, complex], weights: Places, rigid: NDArray[np.float64]
) -> Warp:
    """Stretches share the change in x by their real weights, and that in y by the imaginary ones.

    So what is horizontal or vertical stays so. Each keeps its shape for `rigid` at either end.
    """
    line, change = LineString(pairs(route)), shifts[1] - shifts[0]
    corners = np.concatenate([[0], np.abs(np.diff(route)).cumsum()])
    knots = np.column_stack([corners[:-1] + rigid, corners[1:] - rigid]).ravel()
    done = np.concatenate([[0], weights.cumsum()]).repeat(2)[1:-1]
    across, down = done.real / (done[-1].real or 1), done.imag / (done[-1].imag or 1)

    def warp(points: Places) -> Places:
        along = shapely.line_locate_point(line, shapely.points(pairs(points)))
        x, y = np.interp(along, knots, across), np.interp(along, knots, down)
        return points + shifts[0] + places(np.column_stack([change.real * x, change.imag * y]))

    return warp


def _is_sound(old: Places, new: Places, anchors: Sequence[Anchor], em: float) -> bool:
    """Its ends still point their way, have room for a head, and stay out of their blocks."""
    for was, now in ((np.diff(old)[at], np.diff(new)[at]) for at in (0, -1)):
        if (now / _unit(was)).real < min(0.2 * abs(was), em):
            return False

    def through(route: Places, block: Polygon) -> float:
        return float(LineString(pairs(route)).intersection(block.buffer(-em / 4)).length)

    blocks = ((each.was, each.block) for each in anchors if each.was and each.block)
    return all(through(new, now) <= through(old, was) + em / 2 for was, now in blocks)


def _rerouted(
    connector: Connector, route: Places, anchors: Sequence[Anchor], corner: float | None
) -> Course:
    """Between the sides that face each other: an elbow with such corners, or else a curve."""
    shapes = [each.block or Point(pairs(each.at)[0]) for each in anchors]
    (left, top, right, bottom), other = (each.bounds for each in shapes)
    apart = max(other[0] - right, left - other[2]), max(other[1] - bottom, top - other[3])
    between = _middle(shapes[1]) - _middle(shapes[0])
    way = _unit(between.real if apart[0] > apart[1] else 1j * between.imag)
    first, last = (
        _facing(end, _middle(end.block) + sign * way * end.block.length, 0, tip)
        if end.block
        else end.at
        for end, sign, tip in zip(anchors, (1, -1), route[[0, -1]], strict=True)
    )
    start, finish = first + way * connector.ends[0].reach, last - way * connector.ends[1].reach
    half = way * ((finish - start) / way).real / 2
    corners = [start, start + half, finish - half, finish]
    old, new = LineString(pairs(route)), LineString(pairs([first, *corners[1:3], last]))

    def warp(points: Places) -> Places:
        along = shapely.line_locate_point(old, shapely.points(pairs(points)))
        caps = [min(each.reach + 1, old.length / 3, new.length / 3) for each in connector.ends]
        was, now = [(0, caps[0], each.length - caps[1], each.length) for each in (old, new)]
        return places(shapely.get_coordinates(new.interpolate(np.interp(along, was, now))))

    rest = [("C", corners[1:])] if corner is None else list(_elbow(corners, corner))
    return Course(warp, path=[("M", [start]), *rest])


def _elbow(corners: list[complex], radius: float) -> Iterator[tuple[str, list[complex]]]:
    jog = abs(corners[2] - corners[1])
    radius = min(radius, jog / 2, abs(corners[1] - corners[0]))
    for before, at, after in (corners[:3], corners[1:]) if jog > 0.05 else ():
        yield "L", [at + radius * _unit(before - at)]
        if radius:
            yield "Q", [at, at + radius * _unit(after - at)]
    yield "L", corners[-1:]


def _clearance(block: Polygon, tip: complex, way: complex, em: float) -> float:
    """1 for a line that leaves the block squarely, 0 along its side, and less into it."""
    return (_height(block, tip + way * em / 2) - _height(block, tip)) / (em / 2)


def _height(block: Polygon, at: complex) -> float:
    """Above its outline, and negative inside."""
    point = Point(at.real, at.imag)
    return float(block.boundary.distance(point)) * (-1 if block.contains(point) else 1)


def _middle(shape: shapely.Geometry) -> complex:
    return complex(places(shape.bounds).mean())


def _unit(vector: complex) -> complex:
    return complex(vector / abs(vector)) if vector else 1
