"""The changes that findings offer. One that would not help is not offered."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains import InputError, Result, Toolchain
from toolchains.boxes import area
from toolchains.editing.control import Control
from toolchains.editing.handle import Handle
from toolchains.editing.spans import Span, rewrite
from toolchains.grouping import clustered
from toolchains.naming import Name
from toolchains.rasters import on_white, untrusted_png
from toolchains.trace import Element, Trace

_OUTLINES = ("stroke", "outline-colour", "marker-edge")


@dataclass(frozen=True)
class Redrawable:
    program: str
    toolchain: Toolchain
    trace: Trace | None
    draw: Callable[[str], Result]
    """Runs this program or another, with a trace."""

    def drawn(self, program: str) -> tuple[Image.Image, Trace] | None:
        result = self.draw(program)
        if result.errors or not result.trace:
            return None
        size = result.trace.owner_map.shape[1], result.trace.owner_map.shape[0]
        picture = untrusted_png(result.artifacts.get("png"), size)
        return (on_white(picture), result.trace) if picture and picture.size == size else None


@dataclass(frozen=True, eq=False)
class OfferedChange:
    finding: Finding
    wanted: str
    edits: dict[Span, str]
    element: Element
    control: Control

    def helps(self, elements: Sequence[Element]) -> bool:
        """Whether most of what it would change is what the finding is about."""
        own, control = self.element, self.control
        if self.finding.kind == "colour":
            is_for_set = control.key != "colour-of-this-bar"
            alike = (
                e for e in elements if control.value in (e.fill, e.stroke) and e.role == own.role
            )
            touched = [e for e in alike if control.shared or (is_for_set and e.call == own.call)]
        else:
            alike = (e for e in elements if e.text == control.value and e.role != own.role)
            touched = list(alike) * control.shared
        about = Box(*self.finding.render_box or own.box).grown(4)
        others = [e for e in touched if e.kind == own.kind and e is not own]
        spoilt = sum(not about.holds(Box(*each.box).centre) for each in others)
        return 2 * spoilt <= len(others)

    def clashes(self, other: "OfferedChange") -> bool:
        """Then one render could not hold both, or could not tell them apart."""
        if self.finding.kind != other.finding.kind or self.wanted == other.wanted:
            return True
        spans = product(self.edits, other.edits)
        return any(one.start <= two.end and two.start <= one.end for one, two in spans)


Trial = Callable[[str, Sequence[OfferedChange]], Sequence[bool] | None]
"""Draws a program with these changes, and says which helped. None if it cannot tell which."""


def tried(findings: Sequence[Finding], draft: Redrawable, trial: Trial) -> tuple[Finding, ...]:
    """With `wanted` only where setting it helps. Most rounds need one render for it, or none."""

    def helpful(group: list[OfferedChange]) -> list[OfferedChange]:
        edits = {span: text for each in group for span, text in each.edits.items()}
        if (verdicts := trial(rewrite(draft.program, edits), group)) is not None:
            return [each for each, helps in zip(group, verdicts, strict=True) if helps]
        return [each for each in group if len(group) > 1 and helpful([each])]

    offers = list(_offers(findings, draft))
    groups = clustered(offers, lambda offer, group: not any(map(offer.clashes, group)))
    with ThreadPoolExecutor(2) as pool:
        kept = [each.finding for group in pool.map(helpful, groups) for each in group]
    refuted = {each.finding: each.element for each in offers if each.finding not in kept}
    return tuple(each if each in kept else _withdrawn(each, refuted.get(each)) for each in findings)


def foreseen(findings: Sequence[Finding], draft: Redrawable) -> tuple[Finding, ...]:
    """The same for a chart, with no render: its trace shows what else a change would touch."""
    elements = draft.trace.elements if draft.trace else ()
    kept = [each.finding for each in _offers(findings, draft) if each.helps(elements)]
    return tuple(each if each in kept else _withdrawn(each, None) for each in findings)


def control_for(finding: Finding, handle: Handle) -> str | None:
    """The key of the control that `finding.wanted` goes into. The handle is of its element."""
    if finding.wanted is None or not (element := handle.element):
        return None
    if finding.index is not None:
        return _number_for(finding, handle)
    if finding.kind != "colour":
        key = "legend-title" if element.role == "legend title" else "text"
        return next((each.key for each in handle.controls if each.key == key), None)
    shown = finding.present, element.fill, element.stroke
    fitting = [each for each in handle.controls if each.kind == "colour" and each.value in shown]
    # The finding's box tells one bar from all the bars of its call.
    is_one = bool(finding.render_box and area(finding.render_box) <= 1.5 * area(element.box))

    def fitness(control: Control) -> tuple[bool, ...]:
        is_for_one = control.key == "colour-of-this-bar"
        return control.value == finding.present, control.key not in _OUTLINES, is_for_one == is_one

    return max(fitting, key=fitness).key if fitting else None


def _number_for(finding: Finding, handle: Handle) -> str | None:
    """A literal that a program goes on to compute with is not the value that is drawn."""
    if finding.issue == "limits":
        key = f"{finding.axis}-axis-{'to' if finding.index else 'from'}"
        return key if handle.control(key) else None
    controls = map(handle.control, (f"value-{(finding.index or 0) + 1}", "value"))
    present = float(finding.present or "nan")
    return next((e.key for e in controls if e and math.isclose(float(e.value), present)), None)


def _offers(findings: Sequence[Finding], draft: Redrawable) -> Iterator[OfferedChange]:
    elements = draft.trace.elements if draft.trace else ()
    indices = {each.name: index for index, each in enumerate(elements)}
    for finding in findings:
        if finding.wanted is None or finding.element not in indices:
            continue
        index = indices[finding.element]
        handle = Handle(draft.program, draft.toolchain, draft.trace, index)
        if not (control := handle.control(control_for(finding, handle) or "")):
            continue
        try:
            edits = handle.edits(control.key, finding.wanted)
        except InputError:
            continue
        if edits:
            yield OfferedChange(finding, finding.wanted, dict(edits), elements[index], control)


def _withdrawn(finding: Finding, refuted_for: Element | None) -> Finding:
    """A colour that did not help is not quoted either, or a Driver would use it."""
    text = finding.text
    if refuted_for and finding.kind == "colour":
        text = Facts(Issue.OTHER_COLOUR).sentence(Name.of(refuted_for))
    return finding.model_copy(update={"wanted": None, "text": text})
