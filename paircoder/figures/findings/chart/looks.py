"""The chart's margins and type: what differs plainly, and how close the rest has come."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts.pairs import TextLine
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.mismatch import LIGHT, SLIGHT, Mismatch
from paircoder.figures.pixels import Image, distance, grey, perceptual, unhexed
from paircoder.figures.sentences import Facts, Issue
from toolchains.grouping import grouped

OTHER_SIZE = 0.15  # of the axes or of type
BOLDER = 1.28  # times as much ink
MOST_TAKEN = 0.08  # of the score, by margins, type and the finish of marks together


@dataclass(frozen=True)
class Twin:
    """A text that both pictures have."""

    index: int
    own: Box
    theirs: Box
    angle: float

    @property
    def ratios(self) -> np.ndarray:
        """How many times as long, and as tall, the target's is."""
        return np.divide(self.theirs.size, np.maximum(self.own.size, 1))[:: -1 if self.angle else 1]


def twins(scene: ChartScene, lines: list[TextLine]) -> list[Twin]:
    found = [
        Twin(
            each.index,
            Box(*scene.trace.elements[each.index].box),
            Box(*each.found.box),
            each.found.angle,
        )
        for each in lines
        if each.found and each.is_same and each.is_alone
        if spelling.skeleton(each.found.text) == spelling.skeleton(each.text)
    ]
    words = [
        (spelling.skeleton(each.text), Box(*each.box), each.angle) for each in scene.described.texts
    ]
    for index, expected in scene.tick_labels.items():
        element, centre = scene.trace.elements[index], expected.centre
        word = spelling.skeleton(element.text)
        like = (box for each, box, angle in words if each == word and angle == element.angle)
        box = min(like, key=lambda each: each.gap(centre), default=None)
        if box and box.gap(centre) < 2 * scene.em:
            found.append(Twin(index, Box(*element.box), box, element.angle))
    whole = Box(0, 0, *scene.drawn.shape[1::-1])
    return [
        e for e in found if e.angle % 90 == 0 and whole.holds(e.own[:2]) and whole.holds(e.own[2:])
    ]


def type_ratio(texts: list[Twin]) -> float:
    """How many times as long the target's are. Long ones count for more."""
    lengths = np.array([[e.own.size[bool(e.angle)], e.theirs.size[bool(e.angle)]] for e in texts])
    order = np.argsort(lengths[:, 1] / lengths[:, 0])
    middle = order[np.searchsorted(np.cumsum(lengths[order, 0]), lengths[:, 0].sum() / 2)]
    return float(lengths[middle, 1] / lengths[middle, 0])


def closeness(scene: ChartScene, texts: list[Twin], relaid: Image, judged: Image) -> float:
    """From 1 down, as what is right still stands, is sized and is drawn less like the target's."""
    frames = [
        e for at, e in scene.placements.items() if e.is_found and scene.elements[at].role == "panel"
    ]
    notes = [each for each in texts if scene.elements[each.index].role != "tick label"]
    pairs = [(each.box, each.frame) for each in frames] * 2 + [(e.own, e.theirs) for e in notes]
    if not pairs:
        return 1
    own, theirs = (np.reshape(each, (-1, 2)) for each in zip(*pairs, strict=True))
    # The two pictures may differ in size, and in the padding around them.
    own, theirs = own - own.mean(axis=0), theirs - theirs.mean(axis=0)
    zoom = float(np.sum(own * theirs) / np.sum(own * own))
    astray = np.maximum(np.hypot(*(theirs - zoom * own).T) - 1.5, 0).mean() / scene.frame.side
    lengths = np.array([[e.own.side * zoom, e.theirs.side] for e in texts]).reshape(-1, 2)
    resized = np.maximum(np.abs(np.diff(lengths)) - 2, 0).sum() / max(1, lengths[:, 1].sum())
    redrawn = (
        cv2.norm(cv2.blur(relaid, (5, 5)), cv2.blur(judged, (5, 5)), cv2.NORM_L1) / judged.size
    )
    losses = [
        each / (each + half) for each, half in ((astray, 0.03), (resized, 0.15), (redrawn, 6))
    ]
    return float(1 - MOST_TAKEN * np.average(losses, weights=(2, 1, 1)))


