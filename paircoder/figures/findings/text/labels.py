"""The lines of a render's text, and the means to read those of both pictures."""

import functools
import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from paircoder.figures.bitmap.lettering import Lettering, TextRun, axes_of
from paircoder.figures.bitmap.ocr import ReadText
from paircoder.figures.box import Box
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.pixels import SHIFT, Image, grey, unlikeness
from toolchains.trace import Element

MOST_READING = 900  # in units of `Run.cost`
MOST_LABELS = 600
SAME_PIXELS = 0.27  # of the text's contrast
SAME_TYPE = 0.16  # the same, for the labels that agree best
SURE = 0.7


@dataclass(eq=False)
class Label:
    """One line of a text in the render."""

    index: int
    text: str
    angle: float
    em: float
    extent: Box
    """Along the text and down from it."""
    own: TextRun | None = None
    """Its marks in the render."""
    found: TextRun | None = None
    """What the target has in its place."""
    matched: bool = False
    """The target has the same text, or no difference can be proved."""
    respelt: str | None = None
    """The target's text, where only an accent, a capital or the like tells the two apart."""

    @property
    def centre(self) -> np.ndarray:
        return np.asarray(self.extent.centre @ axes_of(self.angle))

    @property
    def stretch(self) -> float:
        """How many times longer the target's is."""
        return self.found.extent.width / self.own.extent.width if self.found and self.own else 1

    @property
    def offset(self) -> np.ndarray:
        """From here to where the target has it."""
        if not self.found:
            return np.zeros(2)
        return np.asarray(self.found.centre - (self.own.centre if self.own else self.centre))


def labels_of(index: int, element: Element) -> list[Label]:
    lines, box, axes = element.text.split("\n"), Box(*element.box), axes_of(element.angle)
    em = element.font_size or min(box.width, box.height)
    cos, sin = np.abs(axes[0]).tolist()
    if min(cos, sin) < 0.01:
        length, height = (box.width, box.height) if cos > sin else (box.height, box.width)
    else:
        height = em * (1.2 * len(lines) - 0.2)
        length = max(0.5 * em, (box.width + box.height) / (cos + sin) - height)
    along, down = (axes @ box.centre).tolist()
    first = Box(-length / 2, 0, length / 2, height / len(lines)).moved(1, along, down - height / 2)
    return [
        Label(index, line, element.angle, em, first.moved(1, 0, row * first.height))
        for row, line in enumerate(lines)
        if line.strip()
    ]


class Texts:
    """The text of a scene's two pictures. Only what differs is read, and only so much of it."""

    def __init__(self, scene: ComparedScene) -> None:
        self.scene, self._allowance = scene, float(MOST_READING)
        self._read: set[TextRun] = set()
        self._unlikeness: dict[Label, float] = {}

    @property
    def is_spent(self) -> bool:
        return self._allowance < 50

    @functools.cached_property
    def labels(self) -> list[Label]:
        every = (
            labels_of(index, self.scene.elements[index]) for index in self.scene.of_kind("text")
        )
        return [label for lines in every for label in lines][:MOST_LABELS]

    @functools.cached_property
    def target(self) -> Lettering:
        return Lettering(self.scene.target, self.scene.em)

    @functools.cached_property
    def render(self) -> Lettering:
        return Lettering(self.scene.render, self.scene.em)

    def read(self, run: TextRun | None) -> ReadText:
        if run is None or (run not in self._read and self._allowance < run.cost):
            return ReadText("", 0)
        self._allowance -= 0 if run in self._read else run.cost
        self._read.add(run)
        return run.reading

    def own(self, label: Label) -> TextRun | None:
        free = self.render.inside(label.extent.grown(1), label.angle)
        return self.render.run_at(label.extent, label.angle, label.em, free, gap=math.inf)

    def with_target_type(self, render: Image) -> Image:
        """The render, with the target's pixels over each text that says the same."""
        render, scene = render.copy(), self.scene
        for label in self.labels:
            if label.matched and label.found:
                for box in scene.box(label.index), label.found.box:
                    render[scene.window(box, 2)] = scene.target[scene.window(box, 2)]
        return render

    def looks_same(self, label: Label) -> bool:
        return self.unlikeness(label) < SAME_PIXELS

    @property
    def is_same_type(self) -> bool:
        return bool(self.labels) and self._noise < SAME_TYPE

    def stands_out(self, label: Label) -> bool:
        """Other labels show that both pictures have the same type, and this one's pixels differ."""
        return self.is_same_type and self.unlikeness(label) > 0.12 + 1.3 * self._noise

    @functools.cached_property
    def _noise(self) -> float:
        return float(np.quantile([*map(self.unlikeness, self.labels)], 0.3, method="lower"))

    def unlikeness(self, label: Label) -> float:
        """The largest difference in its pixels, as a share of their contrast."""
        if label not in self._unlikeness:
            corners = np.array(list(product(label.extent[::2], label.extent[1::2])))
            corners += np.outer([-1, -1, 1, 1], [0.7 * label.em, 0])  # the target's may run on
            corners = corners @ axes_of(label.angle)
            window = self.scene.window(Box.of_points(corners), SHIFT + 1)
            target, render = map(grey, self.scene.both(window))
            self._unlikeness[label] = unlikeness(target, render, 2 * label.em)
        return self._unlikeness[label]
