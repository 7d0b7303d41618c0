"""Elements that are in the right place and of the wrong colour."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.ink import StrokeSample, full_colour, other_colour
from paircoder.figures.findings.mismatch import PLAIN, SLIGHT, Mismatch, weigh
from paircoder.figures.findings.scene import BACKDROPS, ComparedScene
from paircoder.figures.pixels import Colour, Patch, commonest, distance, grow, shrink, unhexed
from paircoder.figures.sentences import Facts, Issue
from toolchains.grouping import clustered, grouped
from toolchains.rasters import hexed

MOST_FILLS = 300
MOST_LAYERS = 400
LEAST_CHANGE = 5.5
SPECK = 50  # over the root of the area: what compression may do to a small patch
BLEED = 45  # levels by which it may change a narrow one, from what is around
FEWEST_PIXELS = 10
MOSTLY, UNCHANGED = 0.55, 0.97
LAID_BARE = 0.3
PLAINLY = 40
SAME_COLOUR, SAME_GUESS = 8, 60


@dataclass(frozen=True)
class Recolouring:
    index: int
    own: Colour
    wanted: Colour
    wrong_area: float
    """In pixels, each weighted by how wrong it looks."""
    is_exact: bool


def fills(scene: ComparedScene, *kinds: str) -> list[Recolouring]:
    """Each is corrected in the scene, so that other differences of its element can be seen."""
    indices = scene.most_changed(scene.of_kind(*kinds), MOST_FILLS)
    found = [(index, pair) for index in indices if (pair := _fill(scene, index))]
    changes = []
    for index, (colour, wanted) in found:
        element, own = scene.elements[index], scene.owned([index], scene.reach + 2)
        near = grow(own.mask, 1) & (distance(scene.render[own.window], colour) < SAME_COLOUR)
        scene.repaint(own.having(near), wanted - colour)
        if element.kind not in BACKDROPS:
            scene.explain(own.having(own.mask & ~shrink(near, 2)), scene.reach)
        wrong_area = own.area * min(1, float(distance(wanted, colour)) / 200)
        if element.fill and element.opacity < 1:
            declared = unhexed(element.fill)
            cover = _cover(scene, own, colour, declared, element.opacity)
            colour, wanted = declared, np.clip(declared + (wanted - colour) / cover, 0, 255)
        elif paint := element.stroke if element.kind == "line" else element.fill or element.stroke:
            declared = unhexed(paint)
            if distance(declared, wanted) < LEAST_CHANGE < distance(declared, colour):
                continue  # resampling has changed the render's colour, and the program's is right
        changes.append(
            Recolouring(index, colour, wanted, wrong_area, is_exact=element.opacity == 1)
        )
    return changes


def _cover(
    scene: ComparedScene, own: Patch, shown: Colour, declared: Colour, opacity: float
) -> float:
    """How much of a shown colour is the element's. Translucent marks that overlap add up."""
    around = own.having(~grow(own.mask, 1)).of(scene.render)
    ground = commonest(around) if len(around) else np.full(3, 255, np.float32)
    covers = np.maximum(1 - (1 - opacity) ** np.arange(1, MOST_LAYERS), 0.1)
    misses = distance(ground + covers[:, None] * (declared - ground), shown)
    is_piled = misses.min() < min(SAME_COLOUR, misses[0] - LEAST_CHANGE)
    return float(covers[misses.argmin() if is_piled else 0])


def _is_filled(own: Patch) -> bool:
    return own.having(shrink(own.mask, 2)).area >= max(FEWEST_PIXELS, own.area / 12)


