"""Finds and reads all the text of a bitmap, and the legends among it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.bitmap.lettering import Lettering, TextRun
from paircoder.figures.bitmap.ocr import ReadText
from paircoder.figures.box import Box
from paircoder.figures.pixels import Image, commonest, distance, grow, middle, unhexed
from toolchains.chart import Legend, LegendEntry, Style, Text
from toolchains.grouping import clustered
from toolchains.rasters import hexed

USUAL_EM = 14
CAPITAL_HEIGHT = 0.72  # ems
MOST_READING = 2000  # in units of `TextRun.cost`
MOST_SEEDS = 900
TALLEST = 2.5  # ems, of a letter
LEGIBLE = 0.4
KEY = 3.2  # ems from the start of a legend's key to its entry


def texts_in(picture: Image) -> tuple[Text, ...]:
    """Level, upright, and at the one slant that tick labels may have."""
    lettering = Lettering(picture, USUAL_EM * max(1, max(picture.shape) / 900))
    if em := _type_size(lettering):
        lettering = Lettering(picture, em)
    free, runs = lettering.every, list[TextRun]()
    if slanted := _slanted(lettering):
        runs += lettering.runs(slanted[1], slanted[1], slanted[0], MOST_SEEDS)
        free = ~slanted[1]
    in_words = _in_level_words(lettering)
    is_narrow = np.ptp(lettering.extents(0)[:, ::2], axis=1) < TALLEST * lettering.em
    for each in lettering.runs(free & ~in_words & is_narrow, free, 90, MOST_SEEDS):
        is_taken = np.average(in_words[each.marks], weights=lettering.areas[each.marks]) > 0.35
        if _is_tight(each) and not is_taken and (run := _upright(each)):
            runs.append(run)
            free[run.marks] = False
    runs += _level(lettering, free)
    read = _read(picture, runs, MOST_READING)
    # A piece of a spine or a bar may have taken letters into a run that then cannot be read.
    boxes, again = lettering.extents(0), np.zeros_like(free)
    is_small = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) < 1.05 * lettering.em
    for run in runs:
        is_legible = run not in read or read[run].confidence > 0.8
        again[run.marks] = not (is_legible or is_small[run.marks].all() or run.angle)
    more = _read(picture, _level(lettering, again & is_small), MOST_READING / 4)
    sure = {run: text for run, text in more.items() if text.confidence > 0.9}
    taken = {mark for run in sure for mark in run.marks.tolist()}
    kept = (text for run, text in read.items() if taken.isdisjoint(run.marks.tolist()))
    return (*(each for each in kept if each.confidence >= LEGIBLE), *sure.values())


def _level(lettering: Lettering, free: np.ndarray) -> list[TextRun]:
    seeds = free & (np.ptp(lettering.extents(0)[:, 1::2], axis=1) < TALLEST * lettering.em)
    runs = list(lettering.runs(seeds, free, 0, MOST_SEEDS))
    return list(map(_without_tick, _with_exponents(runs)))


def _read(picture: Image, runs: list[TextRun], most: float) -> dict[TextRun, Text]:
    """What is grey and stands alone goes first. Hatching and markers could take up all the time."""

    def is_tinted(run: TextRun) -> bool:
        return bool(np.ptp(middle(run.patch(0).of(picture))) > 40)

    runs = list(filter(_may_be_text, runs))
    runs.sort(key=lambda run: (is_tinted(run) + (not run.stands_alone), is_tinted(run), run.cost))
    spent = np.cumsum([each.cost for each in runs])
    kept = (run for run, cost in zip(runs, spent, strict=True) if cost < most)
    return {each: _text(picture, each) for run in kept for each in _numbers_in(run)}


def _numbers_in(run: TextRun) -> list[TextRun]:
    """Tick labels may stand as close as words."""
    words = run.reading.text.split()
    if len(words) < 2 or not all(re.fullmatch(r"[-−$]?[\d.,:/-]+[%kM]?", each) for each in words):
        return [run]
    marks = run.marks[np.argsort(run.lettering.extents(run.angle)[run.marks, 0])]
    left, _, right, _ = run.lettering.extents(run.angle)[marks].T
    breaks = np.flatnonzero(left[1:] - np.maximum.accumulate(right[:-1]) > 0.42 * run.lettering.em)
    pieces = np.split(marks, breaks + 1) if len(breaks) == len(words) - 1 else [marks]
    return [run.lettering.run_of(each, run.angle) for each in pieces] if pieces[1:] else [run]


def reread(picture: Image, box: Box, angle: float, em: float) -> ReadText:
    """All that stands in a box, as one line."""
    lettering = Lettering(picture[box.grown(em).window(picture.shape[1::-1])], em)
    left, top, _, _ = box.grown(em).pixels(picture.shape[1::-1])
    marks = np.flatnonzero(lettering.inside(box.moved(1, -left, -top).grown(1)))
    return lettering.run_of(marks, angle).reading if len(marks) else ReadText("", 0)


def _type_size(lettering: Lettering) -> float:
    """From marks that have a neighbour as tall on their line: dashes and markers seldom do."""
    boxes = lettering.extents(0)[lettering.usable & (lettering.peaks > 60)]
    boxes = boxes[boxes[:, 3] - boxes[:, 1] > 4][:MOST_SEEDS]
    left, top, right, bottom = boxes.T
    heights, gaps = bottom - top, left[:, None] - right
    is_next = (gaps > -1) & (gaps < 0.5 * heights) & (np.abs(bottom[:, None] - bottom) < 1.5)
    is_letter = (is_next.any(axis=0) | is_next.any(axis=1)) & (right - left < 2 * heights)
    heights = heights[is_letter] if is_letter.sum() > 3 else heights
    return float(np.quantile(heights, 0.6)) / CAPITAL_HEIGHT if len(heights) > 1 else 0


def _slanted(lettering: Lettering) -> tuple[float, np.ndarray] | None:
    """The angle at which several words stand side by side, and their marks."""
    em, letters = lettering.em, np.append(False, lettering.usable)[lettering.labels]
    words = grow(letters, 0.14 * em).view(np.uint8)
    found = []
    for outline in cv2.findContours(words, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        _, (length, height), turn = cv2.minAreaRect(outline)
        if length < height:
            length, height, turn = height, length, turn + 90
        angle = 15 * round(((90 - turn) % 180 - 90) / 15)
        is_long = length > height * (3 if abs(angle) < 20 else 1.7)  # 10² leans a little too
        if 0.75 * em < height < 1.7 * em and is_long and 10 < abs(angle) < 80:
            found.append((angle, Box.of_points(outline[:, 0])))
    for angle, _ in Counter(angle for angle, _ in found).most_common(1):
        boxes = [box for each, box in found if abs(each - angle) <= 15]
        row = max(clustered(boxes, lambda box, row: abs(box.top - row[0].top) < 1.5 * em), key=len)
        if len(row) > 1:
            band = Box.around(row)._replace(left=0, right=lettering.size[0])
            marks = lettering.inside(band._replace(top=band.top + 1))
            longest = max(
                lettering.runs(marks, marks, angle), key=lambda run: run.cost, default=None
            )
            if longest and len(longest.reading.text) > 2 and longest.reading.confidence > 0.7:
                return angle, marks & ~_is_clear_of(lettering, row)
    return None


def _is_clear_of(lettering: Lettering, row: list[Box]) -> np.ndarray:
    """The y axis has labels at the same height."""
    reach = max(each.width for each in row) + 3 * lettering.em
    return ~lettering.inside(Box.around(row).grown(reach))


def _in_level_words(lettering: Lettering) -> np.ndarray:
    """The marks that have a letter close beside them, or are several letters in one."""
    em, boxes = lettering.em, lettering.extents(0)
    tall = np.flatnonzero(lettering.usable & (boxes[:, 3] - boxes[:, 1] > 0.4 * em))[
        : 3 * MOST_SEEDS
    ]
    left, _, right, bottom = boxes[tall].T
    gaps = left[:, None] - right
    is_next = (
        (gaps > -0.1 * em) & (gaps < 0.25 * em) & (np.abs(bottom[:, None] - bottom) < 0.3 * em)
    )
    found = np.zeros(len(boxes), bool)
    found[tall] = is_next.any(axis=0) | is_next.any(axis=1) | (right - left > 1.3 * em)
    return found


def _upright(run: TextRun) -> TextRun | None:
    """The way up in which it reads, if any. Marks of several lines may stand in a column too."""
    if len(run.marks) < 5 and not run.stands_alone:
        return None
    if run.reading.confidence < 0.9:
        run = max(run, run.upside_down(), key=lambda each: each.reading.confidence)
    is_word = len(set(spelling.loose(run.reading.text)) - {"0", "1"}) > 0
    return run if len(run.marks) > 4 or (is_word and run.reading.confidence > 0.6) else None


def _is_tight(run: TextRun) -> bool:
    """The letters of a word stand closer than the first letters of several lines."""
    extents, em = run.lettering.extents(run.angle)[run.marks], run.lettering.em
    extents = extents[extents[:, 0].argsort()]
    gaps = extents[1:, 0] - np.maximum.accumulate(extents[:-1, 2])
    is_long = run.extent.width > (1.4 if len(gaps) else 2.5) * run.extent.height
    return (
        is_long and run.extent.height > 0.45 * em and np.sum(gaps < 0.22 * em) >= 0.55 * len(gaps)
    )


def _without_tick(run: TextRun) -> TextRun:
    """A tick mark that touches no spine would be read as a dash."""
    left, top, right, bottom = run.lettering.extents(run.angle)[run.marks].T
    is_flat = (bottom - top < 0.22 * run.lettering.em) & (right - left > bottom - top)
    is_tick = is_flat & (left > right[~is_flat].max(initial=-1) + 1)
    return run if is_tick.all() else run.lettering.run_of(run.marks[~is_tick], run.angle)


def _with_exponents(runs: list[TextRun]) -> list[TextRun]:
    """Some tools raise an exponent clear of its line."""
    boxes = {run: run.box for run in runs if len(run.marks) < 5}
    for run, box in boxes.items():
        for other, raised in boxes.items():
            is_next = -0.6 * box.height < raised.left - box.right < 0.4 * box.height
            is_above = -0.1 * box.height < raised.bottom - box.top < 0.6 * box.height
            if is_next and is_above and len(run.marks) > 1 and run in runs and other in runs:
                runs.remove(other)
                runs[runs.index(run)] = run.lettering.run_of(np.append(run.marks, other.marks), 0)
    return runs


def _may_be_text(run: TextRun) -> bool:
    """Not the dashes of a line, nor a marker, which is as wide as it is tall."""
    extents = run.lettering.extents(run.angle)[run.marks]
    is_tall = (extents[:, 3] - extents[:, 1]).max() > 0.4 * run.lettering.em
    is_narrow = run.extent.width < 0.9 * run.extent.height
    is_stroke = run.extent.width < 0.17 * run.lettering.em
    return is_tall and not is_stroke and (run.is_wordlike or run.stands_alone or is_narrow)


def _text(picture: Image, run: TextRun) -> Text:
    words, confidence = _power(run) or run.reading[:2]
    heights = np.diff(run.lettering.extents(run.angle)[run.marks][:, 1::2])
    if run.extent.width > (len(words) + 1) * max(run.lettering.em, 1.2 * np.median(heights)):
        confidence = min(confidence, 0.5)  # more is in it than was read
    window, own = run.patch(1)
    ink = run.lettering.ink[window][own]
    return Text(
        text=words[:1000],
        box=run.box,
        size=run.lettering.em,
        colour=hexed(middle(picture[window][own][ink >= np.quantile(ink, 0.97)])),
        angle=(run.angle + 90) % 360 - 90,
        exact=False,
        confidence=min(1, confidence) if spelling.is_credible("", words) else 0,
    )


def _power(run: TextRun) -> tuple[str, float] | None:
    """`10^{-3}`. A raised part is read by itself, or it would pass for further digits."""
    order = run.marks[np.argsort(run.lettering.extents(run.angle)[run.marks, 0])]
    _, top, _, bottom = run.lettering.extents(run.angle)[order].T
    is_raised = bottom < bottom[0] - 0.25 * (bottom[0] - top[0])
    start = int(is_raised.argmax())
    if not (0 < start < 3 and is_raised[start:].all() and top[start:].min() < top[0]):
        return None
    base, power = (
        run.lettering.run_of(each, run.angle).reading for each in np.split(order, [start])
    )
    digits = [spelling.skeleton(unicodedata.normalize("NFKC", each.text)) for each in (base, power)]
    if not (digits[0] in ("10", "2") and re.fullmatch(r"-?\d+", digits[1])):
        return None
    return f"{digits[0]}^{{{digits[1]}}}", min(base.confidence, power.confidence)


def legends_among(picture: Image, texts: Sequence[Text]) -> tuple[Legend, ...]:
    """Words in a column or a row, each just after a key in colour."""
    keyed = [(text, entry) for text in texts if (entry := _entry(picture, text))]

    def belongs(new: tuple[Text, LegendEntry], group: list[tuple[Text, LegendEntry]]) -> bool:
        box, em = Box(*new[0].box), new[0].size
        return any(
            (abs(box.left - other.left) < 0.4 * em and other.gap(box[:2]) < 4.5 * em)
            or (abs(box.centre[1] - other.centre[1]) < 0.4 * em and other.gap(box[:2]) < 6 * em)
            for other in (Box(*text.box) for text, _ in group)
        )

    keyed.sort(key=lambda each: (round(each[0].box[3] / each[0].size), each[0].box[0]))
    return tuple(
        Legend(
            box=Box.around(Box(*each.box) for pair in group for each in pair),
            entries=tuple(entry for _, entry in group),
        )
        for group in clustered(keyed, belongs)[:20]
        if len({entry.style.fill for _, entry in group}) > 1
    )


def _entry(picture: Image, text: Text) -> LegendEntry | None:
    box, em, size = Box(*text.box), text.size, picture.shape[1::-1]
    if (
        text.angle
        or text.confidence < 0.6
        or len(text.text) < 2
        or np.ptp(unhexed(text.colour)) > 40
    ):
        return None
    key = Box(box.left - KEY * em, box.top, box.left - 0.2 * em, box.bottom)
    paper = commonest(picture[box.grown(2).window(size)].reshape(-1, 3))
    pixels = picture[key.window(size)].reshape(-1, 3)
    coloured = pixels[(distance(pixels, paper) > 30) & (np.ptp(pixels, axis=1) > 25)]
    if not em / 2 < len(coloured) < 0.95 * len(pixels):
        return None
    fill = hexed(commonest(coloured, distance(coloured, paper) ** 2))
    return LegendEntry(label=text.text, style=Style(fill=fill), box=key)
