"""Makes room for type that has grown against its chart.

Each step says whether it changed the chart, and registers on `undo` how to take that back.
"""

import itertools
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from .measuring import charts, labelled, lays_itself_out, legends, panels

GAP_PT = 4
_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")
_WIDEST_GUTTER = 1.5
"""In panels."""


def slant_ticks(figure: Figure, texts: dict[Text, Bbox], undo: ExitStack) -> bool:
    """Level labels that run into each other along an x axis."""
    changed = False
    for axes in panels(figure):
        labels = [each for each in axes.get_xticklabels() if each in texts]
        if axes.name != "rectilinear" or any(each.get_rotation() for each in labels):
            continue
        boxes = sorted((texts[each] for each in labels), key=lambda box: box.x0)
        space = figure.dpi / 72
        if any(a.padded(space, 0).overlaps(b) for a, b in itertools.pairwise(boxes)):
            pitch = np.diff([box.intervalx.mean() for box in boxes]).min()
            angle = 45 if pitch > 1.4 * max(box.height for box in boxes) else 90
            axes.tick_params("x", labelrotation=angle, labelrotation_mode="xtick")
            undo.callback(axes.tick_params, "x", labelrotation=0, labelrotation_mode="default")
            changed = True
    return changed


def wrap_titles(figure: Figure, texts: dict[Text, Bbox], page: Bbox, undo: ExitStack) -> bool:
    changed = False
    for text, room in _headings(figure, page):
        upright = text.get_rotation() % 180 == 90
        if text in texts and texts[text].size[int(upright)] > room:
            undo.callback(text.set_text, text.get_text())
            changed |= _add_a_line(text)
    return changed


def narrow_legends(figure: Figure, page: Bbox, undo: ExitStack) -> bool:
    """Halves the columns of a legend that is too wide. Its keys stay as they were drawn."""
    changed = False
    legend: Any
    for legend in legends(figure):
        columns = legend._legend_handle_box.get_children()
        if len(columns) > 1 and legend.get_window_extent().width > 0.85 * page.width:
            entries = [entry for column in columns for entry in column.get_children()]
            rows = math.ceil(len(entries) / math.ceil(len(columns) / 2))
            for listed in (columns, *(column.get_children() for column in columns)):
                undo.callback(listed.__setitem__, slice(None), list(listed))
            del columns[math.ceil(len(entries) / rows) :]
            for at, column in enumerate(columns):
                column.get_children()[:] = entries[at * rows : (at + 1) * rows]
            changed = True
    return changed


def raise_limits(figure: Figure, texts: dict[Text, Bbox], undo: ExitStack) -> bool:
    """Where the frame would cut the label of the longest bar. Limits that were set are kept."""
    changed = False
    axes: Any
    for axes in charts(figure):
        if axes.name != "rectilinear" or not axes.axison:
            continue
        notes = (each for each in axes.texts if isinstance(each, Annotation) and each in texts)
        boxes = [texts[each] for each in notes if each.xycoords == "data" and not each.arrow_patch]
        frame = axes.bbox
        for along, (name, side) in enumerate((("x", "right"), ("y", "top"))):
            edge = frame.max[along]
            reach = max((box.max[along] for box in boxes if box.min[along] < edge), default=edge)
            is_free = getattr(axes, f"get_autoscale{name}_on")() and axes.spines[side].get_visible()
            if is_free and edge < reach < edge + 0.25 * frame.size[along]:
                corner = np.array(frame.max)
                corner[along] = reach + GAP_PT / 2 * figure.dpi / 72
                low, high = getattr(axes, f"get_{name}lim")()
                set_limits = partial(getattr(axes, f"set_{name}lim"), low, auto=None)
                undo.callback(set_limits, high)
                set_limits(axes.transData.inverted().transform(corner)[along])
                changed = True
    return changed


