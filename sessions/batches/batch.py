"""A batch: the same tasks done in one or more ways, each as an ordinary session."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from paircoder import acts, benchmarks
from paircoder.benchmarks.estimates import Estimate
from paircoder.benchmarks.outcomes import Case
from paircoder.benchmarks.plans import Pace, Plan
from paircoder.benchmarks.reports import Report, report
from paircoder.records.usage import Usage
from sessions.batches.tables import Selection, Tables
from sessions.runner import Runner
from toolchains import InputError
from toolchains.record import Record

_ALL = Selection()


@dataclass(frozen=True)
class BatchProgress:
    status: Literal["ready", "running", "unfinished", "finished"]
    cases: int
    passed: int
    failed: int
    ungraded: int
    """Cases with a provider failure or a set-up failure."""
    spent: Usage
    halt: str
    """Why it last stopped early."""

    @property
    def done(self) -> int:
        return self.passed + self.failed + self.ungraded


class Batch:
    def __init__(self, runner: Runner, batch_id: str) -> None:
        self.runner, self.id = runner, batch_id
        self.tables = Tables(runner.store, batch_id)
        row = self._row()
        self.created: float = row["created"]
        self.tasks: int = row["tasks"]
        self.parent: str | None = row["parent"]
        """For a rerun, the batch that its tasks were picked from."""
        self.plan = Plan.model_validate_json(row["plan"])
        self.estimate = Estimate.model_validate_json(row["estimate"])
        self.benchmark = benchmarks.get(self.plan.benchmark)

    @property
    def pace(self) -> Pace:
        return Pace.model_validate_json(self._row()["pace"])

    def progress(self) -> BatchProgress:
        row, count = self._row(), self.tables.statuses()
        status: Any = "ready" if row["halt"] is None else "unfinished"
        status = status if "waiting" in count else "finished"
        return BatchProgress(
            status="running" if self.runner.leases.held(self.id) else status,
            cases=sum(count.values()),
            passed=count.get("passed", 0),
            failed=count.get("failed", 0),
            ungraded=count.get("provider", 0) + count.get("setup", 0),
            spent=Usage.model_validate_json(row["spent"]),
            halt=row["halt"] or "",
        )

    def cases(self, selection: Selection = _ALL, worst: int | None = None) -> Iterator[Case]:
        return self.tables.cases(selection, worst)

    def report(self, against: "Batch | None" = None) -> Report:
        """`against` adds another batch's arms as baselines, on the tasks that this one has."""
        names = [arm.name for arm in self.plan.arms]
        if against is None:
            return report(self.benchmark, names, self.cases(), self._notes(), {})
        if against.plan.benchmark != self.plan.benchmark or against.id == self.id:
            raise InputError(f"Compare it with another batch of {self.benchmark.name}.")
        theirs = {arm.name: f"{arm.name} in {against.id}" for arm in against.plan.arms}
        arms, cases = [*theirs.values(), *names], self._with(against, theirs)
        return report(self.benchmark, arms, cases, self._notes(), twins=theirs)

    def tag(self, selection: Selection, tag: str, *, remove: bool = False) -> None:
        """A case's tags are its session's, so the list of sessions finds them too."""
        for case in [each for each in self.cases(selection) if each.session]:
            kept = [each for each in case.tags if each != tag]
            acts.label(self.runner.open(case.session or ""), tags=kept + [tag] * (not remove))

    def update(self, **columns: Record | str) -> None:
        with self.runner.store.writing() as db:
            for name, value in columns.items():
                text = value if isinstance(value, str) else value.model_dump_json()
                db.execute(f"update batches set {name} = ? where id = ?", [text, self.id])

    def delete(self) -> None:
        """Deletes its sessions too. Their forks stay."""
        if self.runner.leases.held(self.id):
            raise InputError(f"Batch {self.id} is running. Stop it first.")
        for session in [each.session for each in self.cases() if each.session]:
            self.runner.delete(session)
        with self.runner.store.writing() as db:
            db.table("batches").delete(self.id)
        self.tables.clear()

    def _with(self, other: "Batch", names: dict[str, str]) -> Iterator[Case]:
        tasks = set()
        for case in self.cases():
            tasks.add(case.task)
            yield case
        yield from (
            replace(each, arm=names[each.arm]) for each in other.cases() if each.task in tasks
        )

    def _notes(self) -> Sequence[str]:
        seats = [seat for arm in self.plan.arms if not arm.golden for seat in arm.seats.values()]
        notes = {
            "These are the benchmark's own solutions. No model wrote them.": self.plan.golden,
            "A built-in seat is not a model.": any(seat.builtin for seat in seats),
            "These tasks were picked from an earlier batch by how they went there, so chance "
            "alone would change some of their results.": self.parent,
        }
        return [text for text, applies in notes.items() if applies]

    def _row(self) -> sqlite3.Row:
        rows = self.runner.store.rows("select * from batches where id = ?", [self.id])
        if not rows:
            raise InputError(f"There is no batch '{self.id}'.")
        return rows[0]


def newest(runner: Runner) -> list[Batch]:
    rows = runner.store.rows("select id from batches order by created desc")
    return [Batch(runner, batch_id) for (batch_id,) in rows]
