"""One difference between the pictures, in a scene's pixels, and how much it weighs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from paircoder.figures.box import Box
from paircoder.figures.sentences import Facts

# The smallest real mismatch must cost more than a light one plus compression noise.
LIGHT, SLIGHT, PLAIN, WRONG_TEXT, GRAVE = 0.008, 0.03, 0.05, 0.07, 0.25


@dataclass(frozen=True)
class Mismatch:
    facts: Facts
    box: Box
    weight: float
    element: int | None = None
    group: list[int] = field(default_factory=list)
    """All that it is about, where they are several."""
    offer: str | None = None
    """The text, colour or number that the element would have to be given."""
    value: tuple[int, float] | None = None
    """For a number: which of its series' values or its axis' limits it is, and what it is."""
    text: str = ""
    """Its sentence, if a check has made that already."""
    line: int | None = None
    """Where it is not that of the element."""
    parts: Sequence["Mismatch"] = ()
    """Those of single elements of its group."""
    entries: "Mismatch | None" = None
    """A missing series is missing from the legend too."""
    from_line: int = 0
    alike: int = 0
    """How many others it stands for: from the same line, and with the same cause."""

    @property
    def kind(self) -> str:
        return (self.parts[0] if self.parts else self).facts.issue.kind


def as_one(mismatches: Sequence[Mismatch]) -> Mismatch:
    """The worst of several with one cause, in a box around them all."""
    worst = max(mismatches, key=lambda each: each.weight)
    box = Box.around(each.box for each in mismatches)
    weight = worst.weight * min(2, len(mismatches) ** 0.3)
    return replace(worst, box=box, weight=weight, alike=sum(1 + e.alike for e in mismatches) - 1)


def weigh(share: float, least: float = SLIGHT) -> float:
    """The weight of a mismatch that covers this share of the picture."""
    return float(least + (GRAVE - least) * min(1, 2 * share) ** 0.7)
