"""BigCodeBench: a function that uses libraries, from its docstring."""

import ast
import doctest
from collections.abc import Iterator
from pathlib import Path
from string import Template

from paircoder.benchmarks.base import Benchmark, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.metrics import python
from paircoder.benchmarks.metrics.python import ModuleKey
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.inputs.files import File

_SECONDS = 40
_RELEASE = "v0.1.4-*.parquet"
_ASK = (
    "Complete `{}`. Send the whole module, with its imports and constants. "
    "The libraries that it imports are installed.\n\n```python\n{}\n```"
)


class _Row(Row):
    task_id: str
    entry_point: str
    complete_prompt: python.PythonText
    canonical_solution: str
    test: python.PythonText


class BigCodeBench(Benchmark[ModuleKey]):
    name = "bigcodebench"
    title = "BigCodeBench"
    about = "A Python function that uses libraries"
    key = ModuleKey
    origin = Hub("bigcode/bigcodebench", (f"data/{_RELEASE}",))
    evidence = "The docstring's examples, run as doctests, and tests that the Navigator writes."
    grading = f"The hidden unittest class, within {_SECONDS} s."
    differences = (
        "A docstring example that differs is shown and fails nothing, since many are wrong.",
        "Library versions are those of this Python or of PAIRCODER_PYTHON, not the benchmark's.",
        "Tests have no network, and random generators are seeded.",
    )
    test_first = True

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[ModuleKey]]:
        for row in rows(data, _Row, _RELEASE):
            tests = Template(python.harness("examples.py.txt")).substitute(
                examples=repr(_examples(row)), function=row.entry_point
            )
            statement = Statement(
                toolchain="python",
                prompt=_ASK.format(row.entry_point, row.complete_prompt.strip()),
                tests=File("tests.py", tests.encode()),
            )
            key = ModuleKey(
                solution=row.complete_prompt + row.canonical_solution,
                preamble=row.complete_prompt,
                tests=row.test,
            )
            yield Problem(row.task_id, statement, key)

    def check_set_up(self, problem: Problem[ModuleKey]) -> None:
        python.require_modules({"pytest", *_needed(problem.key)})

    def grade(self, program: str, problem: Problem[ModuleKey], grading: Grading) -> Grade:
        key = problem.key
        python.require_modules(_needed(key))
        preamble = f"import os, sys\n{key.preamble}"  # the benchmark's own harness gives these
        options = grading.options(_SECONDS)
        return python.grade_by_tests(preamble, program, key.tests, options, suite="TestCases")


def _needed(key: ModuleKey) -> frozenset[str]:
    """The `libs` column leaves out what only the tests import."""
    return python.imports(key.preamble, key.tests)


def _examples(row: _Row) -> str:
    """As doctests, after the prompt's imports, which they use and a program may drop."""
    body = ast.parse(row.complete_prompt).body
    imports = [ast.unparse(each) for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
    functions = {each.name: each for each in body if isinstance(each, ast.FunctionDef)}
    try:
        docstring = ast.get_docstring(functions[row.entry_point]) or ""
        examples = doctest.DocTestParser().get_examples(docstring)
    except (KeyError, ValueError):  # doctest refuses uneven indentation
        return ""
    return "".join(f">>> {line}\n" for line in imports) + "".join(
        ">>> " + each.source.rstrip().replace("\n", "\n... ") + "\n" + each.want
        for each in examples
    )
