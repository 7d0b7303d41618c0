"""HumanEval-X: HumanEval's functions, in C++, Java and JavaScript."""

import re
from collections.abc import Iterator
from pathlib import Path

import toolchains
from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.inputs.files import File
from toolchains import SetupError
from toolchains.installing import require

_SECONDS = 30
_TOOLCHAINS = {"CPP": "cpp", "Java": "java", "JavaScript": "javascript"}
_TASK = (
    "Complete this program. Give all of it, from its first line, and keep its names and "
    "signatures.\n\n```{language}\n{start}\n```"
)
_SEEDED_RANDOM = "Math.random = ((n) => () => (n = n * 48271 % 2147483647) / 2147483647)(42);"
_PACKAGES = {
    "boost/any.hpp": "Run: sudo apt-get install libboost-dev",
    "openssl/md5.h": "Run: sudo apt-get install libssl-dev",
    "js-md5": "The javascript toolchain has only Node's own modules.",
}
"""All that the benchmark uses beyond the standard libraries."""


class Function(Row):
    task_id: str
    prompt: str
    declaration: str
    canonical_solution: str
    test: str
    example_test: str


class HiddenTests(Key):
    solution: str
    tests: str


class HumanEvalX(Benchmark[HiddenTests]):
    name = "humaneval-x"
    title = "HumanEval-X"
    about = "A function in C++, Java or JavaScript, from its description"
    key = HiddenTests
    origin = Hub(
        "THUDM/humaneval-x",
        tuple(f"data/{each}/data/humaneval.jsonl" for each in ("cpp", "java", "js")),
    )
    toolchains = tuple(_TOOLCHAINS.values())
    evidence = "The example tests and their failures, or else whether the program compiles."
    grading = f"The hidden tests, with {_SECONDS} s to compile and as long to run."
    differences = (
        "The agents see the description, as in the benchmark. The paper shows only the signature.",
        "The agents read the example tests and each failure. The paper tells only pass or fail.",
        "A reply is a whole program, and no imports are added to it.",
        "C++ is C++20, not C++17, and an index out of range in a container stops the program.",
        "JavaScript's random tests are seeded, and a script calls just the tests that it defines.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[HiddenTests]]:
        for row in rows(data, Function, "humaneval*.jsonl*"):
            language = _TOOLCHAINS.get(row.task_id.partition("/")[0])
            if language and toolchain in (None, language):
                yield _problem(row, language)

    def check_set_up(self, problem: Problem[HiddenTests]) -> None:
        """A package that only the benchmark's solution uses is not required for a model."""
        if any(package in problem.statement.prompt for package in _PACKAGES):
            self.grade(problem.key.solution, problem, Grading())

    def grade(self, program: str, problem: Problem[HiddenTests], grading: Grading) -> Grade:
        toolchain = toolchains.get(problem.statement.toolchain)
        require(toolchain)
        tests = {toolchain.test_formats[0].path: problem.key.tests.encode()}
        grade = Grade.of_run(toolchain.run(program, tests, grading.options(_SECONDS)))
        for package, remedy in _PACKAGES.items():
            if package in problem.key.solution and f"{package} is not installed" in grade.detail:
                raise SetupError(f"This task uses {package}, which is not installed. {remedy}")
        return grade


def _problem(row: Function, language: str) -> Problem[HiddenTests]:
    solution, shown, hidden = row.prompt + row.canonical_solution, row.example_test, row.test
    if language == "cpp":
        # They count on headers that the declaration has and the prompt lacks.
        headers = "".join(re.findall(r"^#include.*\n", row.declaration, re.M))
        solution, shown, hidden = (
            each.strip() and f"{headers}using namespace std;\n{each}"
            for each in (solution, shown, hidden)
        )
    elif language == "javascript":
        shown, hidden = _calling_its_tests(shown), _SEEDED_RANDOM + _calling_its_tests(hidden)
    name = toolchains.get(language).test_formats[0].path
    return Problem(
        id=row.task_id,
        statement=Statement(
            toolchain=language,
            prompt=_TASK.format(language=language, start=row.prompt.strip()),
            tests=File(name, shown.encode()) if shown.strip() else None,
        ),
        key=HiddenTests(solution=solution, tests=hidden),
        group=row.task_id.partition("/")[0],
        open_book=row.example_test.split() == row.test.split(),
    )


def _calling_its_tests(script: str) -> str:
    """Calls only the tests that it defines, since a stray call would fail every program."""
    names = re.findall(r"^(?:const|let|var|function) (test\w+)", script, re.M)
    definitions = re.sub(r"^test\w+\(\);?\s*$", "", script, flags=re.M)
    return "\n".join([definitions.rstrip(), *(f"{name}()" for name in names)])
