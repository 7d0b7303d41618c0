"""Pairs the render's titles, labels, notes and legend entries with the target's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts.reading import similarity
from paircoder.figures.findings.text.labels import labels_of
from toolchains.chart import Text

MOST_TEXTS = 400
MOST_PIECES = 6
NEARBY = 2.5  # ems


@dataclass(eq=False)
class TextLine:
    """One line of one of the render's texts."""

    index: int
    text: str
    places: list[Box]
    """Where the target may be expected to have it, the likeliest last."""
    found: Text | None = None
    is_same: bool = False
    """What was found has the same letters and digits."""
    is_alone: bool = True
    """It is the whole of its text, and of what was found."""

    def gap(self, text: Text) -> float:
        """A text of another length keeps one of its ends, or its middle."""

        def least(start: float, end: float) -> float:
            return min(abs(start), abs(end), abs(start + end) / 2)

        moves = ([a - b for a, b in zip(text.box, each, strict=True)] for each in self.places)
        return min(math.hypot(least(*each[::2]), least(*each[1::2])) for each in moves)


class _Option(NamedTuple):
    """One of the target's texts, or several in a row that a wide space may have split."""

    text: Text
    pieces: frozenset[int]


class _Pairing:
    def __init__(self, scene: ChartScene, pool: list[Text]) -> None:
        self._scene, self._pool, self._taken = scene, pool, set[int]()
        self._options = [_Option(each, frozenset({at})) for at, each in enumerate(pool)]
        self._options += _joined(pool)
        self.lines = list(_lines(scene))[:MOST_TEXTS]

    @property
    def left_over(self) -> list[Text]:
        return [each for at, each in enumerate(self._pool) if at not in self._taken]

    def _open(self) -> Iterator[tuple[TextLine, _Option]]:
        free = [each for each in self._options if self._taken.isdisjoint(each.pieces)]
        return product([each for each in self.lines if not each.found], free)

    def _give(self, ranked: list[tuple[float, TextLine, _Option]], is_same: bool) -> None:
        for _, line, option in sorted(ranked, key=lambda each: each[0]):
            if not line.found and self._taken.isdisjoint(option.pieces):
                line.found, line.is_same = option.text, is_same
                self._taken |= option.pieces

    def _is_wordy(self, line: TextLine) -> bool:
        return sum(map(str.isalpha, line.text)) > 2 or bool(self._scene.elements[line.index].role)

    def by_words(self, anywhere: bool) -> None:
        """A number may recur all over a chart, so at first it is only looked for near its place."""
        ranked = [
            (gap, line, option)
            for line, option in self._open()
            if spelling.loose(line.text) == spelling.loose(option.text.text)
            for gap in [line.gap(option.text)]
            if anywhere or self._is_wordy(line) or gap < NEARBY * self._scene.em
        ]
        self._give(ranked, is_same=True)

    def by_sharing(self) -> None:
        """Several of the render's texts that the target has so close that they were read as one."""
        for at, text in enumerate(self._pool):
            rest, inside = "" if at in self._taken else spelling.loose(text.text), list[TextLine]()
            for line in sorted(self.lines, key=lambda each: -len(each.text)) if rest else ():
                word, gap = spelling.loose(line.text), Box(*text.box).gap(line.places[-1].centre)
                if not line.found and word in rest and gap < 6 * text.size:
                    rest, inside = rest.replace(word, "", 1), [*inside, line]
            for line in inside if len(inside) > 1 and len(rest) <= len(inside) else ():
                line.found, line.is_same, line.is_alone = text, True, False
                self._taken.add(at)

    def by_place(self) -> None:
        """What stands in its place, or says much the same not far away."""
        scene, ranked = self._scene, []
        self._follow_legends()
        for line, option in self._open():
            element, gap = scene.elements[line.index], line.gap(option.text)
            if abs(element.angle - option.text.angle) % 180 < 30 and gap < 0.3 * scene.frame.side:
                alike = similarity(line.text, option.text.text)
                reach = NEARBY if element.role in ("title", "axis label") else 1
                is_there = gap < reach * scene.em and len(option.pieces) == 1
                if is_there or (alike > 0.6 and self._is_wordy(line)):
                    ranked.append((gap / scene.em - 6 * alike, line, option))
        self._give(ranked, is_same=False)

    def _follow_legends(self) -> None:
        """An entry that was not found by its words is looked for beside those that were."""
        for legend in self._scene.of_kind("legend"):
            entries = [e for e in self.lines if self._scene.elements[e.index].parent == legend]
            moves = [np.subtract(e.found.box[:2], e.places[0][:2]) for e in entries if e.found]
            for each in entries if moves else ():
                each.places.append(each.places[0].moved(1, *np.median(moves, axis=0)))


def pair_texts(scene: ChartScene, pool: list[Text]) -> tuple[list[TextLine], list[Text]]:
    """The render's lines, each with its counterpart, and the target's texts that are left."""
    pairing = _Pairing(scene, pool[:MOST_TEXTS])
    pairing.by_words(anywhere=False)
    pairing.by_sharing()
    pairing.by_place()
    pairing.by_words(anywhere=True)
    return pairing.lines, pairing.left_over


def _lines(scene: ChartScene) -> Iterator[TextLine]:
    for index in scene.of_kind("text"):
        element, places = scene.trace.elements[index], [scene.expected(index)]
        if element.role == "tick label":
            continue
        if not element.role:  # a note may be tied to the frame or to the data
            move = np.subtract(scene.box(index).centre, places[0].centre)
            places.append(places[0].moved(1, *move))
        labels = labels_of(index, element)
        for label in (each for each in labels if spelling.loose(each.text)):
            move = (label.centre - Box(*element.box).centre) * scene.zoom
            own = [Box(*each.centre * 2).moved(1, *move).grown(scene.em / 2) for each in places]
            is_alone = len(labels) == 1
            yield TextLine(index, label.text, list(places) if is_alone else own, is_alone=is_alone)


def _joined(pool: list[Text]) -> Iterator[_Option]:
    after = {a: b for a, b in product(range(len(pool)), repeat=2) if _follows(pool[b], pool[a])}
    for at, text in enumerate(pool):
        pieces = [at]
        while len(pieces) < MOST_PIECES and pieces[-1] in after:
            pieces.append(after[pieces[-1]])
            whole = {
                "text": " ".join(pool[each].text for each in pieces),
                "box": Box.around(Box(*pool[each].box) for each in pieces),
                "confidence": min(pool[each].confidence for each in pieces),
            }
            yield _Option(text.model_copy(update=whole), frozenset(pieces))


def _follows(text: Text, other: Text) -> bool:
    (left, top, right, bottom), (x0, y0, x1, y1) = other.box, text.box
    gap, aside = (
        (top - y1, x0 + x1 - left - right) if text.angle else (x0 - right, y0 + y1 - top - bottom)
    )
    return text.angle == other.angle and 0 < gap < 1.5 * text.size and abs(aside) < text.size
