"""The one description of a chart: its panels, axes, series, texts and legends.

It is read from a vector file's geometry, from a render's trace, or in part from a bitmap. Places
and lengths are in the units of `Chart.size`, from the top left. It may come from a process that
handled an untrusted file, so everything in it is bounded.
"""

import math
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from toolchains.record import Record

MOST_PANELS = 100
MOST_SERIES = 500
MOST_VALUES = 200_000
MOST_TEXTS = 5000
MOST_EXTRAS = 40
LONGEST_TEXT = 1000
EPOCH = datetime(1970, 1, 1)

Point = tuple[FiniteFloat, FiniteFloat]
Box = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
Colour = Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]
Words = Annotated[str, Field(max_length=LONGEST_TEXT)]
Datum = FiniteFloat | Words
"""A number, a category, or a date in ISO form."""

Side = Literal["bottom", "left", "top", "right"]
Scale = Literal["linear", "log", "date", "category"]
Kind = Literal["bar", "histogram", "line", "area", "scatter", "errorbar", "box", "pie", "heatmap"]
BoxPart = Literal["", "low whisker", "low quartile", "median", "high quartile", "high whisker"]
TextRole = Literal[
    "", "title", "axis label", "tick label", "offset", "legend title", "legend entry"
]
# fmt: off
Marker = Literal[
    "", "circle", "square", "diamond", "triangle", "triangle down", "triangle left",
    "triangle right", "plus", "cross", "star", "pentagon", "hexagon", "dash", "other",
]
# fmt: on

_Numbers = Annotated[tuple[FiniteFloat, ...], Field(max_length=MOST_VALUES)]


class Style(Record):
    """How a series, a key, a grid or a frame is drawn. A colour of None is not drawn."""

    fill: Colour | None = None
    stroke: Colour | None = None
    """Of a line, or of the outline of a bar or an area."""
    width: FiniteFloat = 0
    dashes: tuple[FiniteFloat, ...] = Field((), max_length=16)
    """The lengths of dash and gap in turn. A solid line has none."""
    opacity: float = Field(1, ge=0, le=1)
    hatched: bool = False
    hatch: Words = ""
    """As matplotlib names them, where it is known: `/`, `x`, `-`…"""
    hatch_lines: Point = (0, 0)
    """Their distance and their width, where those are known."""
    marker: Marker = ""
    marker_size: FiniteFloat = 0
    """The longer side of a marker's box."""
    marker_fill: Colour | None = None
    marker_stroke: Colour | None = None
    marker_width: FiniteFloat = 0
    """Of a marker's outline."""

    @property
    def colour(self) -> str | None:
        """The one that a person would name."""
        colours = [self.fill, self.stroke, self.marker_fill, self.marker_stroke]
        drawn = [each for each in colours if each]
        return next((each for each in drawn if each != "#ffffff"), next(iter(drawn), None))


class Text(Record):
    """One line. Raised and lowered parts are written as in TeX, with no dollars: `10^{-3}`."""

    text: Words
    box: Box
    origin: Point | None = None
    """The start of its baseline."""
    role: TextRole = ""
    panel: int | None = None
    font: Words = ""
    """The family, where it is known."""
    size: FiniteFloat = 0
    bold: bool = False
    italic: bool = False
    colour: Colour = "#000000"
    angle: FiniteFloat = 0
    """In degrees anticlockwise."""
    exact: bool = True
    """False where the letters were recognised by their looks."""
    confidence: float = Field(1, ge=0, le=1)
    """The probability of its least certain letter."""


class Tick(Record):
    place: FiniteFloat
    """Along the axis: an x for the bottom and the top, and a y for the left and the right."""
    value: FiniteFloat
    label: Words = ""


