"""Says how one element differs, given where it should be and where it should not."""

import numpy as np
from scipy.spatial import KDTree

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.attribution import Charge
from paircoder.figures.findings.mismatch import PLAIN, SLIGHT, Fault, weigh
from paircoder.figures.findings.scene import Scene
from paircoder.figures.pixels import Map, shrink
from paircoder.figures.sentences import Facts, Problem, place

MOSTLY = 0.6
ONE_SIDED = 4


def verdict(scene: Scene, index: int, charge: Charge) -> Fault:
    element, own = scene.elements[index], scene.owned([index])
    box = charge.box
    core = max(
        int(shrink(own.mask, scene.reach).sum()), 0.5 * own.area * (element.kind != "bar"), 1
    )
    is_gone = (
        len(charge.surplus) > MOSTLY * core
        and Box.of_points(charge.surplus).side > 0.75 * own.box.side - 2 * scene.reach
    )
    lack = sum(each.mass for each in charge.lacks)
    if element.kind == "picture":
        facts = Facts(Problem.PICTURE, where=place(box, scene.box(index)))
    elif is_gone and lack < 0.15 * charge.surplus_mass:
        facts, box = Facts(Problem.EXTRA), scene.box(index)
    elif element.kind == "bar":
        facts = _bar(scene, index, charge)
    elif element.kind == "markers":
        facts = _markers(scene, charge)
    elif element.kind in ("line", "spine", "tick", "grid"):
        facts = _line(scene, index, charge, own.points)
    else:
        facts = _shape(charge, own.box, own.points)
    is_plain = facts.problem.kind in ("extra", "missing") or element.kind == "bar"
    least = PLAIN if is_plain else SLIGHT
    return Fault(facts, box, weigh(charge.mass / scene.frame.area, least), index)


def _bar(scene: Scene, index: int, charge: Charge) -> Facts:
    box, call = scene.box(index), scene.call(index)
    series = np.array(
        [scene.box(each).size for each in scene.of_kind("bar") if scene.call(each) == call]
    )
    widths, heights = np.ptp(series, axis=0)
    is_upright = widths < heights if len(series) > 1 else box.width < box.height
    moves = np.zeros(4)  # how far out each edge should go
    if len(charge.lack):
        moves += np.maximum(0, np.subtract(Box.of_points(charge.lack), box) * (-1, -1, 1, 1))
    if len(charge.surplus):
        gone = Box.of_points(charge.surplus)
        for edge in range(4):
            way = edge % 2
            is_across = gone.size[1 - way] > box.size[1 - way] - 2 * scene.reach - 3
            if is_across and abs(gone[edge] - box[edge]) < scene.reach + 2:
                moves[edge] -= gone.size[way]
    way = int(np.abs(moves[1::2]).sum() >= np.abs(moves[::2]).sum())
    start, end = moves[way], moves[way + 2]
    if not moves.any():
        return Facts(Problem.OUTLINE)
    if start * end < 0 and abs(start + end) < 0.5 * max(abs(start), abs(end)):
        return Facts(Problem.MOVED, move=(0, end) if way else (end, 0))
    words = ("narrow", "wide") if way != is_upright else ("short", "tall" if way else "long")
    return Facts(Problem.SIZE, how=words[int(start + end < 0)])


def _markers(scene: Scene, charge: Charge) -> Facts:
    where = place(charge.box, scene.axes_at(charge.box))
    if not charge.lacks:
        return Facts(Problem.EXTRA_MARKERS, where=where)
    if not len(charge.surplus):
        return Facts(Problem.MISSING_MARKERS, where=where)
    if charge.box.side < 6 * scene.em:
        move = charge.lack.mean(axis=0) - charge.surplus.mean(axis=0)
        return Facts(Problem.MARKER_MOVED, move=tuple(move), where=where)
    return Facts(Problem.MARKERS_MOVED, where=where)


def _line(scene: Scene, index: int, charge: Charge, own: Map) -> Facts:
    element, lack = scene.elements[index], charge.lack
    where = place(charge.box, scene.axes_at(charge.box))
    has_caps = any(
        each.role == "error bar caps" and each.parent == element.parent for each in scene.elements
    )
    is_flat = all(min(each.patch.box.size) < 4 * scene.unit for each in charge.lacks)
    if (
        element.role == "error bars"
        and not has_caps
        and is_flat
        and len(charge.lacks) > 1
        and _are_ends(scene, own, lack)
    ):
        return Facts(Problem.MISSING_CAPS)
    if not len(own) or len(lack) * ONE_SIDED < len(charge.surplus):
        return Facts(Problem.OVERRUN, where=where)
    if len(charge.surplus) * ONE_SIDED < len(lack):
        return Facts(Problem.MISSING_PART, where=where)
    sample = lack[:: 1 + len(lack) // 300]
    moves = sample - charge.surplus[KDTree(charge.surplus).query(sample)[1]]
    spread = np.ptp(own, axis=0)
    way = int(spread[0] > 0.25 * spread[1] or element.role == "error bars")
    if abs(moves[:, way].mean()) > 0.6 * np.abs(moves[:, way]).mean():
        by, where = moves[:, way].mean(), place(charge.box, scene.axes_at(charge.box), "")
        return Facts(Problem.LINE_MOVED, move=(0, by) if way else (by, 0), where=where)
    return Facts(Problem.COURSE, where=where)


def _are_ends(scene: Scene, own: Map, lack: Map) -> bool:
    """Whether what is lacking lies beside a line, and not beyond its ends."""
    return bool(len(own) and np.quantile(KDTree(own).query(lack)[0], 0.9) < 12 * scene.unit)


def _shape(charge: Charge, box: Box, own: Map) -> Facts:
    lack, surplus = charge.lack, charge.surplus
    if min(len(lack), len(surplus)) * 2.5 > max(len(lack), len(surplus)):
        move = lack.mean(axis=0) - surplus.mean(axis=0)
        across = np.ptp(own @ move) / max(float(move @ move), 1e-6)  # its own size, in such moves
        if across < 2.6 and charge.box.side > 0.6 * box.side:
            return Facts(Problem.MOVED, move=tuple(move))
    if min(len(lack), len(surplus)) * ONE_SIDED > max(len(lack), len(surplus)):
        return Facts(Problem.OUTLINE, where=place(charge.box, box))
    is_short = len(lack) > len(surplus)
    wrong = lack if is_short else surplus
    lean = (wrong.mean(axis=0) - box.centre) / box.size
    spans = np.ptp(wrong, axis=0) / box.size
    if np.abs(lean).max() < 0.2 and spans.min() > 0.75:
        return Facts(Problem.SIZE, how="small" if is_short else "large")
    where = place(Box.of_points(wrong), box)
    return Facts(Problem.FALLS_SHORT if is_short else Problem.OVERREACHES, where=where)
