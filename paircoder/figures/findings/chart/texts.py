"""Pairs the render's titles, labels, notes and legend entries with the target's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.texts import KEY
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.reading import SURE, Wording, similarity
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import PLAIN, WRONG_TEXT, Mismatch, as_one
from paircoder.figures.findings.text.labels import labels_of
from paircoder.figures.grouping import grouped
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.chart import Text
from toolchains.trace import Axis

MOST_TEXTS = 400
ASTRAY = 0.12  # of the axes, and two ems: how far a text may be from its place


@dataclass(eq=False)
class TextLine:
    """One line of one of the render's texts."""

    index: int
    text: str
    places: list[Box]
    """Where the target may be expected to have it."""
    found: Text | None = None
    is_same: bool = False
    is_alone: bool = True
    """It is the whole of its text, and of what was found."""

    def gap(self, text: Text) -> float:
        """A text of another length keeps one of its ends, or its middle."""
        moves = [np.subtract(text.box, each) for each in self.places]
        return min(
            math.hypot(
                *(min(abs(m[way]), abs(m[way + 2]), abs(m[way] + m[way + 2]) / 2) for way in (0, 1))
            )
            for m in moves
        )


def pair_texts(scene: ChartScene, pool: list[Text]) -> tuple[list[TextLine], list[Text]]:
    """The render's lines, each with its counterpart, and the target's texts that are left."""
    lines, pool, em = list(_lines(scene))[:MOST_TEXTS], pool[:MOST_TEXTS], scene.em
    options = [(each, [each]) for each in pool] + list(_joined(pool))
    taken: set[int] = set()

    def give(line: TextLine, text: Text, parts: list[Text], is_same: bool) -> None:
        if not line.found and taken.isdisjoint(map(id, parts)):
            line.found, line.is_same = text, is_same
            taken.update(map(id, parts))

    def is_wordy(line: TextLine) -> bool:
        return sum(map(str.isalpha, line.text)) > 2 or bool(scene.elements[line.index].role)

    words = {id(text): spelling.loose(text.text) for text, _ in options}
    same = [
        (line.gap(t), line, t, parts)
        for line, (t, parts) in product(lines, options)
        if words[id(t)] == spelling.loose(line.text)
    ]
    for gap, line, text, parts in sorted(same, key=lambda each: each[0]):
        if is_wordy(line) or gap < 2.5 * em:
            give(line, text, parts, True)
    for text in (each for each in pool if id(each) not in taken):
        _share(text, [each for each in lines if not each.found], taken)
    _follow_legends(scene, lines)
    near = [
        (gap / em - 6 * alike, line, text, parts)
        for line, (text, parts) in product([each for each in lines if not each.found], options)
        if taken.isdisjoint(map(id, parts))
        and abs(scene.elements[line.index].angle - text.angle) % 180 < 30
        if (gap := line.gap(text)) < 0.3 * scene.frame.side
        if ((alike := similarity(line.text, text.text)) > 0.6 and is_wordy(line))
        or (
            gap < (2.5 if scene.elements[line.index].role in ("title", "axis label") else 1) * em
            and len(parts) == 1
        )
    ]
    for _, line, text, parts in sorted(near, key=lambda each: each[0]):
        give(line, text, parts, False)
    for _, line, text, parts in sorted(same, key=lambda each: each[0]):
        give(line, text, parts, True)
    return lines, [each for each in pool if id(each) not in taken]


def _lines(scene: ChartScene) -> Iterator[TextLine]:
    for index in scene.of_kind("text"):
        element = scene.trace.elements[index]
        if element.role == "tick label" or not spelling.loose(element.text):
            continue
        # A note may be tied to the data or to the frame.
        places = [scene.expected(index)]
        if not element.role:
            places.append(
                places[0].moved(1, *np.subtract(scene.box(index).centre, places[0].centre))
            )
        for label in (labels := labels_of(index, element)):
            shift = (label.centre - Box(*element.box).centre) * scene.zoom
            is_alone = len(labels) == 1
            boxes = (
                places
                if is_alone
                else [Box(*e.centre * 2).moved(1, *shift).grown(scene.em / 2) for e in places]
            )
            yield TextLine(index, label.text, list(boxes), is_alone=is_alone)


