"""What every search keeps: the best setting so far, and what it has to say."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from paircoder.fit.renderer import Studio
from toolchains.editing.parameters import Setting


class Search(ABC):
    seconds: ClassVar[float]
    """The time that it is given, unless the caller says."""
    longest_side: ClassVar[int]
    """A larger target is shrunk, by a whole factor, to this or less."""
    settling: float
    """The share of the time that is kept for `settle`."""
    can_carry: ClassVar[bool]
    """Its knobs can move and scale all that is drawn."""

    def __init__(self, studio: Studio, data: bool) -> None:
        self.studio, self.panel, self.data = studio, studio.panel, data
        self.best = self.panel.start
        self.notes: list[str] = []

    @abstractmethod
    def approach(self) -> Iterator[float]:
        """Improves `best`, and yields the share that is done. It may be stopped at any time."""

    @abstractmethod
    def settle(self) -> None:
        """Makes `best` tidy, at once, and then takes back from it what was not earned."""

    def fallbacks(self) -> Iterator[Setting]:
        """What to offer, in turn, until one passes the last check."""
        yield self.best
        yield Setting(self.panel.draft.changes, self.best.colours)
