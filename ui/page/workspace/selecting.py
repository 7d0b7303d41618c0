"""From a click, a drag or a line of code to what it means, with its controls."""

from typing import Any

from fastapi import APIRouter
from PIL import Image
from pydantic import BaseModel

from paircoder.pointing import Spot, colour_at, element_at
from paircoder.records.pins import pins_on
from toolchains import InputError
from toolchains.rasters import as_png
from toolchains.trace import Trace
from ui.page.access import May, Watched
from ui.page.markup import data_url, render
from ui.page.site import TheSite
from ui.page.workspace.queueing import IN_TURN
from ui.page.workspace.subject import Reference, Subject

_VEIL = (255, 255, 255, 165)

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}")


class SelectRequest(BaseModel):
    spot: Spot | None = None
    line: int | None = None
    element: Reference | None = None


@router.post("/select", dependencies=IN_TURN)
def select(
    site: TheSite, session: Watched, may: May, number: int, query: SelectRequest
) -> dict[str, Any]:
    subject = Subject.of(site, session, number, "drive" in may).referred_to(query.element)
    trace, state, lit = subject.trace, subject.state, list[int]()
    if trace and query.spot:
        subject = subject.on(element_at(query.spot, trace, subject.round.evidence, state.brief))
    elif trace and query.line:
        lit = trace.drawn_by(query.line)
        subject = subject.on(_main_element(lit, query.line, trace))
    element, mover, held = subject.element, subject.mover, {pin.kept: pin for pin in state.pins}
    pins = [held.get(pin.kept) for pin in pins_on(subject.round.program, subject.handle.lines)]
    if element and subject.index is not None:
        lit = lit or [subject.index]
    return {
        "element": subject.reference,
        "lines": _lines(subject),
        "box": _box(subject),
        "grip": _box(mover) if mover and "drive" in may else None,
        "veil": _veil(trace, lit) if trace and lit else None,
        "html": render(
            "workspace/selected",
            subject=subject,
            element=element,
            may=() if state.planted else may,
            pins=pins,
            target=state.brief.target,
        ),
    }


@router.post("/colour")
def colour(session: Watched, spot: Spot) -> str:
    """The eyedropper."""
    if not (target := session.state.brief.target):
        raise InputError("There is no target to take a colour from.")
    return colour_at(spot, target.picture, session.store)


def _main_element(indices: list[int], line: int, trace: Trace) -> int | None:
    """Of the elements that a line affects, the first that it drew itself."""
    return min(indices, key=lambda at: (trace.elements[at].line != line, at), default=None)


def _lines(subject: Subject) -> list[int]:
    element = subject.element
    if not (element and element.line):
        return []
    last = min(element.last_line or element.line, subject.round.program.count("\n") + 1)
    return list(range(element.line, last + 1))


def _box(subject: Subject) -> list[float] | None:
    """As fractions of the render's width and height."""
    if not (subject.trace and subject.element):
        return None
    height, width = subject.trace.owner_map.shape
    edges = zip(subject.element.box, (width, height) * 2, strict=True)
    return [min(max(edge / side, 0), 1) for edge, side in edges]


def _veil(trace: Trace, lit: list[int]) -> str:
    """An overlay that dims all of the render except these elements."""
    veil = Image.fromarray(trace.mask(lit).astype("uint8"), "P")
    veil.putpalette([*_VEIL, 0, 0, 0, 0], "RGBA")
    return data_url(as_png(veil, compress_level=1))
