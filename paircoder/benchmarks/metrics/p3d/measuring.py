"""Inside a worker: all that P3D-Bench measures of a model's mesh."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from trimesh import Trimesh

from paircoder.benchmarks.metrics.models import Values
from paircoder.benchmarks.metrics.p3d import parts, voxels
from paircoder.benchmarks.metrics.p3d.aligning import align
from paircoder.benchmarks.metrics.p3d.key import Track
from paircoder.benchmarks.metrics.surfaces import framing, moved, quality, read_target, tree
from toolchains.mesh import solids
from toolchains.mesh.measuring import NEAR, VERY_NEAR, Surface, f_score
from toolchains.mesh.parts import MeshPart
from toolchains.mesh.reading import read_parts

_POINTS = 8192


def measure(track: Track) -> Values:
    """Of `model.glb`, against `target.stl` and `part-*.stl` where they are there."""
    made = read_parts("model.glb")
    model = _as_in_stl(made)
    values = topology(model)
    if not Path("target.stl").exists():
        return values
    target, resize = _as_in_stl(read_target("target.stl")), track != "text-to-3d"
    ours, theirs = (
        framing(each, each.bounds.mean(axis=0), resize=resize) for each in (model, target)
    )
    target = moved(target, theirs)
    ours = align(moved(model, ours), target, resize=resize) @ ours
    model = moved(model, ours)
    surface = voxels.Exterior if track == "assembly-3d" else Surface
    values |= closeness(surface(model), surface(target))
    if values["closed"] and not solids.topology(target).open:
        values["iou"] = voxels.iou(model, target) if resize else exact_iou(model, target)
    if files := sorted(Path().glob("part-*.stl")):
        wanted = [moved(_as_in_stl(read_target(each.name)), theirs) for each in files]
        values |= parts.match([moved(each, ours) for each in parts.pieces(made)], wanted)
        values["quality"] = min(values["quality"], values["part_f1"])
    return values


def topology(mesh: Trimesh) -> Values:
    edges = solids.topology(mesh)
    return {
        "closed": not edges.open,
        "inverted": edges.flipped / edges.edges,
        "non_manifold": edges.non_manifold / edges.edges,
    }


def closeness(model: Surface, target: Surface) -> Values:
    gaps, cosines = [], []
    for one, other in ((model, target), (target, model)):
        distances, nearest = tree(other.points[:_POINTS]).query(one.points[:_POINTS])
        gaps.append(np.asarray(distances))
        cosines.append(np.abs((one.normals[:_POINTS] * other.normals[nearest]).sum(axis=1)).mean())
    return {
        "cd": float(np.mean([np.square(each).mean() for each in gaps])),
        "f@0.05": f_score(gaps[0], gaps[1], NEAR * target.side),
        "f@0.01": f_score(gaps[0], gaps[1], VERY_NEAR * target.side),
        "nc": float(np.mean(cosines)),
        "quality": quality(model, target),
    }


def exact_iou(model: Trimesh, target: Trimesh) -> float:
    """By booleans, which need two manifold solids. Other closed meshes get voxels."""
    if all(each.is_watertight and each.is_winding_consistent for each in (model, target)):
        one, other = solids.solid(model), solids.solid(target)
        if one.volume() and other.volume():
            shared: float = (one ^ other).volume()
            return min(1, shared / float(one.volume() + other.volume() - shared))
    return voxels.iou(model, target)


def _as_in_stl(made: Sequence[MeshPart]) -> Trimesh:
    """Merges coincident vertices, as STL does, which has no separate parts."""
    mesh = solids.welded([replace(each, name="") for each in made])
    if not mesh.area:
        raise ValueError("It is so thin that it has no surface.")
    return mesh
