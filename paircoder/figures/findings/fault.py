"""One cause of difference, in a scene's pixels, and the small words in which all are put."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import toolchains.text
from paircoder.figures.box import Box

Kind = Literal[
    "text", "colour", "shape", "position", "missing", "extra", "style", "marker", "layout", "font"
]

# The least real fault must outweigh a light one together with all that noise can cost.
LIGHT, SLIGHT, PLAIN, WRONG_TEXT, GRAVE = 0.008, 0.03, 0.05, 0.07, 0.25
LONGEST_QUOTE = 60
PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


@dataclass(frozen=True)
class Fault:
    kind: Kind
    text: str
    box: Box
    weight: float
    element: int | None = None
    wanted: str | None = None
    colour: str | None = None
    """Of something that is missing."""
    line: int | None = None
    """Where it is not that of the element."""


def as_one(faults: Sequence[Fault]) -> Fault:
    """The worst of several with one cause, in a box around them all."""
    worst = max(faults, key=lambda each: each.weight)
    more = f" (and {len(faults) - 1} more like it)" * (len(faults) > 1)
    box, weight = Box.around(each.box for each in faults), worst.weight * min(2, len(faults) ** 0.3)
    return replace(worst, text=worst.text + more, box=box, weight=weight)


def weigh(share: float, least: float = SLIGHT) -> float:
    """A fault that spoils this share of the picture."""
    return float(least + (GRAVE - least) * min(1, 2 * share) ** 0.7)


def place(box: Box, within: Box) -> str:
    if box.width > 0.7 * within.width and box.height > 0.7 * within.height:
        return "all over"
    x, y = box.moved(1, -within.left, -within.top).centre
    column, row = 3 * x / max(1, within.width), 3 * y / max(1, within.height)
    return PLACES[int(min(max(row, 0), 2))][int(min(max(column, 0), 2))]


def too_far(across: float, down: float) -> str:
    """Of something that would have to move by this much."""
    least = 0.4 * max(abs(across), abs(down))
    ways = ["too high" if down > 0 else "too low"] * int(abs(down) >= least)
    ways += ["too far left" if across > 0 else "too far right"] * int(abs(across) >= least)
    return " and ".join(ways)


def says(name: str, singular: str, plural: str = "") -> str:
    """A name with the verb that agrees with it."""
    head = re.split(r" (?:of|in|at|on) | ['(#]", name)[0]
    is_plural = (head.endswith("s") and not head.endswith("axis")) or " and " in name
    plural = plural or {"is": "are", "has": "have"}.get(singular, singular.removesuffix("s"))
    return f"{name} {plural if is_plural else singular}"


quoted = functools.partial(toolchains.text.quoted, most=LONGEST_QUOTE)


def listed(items: Sequence[str], most: int = 3) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def series(words: Sequence[str]) -> str:
    words = [each[:20] for each in words]
    return ", ".join(words if len(words) < 9 else [*words[:5], "…", words[-1]])
