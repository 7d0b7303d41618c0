"""Text and legends that the edge of the figure cuts off."""

from collections.abc import Iterator

from paircoder.figures.checks.figure import Page, grouped
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Problem
from toolchains.trace import Element

_SIDES = ("left", "top", "right", "bottom")


def clipped(page: Page) -> Iterator[Finding]:
    legends = [each for each in page.elements if each.kind == "legend"]
    cut = [each for each in legends if _side(page, each)]
    cut += [each for each in page.texts if _side(page, each) and page.parent(each) not in cut]
    for parts in grouped(cut, lambda each: _side(page, each)):
        remedy = "Widen that margin" if page.is_chart else "Move it inwards"
        how = "cut off at" if any(map(page.shows, parts)) else "out of sight beyond"
        facts = Facts(Problem.CLIPPED, how=how, where=_side(page, parts[0]) or "")
        yield page.finding(facts, parts, remedy=f"{remedy}, or {page.smaller_type()}")


def _side(page: Page, element: Element) -> str | None:
    left, top, right, bottom = element.box
    beyond, side = max(
        zip((-left, -top, right - page.width, bottom - page.height), _SIDES, strict=True)
    )
    return side if beyond > max(1, element.font_size / 20) else None
