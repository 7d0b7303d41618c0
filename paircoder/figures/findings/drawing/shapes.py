"""Puts into words what is out of place, out of shape, missing or extra."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.describing import are_one_set
from paircoder.figures.findings.drawing.attribution import Blot, Charge, blame
from paircoder.figures.findings.drawing.verdicts import verdict
from paircoder.figures.findings.mismatch import PLAIN, Fault, weigh
from paircoder.figures.findings.scene import Scene
from paircoder.figures.pixels import commonest, distance, shrink
from paircoder.figures.sentences import Facts, Problem, place
from toolchains.rasters import hexed

LEAST_MASS = 7  # wholly wrong pixels, at the usual size
MANY = 12
MOST_CHARGES = 60
SAME_COLOUR = 45


def faults(scene: Scene) -> Iterator[Fault]:
    charges, strays = blame(scene)
    least = LEAST_MASS * scene.unit * scene.reach / 2
    things = _things(scene, strays)
    worst = sorted(charges, key=lambda each: -charges[each].mass)[:MOST_CHARGES]
    for index in worst:
        if charges[index].surplus_mass > least / 2:
            _claim(scene, index, charges[index], things)
    causes = [charges[index] for index in worst] + [
        Charge([blot]) for each in things for blot in each
    ]
    fringes = _fringes(scene, causes)
    yield from _charged(scene, {i: charges[i] for i in worst if charges[i] not in fringes}, least)
    spare = [blot for each in fringes for blot in each.lacks]
    yield from _lacking(scene, [[b for b in thing if b not in spare] for thing in things], least)


def _charged(scene: Scene, charges: dict[int, Charge], least: float) -> Iterator[Fault]:
    by_call: dict[object, list[int]] = {}
    for index, charge in charges.items():
        is_sliver = scene.elements[index].kind == "bar" and min(scene.box(index).size) < 4
        if not is_sliver or charge.mass > 2 * least:
            by_call.setdefault(scene.call(index), []).append(index)
    for indices in by_call.values():
        if sum(charges[index].mass for index in indices) > least:
            most = charges[indices[0]].mass
            chosen = [each for each in indices if charges[each].mass > min(least, most / 3)]
            fault = _one_call(scene, {index: charges[index] for index in chosen})
            in_legend = scene.elements[chosen[0]].role in ("legend", "legend key")
            if not in_legend or fault.kind == "extra":  # its size follows from its text
                yield fault


def _lacking(scene: Scene, things: list[list[Blot]], least: float) -> Iterator[Fault]:
    spread: list[Box] = []
    for blots in things:
        if sum(each.mass for each in blots) > least:
            fault = _missing(scene, blots)
            # Where translucent markers overlap they make colours of their own.
            if len(blots) < MANY or not any(each.holds(fault.box.centre) for each in spread):
                yield fault
            spread += [fault.box] * (len(blots) >= MANY)


def _fringes(scene: Scene, causes: list[Charge]) -> list[Charge]:
    """Those that lie along a much larger one, which is what makes them differ."""
    largest = np.zeros(scene.explained.shape, np.float32)
    causes = sorted(causes, key=lambda each: each.mass)[-2 * MOST_CHARGES :]
    points = [np.vstack([each.lack, each.surplus]).astype(int).T for each in causes]
    for cause, (x, y) in zip(causes, points, strict=True):
        largest[y, x] = cause.mass
    near = cv2.dilate(largest, np.ones((4 * scene.reach + 3,) * 2, np.uint8))
    return [
        cause
        for cause, (x, y) in zip(causes, points, strict=True)
        if np.mean(near[y, x] > 4 * cause.mass) > 0.7
    ]


def _things(scene: Scene, strays: list[Blot]) -> list[list[Blot]]:
    """Blots of one colour are one series, and a blot within another is part of it."""
    things: list[list[Blot]] = []
    for blot in sorted(strays, key=lambda each: -each.mass):
        box = blot.patch.box

        def belongs(thing: list[Blot], blot: Blot = blot, box: Box = box) -> bool:
            is_within = thing[0].patch.box.grown(scene.reach + 2).holds(box.centre)
            is_part = is_within and blot.mass < 0.5 * thing[0].mass
            return is_part or bool(distance(thing[0].colour, blot.colour) < SAME_COLOUR)

        thing = next(filter(belongs, things), None)
        thing.append(blot) if thing else things.append([blot])
    return things


def _claim(scene: Scene, index: int, charge: Charge, things: list[list[Blot]]) -> None:
    """What is extra here and missing there, in the same colour and amount, has moved."""
    x, y = charge.surplus.astype(int).T
    drawn = commonest(scene.render[y, x], scene.errors[1][y, x] ** 2)
    for thing in things:
        like = [each for each in thing if distance(drawn, each.colour) < SAME_COLOUR]
        like.sort(key=lambda each: scene.box(index).gap(each.patch.box.centre))
        room = 2.5 * charge.surplus_mass - sum(each.mass for each in charge.lacks)
        taken = [
            each
            for each, total in zip(like, np.cumsum([b.mass for b in like]), strict=True)
            if total < room
        ]
        if sum(each.mass for each in taken) > 0.25 * room / 2.5:
            charge.lacks += taken
            thing[:] = [each for each in thing if each not in taken]


def _one_call(scene: Scene, charges: dict[int, Charge]) -> Fault:
    each = [verdict(scene, index, charge) for index, charge in charges.items()]
    if len(each) == 1:
        return each[0]
    indices, first = list(charges), each[0]
    if all(fault.kind == "extra" for fault in each):
        first = replace(first, facts=Facts(Problem.EXTRA), group=indices)
    elif are_one_set(scene, indices):
        first = replace(first, facts=Facts(Problem.BARS), group=indices, parts=each)
    else:
        first = replace(first, from_line=len(each) - 1)
    share = sum(charge.mass for charge in charges.values()) / scene.frame.area
    weight = max(weigh(share, PLAIN), first.weight)
    return replace(first, box=Box.around(fault.box for fault in each), weight=weight)


def _missing(scene: Scene, blots: list[Blot]) -> Fault:
    main = blots[0]
    blots = [each for each in blots if each.mass > main.mass / 20]
    box, own = Box.around(each.patch.box for each in blots), main.patch.box
    alike = sum(bool(distance(each.colour, main.colour) < SAME_COLOUR) for each in blots)
    is_thin = shrink(main.patch.mask, 2.5 * scene.unit).sum() < 0.05 * main.patch.area
    if is_thin and own.side > 2 * scene.em:
        what = "a line" if alike < 3 or own.side > 0.5 * box.side else "lines"
    elif scene.of_kind("axes") and own.side < 1.3 * scene.em:
        what = "a mark" if alike == 1 else "markers" if alike > 2 else "marks"
    elif scene.of_kind("bar") and main.patch.area > 0.85 * own.area:
        what = "a bar" if alike == 1 else "bars"
    else:
        what = "a shape" if alike == 1 else "shapes"
    where = place(box, scene.frame, "across the picture")
    facts = Facts(Problem.MISSING, wanted=hexed(main.colour), how=what, where=where)
    share = sum(each.mass for each in blots) / scene.frame.area
    return Fault(facts, box, weigh(share, PLAIN))
