"""Text and data that fade into what lies behind them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paircoder.figures.checks.colours import contrast, levels
from paircoder.figures.checks.figure import CheckedFigure, family
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Facts, Issue
from toolchains.boxes import area
from toolchains.grouping import grouped
from toolchains.trace import Element

_FOR_TEXT_IN_PRINT, _FOR_TEXT, _FOR_DATA = 3, 2.3, 1.25
_MOST_PIXELS_READ = 2000


class _Contrast(NamedTuple):
    element: Element
    ratio: float
    on_light: bool


def low_contrast(figure: CheckedFigure) -> Iterator[Finding]:
    least = _FOR_TEXT_IN_PRINT if figure.paper else _FOR_TEXT
    texts = (_measure(figure, each) for each in figure.texts if not _is_watermark(figure, each))
    faint = sorted((each for each in texts if each and each.ratio < least), key=lambda e: e.ratio)
    for group in grouped(faint, lambda each: _cause(figure, each.element)):
        yield _finding(figure, group, _FOR_TEXT_IN_PRINT)
    series = grouped(filter(_is_data, figure.elements), lambda e: (e.parent, e.fill, e.stroke))
    largest = (max(each, key=lambda mark: area(mark.box)) for each in series[:50])
    marks = (_measure(figure, each) for each in largest) if figure.is_chart else ()
    faint = [each for each in marks if each and each.ratio < _FOR_DATA]
    for group in grouped(faint, lambda each: family(each.element)):
        yield _finding(figure, group, None)


def _finding(figure: CheckedFigure, group: list[_Contrast], wanted: float | None) -> Finding:
    parts, worst = [each.element for each in group], group[0]
    ratio, how = math.floor(worst.ratio * 10) / 10, "darker" if worst.on_light else "lighter"
    return figure.finding(Facts(Issue.FAINT, ratio, wanted, how=how), parts)


def _cause(figure: CheckedFigure, text: Element) -> object:
    """The line that writes a chart's notes, whatever their colours, or else the colour."""
    return text.line if figure.is_chart and not text.role else text.fill


def _measure(figure: CheckedFigure, element: Element) -> _Contrast | None:
    pixels, own = figure.around(element, 2)
    colours = [each for each in (element.fill, element.stroke) if each]
    if not colours or not own.any() or own.all():
        return None
    beside = np.roll(own, 2, 0) | np.roll(own, -2, 0) | np.roll(own, 2, 1) | np.roll(own, -2, 1)
    behind = pixels[~own if element.kind == "text" else beside & ~own] / 255
    if not len(behind):
        return None
    behind, inside = (
        each[:: 1 + len(each) // _MOST_PIXELS_READ] for each in (behind, pixels[own] / 255)
    )
    ground = np.median(behind, axis=0)
    inks = [levels(each, element.opacity, ground) for each in colours]
    ratios = [float(contrast(each, ground)) for each in inks]
    # A halo or an outline is among its own pixels.
    ratios += [float(np.percentile(contrast(each, inside), 80)) for each in (inks[0], ground)]
    on_light = contrast(ground, np.zeros(3)) > contrast(ground, np.ones(3))
    return _Contrast(element, max(ratios), bool(on_light))


def _is_watermark(figure: CheckedFigure, text: Element) -> bool:
    return text.opacity < 1 and text.font_size > min(figure.width, figure.height) / 15


def _is_data(element: Element) -> bool:
    """What was made see-through is meant to recede."""
    drawn = element.kind in ("line", "markers", "bar") and element.role in ("", "bar")
    return drawn and element.opacity > 0.6
