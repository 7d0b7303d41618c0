"""StarVector's SVG-Icons: an icon's picture, to be made an SVG again."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps
from pydantic import Field

import toolchains
from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.grades import Metric
from paircoder.benchmarks.metrics.figures import SCORE, FigureKey, Figures, as_target
from paircoder.benchmarks.metrics.pictures import CLIP, DINO, SSIM
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.verify.verifier import Verifier
from toolchains import Options
from toolchains.rasters import as_png, on_white, open_png

_SIDE = 224
_SIZE = (_SIDE, _SIDE)


class _Row(Row):
    filename: str = Field(alias="Filename")
    svg: str = Field(alias="Svg")


class StarVector(Figures):
    name = "starvector"
    title = "StarVector"
    about = "An SVG icon from its picture"
    origin = Hub("starvector/svg-icons", ("data/test-*.parquet",))
    made = Metric("render", "Render rate", share=True)
    metrics = (made, SCORE, SSIM, CLIP, DINO)
    side = _SIDE
    evidence = "The icon's picture, and each render with its differences from that."
    grading = "Whether the SVG draws, and how like that same picture it is."
    differences = (
        "The Navigator gets PairCoder's score and findings, where the paper gives it SSIM.",
        "resvg draws the SVGs, not CairoSVG. One that is blank or pasted in has not rendered.",
        "The benchmark's own harness measures L2, LPIPS, SSIM with a window of 11, and DINOv2 on "
        "mean token features.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FigureKey]]:
        for row in rows(data, _Row, "test-*.parquet"):
            # An icon that cannot be drawn is a blank target, which fails its own task alone.
            drawn = toolchains.get("svg").run(row.svg, {}, Options(_SIZE)).artifacts.get("png")
            statement = Statement(toolchain="svg", target=as_target(_on_white_square(drawn)))
            yield Problem(row.filename, statement, FigureKey(solution=row.svg), open_book=True)

    def as_measured(self, render: bytes, program: str, verifier: Verifier) -> bytes:
        return _on_white_square(render)


def _on_white_square(png: bytes | None) -> bytes:
    """In its middle, where a square viewport puts a drawing of another shape."""
    picture = open_png(png) if png else Image.new("RGBA", _SIZE)
    return as_png(ImageOps.pad(on_white(picture), _SIZE, color="white"))