def _fill(scene: ComparedScene, index: int) -> tuple[Colour, Colour] | None:
    """The colour inside an element, and the target's there, if that is another."""
    own = scene.owned([index], 5)
    element = scene.elements[index]
    rim = 2 + element.stroke_width * (element.kind == "bar")  # tools draw outlines differently
    inner = own.having(shrink(own.mask, rim) & ~scene.explained[own.window])
    if inner.area < FEWEST_PIXELS:
        return None
    sample = np.flatnonzero(inner.mask)[:: 1 + inner.area // 1500]
    rows, columns = np.divmod(sample, inner.mask.shape[1])
    there, drawn = (each[rows, columns] for each in scene.both(own.window))
    if np.mean(drawn == there) > UNCHANGED:
        return None
    colour = commonest(drawn)
    there = there[distance(drawn, colour) < SAME_COLOUR]
    if len(there) < 0.25 * len(drawn):
        return None  # a gradient
    wanted = commonest(there)
    change = float(distance(wanted, colour))
    bleed = BLEED * (1 - inner.area / own.area) ** 2 * scene.is_noisy
    slack = np.clip(change / 2, 3, 16 + bleed)
    if change < LEAST_CHANGE + SPECK / inner.area**0.5 + bleed:
        return None
    if np.mean(distance(there, wanted) < slack) < MOSTLY:
        return None
    if element.kind not in BACKDROPS:
        ring = own.having(grow(own.mask, 4) & ~grow(own.mask, 2))
        around = ring.of(scene.target)[distance(ring.of(scene.render), colour) > slack]
        is_bare = np.sum(distance(around, wanted) < slack) > LAID_BARE * len(around)
        if is_bare or np.mean(distance(there, colour) < slack) > 0.12:
            return None  # the target shows what lies behind it: it is extra, or out of place
    return colour, wanted


def stroke(scene: ComparedScene, index: int, ink: StrokeSample) -> Recolouring | None:
    element = scene.elements[index]
    by_lightness = scene.is_exact or bool(element.line and element.kind != "spine")
    if _is_filled(ink.own) or not other_colour(
        ink.target, ink.render, scene.is_exact, by_lightness
    ):
        return None
    there = grow(ink.target.cover(scene.target[ink.own.window]) > 0.5, 2)
    ring = grow(ink.own.mask, 5) & ~grow(ink.own.mask, 4) & ink.clear.mask
    if there[ink.own.mask & ink.clear.mask].mean() < 0.7 or there[ring].sum() > 0.5 * ring.sum():
        return None
    declared = [unhexed(each) for each in (element.stroke, element.fill) if each]
    colour = min(
        declared, key=lambda each: float(distance(each, ink.render.peak)), default=ink.render.peak
    )
    wanted = np.clip(full_colour(ink.target, ink.render, colour), 0, 255)
    if distance(colour, wanted) < (SAME_GUESS if scene.is_noisy else 2 * SAME_COLOUR):
        return None
    scene.explain(ink.own, scene.reach)
    return Recolouring(index, colour, wanted, 2 * ink.own.area, is_exact=False)


def mismatches(scene: ComparedScene, changes: list[Recolouring]) -> Iterator[Mismatch]:
    """All that has one colour in the render, and one other in the target, is one mismatch."""
    changes = sorted(changes, key=lambda each: -each.wrong_area)
    groups = clustered(changes, lambda change, group: _alike(group[0], change))
    for together in grouped(groups, lambda group: scene.call(group[0].index)):
        if len(together) > 2:
            yield _palette(scene, [change for group in together for change in group])
        else:
            yield from (_one_colour(scene, group) for group in together)


def _alike(first: Recolouring, other: Recolouring) -> bool:
    slack = 2 * SAME_COLOUR if first.is_exact and other.is_exact else SAME_GUESS
    is_same = distance(first.own, other.own) < SAME_COLOUR
    return bool(is_same and distance(first.wanted, other.wanted) < slack)


def _one_colour(scene: ComparedScene, group: list[Recolouring]) -> Mismatch:
    main = next((each for each in group if each.is_exact), group[0])
    indices = [each.index for each in group]
    issue = Issue.BACKGROUND if scene.elements[indices[0]].kind == "axes" else Issue.COLOUR
    facts = Facts(issue, hexed(main.own), hexed(main.wanted))
    box = Box.around(map(scene.box, indices))
    return Mismatch(facts, box, _weight(scene, group), indices[0], indices, facts.wanted)


def _palette(scene: ComparedScene, changes: list[Recolouring]) -> Mismatch:
    indices, first = [each.index for each in changes], changes[0]
    box, weight = Box.around(map(scene.box, indices)), _weight(scene, changes)
    one = Facts(Issue.IN_PALETTE, hexed(first.own), hexed(first.wanted))
    parts = [Mismatch(one, box, weight, first.index)]
    return Mismatch(Facts(Issue.PALETTE), box, weight, first.index, indices, parts=parts)


def _weight(scene: ComparedScene, changes: list[Recolouring]) -> float:
    is_plain = distance(changes[0].own, changes[0].wanted) > PLAINLY
    share = sum(each.wrong_area for each in changes) / scene.frame.area
    return weigh(share, PLAIN if is_plain else SLIGHT)
