"""A chart's part of an exported zip: a script that lays itself out, and all that it imports."""

import ast
import re
import sys
from collections.abc import Collection
from importlib import metadata, resources

from toolchains import notebooks
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.syntax import imported

_LAYOUT_NEEDS = ("matplotlib", "numpy", "fonttools", "pillow", "pypdfium2")
_FORMER_STYLE = re.compile(r"(use|context)\(\[?['\"]seaborn(?!-v0_8)")
_README = f"""\
To make the figure files again, with Python 3.{sys.version_info.minor} or later:

    pip install -r requirements.txt
    python program.py

For another size, change `hand_in(...)` at the top of the program. It takes `width_mm`, `height_mm`,
`dpi` and `type_pt`. A font that the program names must be installed, or a similar one stands in.

The code in press/ lays the chart out for its size, and embeds its fonts. It is from PairCoder,
under the MIT licence."""


def sources(
    program: str, data_files: Collection[str], paper: Paper, figure: int | None
) -> ZipSources:
    program = _FORMER_STYLE.sub(r"\g<0>-v0_8", notebooks.as_script(program))
    tree = ast.parse(program)
    files = {"requirements.txt": _requirements(tree, data_files), **_layout_code()}
    return ZipSources(_with_size(program, tree, paper, figure), _README, files)


def _with_size(program: str, tree: ast.Module, paper: Paper, figure: int | None) -> str:
    """Adds the call that states the size, after the docstring and any `__future__` imports."""
    documented = ast.get_docstring(tree) is not None
    futures = [each for each in tree.body if getattr(each, "module", None) == "__future__"]
    first = [*tree.body[:documented], *futures]
    at = (first[-1].end_lineno or 0) if first else int(program.startswith("#!"))
    size = ", ".join(f"{name}={value:g}" for name, value in (*paper, ("figure", figure)) if value)
    lines = program.split("\n")
    lines.insert(at, f"from press.matplotlib.export.standalone import hand_in\n\nhand_in({size})\n")
    return "\n".join(lines)


def _requirements(tree: ast.Module, data_files: Collection[str]) -> str:
    providers = metadata.packages_distributions()
    used = (name for module in imported(tree) for name in providers.get(module, ()))
    workbooks = ["openpyxl"] if any(name.lower().endswith(".xlsx") for name in data_files) else []
    names = {name.lower() for name in (*_LAYOUT_NEEDS, *used, *workbooks)} - {"paircoder"}
    return "".join(f"{name}=={metadata.version(name)}\n" for name in sorted(names))


def _layout_code() -> dict[str, str]:
    """The modules that made the figure files, unchanged, in a package of their own."""
    root = resources.files("toolchains")
    paths = [
        f"{package}/{each.name}"
        for package in ("print_layout", "matplotlib/export")
        for each in root.joinpath(package).iterdir()
        if each.name.endswith(".py")
    ]
    copies = {f"press/{path}": root.joinpath(path).read_text("utf-8") for path in sorted(paths)}
    return {"press/__init__.py": "", "press/matplotlib/__init__.py": "", **copies}
