"""Inside a worker: builds the parts in order.

The geometry is that of P3D-Bench's interpreter, which made the benchmark's targets. Where that
skips something, so does this, and gives an error with the model. Its other quirks get a warning.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import replace

import cadquery as cq

from toolchains.base import Diagnostic, Options, Result
from toolchains.cad_json.document import JsonError, JsonNode, parse
from toolchains.cad_json.outlines import blaming, draw, plane_of
from toolchains.cadquery.bodies import Body, finish, shape_of

_NEW = "NewBodyFeatureOperation"
_COMBINATIONS: dict[str, Callable[[cq.Workplane, cq.Workplane], cq.Workplane]] = {
    "JoinFeatureOperation": cq.Workplane.union,
    "CutFeatureOperation": cq.Workplane.cut,
    "IntersectFeatureOperation": cq.Workplane.intersect,
}
_MOST_NOTES = 8


def build(text: str, options: Options) -> Result:
    builder = _Builder()
    try:
        builder.add_all(parse(text).get("parts"))
    except JsonError as fault:
        return Result.failure(str(fault), fault.line)
    if builder.skipped and not builder.bodies:
        errors = [Diagnostic(message=str(each), line=each.line) for each in builder.skipped]
        return Result(diagnostics=tuple(errors[:_MOST_NOTES]))
    made = finish(builder.bodies, options.format, options.limits)
    skipped = [_skipping("The whole part", each) for each in builder.skipped]
    notes = sorted(skipped + builder.notes, key=lambda each: each.severity)[:_MOST_NOTES]
    return made.adding(*notes)


class _Builder:
    def __init__(self) -> None:
        self.bodies: list[Body] = []
        self._latest = cq.Workplane()
        self.skipped: list[JsonError] = []
        self.notes: list[Diagnostic] = []

    def add_all(self, parts: JsonNode) -> None:
        for lost in (each for node in parts.descendants() for each in node.repeated):
            self.notes.append(lost.error("is ignored, because its name is used again."))
        for part in parts.members().values():
            print(part.line, part.place)  # the host reads this if the kernel crashes or hangs
            try:
                self._apply(part, self._solid(part))
            except JsonError as fault:
                self.skipped.append(fault)
        print("done")

    def _apply(self, part: JsonNode, solid: cq.Workplane) -> None:
        operation = part.get("extrusion").get("operation", _NEW)
        combine = _COMBINATIONS.get(str(operation.value))
        if combine and self.bodies:
            body = self.bodies[-1]
            with blaming(part, f"cannot be combined with {body.name}."):
                self._latest = combine(self._latest, solid)
            shape = shape_of(self._latest)
            if not shape.Solids():
                undone = "A later join, cut or intersection acts on the body as it was before."
                self.notes.append(part.error(f"leaves nothing of {body.name}. {undone}"))
            elif _same_volume(shape, body.shape):
                note = part.error if combine is cq.Workplane.cut else part.warning
                self.notes.append(note(f"changes nothing in {body.name}, the latest body."))
            self.bodies[-1] = replace(body, shape=shape)
            return
        if operation.value != _NEW:
            why = "has no body to act on" if combine else f"is none of {', '.join(_COMBINATIONS)}"
            self.notes.append(operation.error(f"{why}, so the part becomes a new body."))
        self._latest = solid
        self.bodies.append(Body(part.place, shape_of(solid)))

    def _solid(self, part: JsonNode) -> cq.Workplane:
        extrusion, sketch, plane = part.get("extrusion"), part.get("sketch"), plane_of(part)
        forward = max(extrusion.get("extrude_depth_towards_normal", 0).number(), 0)
        backward = max(extrusion.get("extrude_depth_opposite_normal", 0).number(), 0)
        if not forward and not backward:
            raise extrusion.fault("needs a depth above zero.")
        if forward and backward:
            depth = forward + backward
            self.notes.append(extrusion.warning(f"has two depths, so goes {depth:g} each way."))
        faces = [face for face in sketch.members().values() if face.members()]
        if not faces:
            raise sketch.fault("has no face with a loop in it.")
        solids = [self._face(face, plane, forward, backward) for face in faces]
        with blaming(sketch, "has faces that cannot be united."):
            return functools.reduce(cq.Workplane.union, solids)

    def _face(
        self, face: JsonNode, plane: cq.Plane, forward: float, backward: float
    ) -> cq.Workplane:
        outline, *holes = face.members().values()
        with blaming(outline, "encloses no area that can be extruded."):
            solid = draw(outline, plane, self.notes).extrude(
                forward + backward if forward else -backward, both=bool(forward and backward)
            )
        for hole in holes:
            try:
                with blaming(hole, "cannot be cut out of the face's first loop."):
                    holed = solid.cut(draw(hole, plane, self.notes).extrude(forward or backward))
            except JsonError as fault:
                self.notes.append(_skipping("This hole", fault))
                continue
            if not shape_of(holed).Solids():
                self.notes.append(hole.error("leaves nothing: the outline must come first."))
            elif backward:
                self.notes.append(hole.error("does not go through: holes follow the normal."))
            elif _same_volume(shape_of(holed), shape_of(solid)):
                self.notes.append(hole.error("cuts nothing: it is outside the first loop."))
            solid = holed
        return solid


def _skipping(what: str, fault: JsonError) -> Diagnostic:
    return Diagnostic(message=f"{fault} {what} is skipped.", line=fault.line)


def _same_volume(one: cq.Shape, other: cq.Shape) -> bool:
    return math.isclose(_volume(one), _volume(other), rel_tol=1e-9)


def _volume(shape: cq.Shape) -> float:
    return sum(solid.Volume() for solid in shape.Solids())
