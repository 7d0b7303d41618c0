"""IO2CodeBench: a function from eight examples, graded on fifteen more."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.grades import PASS_AT_1, Grade, Grading, Metric
from paircoder.benchmarks.reading import Row, beside, files_in, rows
from paircoder.records.blobs import Blob
from paircoder.synthesis.examples import TOLERANCE, Example, picture_name, value_of
from toolchains import InputError
from toolchains.python.calls import call_each

_HELD_OUT = Metric("held_out", "Held-out examples right")
_SECONDS_PER_CALL = 5


class _Pair(Row):
    input: Any
    output: Any


class _Row(Row):
    id: str
    level: str = ""
    input_type: str = ""
    visible: list[_Pair]
    test: list[_Pair]


class HeldOut(Key):
    examples: tuple[Example, ...]
    pictures: tuple[bytes, ...] = ()


class IO2Code(Benchmark[HeldOut]):
    name = "io2code"
    title = "IO2CodeBench"
    about = "A function from its examples, some with pictures as inputs"
    key = HeldOut
    metrics = (PASS_AT_1, _HELD_OUT)
    discovers = True
    evidence = "The visible examples, and what each program gives for them. Never the task's id."
    grading = "Every held-out example must match, by the benchmark's rule, under which True is 1."
    differences = (
        "The function is called f, whatever name the task gives it.",
        "A stage that already passes costs no call, and memorising does not solve a task.",
        "While searching, True does not match 1.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[HeldOut]]:
        for file in files_in(data, "*.jsonl"):
            for row in rows(file, _Row):
                shown, pictures = _examples(row, row.visible, file.parent)
                statement = Statement(toolchain="python", examples=shown, pictures=pictures)
                hidden, pictures = _examples(row, row.test, file.parent)
                key = HeldOut(examples=hidden, pictures=pictures)
                yield Problem(row.id, statement, key, row.level)

    def grade(self, program: str, problem: Problem[HeldOut], grading: Grading) -> Grade:
        examples = problem.key.examples
        files = {picture_name(Blob.of(each)): each for each in problem.key.pictures}
        inputs = [each.args for each in examples]
        outcomes = call_each(program, "f", inputs, files, grading.options(), _SECONDS_PER_CALL)
        misses = [
            f"{example.spelled()}, but it gives {got}"
            for example, got in zip(examples, outcomes, strict=True)
            if not _is_right(example, got.value)
        ]
        share = 1 - len(misses) / len(examples)
        grade = Grade.of_tests(not misses, next(iter(misses), ""), share)
        return grade.model_copy(update={"metrics": grade.metrics | {_HELD_OUT.name: share}})


def _examples(
    row: _Row, pairs: list[_Pair], folder: Path
) -> tuple[tuple[Example, ...], tuple[bytes, ...]]:
    """A picture is named by its hash, since its own name may reveal the answer."""
    if not pairs:
        raise InputError(f"{row.id} needs both visible and test examples.")
    examples, pictures = [], []
    for pair in pairs:
        given, picture = pair.input, None
        if isinstance(given, dict) and "image_path" in given:
            pictures.append(beside(folder, str(given["image_path"])).content)
            given = picture_name(picture := Blob.of(pictures[-1]))
        try:
            argument = tuple(given) if row.input_type == "tuple" else given
            examples.append(Example.of([argument], pair.output, picture))
        except (TypeError, ValueError) as error:
            raise InputError(f"{row.id} has an example that cannot be used: {error}.") from None
    return tuple(examples), tuple(pictures)


def _is_right(example: Example, answer: str | None) -> bool:
    try:
        actual = value_of(answer or "")
        refused = example.picture is not None and isinstance(actual, bool)
        return not refused and _matches(value_of(example.output), actual)
    except (ValueError, OverflowError):
        return False


def _matches(expected: Any, actual: Any) -> bool:
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_matches, expected, actual))
    numbers = isinstance(expected, int | float) and isinstance(actual, int | float)
    return bool(abs(expected - actual) <= TOLERANCE if numbers else expected == actual)
