"""Finds text that is drawn as outlines, or in a font that does not say which letters it has."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from toolchains.boxes import Box, Point, centre, encloses, extent, gap, grown, union
from toolchains.reading import glyphs
from toolchains.reading.glyphs import Alphabet, Reading, Specimen
from toolchains.reading.marks import Font, Letter, Path, Pixels, Points, Shape

UNKNOWN = "\ufffd"
_LARGEST = 80
"""Of a glyph, in points."""
_MOST_PATHS, _MOST_STEPS = 400, 120
_MOST_UNNAMED = 600
_LIKE_MARKERS = set("oO°+x×X.·-−_lI'")


@dataclass(eq=False)
class _Blob:
    """One outline with its holes."""

    shape: Shape
    paths: list[Path]
    box: Box


@dataclass
class _Glyph:
    blobs: list[_Blob]
    outlines: list[Points]
    """Turned upright."""
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        points = np.concatenate(self.outlines)
        self.box = (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


class Recogniser:
    def __init__(self, named: Sequence[glyphs.Known]) -> None:
        self._alphabet = Alphabet(named)
        self._features: dict[bytes, glyphs.Floats] = {}

    def take_letters(self, shapes: list[Shape]) -> tuple[list[Shape], list[Letter]]:
        """The shapes that are not letters, and the letters."""
        letters, taken = list[Letter](), set[Path]()
        for run in _runs(shapes):
            if all(map(_is_plain, run)):
                continue
            angle = self._angle_of(run)
            for line in _lines(run, angle):
                readings = self._alphabet.read([self._specimen(each) for each in line])
                if _is_text(readings):
                    letters += _letters(line, readings, angle)
                    taken |= {path for glyph in line for b in glyph.blobs for path in b.paths}
        rest = [
            replace(each, paths=tuple(path for path in each.paths if path not in taken))
            if taken.intersection(each.paths)
            else each
            for each in shapes
        ]
        return [each for each in rest if each.paths], letters

    def name_letters(self, letters: list[Letter], look: Callable[[Box], Pixels]) -> list[Letter]:
        """A font may have no table of letters. Its codes hold if they agree with its looks."""
        readings: dict[Letter, Reading] = {}
        trust = Counter[Font]()
        unnamed = (each for each in letters if not each.exact and not each.angle % 90)
        for _, group in itertools.groupby(unnamed, lambda each: each.order):
            line = [
                e for e in group if not _is_blank(e) and (e.text == UNKNOWN or trust[e.font] < 12)
            ]
            if line and len(readings) < _MOST_UNNAMED:
                specimens = [_as_drawn(each, line[0], look) for each in line]
                found = self._alphabet.read(specimens, (line[0].size, 0))
                for letter, reading in zip(line, found, strict=True):
                    readings[letter] = reading
                    trust[letter.font] += 2 if letter.text == reading.known.text else -1
        return [
            _as_dash(each if each.exact else _named(each, readings.get(each), trust[each.font] > 0))
            for each in letters
        ]

    def _angle_of(self, run: list[_Blob]) -> float:
        sample = list(itertools.islice(itertools.filterfalse(_is_plain, run), 6))

        def distance(angle: float) -> float:
            found = (self._specimen(_Glyph([each], _turned(each, angle))) for each in sample)
            return statistics.fmean(map(self._alphabet.least_distance, found)) + 0.04 * bool(angle)

        return 0 if distance(0) < 0.04 else min(_angles(run), key=distance)

    def _specimen(self, glyph: _Glyph) -> Specimen:
        points = (np.concatenate(glyph.outlines) - glyph.box[:2]) / max(*extent(glyph.box), 1e-6)
        key = np.round(points[::4] * 12).astype(np.int8).tobytes()
        if key not in self._features:
            self._features[key] = glyphs.of_outlines(glyph.outlines).features
        return Specimen(self._features[key], glyph.box)


def take_minuses(shapes: list[Shape], letters: list[Letter]) -> tuple[list[Shape], list[Letter]]:
    """Older matplotlib draws a minus as a shape, just before the digits that are text."""
    first = {each.order: each for each in reversed(letters)}
    rest, minuses = [], []
    for shape in shapes:
        near = (first.get(shape.order + step) for step in (1, 2, -1, -2, -3))
        found = (_as_minus(shape, each) for each in near if each and each.text.isdigit())
        if minus := next(filter(None, found), None):
            minuses.append(minus)
        else:
            rest.append(shape)
    return rest, minuses + letters


def _as_minus(shape: Shape, digit: Letter) -> Letter | None:
    if shape.paint.fill != digit.colour or shape.paint.stroke or len(shape.paths) > 1:
        return None
    offsets = np.array([digit.offset_of(each) for each in shape.paths[0].corners]) / digit.size
    (start, low), (end, high) = offsets.min(axis=0), offsets.max(axis=0)
    if not (-1.2 < start < end - 0.2 and -0.5 < end < 0.05 and 0.1 < low < high < 0.5):
        return None
    advance = (0.1 - float(start)) * digit.size
    origin = digit.point_at(-advance, 0)
    return replace(digit, text="−", origin=origin, advance=advance, box=shape.box)


def _blobs(shape: Shape) -> list[_Blob]:
    paint = shape.paint
    if not paint.fill or paint.stroke not in (None, paint.fill) or len(shape.paths) > _MOST_PATHS:
        return []
    if any(len(path.verbs) > _MOST_STEPS for path in shape.paths):
        return []
    found: dict[Path, _Blob] = {}
    for path in sorted(shape.paths, key=lambda each: -sum(extent(each.box))):
        if max(extent(path.box)) > _LARGEST:
            return []
        if around := next((b for b in found.values() if encloses(b.box, path.box)), None):
            around.paths.append(path)
        elif min(extent(path.box)) > 0 and len(path.nodes) > 2:
            found[path] = _Blob(shape, [path], path.box)
    return [found[path] for path in shape.paths if path in found]


def _is_plain(blob: _Blob) -> bool:
    """Convex, with no hole: far more often a marker or a bar than a letter."""
    nodes = blob.paths[0].nodes
    steps = [complex(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise((*nodes, nodes[0]))]
    steps = [each / abs(each) for each in steps if abs(each) > 0.02 * max(extent(blob.box))]
    turns = [(b / a).imag for a, b in itertools.pairwise(steps + steps[:1])]
    return len(blob.paths) == 1 and not (turns and min(turns) < -0.1 and max(turns) > 0.1)


def _runs(shapes: list[Shape]) -> Iterator[list[_Blob]]:
    """Blobs of one colour that are drawn one after another, and near each other."""
    run: list[_Blob] = []
    for shape in shapes:
        blobs = _blobs(shape)
        if run and not blobs:
            yield run
            run = []
        for blob in blobs:
            if run and not _goes_with(blob, run[-3:]):
                yield run
                run = []
            run.append(blob)
    if run:
        yield run


def _angles(run: list[_Blob]) -> set[float]:
    (x0, y0), (x1, y1) = centre(run[0].box), centre(run[min(len(run) - 1, 6)].box)
    heading = math.degrees(math.atan2(y0 - y1, x1 - x0))
    slants = {15.0 * round(heading / 15), 30.0, 45.0} if 8 < abs(heading) < 100 else set()
    return {0.0, 90.0, *slants}


def _turn(points: Points, angle: float) -> Points:
    """Clockwise on the page, so that text at this angle comes upright."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return points @ np.array([[cos, sin], [-sin, cos]]) if angle else points


