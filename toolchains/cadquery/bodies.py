"""Inside a worker: the kernel's exact shapes, measured, checked and turned into files."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cadquery as cq
import numpy as np
import trimesh
from OCP.BRepTools import BRepTools
from OCP.Message import Message

from toolchains.base import Diagnostic, Result, warning
from toolchains.limits import Limits
from toolchains.mesh import parts
from toolchains.mesh.parts import CLAY, MeshPart, in_words

_SAG = 0.001  # how far a triangle may stray from its surface, as a share of the body's diagonal
_FINEST_SAG = 1e-6
_BEND = 4 * math.pi / 63.9  # a circle gets 64 sides, so its mesh reaches its full width and height
_MADE_UP_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|=>\[[\d:]+\]|^$")
_MOST_NOTES = 5

Message.DefaultMessenger_s().ChangePrinters().Clear()  # it prints a banner for each STEP file


@dataclass(frozen=True)
class Body:
    name: str
    shape: cq.Shape
    colour: tuple[float, ...] = CLAY


def bodies_of(assembly: cq.Assembly) -> list[Body]:
    return [
        Body(
            _MADE_UP_NAME.sub(f"part {number}", path.rpartition("/")[2]),
            shape.moved(place),
            colour.toTuple()[:3] if colour else CLAY,
        )
        for number, (shape, path, place, colour) in enumerate(assembly, 1)
    ]


def shape_of(chain: cq.Workplane) -> cq.Compound:
    """Does not iterate over the chain, which would split the solid that `shell` makes."""
    shapes = [each for each in chain.vals() if isinstance(each, cq.Shape)]
    drawn = [face for each in chain.vals() if isinstance(each, cq.Sketch) for face in each]
    return cq.Compound.makeCompound([*shapes, *drawn])


def finish(bodies: Sequence[Body], file_format: str, limits: Limits) -> Result:
    """A faulty or partial model comes with errors. It is kept, since benchmarks grade it."""
    solid = [body for body in bodies if body.shape.Solids()]
    if not solid:
        return Result.failure(f"The model is {_instead_of_solids(bodies)}")
    faults = [fault for body in solid if (fault := _fault(body))]
    left_out = [_left_out(body) for body in bodies if not body.shape.Solids()]
    notes = sorted(faults + left_out, key=lambda each: each.severity)[:_MOST_NOTES]
    made = parts.finish([*map(meshed, solid)], "stl" if file_format == "stl" else "glb", limits)
    as_step = file_format == "step" and not made.errors
    return Result(
        diagnostics=(*made.diagnostics, *notes),
        artifacts={"step": _as_step(solid)} if as_step else made.artifacts,
        facts=(*made.facts, _measure(solid, valid=not faults)) if made.facts else (),
    )


def meshed(body: Body) -> MeshPart:
    """Through a file, which is many times faster than asking for each triangle from Python."""
    BRepTools.Clean_s(body.shape.wrapped)  # or the mesh of the program's own export is used
    sag = max(_SAG * _diagonal(body.shape), _FINEST_SAG)
    written = body.shape.exportStl(".body.stl", sag, _BEND, relative=False, parallel=False)
    mesh = trimesh.load_mesh(".body.stl") if written else trimesh.Trimesh()
    return MeshPart(body.name, mesh.vertices, mesh.faces, body.colour)


def _diagonal(shape: cq.Shape) -> float:
    return float(cq.BoundBox._fromTopoDS(shape.wrapped, optimal=False).DiagonalLength)


def _left_out(body: Body) -> Diagnostic:
    """Wires that are shown beside a solid are its paths and guides, not parts of it."""
    message = f"{body.name} is left out. It is {_instead_of_solids([body])}"
    is_guide = body.shape.Edges() and not body.shape.Faces()
    return warning(message) if is_guide else Diagnostic(message=message)


def _instead_of_solids(bodies: Sequence[Body]) -> str:
    if any(body.shape.Faces() for body in bodies):
        return "only a sketch or surfaces, with no solid. Extrude, revolve or thicken them."
    if any(body.shape.Edges() for body in bodies):
        return "only wires, with no solid. Close the outline, then extrude or revolve it."
    return "empty: nothing was built, or a cut or an intersection left nothing."


def _fault(body: Body) -> Diagnostic | None:
    if not body.shape.isValid():
        broken = next((face for face in body.shape.Faces() if not face.isValid()), None)
        middle = np.array((broken or body.shape).BoundingBox().center.toTuple())
        return Diagnostic(
            message=f"{body.name} is not a valid solid, around ({in_words(middle, ', ')}). "
            "The usual causes are an outline that crosses itself, and too large a fillet, chamfer "
            "or shell."
        )
    if any(each.Volume() <= 1e-12 * _diagonal(each) ** 3 for each in body.shape.Solids()):
        return Diagnostic(
            message=f"{body.name} has a solid that is flat or inside out. Was a profile "
            "revolved, swept or lofted within its own plane?"
        )
    return None


def _measure(bodies: Sequence[Body], *, valid: bool) -> str:
    solids = [solid for body in bodies for solid in body.shape.Solids()]
    count = "1 solid" if len(solids) == 1 else f"{len(solids)} separate solids"
    faces = sum(len(solid.Faces()) for solid in solids)
    volume = round(sum(solid.Volume() for solid in solids), 12) + 0.0
    verdict = "valid" if valid else "NOT valid"
    return f"It is {count}, {verdict}, with {faces} faces and a volume of {volume:.6g}."


def _as_step(bodies: Sequence[Body]) -> bytes:
    assembly = cq.Assembly(name="model")
    for number, body in enumerate(bodies, 1):
        name = f"{body.name} {number}" if body.name in assembly.objects else body.name
        assembly.add(body.shape, name=name, color=cq.Color(*body.colour))
    assembly.export(".model.step")
    return Path(".model.step").read_bytes()
