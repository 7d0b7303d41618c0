"""What findings say. Each sentence is made here from facts, and none is ever read again."""

import string
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NamedTuple

from paircoder.figures.box import Box
from paircoder.figures.finding import HOUSE_STYLE
from toolchains.naming import Name
from toolchains.text import quoted
from toolchains.trace import Axis

LONGEST_QUOTE = 60
_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


class Issue(Enum):
    """A finding's kind, and its words. `{is}`, `{has}`, `{s}` and `{es}` agree with the name."""

    def __init__(self, kind: str, words: str) -> None:
        self.kind, self.words = kind, words

    TEXT = "text", "{bare} reads {present:quoted}; the target has {wanted:quoted}"
    UNREADABLE = "text", "{bare} reads {present:quoted}; the target has something else"
    SWAPPED = "text", "{quoting} are swapped"
    TEXT_MOVED = "position", "{quoting} is {move:direction}"
    EXTRA_TEXT = "extra", "the target lacks {quoting}"
    MISSING_TEXT = "missing", "the target has the text {wanted:quotes}{at} that the render lacks"
    MISSING_TITLE = "missing", "the target has a title {wanted:quotes} that the render lacks"
    MISSING_LABEL = "missing", "the target has {axis:a} label {wanted:quotes} that the render lacks"
    WEIGHT = "style", "{name} {is} {present}; the target has {wanted} type"
    FONT = "font", "{name} {is} in another font or size: {how} than the target's"
    ALL_FONTS = "font", "the text is in another font or size: {how} than the target's"

    TICKS = "text", "{ticks} read {present:row}; the target has {wanted:row}"
    TICK_ANGLE = "position", "{ticks} are {present:turned}; the target's are {wanted:turned}"
    MISSING_TICKS = "missing", "the target has {ticks} that the render lacks: {wanted:row}"
    LIMITS = "position", "{axis} axis{panel} runs from about {present}; the target's from {wanted}"
    AXES_SIZE = "layout", "{margins}: the axes are {how:list}"

    UNSURE = (
        "unsure",
        "the target's axes were not found, so the values{panel} were not compared",
    )

    VALUE = "shape", "{where}: {present}; the target has {how}{wanted}"
    VALUES = "shape", "{where}: {present} of {wanted} values differ. {parts:values}"
    BAR_WIDTH = "shape", "{name} {is} too {how}; the target's {is} {ratio:.1f} times as wide"

    MISSING_LEGEND = "missing", "the target has a legend of {wanted:quotes} that the render lacks"
    EXTRA_LEGEND = "extra", "the target has no {name} there"
    MISSING_ENTRIES = "missing", "the target's {name} also has {wanted:quotes}"
    ENTRIES_TOO = "missing", "; its {name} also has {wanted:quotes}"
    LEGEND_ORDER = "position", "the target's {name} is arranged otherwise: {wanted:row}"

    MISSING_GRID = "missing", "the target has {axis:grid} that the render lacks"
    EXTRA_GRID = "extra", "the target has no {axis:grid}"
    GRID_DASHES = "style", "the {axis:grid} are {present}; the target's are {wanted}"
    GRID_STRENGTH = "style", "the {axis:grid} are {how} than the target's"
    MISSING_SPINES = "missing", "the target has {wanted:spines}{panel} that the render lacks"
    EXTRA_SPINES = "extra", "the render has {present:spines}{panel} that the target lacks"

    COLOUR = "colour", "{name} {is} {present}; the target has {wanted}"
    BACKGROUND = "colour", "the background of the {name} is {present}; the target has {wanted}"
    OTHER_COLOUR = "colour", "{name} differ{s} from the target in colour"
    PALETTE = "colour", "{name} {has} other colours than the target's: {parts:list}"
    IN_PALETTE = "colour", "{name} {is} {present} for {wanted}"
    PICTURE = "colour", "{name} {has} other colours than the target's{at}"

    DASHES = "style", "{name} {is} {present}; the target's is {wanted}"
    WIDTH = "style", "{name} {is} too {how}; the target's is {ratio:.1f} times as wide"
    COURSE = "shape", "{name} take{s} another course than the target's{at}"
    OVERRUN = "shape", "{name} go{es} further than the target's{at}"
    LINE_MOVED = "position", "{name} run{s} {move:direction}{at}"
    MISSING_PART = "missing", "{name} lack{s} a part that the target has{at}"
    MISSING_CAPS = "missing", "{name} {has} no caps; the target's have"

    MARKER = "marker", "{name} {is} {present:plural}; the target has {wanted:plural}"
    MARKER_FILL = "marker", "{name} {is} {present}; the target's are {wanted}"
    MARKER_SIZE = "marker", "{name} {is} too {how}; the target's are {ratio:.1f} times as wide"
    OTHER_MARKERS = "marker", "{name} differ{s} from the target's in shape or size"
    UNMARKED = "marker", "{name} {has} no markers; the target's has {wanted:plural}"
    MARKED = "marker", "the target has the line, but not the {name}"
    EXTRA_MARKERS = "extra", "some {name} are not in the target, {where}"
    MISSING_MARKERS = "missing", "the target has more {name}, {where}"
    MARKER_MOVED = "position", "one of the {name} is {move:direction}, {where}"
    MARKERS_MOVED = "position", "{name} {is} out of place{at}"

    EXTRA = "extra", "{name} {is} not in the target"
    MISSING = "missing", "the target has {how} in {wanted}{at} that the render lacks"
    PHOTOGRAPH = "missing", "the region{at} is a photograph, which shapes cannot match"
    MOVED = "position", "{name} {is} {move:direction}"
    SIZE = "shape", "{name} {is} too {how}"
    OUTLINE = "shape", "{name} differ{s} in outline{at}"
    FALLS_SHORT = "shape", "{name} fall{s} short{at}"
    OVERREACHES = "shape", "{name} reach{es} too far{at}"

    # Against a reference, of which only the style counts.
    STYLE_PAGE = "colour", "the page is {present}; the reference's is {wanted}"
    STYLE_PLOT = "colour", "the plot's background is {present}; the reference's is {wanted}"
    STYLE_TEXT = "colour", "the axes' text is {present}; the reference's is about {wanted}"
    STYLE_COLOUR = "colour", "{name} {is} {present}; the reference uses {how:row}"
    STYLE_SCALE = "colour", "{name} {is} {present}, among others; the reference uses {how:row}"
    STYLE_COLOURLESS = "colour", "the marks have no colour; the reference uses {how:row}"
    STYLE_COLOURED = "colour", "{name} {is} {present}; the reference's marks have no colour"
    STYLE_GRID_COLOUR = "colour", "the grid is about {present}; the reference's is about {wanted}"
    STYLE_GRID = "style", "the plot has {present:grids}; the reference has {wanted:grids}{how:tint}"
    STYLE_SPINES = "style", "the plot has {present:spines}; the reference has {how} there"
    STYLE_NO_SPINES = (
        "style",
        "the reference has {wanted:spines}, which the plot lacks or barely shows",
    )

    # Against a house style.
    HOUSE_FONT = HOUSE_STYLE, "{name} {is} in {present}; the house style has {wanted}"
    HOUSE_TYPE = HOUSE_STYLE, "{name} {is} {present:g} pt; the house style has {wanted:g} pt"
    HOUSE_TITLE = HOUSE_STYLE, "{name} {is} {present:list}; the house style has {wanted:list}"
    HOUSE_COLOUR = HOUSE_STYLE, "{name} {is} {present}, which is not in the house palette"
    HOUSE_REPEAT = HOUSE_STYLE, "{present:quotes} look the same: the house palette has run out"
    HOUSE_GROUND = HOUSE_STYLE, "{name} {is} {present}; the house style has {wanted}"
    HOUSE_WIDTH = HOUSE_STYLE, "the figure is {present:.0f} mm wide; the house style has {wanted}"
    HOUSE_GRID = HOUSE_STYLE, "the plot has {present:grids}; the house style has {wanted:grids}"
    HOUSE_FRAME = HOUSE_STYLE, "the plot has {present:spines}; the house style has {wanted:spines}"

    # Checks, which need no target.
    CLIPPED = "clipped", "{name} {is} {how} the {where} edge. {remedy}."
    COLLISION = "collision", "{name} collide. {remedy}."
    CROWDED = "collision", "{name} run into each other. {remedy}."
    SPILT = "collision", "{name} run{s} into another panel. {remedy}."
    COVERED = "legend", "{name} covers part of {how}. {remedy}."
    TINY = "tiny", "{name} {is} too small to read at this figure's size. Use larger type."
    TINY_IN_PRINT = (
        "tiny",
        "{name} {is} {how} {present:.1f} pt on paper, where {wanted} pt is the least that reads "
        "well. {remedy}, or choose a wider size.",
    )
    FAINT = (
        "contrast",
        "{name} {is} hard to see against the background. The contrast is {present} to 1"
        "{wanted:needed}. Use a {how} colour.",
    )
    DANGLING = "dangling", "{name} {where} in empty space. Attach it to a box, or remove it."
    SHORT = "dangling", "{name} {where} well short of {how}. Take it up to the box."
    OVERFLOW = "overflow", "{name} overflows its box. Enlarge the box, or use smaller type."
    CONFUSABLE = "colour-blind", "{series:list} look alike to {how}.{pairs:pairs} {remedy}."


