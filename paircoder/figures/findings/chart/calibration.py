"""Pairs the render's axes with the target's, and so maps the one's pixels to the other's."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.axes import value_line
from paircoder.figures.box import Box
from paircoder.figures.straight import Straight, candidates
from toolchains.chart import Axis, Chart, Text, Tick
from toolchains.grouping import clustered
from toolchains.trace import Trace

NEARBY = 0.2  # of the picture: how far from its own place an axis with other labels may be
LEAST_OVERLAP = 0.15  # of two ranges that are taken to be of the same quantity
MOST_WORDS = 6  # of a tick label
_EDGES = {"left": 0, "top": 1, "right": 2, "bottom": 3}


@dataclass(frozen=True)
class AxisPair:
    axes: int
    """The element that has the render's axis."""
    own: Axis
    theirs: Axis
    line: Straight | None
    """From the render's pixels to the target's. None if the two have nothing in common."""
    level: float
    """Where the target's crosses the other direction."""

    @property
    def way(self) -> int:
        return int(not self.own.is_horizontal)

    @property
    def is_sure(self) -> bool:
        """Any two labels lie on a line, also if one of them is misread."""
        words = {word_of(each.label) for each in self.theirs.ticks}
        if self.theirs.scale == "category":
            words &= {_start_among(each.label, words) for each in self.own.ticks}
        return bool(self.line) and (self.theirs.exact or len(words) > 2)


class _Candidate(NamedTuple):
    cost: float
    pair: AxisPair


def pair_axes(trace: Trace, target: Chart, guess: tuple[Straight, Straight]) -> list[AxisPair]:
    """`guess` says roughly where things are. Each labelled axis gets the best that is left."""
    found = [*_candidates(trace, target, guess), *_run_together(trace, target, guess)]
    found.sort(key=lambda each: each.cost)
    pairs: list[AxisPair] = []
    for _, pair in found:
        if not any(each.own is pair.own or _compete(each, pair) for each in pairs):
            pairs.append(pair)
    return pairs


def _compete(one: AxisPair, other: AxisPair) -> bool:
    """A bitmap's row of words may serve several panels, each with a stretch of its own."""
    if one.theirs is not other.theirs:
        return False
    if not (one.line and other.line and one.theirs.scale == "category"):
        return True
    spans = (each.line(np.array(each.own.ends)) for each in (one, other) if each.line)
    return _overlap(*spans) > 0.2


def _candidates(
    trace: Trace, target: Chart, guess: tuple[Straight, Straight]
) -> Iterator[_Candidate]:
    theirs = [(panel, axis) for panel in target.panels for axis in panel.axes]
    theirs += [(bar, bar.axis) for panel in target.panels if (bar := panel.colour_bar)]  # type: ignore[misc]
    for scale in (each for each in trace.scales if each.axis.labelled):
        own, way = scale.axis, int(not scale.axis.is_horizontal)
        level = guess[1 - way](trace.elements[scale.element].box[_EDGES[own.side]])
        ends = guess[way](np.array(own.ends))
        for holder, axis in theirs:
            if axis.is_horizontal != own.is_horizontal:
                continue
            line, alike = _line(own, axis, guess[way])
            spread = np.array(axis.ends if axis.bounded or not line else line(np.array(own.ends)))
            spread = line(np.array(own.ends)) if line and axis.scale == "category" else spread
            there = holder.box[_EDGES[axis.side]]
            apart = abs(there - level) / target.size[1 - way]
            apart += abs(spread.mean() - ends.mean()) / target.size[way]
            is_beside = apart < NEARBY / 2 and len(axis.ticks) > 2 and _overlap(spread, ends) > 0.5
            if alike > 0.5 or (line and apart < NEARBY) or is_beside:
                cost = apart - 0.3 * alike + (0 if line else 1)
                yield _Candidate(cost, AxisPair(scale.element, own, axis, line, there))


def _run_together(
    trace: Trace, target: Chart, guess: tuple[Straight, Straight]
) -> Iterator[_Candidate]:
    """Categories may be so close that they were read as one text. The render says where to cut."""
    for scale in (
        each for each in trace.scales if each.axis.labelled and each.axis.side == "bottom"
    ):
        own, level = scale.axis, guess[1](trace.elements[scale.element].box[3])
        near = (e for e in target.texts if abs(e.box[1] - level) < NEARBY * target.size[1])
        cut = [(text, [*_labels_in(text, own)]) for text in near if not text.angle]
        rows = clustered(
            [e for e in cut if e[1]],
            lambda e, row: abs(e[0].box[3] - row[0][0].box[3]) < e[0].size / 2,
        )
        row = max(rows, key=lambda each: sum(len(ticks) for _, ticks in each), default=[])
        ticks = sorted((tick for _, each in row for tick in each), key=lambda tick: tick.place)
        if len(ticks) > max(2, 0.6 * len(own.ticks)):
            ends, em = (ticks[0].place, ticks[-1].place), row[0][0].size
            theirs = Axis(
                side="bottom",
                scale="category",
                ends=ends,
                limits=(0, 1),
                ticks=tuple(ticks),
                exact=False,
                doubt=em / 3,
                bounded=False,
            )
            if line := _line(own, theirs, guess[0])[0]:
                top = min(text.box[1] for text, _ in row) - 0.3 * em
                yield _Candidate(NEARBY / 2, AxisPair(scale.element, own, theirs, line, top))


