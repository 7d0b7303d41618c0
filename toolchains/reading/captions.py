"""The words around a panel: its title, and each axis' label and offset."""

import math
import re

from toolchains.boxes import Box, centre, extent, gap, holds, union
from toolchains.reading import dates, numbers
from toolchains.reading.frames import Frame
from toolchains.reading.marks import Label
from toolchains.reading.pieces import apart, box_of, span
from toolchains.reading.rulers import Ruler
from toolchains.reading.scales import NO_YEAR
from toolchains.text import quoted

_FACTOR = re.compile(r"\S? ?(10\^\{|1e)\S+")


def take_offset(ruler: Ruler, frame: Frame, labels: list[Label]) -> Label | None:
    """Applies the factor and the shift, or the date, that stands at the end of an axis."""
    d, low_high = ruler.d, span(frame.box, 1 - ruler.d)
    edge = min(low_high, key=lambda each: abs(each - ruler.band[0]))
    end = frame.box[1] if d else frame.box[2]
    corner = box_of(d, (end, end), (min(edge, ruler.band[0]), max(edge, ruler.band[1])))
    near = [each for each in labels if gap(each.box, corner) < 2.2 * each.size]
    for label in sorted(near, key=lambda each: gap(each.box, corner)):
        if ruler.scale == "linear" and (offset := numbers.offset_in(label.text)):
            ruler.mean([each * offset[0] + offset[1] for each in ruler.values], "linear")
            return label
        if ruler.scale == "date" and ruler.doubt == NO_YEAR:
            for parts in (each for each in dates.parts_in(label.text).values() if each.year):
                for found in dates.readings(ruler.texts, parts):
                    if _is_in_step(found.days, ruler.values):
                        ruler.mean(found.days, "date")
                        ruler.doubt = ""
                        return label
        if ruler.scale == "linear" and _FACTOR.fullmatch(label.text):
            ruler.doubt = f"has the factor {quoted(label.text)}, which was not understood"
    return None


def _is_in_step(days: list[float], before: list[float]) -> bool:
    return math.isclose(days[-1] - days[0], before[-1] - before[0], rel_tol=0.02)


def label_of(ruler: Ruler, frame: Frame, labels: list[Label], others: list[Box]) -> list[Label]:
    """Beyond the tick labels and along them, or else at the end. `others` are the other panels."""
    d, box = ruler.d, frame.box
    sign = 1 if frame.is_at_end(ruler) else -1
    along = [
        each
        for each in labels
        if round(each.lead.angle) % 180 == 90 * d or (d and len(each.text) < 4)
        if box[d] < each.middle[d] < box[d + 2] + each.size
    ]
    if lines := _lines_beyond(along, d, max(ruler.band, key=lambda e: sign * e), sign, 3.5):
        block = union(each.box for each in lines)
        distance = apart(span(block, 1 - d), ruler.band)
        is_title = not d and any(0 < gap(block, each) < distance for each in others)
        return [] if is_title else lines
    top = (ruler.band[0], box[1], ruler.band[1], box[1])
    return [e for e in labels if d and "↑" in e.text and gap(e.box, top) < 3 * e.size][:1]


def title_of(box: Box, top: float, labels: list[Label]) -> list[Label]:
    """Above `top`, in the middle of the box or flush with its left."""
    above = [
        each
        for each in labels
        if not each.lead.angle and apart(span(each.box, 0), span(box, 0)) < 0
        if abs(each.middle[0] - centre(box)[0]) < 0.12 * extent(box)[0]
        or abs(each.room[0] - box[0]) < 2
        if not holds(box, each.middle)
    ]
    return _lines_beyond(above, 0, top, -1, 3)


def _lines_beyond(labels: list[Label], d: int, edge: float, sign: int, reach: float) -> list[Label]:
    def distance(label: Label) -> float:
        return min(sign * (each - edge) for each in span(label.room, 1 - d))

    lines: list[Label] = []
    for label in sorted(
        (each for each in labels if distance(each) > -0.4 * each.size), key=distance
    ):
        if not lines:
            lines += [label] * (distance(label) < reach * label.size)
        elif 0.8 < (distance(label) - distance(lines[-1])) / label.size < 1.4:
            lines += [label] * math.isclose(label.size, lines[0].size, rel_tol=0.05)
    return sorted(lines, key=lambda each: each.lead.order)


def words_of(lines: list[Label]) -> str:
    return "\n".join(each.text for each in lines)
