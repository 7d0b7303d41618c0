"""Hatches. A pattern is told by its looks, since PDFium says nothing of what one holds."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from toolchains.boxes import Box, centre, encloses, extent, grown, shared
from toolchains.reading.marks import Paint, Pixels, Shape, hex_of

_SAMPLE = 30
"""Half the side of the part that is looked at, in points."""
_WAYS = {"-": (0, 1), "|": (1, 0), "\\": (1, 1), "/": (1, -1)}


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
    hatch, lines = _hatch(ink), (0.0, 0.0)
    starts = np.diff((ink > ink.max() / 2).astype(int), axis=int(hatch != "-")) > 0
    if starts.any():  # a row or a column crosses so many lines in a point
        slant = math.sqrt(2) if hatch in "/\\x" else 1
        crossed = slant * starts.mean() * len(ink) / extent(part)[1]
        lines = round((1 + (hatch == "x")) / crossed, 1), round(ink.mean() / ink.max() / crossed, 1)
    paint = replace(shape.paint, fill=hex_of(ground), hatch=hatch, hatch_lines=lines)
    return replace(shape, paint=paint)


def drawn_over(box: Box, paint: Paint, lines: Shape) -> Paint | None:
    """The paint of a filling, if these are the lines of its hatch, clipped to it."""
    if not (paint.fill and lines.clip and math.dist(lines.clip, box) < 1 and len(lines.paths) > 2):
        return None
    strokes = [each for each in lines.paths if not encloses(box, each.box, 0.1)]
    if {each.verbs for each in strokes} != {"L"}:
        return None
    ends = np.array([each.nodes for each in strokes]) @ (1, 1j)
    angles = np.round(np.angle(ends[:, 1] - ends[:, 0]) % math.pi, 1)
    if len(set(angles)) > 2 or not all(0.1 < each % (math.pi / 2) < 1.4 for each in angles):
        return None
    offsets = (ends[:, 0] / (ends[0, 1] - ends[0, 0])).imag * abs(ends[0, 1] - ends[0, 0])
    gaps = np.diff(np.unique(offsets[angles == angles[0]].round(1)))
    names = {*paint.hatch, *("\\" if each < math.pi / 2 else "/" for each in angles)}
    hatch, gap = "x" if len(names) > 1 else names.pop(), round(float(gaps.max(initial=0)), 1)
    return replace(paint, hatch=hatch, hatch_lines=(gap, lines.paint.width))


def _hatch(ink: np.ndarray) -> str:
    """Lines look the same when they are shifted along themselves."""
    if min(ink.shape) < 7:
        return "?"
    most = min(6, min(ink.shape) // 3)
    inner = (slice(most, -most),) * 2
    change = dict.fromkeys(_WAYS, 0.0)
    for (name, (y, x)), n in itertools.product(_WAYS.items(), range(2, most + 1)):
        change[name] += abs(ink - np.roll(ink, (n * y, n * x), (0, 1)))[inner].mean()
    least, second, *_ = sorted(change, key=change.__getitem__)
    if change[least] < 0.5 * change[second]:
        return least
    slanted, upright = change["/"] + change["\\"], change["-"] + change["|"]
    return "x" if slanted < 0.9 * upright else "+" if slanted > 1.4 * upright else "."
