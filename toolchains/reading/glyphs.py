"""Recognises letters by their looks, against those of common fonts. Lengths are in ems."""

import functools
import math
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib import get_data_path
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from toolchains.boxes import Box, extent
from toolchains.print_layout import fonts
from toolchains.reading.marks import Font, Points

Floats = NDArray[np.float64]

SURE, LIKELY = 0.12, 0.3
"""Distances from the nearest known glyph, of which the greatest is 2."""
SCRIPT_SIZE = 0.7
_SIDE, _CELLS, _DIRECTIONS, _EM = 32, 5, 8, 96
_LETTERS = string.ascii_letters + string.digits + ".,:()[]/%$+=<>#&_?'-"
_SYMBOLS = "−×·°±€£µαβγδεηθκλπρστφωΔΩΓΘΛΞΠΣΦΨξψ"
_SHIPPED = {
    "DejaVuSans": (Font("DejaVu Sans"), _LETTERS + _SYMBOLS + "ﬀﬁﬂ"),
    "DejaVuSans-Bold": (Font("DejaVu Sans", bold=True), _LETTERS),
    "DejaVuSans-Oblique": (Font("DejaVu Sans", italic=True), string.ascii_letters + string.digits),
    "DejaVuSansMono": (Font("DejaVu Sans Mono"), _LETTERS),
    "DejaVuSerif": (Font("DejaVu Serif"), _LETTERS),
    "STIXGeneral": (Font("Times"), _LETTERS + _SYMBOLS),
    "STIXGeneralBol": (Font("Times", bold=True), _LETTERS),
    "STIXGeneralItalic": (Font("Times", italic=True), string.ascii_letters + _SYMBOLS[7:]),
    "cmr10": (Font("CMR10"), string.ascii_letters + string.digits + ".,:()[]/%+="),
    "cmmi10": (Font("CMMI10", italic=True), string.ascii_letters),
    "cmss10": (Font("CMSS10"), string.ascii_letters + string.digits + ".,()"),
}
_ONES = (
    "36,0 27,0 27,-50 10,-50 10,-57 25,-60 30,-71 36,-71",
    "37,0 28,0 28,-58 10,-49 10,-58 32,-72 37,-72",
)
"""In hundredths, as Helvetica and Arial draw it. The fonts that stand in for them add a foot."""
_RARE = 0.03
"""Added to a letter's distance, so that a common look-alike wins."""
_CANDIDATES = 60


class Specimen(NamedTuple):
    """A glyph that stands upright."""

    features: Floats
    box: Box


class Known(NamedTuple):
    text: str
    font: Font
    specimen: Specimen
    """Its origin is at 0, 0."""
    advance: float
    handicap: float = 0

    @property
    def is_named(self) -> bool:
        """Whether the file itself names it."""
        return self.handicap < 0


@dataclass(frozen=True)
class Reading:
    known: Known
    distance: float
    size: float
    baseline: float


