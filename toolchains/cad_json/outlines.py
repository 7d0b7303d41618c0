"""Inside a worker: a loop of lines, arcs and circles, drawn on its part's plane."""

import contextlib
import math
from collections.abc import Iterator

import cadquery as cq
from scipy.spatial.transform import Rotation

from toolchains.base import Diagnostic
from toolchains.cad_json.document import JsonError, JsonNode

_NOTICEABLE_GAP = 1e-3


@contextlib.contextmanager
def blaming(node: JsonNode, problem: str) -> Iterator[None]:
    """Rewords the kernel's errors, which have no common base class and say little."""
    try:
        yield
    except JsonError:
        raise
    except Exception as error:
        raise node.fault(problem) from error


def plane_of(part: JsonNode) -> cq.Plane:
    system = part.get("coordinate_system", {})
    angles = system.get("Euler Angles", [0, 0, 0]).numbers(3)
    origin = system.get("Translation Vector", [0, 0, 0]).numbers(3)
    across, _, normal = Rotation.from_euler("zyx", angles, degrees=True).as_matrix()
    return cq.Plane(cq.Vector(*origin), cq.Vector(*across), cq.Vector(*normal))


def draw(loop: JsonNode, plane: cq.Plane, notes: list[Diagnostic]) -> cq.Workplane:
    curves = list(loop.members().values())
    if not curves:
        raise loop.fault("has no curves.")
    if circles := [curve for curve in curves if _is_circle(curve)]:
        if len(curves) > 1:
            raise circles[0].fault("must be alone in its loop. Give each circle a loop of its own.")
        return _circle(circles[0], plane)
    position = _point(curves[0], "Start Point")
    pen = cq.Workplane(plane).moveTo(*position)
    for curve in curves:
        if not curve.name.startswith(("line", "arc", "circle")):
            notes.append(curve.error("is ignored: a curve is named line_N, arc_N or circle_N."))
            continue
        with contextlib.suppress(JsonError):  # only the first curve needs a start
            if math.dist(_point(curve, "Start Point"), position) > _NOTICEABLE_GAP:
                notes.append(curve.warning(f"is drawn from {position}, where the last one ended."))
        pen, position = _extend(pen, curve), _point(curve, "End Point")
    with blaming(loop, "cannot be closed."):
        return pen.close()


def _is_circle(curve: JsonNode) -> bool:
    """One that is given by three points is an arc, whatever its name."""
    return curve.name.startswith("circle") and "Mid Point" not in curve.members()


def _circle(curve: JsonNode, plane: cq.Plane) -> cq.Workplane:
    radius = curve.get("Radius")
    if radius.number() <= 0:
        raise radius.fault("must be above zero.")
    return cq.Workplane(plane).moveTo(*_point(curve, "Center")).circle(radius.number())


def _extend(pen: cq.Workplane, curve: JsonNode) -> cq.Workplane:
    end = _point(curve, "End Point")
    if curve.name.startswith("line"):
        with blaming(curve, "has no length: it ends where the pen already is."):
            return pen.lineTo(*end)
    with blaming(curve, "is no arc: its three points must differ, and not lie on one line."):
        return pen.threePointArc(_point(curve, "Mid Point"), end)


def _point(curve: JsonNode, name: str) -> tuple[float, float]:
    x, y = curve.get(name).numbers(2)
    return x, y
