"""Inside a worker: how far each triangle may lie from the curved surface that it stands for."""

import numpy as np
import trimesh

from toolchains.mesh.parts import Points

_FLAT, _SMOOTH = np.radians([0.05, 50])
"""Facets that meet at more than this are a corner: an octagon is a circle, and a hexagon is not."""
_WIDER, _WIDER_IF_STEEP, _STEEP = 6, 1.5, np.radians(28)
"""A face this many times as wide as the next is flat, as beside a fillet, or beside a chamfer."""
_MARGIN = 1.5
_MOST = 0.03
"""Of the longest side."""


def sags(mesh: trimesh.Trimesh) -> Points:
    """A chord of width w lies w²/8r inside its arc, and the turn to the next chord tells r."""
    pairs, angles = mesh.face_adjacency, mesh.face_adjacency_angles
    facet = trimesh.graph.connected_component_labels(pairs[angles < _FLAT], len(mesh.faces))
    ends = np.sort(facet[pairs], axis=1)
    bends = (angles < _SMOOTH) & (ends[:, 0] != ends[:, 1])
    if not bends.any():
        return np.zeros(len(mesh.faces))
    areas = np.bincount(facet, mesh.area_faces)
    edges = np.diff(mesh.vertices[mesh.face_adjacency_edges[bends]], axis=1)[:, 0]
    keys = ends[bends] @ np.array([len(areas), 1])
    _, first, join = np.unique(keys, return_index=True, return_inverse=True)
    joins, turns = ends[bends][first], angles[bends][first]
    widths = areas[joins] / np.bincount(join, np.linalg.norm(edges, axis=1))[:, None]
    is_triangle, bent = np.bincount(facet) == 1, np.bincount(joins.ravel(), minlength=len(areas))
    widths *= np.where(is_triangle[joins], 2, 1)  # a triangle has half a strip's area
    # One bend alone, as the ridge of a roof, is no curve.
    curves = (bent[joins] > 1).any(axis=1, keepdims=True)
    wider = np.where(turns < _STEEP, _WIDER, _WIDER_IF_STEEP)[:, None]
    is_chord = curves & (widths < wider * widths[:, ::-1])
    # On a free-form face, triangles of any size lie side by side.
    is_chord |= (is_triangle & (bent > 1))[joins] & (turns < _STEEP)[:, None]
    radii = widths.mean(axis=1, keepdims=True) / np.maximum(turns, _FLAT)[:, None]
    bulges = np.where(is_chord, widths**2 / (8 * radii), 0)
    # A facet of a sphere is bent both ways, and its two sags add up.
    most, total = np.zeros(len(areas)), np.bincount(joins.ravel(), bulges.ravel(), len(areas))
    np.maximum.at(most, joins.ravel(), bulges.ravel())
    sag = _MARGIN * np.where(is_triangle & (bent == 3), total, np.clip(total / 2, most, 2 * most))
    # What another surface has cut off a facet sags as the whole ones beside it do.
    smaller, larger = np.take_along_axis(joins, areas[joins].argsort(axis=1), axis=1).T
    np.maximum.at(sag, smaller, sag[larger])
    by_face = np.maximum(sag[facet], is_triangle[facet] * _between_corners(mesh))
    return np.asarray(np.minimum(by_face, _MOST * mesh.extents.max()))


def _between_corners(mesh: trimesh.Trimesh) -> Points:
    """From how the normals turn along its edges, which holds however uneven the triangles are."""
    smooth = np.ones(len(mesh.vertices), bool)
    smooth[mesh.face_adjacency_edges[mesh.face_adjacency_angles > _SMOOTH]] = False
    start, end = mesh.edges.T
    points, normals = mesh.vertices, mesh.vertex_normals
    turned = ((normals[end] - normals[start]) * (points[end] - points[start])).sum(axis=1)
    along = (np.abs(turned) * smooth[start] * smooth[end]).reshape(-1, 3)
    return np.asarray(_MARGIN * along.max(axis=1) / 6)  # an edge's middle sags by an eighth
