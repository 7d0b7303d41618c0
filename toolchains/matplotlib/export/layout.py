"""Lays a chart out again for its paper.

No font size or line width is changed. To halve the type, the chart is laid out on a page twice the
size of the paper, and the finished file is scaled down. Lines and markers shrink with the type.
"""

import statistics
import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib import rcParams
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from ...print_layout.sheet import MM_IN_AN_INCH, SMALLEST_TYPE_PT, PaperSheet
from . import measuring, spacing
from .crowding import Crowding
from .floats import Float, floats, tie_notes

_MEASURING_DPI = 200
"""The same for every format and resolution, so that all of them have one layout."""
_MARGIN_INCHES = 0.04
_TINTED_MARGIN_INCHES = 0.11  # the edge of a coloured page shows, so text must keep off it
_NEAR_INCHES = 0.015
_MOST_PASSES = 10
_MOST_GROWTHS = 2
_TALLEST_SHAPE = 1.4  # as a page of a journal
_FIGURE_TO_PAGE = (0.35, 1.15)
"""A figure's own empty margins may hang off the page, and a wide legend may take much of it."""


@dataclass(frozen=True)
class _Draft:
    width: float
    shape: float
    type_pt: float | None
    crowding: Crowding
    margin: float
    floats: list[Float]


@dataclass(frozen=True)
class _Attempt:
    page: Bbox
    content: Bbox
    """Both in the figure's inches."""
    crowding: Crowding


_laid_out: WeakKeyDictionary[Figure, tuple[_Draft, _Attempt]] = WeakKeyDictionary()
"""A script may save a figure again, with or without adding to it."""


def lay_out(figure: Figure, sheet: PaperSheet, crop: Bbox | str | None) -> Bbox:
    """Changes the figure, and returns the page in its inches. `crop` is how it was to be saved."""
    rcParams["text.hinting"] = "no_hinting"  # or the width of a text would depend on the dpi
    dpi, figure.dpi = figure.dpi, _MEASURING_DPI
    draft, fit = _laid_out.get(figure) or (_measure_draft(figure, crop), None)
    if not (fit and _still_holds(figure, fit)):
        fit = _best_attempt(figure, sheet, draft)
        _laid_out[figure] = draft, fit
    figure.dpi = dpi
    return fit.page


def _still_holds(figure: Figure, fit: _Attempt) -> bool:
    content = measuring.content(figure, measuring.draw_texts(figure))
    return np.allclose(
        np.divide(content.extents, figure.dpi), fit.content.extents, atol=_NEAR_INCHES
    )


def _best_attempt(figure: Figure, sheet: PaperSheet, draft: _Draft) -> _Attempt:
    tie_notes(figure)
    paper = np.array(sheet.millimetres(draft.shape)) / MM_IN_AN_INCH
    undo = ExitStack()  # a label that one attempt wraps or slants may fit as it was in the next
    for scale in _scales(draft, sheet):
        undo.close()
        fit = _fill(figure, paper / scale, draft, undo)
        if not fit.crowding.is_worse_than(draft.crowding):
            break
    grown = paper
    for _ in range(0 if sheet.height_mm else _MOST_GROWTHS):
        if (taller := _taller(figure, fit, draft, grown)) <= grown[1]:
            break
        undo.close()
        grown = np.array([paper[0], taller])
        fit = _fill(figure, grown / scale, draft, undo)
    if grown is not paper:
        heights = f"{grown[1] * MM_IN_AN_INCH:.0f} mm high, not {paper[1] * MM_IN_AN_INCH:.0f}"
        warnings.warn(f"The page is {heights}, so that the panels can be read.", stacklevel=1)
    figure.set_layout_engine("none")
    type_pt = (draft.type_pt or 0) * paper[0] / fit.page.width
    if 0 < type_pt < 0.97 * (sheet.type_pt or sheet.usual_type_pt):
        warnings.warn(f"The type is set at {type_pt:.2g} pt, so that the labels fit.", stacklevel=1)
    return fit


def _taller(figure: Figure, fit: _Attempt, draft: _Draft, paper: NDArray[np.float64]) -> float:
    """The height of paper on which the panels are not too low."""
    lacking = fit.crowding.height_lacking(draft.crowding)
    rows = len({round(axes.bbox.y0) for axes in measuring.charts(figure)})
    growth = lacking * min(rows * fit.crowding.height_share, 1)
    return float(min(paper[1] * (1 + growth), _TALLEST_SHAPE * paper[0]))


