"""Looks for each line of the render's text in the target: in its place, and then elsewhere."""

import math
import re

import numpy as np

from paircoder.figures.bitmap.lettering import FAINTEST, TextRun
from paircoder.figures.bitmap.spelling import skeleton
from paircoder.figures.box import Box
from paircoder.figures.findings.text import details
from paircoder.figures.findings.text.labels import SURE, Label, Texts
from paircoder.figures.pixels import Mask, grow

MOST_UNMATCHED = 30
NEARBY = 2.5  # ems


def pair(texts: Texts) -> list[TextRun]:
    """Sets each label's counterpart in the target. Returns the legible text that is left over."""
    scene = texts.scene
    for label in texts.labels:
        label.matched = texts.looks_same(label) and not texts.stands_out(label)
    differing = [label for label in texts.labels if not label.matched]
    if not differing and not scene.errors[0].any():
        return []
    wrong = np.add(*scene.errors)
    differing.sort(key=lambda each: -wrong[scene.window(scene.box(each.index), each.em)].max())
    pairing = _Pairing(texts)
    for label in differing:
        pairing.look_in_place(label)
    left_over = pairing.look_elsewhere([label for label in differing if not label.matched])
    for label in (each for each in differing if each.matched and each.found):
        if (text := details.of_label(texts, label, label.text)) != label.text:
            label.matched, label.respelt = False, text
    return left_over


class _Pairing:
    def __init__(self, texts: Texts) -> None:
        self._texts, self._target, scene = texts, texts.target, texts.scene
        drawn = (texts.render.ink > FAINTEST) & ~grow(scene.is_of_kind("text")[scene.owners], 2)
        # The target's marks that the render has too, as something other than text.
        self._drawing = self._target.share_in(grow(drawn, scene.reach)) > 0.8
        self._places = {each: self._target.inside(each.extent, each.angle) for each in texts.labels}
        self._in_a_place = np.any([np.zeros_like(self._drawing), *self._places.values()], axis=0)
        self._free = self._in_a_place | ~self._drawing
        for label in texts.labels:
            self._free &= ~(self._places[label] & label.matched)

    def look_in_place(self, label: Label) -> None:
        label.own = self._texts.own(label)
        if self._texts.is_spent:
            label.matched = True
            return
        free = self._free & (self._places[label] | ~self._in_a_place)
        extent = label.own.extent if label.own else label.extent
        label.found = self._target.run_at(extent, label.angle, label.em, free)
        is_near = self._texts.looks_same(label) and not self._has_other_sign(label)
        if is_near or (label.found and self._agrees(label, label.found)):
            self._give(label, label.found, matched=True)
        elif label.found and self._drawing[label.found.marks].all():
            label.found = None
        elif label.found:
            self._complete(label, label.found, free | (self._drawing & ~self._in_a_place))

    def _complete(self, label: Label, part: TextRun, free: Mask) -> None:
        """Adds letters that were taken for drawing, because the render has a shape there."""
        whole = self._target.run_at(part.extent, label.angle, label.em, free)
        if whole and len(whole.marks) > len(part.marks):
            label.found = whole
            if self._agrees(label, whole):
                self._give(label, whole, matched=True)
            elif self._texts.read(whole).confidence < details.SURE:
                label.found = part

    def look_elsewhere(self, labels: list[Label]) -> list[TextRun]:
        scene = self._texts.scene
        seeds = self._target.share_in((scene.errors[0] > 0) & ~scene.explained) > 0.1
        for label in labels:
            seeds[label.found.marks if label.found else []] = True
        runs = self._legible(seeds, {label.angle for label in labels} - {0, 90})
        pairs = [(label, run) for label in labels for run in runs]
        pairs.sort(key=lambda each: math.dist(each[0].centre, each[1].centre))
        for label, run in pairs:
            is_open = not label.matched and self._is_free(run) and _is_in_line(label, run)
            if is_open and skeleton(run.reading.text) == skeleton(label.text):
                self._give(label, run, matched=True)
        for label in (each for each in labels if not each.matched):
            self._give(label, label.found if label.found and self._is_free(label.found) else None)
        for label, run in pairs:
            is_near = math.dist(label.centre, run.centre) < NEARBY * label.em
            if is_near and _is_in_line(label, run) and not label.found and self._is_free(run):
                self._give(label, run)
        return [run for run in runs if self._is_free(run) and not self._is_drawn(run)]

    def _is_drawn(self, run: TextRun) -> bool:
        """Whether the render says the same there, in something that is no label."""
        lettering, scene = self._texts.render, self._texts.scene
        own = lettering.run_at(
            run.extent, run.angle, max(scene.em, run.extent.height), lettering.every
        )
        is_drawn = skeleton(run.reading.text) in skeleton(self._texts.read(own).text)
        if own and is_drawn and own.extent.width < 1.3 * run.extent.width + 6 * scene.em:
            scene.explain(Box.around([run.box, own.box]), 2)
            return True
        return False

    def _agrees(self, label: Label, run: TextRun) -> bool:
        """A text that is misread alike in both pictures is the same text."""
        read = skeleton(self._texts.read(run).text)
        if read == skeleton(label.text):
            return True
        may_be_noise = self._texts.scene.is_noisy and not self._texts.stands_out(label)
        if may_be_noise and self._texts.read(run).text == re.sub("[.,]", " ", label.text):
            return True  # compression has left only the gap of a dot
        if may_be_noise and abs(label.stretch - 1) < 0.08 + 2 / label.extent.width:
            small = str.maketrans("", "", ".:;'-")  # compression may wipe out or add one
            if read.translate(small) == skeleton(label.text).translate(small):
                return True
        is_as_long = 0.75 < label.stretch < 1.33
        return bool(read) and is_as_long and read == skeleton(self._texts.read(label.own).text)

    def _has_other_sign(self, label: Label) -> bool:
        """Such as ; for :, in pixels that hardly differ."""
        read = self._texts.read(label.found)
        is_as_long = len(skeleton(read.text)) == len(skeleton(label.text))
        return is_as_long and read.confidence > details.SURE

    def _give(self, label: Label, run: TextRun | None, matched: bool = False) -> None:
        label.found, label.matched = run, matched
        self._free[run.marks if run else []] = False

    def _is_free(self, run: TextRun) -> bool:
        return bool(self._free[run.marks].mean() > 0.5)

    def _legible(self, seeds: Mask, slants: set[float]) -> list[TextRun]:
        """Text is looked for level, upright, and at the slants that the render's has."""
        found, free = [], self._free.copy()
        for angle in (*sorted(slants)[:2], None):
            runs = [
                run for run in self._target.runs(seeds, free, angle) if run.is_wordlike or not angle
            ]
            runs.sort(key=lambda run: not run.is_wordlike)
            for run in runs[:MOST_UNMATCHED]:
                sides = [run, run.upside_down()] if run.angle == 90 else [run]
                if side := next((s for s in sides if self._texts.read(s).confidence >= SURE), None):
                    found.append(side)
                    free[run.marks] = False
        return found


def _is_in_line(label: Label, run: TextRun) -> bool:
    return abs(run.angle - label.angle) % 180 < 1
