"""What every benchmark provides: tasks, each split into a statement and a key, and a grader."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Generic, TypeVar

from paircoder.benchmarks.grades import PASS_AT_1, Grade, Grading, Metric
from paircoder.benchmarks.origins import Origin
from paircoder.inputs.files import File
from paircoder.inputs.task import Task
from paircoder.synthesis.examples import Example
from toolchains.record import Record


class Statement(Record):
    """All that the agents get. A session is opened from this alone."""

    toolchain: str
    prompt: str = ""
    target: File | None = None
    only_look: bool = False
    """The target is a style to take, not a figure to match."""
    code: File | None = None
    data: File | None = None
    tests: File | None = None
    examples: tuple[Example, ...] = ()
    """With these the session is a discovery."""
    pictures: tuple[bytes, ...] = ()

    @property
    def task(self) -> Task:
        given = {each.name for each in fields(Task)} & type(self).model_fields.keys()
        return Task(**{name: getattr(self, name) for name in given}, as_picture=True)


class Key(Record):
    """What is for grading only. It is stored, so an adapter may add fields but not change them."""

    solution: str | None = None
    """The benchmark's own, as a whole program."""


K = TypeVar("K", bound=Key)


@dataclass(frozen=True)
class Problem(Generic[K]):
    id: str
    """It may give the answer away."""
    statement: Statement
    key: K
    group: str = ""
    """A language, track or level, by which results are broken down."""
    open_book: bool = False
    """The task is graded against something that the agents see."""


class Benchmark(ABC, Generic[K]):
    name: str
    title: str
    about: str
    """What a task is, in a few words."""
    key: type[K]
    origin: Origin | None = None
    toolchains: tuple[str, ...] = ()
    """Those that a user may choose between, if there is a choice."""
    metrics: tuple[Metric, ...] = (PASS_AT_1,)
    evidence: str
    """What the agents are shown, in a sentence."""
    grading: str
    """How the agents' work is graded, in a sentence."""
    differences: tuple[str, ...] = ()
    """How it differs from the paper, and from the benchmark's own harness."""
    test_first = False
    discovers = False

    @abstractmethod
    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[K]]:
        """Yields the tasks of a file or a folder, always in the same order."""

    @abstractmethod
    def grade(self, program: str, problem: Problem[K], grading: Grading) -> Grade:
        """Any program gets a grade, even an empty one. Missing software raises SetupError."""

    def check_set_up(self, problem: Problem[K]) -> None:
        """Raise `SetupError` for anything that grading will lack, before a model is paid."""

    def portrait(self, problem: Problem[K], grading: Grading) -> bytes | None:
        """A picture of what was wanted, for the inspector, where the agents did not see it."""
        return None
