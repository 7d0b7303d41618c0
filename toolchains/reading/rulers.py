"""Rows and columns of tick labels, and the scale that each one marks out."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from toolchains.boxes import union
from toolchains.chart import Scale
from toolchains.reading import dates, numbers
from toolchains.reading.marks import Label, extent
from toolchains.reading.pieces import SAME, Piece, Rule, Rules, Span, apart, clusters, grouped, span

NO_YEAR = f"gives no year, so its dates count from {dates.NO_YEAR}"
_MOST_TICKS = 150
_ROUNDING = 0.8
"""Some tools move each tick mark to a whole pixel. In points."""


class Line(NamedTuple):
    """From a value, or from its logarithm, to a place."""

    slope: float
    value: float
    place: float

    @classmethod
    def through(cls, values: Sequence[float], places: Sequence[float]) -> "Line":
        value, place = statistics.fmean(values), statistics.fmean(places)
        spread = sum((each - value) ** 2 for each in values)
        joint = sum((v - value) * (p - place) for v, p in zip(values, places, strict=True))
        return cls(joint / spread if spread else 0, value, place)

    def place_of(self, value: float) -> float:
        return self.place + self.slope * (value - self.value)

    def miss(self, values: Sequence[float], places: Sequence[float]) -> float:
        return max(abs(self.place_of(v) - p) for v, p in zip(values, places, strict=True))


@dataclass(eq=False)
class Ruler:
    d: int
    labels: list[Label]
    texts: list[str]
    places: list[float]
    """Ascending."""
    values: list[float]
    scale: Scale
    line: Line
    marks: list[Rule] = field(default_factory=list)
    """The tick marks and grid lines at its labels."""
    doubt: str = ""
    """Why its values are estimates, to follow the name of its axis."""

    @cached_property
    def size(self) -> float:
        return statistics.median([each.size for each in self.labels] or [0])

    @cached_property
    def band(self) -> Span:
        """Where its labels lie in the other direction."""
        return span(union(each.box for each in self.labels), 1 - self.d)

    @property
    def span(self) -> Span:
        return self.places[0], self.places[-1]

    @property
    def step(self) -> float:
        """The longest between two ticks."""
        return max((b - a for a, b in itertools.pairwise(self.places)), default=4 * self.size)

    @property
    def is_marked(self) -> bool:
        return bool(self.marks)

    @cached_property
    def facing(self) -> int:
        """1 if its panel lies to its right or below it, -1 if opposite, and 0 if unknown."""
        low, high = self.band
        pulls = {1: [0.0], -1: [0.0]}
        for mark in self.marks:
            if mark.low > low or mark.high < high:
                near = max(0.3, apart(self.band, (mark.low, mark.high)) / self.size)
                weight = 3 if mark.length < 2 * self.size else 1
                pulls[1 if mark.low > low else -1].append(weight / near)
        lead = sum(pulls[1]) - sum(pulls[-1])
        return (lead > 0) - (lead < 0)

    @property
    def is_of_numbers(self) -> bool:
        """Whether most of its labels are, even if they fit no scale."""
        return sum(bool(numbers.number_in(each)) for each in self.texts) > len(self.texts) / 2

    def value_at(self, place: float) -> float:
        value = self.line.value + (place - self.line.place) / self.line.slope
        return 10 ** min(max(value, -300), 300) if self.scale == "log" else value

    def nearest(self, place: float) -> int:
        return min(range(len(self.places)), key=lambda index: abs(self.places[index] - place))

    def mean(self, values: list[float], scale: Scale) -> None:
        """Gives its ticks other values."""
        self.values, self.scale = values, scale
        self.line = Line.through(_straightened(values, scale), self.places)

    def as_categories(self) -> "Ruler":
        texts = [
            f"{value:.12g}" if self.scale != "date" and set(text) & set(",−") else text
            for text, value in zip(self.texts, self.values, strict=True)
        ]
        return categories_at(self.d, self.labels, texts, self.places, self.marks)


def categories_at(
    d: int, labels: list[Label], texts: list[str], places: list[float], marks: list[Rule]
) -> Ruler:
    values = [float(index) for index in range(len(places))]
    line = Line.through(values, places) if len(places) > 1 else Line(1, 0, places[0])
    return Ruler(d, labels, texts, places, values, "category", line, marks)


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
        and (
            numbers.number_in(each.text)
            or numbers.number_in(each.text, ",")
            or dates.parts_in(each.text)
        )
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


def rows(labels: list[Label], d: int) -> Iterator[tuple[Label, ...]]:
    """Those of one size that are aligned at a side or in the middle, in order along `d`."""
    for turned in grouped(labels, lambda each: round(each.lead.angle / 5)).values():
        for alike in clusters(turned, lambda each: math.log(each.size), 0.09):
            for share in (0, 0.5, 1):

                def edge(label: Label, share: float = share) -> float:
                    low, high = span(label.room, 1 - d)
                    return low + share * (high - low)

                for row in clusters(alike, edge, 0.3 * alike[0].size):
                    yield tuple(sorted(row, key=lambda each: each.middle[d]))


def aims(row: Sequence[Label], d: int, rules: Rules) -> list[float]:
    """The place that each label points at. A slanted one may do so with either end."""
    middles = [each.middle[d] for each in row]
    if round(row[0].lead.angle) % 90 == 0:
        return middles
    ends = [sorted(each.ends, key=lambda point: point[1 - d], reverse=bool(d)) for each in row]
    ways = [[each[0][d] for each in ends], middles, [each[1][d] for each in ends]]
    costs = [statistics.fmean(cost for cost, _ in _best_marks(row, way, d, rules)) for way in ways]
    costs[0] -= 0.15  # the end that is nearest the axis is the usual one
    return ways[costs.index(min(costs))]


def marks_near(label: Label, place: float, reach: float, d: int, rules: Rules) -> list[Rule]:
    """The tick marks, grid lines and edges of panels that end beside a label."""
    band = span(label.box, 1 - d)
    return [
        each
        for each in rules.near(1 - d, place, reach)
        if apart(band, (each.low, each.high)) < 2.6 * label.size
        if not each.is_edge
        or (min(each.piece.extent) > 6 * label.size and not each.low < band[0] < each.high)
    ]


def _along(row: Sequence[Label], d: int, texts: dict[Label, str], rules: Rules) -> Iterator[Ruler]:
    """A row may pass several panels. It is cut between their edges, and where a scale ends."""
    aimed, words = aims(row, d, rules), [texts[each] for each in row]
    marks = marks_at(row, aimed, d, rules)
    spines = [_spines_at(label, mark, rules) for label, mark in zip(row, marks, strict=True)]
    cuts = [n for n, (a, b) in enumerate(itertools.pairwise(spines), 1) if a and b and not a & b]
    for first, end in itertools.pairwise([0, *cuts, len(row)]):
        start = first
        while start < end - 1:
            rest = slice(start, min(end, start + _MOST_TICKS))
            if not (
                found := _longest_fit(row[rest], words[rest], aimed[rest], marks[rest], d, rules)
            ):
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
    for scale, values, doubt in ways:
        steps = [b - a for a, b in itertools.pairwise(values)]
        if min(steps) > 0 or max(steps) < 0:
            straight = _straightened(values, scale)
            line = Line.through(straight, places)
            if line.slope:
                yield _Scale(line.miss(straight, places), scale, values, doubt)


def _straightened(values: list[float], scale: Scale) -> list[float]:
    return [math.log10(each) for each in values] if scale == "log" else values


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
        doubt = "has labels that are rounded"
    straight = _straightened(fit.values, scale)
    line, marks = _on_marks(d, labels, straight, places, rules)
    ruler = Ruler(d, labels, texts, [], fit.values, scale, line, marks, doubt)
    ruler.places = [line.place_of(each) for each in straight]
    middle = sum(ruler.band)
    ruler.marks = [
        each
        for each in marks
        if (each.low + each.high - middle) * ruler.facing >= 0 or each.low < middle / 2 < each.high
    ]
    if not line.slope or ruler.places != sorted(ruler.places):
        return None
    if not ruler.is_marked and (d or fit.miss > 0.1 * ruler.size):
        ruler.doubt = doubt or "has no tick marks, so it was measured by its labels"
    is_unsure = not all(letter.exact for each in labels for letter in each.letters)
    if is_unsure and len(labels) < 3:
        ruler.doubt = "has labels that were recognised by their looks, and may be misread"
    return ruler if len(labels) > 2 or ruler.is_marked or texts[0] != texts[1] else None


def _on_marks(
    d: int, labels: list[Label], values: list[float], places: list[float], rules: Rules
) -> tuple[Line, list[Rule]]:
    """The line through the most marks. With too few, it passes through the labels."""

    def agreeing(line: Line) -> list[tuple[Label, float, Rule]]:
        wanted = {each: line.place_of(value) for each, value in zip(labels, values, strict=True)}
        nears = _alike([marks_near(*each, _ROUNDING, d, rules) for each in wanted.items()])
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
    nears = _alike([marks_near(label, mark.at, 0.1, d, rules) for label, _, mark in found])
    marks = list(itertools.chain(*nears))
    # A mark at the very end of the axis has not been rounded.
    spines = rules.near(
        d, labels[0].middle[1 - d], extent(labels[0].box)[1 - d] + 2 * labels[0].size
    )
    ends = [end for each in spines for end in (each.low, each.high)]
    outermost = (found[0], found[-1])
    found += [each for each in outermost if any(abs(each[2].at - end) < SAME for end in ends)] * 100
    return Line.through([each[1] for each in found], [each[2].at for each in found]), marks


def _scale_of_two(
    d: int, labels: list[Label], places: list[float], fit: _Scale, rules: Rules
) -> tuple[Scale, str]:
    """Two labels fit any scale. The minor tick marks between them tell which it is."""
    low, high = sorted(fit.values)
    if low <= 0:
        return "linear", ""
    line = Line.through(_straightened(fit.values, "log"), places)
    steps = [k * 10.0 ** math.floor(math.log10(low)) for k in range(2, 10)]
    minor = [line.place_of(math.log10(each)) for each in steps if low < each < high]
    if len(minor) > 2 and all(marks_near(labels[0], each, 0.4, d, rules) for each in minor):
        return "log", ""
    if fit.scale == "log" or high / low >= 10:
        return "log", "" if fit.scale == "log" else "has only two labels, so its scale is a guess"
    return "linear", ""


def marks_at(row: Sequence[Label], places: list[float], d: int, rules: Rules) -> list[Rule | None]:
    return [mark for _, mark in _best_marks(row, places, d, rules)]


def _best_marks(
    row: Sequence[Label], places: list[float], d: int, rules: Rules
) -> Iterator[tuple[float, Rule | None]]:
    """With their costs. A major tick mark beats a minor one that is a little nearer."""
    size = row[0].size
    reach = (0.95 if row[0].lead.angle % 90 else 0.55) * size
    nears = [marks_near(*each, reach, d, rules) for each in zip(row, places, strict=True)]
    for near, place in zip(_alike(nears), places, strict=True):
        costs = []
        for mark in near:
            there = [each.length / size for each in near if abs(each.at - mark.at) < 0.1]
            tick = max((min(each, 1) for each in there if each < 1.5), default=0)
            weight = 2 * tick + 0.2 * (max(there) >= 1.5) - mark.is_edge
            costs.append((abs(mark.at - place) / size - weight, mark))
        yield min(costs, key=lambda each: each[0], default=(1, None))


def _alike(nears: list[list[Rule]]) -> list[list[Rule]]:
    """Data may lie beside a label too, but only marks are the same at several."""

    def kind(mark: Rule) -> tuple[object, ...]:
        return round(mark.low), round(mark.high), mark.piece.paint

    counts = Counter(each for near in nears for each in set(map(kind, near)))
    least = max(min(2, len(nears)), max(counts.values(), default=0) / 4)
    return [
        [mark for mark in near if counts[kind(mark)] >= least]
        or [mark for mark in near if mark.length > 25]
        for near in nears
    ]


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


def _spines_at(label: Label, mark: Rule | None, rules: Rules) -> set[Piece]:
    """The long lines and edges that a label's marks stand on."""
    marks = marks_near(label, mark.at, 0.1, 1 - mark.d, rules) if mark else []
    return {
        each.piece
        for there in marks
        for end in (there.low, there.high)
        for each in rules.near(1 - there.d, end, 0.8)
        if each.low - 0.8 < there.at < each.high + 0.8
        if (min(each.piece.extent) if each.is_edge else each.length) > 6 * label.size
    }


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
