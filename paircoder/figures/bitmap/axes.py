"""Finds a bitmap's axes: labels in a line, whose places are then taken from ticks or a grid."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import cv2
import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.pixels import Image, commonest, grey, morph, stretches
from paircoder.figures.straight import Straight, through_most
from toolchains.chart import Axis, Panel, Scale, Side, Text, Tick
from toolchains.rasters import hexed

MOST_LABELS = 300
MOST_ROWS = 80
SURE = 0.55
IN_LINE = 0.3  # ems by which a label may stand off its line, or off its value's place
FAINTEST = 6  # levels of a tick mark or a grid line
DEEPEST = 14  # ems from the labels, within which those are looked for
SMALLEST_PLOT = 5  # ems
_SIDES: tuple[tuple[Side, Side], ...] = ("bottom", "top"), ("left", "right")


class _Row(NamedTuple):
    """The labels of one axis, in the order of their places."""

    way: int
    """0 along x, and 1 along y."""
    labels: list[Text]
    scale: Scale


class _Found(NamedTuple):
    axis: Axis
    level: float
    """Where it crosses the other direction."""
    is_drawn: bool
    em: float


def panels_among(picture: Image, texts: Sequence[Text]) -> tuple[Panel, ...]:
    """Each axis is in one panel, with the axis that it meets at a corner if there is one."""
    levels, free = grey(picture).astype(np.int16), list[_Found]()
    labels = [each for each in texts if each.confidence > SURE and any(map(str.isalnum, each.text))]
    labels = labels[:MOST_LABELS]
    for row in islice(_rows(labels), MOST_ROWS):
        found = _axis(levels if row.way else levels.T, row)
        # Two or three words may stand in a line by chance.
        if len(row.labels) > 3 or found.is_drawn or found.axis.doubt < 1:
            free.append(found)
            inside = _insides(free)
            labels[:] = [each for each in labels if not _is_taken(each, row, inside)]
    panels = []
    while free:
        first = free.pop(0)
        across = (each for each in free if _meet(first, each))
        other = min(
            across, key=lambda each: _apart(first, each) / len(each.axis.ticks), default=None
        )
        pair = [first]
        if other:
            free.remove(other)
            pair = [_ending_at(first, other), _ending_at(other, first)]
        panels.append(_panel(picture, pair))
    return tuple(panels)


def value_line(
    labels: Sequence[str], places: Sequence[float], slack: float
) -> Iterator[tuple[Scale, Straight, np.ndarray]]:
    """For each scale: from a value, or its logarithm, to its place, and the labels that agree."""
    values = _values(labels)
    with np.errstate(all="ignore"):
        scales: dict[Scale, np.ndarray] = {"linear": values, "log": np.log(values)}
    if sum("^" in each for each in labels) >= len(labels) / 2:
        del scales["linear"]
    elif np.fmax.reduce(values, initial=0) < 2.5 * np.fmin.reduce(values, initial=np.inf):
        del scales["log"]  # over so short a range the two look alike
    for scale, scaled in scales.items():
        if fitted := through_most(scaled, np.array(places), slack):
            yield scale, *fitted


def _values(labels: Sequence[str]) -> np.ndarray:
    """Compression may leave only the gap of a decimal point."""
    space = "." if any("." in each for each in labels) else ""
    numbers = (spelling.number(re.sub(r"(?<=\d) (?=\d)", space, each)) for each in labels)
    return np.array([np.nan if each is None else each for each in numbers])


def _rows(free: list[Text]) -> Iterator[_Row]:
    """The longest first, and numbers before words. The caller takes labels out of `free`."""
    lines = [(way, line) for way in (0, 1) for line in _lines(list(free), way)]
    lines.sort(key=lambda each: -len(each[1]))
    for make, least in (_numeric, 3), (_categories, 3), (_numeric, 2), (_categories, 2):
        for way, line in lines:
            while len(line := [each for each in line if any(each is e for e in free)]) >= least:
                if not (row := make(line, way)) or len(row.labels) < least:
                    break
                yield row
                line = [each for each in line if each not in row.labels]


def _is_taken(text: Text, row: _Row, plots: list[Box]) -> bool:
    """It is one of the row's labels, perhaps misread, or it stands in a plot."""
    centre = Box(*text.box).centre
    band = Box.around(Box(*each.box) for each in row.labels)
    return any(each.holds(centre) for each in (band, *plots))


