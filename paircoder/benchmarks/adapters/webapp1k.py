"""WebApp1K-Duo: a React component with two features, specified only by four Jest tests."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

import toolchains
from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import TABLES, Row, beside, files_in, rows
from paircoder.inputs.files import File, text_of
from toolchains.installing import require

_SECONDS = 90
_SUFFIX = ".test.js"
_HEADING = Path(__file__).with_suffix(".jsx")
"""The imports and the clean-up, which the hub's rows lack."""
_TASK = "Write the React component that the tests import. It may take the props that they give it."


class Scenario(Row):
    category: str = Field(alias="Category")
    name: str = Field(alias="Scenario")
    first_success: str = Field(alias="Success Case 1")
    first_failure: str = Field(alias="Failure Case 1")
    second_success: str = Field(alias="Success Case 2")
    second_failure: str = Field(alias="Failure Case 2")

    @property
    def tests(self) -> str:
        cases = (self.first_success, self.first_failure, self.second_success, self.second_failure)
        return "\n\n".join([_HEADING.read_text().strip(), *cases])


class WebApp1K(Benchmark[Key]):
    name = "webapp1k"
    title = "WebApp1K-Duo"
    about = "A React component, from four Jest tests"
    key = Key
    origin = Hub("onekq-ai/WebApp1K-Duo-React", ("*.parquet",))
    evidence = "The four tests, each failure, and a picture of the component."
    grading = f"The same four tests all pass, in {_SECONDS} s."
    differences = (
        "The Navigator sees each failure and a picture. The paper shows the end of Jest's output.",
        "It runs on React 18, Jest 29 and fetch-mock 9. The benchmark asks for the latest of each.",
        "A module with no default export has its App, or its last component, exported for it.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[Key]]:
        for file in files_in(data, f"duo_tests/react/*/*{_SUFFIX}", f"*{_SUFFIX}", *TABLES):
            if file.name.endswith(_SUFFIX):
                tests = text_of(beside(file.parent, file.name))
                yield _problem(file.absolute().parent.name, file.name.removesuffix(_SUFFIX), tests)
            else:
                yield from (
                    _problem(row.category, row.name, row.tests) for row in rows(file, Scenario)
                )

    def grade(self, program: str, problem: Problem[Key], grading: Grading) -> Grade:
        react, tests = toolchains.get("react"), problem.statement.tests
        require(react)
        assert tests
        inputs = {react.test_formats[0].path: tests.content}
        return Grade.of_run(react.run(program, inputs, grading.options(_SECONDS)))


def _problem(category: str, scenario: str, tests: str) -> Problem[Key]:
    file = File("App.test.js", tests.encode(errors="replace"))
    return Problem(
        id=f"{category}/{scenario}",
        statement=Statement(toolchain="react", prompt=_TASK, tests=file),
        key=Key(),
        group=category,
        open_book=True,
    )
