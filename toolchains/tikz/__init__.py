"""TikZ and pgfplots: pdflatex makes the PDF, and PDFium draws it."""

from collections.abc import Collection

from toolchains.base import Files, Options, Result, Toolchain
from toolchains.editing.dimensions import HasDimensions
from toolchains.installing import Packaged
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.sandbox import deferred
from toolchains.tikz import dimensions, formats, texlive
from toolchains.tikz.document import complete


class Tikz(Packaged, HasDimensions):
    name = "tikz"
    title = "Figure (TikZ)"
    suffix = ".tex"
    other_suffixes = (".tikz",)
    language = "latex"
    software = texlive.SOFTWARE
    formats: tuple[str, ...] = ("png", "pdf")
    takes_data = True
    print_formats: tuple[str, ...] = ("pdf", "png")
    sets_type = False
    dimensions = staticmethod(dimensions.read)
    sample = (
        "\\documentclass[tikz]{standalone}\n\\begin{document}\n"
        "\\begin{tikzpicture}\n\\draw (0,0) circle (1) node {$x$};\n\\end{tikzpicture}\n"
        "\\end{document}\n"
    )
    guidance = (
        "Write one document for pdflatex, \\documentclass[tikz]{standalone}, with one "
        "tikzpicture and one command to a line. Load every library that you use, and for charts "
        "pgfplots with compat=1.18. Read a CSV file with table[col sep=comma]. No fontspec, "
        "siunitx, graph drawing, gnuplot or picture files. Write symbols as commands ($\\leq$); "
        "there is no Chinese or Japanese font. Angles are in degrees, and TikZ's own arithmetic "
        "overflows above 16383."
    )
    rubric = (
        "Check in this order: missing or extra nodes, edges and plots; what connects to what, and "
        "arrow directions; layout and proportions; labels that are wrong, overlap or are crossed "
        "by lines; colours and line styles. A slightly different typeface, or spacing of dots "
        "and dashes, is no fault."
    )

    def installed(self) -> bool:
        return super().installed() and texlive.has_packages()

    def prepare(self) -> None:
        if self.installed():
            texlive.worker().prepare()

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        document = complete(program)
        if document is None:
            return Result.failure("The program is empty, or is not TikZ: it has no TeX command.")
        preloaded = formats.for_document(document.text, options)
        work = deferred("toolchains.tikz.render:draw", document, preloaded, options)
        return texlive.worker().run(work, inputs, options)

    def sources(
        self, program: str, data_files: Collection[str], paper: Paper, figure: int | None
    ) -> ZipSources:
        document = complete(program)
        readme = (
            "`pdflatex program.tex` draws the figure again at its natural size. To place that at "
            f"the size above:\n\n    \\includegraphics[width={paper.width_mm:g}mm]{{program.pdf}}"
        )
        return ZipSources(document.text if document else program, readme)


TOOLCHAIN: Toolchain = Tikz()
