"""The named fields of a CAD model in JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.dimensions.named import Named, literal
from toolchains.editing.spans import Span

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(\s*:)?|[^\s,:\[\]{}"]+|[\[\]{}]')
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
    path: list[str] = []
    key, place = "", 0
    for token in _TOKEN.finditer(program):
        if token[2]:
            key, place = _unquoted(token[1]), 0
        elif token[0] == "{":
            path.append(key)
        elif token[0] == "}":
            path = path[:-1]
        elif key in _FIELDS and token[0] not in "[]":
            owners = [each for each in path[2:] if re.search(r"^(loop|face)|^$", each)]
            axis = "" if key.startswith(("extrude", "Radius")) else " " + "xyz"[min(place, 2)]
            name = " ".join([*path[2:3], *owners, _FIELDS[key] + axis])
            place += 1
            found = literal(program, name, Span(*token.span()))
            yield from (replace(each, keeps_integers=False) for each in found)


def _unquoted(string: str) -> str:
    try:
        return str(json.loads(string))
    except ValueError:
        return ""