class Facts(NamedTuple):
    """What a finding says of its subject."""

    issue: Issue
    present: Any = ""
    """The render's value: a colour, a text, a list of texts, a kind of dash, an angle."""
    wanted: Any = ""
    axis: Axis | None = None
    how: Any = ""
    """A word of degree or manner, such as `thin`."""
    where: str = ""
    move: tuple[float, float] = (0, 0)
    """How far the subject would have to go, right and down."""
    ratio: float = 1

    @property
    def stored(self) -> dict[str, Any]:
        """Fields of its `Finding`."""
        is_value = self.issue.kind in ("colour", "text") and isinstance(self.present, str)
        present = self.present if is_value and self.present else None
        return {"issue": self.issue.name.lower(), "axis": self.axis, "present": present}

    def sentence(self, name: Name, **phrases: Any) -> str:
        verbs = ("are", "have", "", "") if name.plural else ("is", "has", "s", "es")
        phrases |= zip(("is", "has", "s", "es"), verbs, strict=True)
        return _Formatter().format(
            self.issue.words,
            name=name.words,
            at=self.where and f" {self.where}",
            ticks=f"{self.axis} tick labels{phrases.get('panel', '')}",
            margins="margins or figure size differ from the target's",
            **self._asdict(),
            **phrases,
        )


