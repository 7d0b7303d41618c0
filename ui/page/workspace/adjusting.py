"""Applies a control's value, a drag or "Match target": as a preview, then as an adjustment."""

import contextlib
import functools
import threading
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from paircoder import acts
from paircoder.log.session import Session
from paircoder.pointing import Spot, trace_of
from paircoder.verify.offers import control_for
from toolchains import InputError
from toolchains.editing.control import plain
from ui.page.access import Driven
from ui.page.markup import data_url
from ui.page.site import Site, TheSite
from ui.page.workspace.arranging import Arrangement, arranged, kept
from ui.page.workspace.queueing import IN_TURN
from ui.page.workspace.sharp import scaled
from ui.page.workspace.subject import Reference, Subject

_LONGEST_LIVE_SIDE = 2048  # a larger picture would lag behind a slider
_MOST_LEFT = 50

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}")


class AdjustRequest(BaseModel):
    element: Reference | None = None
    key: str = ""
    value: str = ""
    arrange: Arrangement | None = None
    keep: Spot | None = None
    """A region of the target, to be kept as a picture."""
    finding: str | None = None
    """The finding's text. The target's text or colour is copied."""
    side: int = Field(720, ge=1)
    """The screen's pixels along the render's longer side."""
    id: str = Field("", max_length=40)
    """A change that comes twice under one is made once."""


class Change(NamedTuple):
    program: str
    what: str
    control: str = ""


@dataclass
class _Receipt:
    lock: threading.Lock = field(default_factory=threading.Lock)
    round: int | None = None
    """The one that the change left, once it is made."""


@functools.lru_cache(1024)
def _receipt(session_id: str, change_id: str) -> _Receipt:
    return _Receipt()


@router.post("/try", dependencies=IN_TURN)
def try_out(site: TheSite, session: Driven, number: int, change: AdjustRequest) -> dict[str, Any]:
    """Stores nothing."""
    subject = Subject.of(site, session, number, may_run=True)
    return {"picture": _picture(subject, _changed(subject, change).program, change.side)}


@router.post("/adjust", dependencies=IN_TURN)
def adjust(site: TheSite, session: Driven, number: int, change: AdjustRequest) -> dict[str, Any]:
    """The picture comes first, and the round's findings follow."""
    receipt, picture = _receipt(session.id, change.id) if change.id else _Receipt(), None
    with receipt.lock:
        if receipt.round is None:
            receipt.round, picture = _make(site, session, number, change)
    return {"round": receipt.round, "version": session.state.version, "picture": picture}


@router.post("/leave", dependencies=IN_TURN)
def leave(
    site: TheSite,
    session: Driven,
    number: int,
    changes: Annotated[list[AdjustRequest], Body(max_length=_MOST_LEFT)],
) -> None:
    """All that a closing page has had no answer to, in order. The first may be under way."""
    for change in changes:
        with contextlib.suppress(InputError):  # nobody is there to be told, and the rest may work
            number = adjust(site, session, number, change)["round"]


def _make(
    site: Site, session: Session, number: int, change: AdjustRequest
) -> tuple[int, str | None]:
    subject = Subject.of(site, session, number, may_run=True)
    program, what, control = _changed(subject, change)
    if program == subject.round.program:
        return number, None
    is_flat = "glb" not in subject.verifier.toolchain.formats
    picture = _picture(subject, program, change.side) if is_flat else None
    version = subject.state.version
    acts.adjust(session, program, what, number=number, version_seen=version, control=control)
    made = len(session.state.rounds)
    site.runner.wake(session.id)
    return made, picture


def _changed(subject: Subject, change: AdjustRequest) -> Change:
    if change.finding is not None:
        return _matched_to_target(subject, change.finding)
    if change.keep:
        return Change(*kept(subject, change.keep))
    subject = subject.referred_to(change.element)
    if change.element and not subject.element:
        raise InputError("That element is no longer in the render. Select it again.")
    if change.arrange and subject.element:
        return Change(*arranged(subject, change.arrange))
    return _set(subject, change.key, change.value)


def _matched_to_target(subject: Subject, text: str) -> Change:
    """The page's findings may predate the last adjustment, which may have renamed the element."""
    earlier = (each.before.round(each.change.round) for each in reversed(subject.state.undo))
    for evidence in (each.evidence for each in (subject.round, *earlier) if each.evidence):
        finding = next((each for each in evidence.findings if each.text == text), None)
        if finding and finding.wanted and (trace := trace_of(evidence, subject.verifier.blobs)):
            chosen = subject.referred_to(Reference.named(finding.element or "", trace))
            if key := control_for(finding, chosen.handle):
                return _set(chosen, key, finding.wanted)
    raise InputError("That finding no longer applies. Use Adjust or Drive, or ask for the change.")


def _set(subject: Subject, key: str, value: str) -> Change:
    program = subject.handle.set(key, value)
    control = subject.handle.control(key)
    assert control, "it has just been set"
    shown = plain(float(value)) if control.kind == "number" else value[:80]
    element = subject.element
    is_implied = element and control.label.lower() == (element.role or element.kind)
    others = " and others" * control.shared
    owner = f" of {element.name}{others}" if element and not is_implied else ""
    return Change(program, f"{control.label}{owner}: {shown}", f"{subject.index} {key}")


def _picture(subject: Subject, program: str, side: int) -> str:
    target, side = subject.state.brief.target, min(side, _LONGEST_LIVE_SIDE)
    size = scaled(target.picture, side) if target else (side, side)
    is_page = subject.verifier.toolchain.fills_size
    result = subject.verifier.run(program, size=None if is_page else size)
    if "png" not in result.artifacts or result.errors:
        reason = result.errors[0].message if result.errors else "It draws nothing."
        raise InputError(f"With that change the program fails, so it was not made. {reason}")
    return data_url(result.artifacts["png"])
