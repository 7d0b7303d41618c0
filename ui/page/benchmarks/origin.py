"""The strip above a session that is a batch's case, or a fork of one.

Only the owner sees it: a grade may quote hidden tests, and a task's id may reveal its answer.
"""

from typing import Any

from fastapi import APIRouter

from paircoder.benchmarks.causes import CAUSES
from paircoder.benchmarks.history import result_of
from paircoder.log.session import Session
from sessions.batches.regrading import Origin, known_regrade, origin_of, regrade
from ui.page.access import OWNER_ONLY, Managed
from ui.page.benchmarks.inspection import STATUSES
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.moments import moments_of

router = APIRouter(prefix="/sessions/{session_id}", dependencies=OWNER_ONLY)


@router.get("/origin")
def strip(site: TheSite, session: Managed) -> dict[str, Any] | None:
    """Grades nothing. If the result is `stale`, the page asks for a regrade."""
    if not (origin := origin_of(site.runner, session)):
        return None
    program = _new_result(origin, session)
    grade = known_regrade(site.runner, session.id, program) if program else None
    stale = bool(program) and not grade
    context = {"origin": origin, "forked": origin.session != session.id, "regrade": grade}
    html = render("benchmarks/origin", stale=stale, CAUSES=CAUSES, STATUSES=STATUSES, **context)
    return {"html": html, "batch": origin.batch.id, "stale": stale}


@router.post("/regrade")
def grade_again(site: TheSite, session: Managed) -> None:
    if origin := origin_of(site.runner, session):
        regrade(origin, session)


def _new_result(origin: Origin, session: Session) -> str:
    """Its result, unless that is the one that the batch has graded or will."""
    program, outcome = result_of(session.state), origin.case.outcome
    if origin.session != session.id:
        return program
    ends = (
        moment.state
        for moment in moments_of(session)
        if (ending := moment.state.ending)
        and ending.status != "stopped"
        and ending.fault in (None, "replies")
    )
    if not (outcome and (first_end := next(ends, None))):
        return ""
    return "" if outcome.grade and result_of(first_end) == program else program
