"""The dialogs that open over a session."""

import time
from collections import defaultdict

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from paircoder.teaching.debrief import debrief
from sessions.summaries import Query, Summary
from ui.page.access import authorize
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.scenes import scene_of

router = APIRouter(prefix="/sessions/{session_id}/dialogs", default_response_class=HTMLResponse)


@router.get("/turn")
def turn(request: Request, site: TheSite, session_id: str, position: int) -> str:
    may = authorize(request, session_id, "watch")
    scene = scene_of(site.session(session_id), may)
    if position not in (each.position for each in scene.turns):
        raise HTTPException(404, "There is no such turn.")
    return scene.draw_turn(position)


@router.get("/settings")
def settings(request: Request, site: TheSite, session_id: str, fork_at: int | None = None) -> str:
    authorize(request, session_id, "manage")
    scene = scene_of(site.session(session_id))
    scene = scene if fork_at is None else scene.replayed(fork_at)
    return render("dialogs/settings", scene=scene, state=scene.state, models=site.seats)


@router.get("/label")
def label(request: Request, site: TheSite, session_id: str) -> str:
    authorize(request, session_id, "manage")
    return render("dialogs/label", session=session_id, state=site.session(session_id).state)


@router.get("/debrief")
def show_debrief(request: Request, site: TheSite, session_id: str) -> str:
    may = authorize(request, session_id, "watch")
    tallies = debrief(site.session(session_id).log[:], time.time())
    return render("dialogs/debrief", session=session_id, tallies=tallies, may=may)


@router.get("/forks")
def forks(request: Request, site: TheSite, session_id: str) -> str:
    """A fork whose parent was deleted stands at the top."""
    authorize(request, session_id, "manage")
    own = site.runner.summary(site.session(session_id))
    family = site.runner.newest(query=Query(family=own.family or session_id))
    present = {each.session for each in family}
    children: dict[str | None, list[Summary]] = defaultdict(list)
    for each in reversed(family):
        children[each.parent if each.parent in present - {each.session} else None].append(each)
    return render("dialogs/forks", session=session_id, children=children)
