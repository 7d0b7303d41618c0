"""PandasPlotBench: a table, and what to plot of it."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Base64Bytes, Field

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.metrics.charts import Charts
from paircoder.benchmarks.metrics.figures import FigureKey, as_target
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, rows
from paircoder.inputs.files import File
from paircoder.tables import read_table
from toolchains import InputError


class _Row(Row):
    id: str
    data_csv: str
    task__plot_description: str
    task__plot_style: str
    plots_gt: list[Base64Bytes] = Field(min_length=1)
    code_data: str | None = None
    code_plot: str | None = None


class PandasPlotBench(Charts):
    name = "pandasplotbench"
    title = "PandasPlotBench"
    about = "A chart from a table, a description and its picture"
    origin = Hub("JetBrains-Research/PandasPlotBench", ("data/test-*.parquet",))
    evidence = (
        "The description, the table's first rows, the target, and each render with its "
        "differences from the target."
    )
    grading = "Whether the program draws, and how like that same target its picture is."
    differences = (
        *Charts.differences,
        "The program reads the table itself, where the paper preloads df. The prompt has its "
        "first 6 lines, not 12.",
        "A chart that does not depend on data.csv fails its round, but is graded as having run.",
        "The benchmark's own harness shows the model no target, and has GPT-4o score the chart.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[FigureKey]]:
        for row in rows(data, _Row, "test-*.parquet"):
            table = _table(row.data_csv.encode(errors="replace"))
            loading = f'Begin by loading the DataFrame: `df = pd.read_csv("{table.name}")`.'
            statement = Statement(
                toolchain="matplotlib",
                prompt="\n\n".join([row.task__plot_description, row.task__plot_style, loading]),
                target=as_target(row.plots_gt[0]),
                data=table,
            )
            solution = None
            if row.code_data and row.code_plot:
                solution = f"{row.code_data}\n{row.code_plot}".replace("data.csv", table.name)
            yield Problem(row.id, statement, FigureKey(solution=solution), open_book=True)


def _table(csv: bytes) -> File:
    """A session tidies a .csv, or refuses it. The target was drawn from these very bytes."""
    try:
        untouched = read_table("data.csv", csv).csv == csv
    except InputError:
        untouched = False
    return File("data.csv" if untouched else "data.txt", csv)
