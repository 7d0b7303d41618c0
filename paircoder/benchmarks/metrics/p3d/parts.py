"""Inside a worker: matches the parts of a model with those of an assembly."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from trimesh import Trimesh, graph
from trimesh.sample import sample_surface

from paircoder.benchmarks.metrics.models import Values
from toolchains.mesh.measuring import f_score
from toolchains.mesh.parts import MeshPart, Points
from toolchains.mesh.solids import welded

_POINTS = 1024
_NEAR = 0.05
_A_MATCH = 0.7
_SAME = 0.01
_MOST_PIECES, _MOST_COMPARED = 1000, 60  # the benchmark's assemblies have up to 20 different parts
_TURNS = Rotation.create_group("O").as_matrix()


def pieces(parts: Sequence[MeshPart]) -> Iterator[Trimesh]:
    """The model's connected surfaces, the largest first. Parts that it keeps apart stay so."""
    mesh = welded(parts)
    owners = graph.connected_component_labels(mesh.edges, len(mesh.vertices))[mesh.faces[:, 0]]
    areas = np.bincount(owners, mesh.area_faces)
    for owner in np.argsort(-areas, kind="stable")[: min(_MOST_PIECES, np.count_nonzero(areas))]:
        used, faces = np.unique(mesh.faces[owners == owner], return_inverse=True)
        yield Trimesh(mesh.vertices[used], faces.reshape(-1, 3), process=False)


def match(made: Sequence[Trimesh], wanted: Sequence[Trimesh]) -> Values:
    """Of parts at one scale. Where each lies does not matter, nor how often it occurs."""
    made, wanted = _different(made), _different(wanted)
    ours, theirs = ([*map(_cloud, each)] for each in (made[:_MOST_COMPARED], wanted))
    scores = np.array(
        [
            [_likeness(each, cloud, _NEAR * part.scale) for each in ours]
            for part, cloud in zip(wanted, theirs, strict=True)
        ]
    )
    paired = scores[linear_sum_assignment(scores, maximize=True)]
    matches = (paired >= _A_MATCH).sum()
    return {"part_f": paired.mean(), "part_f1": 2 * matches / (len(made) + len(wanted))}


def _different(meshes: Sequence[Trimesh]) -> list[Trimesh]:
    """One of each shape, known by measures that no move or turn changes."""
    marks = np.array([_marks(each) for each in meshes])
    alike = np.isclose(marks[:, None], marks, rtol=_SAME, atol=1e-9).all(axis=2)
    return [mesh for index, mesh in enumerate(meshes) if not alike[index, :index].any()]


def _marks(mesh: Trimesh) -> Points:
    """Its area and principal second moments, which identify a shape in any pose."""
    corners = mesh.triangles - mesh.centroid
    points = np.concatenate([corners, corners.sum(axis=1, keepdims=True)], axis=1)
    moments = np.einsum("t,tpi,tpj->ij", mesh.area_faces / mesh.area / 12, points, points)
    return np.array([mesh.area, *np.linalg.eigvalsh(moments)])


def _cloud(mesh: Trimesh) -> KDTree:
    return KDTree(sample_surface(mesh, _POINTS, seed=42)[0] - mesh.centroid)


def _likeness(ours: KDTree, theirs: KDTree, near: float) -> float:
    there = np.asarray(theirs.query(ours.data @ _TURNS, distance_upper_bound=near)[0])
    back = np.asarray(ours.query(theirs.data @ _TURNS.mT, distance_upper_bound=near)[0])
    return max(f_score(*pair, near) for pair in zip(there, back, strict=True))
