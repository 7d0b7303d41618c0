"""Inside a worker: what the tracers share, above all how they put a trace together."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from toolchains.boxes import Box
from toolchains.naming import Names
from toolchains.rasters import as_png
from toolchains.text import one_line, valid
from toolchains.trace import (
    FARTHEST,
    LONGEST_LABEL,
    LONGEST_TEXT,
    MOST_POINTS,
    MOST_STYLING_LINES,
    Element,
)


def plain(text: str) -> str:
    """Valid Unicode that fits in an element."""
    return valid(text[:LONGEST_TEXT])


def as_label(text: str) -> str:
    return one_line(plain(text))[:LONGEST_LABEL]


def named(elements: Sequence[Element], shown: Container[int]) -> dict[int, Element]:
    """Those that show, by their former indices. The others count, so that names hold steady."""
    kept = {at: new for new, at in enumerate(at for at in range(len(elements)) if at in shown)}
    return {
        at: each.model_copy(
            update={
                "name": name.words[:200],
                "plural": name.plural,
                "parent": None if each.parent is None else kept.get(each.parent),
            }
        )
        for at, (each, name) in enumerate(zip(elements, Names(elements).all(), strict=True))
        if at in kept
    }


def dash_style(pattern: Sequence[float] | None, width: float) -> str:
    """The word for lengths that are drawn and skipped in turn."""
    if pattern is None or not any(pattern[1::2] if len(pattern) > 1 else pattern):
        return "solid"
    longest, shortest = max(pattern[::2]), min(pattern[::2])
    if longest > 2 * shortest:
        return "dash-dot"
    return "dotted" if longest <= 1.5 * width else "dashed"


def other_lines(lines: Iterable[int], own: range) -> tuple[int, ...]:
    return tuple(line for line in dict.fromkeys(lines) if line not in own)[:MOST_STYLING_LINES]


def bounded(box: Iterable[float]) -> Box:
    left, top, right, bottom = (round(min(max(-FARTHEST, side), FARTHEST), 3) for side in box)
    return left, top, right, bottom


def thinned(points: ArrayLike, most: int = MOST_POINTS) -> tuple[tuple[float, float], ...]:
    """Evenly many of those that are finite and not far off, with the first and the last."""
    pairs = np.asarray(points, float).reshape(-1, 2)
    pairs = pairs[(np.abs(pairs) <= FARTHEST).all(axis=1)]
    if len(pairs) > most:
        pairs = pairs[np.linspace(0, len(pairs) - 1, most).round().astype(int)]
    return tuple((x, y) for x, y in pairs.round(2).tolist())


def owners_png(numbers: NDArray[np.uint16], shown: Iterable[int], count: int) -> bytes:
    """`Trace.owners` from a map that numbers `count` parts from 1, of which these indices show."""
    indices = np.zeros(count + 1, "<u4")
    for new, at in enumerate(shown, 1):
        indices[at + 1] = new
    colours = indices.view(np.uint8).reshape(-1, 4)[:, :3]
    if len(indices) <= 256:  # a third of the bytes to compress
        picture = Image.fromarray(numbers.astype(np.uint8))
        picture.putpalette(colours.tobytes())
    else:
        picture = Image.fromarray(colours.take(numbers, axis=0))
    return as_png(picture, compress_level=1)
