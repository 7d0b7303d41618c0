"""Inside a worker: a surface coloured by how far it is from another."""

import numpy as np
import pyvista
import trimesh

from toolchains.mesh.measuring import NEAR, VERY_NEAR, Surface
from toolchains.mesh.parts import MeshPart
from toolchains.mesh.solids import coarsened
from toolchains.mesh.views import as_polydata

_STOPS = {VERY_NEAR: (0.86, 0.87, 0.89), NEAR / 2: (1, 0.72, 0.1), NEAR: (0.9, 0, 0.49)}
_PROBES = 24_000
_LONGEST_EDGE = 1 / 64
_MOST_TRIANGLES = 50_000
_HALVINGS = 8
_CELLS = 160


def lightened(surface: Surface) -> Surface:
    """With few enough triangles to be coloured."""
    is_heavy = len(surface.mesh.faces) > 2 * _MOST_TRIANGLES
    return Surface(coarsened(surface.mesh, _CELLS)) if is_heavy else surface


def from_surface(surface: Surface, other: Surface, side: float) -> list[MeshPart]:
    """Grey where the surfaces meet, then amber, then magenta."""
    gaps = other.nearest(surface.points[:_PROBES])[0]
    apart = np.zeros(len(surface.mesh.faces), bool)
    apart[surface.faces[:_PROBES][gaps > VERY_NEAR * side]] = True
    # A flat face can be two triangles, which have nowhere to show a hole that is missing.
    pieces = [_piece(surface.mesh, ~apart), _subdivided(_piece(surface.mesh, apart), side)]
    return [_coloured(piece, other, side) for piece in pieces if piece.n_cells]


def _piece(mesh: trimesh.Trimesh, wanted: np.ndarray) -> pyvista.PolyData:
    used, faces = np.unique(mesh.faces[wanted], return_inverse=True)
    return as_polydata(mesh.vertices[used], faces.reshape(-1, 3))


def _subdivided(piece: pyvista.PolyData, side: float) -> pyvista.PolyData:
    """The longest edges are halved first, so that the triangles go where they are needed."""
    for level in reversed(range(_HALVINGS if 0 < piece.n_cells < _MOST_TRIANGLES else 0)):
        longest = side * _LONGEST_EDGE * 2**level
        finer = piece.subdivide_adaptive(max_edge_len=longest, max_n_passes=1)
        if finer.n_cells > _MOST_TRIANGLES:
            break
        piece = finer
    return piece


def _coloured(piece: pyvista.PolyData, other: Surface, side: float) -> MeshPart:
    vertices = np.asarray(piece.points, float)
    gaps = other.nearest(vertices, within=NEAR * side)[0] / side
    channels = np.transpose(list(_STOPS.values()))
    colours = np.transpose([np.interp(gaps, list(_STOPS), each) for each in channels])
    return MeshPart("distance", vertices, np.asarray(piece.regular_faces), colours)
