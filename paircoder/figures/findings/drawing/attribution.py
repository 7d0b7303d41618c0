"""Finds the element, if any, that causes each difference that is still unexplained."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.scene import BACKDROPS, ComparedScene
from paircoder.figures.pixels import (
    Colour,
    Map,
    Patch,
    clusters,
    commonest,
    distance,
    grow,
    length,
    perceptual,
    places,
)

MOST_COLOURS = 12
MOST_PATCHES = 40  # of each colour
MOST_ELEMENTS = 200
FULL_ERROR = 40  # levels: any more is simply wrong
SPECK = 1.5  # wholly wrong pixels
CORE = 0.2  # of the way from what is drawn to a colour
NOTHING = np.empty((0, 2), np.float32)


@dataclass(frozen=True, eq=False)
class MissingPatch:
    """A patch of one colour that the target has and the render lacks."""

    patch: Patch
    colour: Colour
    mass: float
    """Its area, with each pixel weighted by how wrong it is."""


@dataclass(eq=False)
class Deviation:
    """What is wrong with one element."""

    lacks: list[MissingPatch] = field(default_factory=list)
    """Where the target has it and the render does not."""
    surplus: Map = field(default_factory=NOTHING.copy)
    """The points where the render has it and the target does not."""
    surplus_mass: float = 0

    @property
    def lack(self) -> Map:
        return np.vstack([NOTHING, *(each.patch.points for each in self.lacks)])

    @property
    def mass(self) -> float:
        return self.surplus_mass + sum(each.mass for each in self.lacks)

    @property
    def box(self) -> Box:
        return Box.of_points(np.vstack([self.lack, self.surplus])).grown(0.5)


def attribute(scene: ComparedScene) -> tuple[dict[int, Deviation], list[MissingPatch]]:
    """How each element deviates, and the missing patches that no element accounts for."""
    lacking, surplus = (
        np.minimum(each / FULL_ERROR, 1) * ~scene.explained for each in scene.errors
    )
    deviations: dict[int, Deviation] = defaultdict(Deviation)
    unexplained = []
    is_ground = scene.is_of_kind(*BACKDROPS)
    # A soft edge belongs to what lies on top.
    owners: np.ndarray = cv2.dilate(scene.owners.astype(np.int16), np.ones((3, 3), np.uint8))
    for missing in _missing_patches(scene, lacking):
        patch = missing.patch
        owner = int(np.bincount(patch.of(owners) + 1).argmax()) - 1
        overdraws = not is_ground[owner] and np.mean(patch.of(surplus) > 0) > 0.3
        neighbour = _neighbour(scene, missing)
        in_picture = owner >= 0 and scene.elements[owner].kind == "picture"
        if in_picture and (neighbour or 0) <= owner and not _is_mark(scene, missing):
            surplus[patch.window][patch.mask] = patch.of(lacking)
            continue
        if neighbour is not None and neighbour < owner and (overdraws or is_ground[neighbour]):
            if overdraws or not is_ground[owner]:
                continue  # what lies on top covers too much, which its surplus shows
            neighbour = None
        beneath = owners[patch.window] != neighbour
        if neighbour is None or is_ground[neighbour]:
            unexplained.append(missing)
        else:
            deviations[neighbour].lacks.append(missing)
            beneath &= owners[patch.window] <= max(owner, neighbour)
        surplus[patch.window][grow(patch.mask, scene.reach) & beneath] = 0
    rows, columns = places((surplus > 0) & ~is_ground.take(owners))
    owners = owners[rows, columns]
    masses = np.bincount(owners, surplus[rows, columns])
    for index in np.argsort(-masses, kind="stable")[:MOST_ELEMENTS].tolist():
        if masses[index] > SPECK:
            mine = owners == index
            deviations[index].surplus = np.column_stack([columns[mine], rows[mine]]) + 0.5
            deviations[index].surplus_mass = float(masses[index])
    return dict(deviations), unexplained


def _is_mark(scene: ComparedScene, missing: MissingPatch) -> bool:
    """Whether it is drawn over an image. The image then still shows around it."""
    lacking, surplus = (float(missing.patch.of(each).mean()) for each in scene.errors)
    return surplus < 0.2 * lacking


def _missing_patches(scene: ComparedScene, lacking: Map) -> Iterator[MissingPatch]:
    rows, columns = places(lacking > 0)
    for _ in range(MOST_COLOURS):
        if lacking[rows, columns].sum() < SPECK:
            return
        there, drawn = scene.target[rows, columns], scene.render[rows, columns].astype(np.float32)
        colour = commonest(there, scene.errors[0][rows, columns] ** 2)
        # An edge's pixels lie between this colour and whatever the render has there.
        full, part = perceptual(colour - drawn), perceptual(there - drawn)
        share = np.clip(np.sum(full * part, axis=1) / np.maximum(length(full) ** 2, 1), 0, 1.25)
        is_like = length(part - full * share[:, None]) < 8 + 0.22 * length(part)
        # A pale edge resembles every colour, so it only counts next to a solid pixel.
        mask, is_core = np.zeros(lacking.shape, bool), is_like & (share > CORE)
        mask[rows[is_core], columns[is_core]] = True
        is_like &= grow(mask, scene.reach + 2)[rows, columns]
        mask[rows[is_like], columns[is_like]] = True
        for patch in clusters(mask, scene.reach + 2, MOST_PATCHES):
            if (mass := float(patch.of(lacking).sum())) > SPECK / 3:
                votes = patch.of(scene.errors[0]) ** 2
                yield MissingPatch(patch, commonest(patch.of(scene.target), votes), mass)
        rows, columns = rows[~is_like], columns[~is_like]


def _neighbour(scene: ComparedScene, missing: MissingPatch) -> int | None:
    """The element next to a missing patch that has its colour, and so should perhaps cover it."""
    patch = missing.patch
    ring = patch.having(grow(patch.mask, scene.reach + 2))
    contrast = float(distance(commonest(patch.of(scene.render)), missing.colour))
    is_like = distance(ring.of(scene.render), missing.colour) < 6 + 0.25 * contrast
    owners, counts = np.unique(ring.of(scene.owners)[is_like], return_counts=True)
    found: dict[int, int] = {
        owner: count
        for owner, count in zip(owners.tolist(), counts.tolist(), strict=True)
        if count > 1 and (owner < 0 or scene.elements[owner].kind not in ("text", "tick", "grid"))
    }
    return max(found, key=found.__getitem__, default=None)
