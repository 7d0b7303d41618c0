"""How the program is run: which of its figures is shown, and the project's own environment."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from paircoder import acts
from paircoder.acts.common import verified_round
from toolchains import InputError
from ui.page.access import Driven, Managed
from ui.page.markup import render
from ui.page.site import TheSite

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("/dialogs/which-figure", response_class=HTMLResponse)
def show_figures(session: Driven, round: int) -> str:
    evidence = verified_round(session.state, round).evidence
    return render("dialogs/which_figure", session=session.id, evidence=evidence)


@router.post("/figure")
def pick_figure(site: TheSite, session: Driven, number: int) -> dict[str, str]:
    acts.pick_figure(session, number)
    site.runner.wake(session.id)
    return {"go": f"?session={session.id}"}


@router.post("/own-environment")
def use_own_environment(site: TheSite, session: Managed) -> dict[str, str]:
    """The server finds the interpreter, so that no request can name one."""
    if python := session.state.brief.own_python:
        acts.use_python(session, python)
    elif not session.state.brief.python:
        raise InputError("The project has no environment of its own.")
    site.runner.wake(session.id)
    return {"go": f"?session={session.id}"}
