"""Inside a worker: finds the regions in which two aligned surfaces differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyvista
import trimesh
from numpy.typing import NDArray
from scipy.spatial import KDTree

from toolchains.mesh.measuring import BY_FACE, FINEST, NEAR, Surface
from toolchains.mesh.parts import Points
from toolchains.mesh.views import as_polydata

_PROBES = 48_000
_CELL, _LINK = 0.008, 0.035
"""As shares of the target's longest side. Points are gathered in cells, and near cells merge."""
_FEWEST = 4
_CLEARLY = 1.5
"""Some point of a region must be off by this many times the tolerance."""

Walls = Literal["hole", "boss"]


@dataclass(frozen=True)
class Region:
    """In the target's coordinates."""

    low: Points
    high: Points
    farthest: Points
    depth: float
    """The greatest distance from one surface to the other."""
    mean_depth: float
    share: float
    """Of the two surfaces' area."""
    material: Literal["extra", "missing", "both"]
    """What the model has here, against the target."""
    feature_of: Literal["model", "target"] | None
    """Which of the two has walls here, as of a hole or a boss, where the other is flat."""
    shared: Walls | None
    """What both have here."""


@dataclass(frozen=True)
class _Strays:
    points: Points
    normals: Points
    gaps: Points
    """Above zero where the model has material and the target has none."""
    allowed: Points
    of_model: NDArray[np.bool_]
    shares: Points
    """The share of the two surfaces' area that each point stands for."""


def regions(model: Surface, target: Surface) -> list[Region]:
    """Leaves out differences that another tessellation of the same shape would explain."""
    both = zip(_strays(model, target, target), _strays(target, model, target), strict=True)
    strays = _Strays(*map(np.concatenate, both))
    return [
        _region(strays, at)
        for at in _clusters(strays.points, target.side)
        if len(at) >= _FEWEST and (np.abs(strays.gaps[at]) > _CLEARLY * strays.allowed[at]).any()
    ]


def _strays(one: Surface, other: Surface, target: Surface) -> tuple[np.ndarray, ...]:
    points, faces = one.probes(_PROBES)
    gaps = _signed_distances(points, other, target.side)
    off = np.flatnonzero(np.abs(gaps) > FINEST * target.side)
    allowed = FINEST * target.side + np.maximum(*(e.sag_near(points[off]) for e in (one, other)))
    beyond = np.abs(gaps[off]) > allowed
    off, of_model = off[beyond], one is not target
    return (
        points[off],
        one.mesh.face_normals[faces[off]],
        gaps[off] * (1 if of_model else -1),
        allowed[beyond],
        np.full(len(off), of_model),
        np.where(off % BY_FACE, 1, 0.001) / (2 * _PROBES),
    )


def _signed_distances(points: Points, surface: Surface, side: float) -> Points:
    """Exact where that matters. It is slow for a point that is far away, or for all of them."""
    gaps, faces = surface.across(points)
    corners = surface.mesh.triangles[faces]
    with np.errstate(all="ignore"):
        to_face = np.linalg.norm(trimesh.triangles.closest_point(corners, points) - points, axis=1)
    unsure = ~(to_face <= FINEST * side) & (np.abs(gaps) < NEAR / 2 * side)
    if unsure.any():
        corner = surface.mesh.bounds[0]  # VTK's tolerances suit a model of about unit size
        skin = as_polydata((surface.mesh.vertices - corner) / side, surface.mesh.faces)
        cloud = pyvista.PolyData((points[unsure] - corner) / side)
        gaps[unsure] = side * cloud.compute_implicit_distance(skin)["implicit_distance"]
    return np.where(to_face <= FINEST * side, 0, gaps)


def _clusters(points: Points, side: float) -> Iterator[NDArray[np.intp]]:
    if not len(points):
        return
    first, cell = trimesh.grouping.unique_rows(np.floor(points / (_CELL * side)).astype(np.int64))
    links = KDTree(points[first]).query_pairs(_LINK * side, output_type="ndarray")
    labels = trimesh.graph.connected_component_labels(links, len(first))[cell]
    order = np.argsort(labels, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _region(strays: _Strays, at: NDArray[np.intp]) -> Region:
    points, depths, of_model = strays.points[at], np.abs(strays.gaps[at]), strays.of_model[at]
    balance = strays.gaps[at].sum() / depths.sum()
    ours, theirs = (_walls(points[e], strays.normals[at][e]) for e in (of_model, ~of_model))
    return Region(
        low=points.min(axis=0),
        high=points.max(axis=0),
        farthest=points[depths.argmax()],
        depth=float(depths.max()),
        share=float(strays.shares[at].sum()),
        mean_depth=float(np.average(depths, weights=strays.shares[at])),
        material="extra" if balance > 0.7 else "missing" if balance < -0.7 else "both",
        feature_of=None if bool(ours) == bool(theirs) else "model" if ours else "target",
        shared=ours if ours == theirs else None,
    )


def _walls(points: Points, normals: Points) -> Walls | None:
    """Walls face both ways along two directions: a hole's inwards, and a boss's outwards."""
    if len(normals) < _FEWEST:
        return None
    spread = normals @ np.linalg.eigh(np.cov(normals.T))[1]
    if ((spread.max(axis=0) > 0.7) & (spread.min(axis=0) < -0.7)).sum() < 2:
        return None
    return "hole" if ((points - points.mean(axis=0)) * normals).sum() < 0 else "boss"
