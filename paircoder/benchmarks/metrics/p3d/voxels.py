"""Inside a worker: a mesh as voxels, which need no sound topology."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from trimesh import Trimesh

from toolchains.mesh.measuring import Surface
from toolchains.mesh.parts import Points

_MARGIN = 2
_STEP = 0.7  # of a voxel. All of a triangle is then within half a voxel of a point, so none leaks
_POINTS_AT_ONCE = 1_000_000


class VoxelGrid:
    def __init__(self, corners: Points, voxels: int) -> None:
        """So many voxels along the longest side of the box around the corners."""
        self._low, sides = corners.min(axis=0), np.ptp(corners, axis=0)
        self._pitch = sides.max() / (voxels - 1)
        self._shape = np.round(sides / self._pitch).astype(int) + 1 + 2 * _MARGIN

    def cells(self, points: Points) -> tuple[NDArray[np.int64], ...]:
        return tuple(np.round((points - self._low) / self._pitch).astype(int).T + _MARGIN)

    def filled(self, mesh: Trimesh) -> NDArray[np.bool_]:
        """The voxels on its surface, and all that they enclose."""
        clear = np.ones(self._shape, bool)
        for points in _lattices(np.asarray(mesh.triangles), _STEP * self._pitch):
            clear[self.cells(points)] = False
        spaces = ndimage.label(clear)[0]
        return np.asarray(spaces != spaces[0, 0, 0])


class Exterior(Surface):
    """Without the faces inside an assembly, which a model of fused parts does not have."""

    def __init__(self, mesh: Trimesh) -> None:
        super().__init__(mesh)
        grid = VoxelGrid(mesh.bounds, 256)
        exposed = ndimage.maximum_filter(~grid.filled(mesh), 3)[grid.cells(self.points)]
        self.points, self.faces = self.points[exposed], self.faces[exposed]
        self.normals = self.normals[exposed]


def iou(one: Trimesh, other: Trimesh) -> float:
    grid = VoxelGrid(np.vstack([one.bounds, other.bounds]), 128)
    ours, theirs = grid.filled(one), grid.filled(other)
    return float((ours & theirs).sum() / (ours | theirs).sum())


def _lattices(triangles: Points, step: float) -> Iterator[Points]:
    """Rays from the corner that faces each triangle's shortest side, with points along them."""
    sides = np.linalg.norm(np.roll(triangles, 1, axis=1) - np.roll(triangles, 2, axis=1), axis=2)
    ordered = np.take_along_axis(triangles, sides.argsort(axis=1)[..., None], axis=1)
    counts = np.ceil(np.sort(sides, axis=1)[:, ::2] / step).astype(int) + 1
    kinds = counts @ (counts.max() + 1, 1)
    by_kind = kinds.argsort()
    for alike in np.split(by_kind, np.flatnonzero(np.diff(kinds[by_kind])) + 1):
        across, along = np.meshgrid(*(np.linspace(0, 1, count) for count in counts[alike[0]]))
        weights = np.stack([1 - along, along * (1 - across), along * across], -1).reshape(-1, 3)
        for some in np.array_split(alike, len(alike) * len(weights) // _POINTS_AT_ONCE + 1):
            yield (weights @ ordered[some]).reshape(-1, 3)
