"""A description's texts as matplotlib takes them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from toolchains.boxes import Box, union
from toolchains.chart import Text
from toolchains.matplotlib.rebuilding.code import Keywords, unless
from toolchains.reading import typefaces

_SHIFTED = re.compile(r"((?:[\^_]\{[^{}]*\})+)")
_DESCENDS = re.compile(r"[gjpqyQ()\[\]{}|_μρβγη@]")
_ASCENDS = re.compile(r"[^acegmnopqrsuvwxyz\s.,:;+=~_-]")
_DESCENT, _ABOVE_X_HEIGHT = 0.21, 0.2  # of the font's size


def words(text: str) -> str:
    """Raised and lowered parts become formulas, and dollar signs stay dollar signs."""
    pieces = _SHIFTED.split(text.replace("\N{REPLACEMENT CHARACTER}", ""))
    return "".join(
        "$" + re.sub(r"([ %#$])", r"\\\1", piece.replace("\\", "")) + "$"
        if at % 2
        else piece.replace("$", r"\$")
        for at, piece in enumerate(pieces)
    )


def lines_of(texts: Sequence[Text]) -> str:
    turned = round(texts[0].angle) % 360
    order = {90: lambda t: t.box[0], 270: lambda t: -t.box[0]}.get(turned, lambda t: t.box[1])
    return "\n".join(words(each.text) for each in sorted(texts, key=order))


def line_box(*texts: Text) -> Box:
    """The box by which matplotlib places them, which has room for letters that they lack."""
    return union(map(_line_box, texts))


def _line_box(text: Text) -> Box:
    below = 0 if _DESCENDS.search(text.text) else _DESCENT * text.size
    above = 0 if _ASCENDS.search(text.text) else _ABOVE_X_HEIGHT * text.size
    left, top, right, bottom = text.box
    if text.origin and (turned := round(text.angle) % 360) in (0, 90, 270):
        ink = {0: bottom - text.origin[1], 90: right - text.origin[0], 270: text.origin[0] - left}
        below = max(0, _DESCENT * text.size - ink[turned])
    bearing = 0.05 * text.size
    return {
        0: (left - bearing, top - above, right + bearing, bottom + below),
        90: (left - above, top - bearing, right + below, bottom + bearing),
        270: (left - below, top - bearing, right + above, bottom + bearing),
    }.get(round(text.angle) % 360, text.box)


def baseline(text: Text) -> float:
    return text.origin[1] if text.origin else line_box(text)[3] - _DESCENT * text.size


@dataclass(frozen=True)
class Type:
    """What most of a chart's text is set in. The program says so once, at its top."""

    family: str = ""
    size: float = 10
    colour: str = "#000000"

    @classmethod
    def of(cls, texts: Sequence[Text]) -> Self:
        # Not that of the many numbers in a heat map's cells, which may be white.
        if not (texts := [each for each in texts if each.role] or texts):
            return cls()
        families = Counter(typefaces.nearest(each.font) for each in texts)
        sizes = Counter(round(each.size, 1) or 10 for each in texts)
        colours = Counter(each.colour for each in texts)
        family, size, colour = (each.most_common(1)[0][0] for each in (families, sizes, colours))
        return cls(str(family), float(size), str(colour))

    def settings(self, text: Text) -> Keywords:
        """Where a text differs from it."""
        family = typefaces.nearest(text.font)
        return {
            "fontsize": unless(text.size or self.size, self.size, 0.15),
            "color": text.colour if text.colour != self.colour else None,
            "fontweight": "bold" if text.bold else None,
            "fontstyle": "italic" if text.italic else None,
            "fontfamily": family if text.font and family != self.family else None,
        }
