"""What attributes, style sheets and ancestors say about an element, and on which line."""

import functools

from tinycss2.color3 import parse_color  # type: ignore[import-untyped]

from toolchains.svg.browser.cascade import Setting, Style, Styles
from toolchains.svg.document import Element
from toolchains.svg.geometry import length
from toolchains.svg.source import Tag

INHERITED = {
    "fill": "black",
    "fill-opacity": "1",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "color": "black",
    "font-size": "16",
    "visibility": "visible",
}
_OWN = ("opacity", "display", "transform", "transform-origin", "clip-path", "mask")
DEFAULTS: Style = {name: Setting(value) for name, value in INHERITED.items()}


class Cascade:
    """For a mended tree, and the styles that it was given."""

    def __init__(self, styles: Styles, tags: dict[Element, Tag]) -> None:
        self._styles, self._tags = styles, tags

    def declared(self, element: Element) -> Style:
        line = self._tags[element].line if element in self._tags else None
        style = {
            name: Setting(value.strip(), line)
            for name, value in element.items()
            if name in INHERITED or name in _OWN
        }
        for name, it in self._styles.get(element, {}).items():
            style[name] = Setting(it.value, it.line or line)
        return style

    def computed(self, element: Element, parent: Style) -> Style:
        own = {name: it for name, it in self.declared(element).items() if it.value != "inherit"}
        if size := own.get("font-size"):
            above = float(parent["font-size"].value)
            own["font-size"] = Setting(str(length(size.value, above, above) or above), size.line)
        return {name: parent[name] for name in INHERITED} | own


def paint(style: Style, name: str) -> tuple[str | None, float]:
    """Its colour, if it is plain, and its opacity, which is 0 for no paint at all."""
    value = style[name].value
    colour, alpha = _colour(style["color"].value if value.lower() == "currentcolor" else value)
    return colour, alpha * fraction(style, f"{name}-opacity")


def fraction(style: Style, name: str) -> float:
    return min(1, max(0, length(style[name].value, otherwise=1))) if name in style else 1


@functools.cache
def _colour(value: str) -> tuple[str | None, float]:
    colour = parse_color(value)
    if not isinstance(colour, tuple):
        return None, float(value != "none")
    red, green, blue = (round(255 * min(1, max(0, level))) for level in colour[:3])
    return (f"#{red:02x}{green:02x}{blue:02x}" if colour[3] else None), colour[3]
