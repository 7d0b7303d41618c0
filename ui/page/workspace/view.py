"""Draws a session as the regions of the workspace."""

from fastapi import APIRouter, Request

from ui.page.access import authorize
from ui.page.markup import render
from ui.page.site import TheSite
from ui.page.workspace.scene import Scene

_REGIONS = (
    *("title", "pictures", "strip", "code", "changes", "diagnostics"),
    *("seats", "conversation", "controls"),
)

router = APIRouter()


@router.get("/sessions/{session_id}/view")
def view(
    request: Request, site: TheSite, session_id: str, round: int | None = None
) -> dict[str, str]:
    authorize(request, session_id, "watch")
    running = site.runner.running(session_id)
    scene = Scene(session_id, site.session(session_id).log[:], running, round)
    context = {"scene": scene, "state": scene.state, "seats_now": site.seats}
    return {name: render(f"workspace/{name}", **context) for name in _REGIONS}
