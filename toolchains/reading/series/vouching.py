"""Whether a series has earned the word exact.

Almost any shape can be measured as a line, an area or a bar. So a series must wholly fit its kind,
or be named by a legend, and the panel must hold nothing else that might be a part of it.
"""

import numpy as np

from toolchains.boxes import extent, holds
from toolchains.reading.pieces import SAME, Piece, is_grey
from toolchains.reading.series.areas import line_within
from toolchains.reading.series.drawn import Drawn, Pool

_ODD = {
    "line": "Its lines turn back on themselves, and may be contours or drawings.",
    "area": "Its areas may be something else, such as violins or filled contours.",
    "bar": "Its bars may be the cells of something else, such as a mosaic.",
}
_INCOMPLETE = "Shapes that could not be read may belong to its series."
_CUT = "A series is cut off at the panel's edge, and the values there are only where it was cut."


def vouch_for(series: list[Drawn], unread: list[Piece], pool: Pool) -> None:
    """Gives each its doubt. One misfit casts doubt on all of its kind that have no name."""
    sides = extent(pool.frame.box)  # a shading from edge to edge is no part of anything
    strays = [
        p for p in unread if not p.is_rectangle or all(np.less(p.extent, np.subtract(sides, 1)))
    ]
    inks = {_ink(p.ink, p.paint.width) for p in strays}
    unnamed = [each for each in series if each.style.colour not in pool.named]
    odd = {_kind(each) for each in unnamed if not _fits_its_kind(each, series)}
    for drawn in series:
        if drawn in unnamed and _kind(drawn) in odd:
            drawn.doubt = _ODD[_kind(drawn)]
        elif _ink(drawn.style.colour, drawn.style.width) in inks or len(strays) > 2 * len(series):
            drawn.doubt = _INCOMPLETE
        elif _is_cut(drawn, pool):
            drawn.doubt = _CUT


def _ink(colour: str | None, width: float) -> object:
    """Grey is also the colour of whatever is written on a chart."""
    return (colour, width) if is_grey(colour) else colour


def _kind(drawn: Drawn) -> str:
    return "bar" if drawn.kind == "histogram" else "" if drawn.style.marker else drawn.kind


def _fits_its_kind(drawn: Drawn, series: list[Drawn]) -> bool:
    points, peers = np.array(drawn.points), [e for e in series if _kind(e) == _kind(drawn)]
    match _kind(drawn):
        case "line":  # it keeps going one way, or is a single open track
            steps = np.delete(np.diff(points, axis=0), [n - 1 for n in drawn.gaps], axis=0)
            is_steady = ((steps > -SAME).all(axis=0) | (steps < SAME).all(axis=0)).any()
            is_open = np.hypot(*(points[0] - points[-1])) > 1
            return bool(is_steady or (is_open and len(peers) == 1 and not drawn.gaps))
        case "area":  # it has a level base or a line within, or two edges that are not mirrored
            tops, bases = points[:, 1 - drawn.d], np.array(drawn.bases)
            is_blunt = abs(tops - bases)[[0, -1]].min() > 1
            has_edges = (drawn.is_paired or is_blunt) and np.ptp(tops + bases) > 2 * SAME
            return bool(np.ptp(bases) < SAME or has_edges or line_within(drawn, series))
        case "bar":  # they start from one line, or else have one thickness and several sizes
            bars = [
                (base, width, abs(point[1 - each.d] - base))
                for each in peers
                for base, width, point in zip(each.bases, each.widths, each.points, strict=True)
            ]
            starts, widths, sizes = np.ptp(bars, axis=0)
            return bool(starts < 1 or (widths < 1 + 0.1 * bars[0][1] and sizes > 1))
    return True


def _is_cut(drawn: Drawn, pool: Pool) -> bool:
    """Some tools leave out what lies past the panel or the page, and end a shape at the edge."""
    box, points, d = pool.frame.box, drawn.points, drawn.d
    if _kind(drawn) == "bar":  # those that do also put tick marks on the far side
        edge = box[2] if d else box[1]
        is_boxed = any(t.low - SAME < edge < t.high + SAME for t in pool.furniture.ticks[d])
        is_boxed &= all(abs(each - pool.baseline(d)) < 1 < abs(each - edge) for each in drawn.bases)
        return is_boxed and any(abs(each[1 - d] - edge) < SAME for each in points)
    if drawn.kind not in ("line", "errorbar") or len(points) < 2:
        return False
    is_out = [not holds(box, each, -SAME) for each in points]
    ends = {0, len(points) - 1}
    bare = set(range(len(points))).difference(drawn.marked) if drawn.marked else set()
    return (
        any(is_out[n - 1] and is_out[n] for n in drawn.gaps)
        or any(pool.is_at_rim(points[end]) and not is_out[n] for end, n in ((0, 1), (-1, -2)))
        or (bare <= ends and any(is_out[n] for n in bare))
    )
