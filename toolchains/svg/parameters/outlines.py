"""The knobs of a path. Each moves one point, however the path is written."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolchains.boxes import union
from toolchains.editing.parameters import FIXED, Dial, Knob, Panel
from toolchains.editing.values import Number
from toolchains.svg.geometry import Point
from toolchains.svg.literals.paths import Segment
from toolchains.svg.parameters.placing import Placement


class _Coordinate(NamedTuple):
    value: float
    knob: int


_Spot = tuple[_Coordinate, _Coordinate]
_ORIGIN = _Coordinate(0, FIXED), _Coordinate(0, FIXED)


class Pen:
    """Follows a path, and adds its knobs and dials to a panel."""

    def __init__(
        self, panel: Panel, place: Placement, owner: str, knob_for: Callable[[Number], Knob | None]
    ) -> None:
        self.points: list[Point] = []
        self.hull: list[Point] = []
        """The points, and as many more as it takes to surround its arcs."""
        self._panel, self._place, self._owner, self._knob_for = panel, place, owner, knob_for
        self._start = self._at = self._handle = _ORIGIN
        self._last = [FIXED, FIXED]

    def follow(self, segments: Iterable[Segment]) -> None:
        for segment in segments:
            command = segment.command.upper()
            if command in "MZ":
                self._touch([self._at, self._start])  # a fill closes it, with or without Z
            if command == "Z":
                self._at = self._handle = self._start
            else:
                self._draw(command, segment)
        self._touch([self._at, self._start])

    def _draw(self, command: str, segment: Segment) -> None:
        numbers, relative = segment.numbers, segment.command.islower()
        bulge, shaping = self._arc(*numbers[:3]) if command == "A" else (0, [])
        if command == "M":
            self._last = [FIXED, FIXED]
        if command in "HV":
            axis = "HV".index(command)
            moved = self._coordinate(numbers[0], axis, relative)
            spots = [(self._at[0], moved) if axis else (moved, self._at[1])]
        else:
            numbers = numbers[5:] if command == "A" else numbers
            pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
            spots = [self._spot(pair, relative, may_close=False) for pair in pairs[:-1]]
            spots.append(self._spot(pairs[-1], relative, may_close=command != "M"))
        if command == "M":
            self._start = spots[0]
        else:
            self._touch([self._at, *spots, *[self._mirrored()] * (command in "ST")], bulge, shaping)
        self._at, self._handle = spots[-1], spots[-2:][0]

    def _spot(self, pair: tuple[Number, Number], relative: bool, may_close: bool) -> _Spot:
        """A point that returns to the start shares its knobs, so that the outline stays closed."""
        ends = [each.value + at.value * relative for each, at in zip(pair, self._at, strict=True)]
        closes = may_close and all(
            abs(end - start.value) < 1e-9 for end, start in zip(ends, self._start, strict=True)
        )
        x, y = (
            self._coordinate(number, axis, relative, self._start[axis].knob if closes else None)
            for axis, number in enumerate(pair)
        )
        return x, y

    def _coordinate(
        self, number: Number, axis: int, relative: bool, shared: int | None = None
    ) -> _Coordinate:
        origin = self._at[axis] if relative else _ORIGIN[axis]
        if not (knob := self._knob_for(number)):
            return _Coordinate(origin.value + number.value, origin.knob)
        knob.follows = self._last[axis]
        knob.carried = self._place.carried(origin.value + number.value, axis)
        self._last[axis] = index = self._panel.add(knob) if shared is None else shared
        self._dial(number, index, origin.knob)
        return _Coordinate(origin.value + number.value, index)

    def _arc(self, across: Number, down: Number, tilt: Number) -> tuple[float, list[int]]:
        """How far it can reach from its ends, and its knobs. A circular arc tends to stay one."""
        knobs, is_round = list[int](), across.value == down.value
        for number in (across, down) if is_round else (across, down, tilt):
            if knob := self._knob_for(number):
                knob.follows = knobs[-1] if knobs and is_round else FIXED
                knobs.append(self._panel.add(knob))
                self._dial(number, knobs[-1])
        return 2 * max(abs(across.value), abs(down.value)), knobs

    def _dial(self, number: Number, knob: int, origin: int = FIXED) -> None:
        self._panel.dials.append(Dial(number, f"{number.name} of {self._owner}", knob, origin))

    def _mirrored(self) -> _Spot:
        x, y = (
            _Coordinate(2 * at.value - handle.value, handle.knob)
            for at, handle in zip(self._at, self._handle, strict=True)
        )
        return x, y

    def _touch(self, spots: list[_Spot], bulge: float = 0, also: Iterable[int] = ()) -> None:
        """These points shape one stretch of the outline, so their knobs act all along it."""
        if spots[0] is _ORIGIN:
            return
        points = [(x.value, y.value) for x, y in spots]
        if bulge:
            (x, y), (far_x, far_y) = points
            bulge = max(bulge, abs(far_x - x) + abs(far_y - y))
            points += [(x + dx, y + dy) for dx in (-bulge, bulge) for dy in (-bulge, bulge)]
        self.points += points[: len(spots)]
        self.hull += points
        if box := self._place.box(points):
            for index in {*also, *(each.knob for spot in spots for each in spot)} - {FIXED}:
                knob = self._panel.knobs[index]
                knob.box = union([box, knob.box or box])


def polygon(numbers: list[Number]) -> list[Segment]:
    pairs = zip(numbers[::2], numbers[1::2], strict=False)
    return [Segment("L" if index else "M", pair) for index, pair in enumerate(pairs)]
