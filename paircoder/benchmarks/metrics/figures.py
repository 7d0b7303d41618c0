"""What the benchmarks of drawn figures share: a picture is made, and compared with a target."""

import re
from dataclasses import replace

from paircoder.benchmarks.base import Benchmark, Key, Problem
from paircoder.benchmarks.grades import Grade, Grading, Metric
from paircoder.benchmarks.metrics.pictures import SSIM, learned_similarities, ssim
from paircoder.benchmarks.reading import Row
from paircoder.inputs.files import File
from paircoder.inputs.task import Task, prepare
from paircoder.log.store import MemoryStore
from paircoder.records.evidence import Evidence
from paircoder.verify.verifier import Verifier
from toolchains import SetupError

SCORE = Metric("score", "PairCoder's score")
_MISSING_PACKAGE = re.compile(r"ModuleNotFoundError|The LaTeX \w+ \S+ is not installed")


class ImageCell(Row):
    """A picture, as the hub keeps one in Parquet."""

    bytes: bytes


class FigureKey(Key):
    picture: bytes | None = None
    """The picture to grade against, if that is not the target that the agents see."""


def bench_for(task: Task, grading: Grading) -> Verifier:
    """It tries programs as a session would, and keeps nothing."""
    blobs = MemoryStore()
    brief, toolchain = prepare(replace(task, only_look=False), blobs, grading.limits, "")
    return Verifier(brief, toolchain, blobs, grading.limits, grading.cancel)


def shortfall(evidence: Evidence) -> str:
    if evidence.errors:
        return evidence.errors[0].message
    return " ".join(f"{each.text[:1].upper()}{each.text[1:]}." for each in evidence.findings)


def pictures_of(evidence: Evidence, verifier: Verifier) -> tuple[bytes, bytes | None]:
    """The target, and the render if the program ran."""
    assert verifier.brief.target
    render = verifier.blobs.get(evidence.render.png) if evidence.ok and evidence.render else None
    return verifier.blobs.get(verifier.brief.target.picture.png), render


def as_target(picture: bytes) -> File:
    """Its name reveals nothing. Its format is detected from its content."""
    return File("target.png", picture)


class Figures(Benchmark[FigureKey]):
    key = FigureKey
    made: Metric
    side: int
    """The side of the square on which SSIM is measured."""
    seconds: float | None = None

    def check_set_up(self, problem: Problem[FigureKey]) -> None:
        """Reads a hidden picture now, so that a bad one is found before a model is paid."""
        self._verifier(problem, Grading())

    def grade(self, program: str, problem: Problem[FigureKey], grading: Grading) -> Grade:
        verifier = self._verifier(
            problem, replace(grading, limits=grading.options(self.seconds).limits)
        )
        evidence = verifier.verify(program)
        detail = shortfall(evidence)
        if program == problem.key.solution and _MISSING_PACKAGE.match(detail):
            raise SetupError(f"Install the package that the benchmark's solution needs. {detail}")
        target, render = pictures_of(evidence, verifier)
        render = render and self.as_measured(render, program, verifier)
        score = evidence.score or 0
        metrics = {
            self.made.name: evidence.ok,
            SCORE.name: score,
            SSIM.name: ssim(target, render, self.side),
            **learned_similarities(target, render, grading, self.metrics),
        }
        return Grade(passed=evidence.ok, quality=score, metrics=metrics, detail=detail)

    def portrait(self, problem: Problem[FigureKey], grading: Grading) -> bytes | None:
        return problem.key.picture

    def as_measured(self, render: bytes, program: str, verifier: Verifier) -> bytes | None:
        """The picture that the paper would compare, given the one that a session makes."""
        return render

    def _verifier(self, problem: Problem[FigureKey], grading: Grading) -> Verifier:
        statement, picture = problem.statement, problem.key.picture
        target = statement.target if picture is None else as_target(picture)
        task = Task(target=target, data=statement.data, toolchain=statement.toolchain)
        # A session fails a chart whose values are typed in. The paper counts it as having run.
        return replace(bench_for(task, grading), checks_data_use=False)
