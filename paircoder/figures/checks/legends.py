"""A legend that hides what it explains."""

from collections.abc import Iterator

from PIL import Image, ImageDraw

from paircoder.figures.box import Box
from paircoder.figures.checks.figure import CheckedFigure, named
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import shared
from toolchains.trace import ERROR_BARS, Element

_GRAZE = 0.3
"""In ems. What only passes under the legend's padding is not hidden."""
_IN_PIECES = {
    *ERROR_BARS,
    "stems",
    "lines",
    "contours",
    "lines of the means",
    "lines of the medians",
}
"""Their points are of many strokes, and so are not joined one to the next."""


def legends_over_data(figure: CheckedFigure) -> Iterator[Finding]:
    for index, legend in enumerate(figure.elements):
        if legend.kind != "legend":
            continue
        em = max((each.font_size for each in figure.texts if each.parent == index), default=0)
        core = Box(*legend.box).grown(-_GRAZE * em)
        others = (each for each in figure.elements if each.parent != index)
        if hidden := [each for each in others if _lies_under(figure, each, core)]:
            facts = Facts(Issue.COVERED, how=named(hidden).words)
            remedy = "Move it to an empty corner, or outside the axes"
            yield figure.finding(facts, [legend], remedy=remedy)


def _lies_under(figure: CheckedFigure, element: Element, legend: Box) -> bool:
    """The inside of a wide band says nothing, so only an area's outline counts."""
    common = shared(element.box, legend)
    if not common or element.role in ("pane", "legend key"):
        return False
    if element.kind in ("text", "bar"):
        return True
    if element.kind not in ("line", "markers", "area") or not element.points:
        return False
    left, top, right, bottom = figure.within(common)
    sheet = Image.new("1", (right - left, bottom - top))
    points = [(x - left, y - top) for x, y in element.points]
    if element.kind == "markers" or (element.shape or element.role) in _IN_PIECES:
        ImageDraw.Draw(sheet).point(points, 1)
    else:
        ImageDraw.Draw(sheet).line(points, 1)
    return sheet.getbbox() is not None
