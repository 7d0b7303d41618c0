"""The dialogs that open over a session."""

import time
from collections import defaultdict

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from paircoder.teaching.debrief import debrief
from sessions.summaries import Query, Summary
from ui.page.access import Managed, May, Watched
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.scenes import scene_of

router = APIRouter(prefix="/sessions/{session_id}/dialogs", default_response_class=HTMLResponse)


@router.get("/turn")
def turn(session: Watched, may: May, position: int) -> str:
    scene = scene_of(session, may)
    if position not in (each.position for each in scene.turns):
        raise HTTPException(404, "There is no such turn.")
    return scene.draw_turn(position)


@router.get("/settings")
def settings(site: TheSite, session: Managed, fork_at: int | None = None) -> str:
    scene = scene_of(session)
    scene = scene if fork_at is None else scene.replayed(fork_at)
    return render("dialogs/settings", scene=scene, state=scene.state, models=site.seats)


@router.get("/label")
def label(session: Managed) -> str:
    return render("dialogs/label", session=session.id, state=session.state)


@router.get("/debrief")
def show_debrief(session: Watched, may: May) -> str:
    tallies = debrief(session.log[:], time.time())
    return render("dialogs/debrief", session=session.id, tallies=tallies, may=may)


@router.get("/forks")
def forks(site: TheSite, session: Managed) -> str:
    """A fork whose parent was deleted stands at the top."""
    own = site.runner.summary(session)
    family = site.runner.newest(query=Query(family=own.family or session.id))
    present = {each.session for each in family}
    children: dict[str | None, list[Summary]] = defaultdict(list)
    for each in reversed(family):
        children[each.parent if each.parent in present - {each.session} else None].append(each)
    return render("dialogs/forks", session=session.id, children=children)
