"""Reads what OpenSCAD prints."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from toolchains.base import Diagnostic, warning
from toolchains.mesh.parts import EMPTY
from toolchains.openscad import tree
from toolchains.text import shorten

PROGRAM = "program.scad"

_MESSAGE = re.compile(r"(ECHO|TRACE|DEPRECATED|(?:[A-Z]+-)?(?:ERROR|WARNING)): ?(.*)")
_SUMMARY = ("Geometries in cache", "Current top level object", "Can't parse file")
_PLACE = re.compile(r",? (?:in file (?P<file>.*), |at )line (?P<line>\d+) ?\.?$")
_NO_MODEL = {
    "Current top level object is empty.": (
        f"{EMPTY} Is each module called? Does a difference() or intersection() leave nothing?"
    ),
    "Current top level object is not a 3D object.": (
        "The model is only 2D. Give it depth with linear_extrude() or rotate_extrude()."
    ),
}
_SAID_TWICE = re.compile("Exported object may not be|Mixing 2D and 3D")
_LOSSES = re.compile(
    r"unknown (module|function|variable ['\"](?!\$))|Can't (open|find|read)|couldn't be opened"
    r"|Ignoring .D child|Unable to convert|out of bounds|removing object|valid 2-manifold"
)
"""OpenSCAD only warns of these, and exports what is left."""
_UNKNOWN = re.compile(r"unknown variable ['\"](\w+)")
_HINTS = {
    "unknown module": "All that it would make is left out.",
    "unknown function '(cube|sphere|cylinder|translate|union|difference)'": (
        "A shape is no value: put it in a module."
    ),
    "unknown (variable|function)": "Its value is undef.",
    "Can't (open|find) (include|library)": (
        "That library is not installed: write what you need of it."
    ),
    "Ignoring .D child": "It is left out: 2D and 3D shapes do not mix.",
    "but was overwritten": "The last value holds everywhere, even above that line.",
    "not specified as parameter": "That argument is ignored.",
    "valid 2-manifold": "Parts touch only along an edge or at a point: let them overlap.",
    "mesh is not closed": "A polyhedron lacks a face or has one reversed, so it is left out.",
    "syntax error": "Look for a missing ; or bracket just before, or another language's syntax.",
}
_MOST_MESSAGES = 8


@dataclass
class Log:
    source: str
    errors: list[Diagnostic] = field(default_factory=list)
    losses: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    no_model: str | None = None
    last_line: str = ""

    def read(self, lines: Iterable[str]) -> None:
        """Prints what the program echoes, and keeps the first few different messages."""
        echoing = False
        for line in lines:
            line = self.last_line = line.rstrip("\n")
            if message := _MESSAGE.match(line):
                echoing = message[1] == "ECHO"
                if message[1].endswith(("ERROR", "WARNING")):
                    lesser = self.losses if _LOSSES.search(message[2]) else self.warnings
                    self._keep(self.errors if "ERROR" in message[1] else lesser, message[2])
            elif line.startswith(_SUMMARY):
                echoing = False
                self.no_model = _NO_MODEL.get(line, self.no_model)
            if echoing:
                print(line)

    def ignore_unused_variables(self) -> None:
        """An unknown variable that no shape depends on, as in an unused default, is no error."""
        unknown = {each: name[1] for each in self.losses if (name := _UNKNOWN.search(each.message))}
        if unknown and not tree.depends_on(self.source, set(unknown.values())):
            self.losses = [each for each in self.losses if each not in unknown]
            self.warnings += [warning(each.message, each.line) for each in unknown]

    def _keep(self, kept: list[Diagnostic], text: str) -> None:
        if len(kept) == _MOST_MESSAGES or _SAID_TWICE.match(text):
            return
        text = text.replace(f"{Path.cwd()}/", "")
        line = self._line(text)
        said = shorten(_PLACE.sub("", text)).rstrip(".!")
        hint = next((hint for pattern, hint in _HINTS.items() if re.search(pattern, said)), "")
        said = f"{said}. {hint}".strip()
        note = warning(said, line) if kept is self.warnings else Diagnostic(message=said, line=line)
        if note not in kept:
            kept.append(note)

    def _line(self, text: str) -> int | None:
        lines = self.source.rstrip().split("\n")
        if place := _PLACE.search(text):
            # An unclosed bracket is reported beyond the end of the file.
            return min(int(place["line"]), len(lines)) if place["file"] in (PROGRAM, None) else None
        if file := re.search(r"(?:file|library) '(.+)'", text):
            return next((number for number, each in enumerate(lines, 1) if file[1] in each), None)
        return None
