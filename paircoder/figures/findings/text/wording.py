"""Text that is wrong, missing, extra, swapped, out of place or in another colour or font."""

from collections.abc import Iterator

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.lettering import TextRun
from paircoder.figures.box import Box
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.ink import InkSample, full_colour, inked, other_colour
from paircoder.figures.findings.mismatch import LIGHT, PLAIN, WRONG_TEXT, Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text import details
from paircoder.figures.findings.text.labels import SURE, Label, Texts
from paircoder.figures.pixels import Image, among, distance, grow, unhexed
from paircoder.figures.sentences import Facts, Issue

MOVED = 1.0  # ems
OTHER_SIZE = 0.13


def of_label(texts: Texts, label: Label) -> Mismatch | None:
    scene, element = texts.scene, texts.scene.elements[label.index]
    box = scene.box(label.index)
    both = Box.around([box, label.found.box]) if label.found else box
    if label.matched:
        facts = Facts(Issue.TEXT_MOVED, label.text, move=tuple(label.offset))
        return Mismatch(facts, both, PLAIN, label.index) if is_moved(label) else None
    if not label.found and scene.frame.holds(label.centre.tolist()) and _differs(scene, box):
        return Mismatch(Facts(Issue.EXTRA_TEXT, label.text), box, WRONG_TEXT, label.index)
    reading = texts.read(label.found)
    is_sure = reading.confidence >= SURE and not _is_crossed(texts, label)
    if label.respelt or (is_sure and spelling.is_credible(label.text, reading.text)):
        read = label.respelt or details.of_label(
            texts, label, spelling.respell(label.text, reading.text)
        )
        if read == label.text:
            return None
        facts, is_maths = Facts(Issue.TEXT, label.text, read), spelling.is_maths(element.text)
        offer = None if is_maths else element.text.replace(label.text, read, 1)
        return Mismatch(facts, both, WRONG_TEXT, label.index, offer=offer)
    if is_cut_off(scene, label):
        return None
    if _is_plainly_other(texts, label) or (
        _is_other_length(texts, label) and _differs(scene, both)
    ):
        return Mismatch(Facts(Issue.UNREADABLE, label.text), both, PLAIN, label.index)
    return None


def is_cut_off(scene: ComparedScene, label: Label) -> bool:
    box, inner = scene.box(label.index), scene.frame.grown(-1)
    return not (inner.holds(box[:2]) and inner.holds(box[2:]))


def _is_crossed(texts: Texts, label: Label) -> bool:
    """Letters that seem to be missing from the target may only have run into a line."""
    if not label.found:
        return False
    if label.found.extent.width > (1.1 * len(texts.read(label.found).text) + 0.7) * label.em:
        return True  # more is written there than was read
    if label.stretch > 0.9:
        return False
    marks = texts.target.labels[texts.scene.window(texts.scene.box(label.index))]
    others = np.count_nonzero((marks > 0) & ~among(marks, label.found.marks + 1))
    return bool(others > 0.25 * texts.target.areas[label.found.marks].sum())


def _is_plainly_other(texts: Texts, label: Label) -> bool:
    """Pixels can tell what cannot be read, but only where the other labels show the same type."""
    others = [texts.unlikeness(each) for each in texts.labels if each is not label]
    return bool(others) and texts.unlikeness(label) > 0.25 + 2.2 * float(np.quantile(others, 0.7))


def is_moved(label: Label) -> bool:
    """A text of another size grows from one end, or from its middle."""
    if not (label.found and label.own):
        return False
    growth = abs(label.found.extent.width - label.own.extent.width) / 2
    return bool(np.hypot(*label.offset) > MOVED * label.em + growth)


def swaps(scene: ComparedScene, labels: list[Label]) -> Iterator[tuple[Mismatch, list[Label]]]:
    """Two labels, each of which the target has where the other is."""
    moved = [
        each
        for each in labels
        if each.matched and each.found and np.hypot(*each.offset) > 0.7 * each.em
    ]
    for number, first in enumerate(moved):
        for other in moved[number + 1 :]:
            if _stands_at(scene, first, other) and _stands_at(scene, other, first):
                facts = Facts(Issue.SWAPPED, (first.text, other.text))
                both = [first.index, other.index]
                box = Box.around(map(scene.box, both))
                yield Mismatch(facts, box, WRONG_TEXT, first.index, both), [first, other]


