"""Tells an open page when its session moves on, and streams the reply that is arriving."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from sessions.runner import Draft
from ui.page.access import authorize
from ui.page.site import Site, TheSite

# Tokens are sent in batches, so that a fast model costs a page no more than a slow one.
_TICK_SECONDS = 0.025
# Another process, or a person, may write to the log too. That takes a look at the database.
_TICKS_PER_LOOK = 8

router = APIRouter()


@router.get("/sessions/{session_id}/follow")
def follow(request: Request, site: TheSite, session_id: str) -> StreamingResponse:
    authorize(request, session_id, "watch")
    site.session(session_id)
    return StreamingResponse(
        _news(site, session_id),
        media_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def _news(site: Site, session_id: str) -> AsyncIterator[str]:
    standing, sent = None, Draft(position=0)
    for tick in itertools.takewhile(lambda _: not site.closing, itertools.count()):
        draft = site.runner.draft(session_id) or Draft(sent.position)
        moved = draft.position != sent.position
        if moved or tick % _TICKS_PER_LOOK == 0:
            now = await asyncio.to_thread(_standing, site, session_id)
            if now != standing:
                standing = now
                yield _message("moved", {})
        if moved:
            sent = Draft(draft.position)
        text, reasoning = draft.text[len(sent.text) :], draft.reasoning[len(sent.reasoning) :]
        if text or reasoning:
            yield _message(
                "draft", {"position": draft.position, "text": text, "reasoning": reasoning}
            )
            sent = draft
        await asyncio.sleep(_TICK_SECONDS)


def _standing(site: Site, session_id: str) -> tuple[int, bool]:
    return len(site.session(session_id).log), site.runner.running(session_id)


def _message(kind: str, data: dict[str, object]) -> str:
    return f"event: {kind}\ndata: {json.dumps(data)}\n\n"
