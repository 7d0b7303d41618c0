"""ChartMimic: charts from papers, to be copied, or drawn again with other data."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.metrics.charts import Charts
from paircoder.benchmarks.metrics.figures import FigureKey, ImageCell, as_target
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows


class _Row(Row):
    task: str = Field(alias="Task")
    example: str = Field(alias="ExampleID")
    instruction: str = Field(alias="Instruction")
    shown: ImageCell = Field(alias="InputFigurePreview")
    wanted: ImageCell = Field(alias="GroundTruthFigurePreview")
    code: str | None = Field(None, alias="GroundTruthFigureCode")


class ChartMimic(Charts):
    name = "chartmimic"
    title = "ChartMimic"
    about = "A chart from its picture, with the same data or with other data"
    origin = Hub("ChartMimic/ChartMimic", ("preview/test-0000[01]-of-00010.parquet",))
    evidence = "The instruction, the input figure, and each render with its differences from that."
    grading = "Whether the program draws, and how like the ground-truth figure its picture is."
    differences = (
        *Charts.differences,
        "Where the ground truth is not the input figure, only grading sees it. The paper gives "
        "the Navigator the SSIM to it.",
        "The benchmark's own matching of text, layout, chart type and colour is not measured.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FigureKey]]:
        for row in rows(data, _Row, "preview/test-*.parquet", "test-*.parquet"):
            copied = row.shown == row.wanted
            statement = Statement(
                toolchain="matplotlib",
                prompt=row.instruction,
                target=as_target(row.shown.bytes),
                only_look=not copied,
            )
            key = FigureKey(solution=row.code, picture=None if copied else row.wanted.bytes)
            yield Problem(f"{row.task}/{row.example}", statement, key, row.task, open_book=copied)
