"""Links that let others watch, drive or review one session."""

import socket

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from sessions.links import Role
from toolchains import InputError
from ui.page.access import OWNER_ONLY
from ui.page.gate import is_loopback
from ui.page.markup import render
from ui.page.site import TheSite

router = APIRouter(prefix="/sessions/{session_id}", dependencies=OWNER_ONLY)


@router.get("/dialogs/share", response_class=HTMLResponse)
def share(request: Request, site: TheSite, session_id: str) -> str:
    url = request.base_url
    return render(
        "dialogs/share",
        session=session_id,
        state=site.session(session_id).state,
        links=site.runner.links.of(session_id),
        guarded=bool(site.password),
        address=url,
        from_outside=url.replace(hostname=socket.gethostname())
        if is_loopback(url.hostname)
        else None,
    )


@router.post("/links")
def create(site: TheSite, session_id: str, role: Role) -> dict[str, str]:
    if not site.password:
        raise InputError("With no password every visitor is the owner. Set PAIRCODER_PASSWORD.")
    return {"token": site.runner.links.create(site.session(session_id), role).token}


@router.post("/links/{token}/revoke")
def revoke(site: TheSite, session_id: str, token: str) -> None:
    site.runner.links.revoke(session_id, token)
