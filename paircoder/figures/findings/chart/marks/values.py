"""Turns the places where the target has a series into values, and says which are wrong."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.sentences import Facts, Issue, figure
from paircoder.figures.straight import Straight, through_most
from toolchains.chart import Axis
from toolchains.editing.control import plain
from toolchains.text import nth
from toolchains.trace import Series
from toolchains.traced_chart import place_named, shortest

LEAST_SHARE = 0.005  # of an axis
UNSHARP = 1.5  # pixels by which a mark's place in a bitmap may be misjudged
MOST_APART = 3
"""More wrong values than this in one series are one finding."""
SUMMARIES = "errorbar", "box"
"""Their values are computed from those that a program has."""


class WrongValue(NamedTuple):
    at: int
    """Its place in the series."""
    label: str
    present: float
    wanted: float
    grain: float
    """To within which `wanted` is known."""
    box: Box
    unit: str = ""
    beside: tuple[str, str] | None = None
    """Of a point that is wrong in both directions: its other value here, and in the target."""


def wrong_values(scene: ChartScene, seen: Sighting) -> list[WrongValue]:
    series, way, is_exact = seen.series, seen.way, bool(seen.style)
    placement, axes = scene.placement(series.element), scene.elements[series.element].parent
    axis, across = scene.trace.axis(axes, not way), scene.trace.axis(axes, bool(way))
    if not (axis and across and placement.calibrated[way]):
        return []
    line, drawn = placement.lines[way], placement(series.points)
    starts = line(np.array(series.starts)) if seen.starts is not None else np.zeros(len(drawn))
    moved_starts = np.zeros(len(drawn)) if seen.starts is None else seen.starts - starts
    moves = seen.points - drawn
    moves[:, way] -= moved_starts
    doubts = np.array([placement.doubt(0), placement.doubt(1)])
    unsharp = 0 if is_exact else UNSHARP
    # What all values share, and is no more than the method's error, is that error.
    if np.isfinite(moves[:, way]).sum() > 2:
        bias = np.nanmedian(moves, axis=0)
        is_error = np.abs(bias) < doubts + unsharp + np.median(seen.slack) * 2
        moves, doubts = moves - bias * is_error, np.where(is_error, 0, doubts)
    limits = LEAST_SHARE * np.array(placement.frame.size) + doubts + unsharp
    # The frame cuts off half of a stroke that runs along it.
    is_cut = np.abs(drawn[:, way, None] - placement.shown[way::2]).min(axis=1) < unsharp
    is_off = np.abs(moves) > limits + np.reshape(seen.slack + 2 * is_cut, (-1, 1))
    is_off[:, 1 - way] &= placement.calibrated[1 - way]
    found = []
    for at in np.flatnonzero(is_off.any(axis=1)).tolist():
        end = drawn[at, way] + moves[at, way] + moved_starts[at]
        present, wanted = (axis.value_at(line.inverse(each)) for each in (drawn[at, way], end))
        grain = abs(axis.value_at(line.inverse(end + 0.1 + 0.8 * unsharp)) - wanted)
        if seen.starts is not None:
            old, new = (axis.value_at(line.inverse(starts[at] + e)) for e in (0, moved_starts[at]))
            sign = -1 if series.kind == "area" and present < old else 1
            wanted = series.values[at] + sign * (wanted - present - (new - old))
        is_placed = series.kind in ("scatter", *SUMMARIES) or way != int(not series.lies_down)
        present = shortest(present, grain / 20) if is_placed else series.values[at]
        beside = None
        if is_off[at, 1 - way]:
            places = (
                placement.lines[1 - way].inverse(drawn[at, 1 - way] + e)
                for e in (0, moves[at, 1 - way])
            )
            beside = _named(across, next(places), 0.05), _named(across, next(places), 0.6)
        reach = max(series.widths[at] * scene.zoom / 2 if series.widths else 0, 0.4 * scene.em)
        margin = np.where(np.arange(2) == way, 0.4 * scene.em, reach)
        both = np.array([drawn[at], seen.points[at]])
        if seen.starts is not None and abs(moved_starts[at]) > abs(end - drawn[at, way]):
            both[:, way] = starts[at], seen.starts[at]
        box = Box(*(both.min(axis=0) - margin), *(both.max(axis=0) + margin))
        # A label may hide the difference, but a bar that shows was found to end at an edge.
        is_bar = series.kind == "bar" and abs(end - starts[at] - moved_starts[at]) > 1
        is_labelled = is_bar and scene.written[scene.window(box)].any()
        if not (is_exact or is_labelled or scene.differs(box)):
            continue  # the search went astray: the two pictures show the same here
        label = "" if beside else label_at(scene, series, at, 1 - way)
        found.append(WrongValue(at, label, present, wanted, grain, box, beside=beside))
    return found


def refitted(sightings: list[Sighting], way: int) -> Straight | None:
    """For an axis without labels: the scale on which most values agree, if there is one."""
    drawn = np.array([e[way] for each in sightings for e in each.series.points])
    seen = np.concatenate([each.points[:, way] for each in sightings])
    for each in sightings[:1]:  # bars also agree on where they stand
        if each.starts is not None:
            drawn, seen = np.append(drawn, each.series.starts[0]), np.append(seen, each.starts[0])
    fitted = through_most(drawn, seen, UNSHARP + 0.5)
    is_agreed = fitted and fitted[1].sum() >= max(3, 0.6 * len(drawn)) and fitted[0].slope > 0
    return fitted[0] if fitted and is_agreed else None


def label_at(scene: ChartScene, series: Series, at: int, way: int) -> str:
    """`Sep`, or `x = 3.5`."""
    axis = scene.trace.axis(scene.elements[series.element].parent, not way)
    if not axis:
        return ""
    place = series.points[at][way]
    reach = abs(axis.ends[1] - axis.ends[0]) / max(1, 2 * len(axis.ticks))
    is_grouped = series.kind in ("bar", *SUMMARIES) and len(axis.ticks) >= len(series.values)
    tick = min(axis.ticks, key=lambda each: abs(each.place - place), default=None)
    words = [each.label for each in axis.ticks]
    is_at_tick = tick and abs(tick.place - place) <= (reach if is_grouped else 0.5)
    if tick and tick.label and is_at_tick and words.count(tick.label) == 1 and axis.scale != "date":
        is_word = any(map(str.isalpha, tick.label)) and not tick.label[0].isdigit()
        return tick.label if is_word else f"{'xy'[way]} = {tick.label}"
    named = _named(axis.model_copy(update={"ticks": ()}), place, 0.05)
    return named if axis.scale == "date" else f"{'xy'[way]} = {named}"


def _named(axis: Axis, place: float, pixels: float) -> str:
    if isinstance(named := place_named(axis, place), str):
        return (
            named.partition("T")[0] if axis.scale == "date" and np.ptp(axis.limits) > 9 else named
        )
    return figure(shortest(named, abs(axis.value_at(place + pixels) - named)))


def mismatches(
    scene: ChartScene, series: Series, wrong: list[WrongValue], is_exact: bool
) -> Iterator[Mismatch]:
    """One for each wrong value, or one for all if they are many."""
    wrong = sorted(wrong, key=lambda each: -abs(each.wanted - each.present) / (each.grain or 1))
    name, first = _name(scene, series), scene.elements[series.element]
    if len(wrong) <= MOST_APART:
        where = scene.names.place(first)
        for each in wrong:
            label = ", ".join(filter(None, [each.label, name])) or series.name
            yield _mismatch(series, each, label + where, is_exact)
        return
    # The worst of a dense line are all at one place.
    apart = max(1, len(series.values) // 10)
    phase = wrong[0].at % apart
    wrong.sort(key=lambda each: each.at % apart != phase)
    parts = [_mismatch(series, each, each.label or name, is_exact) for each in wrong]
    whole = (name or series.name) + scene.names.place(first)
    facts = Facts(Issue.VALUES, len(parts), len(series.values), where=whole)
    weight = PLAIN * (MOST_APART + len(parts) / len(series.values))
    yield Mismatch(facts, Box.around(e.box for e in parts), weight, parts[0].element, parts=parts)


def _mismatch(series: Series, wrong: WrongValue, label: str, is_exact: bool) -> Mismatch:
    is_whole = all(each.is_integer() for each in series.values) and np.ptp([0, *series.values]) > 4
    wanted = shortest(wrong.wanted, wrong.grain)
    if is_whole and abs(round(wanted) - wrong.wanted) < 2.5 * wrong.grain:
        wanted = round(wanted)
    own, theirs = (
        figure(e) + wrong.unit for e in (shortest(wrong.present, wrong.grain / 20), wanted)
    )
    if wrong.beside:
        pairs = [
            [place, value][:: -1 if series.lies_down else 1]
            for place, value in zip(wrong.beside, (own, theirs), strict=True)
        ]
        own, theirs = (f"({', '.join(each)})" for each in pairs)
    member = series.members[wrong.at] if series.members else None
    return Mismatch(
        Facts(Issue.VALUE, own, theirs, where=label, how="" if is_exact else "about "),
        wrong.box,
        PLAIN,
        series.element if member is None else member,
        offer=None if wrong.unit or wrong.beside or series.kind in SUMMARIES else plain(wanted),
        value=(wrong.at, wrong.present),
    )


def _name(scene: ChartScene, series: Series) -> str:
    """A series that is alone in its axes needs none."""
    if series.kind in SUMMARIES:
        return series.name
    parent = scene.elements[series.element].parent
    every = [
        e for e in scene.trace.series if e.points and scene.elements[e.element].parent == parent
    ]
    if series.label or len(every) < 2 or series.kind == "pie":
        return scene.elements[series.element].label if series.label else ""
    return f"{nth(every.index(series))} series"
