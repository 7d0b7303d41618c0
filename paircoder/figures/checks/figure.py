"""A render with its trace, and how the checks group and name its elements."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paircoder.figures.box import Box
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, listed
from toolchains.boxes import shared, union
from toolchains.diagram import Diagram
from toolchains.grouping import grouped
from toolchains.naming import Name, texts_like
from toolchains.paper import Paper
from toolchains.rasters import on_white
from toolchains.text import quoted
from toolchains.trace import Element, Trace


class CheckedFigure:
    def __init__(self, render: Image.Image, trace: Trace, paper: Paper | None) -> None:
        self.pixels = np.asarray(on_white(render))
        self.width, self.height = render.size
        self.elements, self.owners, self.paper = trace.elements, trace.owner_map, paper
        self.diagram = trace.diagram or Diagram()
        self.texts = [each for each in self.elements if each.kind == "text" and each.text.strip()]
        self.is_chart = any(each.kind == "axes" for each in self.elements)
        self._indices = {id(each): index for index, each in enumerate(self.elements)}

    def parent(self, element: Element) -> Element | None:
        return None if element.parent is None else self.elements[element.parent]

    def shows(self, element: Element) -> bool:
        return shared(element.box, (0, 0, self.width, self.height)) is not None

    def within(self, box: Sequence[float]) -> tuple[int, int, int, int]:
        """The whole pixels of a box that are on the page. There is always one."""
        return Box(*box).pixels((self.width, self.height))

    def around(
        self, element: Element, margin: float = 0
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The pixels in its box, and which of them are its own."""
        window = Box(*element.box).grown(margin).window((self.width, self.height))
        return self.pixels[window], self.owners[window] == self._indices[id(element)]

    def ink(self, element: Element) -> NDArray[np.float64]:
        """The x and y of each pixel where it shows."""
        corner = self.within(element.box)[:2]
        return np.asarray(np.argwhere(self.around(element)[1])[:, ::-1] + corner, float)

    def finding(
        self,
        facts: Facts,
        parts: Sequence[Element],
        box: Sequence[float] | None = None,
        **phrases: Any,
    ) -> Finding:
        """It points at the first part's line, and boxes the parts in that one's panel."""
        first = parts[0]
        place = self.within(box or union(each.box for each in parts if each.parent == first.parent))
        text = facts.sentence(phrases.pop("name", None) or named(parts), **phrases)
        return Finding(
            kind=facts.issue.kind,
            text=text[0].upper() + text[1:],
            box=place,
            render_box=place,
            line=first.line,
            element=first.name,
            issue=facts.issue.name.lower(),
        )

    def smaller_type(self) -> str:
        """Advice for a crowded figure. Only a chart in print has a setting for the type size."""
        return "lower the type size" if self.paper and self.is_chart else "use smaller type"


def family(element: Element) -> Hashable:
    """What one change would fix together: all x tick labels, or all that one line writes."""
    return (element.role, element.axis) if element.role else element.line or element.name


def named(parts: Iterable[Element]) -> Name:
    """`the x tick labels and the title`"""
    distinct = {each.name: each for each in parts}.values()
    names = [_named_together(each) for each in grouped(distinct, family)]
    if len(names) > 3:
        names[2:] = ["more"]
    return Name(listed(names), len(distinct) > 1 or any(each.plural for each in distinct))


def _named_together(parts: list[Element]) -> str:
    first = parts[0]
    if len(parts) > 1 and first.kind == "text" and first.role:
        return f"the {texts_like(first)}"
    if len(parts) > 2:
        name = f"text {quoted(first.text)}" if first.kind == "text" else first.name
        return f"the {name} and {len(parts) - 1} more like it"
    return " and ".join(f"the {each.name}" for each in parts)
