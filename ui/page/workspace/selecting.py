"""From a click, a drag or a line of code to what it means, with its controls."""

from typing import Any

from fastapi import APIRouter
from PIL import Image

from paircoder.keeping import can_keep
from paircoder.pointing import Spot, colour_at, element_at
from paircoder.records.pins import pins_on
from toolchains import InputError
from toolchains.editing.arranging.held import Arranges
from toolchains.editing.arranging.things import Things
from toolchains.rasters import as_png
from toolchains.trace import Trace
from ui.page.access import May, Watched
from ui.page.markup import data_url, render
from ui.page.site import TheSite
from ui.page.workspace.arranging import grip_of
from ui.page.workspace.queueing import IN_TURN
from ui.page.workspace.subject import Others, Reference, Subject

_VEIL = (255, 255, 255, 165)

router = APIRouter(prefix="/sessions/{session_id}/rounds/{number}")


class SelectRequest(Others):
    spot: Spot | None = None
    line: int | None = None
    element: Reference | None = None
    toggles: bool = False
    """What is at the spot joins the selection, or leaves it."""


@router.post("/select", dependencies=IN_TURN)
def select(
    site: TheSite, session: Watched, may: May, number: int, query: SelectRequest
) -> dict[str, Any]:
    subject = Subject.of(site, session, number, "drive" in may).referred_to(query.element)
    subject = before = subject.with_others(query)
    trace, state, lit = subject.trace, subject.state, list[int]()
    if trace and query.spot:
        subject = _pointed_at(subject, trace, query.spot, query.toggles)
    elif trace and query.line:
        lit = trace.drawn_by(query.line)
        subject = subject.on(_main_element(lit, query.line, trace))
    element, held = subject.element, {pin.kept: pin for pin in state.pins}
    pins = [held.get(pin.kept) for pin in pins_on(subject.round.program, subject.handle.lines)]
    return {
        "element": subject.reference,
        "also": [subject.on(each).reference for each in subject.also],
        "alone": subject.alone,
        "was_kept": bool(query.spot) and subject is before,
        "lines": _lines(subject),
        "box": _box(subject),
        "grip": grip_of(subject) if "drive" in may else None,
        "can_keep": "drive" in may and bool(trace) and can_keep(query.spot, subject.verifier),
        "words": _words(subject) if "drive" in may else None,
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


def _pointed_at(subject: Subject, trace: Trace, spot: Spot, toggles: bool) -> Subject:
    """The same subject, if that is a group or several things and the spot is on one of them."""
    index = element_at(spot, trace, subject.round.evidence, subject.state.brief)
    if spot.on == "target" or not isinstance(subject.verifier.toolchain, Arranges):
        return subject.on(index)
    left, top, right, bottom = spot.pixels(*trace.owner_map.shape[::-1])
    things, held = Things(trace), subject.held
    if max(right - left, bottom - top) > 1:
        inside = [each.element for each in things.enclosed((left, top, right, bottom))]
        return subject.on_all(inside) if inside[1:] else subject.on(index)
    index = things.at((left, top), index)
    pointed = subject.on(index)
    if toggles and held:
        if not pointed.held or things.is_backdrop(pointed.held.things[0]):
            return subject
        present, thing = [each.element for each in held.things], pointed.held.things[0].element
        others = [each for each in present if each != thing]
        return subject.on_all(others if thing in present else [*present, thing])
    is_several = subject.also or (subject.element and subject.element.kind == "group")
    return (
        subject if is_several and held and index in held.carried and not subject.alone else pointed
    )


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
    box = subject.held.box if subject.held and subject.also else subject.element.box
    edges = zip(box, (width, height) * 2, strict=True)
    return [min(max(edge / side, 0), 1) for edge, side in edges]


def _words(subject: Subject) -> dict[str, Any] | None:
    """What it takes to edit a text in its place."""
    element, trace = subject.element, subject.trace
    control = next((each for each in subject.handle.controls if each.kind == "text"), None)
    if not (control and trace and element and element.kind == "text"):
        return None
    size = element.font_size / trace.owner_map.shape[1]
    return {"key": control.key, "value": control.value, "box": _box(subject), "size": size}


def _veil(trace: Trace, lit: list[int]) -> str:
    """An overlay that dims all of the render except these elements."""
    veil = Image.fromarray(trace.mask(lit).astype("uint8"), "P")
    veil.putpalette([*_VEIL, 0, 0, 0, 0], "RGBA")
    return data_url(as_png(veil, compress_level=1))
