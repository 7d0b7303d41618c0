"""The lessons, and the recorded sessions."""

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from sessions.bundles import read_bundle
from ui.lessons import FOLDER, syllabus
from ui.page.access import OWNER_ONLY
from ui.page.markup import render
from ui.page.site import TheSite

router = APIRouter(dependencies=OWNER_ONLY)


class Students(BaseModel):
    first: str = Field("", max_length=200)
    second: str = Field("", max_length=200)


@router.get("/teach/view", response_class=HTMLResponse)
def view(site: TheSite) -> str:
    return render("teach", syllabus=syllabus(), coach=site.seats["B"])


@router.post("/lessons/{name}")
def begin(site: TheSite, name: str, students: Students) -> dict[str, str]:
    if name not in syllabus().lessons:
        raise HTTPException(404, "There is no such lesson.")
    names = [students.first.strip(), students.second.strip()]
    session = syllabus().lessons[name].open(names, site.seats, site.limits, site.runner.store)
    site.runner.wake(session.id)
    return {"go": f"?session={session.id}"}


@router.post("/recordings/{name}")
def replay(site: TheSite, name: str) -> dict[str, str]:
    """A recording is a bundle, imported when it is first asked for."""
    if name not in syllabus().recordings:
        raise HTTPException(404, "There is no such recording.")
    session_id = syllabus().recordings[name].session
    if not site.runner.store.has(session_id):
        with (FOLDER / "recordings" / f"{name}.zip").open("rb") as bundle:
            session_id = read_bundle(bundle, site.runner.store, site.limits).id
    return {"go": f"?session={session_id}&at=1&play"}
