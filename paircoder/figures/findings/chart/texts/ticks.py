"""Two axes' limits, and their tick labels as sequences."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from paircoder.figures.bitmap import spelling
from paircoder.figures.box import Box
from paircoder.figures.findings.chart.calibration import AxisPair, word_of
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.texts.reading import Wording, similarity
from paircoder.figures.findings.mismatch import PLAIN, SLIGHT, WRONG_TEXT, Mismatch, weigh
from paircoder.figures.sentences import Facts, Issue, figure
from toolchains import chart
from toolchains.editing.control import plain
from toolchains.trace import Axis
from toolchains.traced_chart import shortest

UNSEEN = 0.06
OTHER_LIMIT = 0.025  # of an axis


def labels_of(scene: ChartScene, pair: AxisPair) -> list[int]:
    return [at for at in scene.tick_labels if scene.ticked_axis(at) == (pair.axes, _letter(pair))]


def band(scene: ChartScene, pair: AxisPair) -> Box:
    """Where the target has this axis' tick labels, also those that could not be read."""
    way, ticks = pair.way, pair.theirs.ticks
    words = {spelling.loose(each.label) for each in ticks}
    places = [each.place for each in ticks] + list(scene.placements[pair.axes].frame[way::2])
    pattern = re.compile("|".join(sorted(words, key=len, reverse=True)))
    texts = (e for e in scene.described.texts if not pattern.sub("", spelling.loose(e.text)))
    boxes = [Box(*each.box) for each in texts if spelling.loose(each.text)]
    near = [
        e
        for e in boxes
        if min(abs(e[1 - way] - pair.level), abs(e[3 - way] - pair.level)) < 5 * scene.em
    ]
    is_before = pair.theirs.side in ("left", "top")
    near = [each for each in near if (each.centre[1 - way] < pair.level) == is_before]
    near = [e for e in near if min(abs(e.centre[way] - at) for at in places) < e.side]
    edges = [edge for each in near for edge in each[1 - way :: 2]] or [pair.level]
    corners = np.array([[min(places) - scene.em, min(edges)], [max(places) + scene.em, max(edges)]])
    return Box.around([Box.of_points(corners[:, :: -1 if way else 1]), *near])


def limits(scene: ChartScene, pair: AxisPair) -> tuple[float, float] | None:
    """The target's, in the program's units. None if they are the render's."""
    placement, own = scene.placements[pair.axes], pair.own
    if not pair.line:
        return None
    line, length = placement.lines[pair.way], placement.frame.size[pair.way]
    drawn = line(np.array(own.ends))
    ends = np.array(placement.frame[pair.way :: 2])
    if not pair.theirs.bounded:
        places = [each.place for each in pair.theirs.ticks if pair.theirs.scale != "category"]
        ends = np.array([min([ends[0], *places]), max([ends[1], *places])])
    ends = ends[:: 1 if drawn[0] < drawn[1] else -1]
    is_named = "category" in (own.scale, pair.theirs.scale)
    slack = (
        max(0.6 * scene.em * (not pair.theirs.exact), OTHER_LIMIT * length * (1 + 2 * is_named))
        + pair.theirs.doubt
    )
    is_other = np.abs(ends - drawn) > slack
    # In a bitmap, an axis may go on a little past the last that can be seen of it.
    is_just_inside = (np.abs(ends - drawn) < UNSEEN * length) & (
        np.abs(ends - drawn.mean()) < np.ptp(drawn) / 2
    )
    is_other &= ~is_just_inside | pair.theirs.exact | scene.is_exact
    if not is_other.any():
        return None
    low, high = (
        limit_at(own, line.inverse(end), 1.5) if other else limit
        for end, other, limit in zip(ends, is_other, own.limits, strict=True)
    )
    return low, high


def limit_at(axis: chart.Axis, place: float, pixels: float) -> float:
    value = axis.value_at(place)
    return shortest(value, abs(axis.value_at(place + pixels) - value))


def mismatches(scene: ChartScene, pair: AxisPair, wording: Wording) -> Iterator[Mismatch]:
    if not (labels := labels_of(scene, pair)):
        return
    box = band(scene, pair)
    if scene.elements[pair.axes].role != "colour bar" and (wanted := limits(scene, pair)):
        yield _other_limits(scene, pair, wanted, box, labels[0])
    drawn = [each for each in pair.own.ticks if each.label] + [
        chart.Tick(place=Box(*each.box).centre[pair.way], value=0, label=each.label)
        for each in map(scene.trace.elements.__getitem__, labels)
        if each.minor
    ]
    theirs = sorted((e for e in pair.theirs.ticks if e.label), key=lambda each: each.place)
    theirs = theirs[:: -1 if pair.way else 1]
    rows = [[re.sub("[{}]", "", each.label) for each in ticks] for ticks in (drawn, theirs)]
    whole = Mismatch(Facts(Issue.TICKS, rows[0], rows[1], _letter(pair)), box, SLIGHT, labels[0])
    if theirs and pair.line:
        yield from filter(None, [_in_step(scene, pair, wording, drawn, theirs, whole)])
    elif theirs and (pair.theirs.exact or not _is_cut_short(drawn, theirs)):
        yield replace(whole, weight=WRONG_TEXT)