def _turned(blob: _Blob, angle: float) -> list[Points]:
    return [_turn(path.outline, angle) for path in blob.paths if len(path.nodes) > 2]


def _lines(run: list[_Blob], angle: float) -> list[list[_Glyph]]:
    found: list[_Glyph] = []
    for blob in run:
        glyph = _Glyph([blob], _turned(blob, angle))
        if found and found[-1].blobs[0].shape is blob.shape and _is_part(glyph.box, found[-1].box):
            last = found.pop()
            glyph = _Glyph([*last.blobs, blob], last.outlines + glyph.outlines)
        found.append(glyph)
    lines = [found[:1]]
    for glyph in found[1:]:
        if not _follows(glyph.box, union(each.box for each in lines[-1][-4:])):
            lines.append([])
        lines[-1].append(glyph)
    return lines


def _is_part(first: Box, second: Box) -> bool:
    """As the dot is of an i."""
    overlap = min(first[2], second[2]) - max(first[0], second[0])
    is_near = gap(first, second) < max(*extent(first), *extent(second)) * 3.5
    return overlap > 0.45 * min(extent(first)[0], extent(second)[0]) and is_near


def _follows(box: Box, before: Box) -> bool:
    height = max(extent(box)[1], extent(before)[1], 0.3 * extent(before)[0])
    is_level = box[1] < before[3] + 0.15 * height and box[3] > before[1] - 0.15 * height
    return is_level and centre(box)[0] > before[2] - 0.4 * height


