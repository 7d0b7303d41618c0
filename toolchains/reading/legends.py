"""Finds legends: labels that each have a key beside them, in a row or a column."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from toolchains.boxes import Box, area, centre, encloses, extent, gap, grown, holds, union
from toolchains.chart import Style
from toolchains.grouping import grouped
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Label
from toolchains.reading.pieces import Piece
from toolchains.reading.symbols import style_of, symbols_among

_MOST_LABELS = 1500


@dataclass(eq=False)
class Entry:
    lines: list[Label]
    pieces: list[Piece]
    is_right: bool
    """Its key stands to the right of its label."""
    style: Style = Style()  # noqa: RUF009  (it is frozen)

    @property
    def label(self) -> Label:
        return self.lines[0]

    @property
    def text(self) -> str:
        return "\n".join(each.text for each in self.lines)

    @property
    def lag(self) -> int:
        """How much is drawn between its key and its label."""
        return min(abs(each.order - self.label.lead.order) for each in self.pieces)

    @property
    def key(self) -> Box:
        return union(each.box for each in self.pieces)

    @property
    def box(self) -> Box:
        return union((self.key, *(each.room for each in self.lines)))


@dataclass(eq=False)
class Key:
    """A legend, as it is drawn."""

    entries: list[Entry]
    box: Box
    frame: list[Piece]
    title: Label | None = None

    @property
    def pieces(self) -> list[Piece]:
        return [*self.frame, *(piece for each in self.entries for piece in each.pieces)]

    @property
    def labels(self) -> list[Label]:
        return [line for each in self.entries for line in each.lines] + (
            [self.title] if self.title else []
        )


def find_keys(labels: list[Label], pieces: list[Piece], frames: list[Frame]) -> list[Key]:
    labels = [each for each in labels if not each.lead.angle][:_MOST_LABELS]
    boxes = np.array([each.box for each in pieces]).reshape(-1, 4)
    groups = []
    for is_right in (False, True):
        entries = {each: _entry([each], is_right, pieces, boxes, labels) for each in labels}
        for pair in filter(_is_wrapped, map(list, itertools.pairwise(labels))):
            both = _entry(pair, is_right, pieces, boxes, labels)  # its key stands between them
            if both and all(both.lag < each.lag for each in map(entries.get, pair) if each):
                entries[pair[0]], entries[pair[1]] = both, None
        groups += _lists(list(filter(None, entries.values())))
    keys, used = [], set[Label]()
    for group in sorted(
        groups, key=lambda g: (-len(g), g[0].is_right, gap(g[0].key, g[0].label.box))
    ):
        if used.isdisjoint(each.label for each in group):
            key = _key(group, pieces, boxes)
            if _is_legend(key, frames):
                used.update(key.labels)
                keys.append(key)
    for key in keys:
        key.title = _title(key, [each for each in labels if each not in used])
    return keys


def _is_wrapped(pair: list[Label]) -> bool:
    upper, lower = (each.room for each in pair)
    return abs(upper[0] - lower[0]) < 1 and 0.9 < (lower[1] - upper[1]) / pair[0].size < 1.4


def _entry(
    lines: list[Label], is_right: bool, pieces: list[Piece], boxes: np.ndarray, labels: list[Label]
) -> Entry | None:
    label = lines[0]
    size, level = label.size, (label.middle[1] + lines[-1].middle[1]) / 2
    # Distances outwards from the label, to each piece's near and far side.
    near, far = (
        (boxes[:, 0] - label.room[2], boxes[:, 2] - label.room[2])
        if is_right
        else (label.room[0] - boxes[:, 2], label.room[0] - boxes[:, 0])
    )
    is_level = np.abs(boxes[:, 1::2] - level).max(axis=1, initial=0) < 1.4 * size
    is_central = np.abs(boxes[:, 1::2].mean(axis=1) - level) < 0.42 * size
    around = np.flatnonzero(is_level & (near > -0.1 * size) & (far < 8.5 * size))
    leads = [
        n for n in around if is_central[n] and near[n] < 2.6 * size and far[n] - near[n] < 6 * size
    ]
    if not leads:
        return None
    # Data may lie under a legend or beside it, but was drawn at another time.
    order = label.lead.order
    lead = min(leads, key=lambda n: (min(abs(pieces[n].order - order), 40) // 14, near[n]))
    middle = pieces[lead].centre
    # The part of a key that is drawn much later lies in its very middle.
    lag = {n: pieces[n].order - pieces[lead].order for n in around}
    off = {n: np.abs(np.subtract(pieces[n].centre, middle)) / (0.3, 0.2 * size) for n in around}
    same = [n for n in around if abs(lag[n]) < 8 or (0 < lag[n] < 400 and off[n].max() < 1)]
    central = (n for n in same if is_central[n] and far[n] - near[n] < 6 * size)
    wide = [n for n in central if holds(pieces[n].box, middle, 0.3 * size)]
    key = union(pieces[n].box for n in wide or [lead])
    middle, reach = centre(key), extent(key)[0] / 2 + 0.5 * size
    close = (middle[0] - reach, middle[1] - 0.8 * size, middle[0] + reach, middle[1] + 0.8 * size)
    parts = [
        pieces[n]
        for n in same
        if n in (lead, *wide) or (lag[n] < 8 and holds(close, pieces[n].centre))
    ]
    between = union((key, label.room))
    if any(each not in lines and holds(between, each.middle) for each in labels):
        return None
    return Entry(lines, parts, is_right)


def _lists(entries: list[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        near = [group for group in groups if any(_are_neighbours(entry, each) for each in group)]
        groups = [group for group in groups if group not in near]
        groups.append([*(each for group in near for each in group), entry])
    return [sorted(group, key=lambda each: each.label.lead.order) for group in groups]


def _are_neighbours(first: Entry, second: Entry) -> bool:
    size = first.label.size
    if not math.isclose(size, second.label.size, rel_tol=0.1):
        return False
    (x0, y0), (x1, y1) = centre(first.key), centre(second.key)
    if abs(y0 - y1) < 0.3 * size:
        return 0 < gap(first.box, second.box) < 9 * size
    edges = zip(first.label.room[::2], second.label.room[::2], strict=True)
    is_centred = abs(first.label.middle[0] - second.label.middle[0]) < 0.2 * size
    is_aligned = is_centred or any(abs(a - b) < 0.2 * size for a, b in edges)
    return is_aligned and abs(x0 - x1) < 0.25 * size and abs(y0 - y1) < 3.6 * size


def _key(entries: list[Entry], pieces: list[Piece], boxes: np.ndarray) -> Key:
    box, size = union(each.box for each in entries), entries[0].label.size
    inner, outer = grown(box, -0.3 * size), grown(box, 4.5 * size)
    is_around = (boxes[:, :2] < inner[:2]).all(axis=1) & (boxes[:, 2:] > inner[2:]).all(axis=1)
    own = {piece for each in entries for piece in each.pieces}
    frame = [
        pieces[n]
        for n in np.flatnonzero(is_around)
        if pieces[n].is_rectangle and pieces[n] not in own
        if encloses(outer, pieces[n].box) or extent(pieces[n].box)[1] < extent(box)[1] + 3 * size
    ]
    # ggplot2 lays each key on a tile, and plotly lays an unseen one over it.
    tiles = grouped((p for p in own if p.is_rectangle), lambda p: (p.paint, round(p.extent[0])))
    common = {
        piece
        for group in tiles
        if len(group) == len(entries) and all(len(each.pieces) > 1 for each in entries)
        if len(entries) > 1 or not group[0].paint.stroke
        for piece in group
    }
    for entry in entries:
        entry.style = _style([p for p in entry.pieces if p not in common] or entry.pieces, size)
    return Key(entries, union(each.box for each in frame) if frame else box, frame)


def _style(pieces: list[Piece], size: float) -> Style:
    symbols = symbols_among(pieces, 2.5 * size)
    marked = {piece for each in symbols for piece in each.pieces}
    rest = sorted(
        (p for p in pieces if p not in marked), key=lambda p: (not p.paint.fill, -p.extent[0])
    )
    style = style_of(rest[0].paint) if rest else Style()
    if len(rest) > 1 and rest[0].paint.fill and rest[0].is_rectangle and not style.stroke:
        style = style.model_copy(update={"stroke": rest[1].paint.stroke})
    if symbols and not rest and symbols[0].name == "square":
        style = style_of(symbols[0].paint)
    return symbols[-1].marking(style) if symbols else style


def _is_legend(key: Key, frames: list[Frame]) -> bool:
    """Points and bars that have their names or values beside them look much the same."""
    entries = key.entries
    is_outside = not any(holds(each.box, centre(entries[0].key), 2) for each in frames)
    is_framed = any(all(area(p.box) < 0.8 * area(each.box) for each in frames) for p in key.frame)
    if len(entries) > 1:
        is_varied = len({each.style for each in entries}) > min(len(entries) / 2, 5)
        is_even = np.ptp([extent(each.key)[0] for each in entries]) < 0.3 * entries[0].label.size
        has_lines = any(piece.runs(0) for each in entries for piece in each.pieces)
        return is_varied and bool(is_even or has_lines or is_outside or is_framed)
    (entry,) = entries
    width, height = extent(entry.key)
    is_afloat = any(encloses(grown(each.box, -2), entry.key) for each in frames)
    is_line = is_afloat and width > max(1.2 * entry.label.size, 1.5 * height)
    is_line &= any(each.is_squared for each in entry.pieces)  # and no arrow
    is_named = any(map(str.isalpha, entry.label.text))
    is_with_label = entry.lag <= len(entry.label.text) + 3
    return is_named and (is_framed or is_outside or (is_line and is_with_label))


def _title(key: Key, labels: list[Label]) -> Label | None:
    box, size = union(each.box for each in key.entries), key.entries[0].label.size
    is_row = extent(box)[1] < 2.5 * size

    def is_title(label: Label) -> bool:
        if is_row and abs(label.middle[1] - centre(box)[1]) < size / 2:
            return 0 < box[0] - label.room[2] < 2 * size
        if not 0 < box[1] - label.middle[1] < 2 * size:
            return False
        if key.frame:
            return holds(key.box, label.middle)
        offsets = (label.room[0] - box[0], label.middle[0] - centre(box)[0])
        is_small = label.size < 1.3 * size and extent(label.box)[0] < extent(box)[0] + 8 * size
        return is_small and min(map(abs, offsets)) < 1.2 * size and not is_row

    return next(filter(is_title, labels), None)


def _likeness(style: Style, key: Style) -> float:
    def colours(of: Style) -> set[str | None]:
        return {of.fill, of.stroke, of.marker_fill, of.marker_stroke} - {None}

    if style.colour not in colours(key) or key.colour not in colours(style):
        return 0
    if style.fill == style.colour and not (key.fill or key.marker_fill):  # a line's key
        return 0

    def rhythm(of: Style) -> tuple[int, ...]:
        return tuple(round(4 * each / of.dashes[0]) for each in of.dashes if of.dashes[0])

    return (
        1
        + len(colours(style) & colours(key))
        - len(colours(style) ^ colours(key)) / 4
        + (bool(style.dashes) == bool(key.dashes))
        + (rhythm(style) == rhythm(key)) / 2
        + (style.marker == key.marker)
        + 4 * (style.hatched == key.hatched)  # which counts for more than any outline
        + 2 * (style.hatch == key.hatch)
        + math.isclose(style.hatch_lines[0], key.hatch_lines[0], rel_tol=0.25)
        + (bool(style.fill) == bool(key.fill)) / 2
        + (style.opacity == key.opacity) / 4
        + (abs(style.width - key.width) < 0.1) / 8
    )


def names_for(styles: list[Style], keys: list[Key]) -> list[str | None]:
    """Each has that of the entry which is drawn most like it, in the first legend that has one.

    Look-alikes that several entries may stand for have None, unless their order settles it.
    """
    entries = [(key, each) for key in keys for each in key.entries]
    texts = [each.text for _, each in entries]
    choices: dict[tuple[int, ...], list[int]] = {}
    for indices in grouped(range(len(styles)), styles.__getitem__):
        scores = [_likeness(styles[indices[0]], each.style) for _, each in entries]
        best = [n for n, score in enumerate(scores) if score == max(scores) > 0]
        if best := [n for n in best if entries[n][0] is entries[best[0]][0]]:
            choices[tuple(indices)] = list({texts[n]: n for n in best}.values())
    sure = {index: best[0] for each, best in choices.items() if len(best) == 1 for index in each}
    unsure = {each: best for each, best in choices.items() if len(best) > 1}
    # A plain key does not stand for both a plain series and a hatched one.
    fitting = {n for index, n in sure.items() if styles[index].hatch == entries[n][1].style.hatch}
    sure = {
        index: n
        for index, n in sure.items()
        if n not in fitting or styles[index].hatched == entries[n][1].style.hatched
    }
    names: dict[int, str | None] = {n: None for each in unsure if len(each) > 1 for n in each}
    names |= {index: texts[n] for index, n in (sure | _by_order(sure, unsure)).items()}
    return [names.get(index, "") for index in range(len(styles))]


def _by_order(sure: dict[int, int], unsure: dict[tuple[int, ...], list[int]]) -> dict[int, int]:
    """Where colours ran out, their sequence may show which way round the legend lists them."""
    fitting = []
    for way in (1, -1):
        found = {
            index: n
            for indices, best in unsure.items()
            if len(indices) == len(best)
            for index, n in zip(indices, best[::way], strict=True)
        }
        listed = [n for _, n in sorted((sure | found).items())]
        if listed[::way] == sorted(listed):
            fitting.append(found)
    return fitting[0] if len(fitting) == 1 else {}
