"""Decides how one element differs, given where it should be and where it should not."""

import numpy as np
from scipy.spatial import KDTree

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.attribution import Deviation
from paircoder.figures.findings.mismatch import PLAIN, SLIGHT, Mismatch, weigh
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import Map, shrink
from paircoder.figures.sentences import Facts, Issue, place

MOSTLY = 0.6
ONE_SIDED = 4


def verdict(scene: ComparedScene, index: int, deviation: Deviation) -> Mismatch:
    element, own = scene.elements[index], scene.owned([index])
    box = deviation.box
    core = max(int(shrink(own.mask, scene.reach).sum()), 0.5 * own.area, 1)
    is_gone = (
        len(deviation.surplus) > MOSTLY * core
        and Box.of_points(deviation.surplus).side > 0.75 * own.box.side - 2 * scene.reach
    )
    lack = sum(each.mass for each in deviation.lacks)
    if element.kind == "picture":
        facts = Facts(Issue.PICTURE, where=place(box, scene.box(index)))
    elif is_gone and lack < 0.15 * deviation.surplus_mass:
        facts, box = Facts(Issue.EXTRA), scene.box(index)
    elif element.kind == "markers":
        facts = _markers(scene, deviation)
    elif element.kind in ("line", "spine", "tick", "grid"):
        facts = _line(scene, index, deviation, own.points)
    else:
        facts = _shape(deviation, own.box, own.points)
    least = PLAIN if facts.issue.kind in ("extra", "missing") else SLIGHT
    return Mismatch(facts, box, weigh(deviation.mass / scene.frame.area, least), index)


def _markers(scene: ComparedScene, deviation: Deviation) -> Facts:
    where = place(deviation.box, scene.axes_at(deviation.box))
    if not deviation.lacks:
        return Facts(Issue.EXTRA_MARKERS, where=where)
    if not len(deviation.surplus):
        return Facts(Issue.MISSING_MARKERS, where=where)
    if deviation.box.side < 6 * scene.em:
        move = deviation.lack.mean(axis=0) - deviation.surplus.mean(axis=0)
        return Facts(Issue.MARKER_MOVED, move=tuple(move), where=where)
    return Facts(Issue.MARKERS_MOVED, where=where)


def _line(scene: ComparedScene, index: int, deviation: Deviation, own: Map) -> Facts:
    element, lack = scene.elements[index], deviation.lack
    where = place(deviation.box, scene.axes_at(deviation.box))
    has_caps = any(
        each.role == "error bar caps" and each.parent == element.parent for each in scene.elements
    )
    is_flat = all(min(each.patch.box.size) < 4 * scene.unit for each in deviation.lacks)
    is_capless = element.role == "error bars" and not has_caps
    if is_capless and is_flat and len(deviation.lacks) > 1 and _are_ends(scene, own, lack):
        return Facts(Issue.MISSING_CAPS)
    if not len(own) or len(lack) * ONE_SIDED < len(deviation.surplus):
        return Facts(Issue.OVERRUN, where=where)
    if len(deviation.surplus) * ONE_SIDED < len(lack):
        return Facts(Issue.MISSING_PART, where=where)
    sample = lack[:: 1 + len(lack) // 300]
    moves = sample - deviation.surplus[KDTree(deviation.surplus).query(sample)[1]]
    spread = np.ptp(own, axis=0)
    way = int(spread[0] > 0.25 * spread[1] or element.role == "error bars")
    if abs(moves[:, way].mean()) > 0.6 * np.abs(moves[:, way]).mean():
        by, where = moves[:, way].mean(), place(deviation.box, scene.axes_at(deviation.box), "")
        return Facts(Issue.LINE_MOVED, move=(0, by) if way else (by, 0), where=where)
    return Facts(Issue.COURSE, where=where)


def _are_ends(scene: ComparedScene, own: Map, lack: Map) -> bool:
    """Whether what is lacking lies beside a line, and not beyond its ends."""
    return bool(len(own) and np.quantile(KDTree(own).query(lack)[0], 0.9) < 12 * scene.unit)


def _shape(deviation: Deviation, box: Box, own: Map) -> Facts:
    lack, surplus = deviation.lack, deviation.surplus
    if min(len(lack), len(surplus)) * 2.5 > max(len(lack), len(surplus)):
        move = lack.mean(axis=0) - surplus.mean(axis=0)
        across = np.ptp(own @ move) / max(float(move @ move), 1e-6)  # its own size, in such moves
        if across < 2.6 and deviation.box.side > 0.6 * box.side:
            return Facts(Issue.MOVED, move=tuple(move))
    if min(len(lack), len(surplus)) * ONE_SIDED > max(len(lack), len(surplus)):
        return Facts(Issue.OUTLINE, where=place(deviation.box, box))
    is_short = len(lack) > len(surplus)
    wrong = lack if is_short else surplus
    lean = (wrong.mean(axis=0) - box.centre) / box.size
    spans = np.ptp(wrong, axis=0) / box.size
    if np.abs(lean).max() < 0.2 and spans.min() > 0.75:
        return Facts(Issue.SIZE, how="small" if is_short else "large")
    where = place(Box.of_points(wrong), box)
    return Facts(Issue.FALLS_SHORT if is_short else Issue.OVERREACHES, where=where)
