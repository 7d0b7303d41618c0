"""Values that straight strokes show: the ends of error bars, the parts of boxes, and steps."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.grids import ridges_of
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.pixels import Image, grey, morph, stretches
from toolchains.grouping import grouped
from toolchains.trace import MOST_POINTS, Series

FAINTEST = 40  # levels, summed across a stroke
SAME_PLACE = 4  # pixels
FARTHEST = 0.25  # of the axis
MOST_ENDS = 240


class _End(NamedTuple):
    """In the render's pixels."""

    part: str
    element: int
    way: int
    at: np.ndarray
    other: np.ndarray
    """The other end of its stroke. If that lies across `way`, `at` is its middle."""


def sightings(scene: ChartScene) -> Iterator[Sighting]:
    ends = list(_ends(scene))[:MOST_ENDS]
    for alike in grouped(ends, lambda each: (scene.call(each.element), each.part, each.way)):
        (part, index, way, *_), placement = alike[0], scene.placement(alike[0].element)
        if not (axis := scene.trace.axis(scene.elements[index].parent, not way)):
            continue
        points = placement([each.at for each in alike])
        points[:, way] += [_move(scene, each) for each in alike]
        is_box = not scene.elements[index].role
        boxes = (Box(*e.box) for e in scene.trace.elements if e.shape == "box" and is_box)
        width = max((e.size[1 - way] for e in boxes), default=1.5 * scene.em / scene.zoom)
        series = Series(
            element=index,
            name=part,
            kind="box" if is_box else "errorbar",
            lies_down=not way,
            values=tuple(axis.value_at(each.at[way]) for each in alike),
            points=tuple((x, y) for x, y in (each.at for each in alike)),
            widths=(width,) * len(alike),
            members=tuple(each.element for each in alike),
        )
        yield Sighting(series, way, points, slack=scene.unit)


def steps(scene: ChartScene, series: Series) -> tuple[Sighting, np.ndarray] | None:
    """Of a line that is drawn in steps: where the target has its values, and its course there."""
    path = np.array(scene.trace.elements[series.element].points)
    is_level = np.abs(np.diff(path, axis=0)) < 0.01
    if len(path) <= len(series.points) or len(path) > MOST_ENDS or not is_level.any(axis=1).all():
        return None
    placement, own = scene.placement(series.element), np.array(series.points)
    course, points = placement(path), placement(own)
    for at in np.flatnonzero(np.abs(np.diff(path[:, 0])) > 2 * SAME_PLACE):
        (start, level), (end, _) = tread = path[at : at + 2]
        move = _move(scene, _End("step", series.element, 1, tread.mean(axis=0), tread[1]))
        course[at : at + 2, 1] += np.nan_to_num(move)
        is_on = np.abs(own - (start / 2 + end / 2, level)) < (abs(end - start) / 2 + 0.1, 0.1)
        points[is_on.all(axis=1), 1] = course[at, 1]
    return Sighting(series, 1, points, slack=scene.unit), course


def _ends(scene: ChartScene) -> Iterator[_End]:
    for index, element in enumerate(scene.trace.elements):
        is_rule = element.role == "error bars" or element.shape in ("whisker", "median")
        is_whole = len(element.points) % 2 == 0 and len(element.points) < MOST_POINTS
        if not (is_rule and is_whole and scene.changed[index]):
            continue
        for one, other in np.reshape(element.points, (-1, 2, 2)):
            way = int(np.abs(other - one).argmax())
            if element.shape == "median":
                yield _End("median", index, 1 - way, (one + other) / 2, other)
            elif axis := scene.trace.axis(element.parent, not way):
                rises = axis.value_at(other[way]) > axis.value_at(one[way])
                near, far = ("lower", "upper") if rises else ("upper", "lower")
                names = f"{near} end of the error bar", f"{far} end of the error bar"
                names = names if element.role else (f"{far} quartile", f"{far} whisker")
                yield _End(names[0], index, way, one, other)
                yield _End(names[1], index, way, other, one)


def _move(scene: ChartScene, end: _End) -> float:
    """To the nearest place of its kind that only the target has. The render is probed alike."""
    at = scene.placement(end.element)(end.at)[0, end.way]
    theirs, own = (_places(scene, each, end) for each in (scene.target, scene.render))
    is_here = np.abs(own - at) < SAME_PLACE + scene.elements[end.element].stroke_width
    if not is_here.any():
        return np.nan
    here = own[np.abs(own - at).argmin()]
    is_taken = (np.abs(theirs[:, None] - own[~is_here]) < SAME_PLACE).any(axis=1)
    move = min(theirs[~is_taken] - here, key=abs, default=np.nan)
    length = scene.placement(end.element).frame.size[end.way]
    return float(move) if abs(move) < FARTHEST * length else np.nan


def _places(scene: ChartScene, picture: Image, end: _End) -> np.ndarray:
    """Along the axis of its value: where strokes lie across it, or where strokes along it end."""
    placement, width = scene.placement(end.element), scene.elements[end.element].stroke_width
    (at, other), way = placement([end.at, end.other]), end.way
    reach = max(0.6 * abs(other - at)[1 - way], width + 4 * scene.unit + 3)
    edges = list(placement.shared)
    edges[1 - way], edges[3 - way] = at[1 - way] - reach, at[1 - way] + reach
    window = scene.window(Box(*edges))
    first, levels = window[1 - way].start, grey(picture[window])
    levels = levels if way else levels.T
    if abs(other - at).argmax() != way:
        strengths = np.quantile(np.abs(ridges_of(levels, width)), 0.3, axis=1)
        return np.asarray(first + stretches(strengths > FAINTEST).mean(axis=1))
    ridges, middle = np.abs(ridges_of(levels.T, width)), round(reach)
    strengths = ridges[middle - 2 : middle + 3].max(axis=0, initial=0)
    low, high = np.clip(sorted([at[way] - first, other[way] - first]), 0, None).astype(int)
    least = max(FAINTEST, np.quantile([0, *strengths[low:high]], 0.75) / 4)
    half = slice(*sorted([max(0, int(at[way] - first)), (low + high) // 2]))
    beside = ridges[: max(0, round(middle - width - 3)), half].max(axis=0, initial=0)
    if 2 * np.count_nonzero(beside > least) > len(beside):
        return np.empty(0)  # in a hatch there is no telling where a stroke ends
    is_stroke = (strengths > least)[:, None]
    spans = stretches(morph(is_stroke, cv2.MORPH_CLOSE, 2 * scene.reach + 1, 1)[:, 0])
    return np.asarray(first + spans[:, int(at[way] > other[way])], float)