class Axis(Record):
    """Maps places to values. A date is in days since 1970, and categories count from 0."""

    side: Side
    scale: Scale = "linear"
    ends: Point
    """Two places, which are the panel's edges: left and right, or bottom and top."""
    limits: Point
    """The values there."""
    ticks: tuple[Tick, ...] = Field((), max_length=MOST_TEXTS)
    minor_ticks: _Numbers = ()
    """The places of the tick marks that have no label."""
    label: Words = ""
    labelled: bool = True
    """False if it is shared, and its tick labels stand at another panel."""
    tick_length: FiniteFloat = 0
    """Outwards. It is negative for marks that point inwards."""
    tick_stroke: Style | None = None
    mirrored: bool = False
    """The opposite side has its tick marks too."""
    grid: Style | None = None
    minor_grid: _Numbers = ()
    """The places of the grid lines that have no label."""
    exact: bool = True
    doubt: FiniteFloat = 0
    """By how much its ticks' places may be off, in a bitmap."""
    bounded: bool = True
    """False if a bitmap does not show where it ends. Its ends are then its outermost ticks."""

    @model_validator(mode="after")
    def _can_map(self) -> Self:
        is_flat = self.ends[0] == self.ends[1] or self.limits[0] == self.limits[1]
        if is_flat or (self.scale == "log" and min(self.limits) <= 0):
            raise ValueError("An axis maps no range of places to a range of values.")
        return self

    @property
    def is_horizontal(self) -> bool:
        return self.side in ("bottom", "top")

    def value_at(self, place: float) -> float:
        share = (place - self.ends[0]) / (self.ends[1] - self.ends[0])
        low, high = self.limits
        if self.scale == "log":
            return math.exp(min(700, math.log(low) + share * math.log(high / low)))
        return low + share * (high - low)

    def place_of(self, value: float) -> float:
        """On a log axis, what is not positive lies at the first end."""
        low, high = self.limits
        if self.scale == "log":
            share = math.log(value / low) / math.log(high / low) if value > 0 else 0
        else:
            share = (value - low) / (high - low)
        return self.ends[0] + share * (self.ends[1] - self.ends[0])


class Series(Record):
    """`x` holds a bar's category or centre and `y` its own size, also if horizontal or stacked.

    A pie's `y` is in percent. A heat map has a series for each row, and boxes have one for each
    `part`. Each of the further tuples is empty, or as long as `x`.
    """

    name: Words = ""
    """From the legend or a label beside it. Empty if the chart does not name it."""
    kind: Kind
    x: tuple[Datum, ...] = Field(max_length=MOST_VALUES)
    y: tuple[Datum, ...] = Field(max_length=MOST_VALUES)
    """Numbers, unless both axes hold categories or dates."""
    exact: bool = True
    style: Style = Style()
    horizontal: bool = False
    """`x` runs along the panel's upright axis."""
    twin: bool = False
    """It is measured on the second axis of its direction."""
    part: BoxPart = ""
    points: tuple[Point, ...] = Field((), max_length=MOST_VALUES)
    """Where each value is drawn: a vertex, a marker, the middle of a bar's end, cell or slice."""
    base: _Numbers = ()
    """Where each bar or area starts, unless all start at 0. It ends at `base + y`."""
    band: bool = False
    """It is an area that marks a range, from `base` to `base + y`, and is in no stack."""
    widths: _Numbers = ()
    """Of bars and boxes, in the values of `x`'s axis."""
    y_low: _Numbers = ()
    y_high: _Numbers = ()
    """The ends of error bars."""
    x_low: _Numbers = ()
    x_high: _Numbers = ()
    cap: FiniteFloat = 0
    """The length of the line across each end of an error bar."""
    whisker: Style | None = None
    """The stroke of its error bars, or of a box's whiskers or median."""
    colours: tuple[Colour, ...] = Field((), max_length=MOST_VALUES)
    """Of each slice, cell, bar or marker, where they differ."""
    sizes: _Numbers = ()
    """Of each marker, where they differ."""
    gaps: tuple[int, ...] = Field((), max_length=MOST_VALUES)
    """The indices of the points before which a line is broken."""
    marked: tuple[int, ...] = Field((), max_length=MOST_VALUES)
    """The indices of the points that have a marker, unless all do."""
    start_angle: FiniteFloat = 0
    """Of a pie's first slice, in degrees anticlockwise from the right."""
    clockwise: bool = False
    hole: float = Field(0, ge=0, le=1)
    """A doughnut's, as a share of its radius."""

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        errors = (self.y_low, self.y_high, self.x_low, self.x_high)
        further = (self.points, self.base, self.widths, self.colours, self.sizes, *errors)
        if {len(self.y), *(len(each) for each in further if each)} != {len(self.x)}:
            raise ValueError("A series' columns differ in length.")
        return self