def _stands_at(scene: ComparedScene, label: Label, other: Label) -> bool:
    box, found = scene.box(other.index), label.found and label.found.box
    return bool(found and (found.grown(2).holds(box.centre) or box.grown(2).holds(found.centre)))


def _differs(scene: ComparedScene, box: Box) -> bool:
    return bool(sum(np.count_nonzero(each[scene.window(box)] > 5) for each in scene.errors) > 3)


def _is_other_length(texts: Texts, label: Label) -> bool:
    """Whether its length differs from the target's by more than the other labels' do."""
    usual = np.median([each.stretch for each in texts.labels if each.matched] or [1])
    width = label.extent.width
    return bool(abs(np.log(label.stretch / usual)) * width > 0.25 * width + 0.3 * label.em)


def colour(scene: ComparedScene, label: Label) -> Recolouring | None:
    """The wrong colour of a text that both pictures have, whatever it says."""
    element = scene.elements[label.index]
    if label.found and label.own and (label.matched or label.found.is_wordlike):
        target, render = _ink(scene.target, label.found), _ink(scene.render, label.own)
    elif label.matched and scene.changed[label.index] and (ink := inked(scene, label.index)):
        target, render = ink.target, ink.render
    else:
        return None
    is_same_type = abs(label.stretch - 1) * label.extent.width < 2 and label.matched
    if not other_colour(
        target, render, scene.is_exact, by_lightness=is_same_type and target.is_clean
    ):
        return None
    window = scene.window(scene.box(label.index), 2)
    theirs, drawn = (np.sum(distance(each, render.peak) < 25) for each in scene.both(window))
    if theirs > 0.5 * drawn and distance(target.peak, render.peak) > 80:
        return None  # it is there in its own colour, beside something in another
    own = unhexed(element.fill) if element.fill else render.peak
    wanted = np.clip(full_colour(target, render, own), 0, 255)
    is_plain = distance(own, wanted) > (70 if scene.is_noisy else 35)
    return Recolouring(label.index, own, wanted, 0, is_exact=False) if is_plain else None


def _ink(picture: Image, run: TextRun) -> InkSample:
    window, own = run.patch(5)
    pixels, around = picture[window], ~grow(run.lettering.labels[window] > 0, 1)
    return InkSample.of(
        pixels[grow(own, 2)], pixels[around if around.any() else own], int(own.sum()) // 8
    )


def font(scene: ComparedScene, labels: list[Label]) -> Mismatch | None:
    """Hinting can make one word a tenth wider, so several must agree."""
    other = [each for each in labels if _is_other_size(each, 0.7 * OTHER_SIZE)]
    stretches = [each.stretch for each in labels if each.matched and len(each.text) > 1]
    if len(other) < 3 or abs(np.median(stretches) - 1) < 0.7 * OTHER_SIZE:
        other = [each for each in other if _is_other_size(each, OTHER_SIZE) and len(each.text) > 3]
    if not other:
        return None
    other.sort(key=lambda each: -each.extent.width)
    ratio = float(np.median([each.stretch for each in other]))
    indices = list(dict.fromkeys(each.index for each in other))
    how = f"{abs(1 / ratio - 1):.0%} {'narrower' if ratio > 1 else 'wider'}"
    facts = Facts(Issue.FONT if len(indices) < 3 else Issue.ALL_FONTS, how=how)
    return Mismatch(facts, Box.around(map(scene.box, indices)), LIGHT, indices[0], indices)


def _is_other_size(label: Label, by: float) -> bool:
    if not (label.matched and label.found and label.own and is_resized(label)):
        return False
    taller = label.found.extent.height / label.own.extent.height
    return abs(np.log(label.stretch)) > by and 0.72 < label.stretch / taller < 1.38


def is_resized(label: Label) -> bool:
    return abs(label.stretch - 1) * label.extent.width > 2.5
