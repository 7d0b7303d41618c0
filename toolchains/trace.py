"""What a program drew: each element, the line behind it, and the pixels that it owns.

A trace comes from a process that ran a candidate's code, so everything in it is bounded.
"""

import functools
import io
import math
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from toolchains import chart
from toolchains.diagram import Diagram
from toolchains.record import Record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_ELEMENTS = 4000
MOST_PIXELS = 25_000_000
MOST_POINTS = 400
MOST_SERIES = 100
MOST_SCALES = 200
MOST_CATEGORIES = 30
MOST_STYLING_LINES = 40
MOST_VARIABLES = 8
LONGEST_TEXT = 1000
LONGEST_LABEL = 60
FARTHEST = 100_000
"""No coordinate or length is larger, in pixels."""

Kind = Literal[
    "background",
    "axes",
    "legend",
    "group",
    "spine",
    "tick",
    "grid",
    "text",
    "line",
    "markers",
    "bar",
    "area",
    "picture",
    "shape",
]
# fmt: off
Role = Literal[
    "", "panel", "twin axes", "secondary axis", "inset", "colour bar", "subfigure",
    "title", "axis label", "tick label", "tick marks", "offset", "spine", "grid", "pane",
    "legend", "legend title", "legend entry", "legend key",
    "bar", "slice", "error bars", "error bar caps", "stems", "baseline",
    "text box", "arrow", "table cell", "crowd", "rest",
]
"""A `crowd` stands for the like of one call, once there are too many, and `rest` for all else."""
Shape = Literal[
    "", "line", "lines", "markers", "arrow", "arrows", "area", "contours", "picture", "mesh",
    "circle", "ellipse", "arc", "rectangle", "polygon", "polyline", "path", "shape", "shapes",
    "slice", "shadow", "box", "median", "mean", "whisker", "whisker cap", "outliers", "violin",
    "lines of the means", "lines of the medians",
]
# fmt: on
Axis = Literal["x", "y", "z"]
Side = Literal["left", "right", "top", "bottom"]

TICKS: tuple[Role, ...] = ("tick label", "tick marks")
ERROR_BARS: tuple[Role, ...] = ("error bars", "error bar caps")
_GROUND = ("background", "axes")
_THIN = ("spine", "tick", "grid", "text", "line", "markers")

_Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
_Length = Annotated[float, Field(ge=0, le=FARTHEST)]
_Count = Annotated[int, Field(ge=0, le=10_000_000)]
_Place = Annotated[int, Field(ge=-1, le=10_000_000)]
_Line = Annotated[int, Field(ge=1, le=1_000_000)]
_Colour = Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]
_Word = Annotated[str, Field(max_length=40)]
ADDRESS = r"^(\w+(\.\w+(\(\d*\))?|\[-?\d+(, -?\d+)*\]){0,8})?$"
Value = Annotated[str, Field(max_length=LONGEST_LABEL)] | int | FiniteFloat
_Variable = tuple[Annotated[str, Field(pattern=r"^\w{1,60}$")], Value]
_CallEnd = tuple[_Line, _Count]
"""Python's `end_lineno` and `end_col_offset` of a call."""


class Anchor(Record):
    """Where a text stands, in its own coordinates."""

    position: tuple[FiniteFloat, FiniteFloat]
    slopes: tuple[FiniteFloat, FiniteFloat]
    """The change in each, or in its logarithm, for a pixel to the right and for one down."""
    is_log: tuple[bool, bool]


class Ending(Record):
    """Where a program finishes its figure: a statement that is put there can change any part."""

    call: _CallEnd | None = None
    """The first that saves, shows or closes it. None stands for the end of the program."""
    when: _Variable | None = None
    """If that call finishes other figures too, a variable whose value tells this one."""
    is_only_figure: bool = True


class Palette(Record):
    """The colours that a call of seaborn's gave the levels of its `hue`. A colour map has none."""

    call: _CallEnd
    levels: tuple[_Word, ...] = Field((), max_length=MOST_SERIES)
    colours: tuple[_Colour, ...] = Field((), max_length=MOST_SERIES)


