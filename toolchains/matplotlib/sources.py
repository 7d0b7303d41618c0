"""A chart's part of an exported zip: a script that lays itself out, and all that it imports."""

import ast
import re
import sys
from importlib import metadata, resources
from pathlib import PurePosixPath

from toolchains import notebooks
from toolchains.base import Files
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.syntax import imported, tree_of

_LAYOUT_NEEDS = ("matplotlib", "numpy", "fonttools", "pillow", "pypdfium2")
_FORMER_STYLE = re.compile(r"(use|context)\(\[?['\"]seaborn(?!-v0_8)")
_README = f"""\
To make the figure files again, with Python 3.{sys.version_info.minor} or later:

    pip install -r requirements.txt
    python program.py

For another size, change `hand_in(...)` at the top of the program. It takes `width_mm`, `height_mm`,
`dpi` and `type_pt`. A font that the program names must be in fonts/ or be installed, or a similar
one stands in.

The code in press/ lays the chart out for its size, and embeds its fonts. It is from PairCoder,
under the MIT licence."""


def sources(program: str, data_files: Files, paper: Paper, figure: int | None) -> ZipSources:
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


def _requirements(tree: ast.Module, data_files: Files) -> str:
    """Of the program and its own modules."""
    own = [PurePosixPath(name) for name in data_files if name.endswith(".py")]
    trees = [tree, *(tree_of(data_files[str(each)].decode(errors="replace")) for each in own)]
    local = {part for each in own for part in each.with_suffix("").parts}
    modules = {name for each in trees for name in imported(each)} - sys.stdlib_module_names - local
    providers = metadata.packages_distributions()
    used = (name for module in modules for name in providers.get(module, ()))
    workbooks = ["openpyxl"] if any(name.lower().endswith(".xlsx") for name in data_files) else []
    names = {name.lower() for name in (*_LAYOUT_NEEDS, *used, *workbooks)} - {"paircoder"}
    lines = [f"{name}=={metadata.version(name)}" for name in sorted(names)]
    # An import does not say for certain what its package is called, so pip is not asked for these.
    lines += [f"# also imported: {name}" for name in sorted(modules - providers.keys())]
    return "".join(f"{line}\n" for line in lines)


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
