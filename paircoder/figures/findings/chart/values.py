"""Turns the places where the target has a series into values, and says which are wrong."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.findings.chart.sighting import Sighting
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.sentences import Facts, Issue, figure
from paircoder.figures.straight import Straight, through_most
from toolchains.chart import Axis
from toolchains.editing.control import plain
from toolchains.trace import Series
from toolchains.traced_chart import place_named, shortest

LEAST_SHARE = 0.005  # of an axis
UNSHARP = 1.5  # pixels by which a mark's place in a bitmap may be misjudged
MOST_APART = 3
"""More wrong values than this in one series are one finding."""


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


def wrong_values(scene: ChartScene, seen: Sighting, is_exact: bool) -> list[WrongValue]:
    series, way = seen.series, seen.way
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
    is_off = np.abs(moves) > limits + np.reshape(seen.slack, (-1, 1))
    is_off[:, 1 - way] &= placement.calibrated[1 - way]
    found = []
    for at in np.flatnonzero(is_off.any(axis=1)).tolist():
        end = drawn[at, way] + moves[at, way] + moved_starts[at]
        present, wanted = (axis.value_at(line.inverse(each)) for each in (drawn[at, way], end))
        grain = abs(axis.value_at(line.inverse(end + 0.1 + 0.6 * unsharp)) - wanted)
        if seen.starts is not None:
            old, new = (axis.value_at(line.inverse(starts[at] + e)) for e in (0, moved_starts[at]))
            sign = -1 if series.kind == "area" and present < old else 1
            wanted = series.values[at] + sign * (wanted - present - (new - old))
        is_placed = series.kind == "scatter" or way != int(not series.lies_down)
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
        box = Box(*(both.min(axis=0) - margin), *(both.max(axis=0) + margin))
        label = label_at(scene, series, at, 1 - way)
        found.append(WrongValue(at, label, present, wanted, grain, box, beside=beside))
    return found


def refitted(sightings: list[Sighting], way: int) -> Straight | None:
    """For an axis without labels: the scale on which most values agree, if there is one."""
    drawn = np.array([e[way] for each in sightings for e in each.series.points])
    seen = np.concatenate([each.points[:, way] for each in sightings])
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
    is_grouped = series.kind == "bar" and len(axis.ticks) >= len(series.values)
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
    is_whole = all(each.is_integer() for each in series.values) and np.ptp([0, *series.values]) > 4
    parts = []
    for each in sorted(wrong, key=lambda e: -abs(e.wanted - e.present) / (e.grain or 1)):
        is_near_whole = is_whole and abs(round(each.wanted) - each.wanted) < 2.5 * each.grain
        wanted = round(each.wanted) if is_near_whole else shortest(each.wanted, each.grain)
        texts = [figure(e) + each.unit for e in (shortest(each.present, each.grain / 20), wanted)]
        if each.beside:
            texts = [
                f"({a}, {b})" if not series.lies_down else f"({b}, {a})"
                for a, b in zip(each.beside, texts, strict=True)
            ]
        label = ", ".join(filter(None, ["" if each.beside else each.label, _name(scene, series)]))
        facts = Facts(
            Issue.VALUE,
            texts[0],
            texts[1],
            where=label or series.name,
            how="" if is_exact else "about ",
        )
        member = series.members[each.at] if series.members else None
        offer = None if each.unit or each.beside else plain(wanted)
        element = series.element if member is None else member
        parts.append(
            Mismatch(facts, each.box, PLAIN, element, offer=offer, value=(each.at, each.present))
        )
    if len(parts) <= MOST_APART:
        yield from parts
        return
    facts = Facts(Issue.VALUES, len(parts), len(series.values), where=series.name)
    box, weight = (
        Box.around(each.box for each in parts),
        PLAIN * (MOST_APART + len(parts) / len(series.values)),
    )
    yield replace(
        parts[0], facts=facts, box=box, weight=weight, offer=None, value=None, parts=parts
    )


def _name(scene: ChartScene, series: Series) -> str:
    """A series that is alone in its axes needs none."""
    element = scene.elements[series.element]
    others = [
        e
        for e in scene.trace.series
        if e.points and scene.elements[e.element].parent == element.parent
    ]
    if series.label or len(others) < 2 or series.kind == "pie":
        return (
            series.label + scene.names.place(element)
            if series.label
            else scene.names.place(element).strip()
        )
    return series.name + scene.names.place(element) if series.kind == "bar" else element.name
