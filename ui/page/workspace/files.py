"""A session's pictures, and the files that a user brings or takes away."""

import json

from fastapi import APIRouter, HTTPException, Request, Response

from paircoder.export import rounds
from paircoder.records.blobs import Blob
from paircoder.records.pictures import media_type
from paircoder.records.settings import checked
from toolchains import Limits
from ui.page.access import OWNER_ONLY, Watched, authorize
from ui.page.site import Site, TheSite
from ui.page.workspace.downloads import session_file
from ui.page.workspace.queueing import IN_TURN

LASTING = {"Cache-Control": "private, max-age=31536000, immutable"}

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("/pictures/{digest}")
def picture(request: Request, site: TheSite, session_id: str, digest: str) -> Response:
    authorize(request, session_id, "watch")
    return stored_picture(site, "session", session_id, digest)


@router.get("/rounds/{number}/{name}", dependencies=IN_TURN)
def download(site: TheSite, session: Watched, number: int, name: str) -> Response:
    state, toolchain = session.state, site.runner.toolchain(session)
    made = rounds.export(name, state, state.round(number), toolchain, session.store)
    return attachment(made.content, made.warnings)


@router.get("/export.{suffix}", dependencies=OWNER_ONLY)
def export(site: TheSite, session_id: str, suffix: str) -> Response:
    return attachment(session_file(site.runner.open(session_id), f".{suffix}"))


def stored_picture(site: Site, kind: str, owner: str, digest: str) -> Response:
    """Only one that this session or batch uses."""
    store, blob = site.runner.store, checked(Blob, digest=digest)
    if not store.uses(owner, blob):
        raise HTTPException(404, f"This {kind} has no such picture.")
    content = store.get(blob)
    return Response(content, media_type=media_type(content), headers=LASTING)


async def received(request: Request, name: str, limits: Limits) -> bytes:
    """The body, as a data file of that name. It is refused as soon as it passes the limit."""
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        limits.check_size(name, len(content), "data")
    return bytes(content)


def attachment(content: bytes, warnings: tuple[str, ...] = ()) -> Response:
    """Never shown in place: a model wrote it, and an SVG can hold a script."""
    headers = {"Content-Disposition": "attachment", "X-Warnings": json.dumps(warnings)}
    return Response(content, media_type="application/octet-stream", headers=headers)
