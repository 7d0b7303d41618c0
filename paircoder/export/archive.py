"""A zip of a program, its data and its figure files, that runs without PairCoder."""

import ast
import io
import sys
import zipfile
from importlib import metadata, resources

import jinja2

from paircoder.export import files
from paircoder.export.files import Export
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.paper import Paper
from toolchains.syntax import imported
from toolchains.tikz.document import complete

_PRESS_NEEDS = ("matplotlib", "numpy", "fonttools", "pillow", "pypdfium2")

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def handed_in(verifier: Verifier, program: str, file_format: str, paper: Paper | None) -> Export:
    """One figure file, or for `zip` all of them."""
    if file_format != "zip":
        return files.figure(verifier, program, file_format, paper)
    if not (paper and files.formats(verifier.toolchain)):
        raise InputError("A zip is made of a chart, an SVG or a TikZ figure, at a stated size.")
    return _kit(verifier, program, paper)


def _kit(verifier: Verifier, program: str, paper: Paper) -> Export:
    toolchain = verifier.toolchain
    kinds = files.formats(toolchain)
    figures = {f"figure.{each}": files.figure(verifier, program, each, paper) for each in kinds}
    inputs = {name: verifier.blobs.get(blob) for name, blob in verifier.brief.inputs.items()}
    texts = _sources(toolchain.name, program, paper, list(inputs))
    readme = _templates.get_template("README.md")
    texts["README.md"] = readme.render(
        toolchain=toolchain, paper=paper, figures=figures, inputs=inputs, python=sys.version_info
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text.encode(errors="replace"))
        for name, content in (
            inputs | {key: each.content for key, each in figures.items()}
        ).items():
            archive.writestr(name, content)
    warnings = (words for each in figures.values() for words in each.warnings)
    return Export(file.getvalue(), tuple(dict.fromkeys(warnings)))


def _sources(toolchain: str, program: str, paper: Paper, inputs: list[str]) -> dict[str, str]:
    if toolchain == "svg":
        return {"program.svg": program}
    if toolchain == "tikz":
        document = complete(program)
        return {"program.tex": document.text if document else program}
    tree = ast.parse(program)
    return {
        "program.py": _asking_for(paper, program, tree),
        "requirements.txt": _requirements(tree, inputs),
        **_press(),
    }


def _asking_for(paper: Paper, program: str, tree: ast.Module) -> str:
    """The program, with two lines before all but what must come first."""
    documented = ast.get_docstring(tree) is not None
    futures = [each for each in tree.body if getattr(each, "module", None) == "__future__"]
    first = [*tree.body[:documented], *futures]
    at = (first[-1].end_lineno or 0) if first else int(program.startswith("#!"))
    size = ", ".join(f"{name}={value:g}" for name, value in paper if value)
    lines = program.split("\n")
    lines[at:at] = [f"from press.matplotlib.export.standalone import hand_in\n\nhand_in({size})\n"]
    return "\n".join(lines)


def _requirements(tree: ast.Module, inputs: list[str]) -> str:
    providers = metadata.packages_distributions()
    used = (name for module in imported(tree) for name in providers.get(module, ()))
    workbooks = ["openpyxl"] if any(name.lower().endswith(".xlsx") for name in inputs) else []
    names = {name.lower() for name in (*_PRESS_NEEDS, *used, *workbooks)} - {"paircoder"}
    return "".join(f"{name}=={metadata.version(name)}\n" for name in sorted(names))


def _press() -> dict[str, str]:
    """The very code that made the figure files, as a package of its own."""
    root = resources.files("toolchains")
    paths = ["fonts.py"] + [
        f"{package}/{each.name}"
        for package in ("print_layout", "matplotlib/export")
        for each in root.joinpath(package).iterdir()
        if each.name.endswith(".py")
    ]
    copies = {f"press/{path}": root.joinpath(path).read_text("utf-8") for path in sorted(paths)}
    return {"press/__init__.py": "", "press/matplotlib/__init__.py": "", **copies}