def _joined(pool: list[Text]) -> Iterator[tuple[Text, list[Text]]]:
    """Texts that follow one another on a line, as one. A wide space may have split them."""
    after = {}
    for one, other in product(pool, pool):
        a, b = Box(*one.box), Box(*other.box)
        gap, off = (
            (a.top - b.bottom, a.centre[0] - b.centre[0])
            if one.angle
            else (b.left - a.right, a.centre[1] - b.centre[1])
        )
        if (
            one.angle == other.angle
            and one is not other
            and 0 <= gap < 1.5 * one.size
            and abs(off) < 0.5 * one.size
        ):
            after[id(one)] = other
    for text in pool:
        parts = [text]
        while len(parts) < 6 and id(parts[-1]) in after:
            parts = [*parts, after[id(parts[-1])]]
            whole = {
                "text": " ".join(e.text for e in parts),
                "box": Box.around(Box(*e.box) for e in parts),
            }
            yield (
                text.model_copy(update=whole | {"confidence": min(e.confidence for e in parts)}),
                parts,
            )


def _share(text: Text, lines: list[TextLine], taken: set[int]) -> None:
    """Several of the render's texts that the target has so close that they were read as one."""
    rest, inside = spelling.loose(text.text), list[TextLine]()
    for line in sorted(lines, key=lambda each: -len(each.text)):
        word = spelling.loose(line.text)
        if word in rest and Box(*text.box).gap(line.places[-1].centre) < 6 * text.size:
            rest, inside = rest.replace(word, "", 1), [*inside, line]
    if len(inside) > 1 and len(rest) <= len(inside):
        taken.add(id(text))
        for line in inside:
            line.found, line.is_same, line.is_alone = text, True, False


def _follow_legends(scene: ChartScene, lines: list[TextLine]) -> None:
    """An entry that was not found by its words is looked for beside those that were."""
    for legend in scene.of_kind("legend"):
        entries = [each for each in lines if scene.elements[each.index].parent == legend]
        if moves := [np.subtract(e.found.box[:2], e.places[0][:2]) for e in entries if e.found]:
            for each in entries:
                each.places.append(each.places[0].moved(1, *np.median(moves, axis=0)))


def with_key(entry: Box, em: float) -> Box:
    return entry._replace(left=entry.left - KEY * em).grown(0.75 * em)


def forgive(scene: ChartScene, lines: list[TextLine], left_over: list[Text]) -> None:
    """Text is compared by its words, and a legend's frame and keys go with its entries."""
    for line in lines:
        element, em = scene.elements[line.index], scene.em
        box = Box(*line.found.box) if line.found else line.places[-1].grown(em / 2)
        is_entry = scene.elements[element.parent or 0].kind == "legend"
        is_boxed = any(
            each.role == "text box" and each.call == element.call for each in scene.elements
        )
        scene.forgive(box.grown(em if is_boxed else 3))
        if is_entry:
            others = [
                Box(*e.found.box)
                for e in lines
                if e.found and scene.elements[e.index].parent == element.parent
            ]
            scene.forgive(with_key(Box.around([box, *others]), max(em, element.font_size)))
    for text in filter(is_wording, left_over):
        scene.explain(Box(*text.box), 3)
    for legend in scene.described.legends:
        scene.explain(Box(*legend.box), scene.em)


def is_wording(text: Text) -> bool:
    """A marker, or a row of them, can be read as letters."""
    if text.exact:
        return any(map(str.isalnum, text.text))
    letters = {*filter(str.isalnum, text.text)} - spelling.MARKER_LIKE
    is_long = len(spelling.loose(text.text)) > 1 and (
        len(letters) > 1
        or (letters and len(text.text) > 2)
        or len({*filter(str.isdigit, text.text)}) > 1
    )
    is_cluster = len(text.text) < 4 and min(Box(*text.box).size) > 1.2 * text.size
    return bool(is_long) and text.confidence > SURE and not is_cluster


