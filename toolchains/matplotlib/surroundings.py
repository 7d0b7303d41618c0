"""Before a chart script runs: what it would find around it, in its own folder or in a notebook.

A user's own interpreter runs this file too, so it is written for Python 3.8.
"""

from __future__ import annotations

import builtins
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Callable
from unittest.mock import MagicMock

import matplotlib


def enter_folder(script: Path) -> None:
    """A warm process has read its settings and imported its modules long before."""
    if Path("matplotlibrc").is_file():
        matplotlib.rc_file("matplotlibrc")
    own = {path.stem for path in script.absolute().parent.glob("*.py")} - {"__main__"}
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        del sys.modules[name]
    # A package of the project that was installed with `pip install -e` is in its copy too.
    home = Path(os.environ["TMPDIR"])
    for folder in os.environ.get("PAIRCODER_EDITABLE", "").split(os.pathsep):
        parts = Path(folder).parts
        copies = (home.joinpath(*parts[start:]) for start in range(1, len(parts)))
        sys.path += [str(each) for each in copies if each.is_dir()][:1]


def imitate_notebook(program: Path, end_cell: Callable[[], None]) -> None:
    """`_nb.show()` ends each cell, in what `notebooks.as_python` makes of a notebook."""
    vars(builtins).update(_nb=SimpleNamespace(show=end_cell), display=print)
    if not importlib.util.find_spec("IPython"):
        shell = MagicMock(get_ipython=lambda: None, version_info=(9, 0))
        shell.display.display = print
        for name in re.findall(r"\bIPython(?:\.\w+)+", program.read_text("utf-8")):
            sys.modules[name] = shell.display
        sys.modules["IPython"] = shell