def _measure_draft(figure: Figure, crop: Bbox | str | None) -> _Draft:
    texts = measuring.draw_texts(figure)
    content = measuring.content(figure, texts)
    bleeds = np.allclose(content.extents, figure.bbox.extents, atol=1)
    *tint, opacity = to_rgba(figure.get_facecolor())
    is_tinted = opacity > 0 and min(tint) < 1
    if crop == "tight":
        crop = content.transformed(figure.dpi_scale_trans.inverted()).padded(_MARGIN_INCHES)
    width, height = crop.size if isinstance(crop, Bbox) else figure.get_size_inches()
    type_pt = _body_type(figure, texts)
    return _Draft(
        width=width,
        shape=height / width,
        type_pt=type_pt,
        crowding=Crowding.of(figure, texts, height, type_pt),
        margin=0 if bleeds else _TINTED_MARGIN_INCHES if is_tinted else _MARGIN_INCHES,
        floats=floats(figure),
    )


def _body_type(figure: Figure, texts: dict[Text, Bbox]) -> float | None:
    labels = (
        each for axes in figure.axes for each in axes.get_xticklabels() + axes.get_yticklabels()
    )
    body = [each for each in labels if each in texts] or texts
    return statistics.median_low(float(each.get_fontsize()) for each in body) if body else None


def _scales(draft: _Draft, sheet: PaperSheet) -> list[float]:
    """To try in turn. Where the draft is merely shrunk, nothing new can collide."""
    shrunk = sheet.width_mm / MM_IN_AN_INCH / draft.width
    if not draft.type_pt:
        return [shrunk]
    if sheet.type_pt:
        return [sheet.type_pt / draft.type_pt]
    usual = sheet.usual_type_pt
    sizes = [max(round(usual * share), SMALLEST_TYPE_PT) for share in (1, 0.85, 0.7)]
    scales = [size / draft.type_pt for size in dict.fromkeys(sizes)]
    *larger, least = scales[: 1 + sum(each > shrunk for each in scales)]
    return [*(each for each in larger if not draft.crowding.narrows(shrunk / each)), least]


def _fill(figure: Figure, whole: NDArray[np.float64], draft: _Draft, undo: ExitStack) -> _Attempt:
    """Resizes the figure until what it draws just fills a page of this size."""
    inches = figure.dpi_scale_trans
    size, page = whole, Bbox.from_bounds(0, 0, *whole).transformed(inches)
    for passes_left in reversed(range(_MOST_PASSES)):
        figure.set_size_inches(size[0], size[1], forward=False)
        texts = measuring.draw_texts(figure)
        changed = passes_left > 1 and _make_room(figure, texts, page, draft, undo)
        if changed:
            texts = measuring.draw_texts(figure)
        content = measuring.content(figure, texts).transformed(inches.inverted())
        step = (whole - 2 * draft.margin - content.size) / _stretch(figure)
        better = np.clip(size + step, *np.outer(_FIGURE_TO_PAGE, whole))
        if not changed and np.abs(better - size).max() < _NEAR_INCHES:
            break
        size = better
    # If it still does not fit, the page grows, which makes the type smaller on paper.
    size = whole * max(1, *(np.add(content.size, draft.margin) / whole))
    corner = np.array(content.min) - (size - content.size) / 2
    crowding = Crowding.of(figure, texts, size[1], draft.type_pt)
    return _Attempt(Bbox.from_bounds(*corner, *size), content, crowding)


def _stretch(figure: Figure) -> NDArray[np.float64]:
    """About how much of a change in the figure's size reaches what it draws."""
    frames = [axes.get_position(original=True) for axes in measuring.panels(figure)]
    follows = figure.texts or figure.legends or measuring.lays_itself_out(figure) or not frames
    return np.ones(2) if follows else np.clip(Bbox.union(frames).size, 0.7, 1)


def _make_room(
    figure: Figure, texts: dict[Text, Bbox], page: Bbox, draft: _Draft, undo: ExitStack
) -> bool:
    if spacing.wrap_titles(figure, texts, page, undo) | spacing.slant_ticks(figure, texts, undo):
        return True
    if spacing.narrow_legends(figure, page, undo) or spacing.raise_limits(figure, texts, undo):
        return True
    parted = spacing.widen_gutters(figure, undo)
    moved = [
        each.keep_place(figure, draft.floats[:at], undo) for at, each in enumerate(draft.floats)
    ]
    return parted or any(moved)
