"""A grade, and what a grader has to work with."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, Field, FiniteFloat

from toolchains import Limits, Options, Result
from toolchains.record import Record

GOOD_ENOUGH = 0.8
_LONGEST_DETAIL = 600

Judge = Callable[[str, Sequence[bytes]], str]
"""Asks a model that is in no session about some pictures."""


@dataclass(frozen=True)
class Metric:
    """Reported as the mean over the tasks whose grade has it."""

    name: str
    title: str
    share: bool = False
    """It is 0 or 1 for a task."""
    lower_is_better: bool = False
    scale: tuple[float, float] = (0, 1)
    """The least and the most that it can be."""


PASS_AT_1 = Metric("pass@1", "pass@1", share=True)
RUN_RATE = Metric("run", "Run rate", share=True)
DISTANCE = (0, math.inf)


class Grade(Record):
    passed: bool
    """By the benchmark's own rule. A picture or a 3D model passes if it was made at all."""
    quality: float = Field(ge=0, le=1)
    """On the scale of a session's score. It ranks rounds and cases."""
    metrics: dict[str, FiniteFloat]
    """A failed task has only the metrics in which the benchmark counts failures."""
    detail: Annotated[str, AfterValidator(lambda text: text[:_LONGEST_DETAIL])] = ""
    """Why it failed or scored low. It may quote the key."""

    @classmethod
    def of_tests(cls, passed: bool, detail: str = "", share: float = 0) -> "Grade":
        """`share` of the tests passed. A near miss ranks above a crash, but below a pass."""
        return cls(
            passed=passed,
            quality=1 if passed else share / 2,
            metrics={PASS_AT_1.name: passed},
            detail="" if passed else detail,
        )

    @classmethod
    def of_run(cls, result: Result) -> "Grade":
        share = result.tests.passed / max(1, result.tests.total) if result.tests else 0
        return cls.of_tests(not result.errors, why_failed(result), share)

    @property
    def good(self) -> bool:
        return self.passed and self.quality >= GOOD_ENOUGH


@dataclass(frozen=True)
class Grading:
    limits: Limits = field(default_factory=Limits)
    learned_metrics: bool = False
    judge: Judge | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def options(self, seconds: float | None = None, **more: Any) -> Options:
        """With the benchmark's own time limit, if it has one."""
        times = {"seconds": seconds, "blender_seconds": seconds} if seconds else {}
        return Options(limits=self.limits.model_copy(update=times), cancel=self.cancel, **more)


def why_failed(result: Result) -> str:
    return result.errors[0].message if result.errors else ""
