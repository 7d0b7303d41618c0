"""The one colour that stands for a material, found by following its nodes. All are linear."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Colour = tuple[float, ...]

_UNSET_GREY = (0.8, 0.8, 0.8)
_WHITE = (1, 1, 1)
_DEEPEST = 8


@dataclass(frozen=True)
class FromAttribute:
    """The colours are painted on the mesh."""

    name: str


def colour_of(material: Any, thing: Any) -> Colour | FromAttribute | None:
    painted = list(thing.data.color_attributes.keys())
    if material is None:
        if painted:
            return FromAttribute(painted[0])
        return None if _same(thing.color, _WHITE) else tuple(thing.color[:3])
    found = None
    if material.use_nodes and (output := material.node_tree.get_output_node("ALL")):
        found = _follow(output.inputs["Surface"], _DEEPEST)
    if isinstance(found, FromAttribute):
        name = found.name or next(iter(painted), "")
        if name in painted:
            return FromAttribute(name)
    elif found and not _same(found, _UNSET_GREY):
        return found
    return tuple(material.diffuse_color[:3])


def _follow(socket: Any, depth: int) -> Colour | FromAttribute | None:
    if not socket.is_linked or not depth:
        return tuple(socket.default_value[:3]) if socket.type == "RGBA" else None
    node = socket.links[0].from_node
    match node.type:
        case "VERTEX_COLOR":
            return FromAttribute(node.layer_name)
        case "ATTRIBUTE":
            return FromAttribute(node.attribute_name)
        case "RGB":
            return tuple(node.outputs[0].default_value[:3])
        case "VALTORGB":
            return tuple(node.color_ramp.evaluate(0.5)[:3])
        case "BSDF_PRINCIPLED":
            return _principled(node, depth - 1)
        case "BSDF_TRANSPARENT":
            return None
    sources = [each for each in node.inputs if each.enabled and each.type in ("RGBA", "SHADER")]
    found = [each for source in sources if (each := _follow(source, depth - 1))]
    if painted := [each for each in found if isinstance(each, FromAttribute)]:
        return painted[0]
    if not found:  # a texture: the colour that the socket had before it was linked
        return _follow(socket, 0)
    return _blend([each for each in found if isinstance(each, tuple)][:2], node.inputs[0])


def _principled(node: Any, depth: int) -> Colour | FromAttribute | None:
    """A material that glows at full strength, or has no other colour, gets its emission colour."""
    glow = _follow(node.inputs.get("Emission Color") or node.inputs["Emission"], depth)
    base = _follow(node.inputs["Base Color"], depth)
    if isinstance(glow, tuple):
        brightness = max(glow) * node.inputs["Emission Strength"].default_value
        plain = isinstance(base, tuple) and (_same(base, _UNSET_GREY) or not any(base))
        if brightness >= 1 or (brightness and plain):
            return glow
    return base


def _blend(colours: list[Colour], factor: Any) -> Colour:
    share = factor.default_value if factor.type == "VALUE" and not factor.is_linked else 0.5
    return tuple(np.multiply(colours[0], 1 - share) + np.multiply(colours[-1], share))


def _same(colour: Any, other: Colour) -> bool:
    return all(abs(ours - theirs) < 1e-6 for ours, theirs in zip(colour, other, strict=False))
