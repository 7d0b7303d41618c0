"""Inside a worker: how like its target a model is, once the two are aligned."""

from functools import cached_property

import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.spatial import KDTree

from toolchains.mesh.facets import sags
from toolchains.mesh.parts import Points
from toolchains.mesh.shape import Likeness
from toolchains.mesh.solids import solid

NEAR, VERY_NEAR, FINEST = 0.05, 0.01, 0.0005
"""Of the target's longest side."""
_MEASURED_POINTS = 8192
# Distances are taken to far more points than that, or the gaps between them would count.
_SURFACE_POINTS = 120_000
BY_FACE = 6
"""One probe in this many is of a triangle chosen without regard to its size."""


class Surface:
    def __init__(self, mesh: trimesh.Trimesh) -> None:
        self.mesh = mesh
        self.points, self.faces = trimesh.sample.sample_surface(mesh, _SURFACE_POINTS, seed=42)[:2]
        self.normals = mesh.face_normals[self.faces]

    @cached_property
    def side(self) -> float:
        return float(self.mesh.extents.max())

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points, leafsize=64, balanced_tree=False, compact_nodes=False)

    def nearest(self, points: Points, within: float = np.inf) -> tuple[Points, Points]:
        """For each point, its distance from this surface and the normal there."""
        distances, found = self._tree.query(points, eps=0.02, distance_upper_bound=within)
        return np.asarray(distances), self.normals.take(found, axis=0, mode="clip")

    def across(self, points: Points, within: float = np.inf) -> tuple[Points, NDArray[np.int64]]:
        """About how far outside each point lies, however sparse ours are, and the nearest face."""
        distances, found = self._tree.query(points, eps=0.1, distance_upper_bound=within)
        found = np.minimum(found, _SURFACE_POINTS - 1)
        heights = ((points - self.points[found]) * self.normals[found]).sum(axis=1)
        gaps = np.maximum(np.abs(heights), distances - 2 * self._spacing)
        return np.copysign(gaps, heights), self.faces[found]

    def probes(self, count: int) -> tuple[Points, NDArray[np.int64]]:
        """Points and their faces. A small feature has little area, but many triangles."""
        return self._probes[0][:count], self._probes[1][:count]

    @cached_property
    def sags(self) -> Points:
        return sags(self.mesh)

    def sag_near(self, points: Points) -> Points:
        """How far the curves that these points are near may lie from their triangles."""
        ours, faces = self._probes
        curved = self.sags[faces] > FINEST * self.side / 20
        if not (curved.any() and len(points)):
            return np.zeros(len(points))
        slack = 2 * self._spacing
        reach = self.sags.max() + slack
        distances, found = KDTree(ours[curved]).query(points, 6, distance_upper_bound=reach)
        near = self.sags[faces[curved]].take(found, mode="clip")
        return np.asarray(np.where(distances < near + slack, near, 0).max(axis=1))

    @cached_property
    def _spacing(self) -> float:
        return float(np.sqrt(self.mesh.area / _SURFACE_POINTS))

    @cached_property
    def _probes(self) -> tuple[Points, NDArray[np.int64]]:
        points, faces = self.points.copy(), self.faces.copy()
        # Slivers, which booleans leave behind, have almost no area.
        weights = np.minimum(self.mesh.area_faces, (2 * FINEST * self.side) ** 2)
        points[::BY_FACE], faces[::BY_FACE] = trimesh.sample.sample_surface(
            self.mesh, _SURFACE_POINTS // BY_FACE, face_weight=weights, seed=42
        )[:2]
        return points, faces


def likeness(model: Surface, target: Surface) -> Likeness:
    gaps, agreements = [], []
    for one, other in ((model, target), (target, model)):
        distances, normals = other.nearest(one.points[-_MEASURED_POINTS:])
        gaps.append(distances / target.side)
        agreements.append(np.abs((normals * one.normals[-_MEASURED_POINTS:]).sum(axis=1)))
    return Likeness(
        f_score=f_score(gaps[0], gaps[1], NEAR),
        fine_f_score=f_score(gaps[0], gaps[1], VERY_NEAR),
        chamfer=round(float(np.square(gaps).mean()), 7),
        normal_consistency=round(float(np.mean(agreements)), 4),
        iou=_iou(model.mesh, target.mesh),
    )


def f_score(one_way: Points, other_way: Points, threshold: float) -> float:
    precision, recall = (float((each < threshold).mean()) for each in (one_way, other_way))
    return round(2 * precision * recall / (precision + recall), 4) if precision * recall else 0


def _iou(model: trimesh.Trimesh, target: trimesh.Trimesh) -> float | None:
    one, other = solid(model), solid(target)
    if not (one.volume() and other.volume() and model.is_watertight and target.is_watertight):
        return None
    shared: float = (one ^ other).volume()
    return round(shared / float(one.volume() + other.volume() - shared), 4)
