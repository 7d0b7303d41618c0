"""Inside a worker: a model as named, coloured parts, and the files that it is kept in.

Here z is up, as in CAD and STL. A GLB file has y up, as its standard says.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import trimesh
from numpy.typing import ArrayLike, NDArray
from trimesh.visual.color import srgb_to_linear

from toolchains.base import Result
from toolchains.limits import Limits

Points = NDArray[np.float64]

CLAY = (0.66, 0.71, 0.78)
EMPTY = "The model is empty: the program made no surface."
_Z_UP_TO_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
_MOST_PARTS_NAMED = 12


@dataclass(frozen=True)
class MeshPart:
    """An object of several colours can be several parts of one name."""

    name: str
    vertices: Points
    faces: NDArray[np.int64]
    colour: ArrayLike = CLAY
    """sRGB from 0 to 1: one colour, or one for each vertex."""


def from_y_up(vertices: Points) -> Points:
    return np.asarray(vertices @ _Z_UP_TO_Y_UP.T)


def finish(parts: Sequence[MeshPart], file_format: str, limits: Limits) -> Result:
    """The model as `glb` or `stl`, with its size and parts as facts; or why there is none."""
    parts = [part for part in parts if len(part.faces)]
    if fault := fault_in(parts, limits):
        return Result.failure(fault)
    content = as_glb(parts) if file_format == "glb" else joined(parts).export(file_type="stl")
    return Result(artifacts={file_format: content}, facts=describe(parts))


def joined(parts: Sequence[MeshPart]) -> trimesh.Trimesh:
    vertices, faces = trimesh.util.append_faces(
        [part.vertices for part in parts], [part.faces for part in parts]
    )
    return trimesh.Trimesh(vertices, faces, process=False)


def as_glb(parts: Sequence[MeshPart]) -> bytes:
    scene = trimesh.Scene()
    for part in parts:
        linear = srgb_to_linear(np.asarray(part.colour, float).clip(0, 1))
        mesh = trimesh.Trimesh(
            part.vertices @ _Z_UP_TO_Y_UP,
            part.faces,
            vertex_colors=np.round(np.broadcast_to(linear, part.vertices.shape) * 255).astype(
                np.uint8
            ),
            process=False,
        )
        scene.add_geometry(mesh, geom_name=part.name)
    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=False))


def fault_in(parts: Sequence[MeshPart], limits: Limits) -> str | None:
    if excess := limits.too_many_triangles(sum(len(part.faces) for part in parts)):
        return excess
    for part in parts:
        if not (np.abs(part.vertices) < np.finfo(np.float32).max).all():
            return f"{part.name} has coordinates that are not finite numbers."
    return None if parts and joined(parts).area > 0 else EMPTY


def describe(parts: Sequence[MeshPart]) -> tuple[str, ...]:
    pieces: dict[str, list[MeshPart]] = {}
    for part in parts:
        pieces.setdefault(part.name, []).append(part)
    triangles = sum(len(part.faces) for part in parts)
    whole = f"Along x, y and z (up) the model is {_extent(parts)}, in {triangles:,} triangles."
    if len(pieces) == 1:
        return (whole,)
    largest = sorted(pieces, key=lambda name: -joined(pieces[name]).extents.sum())
    named = [f"{name[:40]}, {_extent(pieces[name])}" for name in largest[:_MOST_PARTS_NAMED]]
    more = [f"and {len(pieces) - len(named)} more"] if len(pieces) > len(named) else []
    return whole, f"Its parts are: {'; '.join(named + more)}."


def _extent(parts: Sequence[MeshPart]) -> str:
    low, high = joined(parts).bounds
    side = (high - low).max()
    return f"{in_words(high - low, ' × ')} around ({in_words((low + high) / 2, side=side)})"


def in_words(numbers: Points, between: str = ", ", side: float = 0) -> str:
    """Rounded to four figures of the model's `side`, which hides floating-point noise."""
    decimals = 3 - int(np.floor(np.log10(side or np.abs(numbers).max() or 1) + 1e-6))
    return between.join(f"{number:.12g}" for number in np.round(numbers, decimals) + 0.0)
