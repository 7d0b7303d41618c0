"""What every search keeps: the best variant so far, and what it has to say."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from paircoder.fit.renderer import Renderer
from toolchains.editing.parameters import Variant


class FitSearch(ABC):
    seconds: ClassVar[float]
    """The time that it is given, unless the caller says."""
    longest_side: ClassVar[int]
    """A larger target is shrunk, by a whole factor, to this or less."""
    settling: ClassVar[float]
    """The share of the time that is kept for `settle`."""
    can_move_all: ClassVar[bool]
    """Its parameters can move and scale all that is drawn."""

    def __init__(self, renderer: Renderer) -> None:
        self.renderer, self.space = renderer, renderer.space
        self.best = self.space.start
        self.notes: list[str] = []

    @abstractmethod
    def approach(self) -> Iterator[float]:
        """Improves `best`, and yields the share that is done. It may be stopped at any time."""

    @abstractmethod
    def settle(self) -> None:
        """Makes `best` tidy, at once, and then undoes the changes that did not help."""

    def fallbacks(self) -> Iterator[Variant]:
        """What to offer, in turn, until one passes the last check."""
        yield self.best
        yield Variant(self.space.draft.changes, self.best.colours)
