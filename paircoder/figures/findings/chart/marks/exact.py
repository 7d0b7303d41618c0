"""The places of a series' values in a vector target, which also has those that are hidden."""

from dataclasses import replace

import numpy as np

from paircoder.figures.findings.chart.marks.scatter import assigned
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene
from paircoder.figures.pixels import length
from paircoder.figures.sentences import Issue
from toolchains import chart
from toolchains.trace import Element
from toolchains.traced_chart import style_of

SAME_PLACE = 2  # pixels
MOST_POINTS = 5000
LARGER = 1.4
_HOLLOW = None, "#ffffff"
_FAMILIES = {"histogram": "bar", "errorbar": "scatter"}


def sharpened(scene: ChartScene, seen: Sighting) -> Sighting | None:
    """By the target's series that is where this one is drawn, or where the pixels show it."""
    drawn = scene.placement(seen.series.element)(seen.series.points)
    likely = np.where(np.isnan(seen.points), drawn, seen.points)
    colours = {scene.elements[seen.series.element].stroke, scene.elements[seen.series.element].fill}
    best, most = None, 0.7
    for panel in scene.described.panels:
        for series in panel.series:
            is_like = _FAMILIES.get(series.kind, series.kind) == seen.series.kind
            if is_like and series.exact and 0 < len(series.points) < MOST_POINTS:
                found = _counterparts(seen, drawn, panel, series)
                apart = np.fmin(length(found.points - likely), length(found.points - drawn))
                # Series may lie on one another.
                agree = np.mean(apart < 2 * SAME_PLACE) + 0.05 * (series.style.colour in colours)
                best, most = (
                    (replace(found, style=series.style), agree) if agree > most else (best, most)
                )
    return best


def refutes(style: chart.Style, element: Element, issue: Issue) -> bool:
    """Whether the target's own description says that what the pixels suggest is not so."""
    own = style_of(element)

    def are_alike(one: float, other: float) -> bool:
        return max(one, other) < LARGER * min(one, other)

    return {
        Issue.WIDTH: are_alike(own.width, style.width),
        Issue.DASHES: bool(own.dashes) == bool(style.dashes),
        Issue.MARKER: own.marker == style.marker,
        Issue.MARKER_SIZE: are_alike(own.marker_size, style.marker_size),
        Issue.MARKER_FILL: (own.marker_fill in _HOLLOW) == (style.marker_fill in _HOLLOW),
        Issue.MARKED: bool(style.marker),
    }.get(issue, False)


def _counterparts(
    seen: Sighting, drawn: np.ndarray, panel: chart.Panel, series: chart.Series
) -> Sighting:
    theirs, way = np.array(series.points), seen.way
    if seen.series.kind == "scatter":
        apart = length(drawn[:, None] - theirs)
        is_there, is_drawn = (apart.min(axis=each) < SAME_PLACE / 3 for each in (1, 0))
        points = np.full(drawn.shape, np.nan)
        points[~is_there] = assigned(drawn[~is_there], theirs[~is_drawn])
        points[is_there] = drawn[is_there]
        return replace(seen, points=points, slack=0)
    apart = np.abs(drawn[:, None, 1 - way] - theirs[:, 1 - way])
    # A step has two corners at one place.
    nearest = (apart + 1e-3 * np.abs(drawn[:, None, way] - theirs[:, way])).argmin(axis=1)
    aside, points = apart.min(axis=1), drawn.copy()
    is_paired = aside < np.maximum(np.array(seen.series.widths or 0) / 2, SAME_PLACE)
    points[:, way] = np.where(is_paired, theirs[nearest, way], np.nan)
    if seen.series.kind == "line":
        # Between the target's own points, its line is as good as the pixels show it.
        points[~is_paired] = seen.points[~is_paired]
        return replace(
            seen, points=points, slack=np.where(is_paired, 2 * aside, 2) * (seen.slack + 1)
        )
    axis = panel.axes_of(series)[1]
    if not axis or (axis.scale == "log" and not series.base):
        return replace(seen, points=points, starts=None, slack=0)
    starts = np.array([axis.place_of(series.base[at] if series.base else 0) for at in nearest])
    return replace(seen, points=points, starts=starts, slack=0)
