"""Finds what is out of place, out of shape, missing or extra."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.attribution import Deviation, MissingPatch, attribute
from paircoder.figures.findings.drawing.verdicts import verdict
from paircoder.figures.findings.mismatch import PLAIN, Mismatch, weigh
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import commonest, distance, shrink
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.grouping import clustered, grouped
from toolchains.rasters import hexed

LEAST_MASS = 7  # wholly wrong pixels, at the usual size
MANY = 12
MOST_DEVIATIONS = 60
SAME_COLOUR = 45


def mismatches(scene: ComparedScene) -> Iterator[Mismatch]:
    deviations, unexplained = attribute(scene)
    least = LEAST_MASS * scene.unit * scene.reach / 2
    things = _things(scene, unexplained)
    worst = sorted(deviations, key=lambda each: -deviations[each].mass)[:MOST_DEVIATIONS]
    for index in worst:
        if deviations[index].surplus_mass > least / 2:
            _claim(scene, index, deviations[index], things)
    causes = [deviations[index] for index in worst] + [
        Deviation([missing]) for each in things for missing in each
    ]
    fringes = _fringes(scene, causes)
    yield from _of_elements(
        scene, {i: deviations[i] for i in worst if deviations[i] not in fringes}, least
    )
    spare = [missing for each in fringes for missing in each.lacks]
    yield from _lacking(scene, [[b for b in thing if b not in spare] for thing in things], least)


def _of_elements(
    scene: ComparedScene, deviations: dict[int, Deviation], least: float
) -> Iterator[Mismatch]:
    for indices in grouped(deviations, scene.call):
        if sum(deviations[index].mass for index in indices) > least:
            most = deviations[indices[0]].mass
            chosen = [each for each in indices if deviations[each].mass > min(least, most / 3)]
            yield _one_call(scene, {index: deviations[index] for index in chosen})


def _lacking(
    scene: ComparedScene, things: list[list[MissingPatch]], least: float
) -> Iterator[Mismatch]:
    spread: list[Box] = []
    for patches in things:
        if sum(each.mass for each in patches) > least:
            mismatch = _missing(scene, patches)
            # Where translucent markers overlap they make colours of their own.
            if len(patches) < MANY or not any(each.holds(mismatch.box.centre) for each in spread):
                yield mismatch
            spread += [mismatch.box] * (len(patches) >= MANY)


def _fringes(scene: ComparedScene, causes: list[Deviation]) -> list[Deviation]:
    """The small deviations that lie along a much larger one, and are only its side effect."""
    largest = np.zeros(scene.explained.shape, np.float32)
    causes = sorted(causes, key=lambda each: each.mass)[-2 * MOST_DEVIATIONS :]
    points = [np.vstack([each.lack, each.surplus]).astype(int).T for each in causes]
    for cause, (x, y) in zip(causes, points, strict=True):
        largest[y, x] = cause.mass
    near = cv2.dilate(largest, np.ones((4 * scene.reach + 3,) * 2, np.uint8))
    return [
        cause
        for cause, (x, y) in zip(causes, points, strict=True)
        if np.mean(near[y, x] > 4 * cause.mass) > 0.7
    ]


def _things(scene: ComparedScene, unexplained: list[MissingPatch]) -> list[list[MissingPatch]]:
    """Patches of one colour are one series, and a patch within another is part of it."""
    boxes = {each: each.patch.box for each in unexplained}

    def belongs(missing: MissingPatch, thing: list[MissingPatch]) -> bool:
        is_within = boxes[thing[0]].grown(scene.reach + 2).holds(boxes[missing].centre)
        is_part = is_within and missing.mass < 0.5 * thing[0].mass
        return is_part or bool(distance(thing[0].colour, missing.colour) < SAME_COLOUR)

    return clustered(sorted(unexplained, key=lambda each: -each.mass), belongs)


def _claim(
    scene: ComparedScene, index: int, deviation: Deviation, things: list[list[MissingPatch]]
) -> None:
    """What is extra here and missing there, in the same colour and amount, has moved."""
    x, y = deviation.surplus.astype(int).T
    drawn = commonest(scene.render[y, x], scene.errors[1][y, x] ** 2)
    for thing in things:
        like = [each for each in thing if distance(drawn, each.colour) < SAME_COLOUR]
        like.sort(key=lambda each: scene.box(index).gap(each.patch.box.centre))
        room = 2.5 * deviation.surplus_mass - sum(each.mass for each in deviation.lacks)
        taken = list(compress(like, np.cumsum([each.mass for each in like]) < room))
        if sum(each.mass for each in taken) > 0.25 * room / 2.5:
            deviation.lacks += taken
            thing[:] = [each for each in thing if each not in taken]


def _one_call(scene: ComparedScene, deviations: dict[int, Deviation]) -> Mismatch:
    each = [verdict(scene, index, deviation) for index, deviation in deviations.items()]
    if len(each) == 1:
        return each[0]
    indices, first = list(deviations), each[0]
    if all(mismatch.kind == "extra" for mismatch in each):
        first = replace(first, facts=Facts(Issue.EXTRA), group=indices)
    else:
        first = replace(first, from_line=len(each) - 1)
    share = sum(deviation.mass for deviation in deviations.values()) / scene.frame.area
    weight = max(weigh(share, PLAIN), first.weight)
    return replace(first, box=Box.around(mismatch.box for mismatch in each), weight=weight)


def _missing(scene: ComparedScene, patches: list[MissingPatch]) -> Mismatch:
    main = patches[0]
    patches = [each for each in patches if each.mass > main.mass / 20]
    box, own = Box.around(each.patch.box for each in patches), main.patch.box
    alike = sum(bool(distance(each.colour, main.colour) < SAME_COLOUR) for each in patches)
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
    facts = Facts(Issue.MISSING, wanted=hexed(main.colour), how=what, where=where)
    share = sum(each.mass for each in patches) / scene.frame.area
    return Mismatch(facts, box, weigh(share, PLAIN))
