"""Finds the rows of labels that fit a scale, and calibrates each on its tick marks."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from toolchains.boxes import extent
from toolchains.chart import Scale
from toolchains.reading import dates, numbers
from toolchains.reading.marks import Label
from toolchains.reading.pieces import SAME, Rule, Rules, apart, clusters, span
from toolchains.reading.rulers import Line, Ruler, are_in_pixels, straightened
from toolchains.reading.ticks import aims, among_peers, marks_at, marks_near, rows, spines_at

NO_YEAR = f"gives no year, so its dates count from {dates.NO_YEAR}"
_ROUNDED = "has labels that are rounded"
_MOST_TICKS = 150
_ROUNDING = 0.8
"""Some tools move each tick mark to a whole pixel. In points."""
_HALF_A_PIXEL = 0.4


class _Scale(NamedTuple):
    miss: float
    scale: Scale
    values: list[float]
    doubt: str = ""


def find_rulers(labels: list[Label], rules: Rules) -> list[Ruler]:
    """Those of numbers and dates. No label is in two."""
    texts, under = _texts_of(labels)
    candidates = [
        ruler
        for d in (0, 1)
        for row in _longest(rows(list(texts), d))
        for ruler in _along(row, d, texts, rules)
    ]
    for d in (0, 1):
        for spelt in _logarithmic_rows(texts, d):
            candidates += (
                each for each in _along(list(spelt), d, spelt, rules) if each.scale == "log"
            )
    found, used = [], set[Label]()
    for ruler in sorted(candidates, key=lambda each: (not each.is_marked, -len(each.labels))):
        if used.isdisjoint(ruler.labels):
            used.update(ruler.labels)
            ruler.labels += [under[each] for each in ruler.labels if each in under]
            found.append(ruler)
    return found


def _texts_of(labels: list[Label]) -> tuple[dict[Label, str], dict[Label, Label]]:
    """A date may go on in a second line, as a year does under a month."""
    texts = {
        each: each.text
        for each in labels
        if len(each.text) < 30
        if any(numbers.number_in(each.text, point) for point in ".,") or dates.parts_in(each.text)
    }
    under = {}
    for upper, lower in itertools.pairwise(list(texts)):
        is_under = 0 < lower.box[1] - upper.box[1] < 1.6 * upper.size
        is_under &= apart(span(upper.box, 0), span(lower.box, 0)) < 0 and upper in texts
        joined = f"{upper.text} {lower.text}"
        if is_under and any(map(str.isalpha, joined)) and dates.parts_in(joined):
            texts[upper], under[upper] = joined, lower
            del texts[lower]
    return texts, under


def _along(row: Sequence[Label], d: int, texts: dict[Label, str], rules: Rules) -> Iterator[Ruler]:
    """A row may pass several panels. It is cut between their edges, and where a scale ends."""
    aimed, words = aims(row, d, rules), [texts[each] for each in row]
    marks = marks_at(row, aimed, d, rules)
    spines = [spines_at(label, mark, rules) for label, mark in zip(row, marks, strict=True)]
    cuts = [n for n, (a, b) in enumerate(itertools.pairwise(spines), 1) if a and b and not a & b]
    for first, end in itertools.pairwise([0, *cuts, len(row)]):
        start = first
        while start < end - 1:
            rest = slice(start, min(end, start + _MOST_TICKS))
            found = _longest_fit(row[rest], words[rest], aimed[rest], marks[rest], d, rules)
            if not found:
                start += 1
                continue
            scale, places = found
            part = slice(start, start + len(places))
            own = set.intersection(*spines[part])
            on_spine = sum(bool(own & each) for each in spines)
            ruler = _ruler(d, list(row[part]), words[part], places, scale, rules)
            if ruler and len(places) >= on_spine and not _goes_on(words, marks, part, first, end):
                yield ruler
            start = max(start + 1, part.stop - 1)


def _ways_to_place(
    row: Sequence[Label], aimed: list[float], marks: list[Rule | None], d: int, rules: Rules
) -> Iterator[list[float]]:
    snapped = [mark.at if mark else place for mark, place in zip(marks, aimed, strict=True)]
    yield snapped
    # Vega sets the first and the last label flush with the ends of the axis.
    first, last = (
        next((mark.at for mark in marks_near(label, edge, 0.2 * label.size, d, rules)), place)
        for label, edge, place in (
            (row[0], row[0].room[d], snapped[0]),
            (row[-1], row[-1].room[d + 2], snapped[-1]),
        )
    )
    if not d and (first, last) != (snapped[0], snapped[-1]):
        yield [first, *snapped[1:-1], last]
        yield [first, *snapped[1:]]
        yield [*snapped[:-1], last]
    if snapped != aimed:
        yield aimed


def _scales(texts: list[str], places: list[float]) -> Iterator[_Scale]:
    if min(b - a for a, b in itertools.pairwise(places)) < 1:
        return
    ways: list[tuple[Scale, list[float], str]] = []
    for values in numbers.readings(texts):
        ways.append(("linear", values, ""))
        if min(values) > 0:
            is_power = "^" in texts[0] and "^" in texts[-1]
            ways.insert(len(ways) - is_power, ("log", values, ""))
    for each in dates.readings(texts):
        ways.append(("date", each.days, "" if each.has_year else NO_YEAR))
    for values in numbers.readings(texts):
        if even := _before_rounding(values):
            ways.append(("linear", even, _ROUNDED))
    for scale, values, doubt in ways:
        steps = [b - a for a, b in itertools.pairwise(values)]
        if min(steps) > 0 or max(steps) < 0:
            straight = straightened(values, scale)
            line = Line.through(straight, places)
            if line.slope:
                yield _Scale(line.miss(straight, places), scale, values, doubt)


def _before_rounding(values: list[float]) -> list[float] | None:
    """The even steps that labels such as 0, 4, 9, 13, 18 and 22 stand for.

    Labels that rise along the page and have no zero, such as 1, 5, 10, 15 and 20, only name places.
    """
    count, largest = len(values), max(map(abs, values))
    if count < 5 or not 0 < largest < 1e300 or not (0 in values or values[0] > values[-1]):
        return None
    units = (10.0 ** (math.floor(math.log10(largest)) - n) for n in range(4))
    unit = next((u for u in units if all(abs(v / u - round(v / u)) < 1e-6 for v in values)), 0)
    line = Line.through(range(count), values)
    if 0 in values:
        steps = [n - values.index(0) for n in range(count)]
        slope = sum(n * v for n, v in zip(steps, values, strict=True)) / sum(n * n for n in steps)
        line = Line(slope, values.index(0), 0)
    is_rounded = 0.01 * unit < line.miss(range(count), values) < 0.7 * unit
    is_fine = abs(line.slope) > 2 * unit
    return [line.place_of(n) for n in range(count)] if is_rounded and is_fine else None


def _ruler(
    d: int, labels: list[Label], texts: list[str], places: list[float], fit: _Scale, rules: Rules
) -> Ruler | None:
    """Calibrates on the tick marks, since a label is only near its place."""
    scale, doubt = fit.scale, fit.doubt
    if len(labels) == 2 and scale != "date":
        scale, doubt = _scale_of_two(d, labels, places, fit, rules)
    steps = [b - a for a, b in itertools.pairwise(places)]
    if scale != "date" and fit.miss > _ROUNDING > max(steps) - min(steps):
        if not any("." in each for each in texts):  # such as 1, 15 and 30, which only name places
            return None
        doubt = _ROUNDED
    straight = straightened(fit.values, scale)
    line, marks = _on_marks(d, labels, straight, places, rules)
    ruler = Ruler(d, labels, texts, [], fit.values, scale, line, marks, doubt)
    ruler.places = [line.place_of(each) for each in straight]
    middle = sum(ruler.band)
    ruler.marks = [
        each
        for each in marks
        if (each.low + each.high - middle) * ruler.facing >= 0 or each.low < middle / 2 < each.high
    ]
    if len(labels) == 2 and marks and all(e.low < middle / 2 < e.high for e in marks):
        return None  # two values, which a grid happens to pass behind
    if not line.slope or ruler.places != sorted(ruler.places):
        return None
    if not ruler.is_marked and (d or labels[0].lead.angle % 90 or fit.miss > 0.1 * ruler.size):
        ruler.doubt = doubt or "has no tick marks, so it was measured by its labels"
    if ruler.is_marked and not _fits_its_marks(ruler, rules):
        ruler.doubt = doubt or "has tick marks that do not fit its scale"
    is_unsure = not all(letter.exact for each in labels for letter in each.letters)
    if is_unsure and len(labels) < 3:
        ruler.doubt = "has labels that were recognised by their looks, and may be misread"
    return ruler if len(labels) > 2 or ruler.is_marked or texts[0] != texts[1] else None


def _fits_its_marks(ruler: Ruler, rules: Rules) -> bool:
    """Whether each label's nearest mark lies where the scale puts it, but for rounding."""
    ticks = list(zip(ruler.labels, ruler.places, strict=True))
    nears = among_peers([marks_near(*each, 0.6 * ruler.size, ruler.d, rules) for each in ticks])
    slack = _ROUNDING if are_in_pixels([each.at for each in ruler.marks]) else _HALF_A_PIXEL
    slack = max(slack, 0.002 * (ruler.places[-1] - ruler.places[0]))
    return all(
        any(abs(mark.at - place) < slack for mark in near + ruler.marks)
        for place, near in zip(ruler.places, nears, strict=True)
        if near
    )