class Element(Record):
    kind: Kind
    role: Role = ""
    """What it is to a chart. Plain lines, shapes and notes have none."""
    shape: Shape = ""
    """Of what is plotted, and of an SVG's shapes."""
    axis: Axis | None = None
    side: Side | None = None
    """Of a spine, or of a title that is not centred."""
    minor: bool = False
    projection: Literal["flat", "polar", "3d", "map"] = "flat"
    """Of axes."""
    label: str = Field("", max_length=LONGEST_LABEL)
    """Its series' label, an SVG's name for it, or the words of its text without their markup."""
    index: _Count | None = None
    """A bar's place in a set of several."""
    series: _Count | None = None
    """The place of its set of bars among several."""
    cell: tuple[_Place, _Place] | None = None
    """Its row and column in a table. Row labels are in column -1."""
    name: str = Field("", max_length=200)
    """Made from the fields above, and unique in its trace: `third bar of 'sales'`. To show, and to
    find it again by, but never to read."""
    plural: bool = False
    """Whether the name is."""
    box: tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
    """Left, top, right and bottom, in the render's pixels. Clipped text reaches past the edge."""
    line: _Line | None = None
    """The first line of the call or tag that drew it."""
    last_line: _Line | None = None
    call: tuple[_Line, _Count, _Line, _Count] | None = None
    """Python's `lineno`, `col_offset`, `end_lineno` and `end_col_offset` of that call."""
    ordinal: _Count | None = None
    """From 0: its place among its like that one execution of the call made, or that of its tag
    among all the tags of an SVG."""
    styled_on: tuple[_Line, ...] = Field((), max_length=MOST_STYLING_LINES)
    """Other lines that changed it, or that hold its values."""
    when: tuple[_Variable, ...] = Field((), max_length=MOST_VARIABLES)
    """The variables of the loops and the function around its call, as they were then."""
    address: str = Field("", pattern=ADDRESS, max_length=300)
    """An expression for it, at the trace's `ending`."""
    anchor: Anchor | None = None
    parent: _Count | None = None
    """The index of the axes, legend or group that it belongs to."""
    fill: _Colour | None = None
    """`#rrggbb`, where there is one colour. Of text, its colour."""
    fills: tuple[_Colour, ...] = Field((), max_length=MOST_CATEGORIES)
    """Where there are a few, which no colour map gave."""
    stroke: _Colour | None = None
    stroke_width: _Length = 0
    """In the render's pixels, as are all lengths here."""
    opacity: float = Field(1, ge=0, le=1)
    dashes: _Word = ""
    """`solid`, `dashed`, `dotted` or `dash-dot`."""
    marker: _Word = ""
    """`circle`, `square`, `triangle`…"""
    marker_size: _Length = 0
    points: tuple[tuple[_Coordinate, _Coordinate], ...] = Field((), max_length=MOST_POINTS)
    """A line's corners, or the centres of markers. Thinned when there are many."""
    text: str = Field("", max_length=LONGEST_TEXT)
    angle: float = Field(0, ge=-360, le=360)
    """Of text, in degrees anticlockwise."""
    font_size: _Length = 0
    font: str = Field("", max_length=LONGEST_LABEL)
    """Of text: the family that a chart asks for, or that a drawing is set in."""
    bold: bool = False
    """Of a chart's text."""

    @property
    def ruled_axes(self) -> set[str]:
        """Of a grid: each axis that it has lines for."""
        ends = zip(self.points[::2], self.points[1::2], strict=False)
        return {"x" if abs(a[0] - b[0]) < abs(a[1] - b[1]) else "y" for a, b in ends}

    @model_validator(mode="after")
    def _is_upright(self) -> Self:
        if self.box[0] > self.box[2] or self.box[1] > self.box[3]:
            raise ValueError("A box ends before it begins.")
        return self


