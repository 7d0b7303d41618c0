"""Heat maps, and the colour bars that give their values."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from toolchains.boxes import Box, Point, centre, encloses, extent, grown, holds, shared, union
from toolchains.grouping import grouped
from toolchains.reading import numbers
from toolchains.reading.marks import Marks, Picture, Pixels
from toolchains.reading.pieces import Piece, apart, box_of, clusters, span
from toolchains.reading.rulers import Ruler

_MOST_CELLS = 40_000
_PIXEL = 0.8

Cell = tuple[Point, np.ndarray, float, bool]
"""Its centre, colour and value, and whether the file gives that as a number."""


@dataclass(eq=False)
class Gauge:
    """A colour bar."""

    box: Box
    ruler: Ruler
    colours: np.ndarray
    """At even steps from its left or its top."""

    def value_of(self, colour: np.ndarray) -> float | None:
        distances = np.abs(self.colours - colour).sum(axis=1)
        if distances.min() > 30:
            return None
        share = (np.flatnonzero(distances == distances.min()).mean() + 0.5) / len(distances)
        low, high = span(self.box, self.ruler.d)
        return self.ruler.value_at(low + share * (high - low))


@dataclass(eq=False)
class Grid:
    box: Box
    cells: list[tuple[Box, np.ndarray]]
    """Each with its colour."""
    pieces: list[Piece]
    picture: Picture | None = None


def find_gauges(rulers: list[Ruler], pieces: list[Piece], marks: Marks) -> list[Gauge]:
    """A narrow strip beside a ruler, whose colour changes smoothly along it."""
    strips = [each.box for each in pieces if each.paint.fill and each.is_rectangle]
    strips += [(each.clip and shared(each.box, each.clip)) or each.box for each in marks.pictures]
    found = []
    for ruler in rulers:
        for box in _strips_beside(ruler, strips):
            colours = _colours_along(box, ruler.d, marks.look)
            if colours is not None and not _is_under_data(box, ruler.d, pieces, marks):
                found.append(Gauge(box, _set_flush(ruler, box), colours))
                break
    return found


def _is_under_data(box: Box, d: int, pieces: list[Piece], marks: Marks) -> bool:
    """A plain shading changes its looks too, where lines or markers pass over it."""
    across = (each for each in pieces if each.extent[1 - d] > 0.8 * extent(box)[1 - d])
    fills = {each.paint.fill for each in across if encloses(box, each.seen, 1.5)}
    if len(fills - {None}) > 2 or any(shared(each.box, box) for each in marks.pictures):
        return False
    near = (each for each in pieces if shared(each.seen, grown(box, -1)))
    return any(not (each.is_squared or each.is_rectangle) for each in near)


def _colours_along(box: Box, d: int, look: Callable[[Box], Pixels]) -> np.ndarray | None:
    low, high = span(box, 1 - d)
    inner = box_of(d, span(box, d), (low + 0.3 * (high - low), high - 0.3 * (high - low)))
    colours = np.median(look(inner), axis=d)
    steps = np.abs(np.diff(colours, axis=0)).sum(axis=1)
    if (
        len(np.unique(colours, axis=0)) < 12
        or (steps > 40).mean() > 0.1
        or (steps > 0).mean() < 0.15
    ):
        return None
    edge = int(np.argmax(steps[:8] < 8)), int(np.argmax(steps[::-1][:8] < 8))  # its outline
    colours[: edge[0]], colours[len(colours) - edge[1] :] = colours[edge[0]], colours[-1 - edge[1]]
    fine = np.linspace(-0.5, len(colours) - 0.5, 1024)
    return np.stack([np.interp(fine, np.arange(len(colours)), each) for each in colours.T], axis=1)


def _set_flush(ruler: Ruler, box: Box) -> Ruler:
    """Two labels with no tick marks give the values at the ends."""
    ends = span(box, ruler.d)
    if len(ruler.places) == 2 and math.dist(ruler.span, ends) < 2.5 * ruler.size:
        ruler.places = list(ends)
        ruler.mean(ruler.values, "log" if "^" in ruler.texts[0] else "linear")
    return ruler


def _tilings(tiles: list[Piece]) -> Iterator[Grid]:
    width, height = tiles[0].extent
    for band in clusters(tiles, lambda each: each.centre[0], 1.25 * width):
        for block in clusters(band, lambda each: each.centre[1], 1.25 * height):
            columns, rows = (
                len(clusters([each.centre[d] for each in block], float, 0.5)) for d in (0, 1)
            )
            box = union(each.box for each in block)
            is_tiled = (
                columns * width < 1.1 * extent(box)[0] and rows * height < 1.1 * extent(box)[1]
            )
            colours = [each.paint.fill or "" for each in block]
            is_full = len(block) > 0.35 * columns * rows and min(columns, rows) > 1
            if is_tiled and is_full and len(set(colours)) > 2:
                levels = (np.array(list(bytes.fromhex(each[1:]))) for each in colours)
                yield Grid(box, list(zip((each.box for each in block), levels, strict=True)), block)


def _cells_of(picture: Picture, box: Box, look: Callable[[Box], Pixels]) -> list[Grid]:
    """A picture may have one pixel for each cell, or many."""
    pixels = look(box).astype(np.int16)
    counts = [_count_cells(pixels, d) for d in (0, 1)]
    if not all(counts) or math.prod(counts) > _MOST_CELLS:
        return []
    across, down = (np.linspace(*span(box, d), counts[d] + 1).tolist() for d in (0, 1))
    spans = itertools.product(itertools.pairwise(down), itertools.pairwise(across))
    parts = (
        part
        for row in np.array_split(pixels, counts[1])
        for part in np.array_split(row, counts[0], axis=1)
    )
    cells = [
        (box_of(1, *each), np.median(part[::3, ::3], axis=(0, 1)))
        for each, part in zip(spans, parts, strict=True)
    ]
    return [Grid(box, cells, [], picture)]


def _count_cells(pixels: np.ndarray, d: int) -> int:
    """The fewest equal parts whose borders have all the lines at which the colour changes."""
    changes = (np.abs(np.diff(pixels, axis=1 - d)).sum(axis=2) > 0).mean(axis=d)
    length, edges = len(changes) + 1, np.flatnonzero(changes > 0.55) + 1
    for count in range(2, length // 6) if len(edges) else ():
        size = length / count
        off = np.abs((edges + size / 2) % size - size / 2)
        is_on_borders = (off < max(2.5, min(0.12 * size, 8))).all()
        if is_on_borders and len(set(np.round(edges / size))) > count / 2:
            return count
    return 0


def rows_of(grid: Grid, gauge: Gauge | None, marks: Marks) -> Iterator[list[Cell]]:
    written = [
        (each.middle, found.value)
        for each in marks.labels
        if holds(grid.box, each.middle) and (found := numbers.number_in(each.text))
    ]
    stated = _stated(grid, gauge, marks) if gauge and marks.stated else {}
    for row in clusters(grid.cells, lambda cell: centre(cell[0])[1], 0.3):
        level = [each for each in written if row[0][0][1] < each[0][1] < row[0][0][3]]
        cells = []
        for box, colour in sorted(row, key=lambda cell: cell[0]):
            text = next((value for place, value in level if holds(box, place)), stated.get(box))
            value = gauge.value_of(colour) if gauge and text is None else text
            if value is not None:
                cells.append((centre(box), colour, value, text is not None))
        if cells:
            yield cells


def _stated(grid: Grid, gauge: Gauge, marks: Marks) -> dict[Box, float]:
    """The numbers that the file gives for its cells, if every cell's colour bears them out."""
    cells = sorted(zip(grid.pieces, grid.cells, strict=False), key=lambda each: each[0].order)
    seen = np.array([gauge.value_of(colour) for _, (_, colour) in cells], float)
    for values in (each for each in marks.stated if len(each) == len(cells)):
        if (abs(seen - values) < 0.02 * np.ptp(gauge.ruler.values)).all():
            return {piece.box: value for (piece, _), value in zip(cells, values, strict=True)}
    return {}


