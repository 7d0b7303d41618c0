"""What a person has hold of, and all that they can do with it. Each change comes with its name."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from toolchains.boxes import Box, extent, grown, union
from toolchains.editing.arranging import things
from toolchains.editing.arranging.plans import Plan, plan_for, plan_for_end
from toolchains.editing.arranging.things import Alignment, Goals, Things
from toolchains.errors import InputError
from toolchains.trace import Trace

Change = tuple[str, str]
"""The new program, and what was done."""

_SMALLEST = 2  # pixels
_ALIGNED: dict[Alignment, str] = {
    "left": "aligned left",
    "centre": "centred",
    "right": "aligned right",
    "top": "aligned at the top",
    "middle": "aligned in the middle",
    "bottom": "aligned at the bottom",
    "across": "spaced evenly across",
    "down": "spaced evenly down",
}


@runtime_checkable
class Arranges(Protocol):
    """What it draws can be moved, resized and grouped. Its traces say what holds together."""

    def arranged(self, program: str, trace: Trace, plan: Plan) -> str: ...

    def grouped(self, program: str, trace: Trace, elements: Collection[int], together: bool) -> str:
        """With these elements in one group, or else in none."""


class Held:
    def __init__(
        self,
        program: str,
        toolchain: Arranges,
        trace: Trace,
        elements: Sequence[int],
        alone: bool = False,
    ) -> None:
        """`alone` takes these elements without their labels, arrows and groups."""
        self._program, self._toolchain, self._trace = program, toolchain, trace
        self.all = Things(trace)
        self.things = self.all.by_each(elements, alone)
        self.box = union(each.box for each in self.things)
        self.carried = self.all.carried(self.things)

    @property
    def name(self) -> str:
        return f"{len(self.things)} shapes" if self.things[1:] else self.things[0].name

    @property
    def connector(self) -> int | None:
        """If that is all there is."""
        first, *others = self.things
        is_sole = len(first.connectors) == 1 and not (others or first.blocks or first.loose)
        return min(first.connectors) if is_sole else None

    def moved(self, by: Box, grows: bool = False) -> Change:
        """`by` is how far each edge goes. The page `grows` if a block would be left off it."""
        if by[:2] == by[2:]:
            return self._placed(things.moved(self.things, *by[:2]), "moved", grows)
        left, top, right, bottom = np.add(self.box, by).tolist()
        least = np.minimum(extent(self.box), _SMALLEST)
        if right - left < least[0] or bottom - top < least[1]:
            raise InputError("It cannot be made that small.")
        goals = things.resized(self.things, (left, top, right, bottom))
        return self._placed(goals, "resized", grows)

    def aligned(self, how: Alignment) -> Change:
        return self._placed(things.aligned(self.things, how), _ALIGNED[how])

    def redrawn(self, side: int, dx: float, dy: float) -> Change:
        """One end of a connector goes elsewhere."""
        if self.connector is None:
            raise InputError("That is no longer a line. Select it again.")
        plan = plan_for_end(self._trace, self.connector, side, dx, dy)
        return self._toolchain.arranged(self._program, self._trace, plan), f"{self.name} redrawn"

    def grouped(self, together: bool) -> Change:
        program = self._toolchain.grouped(self._program, self._trace, self.carried, together)
        return program, f"{self.name} grouped" if together else "Group dissolved"

    def _placed(self, goals: Goals, verb: str, grows: bool = False) -> Change:
        plan, page = plan_for(self._trace, goals), self.all.page
        blocks = [goal for thing, goal in goals.items() if thing.blocks]
        if grows and blocks:
            reach, room = union(blocks), grown(union(blocks), self.all.diagram.em)
            left, top, right, bottom = (
                room[at] if (reach[at] - page[at]) * way > 1 else page[at]
                for at, way in enumerate((-1, -1, 1, 1))
            )
            if (left, top, right, bottom) != page:
                plan = replace(plan, page=(left, top, right, bottom))
        return self._toolchain.arranged(self._program, self._trace, plan), f"{self.name} {verb}"
