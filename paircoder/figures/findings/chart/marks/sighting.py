"""Where the target has the values of one of the render's series."""

from dataclasses import dataclass

import numpy as np

from toolchains.chart import Style
from toolchains.trace import Series


@dataclass(frozen=True)
class Sighting:
    """In the target's pixels. Each array has a row for each value."""

    series: Series
    way: int
    """0 if its values run along x, and 1 if along y."""
    points: np.ndarray
    """Not a number where the target does not show it."""
    starts: np.ndarray | None = None
    """Of bars and areas."""
    slack: np.ndarray | float = 0
    """By how much more than usual each may be off."""
    style: Style | None = None
    """The series' own, if all this is from a vector target's description and so is exact."""
