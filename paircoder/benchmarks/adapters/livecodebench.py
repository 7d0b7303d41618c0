"""LiveCodeBench: contest problems, on standard input or as a method of `Solution`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Json

from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.metrics.contests import Test, Tests, first_failure, unpack
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.inputs.files import File
from toolchains import InputError

_SECONDS = 8
_METHOD = re.compile(r"^class Solution\b.*?def (\w+)\(", re.MULTILINE | re.DOTALL)
_ON_STDIN = "Read standard input, and print the answer."
_IN_CLASS = "Complete this class, and import all that it uses.\n\n```python\n{}\n```"


class _Row(Row):
    question_id: str
    question_title: str
    question_content: str
    difficulty: str
    starter_code: str
    public_test_cases: Json[Tests]
    private_test_cases: str


class LiveCodeBenchKey(Key):
    method: str | None
    public: tuple[Test, ...]
    private: str
    """As it was published, since it may unpack to hundreds of MB."""


class LiveCodeBench(Benchmark[LiveCodeBenchKey]):
    name = "livecodebench"
    title = "LiveCodeBench"
    about = "A contest problem in Python"
    key = LiveCodeBenchKey
    origin = Hub("livecodebench/code_generation_lite", ("test.jsonl",))
    evidence = "The public tests, and how the program fails them."
    grading = f"The public tests, which the agents see, and the private ones; {_SECONDS} s each."
    differences = (
        "Agents see up to five failing public tests. The paper shows the first.",
        "As in the paper, output is compared as text. The benchmark also takes 1.0 for 1.",
        "A program on standard input runs as a script, without the benchmark's ready imports.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[LiveCodeBenchKey]]:
        for row in rows(data, _Row, "test.jsonl"):
            try:
                yield _problem(row)
            except ValueError as error:
                raise InputError(f"Task {row.question_id} cannot be read: {error}.") from None

    def check_set_up(self, problem: Problem[LiveCodeBenchKey]) -> None:
        unpack(problem.key.private)

    def grade(self, program: str, problem: Problem[LiveCodeBenchKey], grading: Grading) -> Grade:
        key = problem.key
        tests = [*key.public, *unpack(key.private)]
        passed, fault = first_failure(program, key.method, tests, grading.options(_SECONDS))
        return Grade.of_tests(not fault, fault, passed / len(tests))


def _problem(row: _Row) -> Problem[LiveCodeBenchKey]:
    public, method = row.public_test_cases, None
    if not row.starter_code.strip():
        ask, tests = _ON_STDIN, _cases(public)
    elif found := _METHOD.search(row.starter_code):
        method = found[1]
        ask, tests = _IN_CLASS.format(row.starter_code.rstrip()), _pytest_file(method, public)
    else:
        raise ValueError("its starter code has no class Solution with a method")
    prompt = f"{row.question_title}\n\n{row.question_content.strip()}\n\n{ask}"
    statement = Statement(toolchain="python", prompt=prompt, tests=tests)
    key = LiveCodeBenchKey(method=method, public=tuple(public), private=row.private_test_cases)
    return Problem(row.question_id, statement, key, row.difficulty)


def _cases(tests: list[Test]) -> File:
    lines = (json.dumps({"stdin": each.input, "stdout": each.output}) for each in tests)
    return File("tests.jsonl", "\n".join(lines).encode())


def _pytest_file(method: str, tests: list[Test]) -> File:
    text = "from program import Solution\n"
    for number, test in enumerate(tests, 1):
        arguments = ", ".join(repr(json.loads(each)) for each in test.input.strip().split("\n"))
        call = f"Solution().{method}({arguments})"
        text += f"\n\ndef test_{number}():\n    assert {call} == {json.loads(test.output)!r}\n"
    return File("tests.py", text.encode())
