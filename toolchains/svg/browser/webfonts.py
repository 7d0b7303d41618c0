"""Fonts that an SVG carries in `@font-face` rules, as Excalidraw's and D2's files do."""

import base64
import contextlib
import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

import tinycss2  # type: ignore[import-untyped]

from toolchains.print_layout import fonts
from toolchains.svg.document import Element

_CARRIED = re.compile(r"data:[^,]*;base64,([\w+/=\s]+)")
_PLAIN_NAME = re.compile(r"[\w .-]{1,63}")


def install(root: Element) -> None:
    """For the rest of this process. A family that is installed already is left as it is."""
    wanted = [face for face in _faces(root) if not fonts.installed(face["font-family"])]
    for face in wanted:
        # fontTools has no error of its own. A font that is left out is reported as missing.
        with contextlib.suppress(Exception):
            fonts.add(_unpacked(face))


def _faces(root: Element) -> Iterator[dict[str, str]]:
    sheets = ("".join(each.itertext()) for each in root.iter("{*}style"))
    for rule in tinycss2.parse_stylesheet("".join(css for css in sheets if "@font-face" in css)):
        if rule.type == "at-rule" and rule.lower_at_keyword == "font-face":
            face = {
                each.lower_name: tinycss2.serialize(each.value).strip(" \n\t'\"")
                for each in tinycss2.parse_blocks_contents(rule.content or [])
                if each.type == "declaration"
            }
            if _PLAIN_NAME.fullmatch(face.get("font-family", "")):
                yield face


def _unpacked(face: dict[str, str]) -> Path:
    """A plain font file, that calls itself what the rule calls it."""
    from fontTools.ttLib import TTFont  # slow to import, and seldom needed

    font = TTFont(io.BytesIO(base64.b64decode(_CARRIED.findall(face["src"])[0])))
    family, weight = face["font-family"], face.get("font-weight", "").split(" ")[0]
    unique = hashlib.sha256(repr(face).encode()).hexdigest()[:8]
    font.flavor, font["name"].names = None, []
    for number, name in ((1, family), (2, "Regular"), (4, family), (6, f"Carried{unique}")):
        font["name"].setName(name, number, 3, 1, 0x409)
    font["OS/2"].usWeightClass = int(weight) if weight.isdigit() else 400 + 300 * (weight == "bold")
    font["OS/2"].fsSelection = int(face.get("font-style", "normal") != "normal")
    font.save(path := Path(f"{unique}.ttf").resolve())
    return path