def find_tilings(pieces: list[Piece]) -> list[Grid]:
    """Rectangles of one size that lie edge to edge."""
    tiles = [each for each in pieces if each.paint.fill and each.is_rectangle]
    return [
        grid
        for wide in clusters(tiles, lambda each: each.extent[0], _PIXEL)
        for alike in clusters(wide, lambda each: each.extent[1], _PIXEL)
        if len(alike) > 3 and alike[-1].extent[1] < alike[0].extent[1] + 2 * _PIXEL
        for grid in _tilings(alike)
    ]


def find_mosaics(marks: Marks, gauges: list[Gauge]) -> list[Grid]:
    """Pictures that are made of cells."""
    found = []
    for picture in marks.pictures:
        box = (picture.clip and shared(picture.box, picture.clip)) or picture.box
        is_gauge = any(holds(each.box, centre(box)) for each in gauges)
        if picture.pixels and min(extent(box)) > 20 and not is_gauge:
            found += _cells_of(picture, box, marks.look)
    return found


def _strips_beside(ruler: Ruler, boxes: list[Box]) -> Iterator[Box]:
    """One may be drawn in many steps."""
    d, size = ruler.d, ruler.size
    beside = [
        each
        for each in boxes
        if -0.3 * size < apart(span(each, 1 - d), ruler.band) < 1.5 * size
        if extent(each)[1 - d] < 5 * size and apart(span(each, d), ruler.span) < ruler.step
    ]
    for steps in grouped(beside, lambda each: tuple(map(round, span(each, 1 - d)))):
        box = union(steps)
        is_covered = box[d] - size < ruler.places[0] and ruler.places[-1] < box[d + 2] + size
        if is_covered and extent(box)[d] > 2.5 * extent(box)[1 - d]:
            yield box
