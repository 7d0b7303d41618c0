"""An HTML element with its computed style."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags

from toolchains.print_layout import fonts
from toolchains.svg import geometry
from toolchains.svg.browser.cascade import Styles
from toolchains.svg.document import Element, name_of

_INHERITED = (
    *("color", "font-family", "font-style", "font-weight", "letter-spacing", "line-height"),
    *("text-align", "text-decoration", "text-transform", "visibility", "white-space"),
    *("list-style", "list-style-type", "border-collapse"),
)
_SIZES = {
    "xx-small": "9",
    "x-small": "10",
    "small": "13",
    "medium": "16",
    "large": "18",
    "x-large": "24",
    "xx-large": "32",
    "smaller": "83.3%",
    "larger": "120%",
}
_WEIGHTS = {"bold": 700, "bolder": 700, "lighter": 300}
_RAISED = {"super": 1 / 3, "sub": -1 / 5}


class Extent(NamedTuple):
    above: float
    below: float
    """The baseline."""


class HtmlNode:
    def __init__(self, element: Element, styles: Styles, parent: "HtmlNode | None") -> None:
        self.element, self._styles = element, styles
        self.name = etree.QName(element).localname
        given = dict(element.items()) if name_of(element) else {}
        given |= {name: it.value for name, it in styles.get(element, {}).items()}
        given = {
            name: "" if value == "initial" else value
            for name, value in given.items()
            if value not in ("inherit", "unset", "revert")
        }
        above: float = parent.size if parent else 16
        size = given.get("font-size", "")
        self.size: float = geometry.length(_SIZES.get(size, size), above, above, above)
        if given.get("line-height", "").endswith(("%", "em")):  # it is inherited as a length
            height = geometry.length(given["line-height"], self.size, self.size)
            given["line-height"] = f"{height}px"
        inherited = {name: parent.get(name) for name in _INHERITED} if parent else {}
        self._style: dict[str, str] = inherited | given
        self.raised: float = above * _RAISED.get(self.get("vertical-align"), 0)
        self.behind: str = ""
        """The background of the words in an inline element."""
        if parent and self.display == "inline" and not name_of(element):
            self.raised += parent.raised
            self.behind = self.get("background-color") or parent.behind

    def get(self, name: str) -> str:
        return self._style.get(name, "")

    def length(self, name: str, whole: float | None = None) -> float | None:
        value = self.get(name) or (
            self.element.get(name, "") if name in ("width", "height") else ""
        )
        if not value[:1].strip("-+.").isdigit() and not value[1:2].isdigit():
            return None
        if value.endswith("%") and whole is None:
            return None
        return geometry.length(value, whole or 0, self.size)

    @property
    def display(self) -> str:
        return self.get("display") or "inline"

    @functools.cached_property
    def content(self) -> list["HtmlNode | str"]:
        def parts() -> Iterator[HtmlNode | str]:
            yield self.element.text or ""
            for child in self.element:
                if isinstance(child.tag, str) and not name_of(child):
                    yield HtmlNode(child, self._styles, self)
                yield child.tail or ""

        return [each for each in parts() if isinstance(each, str) or each.display != "none"]

    @property
    def family(self) -> str:
        return self.get("font-family").strip("'")

    @property
    def weight(self) -> int:
        weight = self.get("font-weight")
        return int(weight) if weight.isdigit() else _WEIGHTS.get(weight, 400)

    @property
    def is_slanted(self) -> bool:
        return self.get("font-style").startswith(("italic", "oblique"))

    def width_of(self, text: str) -> float:
        ems = _ems(text, self.family, self.weight, self.is_slanted)
        return ems * self.size + (self.length("letter-spacing") or 0) * len(text)

    @functools.cached_property
    def letters(self) -> Extent:
        """A browser rounds these."""
        font = _font(self.family, self.weight, self.is_slanted)
        scale = self.size / font.units_per_EM
        return Extent(round(font.ascender * scale), round(-font.descender * scale))

    @functools.cached_property
    def line(self) -> Extent:
        font, height = _font(self.family, self.weight, self.is_slanted), self.length("line-height")
        if height is None:
            gap = (font.height - font.ascender + font.descender) * self.size / font.units_per_EM
            height = sum(self.letters) + round(gap)
        elif self.get("line-height")[-1].isdigit():
            height *= self.size
        above = self.letters.above + (height - sum(self.letters)) // 2
        return Extent(above + self.raised, height - above - self.raised)


@functools.lru_cache(4096)  # a word is measured at each level of nesting
def _ems(text: str, family: str, weight: int, is_slanted: bool) -> float:
    font = _font(fonts.best_for(text, family), weight, is_slanted)
    glyphs = [font.get_char_index(ord(letter)) for letter in text]
    units = sum(font.load_glyph(each, LoadFlags.NO_SCALE).horiAdvance for each in glyphs)
    units += sum(font.get_kerning(*pair, Kerning.UNSCALED) for pair in itertools.pairwise(glyphs))
    return units / font.units_per_EM


@functools.cache
def _font(family: str, weight: int, is_slanted: bool) -> FT2Font:
    return font_manager.get_font(fonts.face(family, weight, is_slanted))
