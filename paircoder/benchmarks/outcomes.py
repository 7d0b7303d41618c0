"""The result of one task in one arm. It is kept beside the session's log, never in it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from paircoder.benchmarks.causes import Cause, diagnose
from paircoder.benchmarks.grades import Grade
from paircoder.benchmarks.history import result_of, tries_in
from paircoder.log.session import Session
from paircoder.records.blobs import Blob
from paircoder.records.usage import Usage
from toolchains.record import Record

Fault = Literal["provider", "setup"]
Status = Literal["passed", "failed", "provider", "setup", "waiting"]


class Point(Record):
    """Where the session stood after a round."""

    quality: float
    tokens: int
    dollars: float | None


class Outcome(Record):
    grade: Grade | None = None
    fault: Fault | None = None
    """Why there is no grade. It is not the model's."""
    reason: str = ""
    cause: Cause | None = None
    position: int | None = None
    """The turn where it went wrong."""
    course: tuple[Point, ...] = ()
    usage: Usage = Usage()
    judging: Usage = Usage()
    target: Blob | None = None
    render: Blob | None = None
    by_hand: bool = False
    """A person had a part in it."""

    @property
    def status(self) -> Status:
        return self.fault or ("passed" if self.grade and self.grade.passed else "failed")


@dataclass(frozen=True)
class Case:
    number: int
    """The task's place in its batch, from 1."""
    task: str
    group: str
    open_book: bool
    arm: str
    session: str | None
    """None until it is opened, and once it is deleted."""
    outcome: Outcome | None
    tags: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        return self.outcome.status if self.outcome else "waiting"

    def as_json(self) -> dict[str, Any]:
        outcome = self.outcome or Outcome()
        grade = outcome.grade
        return {
            "task": self.task,
            "group": self.group,
            "arm": self.arm,
            "status": self.status,
            "quality": grade and grade.quality,
            "cause": outcome.cause,
            "detail": grade.detail if grade else outcome.reason,
            "rounds": len(outcome.course),
            "calls": outcome.usage.calls,
            "tokens": outcome.usage.tokens,
            "dollars": outcome.usage.dollars,
            "session": self.session,
            "position": outcome.position,
            "tags": self.tags,
        } | (grade.metrics if grade else {})


def outcome_of(session: Session, final: Grade, grade: Callable[[str], Grade]) -> Outcome:
    """Grades every program that was tried, to see whether a better one was discarded."""
    state, tries = session.state, tries_in(session.log)
    result = result_of(state)
    if not result and state.ending:
        final = final.model_copy(update={"detail": f"There was no program. {state.ending.reason}"})
    others = {each.program for each in tries} - {result}
    grades = {result: final} | {program: grade(program) for program in others}
    cause, position = diagnose(state, tries, grades, len(session.log)) or (None, None)
    stages = [(each.leading, each.usage) for each in tries[:-1]] + [(result, state.usage)]
    evidence = state.result.evidence if state.result else None
    return Outcome(
        grade=final,
        cause=cause,
        position=position,
        course=tuple(
            Point(quality=grades[program].quality, tokens=usage.tokens, dollars=usage.dollars)
            for program, usage in stages
        ),
        usage=state.usage,
        target=state.brief.target and state.brief.target.picture.preview,
        render=evidence.render.preview if evidence and evidence.render else None,
        by_hand=bool(state.requests)
        or any(each.by_hand or each.reviewed_by_hand for each in state.rounds),
    )
