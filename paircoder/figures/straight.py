"""Straight lines, as from a value to its place, and the one that most pairs agree on."""

from typing import Any, NamedTuple

import numpy as np

_MOST_TRIED = 24


class Straight(NamedTuple):
    slope: float = 1
    shift: float = 0

    @classmethod
    def fitted(cls, given: np.ndarray, found: np.ndarray) -> "Straight":
        """By least squares. `given` holds at least two different numbers."""
        centred = given - given.mean()
        slope = float(centred @ found / (centred @ centred))
        return cls(slope, float(found.mean() - slope * given.mean()))

    @classmethod
    def between(cls, given: Any, found: Any) -> "Straight":
        """From one pair of ends to another."""
        slope = float((found[1] - found[0]) / ((given[1] - given[0]) or 1)) or 1
        return cls(slope, float(found[0] - slope * given[0]))

    def __call__(self, given: Any) -> Any:
        return self.slope * given + self.shift

    def inverse(self, found: Any) -> Any:
        return (found - self.shift) / self.slope


def candidates(given: np.ndarray, found: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray]:
    """The slope and shift of the line through each two pairs, and the pairs that lie on each."""
    known = np.flatnonzero(np.isfinite(given) & np.isfinite(found))
    known = known[:: 1 + len(known) // (2 * _MOST_TRIED)]
    first, second = (known[each] for each in np.triu_indices(len(known), 1))
    is_line = (given[first] != given[second]) & (np.abs(found[first] - found[second]) > 2 * slack)
    first, second = first[is_line], second[is_line]
    with np.errstate(all="ignore"):
        slopes = (found[second] - found[first]) / (given[second] - given[first])
        shifts = found[first] - slopes * given[first]
        agree = np.abs(slopes[:, None] * given + shifts[:, None] - found) <= slack
    return np.column_stack([slopes, shifts]), agree


def through_most(
    given: np.ndarray, found: np.ndarray, slack: float
) -> tuple[Straight, np.ndarray] | None:
    """The line, and which pairs lie on it. Among equals, that whose pairs are closest together."""
    _, agree = candidates(given, found, slack)
    if not len(agree):
        return None
    spread = agree.shape[1] - agree.argmax(axis=1) - agree[:, ::-1].argmax(axis=1)
    best = agree[np.lexsort((spread, -agree.sum(axis=1)))[0]]
    if best.sum() < 2:
        return None
    return Straight.fitted(given[best], found[best]), best
