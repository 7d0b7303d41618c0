"""Advice where CadQuery gives none. Most of its kernel's errors say only "command not done"."""

import ast
import re
import traceback
from collections.abc import Iterator, Mapping

import cadquery as cq

from toolchains.base import Diagnostic

_TOO_LARGE = (
    "The {0} does not fit. Keep it under half of the narrowest face beside these edges, or "
    "select fewer edges; edges that are already rounded often cannot take another {0}."
)
_BY_MESSAGE = {
    "No pending wires": (
        "There is no closed outline to use. End lines and arcs with close(). An outline is used "
        "up by one operation; selected wires need toPending()."
    ),
    "edges be selected|no suitable edges": "The selector matched no sharp edge.",
    "Cannot find a solid": "This needs a solid earlier in the same chain of calls.",
    "must be co-planar|must be planar faces": "Select one flat face, as with faces('>Z').",
    "Null TopoDS_Shape": "One of the shapes is empty, or is an outline that was never extruded.",
    "wires not planar": "The outline has no area, or does not lie in one plane.",
    "zero norm": "A direction has no length. An axis needs two different points.",
}
_BY_OPERATION = {
    "fillet|fillet2D": _TOO_LARGE.format("fillet"),
    "chamfer|chamfer2D": _TOO_LARGE.format("chamfer"),
    "shell|hollow": "The wall must be thinner than half the body, and than any fillet's radius.",
    "makeBox|makeCylinder|makeSphere|makeCone|makeWedge": (
        "Every size must be above zero, and a cone's two radii must differ."
    ),
    "makeLine|makePolygon": "A line has no length: it ends at the point where it starts.",
    "makeThreePointArc": "An arc's three points must differ, and not lie on one line.",
    "makeSpline": "A spline's neighbouring points must differ. Leave out the current point.",
    "revolve": (
        "The profile must lie on one side of the axis, which is in the workplane's own "
        "coordinates and is its y axis by default."
    ),
    "extrudeLinear": "The distance must not be zero.",
    "loft|makeLoft": "Each section must be one closed outline, on a workplane of its own.",
    "sweep": "The profile must stand across the start of a smooth path, and fit its bends.",
    "workplane": "A workplane needs a flat face. Offset one from a named plane instead.",
}
_MAKES_A_COPY = re.compile(
    "union|fuse|cut.*|intersect|extrude|revolve|.*[hH]ole|"
    "fillet|chamfer|shell|translate|rotate|mirror"
)


def for_error(error: BaseException) -> str:
    for pattern, hint in _BY_MESSAGE.items():
        if re.search(pattern, str(error)):
            return hint
    if type(error).__module__.startswith("OCP"):
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            for pattern, hint in _BY_OPERATION.items():
                if re.fullmatch(pattern, frame.name):
                    return hint
    return ""


def for_lost_results(tree: ast.Module, variables: Mapping[str, object]) -> Iterator[Diagnostic]:
    """A line such as `part.fillet(1)` looks as if it changed the part."""
    for statement in ast.walk(tree):
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(start, method))):
                while isinstance(start, ast.Call | ast.Attribute):
                    start = start.func if isinstance(start, ast.Call) else start.value
                owner = variables.get(start.id) if isinstance(start, ast.Name) else None
                if _MAKES_A_COPY.fullmatch(method) and isinstance(owner, cq.Workplane | cq.Shape):
                    lost = f"{method}() returns a new object, and this line throws it away."
                    yield Diagnostic(message=f"{lost} Assign it.", line=statement.lineno)