class Series(Record):
    """The numbers behind a line, a set of bars or the like. Thinned when there are many."""

    element: _Count
    """The index of its first element."""
    name: str = Field(max_length=200)
    label: str = Field("", max_length=200)
    values: tuple[FiniteFloat, ...] = Field(max_length=MOST_POINTS)
    places: tuple[FiniteFloat, ...] = Field((), max_length=MOST_POINTS)
    """Where each value stands on the other axis, where that is known."""
    count: int = Field(0, ge=0)
    digest: _Word = ""
    """Of all its points, before they were thinned."""
    heights: tuple[_Word, ...] = Field((), max_length=MOST_CATEGORIES)
    """The first categories, if there is text on the y axis, or on the one along a bar."""
    positions: tuple[_Word, ...] = Field((), max_length=MOST_CATEGORIES)
    """Those of the other axis."""
    kind: chart.Kind | None = None
    lies_down: bool = False
    """Its values run along the x axis."""
    points: tuple[tuple[_Coordinate, _Coordinate], ...] = Field((), max_length=MOST_POINTS)
    """Where each value is drawn: a vertex, a marker, the middle of a bar's end or of a cell. This
    and the next three are empty, or as long as `values`."""
    starts: tuple[_Coordinate, ...] = Field((), max_length=MOST_POINTS)
    """The y at which each bar or area starts, or the x if it lies down."""
    widths: tuple[_Length, ...] = Field((), max_length=MOST_POINTS)
    members: tuple[_Count | None, ...] = Field((), max_length=MOST_POINTS)
    """The element that shows each value."""
    ramp: tuple[tuple[FiniteFloat, _Colour], ...] = Field((), max_length=MOST_POINTS)
    """A heat map's colours at even steps, each with the value that it stands for."""


class Scale(Record):
    """An axis, with its places in the render's pixels and its values in the program's units."""

    element: _Count
    """The index of its axes."""
    axis: chart.Axis