class Alphabet:
    def __init__(self, named: Sequence[Known] = ()) -> None:
        """`named` has the glyphs that the file itself names."""
        self._known = [*named, *common()]
        self._features = np.array([each.specimen.features for each in self._known])
        self._boxes = np.array([each.specimen.box for each in self._known])
        self._extents = self._boxes[:, 2:] - self._boxes[:, :2]
        self._slenderness = np.log(self._extents[:, 0] / self._extents[:, 1])
        self._handicaps = np.array([each.handicap for each in self._known])
        self._seen: dict[tuple[bytes, float], Floats] = {}
        self._kinds = np.array([_kind(each.text) for each in self._known])

    def distances(self, specimen: Specimen) -> Floats:
        width, height = (max(side, 1e-6) for side in extent(specimen.box))
        slenderness = math.log(width / height)
        if (key := (specimen.features.tobytes(), round(slenderness, 2))) not in self._seen:
            unlike = np.abs(self._slenderness - slenderness)
            self._seen[key] = 2 - 2 * (self._features @ specimen.features) + 0.12 * unlike
        return self._seen[key]

    def least_distance(self, specimen: Specimen) -> float:
        return float(self.distances(specimen).min())

    def read(
        self, line: Sequence[Specimen], setting: tuple[float, float] | None = None
    ) -> list[Reading]:
        """Size and place tell o from O, and a full stop from a dash. `setting` is the line's size
        and baseline, if they are known."""
        distances = np.array([self.distances(each) for each in line])
        costs = distances + self._handicaps
        near = np.argpartition(costs, _CANDIDATES, axis=1)[:, :_CANDIDATES]
        boxes = np.array([each.box for each in line])
        costs = np.take_along_axis(costs, near, axis=1)
        settings = [setting] if setting else self._settings(boxes, near, costs)
        trials = [(self._misfits(boxes, near, *each), each) for each in settings]
        (misfits, is_script), (size, baseline) = min(
            trials, key=lambda trial: (costs + trial[0][0]).min(axis=1).sum()
        )
        found = []
        for row, column in enumerate(self._in_context(costs + misfits, near, boxes, size)):
            index = near[row, column]
            own = (size, baseline)
            if is_script[row, column]:
                small = size * SCRIPT_SIZE
                own = small, (boxes[row] - small * self._boxes[index])[1::2].mean()
            found.append(
                Reading(self._known[index], float(distances[row, index]), *map(float, own))
            )
        return found

    def _settings(self, boxes: Floats, near: NDArray[np.intp], costs: Floats) -> list[Floats]:
        """Those that the likeliest readings of its tallest glyphs imply."""
        heights = boxes[:, 3] - boxes[:, 1]
        rows = np.argsort(-heights)[: len(heights) * 2 // 3 + 1]
        found = []
        for row in rows[:: len(rows) // 4 + 1]:
            for index in near[row, np.argsort(costs[row])[:3]]:
                size = max(heights[row], 1e-6) / self._extents[index, 1]
                found.append(np.array([size, boxes[row, 3] - size * self._boxes[index, 3]]))
        return found

    def _misfits(
        self, boxes: Floats, near: NDArray[np.intp], size: float, baseline: float
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """For each glyph and candidate, and whether it fits better raised or lowered."""
        edges, known = (boxes[:, None, 1::2] - baseline) / size, self._boxes[near][..., 1::2]
        extents = (boxes[:, None, 2:] - boxes[:, None, :2]) / size
        plain = np.abs(edges - known).sum(axis=2)
        plain += np.abs(extents - self._extents[near])[..., 0] / 2
        rise = (SCRIPT_SIZE * known - edges).mean(axis=2)
        script = np.abs(extents - SCRIPT_SIZE * self._extents[near]).sum(axis=2) + 0.12
        script[(np.abs(rise - 0.42) > 0.16) & (np.abs(rise + 0.19) > 0.09)] = np.inf
        return np.minimum(plain, script), script < plain

    def _in_context(
        self, costs: Floats, near: NDArray[np.intp], boxes: Floats, size: float
    ) -> NDArray[np.intp]:
        """Among look-alikes, a word has letters and a number has digits."""
        kinds = self._kinds[near]
        as_digit, as_letter = (np.where(np.isin(kinds, k), costs, 9).min(axis=1) for k in _CLASSES)
        leaning = np.clip(as_letter - as_digit, -0.2, 0.2) * (np.minimum(as_digit, as_letter) < 0.6)
        words = np.cumsum([0, *(boxes[1:, 0] - boxes[:-1, 2] > 0.3 * size)])
        is_number = (np.bincount(words, leaning) > -0.07)[words, None]
        is_inside = np.append(False, np.diff(words) == 0)[:, None]
        costs = costs - 0.08 * np.where(is_number, kinds == "0", np.isin(kinds, _CLASSES[1]))
        after_small = np.append(
            False, kinds[np.arange(len(kinds)), costs.argmin(axis=1)][:-1] == "a"
        )
        costs += 0.03 * ((kinds == "A") & is_inside & after_small[:, None])
        costs -= 0.03 * ((kinds == "A") & (len(costs) == 1))
        chosen: NDArray[np.intp] = costs.argmin(axis=1)
        return chosen


_CLASSES = (("0",), ("a", "A"))


def _kind(text: str) -> str:
    return "0" if text.isdigit() else "A" if text.isupper() else "a" if text.isalpha() else "."


def of_outlines(outlines: Iterable[Points]) -> Specimen:
    """An outline that lies inside another is a hole."""
    outlines = list(outlines)
    points = np.concatenate(outlines)
    low, high = points.min(axis=0), points.max(axis=0)
    side = 2 * _SIDE
    ink = np.zeros((side, side), bool)
    for outline in outlines:
        mask = Image.new("1", (side, side))
        corners = (outline - low) / np.maximum(high - low, 1e-6) * (side - 1) + 0.5
        ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), fill=1)
        ink ^= np.asarray(mask)
    return Specimen(features_of(Image.fromarray(ink).convert("L")), (*low.tolist(), *high.tolist()))


def features_of(ink: Image.Image) -> Floats:
    """How much edge faces each way in each part. That varies little from font to font."""
    levels = np.pad(np.asarray(ink.resize((_SIDE - 4,) * 2, Image.Resampling.BILINEAR), float), 2)
    blur, pool = _kernels()
    down, across = np.gradient(blur @ levels @ blur.T)
    facing = (
        np.arctan2(down, across) / math.tau * _DIRECTIONS - np.arange(_DIRECTIONS)[:, None, None]
    )
    share = np.maximum(0, 1 - np.abs((facing + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2))
    features = np.sqrt(pool @ (share * np.hypot(down, across)) @ pool.T).ravel()
    found: Floats = features / max(float(np.linalg.norm(features)), 1e-9)
    return found


@functools.cache
def _kernels() -> tuple[Floats, Floats]:
    places = np.arange(_SIDE)
    cells = np.linspace(3, _SIDE - 4, _CELLS)
    blur = np.exp(-((places - places[:, None]) ** 2) / 2)
    return blur, np.exp(-((places - cells[:, None]) ** 2) / (2 * 3**2))


@functools.cache
def common() -> list[Known]:
    faces = [(f"{get_data_path()}/fonts/ttf/{name}.ttf", *each) for name, each in _SHIPPED.items()]
    if family := fonts.alike("Arial"):
        for bold in (False, True):
            path = fonts.face(family, 700 if bold else 400, False)
            faces.append((str(path), Font("Arial", bold), _LETTERS + _SYMBOLS[:7]))
    known = [each for face in faces for each in _glyphs_in(*face)]
    # Gill Sans and its like draw 1 as a plain bar.
    bars = [each._replace(text="1", handicap=_RARE) for each in known if each.text == "I"]
    footless = [of_outlines([np.loadtxt(each.split(), delimiter=",") / 100]) for each in _ONES]
    return known + bars[:2] + [Known("1", Font("Arial"), each, 0.556) for each in footless]


def _glyphs_in(path: str, font: Font, letters: str) -> Iterable[Known]:
    face = ImageFont.truetype(path, _EM, layout_engine=ImageFont.Layout.BASIC)
    for letter in letters:
        sheet = Image.new("L", (2 * _EM, 2 * _EM))
        ImageDraw.Draw(sheet).text((_EM // 2, _EM * 3 // 2), letter, 255, face, anchor="ls")
        if inked := sheet.point(lambda level: 255 * (level > 100)).getbbox():
            left, top, right, bottom = np.subtract(inked, (_EM // 2, _EM * 3 // 2) * 2).tolist()
            specimen = Specimen(
                features_of(sheet.crop(inked)), (left / _EM, top / _EM, right / _EM, bottom / _EM)
            )
            handicap = _RARE * (letter in _SYMBOLS[1:] + "#&_?'[]ﬀﬁﬂ")
            text = unicodedata.normalize("NFKC", letter)
            yield Known(text, font, specimen, face.getlength(letter) / _EM, handicap)
