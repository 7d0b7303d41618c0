"""Whether a text of the target says something else than the render's, or was only misread."""

import functools
import re
import unicodedata
from difflib import SequenceMatcher

import cv2
import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.texts import reread
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import WRONG_TEXT, Mismatch
from paircoder.figures.findings.text import details
from paircoder.figures.pixels import correlation, grey, morph, resized
from paircoder.figures.sentences import Facts, Issue
from toolchains.chart import Text

SURE = 0.85
SAME_TYPE = 0.965  # correlation of two texts' pixels
INK = 45  # levels
_ALIKE = str.maketrans("SBZG", "5826")
_SPECKS = re.compile(r"^(?:[^\w(\[$€£#<>≤≥±+−-]|-+(?=\s|$)|-{2,}|_)+|[^\w)\]%°?!*]+$")


def similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, spelling.loose(one), spelling.loose(other)).ratio()


def _has_other_digit(written: str, read: str, seen: Text) -> bool:
    """The one thing in a formula that is read reliably."""
    own, theirs = (re.findall("[0-9]", unicodedata.normalize("NFKC", e)) for e in (written, read))
    return (
        len(own) == len(theirs) and sorted(own) != sorted(theirs) and seen.confidence > details.SURE
    )


def _is_garbled(written: str, read: str) -> bool:
    """A line through a word takes letters out of it, and a marker beside it adds one."""
    own, theirs = spelling.loose(written), spelling.loose(read)
    steps = SequenceMatcher(None, own, theirs).get_opcodes()
    if {step for step, *_ in steps} == {"equal", "delete"}:
        return not {*map(spelling.loose, read.split())} <= {*map(spelling.loose, written.split())}
    spare = theirs.removeprefix(own).removesuffix(own)
    is_other_number = spelling.number(read) not in (None, spelling.number(written))
    return own in theirs and spare in spelling.MARKER_LIKE and not is_other_number


