"""The figure and its panels, where the original has them."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from toolchains.boxes import Box
from toolchains.chart import Chart, Point
from toolchains.matplotlib.rebuilding.code import assign, call

_POINTS_IN_AN_INCH = 72
_SLACK = 0.004  # of the figure


@dataclass(frozen=True)
class Layout:
    statements: list[str]
    names: list[str]
    """Of each panel's axes."""
    every: str


def layout_of(chart: Chart) -> Layout:
    """As `subplots` where the panels form a grid, since the export can then space them anew."""
    size = tuple(round(side / _POINTS_IN_AN_INCH, 2) for side in chart.size)
    ground = chart.background if chart.background != "#ffffff" else None
    boxes = [each.box for each in chart.panels]
    columns = _tracks(((box[0], box[2]) for box in boxes), chart.size[0])
    rows = _tracks(((box[1], box[3]) for box in boxes), chart.size[1])
    cells = (
        [(_index(rows, box[1]), _index(columns, box[0])) for box in boxes]
        if rows and columns
        else []
    )
    if not cells or len(set(cells)) < len(boxes):
        places = [rectangle(box, chart) for box in boxes]
        figure = call("fig = plt.figure", figsize=size, facecolor=ground)
        made = [figure, assign("places", places), "axes = [fig.add_axes(each) for each in places]"]
        return Layout(made, [f"axes[{at}]" for at in range(len(boxes))], "axes")

    left, bottom = _share((columns[0][0], rows[-1][1]), chart)
    right, top = _share((columns[-1][1], rows[0][0]), chart)
    margins = {"left": left, "right": right, "bottom": bottom, "top": top}
    adjust = call("fig.subplots_adjust", **margins, wspace=_space(columns), hspace=_space(rows))
    if len(boxes) == 1:
        figure = call("fig, ax = plt.subplots", figsize=size, facecolor=ground)
        return Layout([figure, adjust], ["ax"], "")
    ratios = {"width_ratios": _ratios(columns), "height_ratios": _ratios(rows)}
    shape = len(rows), len(columns)
    figure = call("fig, axes = plt.subplots", *shape, figsize=size, facecolor=ground, **ratios)

    def name(cell: tuple[int, ...]) -> str:
        return f"axes[{max(cell)}]" if 1 in shape else f"axes[{cell[0]}, {cell[1]}]"

    empty = [each for each in itertools.product(*map(range, shape)) if each not in cells]
    removed = [f"{name(each)}.remove()" for each in empty]
    return Layout([figure, adjust, *removed], [*map(name, cells)], "fig.axes")


def rectangle(box: Box, chart: Chart) -> tuple[float, ...]:
    (left, bottom), (right, top) = _share((box[0], box[3]), chart), _share((box[2], box[1]), chart)
    return left, bottom, round(right - left, 3), round(top - bottom, 3)


def within(box: Box, point: Point) -> Point:
    """As shares of the box, from its bottom left."""
    across, down = (box[2] - box[0]) or 1, (box[3] - box[1]) or 1
    return round((point[0] - box[0]) / across, 3), round((box[3] - point[1]) / down, 3)


def _share(point: Point, chart: Chart) -> Point:
    return within((0, 0, *chart.size), point)


def _tracks(spans: Iterable[Point], length: float) -> list[Point]:
    """The rows or columns, if they are apart and evenly spaced."""
    tracks: list[Point] = []
    for span in sorted(spans):
        if not tracks or math.dist(span, tracks[-1]) > _SLACK * length:
            tracks.append(span)
    gaps = [after[0] - before[1] for before, after in itertools.pairwise(tracks)] or [0]
    return tracks if min(gaps) > -1 and max(gaps) - min(gaps) < _SLACK * length else []


def _index(tracks: Sequence[Point], start: float) -> int:
    return min(range(len(tracks)), key=lambda at: abs(tracks[at][0] - start))


def _space(tracks: Sequence[Point]) -> float | None:
    usual = sum(end - start for start, end in tracks) / len(tracks)
    return round((tracks[1][0] - tracks[0][1]) / usual, 3) if len(tracks) > 1 else None


def _ratios(tracks: Sequence[Point]) -> list[float] | None:
    lengths = [end - start for start, end in tracks]
    ratios = [round(each / min(lengths), 2) for each in lengths]
    return ratios if max(ratios) > 1.01 else None