def _in_step(
    scene: ChartScene,
    pair: AxisPair,
    wording: Wording,
    drawn: list[chart.Tick],
    theirs: list[chart.Tick],
    whole: Mismatch,
) -> Mismatch | None:
    """Within the range that both show. A label that was not read counts for nothing."""
    placement = scene.placements[pair.axes]
    places = (pair.line or placement.lines[pair.way])(np.array([each.place for each in drawn]))
    first, last = placement.shared[pair.way :: 2]
    indices = {scene.elements[each].label: each for each in labels_of(scene, pair)}
    reach = scene.em * (0.8 if pair.theirs.scale == "category" else 0.4)
    unmet, wrong, is_misleading = 0, [], False
    for tick in (each for each in theirs if first - 1 < each.place < last + 1):
        at = int(np.abs(places - tick.place).argmin())
        own, seen = drawn[at].label, _text_at(scene, tick, pair, whole.box)
        if abs(places[at] - tick.place) > reach + 2 * pair.theirs.doubt:
            unmet += first + 2 < tick.place < last - 2
        elif own in indices and seen and _differ(own, tick.label, pair.theirs):
            lines = scene.elements[indices[own]].text.split("\n")
            line = max(lines, key=lambda each: similarity(each, tick.label))
            mismatch = wording.wrong(indices[own], seen, line)
            wrong += [mismatch] if mismatch else []
            is_misleading |= bool(mismatch) and word_of(own) != word_of(tick.label)
    is_sparser = len(theirs) < 0.6 * np.sum((places > first) & (places < last)) and _is_even(theirs)
    if len(wrong) == 1 and unmet < 2:
        return wrong[0]
    if unmet > 1 or wrong or is_sparser:
        return replace(whole, weight=WRONG_TEXT) if is_misleading else whole
    seen, angle = (
        _text_at(scene, theirs[0], pair, whole.box),
        scene.elements[whole.element or 0].angle,
    )
    if seen and abs(angle - seen.angle) > 20 and len(seen.text) > 2:
        facts = Facts(Issue.TICK_ANGLE, angle, seen.angle, _letter(pair))
        return replace(whole, facts=facts, weight=PLAIN)
    return None


def _letter(pair: AxisPair) -> Axis:
    return "y" if pair.way else "x"


def _other_limits(
    scene: ChartScene, pair: AxisPair, wanted: tuple[float, float], labels: Box, label: int
) -> Mismatch:
    own, tick = pair.own, scene.elements[label]
    is_other = [new != old for new, old in zip(wanted, own.limits, strict=True)]
    present = [limit_at(own, each, 0.3) for each in own.ends]
    shown = [
        new if other else old for new, old, other in zip(wanted, present, is_other, strict=True)
    ]
    ranges = [
        " to ".join(chart.iso_date(round(e)) if own.scale == "date" else figure(e) for e in ends)
        for ends in (present, shown)
    ]
    move = np.abs(np.subtract([own.place_of(e) for e in wanted], own.ends)).max() / np.ptp(own.ends)
    end = is_other.index(True)
    return Mismatch(
        Facts(Issue.LIMITS, ranges[0], ranges[1], _letter(pair)),
        Box.around([labels, scene.placements[pair.axes].frame]),
        weigh(move / 8, PLAIN) if move > 0.05 else SLIGHT,
        pair.axes,
        line=tick.styled_on[0] if tick.styled_on else tick.line,
        offer=None if all(is_other) or own.scale == "date" else plain(wanted[end]),
        value=(end, own.limits[end]),
    )


def _differ(drawn: str, read: str, axis: chart.Axis) -> bool:
    """In a bitmap, a number's place in its sequence vouches for its value but not for a speck."""
    if axis.exact or word_of(drawn) != word_of(read) or spelling.number(read) is None:
        return spelling.skeleton(drawn) != spelling.skeleton(read)
    return (
        "^" not in drawn + read and spelling.loose(drawn) != spelling.loose(read) and len(read) > 1
    )


def _is_even(ticks: list[chart.Tick]) -> bool:
    """Then it is unlikely that those between were only not read."""
    steps = np.diff([each.place for each in ticks])
    return len(steps) > 1 and bool(np.ptp(steps) < 0.15 * abs(steps[0]))


def _is_cut_short(drawn: list[chart.Tick], theirs: list[chart.Tick]) -> bool:
    """What was read are pieces of the render's labels, or numbers that lie on no scale."""
    words = "".join(spelling.loose(each.label) for each in drawn)
    pieces = [spelling.loose(each.label) for each in theirs]
    is_reordered = {*pieces} <= {spelling.loose(each.label) for each in drawn}
    return not is_reordered and 2 * sum(e in words or e.isdigit() for e in pieces) > len(pieces)


def _text_at(scene: ChartScene, tick: chart.Tick, pair: AxisPair, box: Box) -> chart.Text | None:
    texts = (
        e for e in scene.described.texts if e.text == tick.label and box.holds(Box(*e.box).centre)
    )
    return min(texts, key=lambda e: abs(Box(*e.box).centre[pair.way] - tick.place), default=None)
