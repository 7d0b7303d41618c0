"""Applies a control's value, a drag or "Match target": as a preview, then as an adjustment."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from paircoder import acts
from paircoder.pointing import Spot, trace_of
from paircoder.verify.offers import control_for
from toolchains import InputError
from toolchains.editing.control import plain
from ui.page.access import Driven
from ui.page.markup import data_url
from ui.page.site import TheSite
from ui.page.workspace.arranging import Arrangement, arranged, kept
from ui.page.workspace.queueing import IN_TURN
from ui.page.workspace.subject import Reference, Subject

_LIVE_SIDE = 720  # a small picture comes sooner, and the round's own follows it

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


@router.post("/try", dependencies=IN_TURN)
def try_out(site: TheSite, session: Driven, number: int, change: AdjustRequest) -> dict[str, Any]:
    """Stores nothing."""
    subject = Subject.of(site, session, number, may_run=True)
    return {"picture": _picture(subject, _changed(subject, change)[0])}


@router.post("/adjust", dependencies=IN_TURN)
def adjust(site: TheSite, session: Driven, number: int, change: AdjustRequest) -> dict[str, Any]:
    """The picture comes first, and the round's findings follow."""
    subject = Subject.of(site, session, number, may_run=True)
    program, what = _changed(subject, change)
    if program == subject.round.program:
        return {"round": number, "version": subject.state.version, "picture": None}
    picture = None if "glb" in subject.verifier.toolchain.formats else _picture(subject, program)
    acts.adjust(session, program, what, number=number, version_seen=subject.state.version)
    state = session.state
    site.runner.wake(session.id)
    return {"round": len(state.rounds), "version": state.version, "picture": picture}


def _changed(subject: Subject, change: AdjustRequest) -> tuple[str, str]:
    if change.finding is not None:
        return _matched_to_target(subject, change.finding)
    if change.keep:
        return kept(subject, change.keep)
    subject = subject.referred_to(change.element)
    if change.element and not subject.element:
        raise InputError("That element is no longer in the render. Select it again.")
    if change.arrange and subject.element:
        return arranged(subject, change.arrange)
    return _set(subject, change.key, change.value)


def _matched_to_target(subject: Subject, text: str) -> tuple[str, str]:
    """The page's findings may predate the last adjustment, which may have renamed the element."""
    earlier = (each.before.round(each.change.round) for each in reversed(subject.state.undo))
    for evidence in (each.evidence for each in (subject.round, *earlier) if each.evidence):
        finding = next((each for each in evidence.findings if each.text == text), None)
        if finding and finding.wanted and (trace := trace_of(evidence, subject.verifier.blobs)):
            chosen = subject.referred_to(Reference.named(finding.element or "", trace))
            if key := control_for(finding, chosen.handle):
                return _set(chosen, key, finding.wanted)
    raise InputError("That finding no longer applies. Use Adjust or Drive, or ask for the change.")


def _set(subject: Subject, key: str, value: str) -> tuple[str, str]:
    program = subject.handle.set(key, value)
    control = subject.handle.control(key)
    assert control, "it has just been set"
    shown = plain(float(value)) if control.kind == "number" else value[:80]
    element = subject.element
    is_implied = element and control.label.lower() == (element.role or element.kind)
    owner = f" of {element.name}" if element and not is_implied else ""
    return program, f"{control.label}{owner}: {shown}"


def _picture(subject: Subject, program: str) -> str:
    target = subject.state.brief.target
    sides = (target.picture.width, target.picture.height) if target else (_LIVE_SIDE, _LIVE_SIDE)
    scale = min(1, _LIVE_SIDE / max(sides))
    width, height = (max(1, round(side * scale)) for side in sides)
    size = None if subject.verifier.toolchain.fills_size else (width, height)
    result = subject.verifier.run(program, size=size)
    if "png" not in result.artifacts or result.errors:
        reason = result.errors[0].message if result.errors else "It draws nothing."
        raise InputError(f"With that change the program fails, so it was not made. {reason}")
    return data_url(result.artifacts["png"])
