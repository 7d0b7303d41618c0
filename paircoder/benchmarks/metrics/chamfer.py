"""Grades a model by its Chamfer distance from that of a golden program."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from paircoder.benchmarks.base import Benchmark, Key, Problem
from paircoder.benchmarks.grades import DISTANCE, RUN_RATE, Grade, Grading, Metric
from paircoder.benchmarks.metrics import models
from paircoder.benchmarks.metrics.models import NoModel, Values
from toolchains import SetupError

CHAMFER = Metric("chamfer", "Chamfer, with failures", lower_is_better=True, scale=DISTANCE)
CHAMFER_OF_RUNS = Metric(
    "chamfer_of_runs", "Chamfer, without failures", lower_is_better=True, scale=DISTANCE
)

Centre = Literal["centroid", "box"]

_POINTS = 4000


class AgainstGolden(Benchmark[Key]):
    key = Key
    metrics: tuple[Metric, ...] = (RUN_RATE, CHAMFER, CHAMFER_OF_RUNS)
    seconds: float
    centre: Centre
    failure: float
    """The distance that a program without a model counts as."""

    def check_set_up(self, problem: Problem[Key]) -> None:
        self.golden(problem, Grading())

    def grade(self, program: str, problem: Problem[Key], grading: Grading) -> Grade:
        golden = self.golden(problem, grading)
        try:
            model = models.build(problem.statement.toolchain, program, self.seconds, grading)
            files = {"model.glb": model, "target.glb": golden}
            values = models.measure(f"{__name__}:_measure", self.centre, files, grading)
        except NoModel as fault:
            metrics = {RUN_RATE.name: 0, CHAMFER.name: self.failure}
            metrics |= self.looks(golden, None, grading)
            return Grade(passed=False, quality=0, metrics=metrics, detail=str(fault))
        distance = values["chamfer"]
        metrics = {RUN_RATE.name: 1, CHAMFER.name: distance, CHAMFER_OF_RUNS.name: distance}
        metrics |= self.looks(golden, model, grading)
        grade = Grade(passed=True, quality=values["quality"], metrics=metrics)
        detail = f"Its shape differs from the golden model's: Chamfer is {distance:.3f}."
        return grade if grade.good else grade.model_copy(update={"detail": detail})

    def golden(self, problem: Problem[Key], grading: Grading) -> bytes:
        toolchain, program = problem.statement.toolchain, problem.key.solution or ""
        return _built(_Golden(toolchain, program, self.seconds, grading))

    def looks(self, golden: bytes, model: bytes | None, grading: Grading) -> Values:
        """Any metrics of the two models' pictures."""
        return {}


@dataclass(frozen=True)
class _Golden:
    toolchain: str
    program: str
    seconds: float
    grading: Grading = field(compare=False)


@lru_cache(maxsize=32)
def _built(golden: _Golden) -> bytes:
    try:
        return models.build(golden.toolchain, golden.program, golden.seconds, golden.grading)
    except NoModel as fault:
        raise SetupError(
            f"The benchmark's golden program does not run in this {golden.toolchain}: {fault}"
        ) from None


def _measure(centre: Centre) -> Values:
    from paircoder.benchmarks.metrics import surfaces
    from toolchains.mesh.measuring import Surface
    from toolchains.mesh.parts import joined
    from toolchains.mesh.reading import read_parts

    framed = []
    for mesh in map(joined, (read_parts("model.glb"), surfaces.read_target("target.glb"))):
        middle = mesh.centroid if centre == "centroid" else mesh.bounds.mean(axis=0)
        framed.append(Surface(surfaces.moved(mesh, surfaces.framing(mesh, middle))))
    model, target = framed
    # From opposite ends of the seeded samples, so that even equal meshes get different points.
    there, back = surfaces.gaps(model.points[:_POINTS], target.points[-_POINTS:])
    return {"chamfer": there.mean() + back.mean(), "quality": surfaces.quality(model, target)}