def _labels_in(text: Text, axis: Axis) -> Iterator[Tick]:
    """None, unless the text is made of nothing else. Each stands where its letters do."""
    labels = {spelling.loose(tick.label): tick.label for tick in axis.ticks}
    pattern = "|".join(sorted(filter(None, labels), key=len, reverse=True))
    letters = spelling.loose(text.text)
    found = list(re.finditer(pattern, letters)) if pattern else []
    if sum(len(each[0]) for each in found) == len(letters):
        steps = len(letters) + len(found) - 1
        for at, each in enumerate(found):
            share = ((each.start() + each.end()) / 2 + at) / steps
            place = text.box[0] + share * (text.box[2] - text.box[0])
            yield Tick(place=place, value=0, label=labels[each[0]])


def _line(own: Axis, theirs: Axis, guess: Straight) -> tuple[Straight | None, float]:
    """By the values on a scale, or else by labels. Also the share of the labels that agree."""
    if theirs.scale == "date" != own.scale:
        theirs = _in_years(theirs)
    their_words = [word_of(each.label) for each in theirs.ticks]
    own_words = [_start_among(each.label, their_words) for each in own.ticks]
    shared = {*own_words} & {*their_words} - {""}
    alike = len(shared) / max(1, min(len({*own_words}), len({*their_words})))
    alike *= len(shared) > 1
    if theirs.scale != "category":
        ticks = [(tick.value, tick.place) for tick in theirs.ticks]
        values, places = np.array(
            ticks if len(ticks) > 1 else [*zip(theirs.limits, theirs.ends, strict=True)]
        ).T
        for drawn in _places(own, theirs, values):
            line = Straight.fitted(drawn, places)
            is_straight = np.abs(line(drawn) - places).max() < 1 + theirs.doubt
            overlap = _overlap(line(np.array(own.ends)), np.array(theirs.ends))
            if is_straight and overlap > LEAST_OVERLAP:
                return _on_spine(line, own, theirs) if theirs.doubt > 1 else line, alike
    pairs = [
        (one.place, other.place)
        for one, word in zip(own.ticks, own_words, strict=True)
        for other, their_word in zip(theirs.ticks, their_words, strict=True)
        if word == their_word and word
    ]
    if len(pairs) < 2:
        return None, 0
    drawn, places = np.array(pairs).T
    lines, agree = candidates(drawn, places, 3 + 1.5 * theirs.doubt)
    ends = np.array(own.ends)
    astray = np.abs(lines[:, :1] * ends + lines[:, 1:] - guess(ends)).sum(axis=1)
    votes = agree.sum(axis=1)
    votes *= lines[:, 0] > np.where(votes > 2, 0.3, 0.5) * guess.slope  # any two lie on a line
    if not len(lines) or votes.max() < max(2, 0.5 * len(shared)):
        return None, alike
    best = agree[np.lexsort((astray, -votes))[0]]
    return _on_spine(Straight.fitted(drawn[best], places[best]), own, theirs), alike


def _on_spine(line: Straight, own: Axis, theirs: Axis) -> Straight:
    """Labels may all stand a little beside their ticks, which the two ends of the spine show."""
    off = np.sort(theirs.ends) - np.sort(line(np.array(own.ends)))
    is_beside = (
        np.ptp(off) < 3 < abs(off.mean()) < 0.25 * np.ptp(theirs.ends) / (len(own.ticks) or 1)
    )
    is_beside &= theirs.bounded and not theirs.exact
    return line._replace(shift=line.shift + float(off.mean() * is_beside))


def _start_among(label: str, words: Container[str]) -> str:
    """Of a label on several lines, the target's axis may have only the first."""
    parts = label.split()[:MOST_WORDS]
    starts = (word_of(" ".join(parts[:end])) for end in range(len(parts) - 1, 0, -1))
    return next((each for each in (word_of(label), *starts) if each in words), word_of(label))


def _in_years(axis: Axis) -> Axis:
    """A program may plot years as plain numbers."""
    years = [(spelling.number(tick.label), tick) for tick in axis.ticks]
    ticks = [tick.model_copy(update={"value": year}) for year, tick in years if year]
    return (
        axis.model_copy(update={"scale": "linear", "ticks": ticks, "doubt": 1})
        if ticks[1:]
        else axis
    )


def _places(own: Axis, theirs: Axis, values: np.ndarray) -> Iterator[np.ndarray]:
    """Where the render has these values: by its labels, or by its data, as under an offset."""
    labels, places = [tick.label for tick in own.ticks], [tick.place for tick in own.ticks]
    if theirs.scale != "date":
        least = 3 if own.scale == theirs.scale else min(3, len(labels))
        for scale, line, agree in value_line(labels, places, 1):
            if scale == theirs.scale and agree.mean() > 0.6 and agree.sum() >= least:
                yield line(np.log(values) if scale == "log" else values)
    if own.scale == theirs.scale:
        yield np.array([own.place_of(each) for each in values])


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    shared = min(one.max(), other.max()) - max(one.min(), other.min())
    return float(shared / (np.ptp([*one, *other]) or 1))


def word_of(label: str) -> str:
    """The same for two labels that mean the same."""
    value = spelling.number(label)
    return spelling.loose(label) if value is None else f"{value:.9g}"


def guessed(own: Box, theirs: Box) -> tuple[Straight, Straight]:
    return Straight.between(own[::2], theirs[::2]), Straight.between(own[1::2], theirs[1::2])