def place(box: Box, within: Box, everywhere: str = "all over") -> str:
    if box.width > 0.7 * within.width and box.height > 0.7 * within.height:
        return everywhere
    x, y = box.moved(1, -within.left, -within.top).centre
    column, row = 3 * x / max(1, within.width), 3 * y / max(1, within.height)
    return _PLACES[int(min(max(row, 0), 2))][int(min(max(column, 0), 2))]


def figure(value: float) -> str:
    """`19,040.2`, `0.00012`, `3e-09`"""
    return f"{value + 0.0:,.10g}" if abs(value) >= 1e4 else f"{value + 0.0:.10g}"


def listed(items: Sequence[str], most: int = 3) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _row(words: Sequence[str]) -> str:
    words = [each[:20] for each in words]
    return ", ".join(words if len(words) < 9 else [*words[:5], "…", words[-1]])


def _direction(move: tuple[float, float]) -> str:
    across, down = move
    least = 0.4 * max(abs(across), abs(down))
    ways = ["too high" if down > 0 else "too low"] * int(abs(down) >= least)
    ways += ["too far left" if across > 0 else "too far right"] * int(abs(across) >= least)
    return " and ".join(ways)


_RUNNING = {"y": "horizontal", "x": "vertical"}
_FORMATS: dict[str, Callable[[Any], str]] = {
    "quoted": lambda text: quoted(text, LONGEST_QUOTE),
    "quotes": lambda texts: listed([quoted(each, LONGEST_QUOTE) for each in texts]),
    "list": listed,
    "values": lambda sentences: ". ".join(sentences[:3]),
    "row": _row,
    "direction": _direction,
    "plural": lambda shape: shape + ("es" if shape.endswith(("s", "h")) else "s"),
    "turned": lambda angle: f"turned by about {angle:g}°" if angle else "level",
    "a": lambda axis: "an x" if axis == "x" else f"a {axis}",
    "grid": lambda axis: f"{_RUNNING[axis]} grid lines" if axis else "grid lines",
    "grids": lambda axes: (
        f"{listed([_RUNNING[e] for e in axes])} grid lines" if axes else "no grid"
    ),
    "tint": lambda colour: f", in about {colour}" if colour else "",
    "spines": lambda sides: (
        f"a {sides[0]} spine" if len(sides) == 1 else f"{listed(sides or ['no'])} spines"
    ),
    "needed": lambda ratio: f", and text needs {ratio} to 1" if ratio else "",
    "pairs": lambda count: {1: "", 2: " Another pair merges too."}.get(
        count, " Other pairs merge too."
    ),
}


class _Formatter(string.Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        return _FORMATS[spec](value) if spec in _FORMATS else format(value, spec)
