"""The evidence of a render against the picture that it is to match."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PIL import Image

from paircoder.figures import closeups, style
from paircoder.figures.box import Box
from paircoder.figures.compare import compare
from paircoder.figures.finding import Finding, score_of
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import encode_preview, store_preview
from paircoder.verify.offers import OfferedChange, Redrawable, foreseen, tried
from toolchains.chart import Chart


def match(
    wanted: Image.Image,
    shrunk_by: float,
    described: Chart | None,
    render: Image.Image,
    preview: Blob,
    draft: Redrawable,
    blobs: Blobs,
) -> dict[str, Any]:
    """Fields of `Evidence`. Both pictures are opaque, and `preview` is the render's."""
    found = compare(wanted, render, draft.trace, described)
    likeness = round(found.likeness, 4)

    def trial(program: str, offers: Sequence[OfferedChange]) -> list[bool] | None:
        if not (found.trial and (drawn := draft.drawn(program))):
            return None
        return found.trial(*drawn, offers[0].finding.kind, [each.wanted for each in offers])

    def sheet() -> bytes:
        return encode_preview(closeups.sheet(wanted, render, found.findings))

    with ThreadPoolExecutor(1) as aside:
        encoding = aside.submit(sheet) if found.findings else None
        findings = found.findings
        findings = tried(findings, draft, trial) if found.trial else foreseen(findings, draft)
        return {
            "score": score_of(likeness, found.findings),
            "likeness": likeness,
            "ssim": round(found.ssim, 4),
            "aligned": preview if found.aligned is render else store_preview(blobs, found.aligned),
            "difference": store_preview(blobs, found.difference),
            "findings": tuple(_in_original(each, shrunk_by) for each in findings),
            "closeups": blobs.put(encoding.result()) if encoding else None,
        }


def match_style(
    reference: Image.Image, shrunk_by: float, render: Image.Image, draft: Redrawable
) -> dict[str, Any]:
    """The same, against a picture whose values and labels are not the chart's own."""
    likeness, findings = style.judge(reference, render, draft.trace, shrunk_by)

    def trial(program: str, offers: Sequence[OfferedChange]) -> list[bool] | None:
        if not (drawn := draft.drawn(program)):
            return None
        closer, left = style.judge(reference, *drawn, shrunk_by)
        is_mended = not {each.wanted for each in offers} & {each.wanted for each in left}
        return [True] * len(offers) if closer > likeness and is_mended else None

    findings = tried(findings, draft, trial)
    return {"score": score_of(likeness, findings), "likeness": likeness, "findings": findings}


def _in_original(finding: Finding, shrunk_by: float) -> Finding:
    return finding.model_copy(update={"box": Box(*finding.box).moved(shrunk_by).rounded()})
