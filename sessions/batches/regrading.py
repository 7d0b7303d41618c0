"""Grades the current result of a case's session or its fork. The batch's figures do not change."""

from dataclasses import dataclass

from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.history import result_of
from paircoder.benchmarks.outcomes import Case
from paircoder.log.session import Session
from paircoder.records.blobs import Blob
from sessions.batches.batch import Batch
from sessions.batches.tables import Selection
from sessions.runner import Runner


@dataclass(frozen=True)
class Origin:
    """The case that a session is, or was forked from."""

    batch: Batch
    case: Case
    session: str


def origin_of(runner: Runner, session: Session) -> Origin | None:
    first = (*session.state.ancestors, session.id)[0]
    rows = runner.store.rows("select batch from cases where session = ?", [first])
    if not rows:
        return None
    batch = Batch(runner, rows[0]["batch"])
    [case] = batch.cases(Selection(session=first))
    return Origin(batch, case, first)


def regrade(origin: Origin, session: Session) -> Grade | None:
    """Grades its result, if it has a program, without a judge or learned metrics."""
    state, store, batch = session.catch_up(), origin.batch.runner.store, origin.batch
    if not (program := result_of(state)):
        return None
    if known := known_regrade(batch.runner, session.id, program):
        return known
    problem = batch.tables.problem(origin.case.number, batch.benchmark)
    grade = batch.benchmark.grade(program, problem, Grading(state.settings.limits))
    with store.writing() as db:
        row = {"session": session.id, "program": Blob.of(program.encode()).digest}
        row |= {"origin": origin.session, "grade": grade.model_dump_json()}
        db.table("regrades").insert(row, replace=True)
    return grade


def known_regrade(runner: Runner, session: str, program: str) -> Grade | None:
    """Nothing is run: None until `regrade` has seen this program as the session's result."""
    query = "select grade from regrades where session = ? and program = ?"
    rows = runner.store.rows(query, [session, Blob.of(program.encode()).digest])
    return Grade.model_validate_json(rows[0]["grade"]) if rows else None


def forks_of(runner: Runner, case: Case) -> dict[str, Grade]:
    """By session: the last grade of each fork that has had one."""
    query = "select session, grade from regrades where origin = ? and session != origin"
    rows = runner.store.rows(query, [case.session])
    return {session: Grade.model_validate_json(grade) for session, grade in rows}
