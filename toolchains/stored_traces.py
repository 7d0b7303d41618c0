"""Reads a stored trace. Those of version 1 had some facts only in their names and roles."""

import json
import re
from typing import Any

from toolchains.trace import Trace

_WITH_AXIS = re.compile(r"([xyz]) (label|tick|tick marks|offset)")
_NEW_ROLES = {"label": "axis label", "tick": "tick label"}
_NAME = re.compile(
    r"(?:\w+ )*?(?:(?P<side>left|right|top|bottom) (?:spine|title)|(?P<axis>[xyz]) (?:axis|pane)"
    r"|(?P<minor>minor )|(?P<polar>angle |radius )|(?P<outline>outline)"
    r"|(?:box|arrow) of text '(?P<label>.{1,41})')"
)


def read_trace(content: bytes) -> Trace | None:
    """None if it is not one: it may have come in a bundle."""
    try:
        stored = json.loads(content)
        if "version" not in stored:
            _upgrade(stored["elements"])
        return Trace.model_validate(stored)
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _upgrade(elements: list[dict[str, Any]]) -> None:
    """Adds what controls need. Findings are only ever made from a new trace."""
    for element in elements:
        if found := _WITH_AXIS.fullmatch(element["role"]):
            element |= {"axis": found[1], "role": _NEW_ROLES.get(found[2], found[2])}
        if not (element["role"] and (found := _NAME.match(element["name"][:200]))):
            continue
        element |= {key: found[key] for key in ("side", "axis", "label") if found[key]}
        element["minor"] = bool(found["minor"])
        axes = {} if element["parent"] is None else elements[element["parent"]]
        if found["polar"] or found["axis"]:
            axes["projection"] = "polar" if found["polar"] else "3d"
        elif found["outline"] and axes and axes["role"] != "colour bar":
            axes["projection"] = "map"
