"""The named fields of a CAD model in JSON."""

from collections.abc import Iterator
from dataclasses import replace

from toolchains.cad_json.document import parse
from toolchains.editing.dimensions.named import Named, literal

_FIELDS = {
    "extrude_depth_towards_normal": "depth",
    "extrude_depth_opposite_normal": "depth backwards",
    "Radius": "radius",
    "Center": "centre",
    "Translation Vector": "position",
    "Euler Angles": "angle",
}


def read(program: str) -> Iterator[Named]:
    """Sizes before places."""
    return iter(sorted(_fields(program), key=lambda each: each.name.endswith((" x", " y", " z"))))


def _fields(program: str) -> Iterator[Named]:
    """An outline's corners are left out: each is written twice, and has no name."""
    for node in parse(program).descendants():
        if not (node.path and node.name in _FIELDS):
            continue
        within = node.path[1:-1]
        owners = [*within[:1], *(each for each in within if each.startswith(("loop", "face")))]
        for place, span in enumerate(node.spans):
            axis = "" if node.name.startswith(("extrude", "Radius")) else " " + "xyz"[min(place, 2)]
            found = literal(program, " ".join([*owners, _FIELDS[node.name] + axis]), span)
            yield from (replace(each, keeps_integers=False) for each in found)
