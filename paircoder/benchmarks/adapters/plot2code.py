"""Plot2Code: charts from matplotlib's gallery, each with a description."""

from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.metrics.charts import Charts
from paircoder.benchmarks.metrics.figures import FigureKey, as_target
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, beside, files_in, rows


class _Row(Row):
    file_name: str
    instruction: str
    code: str | None = None


class Plot2Code(Charts):
    name = "plot2code"
    title = "Plot2Code"
    about = "A chart from its picture and a description"
    origin = Hub("TencentARC/Plot2Code", ("data/python_matplotlib/test/*",))
    evidence = "The description, the target, and each render with its differences from the target."
    grading = "Whether the program draws, and how like that same target its picture is."
    differences = (
        *Charts.differences,
        "The benchmark's own text match and GPT-4V rating are not measured.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FigureKey]]:
        # The hub also has sets for Plotly, under the same file name.
        files = files_in(data, "python_matplotlib/test/metadata.jsonl", "metadata.jsonl")
        found = ((file.parent, row) for file in files for row in rows(file, _Row))
        for number, (folder, row) in enumerate(found):
            statement = Statement(
                toolchain="matplotlib",
                prompt=f"Reproduce the target picture.\n\n{row.instruction}",
                target=as_target(beside(folder, row.file_name).content),
            )
            yield Problem(str(number), statement, FigureKey(solution=row.code), open_book=True)