class Extra(Record):
    """A reference line, a shading, an arrow or the like."""

    points: tuple[Point, ...] = Field(max_length=MOST_EXTRAS)
    style: Style


class ColourBar(Record):
    box: Box
    axis: Axis
    colours: tuple[Colour, ...] = Field(max_length=256)
    """At even steps from the axis' first end to its second."""


class Panel(Record):
    box: Box
    """The area that the axes span, or the square around a pie."""
    title: Words = ""
    axes: tuple[Axis, ...] = Field((), max_length=4)
    """In each direction, the main one comes before its twin."""
    series: tuple[Series, ...] = Field((), max_length=MOST_SERIES)
    background: Colour | None = None
    spines: tuple[Side, ...] = Field((), max_length=4)
    frame: Style | None = None
    """Of the spines."""
    colour_bar: ColourBar | None = None
    extras: tuple[Extra, ...] = Field((), max_length=MOST_EXTRAS)
    """The first and simplest of its shapes that are not data."""
    unread: int = 0
    """How many of its shapes were not understood."""

    def axis(self, horizontal: bool, twin: bool = False) -> Axis | None:
        """With `twin`, the second of that direction if there is one."""
        found = [each for each in self.axes if each.is_horizontal == horizontal]
        return found[-1 if twin else 0] if found else None

    def axes_of(self, series: Series) -> tuple[Axis | None, Axis | None]:
        """Those of its `x` and its `y`."""
        along = not series.horizontal
        return self.axis(along, series.twin), self.axis(not along, series.twin)


class LegendEntry(Record):
    label: Words
    style: Style = Style()
    box: Box
    """Of its key."""


class Legend(Record):
    box: Box
    title: Words = ""
    entries: tuple[LegendEntry, ...] = Field(max_length=MOST_SERIES)
    framed: bool = False
    frame: Style | None = None
    panel: int | None = None
    """The one that it lies in."""


class Chart(Record):
    """A figure that is no chart has no panels."""

    size: Point
    millimetres: Point | None = None
    """Its size in print, where that is known."""
    background: Colour | None = None
    panels: tuple[Panel, ...] = Field((), max_length=MOST_PANELS)
    texts: tuple[Text, ...] = Field((), max_length=MOST_TEXTS)
    """All of them, also those that axes, panels and legends repeat as plain words."""
    legends: tuple[Legend, ...] = Field((), max_length=MOST_PANELS)
    notes: tuple[Words, ...] = Field((), max_length=MOST_SERIES)
    """What could not be read, for a person."""

    @property
    def series(self) -> list[Series]:
        return [each for panel in self.panels for each in panel.series]

    def resized(self, width: float) -> "Chart":
        """With its places and lengths in the pixels of a picture of this width."""
        return Chart.model_validate(_scaled(self.model_dump(), width / self.size[0]))


_LENGTHS = {
    *("size", "sizes", "box", "place", "ends", "points", "width", "dashes", "hatch_lines", "cap"),
    *("marker_size", "marker_width", "tick_length", "origin", "minor_ticks", "minor_grid"),
}


def _scaled(value: Any, factor: float, is_length: bool = False) -> Any:
    if isinstance(value, dict):
        return {name: _scaled(each, factor, name in _LENGTHS) for name, each in value.items()}
    if isinstance(value, tuple):
        return tuple(_scaled(each, factor, is_length) for each in value)
    return value * factor if is_length else value


def iso_date(days: float) -> str:
    """To the second, and with no time at midnight."""
    moment = EPOCH + timedelta(seconds=round(min(max(days, -719_162), 2_932_896) * 86_400))
    return moment.isoformat().removesuffix("T00:00:00")


def days_of(moment: datetime) -> float:
    return (moment - EPOCH) / timedelta(days=1)
