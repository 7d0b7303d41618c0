"""Pies and doughnuts: slices whose outer edges lie on circles of one size."""

import math
from dataclasses import dataclass

import numpy as np

from toolchains.boxes import Point
from toolchains.chart import Panel, Series
from toolchains.reading import numbers
from toolchains.reading.legends import Key, names_for
from toolchains.reading.marks import Label, Points
from toolchains.reading.pieces import Piece
from toolchains.reading.symbols import style_of

_SMALLEST = 12
_MOST_SLICES = 400


@dataclass(frozen=True)
class Slice:
    piece: Piece
    centre: Point
    radius: float
    hole: float
    start: float
    """In degrees anticlockwise from the right."""
    sweep: float

    def point(self, share: float) -> Point:
        """On its middle line, at this share of the radius."""
        angle, reach = math.radians(self.start + self.sweep / 2), share * self.radius
        return self.centre[0] + reach * math.cos(angle), self.centre[1] - reach * math.sin(angle)


def find_pies(pieces: list[Piece]) -> list[list[Slice]]:
    free = [
        p for p in pieces if p.paint.fill and max(p.extent) > _SMALLEST / 2 and not p.is_squared
    ]
    pies = []
    for piece in sorted(free, key=lambda each: -math.prod(each.extent))[:_MOST_SLICES]:
        circle = _circle_of(piece.path.outline) if piece in free else None
        if not circle or circle[1] < _SMALLEST or not _slice(piece, *circle):
            continue
        slices = [each for other in free if (each := _slice_near(other, *circle))]
        slices = _without_shadows(slices)
        if len(slices) > 1 and 170 < sum(each.sweep for each in slices) < 365:
            pies.append(slices)
            free = [each for each in free if not _slice_near(each, *circle)]
    return pies


def _circle_of(outline: Points) -> tuple[Point, float] | None:
    """That of its longest smooth arc."""
    steps = np.diff(outline, axis=0)
    points = outline[np.append(True, np.hypot(*steps.T) > 1e-3)]
    steps = np.diff(points, axis=0) @ (1, 1j)
    turns = steps[1:] / steps[:-1]
    is_smooth = (np.abs(np.angle(turns)) < 0.45) & (np.abs(np.log(np.abs(turns))) < 1)
    arcs = np.split(np.arange(len(steps)), np.flatnonzero(~is_smooth) + 1)
    arc = max(arcs, key=lambda each: np.abs(steps[each]).sum() * (len(each) > 2))
    if len(arc) < 3:
        return None
    on = points[arc[0] : arc[-1] + 2]
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * on, np.ones(len(on))], (on**2).sum(axis=1))
    radius = math.sqrt(max(rest + x * x + y * y, 0))
    return ((x, y), radius) if np.ptp(np.hypot(*(on - (x, y)).T)) < 0.01 * radius + 0.1 else None


def _slice_near(piece: Piece, centre: Point, radius: float) -> Slice | None:
    """One may be pulled out of its pie."""
    if math.dist(piece.centre, centre) > 1.5 * radius:
        return None
    if found := _slice(piece, centre, radius):
        return found
    own = _circle_of(piece.path.outline)
    is_alike = (
        own and abs(own[1] - radius) < 0.04 * radius and math.dist(own[0], centre) < radius / 2
    )
    return _slice(piece, *own) if own and is_alike else None


def _slice(piece: Piece, centre: Point, radius: float) -> Slice | None:
    offsets = (piece.path.outline - centre) @ (1, -1j)
    radii, slack = np.abs(offsets), 0.012 * radius + 0.1
    is_outer, is_inner = np.abs(radii - radius) < slack, radii < radii.min() + slack
    if is_outer.sum() < 2 or is_outer.all() or (is_outer | is_inner).mean() < 0.85:
        return None
    angles = np.sort(np.degrees(np.angle(offsets[is_outer])))
    gaps = np.diff(angles, append=angles[0] + 360)
    start, sweep = angles[(gaps.argmax() + 1) % len(angles)], 360 - gaps.max()
    inner = (np.degrees(np.angle(offsets[is_inner])) - start + 3) % 360
    if radii.max() > radius + slack or (radii.min() > 3 * slack and inner.max() > sweep + 6):
        return None
    return Slice(piece, centre, radius, float(radii.min()), float(start), float(sweep))


def _without_shadows(slices: list[Slice]) -> list[Slice]:
    return [
        each
        for index, each in enumerate(slices)
        if not any(
            abs(each.sweep - other.sweep) + abs((each.start - other.start + 180) % 360 - 180)
            < 0.2 * each.sweep
            for other in slices[index + 1 :]
        )
    ]


def as_panel(
    slices: list[Slice], keys: list[Key], labels: list[Label]
) -> tuple[Panel, list[Label]]:
    """And the labels that name its slices."""
    total = sum(each.sweep for each in slices)
    styles = [style_of(each.piece.paint) for each in slices]
    # The stroke from a slice to its label looks like the key of a line.
    leaders = [k for k in keys if not any(e.style.fill or e.style.marker for e in k.entries)]
    labels = labels + [label for each in leaders for label in each.labels]
    keys = [each for each in keys if each not in leaders]
    listed = names_for(styles, keys)
    beside = {} if all(listed) else _labels_of(slices, labels)
    names = [
        name or (beside[s].text if s in beside else "")
        for name, s in zip(listed, slices, strict=True)
    ]
    first, second = slices[:2]
    is_clockwise = abs((second.start + second.sweep - first.start + 180) % 360 - 180) < 3
    is_clockwise &= len(slices) > 2
    (x, y), radius = np.median([each.centre for each in slices], axis=0), first.radius
    hole = first.hole / radius if first.hole > 0.05 * radius else 0
    series = Series(
        kind="pie",
        x=tuple(names),
        y=tuple(round(100 * each.sweep / total, 2) for each in slices),
        exact=abs(total - 360) < 1.5 or abs(total - 180) < 1,
        style=styles[0],
        points=tuple(each.point((1 + hole) / 2) for each in slices),
        colours=tuple(each.fill or "#000000" for each in styles),
        start_angle=round(first.start + first.sweep * is_clockwise, 1) % 360,
        clockwise=is_clockwise,
        hole=round(hole, 3),
    )
    box = (x - radius, y - radius, x + radius, y + radius)
    return Panel(box=box, series=(series,)), list(beside.values())


def _labels_of(slices: list[Slice], labels: list[Label]) -> dict[Slice, Label]:
    """Each slice takes the nearest label that is no number, on it or beside it."""

    def distance(each: Slice, label: Label) -> float:
        places = (label.middle, *label.ends)
        return min(math.dist(each.point(share), at) for share in (0.6, 1.15) for at in places)

    words = [each for each in labels if not numbers.number_in(each.text)]
    pairs = sorted(
        ((distance(s, w), n, m) for n, s in enumerate(slices) for m, w in enumerate(words))
    )
    found: dict[Slice, Label] = {}
    for length, n, m in pairs:
        is_near = length < 0.45 * slices[n].radius + words[m].size
        if is_near and slices[n] not in found and words[m] not in found.values():
            found[slices[n]] = words[m]
    return found
