"""One difference between a render and its target. Cheap to import: no numerical libraries."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import model_validator

from toolchains.record import Record
from toolchains.trace import Axis

HOUSE_STYLE = "house style"
"""The kind of a departure from one."""

_MOST_TAKEN = 0.6


class Finding(Record):
    """What differs, in plain words, and where."""

    kind: str
    text: str
    """Made from the other fields, to be shown. Nothing depends on its wording."""
    box: tuple[int, int, int, int]
    """x0, y0, x1, y1 in the target's pixels, or the render's where nothing is to be matched."""
    line: int | None = None
    """The line of the program that drew it, when known."""
    render_box: tuple[int, int, int, int] | None = None
    """The same place in the render's pixels."""
    bounds: tuple[float, ...] | None = None
    """For a mesh: the low x, y and z and then the high, in the target's coordinates."""
    render_bounds: tuple[float, ...] | None = None
    """The same place in the model's."""
    element: str | None = None
    """Its name in the render's trace."""
    issue: str | None = None
    """What differs, more exactly than `kind` says: `dashes`, `width`, `limits`, `missing_grid`."""
    axis: Axis | None = None
    present: str | None = None
    """The render's text, colour or number."""
    wanted: str | None = None
    """The target's text, colour or number, where that is all that differs."""
    index: int | None = None
    """For a number: which of its series' values, or of its axis' two limits."""
    weight: float = 0
    """About the share of the score that it takes, when there are few."""
    dismissed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, stored: Any) -> Any:
        """Version 0.1.0 stored the present colour only as part of the text."""
        if isinstance(stored, dict) and stored.get("kind") == "colour" and "present" not in stored:
            found = re.search(r" (?:is|are) (?:about )?(#[0-9a-f]{6});", str(stored.get("text")))
            return stored | {"present": found and found[1]}
        return stored


def score_of(likeness: float, findings: Iterable[Finding]) -> float:
    """From 0 to 1. What a person has dismissed does not count."""
    return round(
        likeness * share_left(sum(each.weight for each in findings if not each.dismissed)), 4
    )


def share_left(weight: float) -> float:
    """The share of a score left by findings. It levels off, so poor drafts rank by likeness."""
    return 1 - _MOST_TAKEN * weight / (_MOST_TAKEN + weight)
