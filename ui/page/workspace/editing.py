"""A person's editors: what they open with, and the live render of a program."""

import asyncio
import threading
from functools import partial
from typing import Any, Literal
from weakref import WeakValueDictionary

from fastapi import APIRouter, Request
from pydantic import BaseModel

from paircoder import Evidence, State, acts
from paircoder import events as e
from paircoder.acts.common import typed
from paircoder.log.session import Session
from paircoder.pairing.rewriting import begun_program
from paircoder.verify.examples import with_examples
from paircoder.verify.verifier import Verifier
from toolchains import Result
from ui.page.access import Driven, authorize
from ui.page.markup import data_url, render
from ui.page.site import Site, TheSite
from ui.page.workspace.listing import listing
from ui.page.workspace.moments import calls_in_flight

_PREVIEW_SIZE = (900, 640)

router = APIRouter(prefix="/sessions/{session_id}")
_previews = WeakValueDictionary[tuple[str, str], asyncio.Task[dict[str, Any]]]()


class Edit(BaseModel):
    program: str
    editor: str = ""
    """Identifies one open editor. A new preview from it cancels its previous one."""


@router.post("/edit/{role}")
def begin(
    request: Request,
    site: TheSite,
    session_id: str,
    role: Literal["drive", "review"],
    round: int | None = None,
) -> dict[str, Any]:
    """Makes the agents wait, and returns what the editor opens with."""
    authorize(request, session_id, role)
    if now := site.session(session_id).state.discovery:  # its search need not wait for an edit
        parent = now.candidate(round) if round and 1 <= round <= len(now.candidates) else None
        return {"program": parent.program if parent else "", "parent": parent and parent.number}
    session, draft = site.session(session_id), site.runner.playing(session_id).drafts.get(0)
    arriving = draft.text if draft and draft.position == calls_in_flight(session.log).get(0) else ""
    unfinished = _unfinished(session, arriving)
    acts.interrupt(session, arriving)
    state = session.state
    latest = state.latest
    if role == "review":
        review = latest.review if latest else None
        points = review.points if review and review.verdict == "revise" else ()
        return {"round": len(state.rounds), "version": state.version, "points": points}
    chosen = state.rounds[round - 1] if round and 1 <= round <= len(state.rounds) else latest
    # When the roles swap, a partner goes on from what was being typed.
    typing_round, typed_so_far = site.typing.get(session_id, (0, ""))
    passed_on = (
        typed_so_far
        if typing_round == len(state.rounds) + 1 and state.seats[state.driver].human
        else ""
    )
    program = unfinished or passed_on or (chosen.program if chosen else "")
    return {
        "program": program,
        "unfinished": bool(unfinished),
        "round": chosen and chosen.number,
        "whole": chosen.program if chosen and unfinished else None,
        "rounds": len(state.rounds),
        # A person who holds the seat, or writes the first program, is correcting nobody.
        "pin": bool(program) and not state.seats[state.driver].human,
    }


@router.post("/preview")
async def preview(site: TheSite, session: Driven, edit: Edit) -> dict[str, Any] | None:
    """Runs a program and stores nothing. None when a later preview has overtaken this one."""
    session.state.settings.limits.check_size("The program", len(edit.program), "program")
    program = typed(edit.program, len(edit.program))
    # The others see the text at once, however long its render waits.
    site.typing[session.id] = (len(session.state.rounds) + 1, program)
    key = session.id, edit.editor
    if overtaken := _previews.get(key):
        overtaken.cancel()
    work = site.runner.queues["live"].run(session.id, partial(_preview, site, session, program))
    _previews[key] = rendering = asyncio.create_task(work)
    await asyncio.wait([rendering])
    return None if rendering.cancelled() else rendering.result()


def _preview(site: Site, session: Session, program: str, cancel: threading.Event) -> dict[str, Any]:
    verifier = site.verifier(session, cancel)
    evidence, png = _try(program, session.state, verifier)
    return {
        "lines": [line.html for line in listing(program, verifier.toolchain.language)],
        "faults": [each.line for each in evidence.errors if each.line],
        "picture": data_url(png) if png else None,
        "report": render("workspace/preview", evidence=evidence),
    }


def _try(program: str, state: State, verifier: Verifier) -> tuple[Evidence, bytes | None]:
    """Verifies it like a round, but without the score, which is slow."""
    size = None if verifier.toolchain.fills_size else _PREVIEW_SIZE
    result = Result() if state.discovery else verifier.run(program, size=size)
    evidence = Evidence(
        ok=not result.errors,
        diagnostics=result.diagnostics,
        tests=result.tests,
        output=result.output,
    )
    examples = [each for each in state.examples.values() if not each.held_out]
    evidence = with_examples(evidence, verifier, program, state.function, examples)
    return evidence, result.artifacts.get("png")


def _unfinished(session: Session, arriving: str) -> str:
    """The program that the Driver had begun, now or when it was last interrupted."""
    writing, cut = False, ""
    for entry in session.log:
        match entry.event:
            case e.Asked(duty=duty):
                writing, cut = duty == "write", ""
            case e.Interrupted(text=text):
                cut = text or cut
            case e.Wrote() | e.Restored() | e.Reviewed():
                writing = False
    latest = session.state.latest
    return begun_program(arriving or cut, latest.program if latest else "") if writing else ""
