"""How a round differs from the last one that a person approved."""

from typing import Literal

from pydantic import PositiveInt

from toolchains.record import Record

SIDE_EFFECT = "side effect"
"""The kind of a finding about a change that nobody asked for."""

DataVerdict = Literal["unchanged", "added", "changed", "partly", "unread"]
_DATA = {
    "unchanged": "The plotted data is unchanged.",
    "added": "The plotted data is unchanged, and more is plotted.",
    "changed": "The plotted data has changed.",
    "partly": "The plotted data is unchanged, as far as it can be read.",
    "unread": "The plotted data could not be compared.",
}


class Revision(Record):
    against: PositiveInt
    """That round."""
    data: DataVerdict | None = None
    """None if it is no chart."""
    data_changes: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    """Those that a person may have asked for. The others are among the findings."""
    inherited: tuple[int, ...] = ()
    """The numbers of the findings and checks that the approved round had too."""

    @property
    def data_verdict(self) -> str:
        return _DATA[self.data] if self.data else ""
