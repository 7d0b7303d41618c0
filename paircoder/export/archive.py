"""A zip of a program, its data and its figure files, that runs without PairCoder."""

import io
import posixpath
import zipfile
from pathlib import PurePosixPath

import jinja2

from paircoder.export.files import Export, figure
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.paper import Paper
from toolchains.printable import Printable

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def figure_or_zip(
    verifier: Verifier, program: str, file_format: str, paper: Paper | None, caveat: str = ""
) -> Export:
    if file_format != "zip":
        return figure(verifier, program, file_format, paper)
    toolchain = verifier.toolchain
    if not (paper and isinstance(toolchain, Printable)):
        raise InputError("A zip is made of a chart, an SVG or a TikZ figure, at a stated size.")
    figures = {
        f"figure.{each}": figure(verifier, program, each, paper) for each in toolchain.print_formats
    }
    inputs = {name: verifier.blobs.get(blob) for name, blob in verifier.brief.inputs.items()}
    project = verifier.brief.project
    home = PurePosixPath(project.script if project else "").parent
    workdir = PurePosixPath(project.workdir if project else "")
    inputs = verifier.files_read() | {str(workdir / name): it for name, it in inputs.items()}
    sources = toolchain.sources(program, inputs, paper, verifier.brief.figure)
    inputs |= {
        str(home / "fonts" / name): verifier.blobs.get(font.content)
        for name, font in verifier.brief.fonts.items()
        if font.family in program
    }
    name = f"program{toolchain.suffix}"
    texts = {str(home / path): it for path, it in {name: sources.program, **sources.files}.items()}
    readme = _templates.get_template("README.md").render(
        paper=paper,
        figures=figures,
        program=home / name,
        workdir=workdir,
        inputs=inputs,
        instructions=sources.readme,
        caveat=caveat,
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        # A script may save into any of them.
        for folder in {posixpath.dirname(each) for each in (project.sizes if project else ())} - {
            ""
        }:
            archive.mkdir(folder)
        for path, text in (texts | {"README.md": readme}).items():
            archive.writestr(path, text.encode(errors="replace"))
        for path, content in (inputs | {key: it.content for key, it in figures.items()}).items():
            archive.writestr(path, content)
    warnings = (words for each in figures.values() for words in each.warnings)
    return Export(file.getvalue(), tuple(dict.fromkeys(warnings)))
