"""Adds a drag to a coordinate, in whatever units and form that is written."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from toolchains.editing.control import Edits, plain, rounded
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import number_in
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.scales import Scale
from toolchains.trace import Element

Scales = tuple[Scale, Scale]


@dataclass(frozen=True)
class Shift:
    default: float
    scale: Scale
    pixels: float

    @property
    def source(self) -> str:
        new = self.scale.moved(self.default, self.pixels)
        return plain(rounded(new, 2 * self.scale.precision(new)))


def fraction_scales(frame: Element) -> Scales:
    left, top, right, bottom = frame.box
    return Scale(0, 1 / max(right - left, 1)), Scale(0, -1 / max(bottom - top, 1))


def point_scales(chart: Chart) -> Scales:
    return Scale(0, chart.points(1)), Scale(0, -chart.points(1))


def moved_pair(pair: Sequence[float], scales: Scales, drag: Sequence[float]) -> str:
    return f"({', '.join(each.source for each in map(Shift, pair, scales, drag))})"


def box_after(element: Element, drag: Sequence[float]) -> list[float]:
    return [side + drag[n % 2] for n, side in enumerate(element.box)]


def is_in(box: Sequence[float], frame: Element) -> bool:
    left, top, right, bottom = frame.box
    return left <= box[0] and top <= box[1] and box[2] <= right and box[3] <= bottom


def shift_keywords(site: CallSite, shifts: Mapping[str, Shift], **more: str) -> Edits:
    """Each keyword is shifted, or else added."""
    edits, added = Edits(), {}
    for name, shift in shifts.items():
        if argument := site.argument(name):
            edits |= shift_argument(site, argument, shift.scale, shift.pixels)
        elif shift.pixels:
            added[name] = shift.source
    added |= more
    return writing.merged(edits, site.add(added)) if added and site.add else edits


def shift_argument(site: CallSite, argument: ast.expr, scale: Scale, pixels: float) -> Edits:
    """A number changes. Anything else gains one term, which later drags change."""
    found = site.follow(argument)
    if not pixels:
        return {}
    if found.number is not None and (found.value is argument or not found.shared):
        return {site.script.span(found.value): Shift(found.number, scale, pixels).source}
    base, term = _split(site, argument, scale.is_log)
    new = Shift(term, scale, pixels).source
    tail = f" * {new}" if scale.is_log else f" - {new[1:]}" if new[0] == "-" else f" + {new}"
    return {site.script.span(argument): base if tail in (" + 0", " * 1") else base + tail}


def _split(site: CallSite, argument: ast.expr, is_product: bool) -> tuple[str, float]:
    """The argument's source without its last constant term, and that term."""
    script, neutral = site.script, float(is_product)
    match argument:
        case ast.BinOp(_, ast.Add() | ast.Sub() | ast.Mult() as op, right) if (
            isinstance(op, ast.Mult) == is_product
            and (size := number_in(right)) is not None
            and script.span(right).end == script.span(argument).end
        ):
            head = script.program[script.span(argument).start : script.span(right).start]
            return head.rstrip()[:-1].rstrip(), -size if isinstance(op, ast.Sub) else size
        case ast.IfExp() | ast.BoolOp() | ast.Compare():
            return f"({script.text(argument)})", neutral
        case ast.BinOp() if is_product:
            return f"({script.text(argument)})", neutral
    return script.text(argument), neutral
