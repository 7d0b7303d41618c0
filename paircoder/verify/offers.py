"""Tries the changes that findings offer. One that does not help is not offered."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

from paircoder.figures.finding import Finding
from paircoder.figures.findings.fault import says
from toolchains import InputError, Result, Toolchain
from toolchains.editing.handle import Handle
from toolchains.editing.spans import Span, rewrite
from toolchains.layout import Layout
from toolchains.trace import Trace


@dataclass(frozen=True)
class Draft:
    program: str
    toolchain: Toolchain
    trace: Trace | None
    draw: Callable[[str, Layout | None], Result]
    """Runs this program or another, with a trace."""


@dataclass(frozen=True, eq=False)
class Offer:
    finding: Finding
    wanted: str
    edits: dict[Span, str]

    def clashes(self, other: "Offer") -> bool:
        """Then one render could not hold both, or could not tell them apart."""
        if self.finding.kind != other.finding.kind or self.wanted == other.wanted:
            return True
        spans = product(self.edits, other.edits)
        return any(one.start <= two.end and two.start <= one.end for one, two in spans)


Trial = Callable[[str, Sequence[Offer]], Sequence[bool] | None]
"""Draws a program with these changes, and says which helped. None if it cannot tell which."""


def tried(findings: Sequence[Finding], draft: Draft, trial: Trial) -> tuple[Finding, ...]:
    """With `wanted` only where setting it helps. Most rounds need one render for it, or none."""

    def helpful(group: list[Offer]) -> list[Offer]:
        edits = {span: text for each in group for span, text in each.edits.items()}
        if (verdicts := trial(rewrite(draft.program, edits), group)) is not None:
            return [each for each, helps in zip(group, verdicts, strict=True) if helps]
        return [each for each in group if len(group) > 1 and helpful([each])]

    offers = list(_offers(findings, draft))
    with ThreadPoolExecutor(2) as pool:
        kept = [each.finding for group in pool.map(helpful, _groups(offers)) for each in group]
    refuted = [each.finding for each in offers if each.finding not in kept]
    return tuple(each if each in kept else _withdrawn(each, each in refuted) for each in findings)


def _offers(findings: Sequence[Finding], draft: Draft) -> Iterator[Offer]:
    elements = draft.trace.elements if draft.trace else ()
    indices = {each.name: index for index, each in enumerate(elements)}
    for finding in findings:
        if finding.wanted is None or finding.element not in indices:
            continue
        handle = Handle(draft.program, draft.toolchain, draft.trace, indices[finding.element])
        try:
            edits = handle.edits(handle.key_for(finding) or "", finding.wanted)
        except InputError:
            continue
        if edits:
            yield Offer(finding, finding.wanted, dict(edits))


def _groups(offers: list[Offer]) -> list[list[Offer]]:
    groups: list[list[Offer]] = []
    for offer in offers:
        group = next((each for each in groups if not any(map(offer.clashes, each))), None)
        group.append(offer) if group else groups.append([offer])
    return groups


def _withdrawn(finding: Finding, is_refuted: bool) -> Finding:
    """A colour that did not help is not quoted either, or a Driver would use it."""
    text = finding.text
    if is_refuted and finding.kind == "colour":
        text = f"{says(finding.element or '', 'differs')} from the target in colour"
    return finding.model_copy(update={"wanted": None, "text": text})
