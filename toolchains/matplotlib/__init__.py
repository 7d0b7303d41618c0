"""Charts: a Python script that draws with matplotlib."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from toolchains import interpreters, notebooks
from toolchains.base import Files, Options, Result, Size, Toolchain, warning
from toolchains.chart import Chart
from toolchains.editing.base import Subject
from toolchains.editing.control import Offer
from toolchains.guessing import python_import
from toolchains.installing import Packaged
from toolchains.interpreters import Interpreter, Support
from toolchains.palette import FigureColour, colours_in
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.sandbox import Needs, Worker, deferred
from toolchains.script import with_program
from toolchains.style import Draw, Style
from toolchains.text import quoted
from toolchains.trace import Trace
from toolchains.variants import run_variants

if TYPE_CHECKING:
    from toolchains.editing.parameters import IsFree, SearchSpace
    from toolchains.matplotlib.own_python import OwnPython

# pandas draws with matplotlib, which the script then has no need to name.
_PANDAS_PLOT = r"\A(?=(?s:.*)\bpandas\b)(?s:.*)^[^#\n]*\.(plot(ting)?[.( ]|(hist|boxplot)\()"
_FOR_USETEX = (Path("/etc/texmf"), Path("/var/lib/texmf"))
_WITH_SEABORN = Worker("toolchains.matplotlib.with_seaborn", Needs(readable=_FOR_USETEX))
_SKIPPED = "{} is skipped: shell commands and magics do not run here."
_MOST_SKIPPED = 3


class Matplotlib(Packaged):
    name = "matplotlib"
    title = "Chart (matplotlib)"
    suffix = ".py"
    other_suffixes = (notebooks.SUFFIX,)
    sign = python_import("matplotlib", "pylab", "seaborn") + f"|{_PANDAS_PLOT}"
    language = "python"
    worker = Worker("toolchains.matplotlib.figures", Needs(readable=_FOR_USETEX))
    _for_seaborn = worker
    formats: tuple[str, ...] = ("png", "svg", "pdf", "eps")
    takes_data = True
    traces = True
    subject: Subject = "chart"
    print_formats: tuple[str, ...] = ("pdf", "svg", "eps", "png")
    sets_type = True
    sample = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\n"
    guidance = (
        f"Write a Python script for matplotlib {version('matplotlib')} that draws one figure and "
        "ends with plt.show(). You have numpy, pandas, scipy and seaborn, but no LaTeX, network "
        "or target file. Keep data and colours in plainly named variables."
    )
    rubric = (
        "Check in this order: chart type and panels; data values; every title, label, tick and "
        "legend entry, letter by letter; colours, markers and line styles; axis ranges; clipped "
        "or overlapping text. A slightly different font or margin is no fault."
    )

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        files = with_program(notebooks.as_python(program), inputs)
        is_notebook = notebooks.is_notebook(program)
        if options.python:
            result = _own(interpreters.at(options.python)).run(files, is_notebook, options)
        else:
            work = deferred("toolchains.matplotlib.figures:draw", options, is_notebook)
            result = self._worker_for(program).run(work, files, options)
        skipped = islice(notebooks.skipped_lines(program), _MOST_SKIPPED)
        return result.adding(*(warning(_SKIPPED.format(quoted(it)), at) for at, it in skipped))

    def run_many(
        self, programs: Sequence[str], inputs: Files, options: Options
    ) -> list[bytes | None]:
        draw = deferred("toolchains.matplotlib.figures:draw_variant")
        own = _own(interpreters.at(options.python)) if options.python else None
        worker = own.worker if own else self._worker_for("".join(programs[:1]))
        return run_variants(worker, draw, programs, inputs, options, share_process=False)

    def support(self, python: Interpreter) -> Support:
        return _own(python).support

    def controls(self, program: str, trace: Trace | None, element: int | None) -> Offer:
        from toolchains.matplotlib.controls import offer

        return offer(program, trace, element) if trace and trace.elements else Offer()

    def parameters(self, program: str, size: Size, is_free: "IsFree") -> "SearchSpace":
        from toolchains.matplotlib.parameters import parameters_of

        return parameters_of(program, size, is_free)

    def colours(self, program: str, trace: Trace) -> list[FigureColour]:
        return colours_in(trace)

    def recoloured(
        self, program: str, trace: Trace, changes: Mapping[str, str], draw: Draw | None = None
    ) -> str:
        from toolchains.matplotlib.styling.colours import recoloured

        return recoloured(program, trace, changes, draw) if changes else program

    def styled(self, program: str, trace: Trace, style: Style) -> str:
        from toolchains.matplotlib.styling.script import styled

        return styled(program, trace, style)

    def style_guidance(self, style: Style) -> str:
        from toolchains.matplotlib.styling.script import guidance

        return guidance(style)

    def size_hint(self, size: Size) -> str:
        inches = max(*size, 400) / 100
        width, height = (side * (inches if inches <= 12 else 8) / max(size) for side in size)
        return f"figsize=({width:.3g}, {height:.3g})"

    def rebuild(self, chart: Chart, options: Options) -> Result:
        work = deferred("toolchains.matplotlib.rebuilding:rebuild", chart)
        return self.worker.run_trusted(work, {}, options)

    def sources(
        self, program: str, data_files: Files, paper: Paper, figure: int | None
    ) -> ZipSources:
        from toolchains.matplotlib.sources import sources

        return sources(program, data_files, paper, figure)

    def _worker_for(self, program: str) -> Worker:
        """seaborn takes a second to import, so from a script's second run on it is warm too."""
        if "seaborn" not in program:
            return self.worker
        worker, self._for_seaborn = self._for_seaborn, _WITH_SEABORN
        return worker


def _own(python: Interpreter) -> "OwnPython":
    from toolchains.matplotlib.own_python import tried

    return tried(python, *_FOR_USETEX)


TOOLCHAIN: Toolchain = Matplotlib()
