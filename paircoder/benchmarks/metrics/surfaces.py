"""Inside a worker: what the measures of a model against its target share."""

import numpy as np
from scipy.spatial import KDTree
from trimesh import Trimesh

from toolchains import InputError, SetupError
from toolchains.mesh.measuring import NEAR, Surface, f_score
from toolchains.mesh.parts import MeshPart, Points
from toolchains.mesh.reading import read_parts

_PROBES = 4096


def read_target(name: str) -> list[MeshPart]:
    try:
        return read_parts(name)
    except InputError as error:
        raise SetupError(f"The benchmark's mesh cannot be used. {error}") from None


def framing(mesh: Trimesh, centre: Points, *, resize: bool = True) -> Points:
    """The matrix that moves `centre` to the origin, and makes the longest side 1."""
    scale = 1 / mesh.extents.max() if resize else 1
    return affine(np.eye(3) * scale, -centre * scale)


def affine(linear: Points, shift: Points) -> Points:
    return np.block([[linear, shift[:, None]], [np.zeros(3), 1]])


def moved(mesh: Trimesh, matrix: Points) -> Trimesh:
    """`apply_transform` would ignore a tiny scale. Mirrored faces still point outwards."""
    linear, shift = matrix[:3, :3], matrix[:3, 3]
    faces = mesh.faces if np.linalg.det(linear) > 0 else mesh.faces[:, ::-1]
    return Trimesh(mesh.vertices @ linear.T + shift, faces, process=False)


def tree(points: Points) -> KDTree:
    """Shaped for queries from far off a surface, which are the slow ones."""
    return KDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)


def gaps(ours: Points, theirs: Points) -> tuple[Points, Points]:
    """From each of our points to the nearest of theirs, and the other way."""
    return np.asarray(tree(theirs).query(ours)[0]), np.asarray(tree(ours).query(theirs)[0])


def quality(model: Surface, target: Surface) -> float:
    """A session's score, but with the benchmark's alignment of the two surfaces."""
    near = NEAR * target.side
    return f_score(
        target.nearest(model.points[-_PROBES:], within=near)[0],
        model.nearest(target.points[-_PROBES:], within=near)[0],
        near,
    )
