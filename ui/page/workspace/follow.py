"""Tells an open page when its session moves on, and streams the reply that is arriving."""

import asyncio
import contextlib
import itertools
import json
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from typing import Any

from fastapi import APIRouter, HTTPException, Request, WebSocket, WebSocketDisconnect
from fastapi.responses import StreamingResponse
from starlette.requests import HTTPConnection

from paircoder import PairCoderError
from paircoder.runtime.background import PollInterval
from sessions.runner import PartialReply
from ui.page.access import Watched, authorize
from ui.page.markup import duration
from ui.page.site import Site, TheSite

# Tokens are sent in batches, so that a fast model costs a page no more than a slow one.
_TICK = PollInterval(shortest=0.025, most_a_second=800)
# Another process, or a person, may write to the log too. Only the database shows that.
_TICKS_PER_LOOK = 8
_SILENT_SECONDS = 15

News = tuple[str, Mapping[Any, object]]
"""Its kind, and what there is to tell."""

router = APIRouter()


@router.websocket("/sessions/{session_id}/follow")
async def follow(socket: WebSocket, session_id: str) -> None:
    """A browser allows a server six connections in all, and a WebSocket is not among them."""
    site: Site = socket.app.state.site
    if await asyncio.to_thread(_look, socket, site, session_id) is None:
        return await socket.close()
    await socket.accept()
    with contextlib.suppress(WebSocketDisconnect):
        leaving = asyncio.create_task(socket.receive())  # the page says nothing else
        try:
            async for news in _news(socket, site, session_id, leaving.done):
                await socket.send_json(news)
        finally:
            leaving.cancel()


@router.get("/sessions/{session_id}/follow")
def follow_by_stream(request: Request, site: TheSite, session: Watched) -> StreamingResponse:
    """For a page behind a proxy that does not pass WebSockets on."""
    news = _news(request, site, session.id, has_left=lambda: False)
    return StreamingResponse(
        (f"event: {kind}\ndata: {json.dumps(data)}\n\n" async for kind, data in news),
        media_type="text/event-stream",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def _news(
    request: HTTPConnection, site: Site, session_id: str, has_left: Callable[[], bool]
) -> AsyncIterator[News]:
    standing: tuple[int, bool] | None = None
    sent: dict[int, PartialReply] = {}
    queued: dict[str, int] = {}
    silent: dict[int, str] = {}
    logged, typed = 0, None
    with _TICK.joined():
        for tick in itertools.takewhile(
            lambda _: not (site.closing or has_left()), itertools.count()
        ):
            playing = site.runner.playing(session_id)
            if playing.logged != logged or tick % _TICKS_PER_LOOK == 0:
                logged, before = playing.logged, standing
                standing = await asyncio.to_thread(_look, request, site, session_id)
                if standing is None or standing != before:
                    yield "moved", {}
                if standing is None:
                    return
            drafts = {each.position: each for each in playing.drafts.copy().values()}
            for addition in _additions(drafts, sent):
                yield "draft", addition
            sent = drafts
            if (silences := _silences(drafts.values())) != silent:
                silent = silences
                yield "silent", silences
            if (typing := site.typing.get(session_id)) and typing is not typed:
                typed = typing
                yield "typing", {"round": typing[0], "text": typing[1]}
            if (ahead := site.runner.queued(session_id)) != queued:
                queued = ahead
                yield "queued", ahead
            await asyncio.sleep(_TICK.seconds)


def _additions(
    drafts: dict[int, PartialReply], sent: dict[int, PartialReply]
) -> Iterator[dict[str, object]]:
    for position, draft in drafts.items():
        if draft != (known := sent.get(position, PartialReply(position))):
            yield {
                "position": position,
                "text": draft.text[len(known.text) :],
                "reasoning": draft.reasoning[len(known.reasoning) :],
            }


def _silences(drafts: Iterable[PartialReply]) -> dict[int, str]:
    """How long each call has been silent, rounded so as not to flood a screen reader."""
    lengths = {each.position: time.monotonic() - each.heard for each in drafts}
    return {
        position: duration(seconds - seconds % (60 if seconds >= 60 else _SILENT_SECONDS))
        for position, seconds in lengths.items()
        if seconds >= _SILENT_SECONDS
    }


def _look(request: HTTPConnection, site: Site, session_id: str) -> tuple[int, bool] | None:
    """The session's status. None once it is deleted, or the visitor's link is revoked."""
    try:
        authorize(request, session_id, "watch")
        return len(site.session(session_id).log), site.runner.running(session_id)
    except (HTTPException, PairCoderError):
        return None
