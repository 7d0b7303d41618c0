"""What every toolchain takes and gives."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, Self, runtime_checkable

from pydantic import Field

from toolchains.chart import Chart
from toolchains.limits import Limits
from toolchains.paper import Paper
from toolchains.project import ProjectFiles
from toolchains.record import Record
from toolchains.trace import Trace

Size = tuple[int, int]
Files = Mapping[str, bytes]

MOST_FIGURES = 100


@dataclass(frozen=True)
class Options:
    size: Size | None = None
    """A picture is drawn as large as fits in this many pixels, keeping its own shape."""
    format: str = "png"
    limits: Limits = field(default_factory=Limits)
    cancel: threading.Event = field(default_factory=threading.Event, repr=False)
    """Set it, from any thread, to end the run early."""
    trace: bool = False
    """Also say which line drew each pixel of a PNG, where the toolchain can tell."""
    paper: Paper | None = None
    """The size in print, in place of `size`."""
    dpi: float = 150
    """Of a chart that is given neither `size` nor `paper`."""
    figure: int | None = None
    """Which of several that the program makes, from 1."""
    python: str | None = None
    """The user's own interpreter, for a toolchain that `RunsPython`."""
    is_users: bool = False
    """The program began as a user's own, and may be written for an older library than ours."""
    fonts: Files = field(default_factory=dict, repr=False)
    """Files to set text in, besides those that are installed, by their names."""
    keeps_pictures: bool = False
    """A person has had a hand in it, so a picture that is marked as theirs is not pasted in."""
    project: ProjectFiles | None = field(default=None, repr=False)
    """The folder that the program belongs to. `Worker.run` lays it out around the job's files."""

    def lasting(self, seconds: float) -> "Options":
        """With another time limit."""
        return replace(self, limits=self.limits.model_copy(update={"seconds": seconds}))

    def __getstate__(self) -> dict[str, object]:
        """What a worker is sent. Only the host watches `cancel`, and loads a project's files."""
        return {name: it for name, it in vars(self).items() if name not in ("cancel", "project")}


class Diagnostic(Record):
    severity: Literal["error", "warning"] = "error"
    message: str
    line: int | None = None
    """A line of the program itself, counted from 1."""
    missing: str | None = Field(None, pattern=r"^\w{1,100}$")
    """The module that it could not import, because that is not installed."""

    def __str__(self) -> str:
        place = f", line {self.line}" if self.line else ""
        return f"{self.severity}{place}: {self.message}"


class Tally(Record):
    passed: int
    total: int


class FigureChoice(Record):
    """One of several figures that a program makes."""

    name: str = Field(max_length=200)
    """The file that it is saved as, or else its title. It may be empty."""
    line: int | None = None
    """The line that saves, shows or closes it."""
    thumbnail: bytes = b""
    """A PNG, where the run was traced."""


class Result(Record):
    diagnostics: tuple[Diagnostic, ...] = ()
    artifacts: dict[str, bytes] = Field(default_factory=dict)
    """What the program made, by format: `png`, `pdf`…"""
    facts: tuple[str, ...] = ()
    """What the toolchain measured, for the Navigator: a short sentence each."""
    tests: Tally | None = None
    output: str = ""
    pasted: bool = False
    """The picture is mostly an embedded raster, which the program did not draw."""
    trace: Trace | None = None
    figures: tuple[FigureChoice, ...] = Field((), max_length=MOST_FIGURES)
    figure: int | None = None
    """Where there are several, which of them the artifacts show, from 1."""

    @classmethod
    def failure(cls, message: str, line: int | None = None) -> "Result":
        return cls(diagnostics=(Diagnostic(message=message, line=line),))

    def adding(self, *diagnostics: Diagnostic, facts: Iterable[str] = ()) -> Self:
        more = {"diagnostics": self.diagnostics + diagnostics, "facts": (*self.facts, *facts)}
        return self.model_copy(update=more)

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")


@dataclass(frozen=True)
class TestFormat:
    """One way in which a toolchain's tests can be written."""

    suffixes: tuple[str, ...]
    name: str
    """As in "tests are…": `a pytest file`."""
    language: str
    lead: str
    """Introduces the tests in a prompt."""
    how_to_write: str
    """For a Navigator who writes the tests first."""
    check: Callable[[str], object] = len
    """Raises `InputError` for a text that cannot be such tests."""

    @property
    def path(self) -> str:
        """Its name among a program's inputs."""
        return f"tests{self.suffixes[0]}"


class Toolchain(Protocol):
    """Turns a program into artifacts and diagnostics. A bad program is a result, not an error."""

    name: str
    title: str
    """What it makes, in a user's words."""
    suffix: str
    language: str
    """The tag of a Markdown code block."""
    formats: tuple[str, ...]
    """What `Options.format` may be. One that draws offers `png`, and one that models `glb`."""
    fills_size: bool
    """It lays its picture out to fill `Options.size`, as a web page does, and has no shape."""
    takes_data: bool
    test_formats: tuple[TestFormat, ...]
    """A Navigator who writes tests first uses the first."""
    sample: str
    """A small program that works, with which `paircoder doctor` tries the toolchain."""
    rubric: str
    """A few lines for the Navigator."""

    @property
    def guidance(self) -> str:
        """A few lines for the Driver."""

    @property
    def install_command(self) -> str: ...

    def installed(self) -> bool: ...

    def prepare(self) -> None:
        """Begin any slow start-up, without waiting for it."""

    def run(self, program: str, inputs: Files, options: Options) -> Result: ...


@runtime_checkable
class DrawsVariants(Protocol):
    """What a toolchain may also do, and Fit needs."""

    def run_many(
        self, programs: Sequence[str], inputs: Files, options: Options
    ) -> list[bytes | None]:
        """The PNG that `run` would make of each, or None where it would fail.

        The time limit is for each program. The bytes are a candidate's, and may be anything.
        """


@runtime_checkable
class HintsSize(Protocol):
    def size_hint(self, size: Size) -> str:
        """The code that gives a picture these proportions, for the Driver's first prompt."""


@runtime_checkable
class RebuildsCharts(Protocol):
    def rebuild(self, chart: Chart, options: Options) -> Result:
        """Its artifact `program` draws the chart from the files that `tables_of` names."""


def warning(message: str, line: int | None = None) -> Diagnostic:
    return Diagnostic(severity="warning", message=message, line=line)
