"""Adds a drag to a coordinate, in whatever units and form that is written."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from toolchains.editing.control import Edits, plain, rounded
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import number_in
from toolchains.matplotlib.controls.call_site import Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.scales import Ruler
from toolchains.trace import Element

Rulers = tuple[Ruler, Ruler]


@dataclass(frozen=True)
class Nudge:
    default: float
    ruler: Ruler
    pixels: float

    @property
    def source(self) -> str:
        new = self.ruler.moved(self.default, self.pixels)
        return plain(rounded(new, 2 * self.ruler.grain(new)))


def shares_of(frame: Element) -> Rulers:
    left, top, right, bottom = frame.box
    return Ruler(0, 1 / max(right - left, 1)), Ruler(0, -1 / max(bottom - top, 1))


def in_points(figure: Figure) -> Rulers:
    return Ruler(0, figure.points(1)), Ruler(0, -figure.points(1))


def dropped(element: Element, drag: Sequence[float]) -> list[float]:
    """Its box after a drag."""
    return [side + drag[n % 2] for n, side in enumerate(element.box)]


def is_in(box: Sequence[float], frame: Element) -> bool:
    left, top, right, bottom = frame.box
    return left <= box[0] and top <= box[1] and box[2] <= right and box[3] <= bottom


def nudged(site: Site, nudges: Mapping[str, Nudge], **more: str) -> Edits:
    """Each keyword is shifted, or else added."""
    edits, added = Edits(), {}
    for name, nudge in nudges.items():
        if argument := site.argument(name):
            edits |= shifted(site, argument, nudge.ruler, nudge.pixels)
        elif nudge.pixels:
            added[name] = nudge.source
    added |= more
    return writing.merged(edits, site.home(added)) if added and site.home else edits


def shifted(site: Site, argument: ast.expr, ruler: Ruler, pixels: float) -> Edits:
    """A number changes. Anything else gains one term, which later drags change."""
    found = site.follow(argument)
    if not pixels:
        return {}
    if found.number is not None and (found.value is argument or not found.shared):
        return {site.script.span(found.value): Nudge(found.number, ruler, pixels).source}
    base, term = _split(site, argument, ruler.is_log)
    new = Nudge(term, ruler, pixels).source
    tail = f" * {new}" if ruler.is_log else f" - {new[1:]}" if new[0] == "-" else f" + {new}"
    return {site.script.span(argument): base if tail in (" + 0", " * 1") else base + tail}


def _split(site: Site, argument: ast.expr, is_product: bool) -> tuple[str, float]:
    """Its source short of a last constant term, and that term."""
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
