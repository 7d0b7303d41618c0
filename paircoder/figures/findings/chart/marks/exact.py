"""Sharpens what was seen in the pixels with the values of a vector target."""

from dataclasses import replace

import numpy as np

from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.pixels import length
from toolchains import chart

SAME_PLACE = 4  # pixels
MOST_POINTS = 5000
_FAMILIES = {"histogram": "bar", "errorbar": "scatter"}


def sharpened(scene: ChartScene, seen: Sighting) -> Sighting | None:
    """By the target's series that is where the pixels show this one. It has hidden points too."""
    drawn = scene.placement(seen.series.element)(seen.series.points)
    likely = np.where(np.isnan(seen.points), drawn, seen.points)
    best, most = None, 0.7 * len(likely)
    element = scene.elements[seen.series.element]
    colours = {element.stroke, element.fill} - {None}
    for panel in scene.described.panels:
        for series in panel.series:
            is_like = _FAMILIES.get(series.kind, series.kind) == seen.series.kind
            if is_like and series.exact and 0 < len(series.points) < MOST_POINTS:
                is_joined = seen.series.kind != "scatter"
                if is_joined and series.style.colour in colours and _lies_on(drawn, series):
                    # The pixels may have led to another series of that colour.
                    return _counterparts(replace(seen, points=drawn), drawn, panel, series)
                found = _counterparts(seen, likely, panel, series)
                agree = float(np.sum(length(found.points - likely) < SAME_PLACE))
                best, most = (found, agree) if agree > most else (best, most)
    return best


def _lies_on(drawn: np.ndarray, series: chart.Series) -> bool:
    apart = length(drawn[:, None] - np.array(series.points)).min(axis=1)
    return bool(np.mean(apart < SAME_PLACE / 2) > 0.9)


def _counterparts(
    seen: Sighting, likely: np.ndarray, panel: chart.Panel, series: chart.Series
) -> Sighting:
    theirs, way = np.array(series.points), seen.way
    if series.kind in ("scatter", "errorbar"):
        apart = length(likely[:, None] - theirs)
        is_near = apart.min(axis=1, keepdims=True) < 2 * SAME_PLACE
        return replace(
            seen, points=np.where(is_near, theirs[apart.argmin(axis=1)], np.nan), slack=0
        )
    apart = np.abs(likely[:, None, 1 - way] - theirs[:, 1 - way])
    nearest, points = apart.argmin(axis=1), likely.copy()
    reach = np.maximum(np.array(seen.series.widths or 0) / 2, SAME_PLACE / 2)
    is_paired = apart.min(axis=1) < reach
    points[:, way] = np.where(is_paired, theirs[nearest, way], np.nan)
    if seen.starts is None:
        # Between the target's own points, its line is as good as the pixels show it.
        points[~is_paired] = seen.points[~is_paired]
        return replace(seen, points=points, slack=np.where(is_paired, 0, 1.5 + seen.slack))
    axis = panel.axes_of(series)[1]
    if not axis or (axis.scale == "log" and not series.base):
        return replace(seen, points=points, slack=0)
    starts = np.array([axis.place_of(series.base[at] if series.base else 0) for at in nearest])
    return replace(seen, points=points, starts=starts, slack=0)
