"""A user's own prompts, targets and tests."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paircoder.benchmarks.base import Benchmark, Key, Problem, Statement
from paircoder.benchmarks.folders import Parts, find_tasks
from paircoder.benchmarks.grades import PASS_AT_1, RUN_RATE, Grade, Grading
from paircoder.benchmarks.metrics.charts import Charts
from paircoder.benchmarks.metrics.figures import SCORE, bench_for, pictures_of, shortfall
from paircoder.benchmarks.metrics.pictures import CLIP, DINO, SSIM, learned_similarities, ssim
from paircoder.benchmarks.reading import beside
from paircoder.inputs.files import File, text_of
from paircoder.inputs.task import Task, format_of_tests, guess_toolchain
from toolchains import InputError, Toolchain, all_names, get
from toolchains.errors import at
from toolchains.installing import require


class FolderKey(Key):
    hidden_tests: File | None = None


class Folder(Benchmark[FolderKey]):
    name = "folder"
    title = "Your own folder"
    about = "Your own prompts, targets and tests"
    key = FolderKey
    toolchains = tuple(all_names())
    metrics = (PASS_AT_1, RUN_RATE, SCORE, SSIM, CLIP, DINO)
    evidence = "A task's prompt, target, data, tests and starting program, and how each round runs."
    grading = "Its tests, shown and hidden, and its target. With neither, whether the program runs."

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FolderKey]]:
        for name, parts in find_tasks(data).items():
            with at(f"The task {name}"):
                yield _problem(name, parts, toolchain)

    def check_set_up(self, problem: Problem[FolderKey]) -> None:
        require(get(problem.statement.toolchain))

    def grade(self, program: str, problem: Problem[FolderKey], grading: Grading) -> Grade:
        given = problem.statement
        suites: list[File | None] = [*filter(None, (problem.key.hidden_tests, given.tests))]
        for tests in suites or [None]:
            # A task cannot be empty, and nothing is graded by its words.
            task = replace(given.task, prompt="Any.", code=None, tests=tests)
            verifier = bench_for(task, grading)
            evidence = verifier.verify(program)
            if not evidence.ok:
                break
        share = evidence.tests.passed / max(1, evidence.tests.total) if evidence.tests else 0
        quality = Grade.of_tests(evidence.ok, share=share).quality
        metrics: dict[str, float] = {(PASS_AT_1 if suites else RUN_RATE).name: evidence.ok}
        if given.target:
            quality = metrics[SCORE.name] = evidence.score or 0
        # A 3D model's picture depends on the viewpoint.
        if verifier.brief.target and "glb" not in verifier.toolchain.formats:
            target, render = pictures_of(evidence, verifier)
            metrics[SSIM.name] = ssim(target, render, Charts.side)
            metrics |= learned_similarities(target, render, grading, self.metrics)
        return Grade(
            passed=evidence.ok, quality=quality, metrics=metrics, detail=shortfall(evidence)
        )


def _problem(name: str, parts: Parts, toolchain: str | None) -> Problem[FolderKey]:
    files = {role: beside(path.parent, path.name) for role, path in parts.items()}
    target, tests, hidden = files.get("target"), files.get("tests"), files.get("hidden_tests")
    start, solution = files.get("start"), files.get("solution")
    toolchain = toolchain or guess_toolchain(
        Task(target=target, tests=tests or hidden), start or solution
    )
    statement = Statement(
        toolchain=toolchain or "matplotlib",
        prompt=text_of(files["prompt"]) if "prompt" in files else "",
        target=target,
        code=start,
        data=files.get("data"),
        tests=tests,
    )
    for file in filter(None, (tests, hidden)):
        _check_tests(file, get(statement.toolchain))
    key = FolderKey(solution=text_of(solution) if solution else None, hidden_tests=hidden)
    open_book = bool(target or (tests and not hidden))
    return Problem(name, statement, key, name.rpartition("/")[0], open_book)


def _check_tests(file: File, toolchain: Toolchain) -> None:
    """Tests that no program could pass would be counted against the model."""
    if not toolchain.test_formats:
        raise InputError(f"The {toolchain.name} toolchain cannot run {file.name}.")
    kind, text = format_of_tests(file.name, toolchain), text_of(file)
    with at(file.name):
        kind.check(text)
    if kind.language == "python" and not re.search(r"\bdef\s+test", text):
        raise InputError(f"{file.name} has no test. Put each in a function named test_….")
