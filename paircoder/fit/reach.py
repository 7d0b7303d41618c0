"""Where each parameter acts, so that parameters that are far apart can be tried in one render."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from paircoder.figures.pixels import grow
from toolchains.boxes import Box

TILES = 64
"""Along each side of the picture, whatever its shape."""

Tiles = NDArray[np.bool_]


def of_boxes(boxes: Sequence[Box | None]) -> Tiles:
    """A map for each. What has no box may act anywhere."""
    maps = np.zeros((len(boxes), TILES, TILES), bool)
    for tiles, box in zip(maps, boxes, strict=True):
        edges = np.nan_to_num(box or (0, 0, 1, 1)).clip(0, 0.999) * TILES
        left, top, right, bottom = edges.astype(int)
        tiles[top : bottom + 1, left : right + 1] = True
    return maps


def tile_of(shape: tuple[int, ...]) -> NDArray[np.intp]:
    """The tile of each pixel, both counted row by row."""
    rows, columns = (((np.arange(side) + 0.5) * TILES / side).astype(np.intp) for side in shape[:2])
    return np.asarray(rows[:, None] * TILES + columns).ravel()


def totals(maps: Tiles, amounts: NDArray[np.number]) -> NDArray[np.float32]:
    """The sum over each map, of an amount for each tile."""
    return np.asarray(np.einsum("kt,t->k", maps.reshape(-1, TILES**2), amounts.astype(np.float32)))


def apart(maps: Tiles, indices: Iterable[int], margin: int) -> list[list[int]]:
    """Groups in which no two come within `margin` tiles of each other."""
    groups: list[list[int]] = []
    taken: list[int] = []
    for index in indices:
        own, near = _bits(maps[index]), _bits(grow(maps[index], margin))
        free = next((at for at, tiles in enumerate(taken) if not tiles & own), len(groups))
        if free == len(groups):
            groups.append([])
            taken.append(0)
        groups[free].append(index)
        taken[free] |= near
    return groups


def nearest(maps: Tiles, group: list[int]) -> NDArray[np.intp]:
    """For each tile, the one of the group that acts closest to it."""
    owners = np.full((TILES, TILES), group[0])
    if len(group) > 1:
        for index in group:
            owners[maps[index]] = index
        closest = ndimage.distance_transform_edt(
            np.asarray(~maps[group].any(axis=0)), return_distances=False, return_indices=True
        )
        owners = owners[tuple(closest)]
    return owners.ravel()


def _bits(tiles: Tiles) -> int:
    return int.from_bytes(np.packbits(tiles).tobytes())
