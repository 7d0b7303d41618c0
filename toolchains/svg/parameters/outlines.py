"""The parameters of a path. Each moves one point, however the path is written."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolchains.boxes import union
from toolchains.editing.parameters import FIXED, Binding, Parameter, SearchSpace
from toolchains.editing.values import Number
from toolchains.svg.geometry import Point
from toolchains.svg.literals.paths import Segment
from toolchains.svg.parameters.placing import Placement


class _Coordinate(NamedTuple):
    value: float
    parameter: int


_Spot = tuple[_Coordinate, _Coordinate]
_ORIGIN = _Coordinate(0, FIXED), _Coordinate(0, FIXED)


class Pen:
    """Follows a path, and adds its parameters and bindings to a space."""

    def __init__(
        self,
        space: SearchSpace,
        place: Placement,
        owner: str,
        free: Callable[[Number], Parameter | None],
    ) -> None:
        self.points: list[Point] = []
        self.hull: list[Point] = []
        """The points, and as many more as it takes to surround its arcs."""
        self._space, self._place, self._owner, self._free = space, place, owner, free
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
        """A point that returns to the start shares its parameters, to keep the outline closed."""
        ends = [each.value + at.value * relative for each, at in zip(pair, self._at, strict=True)]
        closes = may_close and all(
            abs(end - start.value) < 1e-9 for end, start in zip(ends, self._start, strict=True)
        )
        shared = [each.parameter if closes else None for each in self._start]
        x, y = (self._coordinate(pair[axis], axis, relative, shared[axis]) for axis in (0, 1))
        return x, y

    def _coordinate(
        self, number: Number, axis: int, relative: bool, shared: int | None = None
    ) -> _Coordinate:
        origin = self._at[axis] if relative else _ORIGIN[axis]
        if not (parameter := self._free(number)):
            return _Coordinate(origin.value + number.value, origin.parameter)
        parameter.follows = self._last[axis]
        parameter.with_drawing = self._place.with_drawing(origin.value + number.value, axis)
        self._last[axis] = index = self._space.add(parameter) if shared is None else shared
        self._bind(number, index, origin.parameter)
        return _Coordinate(origin.value + number.value, index)

    def _arc(self, across: Number, down: Number, tilt: Number) -> tuple[float, list[int]]:
        """Its reach from its ends, and its parameters. A circular arc tends to stay one."""
        parameters, is_round = list[int](), across.value == down.value
        for number in (across, down) if is_round else (across, down, tilt):
            if parameter := self._free(number):
                parameter.follows = parameters[-1] if parameters and is_round else FIXED
                parameters.append(self._space.add(parameter))
                self._bind(number, parameters[-1])
        return 2 * max(abs(across.value), abs(down.value)), parameters

    def _bind(self, number: Number, parameter: int, origin: int = FIXED) -> None:
        name = f"{number.name} of {self._owner}"
        self._space.bindings.append(Binding(number, name, parameter, origin))

    def _mirrored(self) -> _Spot:
        x, y = (
            _Coordinate(2 * at.value - handle.value, handle.parameter)
            for at, handle in zip(self._at, self._handle, strict=True)
        )
        return x, y

    def _touch(self, spots: list[_Spot], bulge: float = 0, also: Iterable[int] = ()) -> None:
        """These points shape one stretch of the outline, so their parameters act all along it."""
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
            for index in {*also, *(each.parameter for spot in spots for each in spot)} - {FIXED}:
                parameter = self._space.parameters[index]
                parameter.box = union([box, parameter.box or box])


def polygon(numbers: list[Number]) -> list[Segment]:
    pairs = zip(numbers[::2], numbers[1::2], strict=False)
    return [Segment("L" if index else "M", pair) for index, pair in enumerate(pairs)]