def _is_text(readings: list[Reading]) -> bool:
    texts = [each.known.text for each in readings]
    if all(each.known.is_named and each.distance < 0.01 for each in readings):
        return True
    if set(texts) <= _LIKE_MARKERS or (len(texts) > 5 and len(set(texts)) < 2):
        return False
    bound = glyphs.LIKELY if len(texts) > 1 or texts[0].isdigit() else 1.5 * glyphs.SURE
    return float(np.median([each.distance for each in readings])) < bound


def _letters(line: list[_Glyph], readings: list[Reading], angle: float) -> Iterator[Letter]:
    pairs = list(zip(line, readings, strict=True))
    starts = [glyph.box[0] - each.size * each.known.specimen.box[0] for glyph, each in pairs]
    fonts = [each.known.font for each in readings]
    font: Font = max(fonts, key=fonts.count)
    shape = line[0].blobs[0].shape
    for (glyph, reading), start, following in zip(
        pairs, starts, [*starts[1:], math.inf], strict=True
    ):
        known, size = reading.known, reading.size
        end = glyph.box[2] + size * (known.advance - known.specimen.box[2])
        # The bearings are another font's, so a small gap is no space.
        end = (
            following if following - end < (0.24 if known.text.isdigit() else 0.17) * size else end
        )
        x, y = _turn(np.array([start, reading.baseline]), -angle).tolist()
        yield Letter(
            text=known.text,
            origin=(x, y),
            advance=end - start,
            box=union(each.box for each in glyph.blobs),
            size=float(size),
            angle=angle,
            font=font,
            colour=shape.paint.fill or "#000000",
            order=shape.order,
            group=-shape.order,
            exact=bool(reading.distance < glyphs.SURE),
        )


def _as_drawn(letter: Letter, first: Letter, look: Callable[[Box], Pixels]) -> Specimen:
    colour = np.array(list(bytes.fromhex(letter.colour[1:])))
    unlike = np.abs(look(grown(letter.box, 0.1)) - colour).sum(axis=2)
    ink = np.rot90(255 - 255 * unlike / max(unlike.max(), 255), -round(letter.angle / 90))
    picture = Image.fromarray(ink.astype(np.uint8))
    picture = picture.crop(picture.point(lambda level: 255 * (level > 110)).getbbox())
    corners: list[Point] = [first.offset_of(each) for each in (letter.box[:2], letter.box[2:])]
    (left, right), (low, high) = (sorted(each) for each in zip(*corners, strict=True))
    return Specimen(glyphs.features_of(picture), (left, -high, right, -low))


def _goes_with(blob: _Blob, recent: list[_Blob]) -> bool:
    last = recent[-1].shape
    if blob.shape.order - last.order > 4 or blob.shape.paint != last.paint:
        return False
    reach = max(max(extent(each.box)) for each in (*recent, blob))
    return min(gap(each.box, blob.box) for each in recent) < 1.2 * reach


def _as_dash(letter: Letter) -> Letter:
    """Converters often give a minus the code of some other letter."""
    length, thickness = extent(letter.box)[:: -1 if letter.angle % 180 == 90 else 1]
    is_flat = 0 < thickness < 0.13 * letter.size and length > 0.3 * letter.size
    return (
        replace(letter, text="−")
        if is_flat and letter.text.isalnum() and letter.text.isascii()
        else letter
    )


def _is_blank(letter: Letter) -> bool:
    return min(extent(letter.box)) <= 0.02 * letter.size


def _named(letter: Letter, reading: Reading | None, is_trusted: bool) -> Letter:
    if is_trusted and letter.text != UNKNOWN:
        return replace(letter, exact=True)
    if not reading or reading.distance > 2 * glyphs.LIKELY:
        return replace(letter, text=" " if _is_blank(letter) else UNKNOWN)
    return replace(letter, text=reading.known.text, exact=reading.distance < glyphs.SURE)