def widen_gutters(figure: Figure, undo: ExitStack) -> bool:
    """Widens the gutters in which labels meet. Panels that were made to touch still do."""
    if lays_itself_out(figure):
        return False
    boxes = {axes: labelled(axes) for axes in panels(figure) if axes.get_subplotspec()}
    wider: dict[tuple[Any, str], float] = {}
    for first, second in itertools.permutations(boxes, 2):
        for along, name in enumerate(("wspace", "hspace")):
            gutter = second.bbox.min[along] - first.bbox.max[along]
            facing = _in_line(first.bbox, second.bbox, along)
            lack = boxes[first].max[along] - boxes[second].min[along] + GAP_PT * figure.dpi / 72
            if facing and gutter > 1 and lack > 1 and (grid := _shared_grid(first, second)):
                share = 1.3 * lack / max(first.bbox.size[along], second.bbox.size[along])
                wider[grid, name] = max(share, wider.get((grid, name), 0))
    if wider:
        _widen(figure, list(boxes), wider, undo)
    return bool(wider)


def _widen(
    figure: Figure, gridded: list[Any], wider: dict[tuple[Any, str], float], undo: ExitStack
) -> None:
    """An axes that was moved within its cell, as for a colour bar, moves with the cell."""
    cells = [axes.get_subplotspec().get_position(figure).get_points() for axes in gridded]
    for (grid, name), share in wider.items():
        gutter = min(getattr(grid.get_subplot_params(figure), name) + share, _WIDEST_GUTTER)
        kept_as = name if hasattr(grid, name) else f"_{name}"
        undo.callback(setattr, grid, kept_as, getattr(grid, kept_as))
        setattr(grid, kept_as, gutter)
    places = [axes.get_position(original=True).get_points() for axes in gridded]
    for axes, cell, place in zip(gridded, cells, places, strict=True):
        shift = axes.get_subplotspec().get_position(figure).get_points() - cell
        undo.callback(axes._set_position, Bbox(place))
        axes._set_position(Bbox(place + shift))


def _shared_grid(first: Axes, second: Axes) -> Any:
    """The innermost grid that holds both."""
    around_second = list(_grids(second))
    return next((grid for grid in _grids(first) if grid in around_second), None)


def _grids(axes: Axes) -> Iterator[Any]:
    place = axes.get_subplotspec()
    while place:
        yield (grid := place.get_gridspec())
        place = getattr(grid, "_subplot_spec", None)


def _headings(figure: Any, page: Bbox) -> Iterator[tuple[Text, float]]:
    """Each with the length that it may have."""
    yield from ((text, page.width) for text in figure.texts if not text.get_rotation())
    plots: list[Any] = charts(figure)
    for axes in plots:
        frame = axes.bbox
        beside, above = (any(_in_line(frame, each.bbox, way) for each in plots) for way in (0, 1))
        for text in (axes.title, axes._left_title, axes._right_title, axes.xaxis.label):
            yield text, 1.2 * frame.width if beside else 0.88 * page.width
        yield axes.yaxis.label, min((1.2 if above else 1.5) * frame.height, 0.88 * page.height)


def _in_line(first: Bbox, second: Bbox, along: int) -> bool:
    """Whether they are apart in one row (0) or in one column (1)."""
    shared = np.minimum(first.max, second.max) - np.maximum(first.min, second.min)
    return bool(shared[along] < 1 < shared[1 - along])


def _add_a_line(text: Text) -> bool:
    """Breaks the longest line at the space nearest to its middle, and never inside a formula."""
    lines = text.get_text().split("\n")
    longest = max(lines, key=len)
    breaks = [word.end() for word in _WORD.finditer(longest)][:-1]
    if not breaks or len(lines) > 3:
        return False
    at = min(breaks, key=lambda each: abs(each - len(longest) / 2))
    lines[lines.index(longest)] = f"{longest[:at]}\n{longest[at:].lstrip()}"
    text.set_text("\n".join(lines))
    return True
