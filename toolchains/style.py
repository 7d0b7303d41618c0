"""A house style, and what a toolchain may do to put a program into one."""

import statistics
from collections.abc import Callable, Mapping
from typing import Annotated, Literal, Protocol, runtime_checkable

from pydantic import Field, FiniteFloat

from toolchains.palette import OKABE_ITO, FigureColour
from toolchains.paper import SIZES, NamedSize, Paper
from toolchains.print_layout.sheet import POINTS_IN_A_MM
from toolchains.record import Record
from toolchains.trace import Element, Side, Trace

Hex = Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]
Family = Annotated[str, Field(pattern=r"^\w[\w .+-]{0,62}$")]
Words = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f\u2028\u2029]*$", max_length=80)]
Width = Annotated[float, Field(ge=5, le=1500)]
Grid = Literal["none", "horizontal", "vertical", "both"]
Setting = bool | int | FiniteFloat | Words | tuple[FiniteFloat, ...] | None
Draw = Callable[[str], Trace | None]
"""Runs a program. It gives no trace if that fails."""

MOST_COLOURS = 24
SIDES: tuple[Side, ...] = ("left", "bottom", "top", "right")
_TURNED: dict[Grid, Grid] = {"horizontal": "vertical", "vertical": "horizontal"}
_FOR_PRINT: dict[str, Setting] = {
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.linewidth": 0.5,
    "lines.markersize": 4,
    "legend.edgecolor": "none",
    "legend.handlelength": 1.4,
    "legend.labelspacing": 0.3,
}


class NamedColour(Record):
    colour: Hex
    name: Words = ""


class Style(Record):
    name: Words = Field("Untitled", min_length=1)
    font: Family = "sans-serif"
    type_pt: float = Field(8, ge=3, le=100, title="Type size")
    """Of tick labels, in print."""
    line_pt: float = Field(1.2, gt=0, le=20, title="Line width")
    widths_mm: tuple[Width, ...] = Field((89, 183), min_length=1, max_length=6, title="Widths")
    width_mm: Width | None = None
    """The one that a figure in this style has been given."""
    palette: tuple[NamedColour, ...] = Field(
        tuple(NamedColour(colour=colour, name=name) for name, colour in OKABE_ITO.items()),
        min_length=1,
        max_length=MOST_COLOURS,
    )
    title_weight: Literal["normal", "bold"] = "normal"
    title_place: Literal["left", "center", "right"] = "center"
    ink: Hex = "#000000"
    page: Hex = "#ffffff"
    plot: Hex = "#ffffff"
    grid: Grid = "horizontal"
    grid_colour: Hex = "#e0e0e0"
    frame: tuple[Side, ...] = ("left", "bottom")
    details: dict[Annotated[str, Field(pattern=r"^[\w.]{1,60}$")], Setting] = Field(
        default_factory=_FOR_PRINT.copy, max_length=300
    )
    """Further settings, by their names in an `.mplstyle`. Type sizes are multiples of `type_pt`."""

    @property
    def colours(self) -> list[str]:
        return [each.colour for each in self.palette]

    @property
    def families(self) -> list[str]:
        return [self.font]

    @property
    def paper(self) -> Paper:
        return Paper(width_mm=self.width_mm or self.widths_mm[0], type_pt=self.type_pt)


def sizes_in(style: Style | None) -> dict[str, NamedSize]:
    """Those that Export offers: a style's in place of the usual columns, the figure's own first."""
    if not style:
        return SIZES
    widths = dict.fromkeys([style.paper.width_mm, *style.widths_mm])
    papers = (Paper(width_mm=each, type_pt=style.type_pt) for each in widths)
    own = {
        f"{it.width_mm:g}mm": NamedSize(f"{style.name}, {it.width_mm:g} mm", it) for it in papers
    }
    return own | {"slide": SIZES["slide"]}


def grid_in(trace: Trace, grid: Grid, panel: int | None = None) -> Grid:
    """Bars that lie on their side take the grid with them, and none is drawn over a heat map."""
    panels = {at for at, each in enumerate(trace.elements) if each.role == "panel"}
    if any(each.kind == "picture" and each.parent in panels for each in trace.elements):
        return "none"
    series = [it for it in trace.series if panel in (None, trace.elements[it.element].parent)]
    lies_down = series and all(each.lies_down for each in series)
    return _TURNED.get(grid, grid) if lies_down else grid


def lone_titles(trace: Trace) -> list[Element]:
    """The panels' titles, unless one has several, as with a letter beside its title."""
    titles = [each for each in trace.elements if each.role == "title" and each.parent]
    return titles if len({each.parent for each in titles}) == len(titles) else []


def type_pt_in(trace: Trace) -> float | None:
    """Of its tick labels, or else of most of its text, if the figure has a size of its own."""
    return round(size * 72 / trace.dpi, 1) if trace.dpi and (size := _body_type(trace)) else None


def width_for(trace: Trace, style: Style) -> float:
    """The narrowest that has room for what the figure shows, at the style's type size."""
    if not (size := _body_type(trace)):
        return style.widths_mm[0]
    natural = trace.owner_map.shape[1] / size * style.type_pt / POINTS_IN_A_MM
    columns = {round(each.box[0]) for each in trace.elements if each.role == "panel"}
    # A lone panel can give up much of its width. Several, or a drawing, cannot.
    least = natural * (0.58 if len(columns) == 1 else 0.8)
    return min((each for each in style.widths_mm if each >= least), default=max(style.widths_mm))


def _body_type(trace: Trace) -> float | None:
    texts = [each for each in trace.elements if each.font_size]
    sizes = [it.font_size for it in [e for e in texts if e.role == "tick label"] or texts]
    return statistics.median_low(sizes) if sizes else None


@runtime_checkable
class Styleable(Protocol):
    """`trace` is of the program as it is given. Only `draw` runs anything."""

    def colours(self, program: str, trace: Trace) -> list[FigureColour]:
        """Every colour in the figure: those of its series first."""

    def recoloured(
        self, program: str, trace: Trace, changes: Mapping[str, str], draw: Draw | None = None
    ) -> str:
        """With each old colour as its new one. With `draw`, also those that it does not name."""

    def styled(self, program: str, trace: Trace, style: Style) -> str:
        """In the style, but for the colours that the program names itself."""

    def style_guidance(self, style: Style) -> str:
        """How to write a program in the style, for the Driver."""
