"""Tells patterns apart by their looks, since PDFium says nothing of what one holds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolchains.boxes import Box, centre, extent, grown, shared
from toolchains.reading.marks import Pixels, Shape, hex_of

_SAMPLE = 30
"""Half the side of the part that is looked at, in points."""
_SHIFTS = {"-": (0, 2), "|": (2, 0), "\\": (2, 2), "/": (2, -2)}


def as_it_looks(shape: Shape, look: Callable[[Box], Pixels]) -> Shape:
    """With the colour of its ground, and the direction of its hatch."""
    seen = (shape.clip and shared(shape.box, shape.clip)) or shape.box
    margin = min(shape.paint.width / 2 + 0.3, min(extent(seen)) / 3)
    part = shared(grown(seen, -margin), grown((*centre(seen), *centre(seen)), _SAMPLE))
    if not part or len(shape.paths[0].corners) > 6 or "C" in shape.paths[0].verbs:
        return shape
    pixels = look(part).astype(int)
    packed, counts = np.unique(pixels @ (65536, 256, 1), return_counts=True)
    ground = int(packed[counts.argmax()]).to_bytes(3)
    ink = np.abs(pixels - list(ground)).max(axis=2)
    is_plain = hex_of(ground) == shape.paint.fill or shape.paint.fill_opacity < 1
    if is_plain:
        return shape
    return replace(shape, paint=replace(shape.paint, fill=hex_of(ground), hatch=_hatch(ink)))


def _hatch(ink: np.ndarray) -> str:
    """Lines look the same when they are shifted along themselves."""
    if min(ink.shape) < 7:
        return "?"
    rows, columns = ink.shape
    change = {
        name: np.abs(ink[2:-2, 2:-2] - ink[2 + y : rows - 2 + y, 2 + x : columns - 2 + x]).mean()
        for name, (y, x) in _SHIFTS.items()
    }
    least, second, *_ = sorted(change, key=change.__getitem__)
    if change[least] < 0.5 * change[second]:
        return least
    slanted, upright = change["/"] + change["\\"], change["-"] + change["|"]
    return "x" if slanted < upright else "+" if slanted > 1.5 * upright else "."
