"""Inside a worker: a model's triangles as surfaces that hold together, and as a solid."""

from collections.abc import Sequence

import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError, Mesh64, OpType, triangulate
from numpy.typing import NDArray

from toolchains.mesh.parts import MeshPart, joined
from toolchains.mesh.shape import Topology

_MOST_TRIANGLES = 500_000  # beyond this, a solid takes most of a minute


def welded(parts: Sequence[MeshPart]) -> trimesh.Trimesh:
    """Parts that only touch stay apart, unless they are patches of one surface."""
    whole = joined(parts)
    names = list(dict.fromkeys(part.name for part in parts))
    owners = np.concatenate([np.full(len(each.vertices), names.index(each.name)) for each in parts])
    places = np.round((whole.vertices - whole.bounds[0]) / whole.extents.max() * 1e6).astype(int)
    apart = _merged(whole, np.column_stack([places, owners]))
    return _merged(whole, places) if len(names) > 1 and topology(apart).open else apart


def coarsened(mesh: trimesh.Trimesh, cells: int) -> trimesh.Trimesh:
    """Merges the vertices in each cell of a grid, with this many cells on the longest side."""
    places = (mesh.vertices - mesh.bounds[0]) / mesh.extents.max()
    return _merged(mesh, np.round(places * cells).astype(int))


def topology(mesh: trimesh.Trimesh) -> Topology:
    _, faces, forwards = _edges(mesh)
    return Topology(
        edges=len(faces),
        open=int((faces == 1).sum()),
        flipped=int(((faces == 2) & (forwards != 1)).sum()),
        non_manifold=int((faces > 2).sum()),
    )


def solid(mesh: trimesh.Trimesh) -> Manifold:
    """What its closed shells enclose. Where they overlap, that counts once."""
    if len(mesh.faces) > _MOST_TRIANGLES:
        return Manifold()
    closed = np.asarray(mesh.faces)[_sound(mesh)]

    def shells(faces: np.ndarray) -> list[Manifold]:
        try:
            whole = Manifold(Mesh64(np.array(mesh.vertices), np.array(faces, np.uint64)))
        except ManifoldError:  # too few faces to enclose anything
            return []
        return list(whole.decompose())

    def united(found: list[Manifold]) -> Manifold:
        return Manifold.batch_boolean([each for each in found if each.volume() > 0], OpType.Add)

    found = shells(closed)
    if all(each.volume() > 0 for each in found):
        return united(found)
    # A cavity is a shell that faces inwards. So is a whole mesh that is inside out.
    cavities, bodies = sorted([united(found), united(shells(closed[:, ::-1]))], key=Manifold.volume)
    return bodies - cavities


def outside(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """Without the faces that are buried where closed parts overlap or touch, and facing out."""
    is_sound, shells = _sound(mesh), mesh.body_count
    if shells == 1 or (whole := solid(mesh)).is_empty():
        if is_sound.all() and mesh.volume < 0:  # it is inside out
            return trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1], process=False)
        return mesh
    united = whole.to_mesh64()
    vertices, faces = trimesh.util.append_faces(
        [united.vert_properties, mesh.vertices],
        [united.tri_verts.astype(np.int64), mesh.faces[~is_sound]],
    )
    skin = trimesh.Trimesh(vertices, faces, process=False)
    skin.remove_unreferenced_vertices()
    return skin


def section(mesh: trimesh.Trimesh, y: float) -> trimesh.Trimesh:
    """The faces that a cut across y exposes."""
    outlines = solid(mesh).rotate((90, 0, 0)).slice(y).to_polygons()
    x, minus_z = np.vstack([np.empty((0, 2)), *outlines]).T
    corners = np.column_stack([x, np.full_like(x, y), -minus_z])
    return trimesh.Trimesh(corners, triangulate(outlines), process=False)


def _sound(mesh: trimesh.Trimesh) -> NDArray[np.bool_]:
    """For each face, whether its shell is closed."""
    edge, faces, forwards = _edges(mesh)
    flawed = ((faces != 2) | (forwards != 1))[edge]
    if not flawed.any():
        return np.ones(len(mesh.faces), bool)
    shell = trimesh.graph.connected_component_labels(mesh.edges, len(mesh.vertices))
    return ~np.isin(shell[mesh.faces[:, 0]], shell[mesh.edges[flawed, 0]])


def _merged(mesh: trimesh.Trimesh, keys: NDArray[np.int64]) -> trimesh.Trimesh:
    """Merges vertices with the same key, and drops the triangles that collapse."""
    kept, renumbered = trimesh.grouping.unique_rows(keys)
    faces = renumbered[mesh.faces]
    sound = (np.diff(np.sort(faces), axis=1) > 0).all(axis=1)
    return trimesh.Trimesh(mesh.vertices[kept], faces[sound], process=False)


def _edges(mesh: trimesh.Trimesh) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which edge each side of a face is; and each edge's faces, in all and in one direction."""
    start, end = mesh.edges.T
    keys = np.minimum(start, end) * len(mesh.vertices) + np.maximum(start, end)
    _, edge, faces = np.unique(keys, return_inverse=True, return_counts=True)
    return edge, faces, np.bincount(edge, start < end)