def _insides(found: list[_Found]) -> list[Box]:
    pairs = product(found, found)
    corners = (pair for pair in pairs if pair[0].axis.is_horizontal and _meet(*pair))
    return [_box(list(pair)).grown(-3) for pair in corners]


def _lines(texts: list[Text], way: int) -> Iterator[list[Text]]:
    """Those that share an edge or their middle."""
    texts = [each for each in texts if not (way and each.angle % 90)]
    boxes = np.array([each.box for each in texts]).reshape(-1, 4)
    near, far = boxes[:, 1 - way], boxes[:, 3 - way]
    seen = set()
    for edges in near, far, (near + far) / 2:
        for text, edge in zip(texts, edges, strict=True):
            slack = IN_LINE * text.size * (3 if text.angle % 90 else 1)
            members = tuple(np.flatnonzero(np.abs(edges - edge) < slack).tolist())
            if len(members) > 1 and members not in seen:
                seen.add(members)
                line = (texts[at] for at in members if texts[at].angle == text.angle)
                yield sorted(line, key=lambda each: _place(each, way))


def _place(text: Text, way: int) -> float:
    """A slanted label hangs from its upper end."""
    box = Box(*text.box)
    if text.angle % 90 and not way:
        return box.right - text.size / 3 if text.angle > 0 else box.left + text.size / 3
    return box.centre[way]


def _numeric(line: list[Text], way: int) -> _Row | None:
    labels, places = [each.text for each in line], [_place(each, way) for each in line]
    fits = value_line(labels, places, IN_LINE * line[0].size + 0.5)
    if not (best := max(fits, key=lambda each: each[2].sum(), default=None)):
        return None
    scale, _, agree = best
    chosen = np.flatnonzero(agree)
    # A label of the next panel may lie on the same scale by chance, out of step.
    gaps = np.diff(np.array(places)[chosen])
    steps = gaps / np.median(gaps)
    is_odd = np.abs(steps - steps.round()) > 0.1
    is_stray = (is_odd | (steps > 2.5)) & (is_odd.sum() == is_odd) & (len(steps) > 3)
    chosen = chosen[int(is_stray[0]) : len(chosen) - int(is_stray[-1])]
    is_most = len(chosen) > (0.6 if len(chosen) > 2 else 0.9) * (chosen[-1] - chosen[0] + 1)
    is_most &= any(char.isdigit() for at in chosen[1:] for char in labels[at])
    numbers = sum(spelling.number(each) is not None for each in labels)
    # Any two numbers lie on a scale.
    if not is_most or (len(chosen) == 2 and numbers > 2 and len(set(labels)) == len(labels)):
        return None
    return _Row(way, [line[at] for at in chosen], scale)


def _categories(line: list[Text], way: int) -> _Row | None:
    """Words at even steps, of which some may not have been read."""
    ends, middles = np.diff([(_place(e, way), Box(*e.box).centre[way]) for e in line], axis=0).T
    gaps = min(ends, middles, key=np.std)
    if (step := float(np.quantile(gaps, 0.4, method="lower"))) < 0.8 * line[0].size:
        return None
    is_even = np.abs(gaps / step - np.maximum(1, np.rint(gaps / step))) < 0.2
    return _Row(way, line, "category") if is_even.mean() > 0.6 else None


