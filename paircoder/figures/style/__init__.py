"""Judges a chart's style against a reference whose values and labels are not its own."""

import math

from PIL import Image

from paircoder.figures.finding import Finding
from paircoder.figures.style.differences import ChartStyle, differences
from toolchains.naming import Name
from toolchains.trace import Trace


def judge(
    reference: Image.Image, render: Image.Image, trace: Trace | None, shrunk_by: float
) -> tuple[float, tuple[Finding, ...]]:
    """A likeness from 0 to 1, and findings, the worst first. Both pictures are opaque."""
    theirs, ours = ChartStyle(reference), ChartStyle(render, trace)
    found = sorted(differences(theirs, ours), key=lambda each: -each.loss)
    findings = tuple(
        Finding(
            kind=each.facts.issue.kind,
            text=each.facts.sentence(Name.of(each.element) if each.element else Name("a mark")),
            box=each.boxes[0].moved(theirs.scale * shrunk_by).rounded(),
            render_box=each.boxes[1].moved(ours.scale).rounded(),
            line=each.element.line if each.element else None,
            element=each.element.name if each.element else None,
            wanted=(each.facts.wanted or None) if each.facts.issue.kind == "colour" else None,
            weight=round(each.loss, 3),
            **each.facts.stored,
        )
        for each in found
    )
    return round(math.prod((1 - each.loss for each in found), start=1.0), 4), findings