class Wording:
    def __init__(self, scene: ChartScene) -> None:
        self._scene = scene

    def wrong(self, index: int, seen: Text, written: str | None = None) -> Mismatch | None:
        """`written` is the line in question, of a text that has several."""
        scene, element = self._scene, self._scene.trace.elements[index]
        written = written or element.text
        read = self._exact(written, seen) if seen.exact else self._trusted(index, written, seen)
        if read is None or read == written:
            return None
        is_maths = spelling.is_maths(element.text) or "^{" in read or "_{" in read
        offer = None if is_maths else element.text.replace(written, read, 1)
        shown = element.label if is_maths and written == element.text else written
        box = Box(*seen.box)
        box = (
            Box.around([box, expected])
            if (expected := scene.expected(index)).gap(box.centre) < scene.em
            else box
        )
        return Mismatch(Facts(Issue.TEXT, shown, read), box, WRONG_TEXT, index, offer=offer)

    def _exact(self, written: str, seen: Text) -> str | None:
        if spelling.is_maths(written) or "{" in seen.text:
            is_other = _has_other_digit(spelling.plain(written), seen.text, seen)
            return seen.text if is_other or similarity(written, seen.text) < 0.7 else None
        own, theirs = (
            re.sub(r"\s", "", unicodedata.normalize("NFKC", e)).replace("−", "-")
            for e in (spelling.plain(written), seen.text)
        )
        return None if own == theirs else seen.text

    def _trusted(self, index: int, written: str, seen: Text) -> str | None:
        """What the target says, as far as the recogniser can be believed."""
        scene, own = self._scene, spelling.plain(written)
        read = _SPECKS.sub("", seen.text) if _SPECKS.sub("", own) == own else seen.text
        if read == own or seen.confidence < SURE or not spelling.is_credible(written, read):
            return None
        element = scene.trace.elements[index]
        if spelling.is_maths(written):
            is_other = similarity(written, read) < 0.5 and len(read) > 3
            return read if is_other or _has_other_digit(own, read, seen) else None
        if written != element.text:
            is_other = (
                spelling.loose(own) != spelling.loose(read) and seen.confidence > details.SURE
            )
            return read if is_other and not self._is_cut(own, read, seen) else None
        if not self.is_same_type and _is_garbled(own, read):
            return None
        # What is misread alike in both pictures is the same.
        control = reread(scene.drawn, Box(*element.box), element.angle, element.font_size)
        if spelling.skeleton(read) == spelling.skeleton(own):
            reading = reread(scene.target, Box(*seen.box), seen.angle, seen.size)
            wider = (Box(*seen.box).side / scene.zoom - Box(*element.box).side) / element.font_size
            is_plain = self.is_same_type and self.likeness(index, Box(*seen.box)) < 0.99
            is_blurred = seen.size < (details.LARGE if scene.is_noisy else details.SMALL)
            is_plain &= len(own) > 3
            return details.respelt(written, reading, control, wider, is_plain, is_blurred)
        is_lone = len(read) == len(own) == 1 and read.isdigit() != own.isdigit()
        if is_lone or (len(own) < 4 and read.translate(_ALIKE) == own.translate(_ALIKE)):
            return None  # no word around them tells a letter from a digit
        is_slight = spelling.loose(read) == spelling.loose(own)
        is_misread = spelling.skeleton(control.text) != spelling.skeleton(own)
        # A dot is easily lost.
        is_misread |= not self.is_same_type and read.replace(" ", "") == re.sub("[.,: ]", "", own)
        if is_slight and (is_misread or scene.is_noisy or seen.confidence < 0.95):
            return None
        if spelling.loose(control.text) == spelling.loose(read) != spelling.loose(own):
            return None
        if len(read) < 0.75 * len(own) and self.likeness(index, scene.expected(index), 0.3) > 0.85:
            return None  # the rest is there, and too faint to read
        return None if self._is_cut(own, read, seen) else spelling.respell(written, read)

    def _is_cut(self, written: str, read: str, seen: Text) -> bool:
        """Letters that seem to be missing may have run into a line or a key."""
        own, theirs = spelling.loose(written), spelling.loose(read)
        if len(theirs) >= len(own):
            return False
        if seen.angle % 90:
            return theirs in own
        box, em, way = Box(*seen.box), seen.size, int(bool(seen.angle))
        step = np.array([1, 0] if not way else [0, -1]) * (box.size[way] + 0.9 * em) / 2
        ends = [-1] * (own[:1] != theirs[:1]) + [1] * (own[-1:] != theirs[-1:])
        return any(
            self.has_ink(Box(*(box.centre + end * step).tolist() * 2).grown(0.3 * em))
            for end in ends
        )

    def has_ink(self, box: Box) -> bool:
        levels = grey(self._scene.target[self._scene.window(box)])
        return bool(np.ptp(levels) > INK)

    def has_strokes(self, box: Box) -> bool:
        """Thin ones, as letters have and the edge of a fill has not."""
        scene = self._scene
        levels, wide = grey(scene.target[scene.window(box, 2)]), 2 * round(scene.em / 6) + 1
        thin = np.maximum(*(morph(levels, e, wide) for e in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)))
        return bool(np.mean(thin > INK) > 0.02)

    def likeness(self, index: int, near: Box, ems: float = 1) -> float:
        """How well a text's own pixels match the target's somewhere around a box."""
        scene, element = self._scene, self._scene.trace.elements[index]
        own = grey(scene.drawn[Box(*element.box).grown(2).window(scene.drawn.shape[1::-1])])
        if abs(scene.zoom - 1) > 0.01:
            own = resized(own, [each * scene.zoom for each in own.shape[::-1]])
        reach = np.divide(own.shape[::-1], 2) + ems * scene.em
        around = Box(*(near.centre - reach), *(near.centre + reach))
        return correlation(grey(scene.target[scene.window(around)]), own, 0.8)

    @functools.cached_property
    def is_same_type(self) -> bool:
        """Most texts have the very pixels that the target has."""
        texts = self._scene.of_kind("text")
        texts = sorted(texts, key=lambda at: -min(5, len(self._scene.elements[at].text)))[:7]
        matches = [self.likeness(each, self._scene.expected(each)) for each in texts]
        return len(texts) > 2 and float(np.median(matches)) > SAME_TYPE