def _axis(levels: np.ndarray, row: _Row) -> _Found:
    """In `levels` the axis runs down the rows."""
    way, em = row.way, row.labels[0].size
    band = Box.around(Box(*each.box) for each in row.labels)
    places = np.array([_place(each, way) for each in row.labels])
    middles = np.array([Box(*each.box).centre[way] for each in row.labels])
    if row.labels[0].angle % 90 and np.ptp(np.diff(middles)) < np.ptp(np.diff(places)) - 2:
        places = middles  # slanted labels may also be centred on their ticks
    values = np.arange(len(places), dtype=float)
    if row.scale != "category":
        values = _values([each.text for each in row.labels])
    scaled = np.log(values) if row.scale == "log" else values
    if row.scale != "category":
        # Some tools keep the outermost labels within the axis, a little off their ticks.
        inner = slice(1, -1) if len(places) > 4 else slice(None)
        places = Straight.fitted(scaled[inner], places[inner])(scaled)
    # The plot lies above or to the right of its labels, unless ticks show otherwise.
    before, after = (
        levels[:, : max(0, math.floor(band[1 - way]) - 1)][:, ::-1],
        levels[:, math.ceil(band[3 - way]) + 1 :],
    )
    views = [after, before] if way else [before, after]
    is_raised = any("^" in each.text or each.angle % 90 for each in row.labels)
    marks = [_marks(each, places, em, is_raised) for each in views]
    is_far = bool(marks[1] and (not marks[0] or marks[1][1] + em < marks[0][1]))
    is_far |= views[0].shape[1] < SMALLEST_PLOT * em < views[1].shape[1]
    doubt = (1 if row.labels[0].angle % 90 else 0.25) * em
    if snapped := marks[is_far]:
        fitted = through_most(scaled, snapped[0], 1) if row.scale != "category" else None
        places = fitted[0](scaled) if fitted else np.where(np.isnan(snapped[0]), places, snapped[0])
        doubt = 0.5
    line = Straight.fitted(scaled, places)
    spine = _spine(views[is_far], places, em)
    outermost = places[[0, -1]]
    # An edge that goes on for several steps without a label is more than this axis.
    is_bounded = spine and np.abs(spine[:2] - outermost).max() < 1.7 * np.diff(places).max()
    ends = np.array(spine[:2] if spine and is_bounded else outermost)[:: -1 if way else 1]
    limits = line.inverse(ends)
    depth = spine[2] if spine and spine[2] < 3 * em else 0.4 * em
    is_after = bool(way) != is_far
    axis = Axis(
        side=_SIDES[way][is_far],
        scale=row.scale,
        ends=tuple(ends),
        limits=tuple(np.exp(limits.clip(-700, 700)) if row.scale == "log" else limits),
        ticks=tuple(
            Tick(place=place, value=value, label=each.text)
            for place, value, each in zip(places, values, row.labels, strict=True)
        ),
        exact=False,
        doubt=doubt,
        bounded=bool(is_bounded),
    )
    level = math.ceil(band[3 - way]) + 1 + depth if is_after else band[1 - way] // 1 - 1 - depth
    return _Found(axis, level, bool(spine and spine[2] < 3 * em), em)


def _marks(
    view: np.ndarray, places: np.ndarray, em: float, is_raised: bool
) -> tuple[np.ndarray, int] | None:
    """The place of each label's tick mark or grid line, and how far from the labels those begin."""
    view, reach, step = view[:, : round(DEEPEST * em)], round(0.5 * em), max(3, round(0.22 * em))
    if view.shape[1] < 3:
        return None
    rows = places.astype(int)[:, None] + np.arange(-reach, reach + 1)
    above, here, below = (view[np.clip(rows + by, 0, len(view) - 1)] for by in (-step, 0, step))
    ridges = np.abs(here - np.clip(here, np.minimum(above, below), np.maximum(above, below)))
    # Data crosses some labels' rows, and only ticks and a grid are in most of them.
    wide = np.maximum(ridges, np.roll(ridges, 1, axis=1))
    shared = np.quantile(np.minimum(wide[..., 1:], wide[..., :-1]), 0.34, axis=0, method="lower")
    # An exponent or a slant puts a label's middle further from its tick.
    farthest = (0.5 if is_raised else 0.25) * em + 1
    shared[np.abs(np.arange(-reach, reach + 1) - 0.5) > farthest] = 0
    depths = np.flatnonzero(shared.max(axis=0) > FAINTEST)
    if not len(depths):
        return None
    stretch = slice(depths[0], depths[0] + 3)
    best = shared[:, stretch].sum(axis=1)
    is_near = np.abs(np.arange(rows.shape[1]) - (best.argmax() - 0.5)) <= step
    weights = ridges[..., stretch].sum(axis=2) * is_near
    totals = weights.sum(axis=1)
    found = ((rows + 0.5) * weights).sum(axis=1) / np.maximum(totals, 1)
    if abs(np.median(found - places)) > farthest:
        return None  # the fringe of something else, such as a wave in step with the labels
    return np.where(totals > 0.25 * np.median(totals), found, np.nan), int(depths[0])


