"""Inside a worker: compiles a program, and packs what it takes to run it."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from toolchains.base import Diagnostic, Result
from toolchains.code.assertions import Assertion
from toolchains.code.syntax import masked
from toolchains.limits import Limits
from toolchains.sandbox import OutOfTime
from toolchains.text import shorten

BUILT = "built.zip"
_PLACE = re.compile(r"\b(program|tests)\.(?:cpp|java):(\d+)")
_MOST_ERRORS, _MOST_WARNINGS = 5, 3


@dataclass(frozen=True)
class Sources:
    program: str
    tests: str
    """In the same language, or empty."""


class Location(NamedTuple):
    line: int
    in_tests: bool


@dataclass(frozen=True)
class Build:
    diagnostics: Sequence[Diagnostic] = ()
    files: Sequence[Path] = ()
    command: Sequence[str] = ()
    """Empty if there is nothing to run."""

    @property
    def errors(self) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.severity == "error"]


class Language(Protocol):
    """A compiler, and a harness that writes the report which `running.py` describes."""

    def assertions(self, code: str) -> list[Assertion]:
        """Those of a masked test file."""

    def build(self, source: Sources, limits: Limits) -> Build: ...

    def locate(self, trace: str, source: Sources) -> list[Location]:
        """The frames of a stack trace that are in the program or its tests, innermost first."""


def build(language: Language, source: Sources, limits: Limits) -> Result:
    if not re.search(r"\w", masked(source.program)):
        return Result.failure("The program is empty.")
    try:
        made = language.build(source, limits)
    except OutOfTime:
        return Result.failure(f"Still compiling after {limits.seconds:g} s, the time limit.")
    if made.errors:
        return Result(diagnostics=_distinct(made.errors)[:_MOST_ERRORS])
    artifacts = {BUILT: _pack(made)} if made.command else {}
    return Result(diagnostics=_distinct(made.diagnostics)[:_MOST_WARNINGS], artifacts=artifacts)


def places_in(text: str) -> list[Location]:
    """Wherever a compiler or a stack trace names a line, as in `tests.java:7`."""
    return [Location(int(line), file == "tests") for file, line in _PLACE.findall(text)]


def error_at(place: Location | None, message: str) -> Diagnostic:
    """Only the program's own lines go into `Diagnostic.line`."""
    if place and place.in_tests:
        return Diagnostic(message=shorten(f"Tests, line {place.line}: {message}"))
    return Diagnostic(message=shorten(message), line=place.line if place else None)


def not_installed(what: str) -> str:
    return (
        f"{what} is not installed. If the name is right, that is a matter of set-up and no fault "
        "in the code. Only the standard library can be relied on here."
    )


def _distinct(diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Keeps the first message about each line. Later ones mostly repeat it, in the tests too."""
    first: dict[int | str, Diagnostic] = {}
    for each in diagnostics:
        first.setdefault(each.line or each.message.split(": ", 1)[-1], each)
    return tuple(first.values())


def _pack(made: Build) -> bytes:
    """One archive, so that no file name from a sandbox is ever used outside one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = json.dumps(made.command).encode()
        for file in made.files:
            archive.write(file)
    return packed.getvalue()


def unpack() -> list[str]:
    """Returns the command. The files are created executable, since `chmod` may be refused."""
    with zipfile.ZipFile(BUILT) as archive:
        for file in map(Path, archive.namelist()):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o700)
            file.write_bytes(archive.read(file.as_posix()))
        command: list[str] = json.loads(archive.comment)
    Path(BUILT).unlink()
    return command
