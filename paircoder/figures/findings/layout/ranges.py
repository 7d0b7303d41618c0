"""Reads the range of a target's axis from its tick labels."""

from dataclasses import dataclass

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.mismatch import PLAIN, Mismatch, weigh
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text import spelling
from paircoder.figures.findings.text.labels import SURE, Label, Texts
from paircoder.figures.pixels import grey
from paircoder.figures.sentences import Facts, Issue

Ticks = list[tuple[str, float]]  # each label, and where it is from 0 to 1 along the axis

LEAST_MOVE = 2.5  # units, of any tick
ON_THE_LINE = 2  # units
LEAST_OVERLAP = 0.08
SAME_CONTENT = 0.93


@dataclass(frozen=True)
class AxisRange:
    view: tuple[float, float]
    """The target's limits, where the render's are 0 and 1."""
    mismatch: Mismatch


def range_of(texts: Texts, axes: int, way: int, frame: Box, zoom: float) -> AxisRange | None:
    """How the x (0) or y (1) axis differs from that of the target's `frame`, if it does."""
    scene, box = texts.scene, texts.scene.box(axes)
    labels = [
        label for label in texts.labels if scene.ticked_axis(label.index) == (axes, "xy"[way])
    ]
    if scene.elements[axes].role == "colour bar":
        return None  # its range is that of its picture, which new limits would not change
    if len(labels) < 2 or labels[0].angle % 90 or all(map(texts.looks_same, labels)):
        return None
    band = Box.around(scene.box(label.index) for label in labels)
    if (band.height, band.width)[way] > 1.3 * max(scene.box(each.index).side for each in labels):
        return None  # they stand in a circle, or along a slope
    band = _beside(band, box, frame, way, zoom)
    own = [(each.text, _along(run.centre, box, way)) for each in labels if (run := texts.own(each))]
    theirs = _read(texts, labels[0], band, frame, way)
    pixel = scene.unit / (frame.width, frame.height)[way]
    values = _line([(spelling.number(text), at) for text, at in own], ON_THE_LINE * pixel)
    view = _view(own, theirs, values, ON_THE_LINE * pixel)
    if view is None:
        return None
    if max(abs(np.interp(at, (0, 1), view) - at) for _, at in theirs) < LEAST_MOVE * pixel:
        return None
    view = np.where(np.abs(view - (0, 1)) < ON_THE_LINE * pixel, (0, 1), view)
    move = np.abs(view - (0, 1)).max()
    overlap = (min(view.max(), 1) - max(view.min(), 0)) / (max(view.max(), 1) - min(view.min(), 0))
    if not move or overlap < LEAST_OVERLAP or _same_content(scene, box, frame):
        return None
    tick = scene.elements[labels[0].index]
    facts = _facts(view, values, pixel)._replace(axis="y" if way else "x")
    line = tick.styled_on[0] if tick.styled_on else tick.line
    weight = weigh(move / 4, PLAIN if move > 0.03 else PLAIN * 0.6)
    mismatch = Mismatch(facts, Box.around([band, frame]), weight, axes, line=line)
    return AxisRange((view[0], view[1]), mismatch)


def _beside(band: Box, box: Box, frame: Box, way: int, zoom: float) -> Box:
    """The strip that lies beside `frame` as `band` does beside `box`."""
    across = 1 - way
    side = across + 2 * (band.centre[across] > box.centre[across])
    near, far = (frame[side] + (band[edge] - box[side]) * zoom for edge in (across, across + 2))
    if way:
        return Box(near - 2, frame.top - 4, far + 2, frame.bottom + 4)
    return Box(frame.left - 4, near - 2, frame.right + 4, far + 2)


def _along(point: np.ndarray, frame: Box, way: int) -> float:
    x, y = point.tolist()
    return float((frame.bottom - y) / frame.height if way else (x - frame.left) / frame.width)


def _read(texts: Texts, like: Label, band: Box, frame: Box, way: int) -> Ticks:
    free = texts.target.every
    runs = list(texts.target.runs(texts.target.inside(band), free, like.angle))
    runs.sort(key=lambda run: run.centre[way])
    return [
        (run.reading.text, _along(run.centre, frame, way))
        for run in runs[:: 1 + len(runs) // 8]
        if texts.read(run).confidence >= SURE
    ]


def _view(own: Ticks, theirs: Ticks, values: np.ndarray | None, slack: float) -> np.ndarray | None:
    """By value on a linear scale, and by the labels that both have on any other."""
    if values is not None:
        limits = _line([(spelling.number(text), at) for text, at in theirs], slack)
        return None if limits is None else (limits - values[0]) / (values[1] - values[0])
    places = {spelling.skeleton(text): at for text, at in own}
    shared = [(places.get(spelling.skeleton(text)), at) for text, at in theirs]
    view = _line([pair for pair in shared if pair[0] is not None], slack)
    return view if view is not None and view[0] < view[1] else None


def _line(pairs: list[tuple[float | None, float]], slack: float) -> np.ndarray | None:
    """The values at 0 and 1, if nearly all pairs of a value and a place lie on one line."""
    known = np.array([pair for pair in pairs if pair[0] is not None], float).reshape(-1, 2)
    values, places = known.T
    if len(set(values)) < 2 or len(set(places)) < 2:
        return None
    steps = [each[:, None] - each for each in (places, values)]
    slope = np.median(steps[0][steps[1] != 0] / steps[1][steps[1] != 0])
    on_line = np.abs(places - slope * values - np.median(places - slope * values)) < slack
    if not slope or on_line.sum() < 0.7 * len(pairs) or len(set(values[on_line])) < 2:
        return None
    slope, start = np.polyfit(values[on_line], places[on_line], 1)
    return np.asarray((np.array([0, 1]) - start) / slope)


def _same_content(scene: ComparedScene, box: Box, frame: Box) -> bool:
    """Whether the plots look the same, in which case only the labels are wrong."""
    target, render = (
        cv2.resize(grey(picture[scene.window(each, -3)]), (96, 96), interpolation=cv2.INTER_AREA)
        for picture, each in ((scene.target, frame), (scene.render, box))
    )
    return bool(cv2.absdiff(target, render).max() < (1 - SAME_CONTENT) * np.ptp(render) + 8)


def _facts(view: np.ndarray, values: np.ndarray | None, pixel: float) -> Facts:
    if values is None:
        span = view[1] - view[0]
        how = "a narrower" if span > 1.02 else "a wider" if span < 0.98 else "another"
        return Facts(Issue.RANGE, how=how)
    own, theirs = (
        " to ".join(_rounded(limit, 1.3 * pixel * abs(ends[1] - ends[0])) for limit in ends)
        for ends in (values, values[0] + view * (values[1] - values[0]))
    )
    return Facts(Issue.LIMITS, own, theirs)


def _rounded(value: float, slack: float) -> str:
    """The shortest number that is within the slack."""
    rounded = (round(float(value), digits) for digits in range(-12, 16))
    return f"{next((each for each in rounded if abs(each - value) <= slack), value) + 0:.10g}"
