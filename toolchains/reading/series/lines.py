"""Lines, with the markers that sit on them."""

import math

import numpy as np
from scipy.spatial import KDTree

from toolchains.boxes import Point, extent, grown, holds
from toolchains.grouping import grouped
from toolchains.reading.pieces import SAME, Piece
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.symbols import style_of

_ON = 0.8


def take_lines(pool: Pool, markers: list[Drawn], reserved: set[Piece]) -> list[Drawn]:
    """Markers that sit on a line leave `markers`. `reserved` may be error bars."""
    strokes = [
        each
        for each in pool.pieces
        if each.paint.stroke and max(each.extent) > SAME and not each.is_rectangle
        if not (each.paint.fill and each.is_closed)
    ]
    found = []
    for group in grouped(strokes, lambda each: each.paint):
        for chain in _chains(group, reserved, pool):
            drawn = _drawn(chain, pool)
            if _joins_markers(chain, drawn, markers):
                pool.take(each for each in group if len(each.corners) == 2)
                found.append(drawn)
                break
            if _is_data(drawn, pool):
                pool.take(chain)
                found.append(drawn)
    for drawn in sorted(found, key=lambda each: each.order):
        take_markers(drawn, markers)
    return found


def _chains(pieces: list[Piece], reserved: set[Piece], pool: Pool) -> list[list[Piece]]:
    """A line may be drawn in parts, and broken where values are missing."""
    chains: list[list[Piece]] = []
    for piece in pieces:
        last = chains[-1][-1] if chains else None
        if last and _meet(last, piece) and not (piece in reserved and last in reserved):
            chains[-1].append(piece)
        elif last and len(chains[-1][0].corners) > 50 and _meet(piece, chains[-1][0]):
            chains[-1].insert(0, piece)  # MATLAB draws a long one in parts, the last of them first
        elif piece in reserved:
            continue
        elif last and _goes_on(last, piece, pool):
            chains[-1].append(piece)
        else:
            chains.append([piece])
    return chains


def _meet(before: Piece, after: Piece) -> bool:
    return math.dist(before.corners[-1], after.corners[0]) < SAME


def _goes_on(before: Piece, after: Piece, pool: Pool) -> bool:
    """It is drawn next, or comes back into the panel."""
    start, end, resumed, d = before.corners[0], before.corners[-1], after.corners[0], pool.d
    is_back = not any(holds(pool.frame.box, each, -_ON) for each in (end, resumed))
    is_onward = (end[d] - start[d]) * (resumed[d] - end[d]) > 0
    return is_onward and (after.order - before.order <= 1 or is_back)


def _drawn(chain: list[Piece], pool: Pool) -> Drawn:
    first = chain[0]
    style = style_of(first.paint).model_copy(update={"fill": None})
    drawn = Drawn("line", style, first.order, [], pool.d)
    for piece in chain:
        is_joined = drawn.points and math.dist(drawn.points[-1], piece.corners[0]) < SAME
        drawn.gaps += [len(drawn.points)] * bool(drawn.points and not is_joined)
        drawn.points += piece.corners[1:] if is_joined else piece.corners
    for end, inner in ((0, 1), (-1, -2)) if len(drawn.points) > 3 and not drawn.gaps else ():
        if pool.is_at_rim(drawn.points[end]) and not holds(pool.frame.box, drawn.points[inner]):
            del drawn.points[end]  # it is no value, and is not seen
    return drawn


def _is_data(drawn: Drawn, pool: Pool) -> bool:
    """What is short is more often an arrow or a leader."""
    box = pool.frame.box
    spread = np.ptp(drawn.points, axis=0) / extent(box)
    is_seen = any(holds(grown(box, 2), each) for each in drawn.points) or spread.max() > 0.9
    return bool(is_seen and (spread.max() > 0.15 or len(drawn.points) > 4))


def _joins_markers(chain: list[Piece], drawn: Drawn, markers: list[Drawn]) -> bool:
    """R leaves a gap around each marker, so that no stroke ends at a value."""
    if len(chain) < 2 or any(len(each.corners) > 2 for each in chain) or not drawn.gaps:
        return False
    for each in markers:
        distances, _ = _nearest(drawn.points, each.points)
        if np.ptp(distances) < 0.2 and 1 < distances[0] < 3 * each.style.marker_size:
            drawn.points, drawn.gaps = list(each.points), []
            return True
    return False


def take_markers(line: Drawn, markers: list[Drawn]) -> None:
    """Those that sit on its vertices become its own, and leave `markers`."""

    def strangeness(each: Drawn) -> tuple[bool, int]:
        return each.style.colour != line.style.colour, abs(each.order - line.order)

    for each in sorted(markers, key=strangeness):
        is_alike = line.style.colour in (each.style.marker_fill, each.style.marker_stroke)
        is_finer = line.kind == "line" and len(each.points) > len(line.points)
        if is_finer and is_alike and _lie_on(each.points, line.points):
            line.points = list(each.points)  # its path had been simplified
        distances, nearest = _nearest(each.points, line.points)
        on = np.flatnonzero(distances < max(_ON, 0.2 * each.style.marker_size))
        firsts = on[np.unique(nearest[on], return_index=True)[1]]
        is_all = len(on) == len(each.points)
        if len(firsts) > 1 and (len(firsts) > 0.9 * len(set(line.points)) or (is_all and is_alike)):
            marker = {name: value for name, value in each.style if name.startswith("marker")}
            line.style = line.style.model_copy(update=marker)
            if len(firsts) < len(set(line.points)):
                line.marked = sorted(nearest[firsts].tolist())
            # Other series may have markers of the same look.
            each.drop(set((on if is_all else firsts).tolist()))
            markers[:] = [it for it in markers if it.points]
            return


def _lie_on(points: list[Point], line: list[Point]) -> bool:
    (x, y), (xs, ys) = np.array(points).T, np.array(line).T
    is_spanned = abs(x.min() - xs[0]) < _ON and abs(x.max() - xs[-1]) < _ON
    is_ordered = (np.diff(xs) >= 0).all() and (np.diff(x) >= 0).all()
    return bool(is_spanned and is_ordered and (np.abs(np.interp(x, xs, ys) - y) < _ON).all())


def _nearest(points: list[Point], among: list[Point]) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the distance to the nearest of the others, and the index of that."""
    distances, indices = KDTree(np.array(among)).query(np.array(points))
    return np.asarray(distances), np.asarray(indices)
