"""A figure as it will look on its paper, and what the checks find there."""

import statistics
from dataclasses import dataclass

from paircoder.export.files import drawn
from paircoder.figures.checks import check
from paircoder.figures.finding import Finding
from paircoder.figures.style.house import departures
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.paper import Paper
from toolchains.print_layout.sheet import MM_IN_AN_INCH, PREVIEW_PIXELS
from toolchains.rasters import WHITE, is_opaque, on_ground, untrusted_png

CHECKED = (
    "clipped or colliding text, a legend over data, tiny type, low contrast, "
    "dangling arrows, overflowing labels, and colours that merge for colour-blind readers"
)
_LARGEST = (2 * PREVIEW_PIXELS, 16_000)
_WHITE_INK = "The dark grey is not in the files. On white paper, the white parts will not show."


@dataclass(frozen=True)
class Proof:
    paper: Paper
    png: bytes
    size: tuple[int, int]
    """Of `png`. It does not follow the paper's dpi, and so neither do the findings."""
    findings: tuple[Finding, ...] | None
    """None where the toolchain cannot say what it drew, so that nothing was checked."""
    warnings: tuple[str, ...]
    type_pt: float | None
    """What most of its type measures on the paper."""
    ground: str
    """What it is shown and checked on."""

    @property
    def millimetres(self) -> tuple[float, float]:
        return self.paper.sheet.millimetres(self.size[1] / self.size[0])

    @property
    def pixels(self) -> tuple[int, int]:
        """Of the exported PNG, give or take one where the paper has no height."""
        width, height = (round(each / MM_IN_AN_INCH * self.paper.dpi) for each in self.millimetres)
        return width, height

    def at_full_resolution(self, finding: Finding) -> Finding:
        box = tuple(round(each * self.pixels[0] / self.size[0]) for each in finding.box)
        return finding.model_copy(update={"box": box, "render_box": box})

    @property
    def heading(self) -> str:
        if count := len(self.findings or ()) + len(self.warnings):
            return f"{count} to look at"
        return "Not checked" if self.findings is None else "No warnings"

    @property
    def verdict(self) -> str:
        if self.findings is None:
            return "The full checks are for charts and SVG. Look this figure over yourself."
        found = self.findings or self.warnings
        return f"Checked for {CHECKED}." + ("" if found else " None was found.")


def proof(verifier: Verifier, program: str, paper: Paper) -> Proof:
    dpi = paper.sheet.preview_dpi
    result = drawn(verifier, program, "png", paper.model_copy(update={"dpi": dpi}), trace=True)
    png = result.artifacts["png"]
    if not (render := untrusted_png(png, _LARGEST)):
        raise InputError("The figure is too tall for its width, or unreadable. Give it a height.")
    findings = (
        check(on_ground(render, verifier.ground), result.trace, paper) if result.trace else None
    )
    if result.trace and (style := verifier.brief.style):
        findings = (*(findings or ()), *departures(render, result.trace, style, in_print=True))
    warnings = tuple(each.message for each in result.diagnostics)
    warnings += () if verifier.ground == WHITE or is_opaque(render) else (_WHITE_INK,)
    elements = result.trace.elements if result.trace else ()
    sizes = [each.font_size * 72 / dpi for each in elements if each.font_size]
    type_pt = round(statistics.median_low(sizes), 1) if sizes else None
    return Proof(paper, png, render.size, findings, warnings, type_pt, verifier.ground)