def mismatches(scene: ChartScene, texts: list[Twin]) -> Iterator[Mismatch]:
    """Margins and type make at most one finding between them."""
    yield from _boldness(scene, texts)
    panels = {
        at: e
        for at, e in scene.placements.items()
        if e.is_found and scene.elements[at].role == "panel"
    }
    ratios = {at: np.divide(e.box.size, e.frame.size) * scene.zoom for at, e in panels.items()}
    worst = max(ratios, key=lambda each: np.ptp([*ratios[each], 1]), default=None)
    if worst is not None and np.ptp([*ratios[worst], 1]) > OTHER_SIZE:
        words = ("narrower", "wider"), ("shorter", "taller")
        how = [
            f"{abs(ratio - 1):.0%} {each[int(ratio > 1)]}"
            for ratio, each in zip(ratios[worst], words, strict=True)
            if abs(ratio - 1) > 0.03
        ]
        box = Box.around(each.frame for each in panels.values())
        yield Mismatch(Facts(Issue.AXES_SIZE, how=how), box, LIGHT, worst)
    elif len(texts) > 2 and abs(np.log(ratio := type_ratio(texts) / scene.zoom)) > OTHER_SIZE:
        by = f"{abs(1 / ratio - 1):.0%} {'narrower' if ratio > 1 else 'wider'}"
        box, indices = Box.around(e.theirs for e in texts), [e.index for e in texts]
        yield Mismatch(Facts(Issue.ALL_FONTS, how=by), box, LIGHT, indices[0], indices)


def _boldness(scene: ChartScene, texts: list[Twin]) -> Iterator[Mismatch]:
    """One typeface is darker than another, so a text must differ from the rest as well."""
    texts = [each for each in texts if len(scene.elements[each.index].text) > 2][:40]
    ratios = [_inked(scene.target, e.theirs) / _inked(scene.drawn, e.own) for e in texts]
    others = []
    for at, (text, ratio) in enumerate(zip(texts, ratios, strict=True)):
        beside = ratio / float(np.median(ratios[:at] + ratios[at + 1 :] or [ratio]))
        is_other = min(ratio, beside) > BOLDER or max(ratio, beside) < 1 / BOLDER
        is_as_large = abs(np.log(text.ratios[1] / scene.zoom)) < 0.25 and min(text.theirs.size) > 10
        if (
            is_other
            and is_as_large
            and scene.elements[text.index].role in ("title", "axis label")
            and not scene.placement(text.index).frame.holds(text.theirs.centre)
        ):
            others.append((text, ratio > 1))
    for group in grouped(others, lambda each: each[1]):
        weights = ("regular", "bold") if group[0][1] else ("bold", "regular")
        box, indices = Box.around(e.theirs for e, _ in group), [e.index for e, _ in group]
        yield Mismatch(Facts(Issue.WEIGHT, *weights), box, SLIGHT, indices[0], indices)


def _inked(picture: Image, box: Box) -> float:
    """The share of its box that a text covers. Blur and size change this very little."""
    levels = grey(picture[box.grown(2).window(picture.shape[1::-1])]).astype(np.float32)
    ink = np.abs(levels - np.median(levels[[0, -1]]))
    return float(ink.sum() / max(1, ink.max()) / max(1, box.area)) or 1


def text_colours(scene: ChartScene, lines: list[TextLine]) -> Iterator[Recolouring]:
    for line in lines:
        element, seen = scene.elements[line.index], line.found
        if not (seen and line.is_same and element.fill and element.opacity == 1):
            continue
        own, wanted = unhexed(element.fill), unhexed(seen.colour)
        if element.role == "legend entry" and not seen.exact and len(line.text) < 4:
            continue  # a piece of its key may outweigh so few letters
        if not seen.exact:
            paper = np.median(scene.target[scene.window(Box(*seen.box), 2)][[0, -1]], axis=(0, 1))
            # Thin letters are paler than their colour.
            shares = np.linspace(0.3 if scene.is_noisy or seen.size < 16 else 0.6, 1, 15)[:, None]
            apart = perceptual(paper + shares * (own - paper) - wanted) * (
                1,
                *[0.5 if scene.is_noisy else 1] * 2,
            )
            if np.hypot.reduce(apart, axis=1).min() < 45:
                continue
        if distance(own, wanted) > 35:
            yield Recolouring(line.index, own, wanted, 0, is_exact=seen.exact)