def mismatches(
    scene: ChartScene, lines: list[TextLine], left_over: list[Text], wording: Wording
) -> Iterator[Mismatch]:
    moved = [
        each
        for each in lines
        if each.is_same and each.is_alone and _is_elsewhere(scene, each, 0.7 * scene.em)
    ]
    found, swapped = [], set[TextLine]()
    for one, other in combinations(moved[:30], 2):
        if one.found and other.found and _are_swapped(scene, one, other):
            both, swapped = [one.index, other.index], swapped | {one, other}
            box = Box.around([Box(*one.found.box), Box(*other.found.box)])
            yield Mismatch(
                Facts(Issue.SWAPPED, (one.text, other.text)), box, WRONG_TEXT, one.index, both
            )
    unseen = [each for each in lines if not each.found]
    for line in (each for each in lines if each not in swapped):
        if mismatch := _of_line(scene, line, wording):
            found.append(mismatch)
    for legend in scene.of_kind("legend"):
        entries = [each for each in lines if scene.elements[each.index].parent == legend]
        if (
            entries
            and all(each in unseen for each in entries)
            and not wording.has_ink(scene.expected(legend).grown(-scene.em / 2))
        ):
            found = [each for each in found if scene.elements[each.element or 0].parent != legend]
            yield Mismatch(Facts(Issue.EXTRA_LEGEND), scene.expected(legend), WRONG_TEXT, legend)
        elif not swapped.intersection(entries):
            yield from _of_legend(scene, legend, entries)
    yield from map(
        as_one, grouped(found, lambda e: (scene.call(e.element or 0), e.kind, e.offer and id(e)))
    )
    spare = [
        e
        for e in filter(is_wording, left_over)
        if not any(each.gap(e) < 2 * scene.em for each in unseen)
    ]
    yield from _missing(
        scene, lines, [e for e in spare if not _is_part(e, lines) and not _is_drawn(scene, e)]
    )


def _of_line(scene: ChartScene, line: TextLine, wording: Wording) -> Mismatch | None:
    element, index = scene.elements[line.index], line.index
    if (
        line.found
        and (line.is_alone or line.text != element.text)
        and (wrong := wording.wrong(index, line.found, line.text))
    ):
        return wrong
    if line.found and line.is_same:
        frame = scene.placement(index).frame
        far = 2 * scene.em + ASTRAY * frame.side * bool(element.role)
        is_free = line.is_alone and element.role in ("", "title", "axis label")
        if is_free and _is_elsewhere(scene, line, far):
            box, move = (
                Box(*line.found.box),
                np.subtract(Box(*line.found.box).centre, line.places[-1].centre),
            )
            facts = Facts(Issue.TEXT_MOVED, line.text, move=tuple(move))
            return Mismatch(facts, Box.around([box, line.places[-1]]), PLAIN, index)
        return None
    box = line.places[-1]
    is_slight = element.role == "offset" or len(spelling.loose(line.text)) < 2
    if not scene.frame.holds(box.centre) or (is_slight and not wording.is_same_type):
        return None
    if not line.found and not any(
        wording.has_ink(e.grown(scene.em * 0.15 * (not wording.is_same_type))) for e in line.places
    ):
        is_unread = (
            element.role
            and not wording.is_same_type
            and wording.has_ink(box.grown(1.2 * scene.em))
            and _has_unread(scene, box)
        )
        return (
            None
            if is_unread
            else Mismatch(Facts(Issue.EXTRA_TEXT, line.text), box, WRONG_TEXT, index)
        )
    is_plain = line.is_alone and not spelling.is_maths(line.text)
    if (
        is_plain
        and wording.is_same_type
        and max(wording.likeness(index, e) for e in line.places) < 0.8
    ):
        return Mismatch(Facts(Issue.UNREADABLE, line.text), box, PLAIN, index)
    return None


def _has_unread(scene: ChartScene, box: Box) -> bool:
    """Ink near a box, outside the axes, that is none of the texts that were read."""
    window = scene.window(box, 1.2 * scene.em)
    apart = np.abs(scene.target[window].astype(np.int16) - scene.render[window]).max(axis=2)
    return bool(np.sum(apart > 60) > 2 * scene.em)


def _is_elsewhere(scene: ChartScene, line: TextLine, by: float) -> bool:
    return bool(line.found and line.gap(line.found) > by)


def _are_swapped(scene: ChartScene, one: TextLine, other: TextLine) -> bool:
    if not (
        one.found
        and other.found
        and max(one.gap(other.found), other.gap(one.found)) < 0.6 * scene.em
    ):
        return False
    # In a legend, entries that have taken their keys along are only in another order.
    keys = [
        e
        for e in scene.elements
        if e.role == "legend key" and e.label == scene.elements[one.index].label
    ]
    colours = [
        bytes.fromhex(c[1:]) for e in keys for c in (e.fill, e.stroke) if c and e.opacity == 1
    ]
    box = Box(*one.found.box)
    key = scene.target[
        scene.window(box._replace(left=box.left - KEY * scene.em, right=box.left - 2))
    ]
    return not any(np.abs(key - np.array(list(c))).sum(axis=2).min() < 45 for c in colours)


