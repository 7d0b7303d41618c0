"""A description's strokes, fills and markers as matplotlib's keywords."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from toolchains.chart import Style
from toolchains.matplotlib.rebuilding.code import Keywords, digits, unless

_MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle": "^",
    "triangle down": "v",
    "triangle left": "<",
    "triangle right": ">",
    "plus": "+",
    "cross": "x",
    "star": "*",
    "pentagon": "p",
    "hexagon": "h",
    "dash": "_",
    "other": "o",
}
_STROKED = ("plus", "cross", "dash")
_HAIRLINE, _HATCH_GAP = 0.25, 12
DASHED = (3.7, 1.6)


@dataclass(frozen=True)
class Pen:
    """What most of a chart's lines are drawn with. The program says so once, at its top."""

    width: float = 1.5
    dashed: tuple[float, ...] = DASHED

    @classmethod
    def of(cls, lines: Sequence[Style]) -> Self:
        widths = Counter(map(width_of, lines))
        dashes = Counter(each for each in map(_pattern, lines) if len(each) == 2 and each[0] > 2)
        width = widths.most_common(1)[0][0] if widths else cls.width
        return cls(width, dashes.most_common(1)[0][0] if dashes else DASHED)

    def line(self, style: Style) -> Keywords:
        """For `plot` and `errorbar`."""
        if not style.stroke:
            return {"color": style.colour, "linestyle": "none", **_marker(style), **alpha(style)}
        width = width_of(style)
        stroke = {"linewidth": width if width != self.width else None, **self.dashes(style)}
        return {"color": style.stroke, **stroke, **_marker(style), **alpha(style)}

    def rule(self, style: Style) -> Keywords:
        """For a line that takes nothing from the others, such as a grid's."""
        stroke = {"color": style.colour, "linewidth": width_of(style)}
        return stroke | self.dashes(style) | alpha(style)

    def dashes(self, style: Style) -> Keywords:
        named = {self.dashed: "--", (1, 1.6): ":", (1, 1.7): ":", (6.4, 1.6, 1, 1.6): "-."}
        pattern = _pattern(style)
        return {"linestyle": named.get(pattern, (0, pattern)) if pattern else None}


def width_of(style: Style) -> float:
    return digits(style.width or _HAIRLINE, 2)


def alpha(style: Style) -> Keywords:
    return {"alpha": round(style.opacity, 2) if style.opacity < 1 else None}


def patch(style: Style) -> Keywords:
    """For bars and areas."""
    has_edge = style.stroke is not None and (style.stroke != style.fill or style.width > 0.6)
    return {
        "color": style.fill or "none",
        "edgecolor": style.stroke if has_edge else None,
        "linewidth": width_of(style) if has_edge else None,
        "hatch": _hatch(style) if style.hatched else None,
        **alpha(style),
    }


def face(style: Style) -> Keywords:
    """For calls whose `color` would paint the outline too."""
    paint = patch(style)
    return {"facecolor": paint.pop("color"), **paint}


def _hatch(style: Style) -> str:
    """Each repeat of its sign adds as many lines again."""
    sign = style.hatch[:1].strip("?") or "/"
    gap = _HATCH_GAP * (math.sqrt(2) if sign in "/\\x" else 1)
    return sign * min(max(round(gap / (style.hatch_lines[0] or gap / 2)), 1), 10)


def dots(style: Style) -> Keywords:
    """For `scatter`."""
    shape, edge = _MARKERS.get(style.marker, "o"), style.marker_stroke
    is_stroked = style.marker in _STROKED and not style.marker_fill
    return {
        "s": digits(marker_size(style) ** 2, 2),
        "marker": None if shape == "o" else _shape(style),
        "color": style.colour if is_stroked else style.marker_fill or "none",
        "edgecolor": edge if edge != style.marker_fill and not is_stroked else None,
        "linewidth": width_of(style) if edge else 0,
        **alpha(style),
    }


def marker_size(style: Style, size: float | None = None) -> float:
    return (size or style.marker_size or 4) / (math.sqrt(2) if style.marker == "diamond" else 1)


def _shape(style: Style) -> str:
    shape = _MARKERS[style.marker]
    return {"+": "P", "x": "X"}.get(shape, shape) if style.marker_fill else shape


def _marker(style: Style) -> Keywords:
    if not style.marker:
        return {}
    colour = style.stroke or style.colour
    fill, edge = style.marker_fill or "none", style.marker_stroke
    return {
        "marker": _shape(style),
        "markersize": round(marker_size(style), 1),
        "mfc": fill if fill != colour and style.marker not in _STROKED else None,
        "mec": edge if edge != colour else None,
        "mew": unless(style.marker_width or style.width, 1, 0.1) if edge else 0,
    }


def _pattern(style: Style) -> tuple[float, ...]:
    """In line widths, as matplotlib counts. A dash of no length is a round dot."""
    dashes = style.dashes * (1 + len(style.dashes) % 2)
    lengths = [round(each / width_of(style), 1) for each in dashes]
    return tuple(max(each, 1 - at % 2) for at, each in enumerate(lengths)) if any(lengths) else ()
