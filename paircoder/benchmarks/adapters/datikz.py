"""DaTikZ: scientific figures, to be drawn from their captions alone."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.grades import Grading, Metric
from paircoder.benchmarks.metrics.figures import SCORE, FigureKey, Figures, ImageCell
from paircoder.benchmarks.metrics.pictures import CLIP, DINO, SSIM
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.verify.verifier import Verifier
from toolchains.base import Files, Options, Result, warning
from toolchains.tikz import Tikz


class _AsCompiled(Tikz):
    """A session fails a figure that lost a label or a plot. The paper counts it as compiled."""

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        result = super().run(program, inputs, options)
        notes = tuple(warning(each.message, each.line) for each in result.diagnostics)
        return result.model_copy(update={"diagnostics": notes}) if result.artifacts else result


class _Row(Row):
    caption: str
    code: str
    image: ImageCell


class DaTikZ(Figures):
    name = "datikz"
    title = "DaTikZ"
    about = "A TikZ figure from its caption"
    origin = Hub("nllg/datikz-v3", ("data/test-*.parquet",))
    made = Metric("compile", "Compile rate", share=True)
    metrics = (made, SCORE, SSIM, CLIP, DINO)
    side = 224
    seconds = 40
    evidence = "The caption, pdflatex's errors, and each render."
    grading = "Whether the document compiles, and how like the hidden figure its picture is."
    differences = (
        "The caption is not cut short, and the Navigator sees the render as well as the errors.",
        "PDFium draws the fullest page at the target's size, and a sheet of paper is cropped to "
        "its content. The paper has Ghostscript draw page 1 at 120 dpi.",
        "A bare picture is given a preamble.",
        "A figure has compiled if it is not blank. The paper asks for a PNG of 1000 bytes.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FigureKey]]:
        for number, row in enumerate(rows(data, _Row, "test-*.parquet")):
            prompt = f"Draw the figure that has this caption.\n\n{row.caption}"
            key = FigureKey(solution=row.code, picture=row.image.bytes)
            yield Problem(str(number), Statement(toolchain="tikz", prompt=prompt), key)

    def _verifier(self, problem: Problem[FigureKey], grading: Grading) -> Verifier:
        return replace(super()._verifier(problem, grading), toolchain=_AsCompiled())
