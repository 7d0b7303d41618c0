"""What every toolchain takes and gives."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pydantic import Field

from toolchains.limits import Limits
from toolchains.record import Record

Size = tuple[int, int]
Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Options:
    size: Size | None = None
    """A picture is drawn as large as fits in this many pixels, keeping its own shape."""
    format: str = "png"
    limits: Limits = field(default_factory=Limits)
    cancel: threading.Event = field(default_factory=threading.Event)
    """Set it, from any thread, to end the run early."""


class Diagnostic(Record):
    severity: Literal["error", "warning"] = "error"
    message: str
    line: int | None = None
    """A line of the program itself, counted from 1."""

    def __str__(self) -> str:
        place = f", line {self.line}" if self.line else ""
        return f"{self.severity}{place}: {self.message}"


class Tally(Record):
    passed: int
    total: int


class Result(Record):
    diagnostics: tuple[Diagnostic, ...] = ()
    artifacts: dict[str, bytes] = Field(default_factory=dict)
    """What the program made, by format: `png`, `pdf`…"""
    tests: Tally | None = None
    output: str = ""
    pasted: bool = False
    """The picture is mostly an embedded raster, which the program did not draw."""

    @classmethod
    def failure(cls, message: str, line: int | None = None) -> "Result":
        return cls(diagnostics=(Diagnostic(message=message, line=line),))

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")


class Toolchain(Protocol):
    """Turns a program into artifacts and diagnostics. A bad program is a result, not an error."""

    name: str
    suffix: str
    language: str
    """The tag of a Markdown code block."""
    formats: tuple[str, ...]
    """What `Options.format` may be. One that draws offers `png`."""
    inputs: tuple[str, ...]
    """The files that it takes beside the program: `data`, `tests`, or neither."""
    install_command: str
    sample: str
    """A small program that works, with which `paircoder doctor` tries the toolchain."""
    guidance: str
    """A few lines for the Driver."""
    rubric: str
    """A few lines for the Navigator."""

    def installed(self) -> bool: ...

    def prepare(self) -> None:
        """Begin any slow start-up, without waiting for it."""

    def run(self, program: str, inputs: Files, options: Options) -> Result: ...


def warning(message: str, line: int | None = None) -> Diagnostic:
    return Diagnostic(severity="warning", message=message, line=line)