def _of_legend(scene: ChartScene, legend: int, entries: list[TextLine]) -> Iterator[Mismatch]:
    placed = [(each, Box(*each.found.box)) for each in entries if each.found and each.is_alone]
    if not placed:
        return
    own, theirs = Box.around(e.places[0] for e, _ in placed), Box.around(box for _, box in placed)
    both, frame = with_key(Box.around([own, theirs]), scene.em), scene.placement(legend).frame
    move = np.subtract(theirs.centre, own.centre)
    order = [
        each
        for each, box in sorted(
            placed, key=lambda e: (round((e[1].centre[1] - theirs.top) / scene.em - 0.4), e[1].left)
        )
    ]
    drawn = [
        each
        for each, _ in sorted(
            placed,
            key=lambda e: (
                round((e[0].places[0].centre[1] - own.top) / scene.em - 0.4),
                e[0].places[0].left,
            ),
        )
    ]
    if (np.abs(move) > 1.5 * ASTRAY * np.array(frame.size) + 2 * scene.em).any():
        yield Mismatch(Facts(Issue.MOVED, move=tuple(move)), both, PLAIN, legend)
    elif order != drawn and all(each.is_same for each in order):
        yield Mismatch(
            Facts(Issue.LEGEND_ORDER, wanted=[e.text for e in order]), both, PLAIN, legend
        )


def _is_drawn(scene: ChartScene, text: Text) -> bool:
    """What was read are marks that the render has too."""
    owners = scene.owners[scene.window(Box(*text.box))]
    return not text.exact and scene.is_of_kind("markers", "line")[owners].mean() > 0.25


def _is_part(text: Text, lines: list[TextLine]) -> bool:
    """A piece of a text of which another piece has been paired, or that was not found whole."""
    word, centre = spelling.loose(text.text), Box(*text.box).centre
    return any(
        (word in spelling.loose(each.text) or similarity(word, each.text) > 0.6)
        and not each.is_same
        and each.places[-1].gap(centre) < 6 * text.size
        for each in lines
    )


def _missing(scene: ChartScene, lines: list[TextLine], texts: list[Text]) -> Iterator[Mismatch]:
    for group in grouped(texts, lambda each: _role(scene, lines, each)):
        issue, element, axis = _role(scene, lines, group[0])
        group.sort(key=lambda each: (round(each.box[3] / scene.em), each.box[0]))
        box = Box.around(Box(*each.box) for each in group)
        where = place(box, scene.frame, everywhere="") * (issue is Issue.MISSING_TEXT)
        facts = Facts(issue, wanted=tuple(each.text for each in group), axis=axis, where=where)
        yield Mismatch(facts, box, WRONG_TEXT, element)


def _role(scene: ChartScene, lines: list[TextLine], text: Text) -> tuple[Issue, int, Axis | None]:
    """What a text is to the chart, by where it stands."""
    box, em = Box(*text.box), scene.em
    axes = min(scene.placements, key=lambda each: scene.placements[each].frame.gap(box.centre))
    for line in lines:
        if line.found and scene.elements[line.index].role == "legend entry":
            other = Box(*line.found.box)
            if abs(other.left - box.left) < em / 2 and other.gap(box[:2]) < 3 * em:
                return Issue.MISSING_ENTRIES, scene.elements[line.index].parent or 0, None
    if any(Box(*each.box).holds(box.centre) for each in scene.described.legends):
        legend = next(iter(scene.of_kind("legend")), None)
        return (
            (Issue.MISSING_LEGEND, axes, None)
            if legend is None
            else (Issue.MISSING_ENTRIES, legend, None)
        )
    frame = scene.placements[axes].frame
    is_centred = np.abs(np.subtract(box.centre, frame.centre)) < 2 * em
    for axis in (a for panel in scene.described.panels for a in panel.axes if len(a.ticks) > 2):
        along = box.centre[not axis.is_horizontal]
        if not frame.holds(box.centre) and any(
            e.label == text.text and abs(e.place - along) < em for e in axis.ticks
        ):
            return Issue.MISSING_TICKS, axes, "x" if axis.is_horizontal else "y"
    if box.bottom < frame.top and not text.angle and is_centred[0]:
        return Issue.MISSING_TITLE, axes, None
    if box.top > frame.bottom and is_centred[0]:
        return Issue.MISSING_LABEL, axes, "x"
    if text.angle and is_centred[1] and not frame.holds(box.centre):
        return Issue.MISSING_LABEL, axes, "y"
    return Issue.MISSING_TEXT, axes, None
