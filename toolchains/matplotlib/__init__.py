"""Charts: a Python script that draws with matplotlib."""

from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from toolchains.base import Files, Options, Result, Size, Toolchain
from toolchains.chart import Chart
from toolchains.editing.base import Subject
from toolchains.editing.control import Offer
from toolchains.guessing import python_import
from toolchains.installing import Packaged
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.sandbox import Needs, Worker, deferred
from toolchains.script import with_program
from toolchains.trace import Trace
from toolchains.variants import run_variants

if TYPE_CHECKING:
    from toolchains.editing.parameters import IsFree, SearchSpace

# pandas draws with matplotlib, which the script then has no need to name.
_PANDAS_PLOT = r"\A(?=(?s:.*)\bpandas\b)(?s:.*)^[^#\n]*\.(plot(ting)?[.( ]|(hist|boxplot)\()"
_FOR_USETEX = (Path("/etc/texmf"), Path("/var/lib/texmf"))


class Matplotlib(Packaged):
    name = "matplotlib"
    title = "Chart (matplotlib)"
    suffix = ".py"
    sign = python_import("matplotlib", "pylab", "seaborn") + f"|{_PANDAS_PLOT}"
    language = "python"
    worker = Worker("toolchains.matplotlib.figures", Needs(readable=_FOR_USETEX))
    formats: tuple[str, ...] = ("png", "svg", "pdf", "eps")
    takes_data = True
    traces = True
    subject: Subject = "chart"
    print_formats: tuple[str, ...] = ("pdf", "svg", "eps", "png")
    sets_type = True
    sample = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\n"
    guidance = (
        f"Write a Python script for matplotlib {version('matplotlib')} that draws one figure and "
        "ends with plt.show(). You have numpy, pandas and scipy, but no seaborn, LaTeX, network "
        "or target file. Keep data and colours in plainly named variables."
    )
    rubric = (
        "Check in this order: chart type and panels; data values; every title, label, tick and "
        "legend entry, letter by letter; colours, markers and line styles; axis ranges; clipped "
        "or overlapping text. A slightly different font or margin is no fault."
    )

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        work = deferred("toolchains.matplotlib.figures:draw", options)
        return self.worker.run(work, with_program(program, inputs), options)

    def run_many(
        self, programs: Sequence[str], inputs: Files, options: Options
    ) -> list[bytes | None]:
        draw = deferred("toolchains.matplotlib.figures:draw_variant")
        return run_variants(self.worker, draw, programs, inputs, options, share_process=False)

    def controls(self, program: str, trace: Trace | None, element: int | None) -> Offer:
        from toolchains.matplotlib.controls import offer

        return offer(program, trace, element) if trace and trace.elements else Offer()

    def parameters(self, program: str, size: Size, is_free: "IsFree") -> "SearchSpace":
        from toolchains.matplotlib.parameters import parameters_of

        return parameters_of(program, size, is_free)

    def size_hint(self, size: Size) -> str:
        inches = max(*size, 400) / 100
        width, height = (side * (inches if inches <= 12 else 8) / max(size) for side in size)
        return f"figsize=({width:.3g}, {height:.3g})"

    def rebuild(self, chart: Chart, options: Options) -> Result:
        work = deferred("toolchains.matplotlib.rebuilding:rebuild", chart)
        return self.worker.run_trusted(work, {}, options)

    def sources(self, program: str, data_files: Collection[str], paper: Paper) -> ZipSources:
        from toolchains.matplotlib.sources import sources

        return sources(program, data_files, paper)


TOOLCHAIN: Toolchain = Matplotlib()
