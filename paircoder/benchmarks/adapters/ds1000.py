"""DS-1000: a snippet that answers a data science question."""

import base64
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from string import Template

from pydantic import BaseModel, TypeAdapter, ValidationError

from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading, why_failed
from paircoder.benchmarks.metrics import python
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.inputs.files import File
from toolchains import Limits, Options, SetupError

_SECONDS = 30
_LIBRARIES = ("Pandas", "Numpy", "Scipy", "Sklearn")
_READ_AT_ONCE = 50  # importing the libraries takes far longer than making an input
_OPEN_FUNCTION = re.compile(r"^(def .+:)\n(?:[ \t].*\n|\n)*\[insert\]", re.MULTILINE)
_ASK = (
    "{problem}\n\nYour program is only {wanted}. It is run after the problem's imports and set-up, "
    "on inputs that need not be the example's: do not define them again. The test loads "
    "`data.pickle` and hands them to you, so your program reads no file. The problem's libraries "
    "are installed."
)


class _Metadata(Row):
    problem_id: str
    library: str


class _Row(Row):
    prompt: str
    code_context: python.PythonText
    reference_code: str
    metadata: _Metadata


class _FirstInput(BaseModel):
    pickled: str = ""
    """In base64. It is only ever unpickled in the sandbox."""
    error: str = ""


class DS1000Key(Key):
    context: str
    lead: str
    """Goes before the program, to close a function that the frame leaves open."""
    error: str
    """Why the benchmark's own code does not run here."""


class DS1000(Benchmark[DS1000Key]):
    name = "ds1000"
    title = "DS-1000"
    about = "A data science snippet"
    key = DS1000Key
    origin = Hub("xlangai/DS-1000", ("test.jsonl",))
    evidence = "Whether the snippet runs on the first test input, and any exception."
    grading = f"The task's `test_execution`, within {_SECONDS} s."
    differences = (
        "As in the paper, only Pandas, Numpy, Scipy and Sklearn tasks, and no `test_string` check.",
        "Agents see an exception's message. The paper shows only its type.",
        "Library versions are those of this Python or of PAIRCODER_PYTHON, not the benchmark's.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[DS1000Key]]:
        every = rows(data, _Row, "test.jsonl", "ds1000.jsonl*")
        kept = (row for row in every if row.metadata.library in _LIBRARIES)
        while some := list(itertools.islice(kept, _READ_AT_ONCE)):
            yield from map(_problem, some, _first_inputs(some))

    def check_set_up(self, problem: Problem[DS1000Key]) -> None:
        python.require_modules({"pytest"})
        _check_context(problem.key)

    def grade(self, program: str, problem: Problem[DS1000Key], grading: Grading) -> Grade:
        key = problem.key
        _check_context(key)
        tests = f"{key.context}\ntest_execution({key.lead + program!r})\n"
        return python.grade_by_tests("", "", tests, grading.options(_SECONDS))


def _first_inputs(some: list[_Row]) -> list[_FirstInput]:
    options = Options(limits=Limits(seconds=300, output_mb=200))
    result = python.run_harness("first_inputs.py", [row.code_context for row in some], options)
    try:
        return TypeAdapter(list[_FirstInput]).validate_json(result.output)
    except ValidationError:
        if len(some) > 1:  # one of them crashed the run
            return [first for row in some for first in _first_inputs([row])]
        return [_FirstInput(error=why_failed(result) or "It gave no input")]


def _problem(row: _Row, first: _FirstInput) -> Problem[DS1000Key]:
    in_function = row.prompt.rstrip().endswith("### BEGIN SOLUTION")
    function = _OPEN_FUNCTION.search(row.code_context) if in_function else None
    wanted = f"the whole function, from `{function[1]}` on" if function else "the solution"
    lead = "    pass\n" if function else ""
    tests = Template(python.harness("in_frame.py.txt")).substitute(lead=repr(lead))
    statement = Statement(
        toolchain="python",
        prompt=_ASK.format(problem=row.prompt.strip(), wanted=wanted),
        data=File("data.pickle", base64.b64decode(first.pickled)),
        tests=File("tests.py", tests.encode()),
    )
    key = DS1000Key(
        solution=row.reference_code, context=row.code_context, lead=lead, error=first.error
    )
    return Problem(row.metadata.problem_id, statement, key, row.metadata.library)


def _check_context(key: DS1000Key) -> None:
    python.require_modules(python.imports(key.context))
    if key.error:
        raise SetupError(
            f"The task's own code failed when it was read ({key.error}). If a library's version "
            "is the cause, set PAIRCODER_PYTHON to a Python with DS-1000's, and start a new batch."
        )
