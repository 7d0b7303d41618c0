"""Inside a worker: reads an STL, OBJ or GLB file as parts."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import ArrayLike
from trimesh.visual.color import linear_to_srgb

from toolchains.errors import InputError
from toolchains.limits import Limits
from toolchains.mesh.parts import CLAY, MeshPart, fault_in, from_y_up

_COMPRESSIONS = (b"KHR_draco_mesh_compression", b"_meshopt_compression")


def read_parts(name: str, limits: Limits | None = None) -> list[MeshPart]:
    """An STL file has z up. The other two have y up."""
    path = Path(name)
    content, kind = path.read_bytes(), path.suffix[1:]
    content = content.removeprefix(codecs.BOM_UTF8) if kind == "obj" else content
    header = content[: 20 + int.from_bytes(content[12:16], "little")]
    if kind == "glb" and any(each in header for each in _COMPRESSIONS):
        raise InputError("Its mesh is compressed. Export it without Draco or meshopt compression.")
    try:
        scene = trimesh.load_scene(io.BytesIO(content), kind, process=False)
        # Counted first, because a small file can place one mesh a great many times.
        excess = limits and limits.too_many_triangles(sum(len(m.faces) for *_, m in _placed(scene)))
        parts = [] if excess else list(_parts(scene, kind))
    except Exception as error:  # trimesh's readers fail in every way that Python can
        raise InputError(f"It is damaged, or not {kind.upper()} ({error}).") from None
    if excess:
        raise InputError(excess)
    if not parts:
        raise InputError(f"It holds no triangles: it is empty, cut short, or not {kind.upper()}.")
    if limits and (fault := fault_in(parts, limits)):
        raise InputError(fault)
    return parts


def _placed(scene: trimesh.Scene) -> Iterator[tuple[str, Any, trimesh.Trimesh]]:
    for node in scene.graph.nodes_geometry:
        transform, key = scene.graph[node]
        mesh = scene.geometry[str(key)]
        if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces):
            yield str(key), transform, mesh


def _parts(scene: trimesh.Scene, kind: str) -> Iterator[MeshPart]:
    for name, transform, shared in _placed(scene):
        mesh = shared.copy().apply_transform(transform)
        mesh.remove_unreferenced_vertices()  # fails on an index that is out of range
        if kind == "stl":  # it repeats each corner for every triangle
            mesh = trimesh.Trimesh(mesh.vertices, mesh.faces)
        vertices = mesh.vertices if kind == "stl" else from_y_up(mesh.vertices)
        # trimesh numbers the pieces of an object that has several colours.
        stem = re.sub(r"_\d+$", "", name)
        yield MeshPart(
            stem if stem in scene.geometry else name,
            np.array(vertices),
            np.array(mesh.faces),
            _colour(mesh.visual, kind),
        )


def _colour(visual: Any, kind: str) -> ArrayLike:
    """A GLB file's colours are linear, but for those in its textures."""
    if visual.kind in ("vertex", "face"):
        colours = visual.vertex_colors[:, :3] / 255
        return np.asarray(linear_to_srgb(colours) if kind == "glb" else colours)
    material = getattr(visual, "material", None)
    if getattr(material, "baseColorTexture", None) and visual.uv is not None:
        return np.asarray(visual.to_color().vertex_colors[:, :3] / 255)
    factor = getattr(material, "baseColorFactor", None)
    return CLAY if factor is None else linear_to_srgb(factor[:3] / 255)
