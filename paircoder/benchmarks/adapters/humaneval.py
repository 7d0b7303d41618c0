"""HumanEval: a function from its docstring."""

from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Benchmark, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.metrics.python import ModuleKey, PythonText, grade_by_tests
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows

_SECONDS = 10
_ASK = "Complete `{}`. Send the whole module, with its imports and helpers.\n\n```python\n{}\n```"


class _Row(Row):
    task_id: str
    prompt: PythonText
    entry_point: str
    canonical_solution: str
    test: PythonText


class HumanEval(Benchmark[ModuleKey]):
    name = "humaneval"
    title = "HumanEval"
    about = "A Python function from its docstring"
    key = ModuleKey
    origin = Hub("openai/openai_humaneval", ("openai_humaneval/*.parquet",))
    evidence = "Whether the module runs."
    grading = f"The hidden `check` function, within {_SECONDS} s."
    differences = (
        "It is not among the paper's benchmarks.",
        "A reply is a whole module, run after the prompt, not a completion of it.",
        f"The benchmark's own limit is 3 s, not {_SECONDS} s.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[ModuleKey]]:
        for row in rows(data, _Row, "HumanEval.jsonl*"):
            prompt = _ASK.format(row.entry_point, row.prompt.strip())
            key = ModuleKey(
                solution=row.prompt + row.canonical_solution,
                preamble=row.prompt,
                tests=f"{row.test}\ncheck({row.entry_point})\n",
            )
            yield Problem(row.task_id, Statement(toolchain="python", prompt=prompt), key)

    def grade(self, program: str, problem: Problem[ModuleKey], grading: Grading) -> Grade:
        key = problem.key
        return grade_by_tests(key.preamble, program, key.tests, grading.options(_SECONDS))
