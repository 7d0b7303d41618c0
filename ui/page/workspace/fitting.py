"""The Fit button: progress as it goes, then its changes for approval."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from paircoder import PairCoderError, acts
from paircoder.acts.common import verified_round
from paircoder.fit import fit
from paircoder.fit.record import Change, Progress, apply
from paircoder.records.blobs import Staged
from paircoder.verify.verifier import Verifier
from toolchains.text import counted
from ui.page.access import Driven
from ui.page.markup import data_url, render
from ui.page.site import TheSite

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}")


class Approval(BaseModel):
    changes: list[Change]
    version: int


@router.post("/fit")
def propose(site: TheSite, session: Driven, number: int, data: bool = False) -> StreamingResponse:
    """Streams JSON Lines. Closing the connection cancels it, and nothing is stored."""
    state, toolchain = session.state, site.runner.crew(session).toolchain
    chosen, news = verified_round(state, number), asyncio.Queue[Progress | None]()

    def work(loop: asyncio.AbstractEventLoop, cancel: threading.Event) -> dict[str, Any]:
        verifier = Verifier.of(state, toolchain, Staged(session.store), cancel)

        def tell(progress: Progress) -> None:
            loop.call_soon_threadsafe(news.put_nowait, progress)

        try:
            made = fit(verifier, chosen.program, pins=state.pins, data=data, on_progress=tell)
        except PairCoderError as error:
            return {"error": str(error)}
        source = chosen.program.split("\n")
        html = render("dialogs/fitted", fit=made, lines=source, state=state, with_data=data)
        changes = [each.model_dump() for each in made.changes]
        png = verifier.run(made.program).artifacts.get("png")
        picture = png and data_url(png)
        return {"html": html, "changes": changes, "version": state.version, "picture": picture}

    async def lines() -> AsyncIterator[str]:
        job = partial(work, asyncio.get_running_loop())
        fitting = asyncio.create_task(site.runner.queues["fit"].run(session.id, job))
        fitting.add_done_callback(lambda _: news.put_nowait(None))
        try:
            while progress := await news.get():
                picture = progress.png and data_url(progress.png)
                yield json.dumps({"share": progress.share, "picture": picture}) + "\n"
            yield json.dumps(fitting.result()) + "\n"
        finally:
            fitting.cancel()

    return StreamingResponse(lines(), media_type="application/x-ndjson")


@router.post("/fitted")
def approve(site: TheSite, session: Driven, number: int, given: Approval) -> None:
    program = apply(verified_round(session.state, number).program, given.changes)
    what = f"Fit changed {counted(len(given.changes), 'value')}"
    acts.adjust(session, program, what, number=number, pin=False, version_seen=given.version)
    site.runner.wake(session.id)
