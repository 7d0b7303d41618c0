"""What the page needs to drag a selection without asking again, and what it then asks for."""

from typing import Annotated, Any, Literal

import numpy as np
from PIL import Image, ImageDraw
from pydantic import Field

from paircoder.keeping import with_region_kept
from paircoder.pointing import Spot
from toolchains import InputError
from toolchains.editing.arranging.held import Change, Held
from toolchains.editing.arranging.things import Alignment
from toolchains.rasters import WHITE, as_png
from toolchains.trace import Trace
from ui.page.markup import data_url
from ui.page.workspace.subject import Others, Subject

_Step = Annotated[float, Field(ge=-4, le=4)]


class Arrangement(Others):
    by: tuple[_Step, _Step, _Step, _Step] = (0, 0, 0, 0)
    """How far the left, top, right and bottom edges go, in shares of the render."""
    end: Literal[0, 1] | None = None
    """Only this end of a line goes."""
    align: Alignment | None = None
    group: bool | None = None


def arranged(subject: Subject, wanted: Arrangement) -> Change:
    held, trace = subject.with_others(wanted).held, subject.trace
    assert trace, "an element has been found in it"
    rows, columns = trace.owner_map.shape
    left, top, right, bottom = np.multiply(wanted.by, (columns, rows) * 2).tolist()
    if not held:
        if not ((mover := subject.mover) and mover.element):
            raise InputError("That cannot be dragged.")
        name = mover.element.name
        return mover.handle.move(left, top), f"{name[0].upper()}{name[1:]} moved"
    if wanted.align:
        return held.aligned(wanted.align)
    if wanted.group is not None:
        return held.grouped(wanted.group)
    if wanted.end is not None:
        return held.redrawn(wanted.end, left, top)
    return held.moved((left, top, right, bottom), grows=not subject.state.brief.target)


def kept(subject: Subject, spot: Spot) -> Change:
    if not subject.trace:
        raise InputError("There is no render to put it in yet.")
    program = with_region_kept(subject.round.program, subject.trace, spot, subject.verifier)
    return program, "A region of the target kept as a picture"


def grip_of(subject: Subject) -> dict[str, Any] | None:
    """Places are in shares of the render. Only numbers and masks go to the page, never markup."""
    trace, held = subject.trace, subject.held
    if not trace:
        return None
    if held:
        return _grip(held, trace)
    if not ((mover := subject.mover) and mover.element and mover.index is not None):
        return None
    mask = _mask(trace, [mover.index], ())
    return {"box": shares(mover.element.box, trace), **_layers(trace, mask, mask)}


def shares(places: Any, trace: Trace) -> Any:
    """Of any nest of points or boxes."""
    pairs = np.reshape(places, (-1, 2)) / trace.owner_map.shape[::-1]
    return pairs.reshape(np.shape(places)).round(6).tolist()


def _grip(held: Held, trace: Trace) -> dict[str, Any]:
    diagram = held.all.diagram
    blocks = {at for at, each in enumerate(diagram.blocks) if each.body[0] in held.carried}
    stretched = [
        (each, first.block in blocks)
        for each in diagram.connectors
        for first, last in [each.ends]
        if (first.block in blocks) != (last.block in blocks)
    ]
    mask = _mask(trace, list(held.carried), [diagram.blocks[at].outline for at in blocks])
    left_behind = _mask(trace, [at for each, _ in stretched for at in each.members], ())
    route = () if held.connector is None else diagram.connectors[held.connector].route
    return {
        "box": shares(held.box, trace),
        "things": shares([each.box for each in held.things] if held.things[1:] else [], trace),
        "landmarks": shares(held.all.landmarks(held.things), trace),
        "bands": shares(
            [(e.route[0], e.route[-1])[:: -1 if it else 1] for e, it in stretched], trace
        ),
        "ends": shares([route[0], route[-1]], trace) if route else None,
        "resizable": not route,
        **_layers(trace, mask, mask | left_behind),
    }


def _mask(trace: Trace, elements: list[int], outlines: Any) -> Any:
    """With a pixel more all round, for the soft edges."""
    picture = Image.fromarray(trace.mask(elements))
    for outline in outlines:
        ImageDraw.Draw(picture).polygon(outline, fill=1)
    mask = np.array(picture)
    for turned in (mask, mask.T):
        turned[1:] |= turned[:-1].copy()
        turned[:-1] |= turned[1:].copy()
    return mask


def _layers(trace: Trace, carried: Any, vacated: Any) -> dict[str, str]:
    """What goes with the pointer, what fades meanwhile, and the colour that it fades to."""
    beside = trace.owner_map[:, 1:][carried[:, :-1] & ~carried[:, 1:]]
    ground = int(np.bincount(beside + 1, minlength=1).argmax()) - 1

    def as_url(mask: Any) -> str:
        return data_url(as_png(Image.fromarray(mask), transparency=0, compress_level=1))

    colour = trace.elements[ground].fill if ground >= 0 else None
    return {"carried": as_url(carried), "vacated": as_url(vacated), "ground": colour or WHITE}
