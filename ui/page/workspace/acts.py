"""What the page's buttons do to a session."""

from fastapi import APIRouter, Request

from paircoder import acts
from ui.page.access import authorize
from ui.page.site import TheSite

router = APIRouter()


@router.post("/sessions/{session_id}/stop")
def stop(request: Request, site: TheSite, session_id: str) -> None:
    authorize(request, session_id, "manage")
    acts.stop(site.session(session_id))


@router.post("/sessions/{session_id}/resume")
def resume(request: Request, site: TheSite, session_id: str, reseat: bool = False) -> None:
    """With `reseat`, the seats are filled as Models has them now."""
    authorize(request, session_id, "manage")
    session, keys = site.runner.open(session_id), site.runner.keys
    seats = site.seats if reseat else session.state.seats
    acts.resume(session, {name: keys.prefer_typed(seat) for name, seat in seats.items()})
    site.runner.play(session)
