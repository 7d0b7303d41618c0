"""Finds the names along a side of a panel."""

import itertools
import math
import statistics
from collections.abc import Iterator

import numpy as np

from toolchains.reading import dates, lettering, numbers
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Label
from toolchains.reading.pieces import Rules, apart, clusters, span
from toolchains.reading.rulers import Ruler, categories_at
from toolchains.reading.ticks import aims, marks_at, marks_near, rows


def split_crowded(labels: list[Label], rules: Rules) -> Iterator[Label]:
    """Tick labels may stand so near each other that they read as one line."""
    for label in labels:
        is_one = numbers.number_in(label.text) or dates.parts_in(label.text) or label.lead.angle
        words = lettering.words_of(label) if " " in label.text and not is_one else []
        marks = [marks_near(each, each.middle[0], 0.15 * each.size, 0, rules) for each in words]
        is_crowded = len(words) > 1 and all(marks)
        is_crowded = is_crowded and len({round(min(m.length for m in each)) for each in marks}) == 1
        yield from words if is_crowded else [label]


def find_categories(
    frame: Frame, d: int, labels: list[Label], rules: Rules, anywhere: bool
) -> Ruler | None:
    """Below a panel or to its left. `anywhere` is also opposite, or at a line inside it."""
    low, high = span(frame.box, d)
    near, far = span(frame.box, 1 - d)[:: 1 if d else -1]
    outwards = -1 if d else 1
    within = [each for each in labels if apart(span(each.box, d), (low, high)) < 0]
    edges = [(near, outwards, 2)]
    if anywhere:
        other = frame.ruler(1 - d)
        zero = other.line.place_of(0) if other and other.scale == "linear" else near
        edges = [(zero, outwards, 2)] if min(near, far) < zero < max(near, far) else []
        edges += [(far, -outwards, 2), (near, outwards, 1)]
    for edge, sign, fewest in edges:
        further = abs(span(frame.reach, 1 - d)[sign > 0] - edge) if edge == near else 0
        if row := _row_beside(within, d, edge, sign, further):
            aimed = zip(row, aims(row, d, rules), strict=True)
            row = [each for each, place in aimed if low - each.size < place < high + each.size]
        is_title = len(row) == 1 and d and row[0].lead.angle
        if row and not is_title:
            ruler = _ruler(row, d, sign, [each for each in within if each not in row], rules)
            if len(row) >= fewest or any(each.length < ruler.size for each in ruler.marks):
                return ruler
    return None


def _row_beside(
    labels: list[Label], d: int, edge: float, sign: int, further: float = 0
) -> list[Label]:
    def distance(label: Label) -> float:
        return min(sign * (each - edge) for each in span(label.box, 1 - d)) / label.size

    beyond = [each for each in labels if -0.3 < distance(each) < 25]
    nearest = min(map(distance, beyond), default=99)
    found = [
        row
        for row in rows(beyond, d)
        if min(map(distance, row)) < min(nearest + 0.6, 3.2 + further / row[0].size)
    ]
    longest = max(found, key=len, default=())
    return list(longest)


def _ruler(row: list[Label], d: int, sign: int, others: list[Label], rules: Rules) -> Ruler:
    aimed = dict(zip(row, aims(row, d, rules), strict=True))
    names = _lines_of_names(row, d, aimed, others)
    places = [
        statistics.fmean(aimed.get(e, e.middle[d]) for e in lines if d or e in aimed)
        for lines in names
    ]
    found = marks_at([lines[0] for lines in names], places, d, rules)
    marks = [each for each in found if each and not each.is_edge]
    if len({each.at for each in marks}) == len(places):
        places = [each.at for each in marks]
    texts = [" ".join(each.text for each in lines) for lines in names]
    labels = [each for lines in names for each in lines]
    if len(set(texts)) < len(texts):  # then an outer row names their groups
        edge = max((e for each in labels for e in span(each.box, 1 - d)), key=lambda e: sign * e)
        outer = _row_beside([each for each in others if each not in labels], d, edge, sign)
        if 1 < len(outer) < len(texts):
            groups = [min(outer, key=lambda each: abs(each.middle[d] - at)) for at in places]
            texts = [f"{group.text} {text}" for group, text in zip(groups, texts, strict=True)]
            labels += outer
    order = sorted(range(len(places)), key=places.__getitem__)
    return categories_at(d, labels, [texts[n] for n in order], sorted(places), marks)


def _lines_of_names(
    row: list[Label], d: int, aimed: dict[Label, float], others: list[Label]
) -> list[list[Label]]:
    """A name may take several lines."""
    size, names = row[0].size, [[each] for each in row]
    if bool(d) == (round(row[0].lead.angle) % 180 == 0):  # its lines follow each other in the row
        steps = [aimed[b] - aimed[a] for a, b in itertools.pairwise(row)]
        is_wrapped = bool(steps) and max(steps) > 1.25 * min(steps)
        slant = 1 if d else max(abs(math.sin(math.radians(row[0].lead.angle))), 0.5)
        names = clusters(row, aimed.__getitem__, 1.35 * size / slant if is_wrapped else 0.01)
    for other in sorted(others, key=lambda each: each.lead.order):
        for lines in (each for each in names if _is_next_line(other, each[-1], d)):
            lines.append(other)
    return names


def _is_next_line(label: Label, last: Label, d: int) -> bool:
    if abs(label.lead.order - last.letters[-1].order) > len(last.text) + 3:
        return False
    size, places = (
        last.size,
        zip((label.middle, *label.ends), (last.middle, *last.ends), strict=True),
    )
    middle, *ends = (np.subtract(last.lead.offset_of(a), last.lead.offset_of(b)) for a, b in places)
    is_alike = abs(label.size - size) < 0.05 * size and label.lead.angle == last.lead.angle
    aligned = (middle, *(ends if d or last.lead.angle else ()))
    is_under = 0 < -middle[1] < 1.32 * size and any(abs(each[0]) < size / 3 for each in aligned)
    return is_alike and is_under


def strangers_in(ruler: Ruler, frame: Frame, labels: list[Label]) -> set[Label]:
    """The labels that stand in line with a ruler's own, but do not fit its scale."""
    d, (low, high) = ruler.d, span(frame.box, ruler.d)
    near = [
        each
        for each in labels
        if low < each.middle[d] < high and apart(span(each.box, 1 - d), ruler.band) < 0
        if each not in ruler.labels
    ]
    own = (row for row in rows([*ruler.labels, *near], d) if ruler.labels[0] in row)
    return set(near).intersection(itertools.chain(*own))


def with_unnamed(ruler: Ruler, series: list[list[float]]) -> Ruler | None:
    """Where labels would collide, tools leave some out. `series` has each one's places."""
    columns = [each[0] for each in clusters(itertools.chain(*series), float, 0.5)]
    steps = [b - a for a, b in itertools.pairwise(columns)]
    is_shared = any(len(set(map(ruler.nearest, each))) < len(set(each)) for each in series)
    if not is_shared or not steps or len(ruler.places) < 2:
        return None
    step = min(steps)
    named = {min(columns, key=lambda each: abs(each - at)): at for at in ruler.places}
    is_even = all(abs((each + step / 2) % step - step / 2) < 0.1 * step + 0.3 for each in steps)
    if not is_even or any(abs(column - at) > 0.25 * step + 0.5 for column, at in named.items()):
        return None
    texts = [
        ruler.texts[ruler.nearest(each)] if each in named else f"#{number}"
        for number, each in enumerate(columns, 1)
    ]
    return categories_at(ruler.d, ruler.labels, texts, columns, ruler.marks)
