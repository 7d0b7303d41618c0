"""What is laid out, and the SVG elements that draw it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from toolchains.svg.browser.labels.nodes import HtmlNode
from toolchains.svg.document import XML_SPACE, Element, new


@dataclass(frozen=True)
class Mark:
    tag: str
    x: float
    y: float
    attributes: Mapping[str, object]
    spans: tuple[tuple[HtmlNode, str], ...] = ()

    def element(self, x: float, y: float) -> Element:
        made = new(self.tag, None, x=f"{self.x + x:g}", y=f"{self.y + y:g}", **self.attributes)
        for node, words in self.spans:
            holder = made if len(self.spans) == 1 and not node.raised else new("tspan", made)
            holder.attrib.update(_lettering(node))
            holder.text = words
            made.set(XML_SPACE, "preserve")
        return made


@dataclass
class LayoutBox:
    width: float = 0
    height: float = 0
    baseline: float | None = None
    """Of its last line."""
    marks: list[Mark] = field(default_factory=list)

    def place(self, inner: "LayoutBox", x: float, y: float) -> None:
        self.marks += [replace(each, x=each.x + x, y=each.y + y) for each in inner.marks]
        if inner.baseline is not None:
            self.baseline = y + inner.baseline


def _lettering(node: HtmlNode) -> dict[str, str]:
    attributes = {
        "font-family": node.get("font-family"),
        "font-size": f"{node.size:g}",
        "font-weight": str(node.weight),
        "font-style": "italic" if node.is_slanted else "normal",
        "fill": node.get("color") or "black",
        "baseline-shift": f"{node.raised:g}" if node.raised else "",
        **{name: node.get(name) for name in ("letter-spacing", "text-decoration", "visibility")},
    }
    return {name: value for name, value in attributes.items() if value}
