"""Says how one element differs, given where it should be and where it should not."""

import numpy as np
from scipy.spatial import KDTree

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.blame import Charge
from paircoder.figures.findings.fault import (
    PLAIN,
    SLIGHT,
    Fault,
    Kind,
    place,
    says,
    too_far,
    weigh,
)
from paircoder.figures.findings.pixels import Map, shrink
from paircoder.figures.findings.scene import Scene

MOSTLY = 0.6
ONE_SIDED = 4
Words = tuple[Kind, str]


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
    kind: Kind
    if element.kind == "picture":
        where = place(box, scene.box(index))
        kind, text = (
            "colour",
            f"{says(element.name, 'has')} other colours than the target's {where}",
        )
    elif is_gone and lack < 0.15 * charge.surplus_mass:
        kind, text, box = "extra", f"{says(element.name, 'is')} not in the target", scene.box(index)
    elif element.kind == "bar":
        kind, text = _bar(scene, index, charge)
    elif element.kind == "markers":
        kind, text = _markers(scene, index, charge)
    elif element.kind in ("line", "spine", "tick", "grid"):
        kind, text = _line(scene, index, charge, own.points)
    else:
        kind, text = _shape(element.name, charge, own.box, own.points)
    least = PLAIN if kind in ("extra", "missing") or element.kind == "bar" else SLIGHT
    return Fault(kind, text, box, weigh(charge.mass / scene.frame.area, least), index)


def _bar(scene: Scene, index: int, charge: Charge) -> Words:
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
    is_ = says(scene.elements[index].name, "is")
    if not moves.any():
        return "shape", f"{says(scene.elements[index].name, 'differs')} in outline"
    if start * end < 0 and abs(start + end) < 0.5 * max(abs(start), abs(end)):
        return "position", f"{is_} {too_far(*np.roll([end, 0], way))}"
    words = ("narrow", "wide") if way != is_upright else ("short", "tall" if way else "long")
    return "shape", f"{is_} too {words[int(start + end < 0)]}"


def _markers(scene: Scene, index: int, charge: Charge) -> Words:
    name, where = scene.elements[index].name, place(charge.box, scene.axes_at(charge.box))
    if not charge.lacks:
        return "extra", f"some {name} are not in the target, {where}"
    if not len(charge.surplus):
        return "missing", f"the target has more {name}, {where}"
    if charge.box.side < 6 * scene.em:
        move = charge.lack.mean(axis=0) - charge.surplus.mean(axis=0)
        return "position", f"one of the {name} is {too_far(*move)}, {where}"
    return "position", f"{says(name, 'is')} out of place {where}"


def _line(scene: Scene, index: int, charge: Charge, own: Map) -> Words:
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
        return "missing", f"{says(element.name, 'has')} no caps; the target's have"
    if not len(own) or len(lack) * ONE_SIDED < len(charge.surplus):
        return "shape", f"{says(element.name, 'goes', 'go')} further than the target's {where}"
    if len(charge.surplus) * ONE_SIDED < len(lack):
        return "missing", f"{says(element.name, 'lacks')} a part that the target has {where}"
    sample = lack[:: 1 + len(lack) // 300]
    moves = sample - charge.surplus[KDTree(charge.surplus).query(sample)[1]]
    spread = np.ptp(own, axis=0)
    way = int(spread[0] > 0.25 * spread[1] or element.role == "error bars")
    if abs(moves[:, way].mean()) > 0.6 * np.abs(moves[:, way]).mean():
        how = too_far(*np.roll([moves[:, way].mean(), 0], way))
        return "position", f"{says(element.name, 'runs')} {how} {where}".removesuffix(" all over")
    return "shape", f"{says(element.name, 'takes')} another course than the target's {where}"


def _are_ends(scene: Scene, own: Map, lack: Map) -> bool:
    """Whether what is lacking lies beside a line, and not beyond its ends."""
    return bool(len(own) and np.quantile(KDTree(own).query(lack)[0], 0.9) < 12 * scene.unit)


def _shape(name: str, charge: Charge, box: Box, own: Map) -> Words:
    lack, surplus = charge.lack, charge.surplus
    if min(len(lack), len(surplus)) * 2.5 > max(len(lack), len(surplus)):
        move = lack.mean(axis=0) - surplus.mean(axis=0)
        across = np.ptp(own @ move) / max(float(move @ move), 1e-6)  # its own size, in such moves
        if across < 2.6 and charge.box.side > 0.6 * box.side:
            return "position", f"{says(name, 'is')} {too_far(*move)}"
    if min(len(lack), len(surplus)) * ONE_SIDED > max(len(lack), len(surplus)):
        return "shape", f"{says(name, 'differs')} in outline {place(charge.box, box)}"
    is_short = len(lack) > len(surplus)
    wrong = lack if is_short else surplus
    lean = (wrong.mean(axis=0) - box.centre) / box.size
    spans = np.ptp(wrong, axis=0) / box.size
    if np.abs(lean).max() < 0.2 and spans.min() > 0.75:
        return "shape", f"{says(name, 'is')} too {'small' if is_short else 'large'}"
    how = (
        f"{says(name, 'falls')} short" if is_short else f"{says(name, 'reaches', 'reach')} too far"
    )
    return "shape", f"{how} {place(Box.of_points(wrong), box)}"
