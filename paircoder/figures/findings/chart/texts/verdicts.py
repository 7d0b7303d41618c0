"""Text that is wrong, extra, swapped or out of place."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts import legends, missing
from paircoder.figures.findings.chart.texts.pairs import TextLine
from paircoder.figures.findings.chart.texts.reading import Wording
from paircoder.figures.findings.mismatch import PLAIN, WRONG_TEXT, Mismatch, as_one
from paircoder.figures.pixels import distance, unhexed
from paircoder.figures.sentences import Facts, Issue
from toolchains.chart import Text
from toolchains.grouping import grouped

ASTRAY = 0.12  # of the axes, and two ems: how far a title or a label may be from its place
MOST_MOVED = 30


def forgive(scene: ChartScene, lines: list[TextLine], left_over: list[Text]) -> None:
    """Text is compared by its words, and a legend's frame and keys go with its entries."""
    boxed = {each.call for each in scene.elements if each.role == "text box"}
    boxes = {e: Box(*e.found.box) if e.found else e.places[-1].grown(scene.em / 2) for e in lines}
    for line, box in boxes.items():
        scene.forgive(box.grown(scene.em if scene.elements[line.index].call in boxed else 3))
    for legend in scene.of_kind("legend"):
        if entries := _entries(scene, legend, lines):
            em = max(scene.em, scene.elements[entries[0].index].font_size)
            words = Box.around(map(boxes.__getitem__, entries))
            scene.forgive(legends.with_key(words, em))
            # Keys may be longer, or stand after their words.
            scene.explain(Box(words.left - 6 * em, words.top, words.right + 5 * em, words.bottom))
    for text in filter(missing.is_wording, left_over):
        scene.explain(Box(*text.box), 3)
    for each in scene.described.legends:
        scene.explain(Box(*each.box), scene.em)


def mismatches(
    scene: ChartScene, lines: list[TextLine], left_over: list[Text], wording: Wording
) -> Iterator[Mismatch]:
    judged = set[TextLine]()
    for mismatch, both in _swaps(scene, lines):
        judged |= both
        yield mismatch
    for legend in scene.of_kind("legend"):
        entries, box = _entries(scene, legend, lines), scene.expected(legend)
        is_unseen = entries and not any(each.found for each in entries)
        if is_unseen and not wording.has_ink(box.grown(-scene.em / 2)):
            judged.update(entries)
            yield Mismatch(Facts(Issue.EXTRA_LEGEND), box, WRONG_TEXT, legend)
        elif judged.isdisjoint(entries):
            yield from filter(None, [legends.mismatch(scene, legend, entries)])
    found = filter(None, (_of_line(scene, each, wording) for each in lines if each not in judged))
    # Each that can be mended by a click stays apart.
    causes = grouped(found, lambda e: (scene.call(e.element or 0), e.kind, e.offer and id(e)))
    yield from map(as_one, causes)
    yield from missing.mismatches(scene, lines, left_over)


def _entries(scene: ChartScene, legend: int, lines: list[TextLine]) -> list[TextLine]:
    return [each for each in lines if scene.elements[each.index].parent == legend]


def _swaps(scene: ChartScene, lines: list[TextLine]) -> Iterator[tuple[Mismatch, set[TextLine]]]:
    """In a legend, entries that have taken their keys along are only in another order."""
    same = ((each, each.found) for each in lines if each.found and each.is_same and each.is_alone)
    moved = [(line, found) for line, found in same if line.gap(found) > 0.7 * scene.em]
    for (one, first), (other, second) in combinations(moved[:MOST_MOVED], 2):
        are_swapped = max(one.gap(second), other.gap(first)) < 0.6 * scene.em
        if are_swapped and not legends.has_own_key(scene, one):
            facts, both = Facts(Issue.SWAPPED, (one.text, other.text)), [one.index, other.index]
            box = Box.around([Box(*first.box), Box(*second.box)])
            yield Mismatch(facts, box, WRONG_TEXT, one.index, both), {one, other}


def _of_line(scene: ChartScene, line: TextLine, wording: Wording) -> Mismatch | None:
    element, found = scene.elements[line.index], line.found
    is_shared = not line.is_alone and line.text == element.text
    if (
        found
        and element.role == "offset"
        and spelling.loose(found.text)[-1:] == spelling.loose(line.text)[-1:]
    ):
        return None  # each tool writes a power of ten in its own way
    if found and not is_shared and (wrong := wording.wrong(line.index, found, line.text)):
        return wrong
    if not (found and line.is_same):
        return _unconfirmed(scene, line, wording)
    far = 2 * scene.em + ASTRAY * scene.placement(line.index).frame.side * bool(element.role)
    if (
        not line.is_alone
        or element.role not in ("", "title", "axis label")
        or line.gap(found) < far
    ):
        return None
    own, theirs = line.places[-1], Box(*found.box)
    facts = Facts(Issue.TEXT_MOVED, line.text, move=tuple(np.subtract(theirs.centre, own.centre)))
    return Mismatch(facts, Box.around([own, theirs]), PLAIN, line.index)


def _unconfirmed(scene: ChartScene, line: TextLine, wording: Wording) -> Mismatch | None:
    """A text that could not be read in the target is extra only where the target is bare."""
    element, box, em = scene.elements[line.index], line.places[-1], scene.em
    is_slight = element.role == "offset" or len(spelling.loose(line.text)) < 2
    if not scene.frame.holds(box.centre) or (is_slight and not wording.is_same_type):
        return None
    if wording.likeness(line.index, box, ems=0.3) > 0.85:
        return None
    has_colour = (
        distance(scene.target[scene.window(box)], unhexed(element.fill or "#000000")).min() < 90
    )
    if not line.found and scene.is_exact and not has_colour:
        return Mismatch(Facts(Issue.EXTRA_TEXT, line.text), box, WRONG_TEXT, line.index)
    is_unread = not (line.found and (line.found.exact or missing.is_wording(line.found)))
    if is_unread and not any(map(wording.has_strokes, line.places)):
        # With other margins, a title or a label may stand a little way off.
        there, drawn = scene.both(scene.window(box, 1.2 * em))
        unread = np.sum(np.abs(there.astype(np.int16) - drawn).max(axis=2) > 60)
        if unread < 2 * em or wording.is_same_type:
            return Mismatch(Facts(Issue.EXTRA_TEXT, line.text), box, WRONG_TEXT, line.index)
    is_plain = line.is_alone and not spelling.is_maths(line.text) and element.angle % 90 == 0
    if is_plain and wording.is_same_type and wording.likeness(line.index, box, ems=8) < 0.8:
        return Mismatch(Facts(Issue.UNREADABLE, line.text), box, PLAIN, line.index)
    return None
