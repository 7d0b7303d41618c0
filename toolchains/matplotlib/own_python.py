"""Charts that are drawn by a user's own Python, with their packages and their matplotlib.

Where that Python can run our worker, it does, and all works as usual. Where it cannot, a worker of
ours starts it as a child, which only draws.
"""

import functools
import json
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from toolchains.base import FigureChoice, Files, Options, Result
from toolchains.errors import SetupError
from toolchains.interpreters import Interpreter, Support
from toolchains.matplotlib.choices import BLANK, no_such_figure, which_figure
from toolchains.paper import paper_for
from toolchains.python import external
from toolchains.sandbox import Needs, Worker, deferred
from toolchains.script import PROGRAM, script_path, with_program

_PLAIN = Path(__file__).with_name("plain_run.py")
_SAMPLE = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2], label='a')\nplt.legend()\n"


@dataclass(frozen=True)
class OwnPython:
    python: Interpreter
    worker: Worker
    traces: bool
    """Its worker is the usual one, which it runs itself."""
    prints: bool

    @property
    def versions(self) -> str:
        return f"Python {self.python.version} and matplotlib {self.python.matplotlib}"

    @property
    def support(self) -> Support:
        note = f"It runs with your own {self.versions}."
        if not self.traces:
            note += (
                " Pointing, controls, checks, Fit and export at a print size are unavailable. "
                "The first four need Python 3.11, matplotlib 3.6 and pydantic 2.12, "
                "or later versions, in that environment."
            )
        elif not self.prints:
            note += " Export at a print size is unavailable: it needs matplotlib 3.11."
        return Support(self.traces, note)

    def run(self, files: Files, is_notebook: bool, options: Options) -> Result:
        if options.paper and not self.prints:
            raise SetupError(
                f"Export at a print size is unavailable with {self.versions}. "
                "Update matplotlib there, or run the program with PairCoder's Python."
            )
        work = deferred("toolchains.matplotlib.figures:draw", options, is_notebook)
        if not (self.traces and (self.prints or options.format == "png")):
            work = functools.partial(_draw_plainly, self.python, options, is_notebook)
        fact = f"It runs with the user's own {self.versions}."
        return self.worker.run(work, files, options).adding(facts=[fact])


@functools.lru_cache(maxsize=4)
def tried(python: Interpreter, *readable: Path) -> OwnPython:
    """What works is found by trying it, since the tracer relies on much of matplotlib's inside."""
    if not python.matplotlib:
        raise SetupError(
            f"{python.path} has no matplotlib. Install it: {python.path} -m pip install matplotlib"
        )

    def with_readable(needs: Needs) -> Needs:
        return replace(needs, readable=needs.readable + readable)

    def sample(options: Options) -> Result:
        work = deferred("toolchains.matplotlib.figures:draw", options)
        try:
            return worker.run_trusted(work, with_program(_SAMPLE, {}), options)
        except SetupError as error:
            return Result.failure(str(error))

    worker = Worker("toolchains.matplotlib.figures", with_readable(python.needs_as_worker))
    if sample(Options(size=(320, 240), trace=True)).trace:
        printed = sample(Options(format="pdf", paper=paper_for("column", None, None)))
        return OwnPython(python, worker, traces=True, prints=bool(printed.artifacts))
    return OwnPython(python, Worker(__name__, with_readable(python.needs)), False, False)


def _draw_plainly(python: Interpreter, options: Options, is_notebook: bool) -> Result:
    """Inside a worker. `plain_run.py` leaves its pictures and their list in a folder."""
    out = Path(os.environ["TMPDIR"], ".figures")
    out.mkdir()
    job = {"program": PROGRAM, "script": script_path(), "out": str(out), "notebook": is_notebook}
    asked = {name: getattr(options, name) for name in ("format", "size", "dpi", "figure")}
    ended = external.run([python.path, str(_PLAIN), json.dumps(job | asked)], python.user_site)
    sys.stderr.write(ended.stderr)
    if (failure := external.outcome(ended)).errors:
        return failure
    try:
        listed = json.loads((out / "figures.json").read_text("utf-8"))
        choices = [
            FigureChoice(**each, thumbnail=(out / f"{number}.png").read_bytes())
            for number, each in enumerate(listed["figures"], 1)
        ]
        if not (number := listed["chosen"]):
            return Result.failure(
                no_such_figure(options.figure, len(choices)) if choices else BLANK
            )
        content = (out / "chosen").read_bytes()
    except (OSError, ValueError, LookupError, TypeError):
        return Result.failure("The program ended its process before its work could be collected.")
    return which_figure(Result(artifacts={options.format: content}), choices, number, options)
