"""The list of past sessions: finding, importing and deleting them."""

import tempfile
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Depends, Request, Response
from fastapi import Query as InAddress
from fastapi.responses import HTMLResponse

from paircoder.teaching.debrief import as_csv
from sessions import summaries
from sessions.bundles import read_bundle
from sessions.summaries import Query
from ui.page.access import OWNER_ONLY
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.files import attachment

_PAGE = 48
Picked = Annotated[list[str], InAddress(alias="session")]

router = APIRouter(prefix="/sessions", dependencies=OWNER_ONLY)


@router.get("/view")
def view(
    site: TheSite,
    query: Annotated[Query, Depends()],
    pages: Annotated[int, InAddress(ge=1, le=1000)] = 1,
) -> dict[str, Any]:
    most = pages * _PAGE
    found = site.runner.newest(most + 1, query)
    return {
        "tiles": render("tiles", sessions=found[:most], filtered=query != Query()),
        "more": len(found) > most,
        "choices": summaries.choices(site.runner.store),
    }


@router.get("/debrief.csv")
def debrief(site: TheSite, picked: Picked) -> Response:
    return attachment(as_csv(map(site.runner.open, picked)))


@router.post("/import")
async def import_bundle(request: Request, site: TheSite) -> dict[str, str]:
    with tempfile.TemporaryFile() as file:
        async for chunk in request.stream():
            file.write(chunk)
            site.limits.check_size("The bundle", file.tell(), "bundle")
        session = await anyio.to_thread.run_sync(read_bundle, file, site.runner.store, site.limits)
    return {"go": f"?session={session.id}"}


@router.get("/dialogs/delete", response_class=HTMLResponse)
def ask_before_deleting(picked: Picked) -> str:
    return render("dialogs/delete", picked=picked)


@router.post("/delete")
def delete(site: TheSite, picked: Picked) -> dict[str, str]:
    for session_id in picked:
        site.delete(session_id)
    return {"go": "?view=sessions"}
