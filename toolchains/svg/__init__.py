"""Vector graphics: resvg draws the picture, svg2pdf writes PDF, and CairoSVG writes EPS."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from toolchains.base import Files, Options, Result, Size, Toolchain
from toolchains.boxes import Box
from toolchains.editing.base import Subject
from toolchains.editing.control import Offer
from toolchains.editing.spans import rewrite
from toolchains.installing import Packaged
from toolchains.palette import FigureColour
from toolchains.paper import Paper
from toolchains.printable import ZipSources
from toolchains.sandbox import Worker, deferred
from toolchains.style import Draw, Style
from toolchains.trace import Trace
from toolchains.variants import run_variants

if TYPE_CHECKING:
    from toolchains.editing.arranging.plans import Plan
    from toolchains.editing.parameters import IsFree, SearchSpace

_worker = Worker("toolchains.svg.render")
_draw = deferred("toolchains.svg.render:draw")


class Svg(Packaged):
    name = "svg"
    title = "Vector graphic (SVG)"
    suffix = ".svg"
    language = "svg"
    worker = _worker
    formats: tuple[str, ...] = ("png", "pdf", "eps")
    traces = True
    subject: Subject = "shapes"
    print_formats: tuple[str, ...] = ("pdf", "svg", "eps", "png")
    sets_type = False
    sample = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4">\n<circle r="3"/>\n</svg>'
    guidance = (
        "Write one standalone SVG with xmlns and a viewBox, one element to a line. Use a few "
        "real shapes that a designer could edit, and <text> for words. No script, "
        "foreignObject or web fonts, and no <image> of your own: keep any that is there."
    )
    rubric = (
        "Check in this order: missing or extra shapes; outlines and proportions; position and "
        "stacking order; fill and stroke colours; text. Anti-aliasing and offsets of a pixel or "
        "two are no fault."
    )

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        work = partial(_draw, program, options)
        # Cairo spools PostScript through /tmp, whatever TMPDIR says.
        return _worker.run(work, {}, options, ("/tmp",) if options.format == "eps" else ())

    def run_many(
        self, programs: Sequence[str], inputs: Files, options: Options
    ) -> list[bytes | None]:
        return run_variants(_worker, _draw, programs, {}, options, share_process=True)

    def controls(self, program: str, trace: Trace | None, element: int | None) -> Offer:
        from toolchains.svg.controls import offer

        return offer(program, trace, element) if trace and trace.elements else Offer()

    def arranged(self, program: str, trace: Trace, plan: "Plan") -> str:
        from toolchains.svg.controls.arranging import Arranger

        return rewrite(program, Arranger(program, trace).edits(plan))

    def grouped(self, program: str, trace: Trace, elements: Collection[int], together: bool) -> str:
        from toolchains.svg.controls.arranging import Arranger

        return rewrite(program, Arranger(program, trace).grouping(elements, together))

    def with_picture(
        self, program: str, trace: Trace, box: Box, content: bytes, media_type: str
    ) -> str:
        from toolchains.svg.controls.page import with_picture

        return rewrite(program, with_picture(program, trace, box, content, media_type))

    def parameters(self, program: str, size: Size, is_free: "IsFree") -> "SearchSpace":
        from toolchains.svg.parameters import parameters_of

        return parameters_of(program, size, is_free)

    def colours(self, program: str, trace: Trace) -> list[FigureColour]:
        from toolchains.svg.styling import colours

        return colours(program, trace)

    def recoloured(
        self, program: str, trace: Trace, changes: Mapping[str, str], draw: Draw | None = None
    ) -> str:
        from toolchains.svg.styling import recoloured

        return recoloured(program, changes)

    def styled(self, program: str, trace: Trace, style: Style) -> str:
        from toolchains.svg.styling import in_font

        has_text = any(each.kind == "text" for each in trace.elements)
        return in_font(program, style.font) if has_text else program

    def style_guidance(self, style: Style) -> str:
        return f'Put font-family="{style.font}" on the <svg> element, and name no other font.'

    def sources(
        self, program: str, data_files: Collection[str], paper: Paper, figure: int | None
    ) -> ZipSources:
        readme = (
            "Both SVG files open in any browser or vector editor. "
            "figure.svg has the size above, and carries its fonts."
        )
        return ZipSources(program, readme)


TOOLCHAIN: Toolchain = Svg()


def rasterise(file: bytes, options: Options) -> Result:
    """Draw a user's own SVG file as a PNG."""
    return _worker.run_trusted(partial(_draw, file, options), {}, options)
