"""A batch's problems and cases in SQLite, read a few at a time."""

import itertools
import json
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from paircoder.benchmarks.base import Benchmark, Problem, Statement
from paircoder.benchmarks.outcomes import Case, Outcome
from paircoder.benchmarks.plans import Plan
from paircoder.records.blobs import blobs_in
from sessions.database import SqliteStore
from toolchains import InputError

_PROBLEMS_A_WRITE = 50
_CASES = (
    "from cases join problems using (batch, number)"
    " left join sessions on sessions.id = cases.session"
    " left join summaries on summaries.session = cases.session"
)
_CONDITIONS = {
    "arm": "arm = :arm",
    "status": "cases.status = :status",
    "cause": "cause = :cause",
    "group": "grouping = :group",
    "tag": "exists (select 1 from json_each(tags) where value = :tag)",
    "text": "instr(lower(task), lower(:text))",
    "session": "cases.session = :session",
    "tasks": "task in (select value from json_each(:tasks))",
}


@dataclass(frozen=True)
class Selection:
    """A filter on cases. An empty field matches every case."""

    arm: str = ""
    status: str = ""
    cause: str = ""
    group: str = ""
    tag: str = ""
    text: str = ""
    """A part of the task's id."""
    session: str = ""
    tasks: tuple[str, ...] | None = None
    """Complete task ids."""


class Tables:
    def __init__(self, store: SqliteStore, batch: str) -> None:
        self._store, self._batch = store, batch

    def fill(self, plan: Plan, problems: Iterable[Problem[Any]]) -> int:
        """Each case gets its session's id now, so that no task can ever have two."""
        numbered, seen = enumerate(problems, 1), set[str]()
        while some := list(itertools.islice(numbered, _PROBLEMS_A_WRITE)):
            for _, problem in some:
                if problem.id in seen:
                    raise InputError(f"The data has the task {problem.id} twice.")
                seen.add(problem.id)
            cases = (
                (self._batch, number, arm.name, secrets.token_hex(8))
                for number, _ in some
                for arm in plan.arms
            )
            with self._store.writing() as db:
                db.conn.executemany(
                    "insert into problems values (?, ?, ?, ?, ?, ?, ?)",
                    ((self._batch, number, *_columns(problem)) for number, problem in some),
                )
                db.conn.executemany(
                    "insert into cases (batch, number, arm, session, status)"
                    " values (?, ?, ?, ?, 'waiting')",
                    cases,
                )
        return len(seen)

    def problem(self, number: int, benchmark: Benchmark[Any]) -> Problem[Any]:
        query = "select * from problems where batch = ? and number = ?"
        [row] = self._store.rows(query, [self._batch, number])
        statement = Statement.model_validate_json(row["statement"])
        key = benchmark.key.model_validate_json(row["key"])
        return Problem(row["task"], statement, key, row["grouping"], bool(row["open_book"]))

    def sessions(self, number: int) -> dict[str, tuple[str, bool]]:
        """By arm: the id of the task's session, and whether it has its grade."""
        rows = self._store.rows(
            "select arm, session, quality is not null from cases where batch = ? and number = ?",
            [self._batch, number],
        )
        return {arm: (session, bool(graded)) for arm, session, graded in rows}

    def ungraded(self) -> list[int]:
        query = "select distinct number from cases where batch = ? and quality is null order by 1"
        return [number for (number,) in self._store.rows(query, [self._batch])]

    def numbers(self, selection: Selection) -> list[int]:
        rows = self._select("distinct number", selection, "order by number")
        return [number for (number,) in rows]

    def record(self, session: str, outcome: Outcome) -> None:
        quality = outcome.grade and outcome.grade.quality
        with self._store.writing() as db:
            db.execute(
                "update cases set status = ?, quality = ?, cause = ?, outcome = ?"
                " where session = ?",
                [outcome.status, quality, outcome.cause, outcome.model_dump_json(), session],
            )
            self._store.claim(self._batch, blobs_in(outcome))

    def cases(
        self, selection: Selection, worst: int | None = None, skip: int = 0
    ) -> Iterator[Case]:
        """All cases in order, or one page of the `worst` cases, after skipping `skip`."""
        order = "number, cases.rowid"
        order = f"quality nulls last, {order} limit {worst:d} offset {skip:d}" if worst else order
        columns = "number, task, grouping, open_book, arm, sessions.id, outcome, tags"
        for row in self._select(columns, selection, f"order by {order}"):
            number, task, group, open_book, arm, session, stored, tags = row
            outcome = Outcome.model_validate_json(stored) if stored else None
            labels = tuple(json.loads(tags or "[]"))
            yield Case(number, task, group, bool(open_book), arm, session, outcome, labels)

    def counts(
        self, by: Literal["arm", "cause", "grouping"], selection: Selection
    ) -> dict[str, int]:
        """The commonest first. Cases that have none are left out."""
        rows = self._select(f"{by}, count(*)", selection, "group by 1 order by 2 desc, 1")
        return {name: count for name, count in rows if name}

    def statuses(self) -> dict[str, int]:
        query = "select status, count(*) from cases where batch = ? group by status"
        return dict(map(tuple, self._store.rows(query, [self._batch])))

    def tags(self, selection: Selection | None = None) -> list[str]:
        rows = self._select("distinct tags", selection or Selection())
        return sorted({tag for (tags,) in rows for tag in json.loads(tags or "[]")})

    def clear(self) -> None:
        with self._store.writing() as db:
            for table in ("cases", "problems"):
                db.table(table).delete_where("batch = ?", [self._batch])
        self._store.delete(self._batch)  # the pictures that it claimed

    def _select(self, columns: str, selection: Selection, rest: str = "") -> Iterator[Any]:
        given = {name: value for name, value in vars(selection).items() if value}
        if selection.tasks is not None:
            given["tasks"] = json.dumps(selection.tasks)
        where = " and ".join(["batch = :batch", *(_CONDITIONS[name] for name in given)])
        query = f"select {columns} {_CASES} where {where} {rest}"
        return self._store.stream(query, given | {"batch": self._batch})


def _columns(problem: Problem[Any]) -> tuple[object, ...]:
    halves = problem.statement.model_dump_json(), problem.key.model_dump_json()
    return problem.id, problem.group, problem.open_book, *halves
