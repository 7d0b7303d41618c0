"""The evidence of a 3D model: its views, and how it compares with a mesh or a picture."""

from typing import Any

from paircoder.figures.finding import Finding, score_of
from paircoder.inputs.storing import Target
from paircoder.records.blobs import Blobs
from paircoder.records.meshes import Distances, store_mesh
from toolchains import Diagnostic, Options, Result
from toolchains.mesh import renderer
from toolchains.mesh.shape import DIFFERENCES, Shape


def look_at_model(
    built: Result, target: Target | None, blobs: Blobs, options: Options
) -> tuple[Result, dict[str, Any]]:
    """The result with all that was found added to it, and the evidence's fields."""
    wanted = {}
    if target:
        kind, blob = ("glb", target.mesh.glb) if target.mesh else ("png", target.picture.png)
        wanted[kind] = blobs.get(blob)
    in_metres = target is not None and target.name.lower().endswith(".glb")  # as glTF has it
    shown = renderer.inspect(built.artifacts.get("glb", b""), wanted, options, in_metres=in_metres)
    if shown.errors:
        fault = f"It made a model, but that could not be drawn. {shown.errors[0].message}"
        return built.model_copy(update={"diagnostics": (Diagnostic(message=fault),)}), {}
    found = {
        "facts": built.facts + shown.facts,
        "diagnostics": built.diagnostics + shown.diagnostics,
    }
    return built.model_copy(update=found), _stored(shown, blobs)


def _stored(shown: Result, blobs: Blobs) -> dict[str, Any]:
    made, shape = shown.artifacts, Shape.model_validate_json(shown.artifacts["shape"])
    mesh, portrait = store_mesh(blobs, shown)
    seen: dict[str, Any] = {
        "mesh": mesh,
        "render": portrait,
        "shape": shape,
        "score": shape.closeness,
    }
    if shape.likeness:
        excess, lack, views = (blobs.put(made[name]) for name in ("excess", "lack", "distances"))
        seen["distances"] = Distances(excess=excess, lack=lack, views=views)
        differences = DIFFERENCES.validate_json(made["differences"])
        findings = tuple(Finding(**dict(each)) for each in differences)
        likeness = shape.likeness.f_score
        seen |= {"likeness": likeness, "findings": findings, "score": score_of(likeness, findings)}
    return seen
