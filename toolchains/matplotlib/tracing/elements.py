"""Turns a finished recording into a trace."""

from typing import Any

from matplotlib import rcParams
from matplotlib.colors import to_hex

from toolchains.boxes import Box, union
from toolchains.matplotlib.tracing.addresses import Addresses
from toolchains.matplotlib.tracing.appearance import appearance
from toolchains.matplotlib.tracing.lines import ProgramLines
from toolchains.matplotlib.tracing.part import ChartPart
from toolchains.matplotlib.tracing.recording import DrawingLog
from toolchains.matplotlib.tracing.scales import scales_among
from toolchains.matplotlib.tracing.series import series_among
from toolchains.trace import MOST_SERIES, Element, Trace
from toolchains.tracing import bounded, named, owners_png


def describe(
    recording: DrawingLog,
    program: bytes,
    dpi: float,
    inches: tuple[float, float],
    addresses: Addresses,
) -> Trace:
    """The figure must still have the size and the transforms that it was drawn with.

    The trace is not yet validated.
    """
    recording.ink.flush()
    parts = recording.parts
    lines = ProgramLines(program, (call for part in parts for call in part.calls if call))
    boxes = [_box(part, number, recording) for number, part in enumerate(parts, 1)]
    every: list[Element] = []
    index_of: dict[Any, int] = {}
    for part, box in zip(parts, boxes, strict=True):
        holder = recording.hosts[part.axes] if part.kind == "axes" else part.axes
        parent = index_of.get(part.legend, index_of.get(holder))
        if part.kind in ("axes", "legend"):
            index_of[part.axes if part.kind == "axes" else part.artist] = len(every)
        every.append(
            Element(
                kind=_kind(part),
                role=part.role,
                box=bounded(box or (0, 0, 0, 0)),
                parent=parent,
                ordinal=part.ordinal,
                **part.facts,
                **addresses.fields(part),
                **lines.fields(tuple(filter(None, part.calls))),
                **(appearance(part, dpi, recording.ink.height) if box else {}),
            )
        )
    shown = named(every, {at for at, box in enumerate(boxes) if box})
    elements, kept = tuple(shown.values()), [parts[at] for at in shown]
    cycle = rcParams["axes.prop_cycle"].by_key().get("color", [])
    return Trace.model_construct(
        elements=elements,
        owners=owners_png(recording.ink.numbers, shown, len(parts)),
        series=series_among(kept, elements, recording.ink.height),
        scales=scales_among(kept, recording.ink.height),
        palettes=lines.palettes(recording.history.plotters),
        cycle=tuple(map(to_hex, cycle[:MOST_SERIES])),
        inches=inches,
        dpi=float(dpi),
    )


def _kind(part: ChartPart) -> Any:
    """A legend's key is of the kind of what it shows."""
    if part.role == "legend key":
        lines = [each for each in part.strokes if each.marker is None]
        return "markers" if not lines else "shape" if len(lines[-1].fills) else "line"
    return part.kind


def _box(part: ChartPart, number: int, recording: DrawingLog) -> Box | None:
    """`None` for what left no mark."""
    ink, picture = recording.ink, recording.ink.whole
    if part.kind in ("axes", "legend"):
        frame = part.axes.bbox if part.kind == "axes" else part.artist.legendPatch.get_bbox()
        return ink.downwards((frame.xmin, frame.ymin, frame.xmax, frame.ymax))
    if number == 1:
        return picture
    inked = ink.boxes.get(number)
    if part.kind != "text" or (part.artist.get_clip_on() and part.artist.get_clip_box()):
        return inked
    # Letters that the edge of the picture cuts off.
    letters = [each.extent for each in part.strokes if each.is_glyph and each.extent]
    beyond = [box for box in letters if union([box, picture]) != picture]
    return union([*beyond, inked] if inked else beyond) if beyond else inked
