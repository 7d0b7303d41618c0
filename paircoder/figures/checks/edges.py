"""Text and legends that the edge of the figure cuts off."""

from collections.abc import Iterator

from paircoder.figures.checks.figure import CheckedFigure
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.grouping import grouped
from toolchains.trace import Element

_SIDES = ("left", "top", "right", "bottom")


def clipped(figure: CheckedFigure) -> Iterator[Finding]:
    legends = [each for each in figure.elements if each.kind == "legend"]
    cut = [each for each in legends if _side(figure, each)]
    cut += [each for each in figure.texts if _side(figure, each) and figure.parent(each) not in cut]
    for parts in grouped(cut, lambda each: _side(figure, each)):
        remedy = "Widen that margin" if figure.is_chart else "Move it inwards"
        how = "cut off at" if any(map(figure.shows, parts)) else "out of sight beyond"
        facts = Facts(Issue.CLIPPED, how=how, where=_side(figure, parts[0]) or "")
        yield figure.finding(facts, parts, remedy=f"{remedy}, or {figure.smaller_type()}")


def _side(figure: CheckedFigure, element: Element) -> str | None:
    left, top, right, bottom = element.box
    beyond, side = max(
        zip((-left, -top, right - figure.width, bottom - figure.height), _SIDES, strict=True)
    )
    return side if beyond > max(1, element.font_size / 20) else None