def _spine(view: np.ndarray, places: np.ndarray, em: float) -> tuple[float, float, float] | None:
    """The ends and the depth of the first straight edge that runs along all the ticks."""
    first, last = max(0, round(places[0]) + 2), round(places[-1]) - 2
    if view.shape[1] < 3 or last - first < em:
        return None
    steps = np.abs(np.diff(view[:, : round(DEEPEST * em)], axis=1))
    gap = 2 * round(max(1, em / 7)) + 1
    edges = morph(np.ascontiguousarray(steps > FAINTEST), cv2.MORPH_CLOSE, gap, 1)
    for depth in np.flatnonzero(edges[first:last].mean(axis=0) > 0.97)[:1]:
        strengths = np.median(steps[first:last, depth : depth + round(em / 4) + 1], axis=0)
        # Compression echoes an edge with faint ones.
        best = depth + int(np.argmax(strengths >= min(1.5 * FAINTEST, strengths.max())))
        start, end = (
            _followed(steps[:, best], at, by, round(max(gap, em / 2)))
            for at, by in ((first, -1), (last, 1))
        )
        middle = depth + 1 + float(np.average(range(len(strengths)), weights=strengths + 1e-6))
        return min(start + 0.5, places[0]), max(end + 0.5, places[-1]), middle
    return None


def _followed(steps: np.ndarray, start: int, by: int, gap: int) -> int:
    """How far an edge goes on as it is. That of a strip beside a plot is of another strength."""
    usual = np.median(steps[start::-by][: 4 * gap])
    is_like = np.abs(steps[start::by] - usual) < max(0.4 * usual, 4)
    breaks = [at for at, end in stretches(~np.append(is_like, [False] * gap)) if end - at >= gap]
    return start + by * max(0, int(breaks[0]) - 1)


def _span(found: _Found) -> float:
    return abs(found.axis.ends[1] - found.axis.ends[0])


def _apart(one: _Found, other: _Found) -> float:
    """How far they are from meeting at a corner."""
    pairs = (one, other), (other, one)
    return sum(
        min(abs(e - b.level) for e in (*a.axis.ends, a.axis.ticks[-1].place)) for a, b in pairs
    )


def _meet(one: _Found, other: _Found) -> bool:
    """At a corner, with the plot on the inner side of both."""
    is_across = one.axis.is_horizontal != other.axis.is_horizontal
    are_outside = all(
        (a.level < sum(b.axis.ends) / 2) == (a.axis.side in ("left", "top"))
        for a, b in ((one, other), (other, one))
    )
    return is_across and are_outside and _apart(one, other) < 0.2 * (_span(one) + _span(other))


def _ending_at(found: _Found, other: _Found) -> _Found:
    """A spine runs on past the corner, into a tick mark or the lines between grouped labels."""
    axis, places = found.axis, [each.place for each in found.axis.ticks]
    ends = list(axis.ends)
    for at, end in enumerate(axis.ends):
        nearest = min(places, key=lambda each: abs(each - end))
        is_past = (
            min(end, nearest) - 0.3 * found.em < other.level < max(end, nearest) + 0.3 * found.em
        )
        if axis.bounded and other.is_drawn and is_past:
            ends[at] = other.level
    limits = tuple(map(axis.value_at, ends))
    return found._replace(axis=axis.model_copy(update={"ends": tuple(ends), "limits": limits}))


def _box(found: list[_Found]) -> Box:
    edges: list[list[float]] = [[], []]
    for each in found:
        way = int(not each.axis.is_horizontal)
        edges[way] += each.axis.ends
        edges[1 - way].append(each.level)
    return Box(min(edges[0]), min(edges[1]), max(edges[0]), max(edges[1]))


def _panel(picture: Image, found: list[_Found]) -> Panel:
    box = _box(found)
    inside = picture[box.window(picture.shape[1::-1])][::3, ::3].reshape(-1, 3)
    return Panel(
        box=box,
        axes=tuple(each.axis for each in found),
        background=hexed(commonest(inside)),
        spines=tuple(each.axis.side for each in found if each.is_drawn),
    )
