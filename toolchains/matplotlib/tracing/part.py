"""One thing that a person would point at in a chart, as the tracer gathers it."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.cbook import is_math_text

from toolchains.matplotlib.tracing.history import Execution
from toolchains.matplotlib.tracing.strokes import DrawCall
from toolchains.trace import Kind, Role
from toolchains.tracing import as_label

_MARKUP = re.compile(r"\\(math(default|rm|it|bf)|text)\b|[$\\{}]")


@dataclass(eq=False)
class ChartPart:
    kind: Kind
    role: Role
    calls: Sequence[Execution | None]
    """The first that is known drew it, and the others styled it."""
    facts: dict[str, Any] = field(default_factory=dict)
    """Further fields of its element."""
    ordinal: int | None = None
    shared_by: Hashable = None
    """Artists that agree in this are one part, as the lines of a grid are."""
    is_data: bool = False
    label: str = ""
    """As a legend would give it."""
    artist: Any = None
    axes: Any = None
    legend: Any = None
    strokes: list[DrawCall] = field(default_factory=list)


def labelled(text: str) -> dict[str, Any]:
    """The label is `10^2` for what a logarithmic axis writes in TeX."""
    return {"label": as_label(_MARKUP.sub("", text) if is_math_text(text) else text)}
