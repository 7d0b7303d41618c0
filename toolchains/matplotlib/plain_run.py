"""A user's own Python runs this file, in the sandbox, to draw a chart with no code but this.

It is written for Python 3.8, and needs only matplotlib. Its one argument is the job, as JSON.
"""

from __future__ import annotations

import json
import random
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

if __name__ == "__main__":
    # Our packages are given without their `__init__`, which imports what this Python may lack.
    del sys.path[0]
    for name, depth in (("toolchains", 1), ("toolchains.matplotlib", 0)):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(Path(__file__).parents[depth])]

from toolchains.matplotlib import surroundings
from toolchains.matplotlib.export.capture import FigureCapture, fitting_dpi, saved, thumbnail


class _Shot(NamedTuple):
    content: bytes
    thumbnail: bytes


class _Capture(FigureCapture[_Shot]):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job["figure"])
        self._job = job

    def take(self, figure: Figure, save_args: dict[str, Any]) -> _Shot:
        dpi = fitting_dpi(figure, save_args, self._job["size"], self._job["dpi"])
        content = saved(figure, self._job["format"], {**save_args, "dpi": dpi})
        return _Shot(content, thumbnail(content) if self._job["format"] == "png" else b"")

    def glance(self, figure: Figure, save_args: dict[str, Any]) -> _Shot:
        png = saved(figure, "png", {**save_args, "dpi": fitting_dpi(figure, save_args, None, 100)})
        return _Shot(png, thumbnail(png))

    def copy(self, shot: _Shot, path: Path) -> None:
        path.write_bytes(shot.content)


def main(job: dict[str, Any]) -> None:
    capture, script, out = _Capture(job), Path(job["script"]), Path(job["out"])
    source = Path(job["program"]).read_bytes()
    script.write_bytes(source)
    surroundings.enter_folder(script)
    if job["notebook"]:
        surroundings.imitate_notebook(Path(job["program"]), capture.end_cell)
    capture.watch()
    sys.argv, unseeded = [str(script)], np.random.default_rng
    sys.path.insert(0, str(script.absolute().parent))
    random.seed(0)
    np.random.seed(0)
    vars(np.random)["default_rng"] = lambda seed=None: unseeded(0 if seed is None else seed)
    program = sys.modules["__main__"] = ModuleType("__main__")
    program.__file__ = str(script)
    try:
        exec(compile(source, job["program"], "exec", dont_inherit=True), vars(program))
    except SystemExit as ending:
        if ending.code:
            raise
    if shot := capture.result():
        (out / "chosen").write_bytes(shot.content)
    for made in capture.made:
        (out / f"{made.number}.png").write_bytes(made.shot.thumbnail if made.shot else b"")
    figures = [{"name": each.name, "line": each.line} for each in capture.made]
    chosen = capture.chosen and capture.chosen.number
    (out / "figures.json").write_text(json.dumps({"figures": figures, "chosen": chosen}), "utf-8")


if __name__ == "__main__":
    this = sys.modules[__name__]  # kept alive while the program takes its name
    main(json.loads(sys.argv[1]))