def _on_marks(
    d: int, labels: list[Label], values: list[float], places: list[float], rules: Rules
) -> tuple[Line, list[Rule]]:
    """The line through the most marks. With too few, it passes through the labels."""

    def agreeing(line: Line) -> list[tuple[Label, float, Rule]]:
        wanted = {each: line.place_of(value) for each, value in zip(labels, values, strict=True)}
        nears = among_peers([marks_near(*each, _ROUNDING, d, rules) for each in wanted.items()])
        return [
            (label, value, min(near, key=lambda mark: abs(mark.at - wanted[label])))
            for label, value, near in zip(labels, values, nears, strict=True)
            if near
        ]

    def quality(line: Line) -> tuple[int, float]:
        found = agreeing(line)
        return len(found), -sum(abs(line.place_of(value) - mark.at) for _, value, mark in found)

    count = len(labels)
    pairs = {(0, count - 1), (0, count // 2), (count // 2, count - 1), (1, count - 2)}
    lines = [
        Line.through([values[i], values[j]], [places[i], places[j]]) for i, j in pairs if i < j
    ]
    found = agreeing(max(lines, key=quality))
    if len(found) < max(2, count / 2):
        is_slanted = labels[0].lead.angle % 90
        return Line.through(values, places if is_slanted else [e.middle[d] for e in labels]), []
    nears = among_peers([marks_near(label, mark.at, 0.1, d, rules) for label, _, mark in found])
    marks = list(itertools.chain(*nears))
    # Browsers' libraries round a mark to a pixel, but not the end of the axis at which it stands.
    ticks = [(value, mark.at) for _, value, mark in found]
    is_rounded = are_in_pixels([at for _, at in ticks])
    reach = extent(labels[0].box)[1 - d] + 2 * labels[0].size
    spines = (each for each in rules.near(d, labels[0].middle[1 - d], reach) if each.length > reach)
    ends = [end for each in spines for end in (each.low, each.high)]
    for value, at in (ticks[0], ticks[-1]):
        end = min(ends, key=lambda each: abs(each - at), default=math.inf)
        ticks += [(value, end)] * 100 * (abs(end - at) < (_HALF_A_PIXEL if is_rounded else SAME))
    return Line.through(*zip(*ticks, strict=True)), marks


def _scale_of_two(
    d: int, labels: list[Label], places: list[float], fit: _Scale, rules: Rules
) -> tuple[Scale, str]:
    """Two labels fit any scale. The minor tick marks between them tell which it is."""
    low, high = sorted(fit.values)
    if low <= 0:
        return "linear", ""
    line = Line.through(straightened(fit.values, "log"), places)
    steps = [k * 10.0 ** math.floor(math.log10(low)) for k in range(2, 10)]
    minor = [line.place_of(math.log10(each)) for each in steps if low < each < high]
    if len(minor) > 2 and all(marks_near(labels[0], each, 0.4, d, rules) for each in minor):
        return "log", ""
    if fit.scale == "log" or high / low >= 10:
        return "log", "" if fit.scale == "log" else "has only two labels, so its scale is a guess"
    return "linear", ""


def _logarithmic_rows(texts: dict[Label, str], d: int) -> Iterator[dict[Label, str]]:
    """plotly labels the steps between two powers of ten with small single digits."""
    for row in clusters(texts, lambda each: each.room[3 - d], 4):
        large = max(each.size for each in row)
        powers = {
            each: values[0]
            for each in row
            if each.size > 0.9 * large and (values := next(numbers.readings([each.text]), None))
            if values[0] > 0 and math.log10(values[0]) % 1 == 0
        }
        small = [e for e in row if e.size < 0.9 * large and len(e.text) == 1 and e.text > "1"]
        if not powers or len(small) < 2:
            continue
        ordered = sorted([*powers, *small], key=lambda each: each.middle[d], reverse=bool(d))
        decade = next(powers[each] for each in ordered if each in powers) / 10
        found = {}
        for label in ordered:
            decade = powers.get(label, decade)
            found[label] = f"{decade if label in powers else decade * int(label.text):g}"
        yield dict(sorted(found.items(), key=lambda each: each[0].middle[d]))


def _longest_fit(
    row: Sequence[Label],
    words: list[str],
    aimed: list[float],
    marks: list[Rule | None],
    d: int,
    rules: Rules,
) -> tuple[_Scale, list[float]] | None:
    """The scale that fits the most labels from the first on, and their places."""
    slack, best = 0.3 * row[0].size, None
    for count in (len(row), *range(2, len(row))):
        ways = _ways_to_place(row[:count], aimed[:count], marks[:count], d, rules)
        fits = [(scale, places) for places in ways for scale in _scales(words[:count], places)]
        fit = min(fits, key=lambda each: round(each[0].miss / slack * 8), default=None)
        if fit and fit[0].miss < slack:
            best = fit
            if count == len(row):
                break
        # The first few dates of a row may mean nothing by themselves.
        elif count < len(row) and (count > 8 or not all(map(dates.parts_in, words[:count]))):
            break
    return best


def _longest(found: Iterable[tuple[Label, ...]]) -> list[tuple[Label, ...]]:
    """Without those that are part of another."""
    kept: dict[frozenset[Label], tuple[Label, ...]] = {}
    for row in sorted(found, key=len, reverse=True):
        if 1 < len(row) <= 20 * _MOST_TICKS and not any(each.issuperset(row) for each in kept):
            kept[frozenset(row)] = row
    return list(kept.values())


def _goes_on(words: list[str], marks: list[Rule | None], part: slice, first: int, end: int) -> bool:
    """Whether the labels keep rising or falling past those that fit, as on a scale that we lack."""
    for other, start in ((part.start - 1, part.start - 1), (part.stop, part.stop - 2)):
        if first <= other < end and marks[other]:
            values = next(numbers.readings(words[start : start + 3]), None)
            if values and (values[0] < values[1] < values[2] or values[0] > values[1] > values[2]):
                return True
    return False
