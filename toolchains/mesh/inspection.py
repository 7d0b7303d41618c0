"""Inside a worker: all that is shown and said of a model, alone or beside its target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image, ImageOps

from toolchains.base import Diagnostic, Result, Size, warning
from toolchains.limits import Limits
from toolchains.mesh import distances, measuring, outline, views
from toolchains.mesh.differences import AlignedPair
from toolchains.mesh.measuring import NEAR, VERY_NEAR, Surface
from toolchains.mesh.parts import MeshPart, as_glb, describe
from toolchains.mesh.reading import read_parts
from toolchains.mesh.shape import DIFFERENCES, Likeness, Shape, Topology
from toolchains.mesh.solids import topology, welded
from toolchains.mesh.views import ABOVE, BELOW, SHEET, Frame, as_png


@dataclass
class _MeshReport:
    artifacts: dict[str, bytes] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def warm_up() -> None:
    box = trimesh.creation.box()
    parts = [MeshPart("box", box.vertices, box.faces)]
    _show(parts, Frame.around(parts), welded(parts))


def portray(size: Size | None, count: int) -> Result:
    parts = read_parts("model.glb")
    tiles = views.draw(parts, Frame.around(parts), SHEET[:count], welded(parts))
    picture = views.sheet(tiles, [view.title for view in SHEET[:count]]) if count > 1 else tiles[0]
    return Result(artifacts={"png": as_png(ImageOps.contain(picture, size or picture.size))})


def present(name: str, limits: Limits) -> Result:
    parts = read_parts(name, limits)
    mesh = welded(parts)
    report = _show(parts, Frame.around(parts), mesh)
    volume = [f"Its volume is {abs(mesh.volume):.6g}."] if mesh.is_watertight else []
    return Result(artifacts=report.artifacts, facts=(*describe(parts), *volume))


def inspect(limits: Limits, in_metres: bool) -> Result:
    parts = read_parts("model.glb", limits)
    mesh, frame = welded(parts), Frame.around(parts)
    target = read_parts("target.glb") if Path("target.glb").exists() else None
    if target and Frame.around(target).suits(frame):
        frame = Frame.around(target)
    report, edges = _show(parts, frame, mesh), topology(mesh)
    report.facts += _flaws(edges)
    overlay = AlignedPair.of(mesh, welded(target), frame, in_metres=in_metres) if target else None
    shape = Shape(
        topology=edges,
        likeness=_beside_mesh(overlay, report) if overlay else None,
        outline=_beside_picture(parts, mesh, report) if Path("target.png").exists() else None,
    )
    return Result(
        artifacts=report.artifacts | {"shape": shape.model_dump_json().encode()},
        facts=tuple(report.facts),
        diagnostics=tuple(report.diagnostics),
    )


def _show(parts: Sequence[MeshPart], frame: Frame, whole: trimesh.Trimesh) -> _MeshReport:
    tiles = views.draw(parts, frame, SHEET, whole)
    ruled = [views.with_rulers(tile, frame, view) for tile, view in zip(tiles, SHEET, strict=True)]
    sheet = views.sheet(ruled, [view.title for view in SHEET])
    return _MeshReport({"glb": as_glb(parts), "png": as_png(tiles[0]), "views": as_png(sheet)})


def _flaws(edges: Topology) -> Iterator[str]:
    if edges.open:
        yield f"The surface is not closed: {edges.open:,} edges have a face on one side only."
    if edges.flipped:
        yield f"At {edges.flipped:,} edges, a face is inside out."
    if edges.non_manifold:
        yield f"At {edges.non_manifold:,} edges, more than two faces meet."


def _beside_mesh(overlay: AlignedPair, report: _MeshReport) -> Likeness:
    model, target = overlay.model, overlay.target
    report.diagnostics += map(warning, overlay.forgiven())
    report.artifacts["differences"] = DIFFERENCES.dump_json(overlay.differences())
    likeness = measuring.likeness(model, target)
    report.facts.append(
        f"Of the model's and the target's surfaces, {likeness.f_score:.1%} lie within "
        f"{NEAR * target.side:.3g} of the other, and {likeness.fine_f_score:.1%} within "
        f"{VERY_NEAR * target.side:.3g}."
        + ("" if likeness.iou is None else f" They share {likeness.iou:.1%} of their volume.")
    )
    _show_distances(model, target, report)
    return likeness


def _show_distances(model: Surface, target: Surface, report: _MeshReport) -> None:
    bounds = np.vstack([model.mesh.bounds, target.mesh.bounds])
    frame, tiles, titles = Frame(bounds.min(axis=0), bounds.max(axis=0)), [], []
    for name, who, one, other in (
        ("excess", "Model", model, target),
        ("lack", "Target", target, model),
    ):
        light = distances.lightened(one)
        parts = distances.from_surface(light, other, target.side)
        report.artifacts[name] = as_glb(parts)
        tiles += views.draw(parts, frame, (ABOVE, BELOW), light.mesh)
        titles += [f"{who}, {view.title.lower()}" for view in (ABOVE, BELOW)]
    report.artifacts["distances"] = as_png(views.sheet(tiles, titles))


def _beside_picture(
    parts: Sequence[MeshPart], mesh: trimesh.Trimesh, report: _MeshReport
) -> float | None:
    wanted = outline.silhouette(Image.open("target.png"))
    if wanted is None:
        report.facts.append("The target's background is not plain, so there is no score.")
        return None
    view, score = outline.best_view(Surface(mesh).points, wanted)
    [drawn] = views.draw(parts, Frame.around(parts), [view], mesh)
    report.artifacts["png"] = as_png(outline.framed_like(drawn, wanted))
    report.facts.append(
        "The score compares only silhouettes, from the side that matches best: "
        f"{view.azimuth % 360:.0f}° round from the front, and {view.elevation:.0f}° up. "
        "Inside the outline it sees only holes that show the background. No view draws seams in "
        "a flat face."
    )
    return score