class Trace(Record):
    version: Literal[2] = 2
    elements: tuple[Element, ...] = Field(max_length=MOST_ELEMENTS)
    """In the order of drawing, a parent before its children."""
    owners: bytes = Field(max_length=MOST_PIXELS)
    """A PNG of the render's size. Red + 256 × green + 65,536 × blue is the index, from 1, of the
    topmost element there, or 0."""
    series: tuple[Series, ...] = Field((), max_length=MOST_SERIES)
    scales: tuple[Scale, ...] = Field((), max_length=MOST_SCALES)
    ending: Ending | None = None
    palettes: tuple[Palette, ...] = Field((), max_length=MOST_SERIES)
    cycle: tuple[_Colour, ...] = Field((), max_length=MOST_SERIES)
    """The colours that a chart gives to series that name none."""
    inches: tuple[_Length, _Length] | None = None
    dpi: _Length = 0
    """With `inches`, of a figure that has a size of its own."""
    diagram: Diagram | None = None
    """What holds together, where the toolchain can tell."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for index, each in enumerate(self.elements):
            if each.parent is not None and each.parent >= index:
                raise ValueError("An element comes before its parent.")
        for series in self.series:
            columns = series.places, series.points, series.starts, series.widths, series.members
            is_table = all(len(each) in (0, len(series.values)) for each in columns)
            last = max(each or 0 for each in (series.element, *series.members))
            if last >= len(self.elements) or not is_table:
                raise ValueError("A series does not fit the elements.")
        if any(each.element >= len(self.elements) for each in self.scales):
            raise ValueError("A scale does not fit the elements.")
        if self.diagram and max(self.diagram.members(), default=-1) >= len(self.elements):
            raise ValueError("A diagram does not fit the elements.")
        if self.owner_map.max() >= len(self.elements):
            raise ValueError("A pixel's owner is not among the elements.")
        return self

    @property
    def owner_map(self) -> "NDArray[np.int32]":
        """The index of the element at each row and column, or -1. Read-only."""
        return _decoded(self.owners)

    def axis(self, axes: int | None, horizontal: bool) -> chart.Axis | None:
        """The x or the y axis of the axes with this index. A twin's hidden one is its host's."""
        found = (each.axis for each in self.scales if each.element == axes)
        own = next((each for each in found if each.is_horizontal == horizontal), None)
        if own and not own.ticks and self.elements[axes or 0].role == "twin axes":
            host = self.axis(self.elements[axes or 0].parent, horizontal)
            return host if host and host.limits == own.limits else own
        return own

    def at(self, x: float, y: float, reach: float = 0) -> int | None:
        """The element that a click means. Within `reach`, a thin one beats what lies behind it.

        Over a bar or an area, which may well be what is meant, the reach is a third. A text wins
        anywhere in its box. A grid or a spine beats only bare ground.
        """
        rows, columns = self.owner_map.shape
        if not (0 <= y < rows and 0 <= x < columns):
            return None
        hit = int(self.owner_map[int(y), int(x)])
        if hit >= 0 and self._is_thin(hit, reach):
            return hit
        if (text := self._text_around(x, y, hit)) is not None:
            return text
        on_ink = hit >= 0 and self.elements[hit].kind not in _GROUND
        near = self._nearest(x, y, reach / 3 if on_ink else reach)
        thin = [index for index in near if index > hit and self._is_thin(index, reach)]
        if on_ink:  # a grid is everywhere
            thin = [index for index in thin if self.elements[index].kind not in ("grid", "spine")]
        return next(iter(thin), hit if hit >= 0 else None)

    def drawn_by(self, line: int) -> list[int]:
        """The elements that this line of the program draws or styles."""
        return [
            index
            for index, each in enumerate(self.elements)
            if line in each.styled_on
            or (each.line and each.line <= line <= (each.last_line or each.line))
        ]

    def mask(self, indices: list[int]) -> "NDArray[np.bool_]":
        """The pixels of these elements, and of the children of legends and groups among them."""
        import numpy as np

        chosen = np.isin(np.arange(len(self.elements)), indices)
        for index, each in enumerate(self.elements):
            if each.parent is not None and self.elements[each.parent].kind in ("legend", "group"):
                chosen[index] |= chosen[each.parent]
        return np.append(chosen, False)[self.owner_map]

    def _is_thin(self, index: int, reach: float) -> bool:
        left, top, right, bottom = self.elements[index].box
        return self.elements[index].kind in _THIN or min(right - left, bottom - top) <= reach

    def _text_around(self, x: float, y: float, above: int) -> int | None:
        """Among several, the one with the nearest letter. A slanted one fills little of its box."""
        around = {
            index: each
            for index, each in enumerate(self.elements)
            if index > above and each.kind == "text"
            if each.box[0] <= x < each.box[2] and each.box[1] <= y < each.box[3]
        }
        near = self._nearest(x, y, max((each.font_size / 2 for each in around.values()), default=0))
        upright = [index for index, each in reversed(around.items()) if each.angle % 90 == 0]
        return next((index for index in near + upright if index in around), None)

    def _nearest(self, x: float, y: float, reach: float) -> list[int]:
        """The owners of the pixels within reach, the nearest first."""
        import numpy as np

        span = math.ceil(min(max(0, reach), 100))
        top, left = max(0, int(y) - span), max(0, int(x) - span)
        window = self.owner_map[top : int(y) + span + 1, left : int(x) + span + 1]
        rows, columns = np.indices(window.shape)
        distances = np.hypot(rows + top - int(y), columns + left - int(x))
        within = distances <= reach
        return list(dict.fromkeys(window[within][np.argsort(distances[within])].tolist()))


@functools.lru_cache(maxsize=4)
def _decoded(png: bytes) -> "NDArray[np.int32]":
    import numpy as np
    from PIL import Image, PngImagePlugin

    try:
        picture = PngImagePlugin.PngImageFile(io.BytesIO(png))
        if picture.width * picture.height > MOST_PIXELS:
            raise ValueError("The map of owners is too large.")
        levels = np.frombuffer(picture.convert("RGB").tobytes("raw", "RGBX"), "<i4")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError("The map of owners is not a PNG.") from error
    owners: NDArray[np.int32] = (levels & 0xFFFFFF).reshape(picture.height, picture.width) - 1
    owners.flags.writeable = False
    return owners
