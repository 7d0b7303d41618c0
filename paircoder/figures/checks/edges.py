"""Text and legends that the edge of the figure cuts off."""

from collections.abc import Iterator

from paircoder.figures.checks.page import Page, grouped, is_or_are, named
from paircoder.figures.finding import Finding
from toolchains.trace import Element

_SIDES = ("left", "top", "right", "bottom")


def clipped(page: Page) -> Iterator[Finding]:
    legends = [each for each in page.elements if each.kind == "legend"]
    cut = [each for each in legends if _side(page, each)]
    cut += [each for each in page.texts if _side(page, each) and page.parent(each) not in cut]
    for parts in grouped(cut, lambda each: _side(page, each)):
        remedy = "Widen that margin" if page.is_chart else "Move it inwards"
        fault = "cut off at" if any(map(page.shows, parts)) else "out of sight beyond"
        yield page.finding(
            "clipped",
            f"{named(parts)} {is_or_are(parts)} {fault} the {_side(page, parts[0])} edge. "
            f"{remedy}, or {page.smaller_type()}.",
            parts,
        )


def _side(page: Page, element: Element) -> str | None:
    left, top, right, bottom = element.box
    beyond, side = max(
        zip((-left, -top, right - page.width, bottom - page.height), _SIDES, strict=True)
    )
    return side if beyond > max(1, element.font_size / 20) else None
