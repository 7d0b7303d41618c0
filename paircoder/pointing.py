"""From a place on a picture to the element there, its line, and a close-up for the agents."""

import functools
from typing import Annotated, Literal

from PIL import Image, ImageDraw, ImageStat
from pydantic import Field

from paircoder.events import Pointer
from paircoder.figures.box import Box
from paircoder.inputs.task import Brief
from paircoder.log.state import State
from paircoder.records.blobs import Blobs
from paircoder.records.evidence import Evidence
from paircoder.records.pictures import Picture, open_flat, store_preview
from toolchains import InputError
from toolchains.record import Record
from toolchains.stored_traces import read_trace
from toolchains.trace import Trace

Share = Annotated[float, Field(ge=0, le=1)]

REACH = 0.008  # of the longer side: how far a click may miss a thin line
_SURROUNDINGS = 0.12  # of the longer side, around a crop
_MARK = "#e6007e"
_read = functools.lru_cache(8)(read_trace)


class Spot(Record):
    """Where a person points. It is in fractions of the picture, whatever the screen's size."""

    round: int
    on: Literal["target", "render"] = "render"
    box: tuple[Share, Share, Share, Share]
    """Left, top, right and bottom. A click has no width or height."""
    element: str | None = None
    """What is meant, if the person has said."""

    def pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        (left, right), (top, bottom) = (
            sorted(min(int(share * side), side - 1) for share in self.box[axis::2])
            for axis, side in enumerate((width, height))
        )
        return left, top, right + 1, bottom + 1


def trace_of(evidence: Evidence | None, blobs: Blobs) -> Trace | None:
    return _read(blobs.get(evidence.trace)) if evidence and evidence.trace else None


def element_at(spot: Spot, trace: Trace, evidence: Evidence | None, brief: Brief) -> int | None:
    """Of the render. On the target, it is what a finding there blames, or else what lies there."""
    names = {each.name: index for index, each in enumerate(trace.elements)}
    if spot.element in names:
        return names[spot.element]
    if spot.on == "target" and brief.target and evidence:
        picture, scale = brief.target.picture, brief.target.shrunk_by
        middle = Box(*spot.pixels(picture.width, picture.height)).moved(scale).centre
        for each in sorted(evidence.findings, key=lambda each: Box(*each.box).area):
            if Box(*each.box).holds(middle) and each.element in names:
                return names[each.element]
        if brief.borrows_look:
            return None
    height, width = trace.owner_map.shape
    box, reach = Box(*spot.pixels(width, height)), REACH * max(width, height)
    return trace.at(*box.centre, reach) if box.side <= reach else _most_enclosed(trace, box)


def _most_enclosed(trace: Trace, box: Box) -> int | None:
    """What fills the box and lies in it, rather than what merely passes behind."""
    import numpy as np

    owners, count = trace.owner_map + 1, len(trace.elements) + 1
    inside = np.bincount(owners[box.window(owners.shape[::-1])].ravel(), minlength=count)[1:]
    whole = np.bincount(owners.ravel(), minlength=count)[1:]
    merit = inside * (inside / np.maximum(whole, 1)) ** 2
    return int(merit.argmax()) if merit.any() else None


def colour_at(spot: Spot, picture: Picture, blobs: Blobs) -> str:
    """The median around a click, which JPEG noise does not move."""
    image = open_flat(blobs, picture)
    left, top, *_ = spot.pixels(*image.size)
    near = Box(left, top, left + 1, top + 1).grown(1).pixels(image.size)
    return "#" + bytes(ImageStat.Stat(image.crop(near)).median).hex()


def pointer_to(spot: Spot, state: State, blobs: Blobs) -> Pointer:
    shown, brief = {each.number: each for each in state.rounds}.get(spot.round), state.brief
    evidence = shown.evidence if shown else None
    target = brief.target.picture if brief.target else None
    picture = target if spot.on == "target" else evidence.render if evidence else None
    if picture is None:
        raise InputError(f"There is no {spot.on} to point at yet.")
    trace = trace_of(evidence, blobs)
    index = element_at(spot, trace, evidence, brief) if trace else None
    element = trace.elements[index] if trace and index is not None else None
    lines = shown.program.split("\n") if shown else []
    first = element.line if element else None
    last = (element.last_line if element else None) or first
    box = spot.pixels(picture.width, picture.height)
    return Pointer(
        on=spot.on,
        round=spot.round,
        box=box,
        crop=store_preview(blobs, _close_up(open_flat(blobs, picture), Box(*box))),
        element=element.name if element else None,
        line=first,
        source="\n".join(lines[first - 1 : last])[:600] if first else "",
    )


def _close_up(image: Image.Image, box: Box) -> Image.Image:
    side = max(image.size)
    gap, around = round(REACH * side) + 2, round(_SURROUNDINGS * side) + 2
    ImageDraw.Draw(image).rectangle(box.grown(gap), outline=_MARK, width=1 + side // 600)
    return image.crop(box.grown(around).pixels(image.size))
