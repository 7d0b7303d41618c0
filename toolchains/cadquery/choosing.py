"""Inside a worker: picks, from all that a program built, the model that its author meant."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from types import UnionType
from typing import Any

import cadquery as cq

from toolchains.base import Diagnostic, warning
from toolchains.cadquery.bodies import Body, bodies_of, shape_of
from toolchains.cadquery.watching import Shown, Watcher
from toolchains.text import shorten


@dataclass
class Model:
    source: str
    """As in "The model is…"."""
    bodies: list[Body] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)

    def add(self, name: object, value: object) -> "Model":
        """Takes the bodies from whatever can hold some, and ignores all else."""
        name = shorten(str(name))[:40]
        match value:
            case cq.Assembly():
                self.bodies += bodies_of(value)
            case cq.Workplane():
                self.bodies.append(Body(name, self._end_of_chain(name, value)))
            case cq.Sketch():
                self.bodies.append(Body(name, cq.Compound.makeCompound(value)))
            case cq.Shape():
                self.bodies.append(Body(name, value))
            case {"model": model, **about}:
                self.add(about.get("name", name), model)
            case dict():
                for key, member in value.items():
                    self.add(key, member)
            case list() | tuple():
                for index, member in enumerate(value):
                    self.add(f"{name}[{index}]", member)
        return self

    def _end_of_chain(self, name: str, chain: cq.Workplane) -> cq.Shape:
        stack = shape_of(chain)
        emptied = isinstance(chain.val(), cq.Compound) and not stack.Vertices()
        if stack.Solids() or emptied:
            return stack
        with contextlib.suppress(ValueError):
            earlier = chain.findSolid()
            unused = f"{name} ends with an unused outline. Extrude it, cut with it or remove it."
            self.notes.append(
                Diagnostic(message=unused)
                if chain.ctx.pendingWires or chain.ctx.pendingEdges
                else warning(f"{name} ends with a selection, which is ignored.")
            )
            return earlier
        return stack if stack.Edges() else cq.Compound.makeCompound(chain.ctx.pendingEdges)


def find(watcher: Watcher) -> Model | None:
    return next((model for model in _candidates(watcher) if model.bodies), None)


def _candidates(watcher: Watcher) -> Iterator[Model]:
    """The likeliest first."""
    variables = watcher.variables

    def variable(name: str) -> Model:
        return Model(f"the variable {name}").add(name, variables.get(name))

    def latest(kind: type | UnionType) -> list[str]:
        return [name for name in reversed(variables) if isinstance(variables[name], kind)]

    yield _all_shown(watcher.shown)
    yield variable("result")
    match variables.get("parts"):
        case [{"model": _}, *_]:
            yield variable("parts")
    for model in watcher.exported[-1:]:
        yield Model("what was exported last").add("The model", model)
    # One that is nested in another has fewer members.
    assemblies = sorted(latest(cq.Assembly), key=lambda name: -len(variables[name].objects))
    yield from map(variable, (*assemblies, "solid", "model"))
    shapes = latest(cq.Workplane | cq.Shape | cq.Sketch)
    if shapes and _is_listed(variables[shapes[0]], variables.get("parts")):
        yield variable("parts")
    yield from (model for model in map(variable, shapes) if not _is_scaffolding(model))
    yield from map(variable, ("parts", *shapes))


def _is_listed(shape: object, parts: object) -> bool:
    return isinstance(parts, list) and any(shape is part for part in parts)


def _is_scaffolding(model: Model) -> bool:
    """A path, a sketch, or a selection from some solid."""
    shapes = [body.shape for body in model.bodies]
    return bool(model.notes) or any(each.Edges() and not each.Solids() for each in shapes)


def _all_shown(shown: list[Shown]) -> Model:
    whole = Model("what was shown")
    for number, each in enumerate(shown, 1):
        one = Model("").add(each.name or f"part {number}", each.model)
        colour = _colour(each.colour)
        whole.bodies += [replace(body, colour=colour) if colour else body for body in one.bodies]
        whole.notes += one.notes
    return whole


def _colour(given: Any) -> tuple[float, ...] | None:
    """A viewer takes a name, a Color, or three numbers up to 1 or up to 255."""
    with contextlib.suppress(TypeError, ValueError):
        if isinstance(given, str | cq.Color):
            return tuple((cq.Color(given) if isinstance(given, str) else given).toTuple()[:3])
        red, green, blue = map(float, given[:3])
        scale = 255 if max(red, green, blue) > 1 else 1
        return red / scale, green / scale, blue / scale
    return None
