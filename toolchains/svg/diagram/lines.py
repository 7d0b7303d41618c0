"""The course of a line, however its path draws it."""

import math

import numpy as np
import shapely
from shapely import Geometry, LineString

from toolchains.svg.geometry import Points

_MOST_STROKES = 100
_SAMPLES = 160


def along_strokes(paths: list[Points], hull: Geometry, width: float) -> LineString | None:
    """None if they close on themselves or branch. A sketchy line draws each stretch twice."""
    strokes = sorted(map(LineString, paths), key=lambda each: -each.length)
    longest, slack = strokes[0], 2 * width + hull.length / 150
    if not longest.length or len(strokes) > _MOST_STROKES:
        return None
    if len(strokes) == 1:
        is_closed = math.dist(paths[0][0], paths[0][-1]) < min(slack, longest.length / 20)
        return None if is_closed else longest
    if hull.area > hull.length * slack:
        rim = shapely.line_interpolate_point(hull.boundary, np.arange(24) / 24, normalized=True)
        if shapely.distance(rim, shapely.multilinestrings(strokes)).max() < 1.5 * slack:
            return None
    course, rest = shapely.get_coordinates(longest), list(paths)
    for _ in range(2):
        while (found := _next_stroke(course, rest, slack)) is not None:
            course = np.concatenate([course, found[1:]])
        course = course[::-1]
    route = LineString(course)
    strays = shapely.distance(shapely.points(np.concatenate(paths)), route).max()
    return route if strays < max(2 * slack, min(route.length / 4, 8 * width)) else None


def _next_stroke(course: Points, rest: list[Points], slack: float) -> Points | None:
    """One that goes on from its end, and does not turn back. It is taken out of `rest`."""
    heading = course[-1] - course[max(-len(course), -3)]
    for at, path in enumerate(rest):
        for each in (path, path[::-1]):
            onward = each[-1] - each[0]
            is_back = onward @ heading <= -0.3 * np.hypot(*onward) * np.hypot(*heading)
            if math.dist(each[0], course[-1]) < slack and not is_back:
                del rest[at]
                if LineString(course).distance(shapely.Point(each[-1])) > slack:
                    return each
                return _next_stroke(course, rest, slack)
    return None


def along_ribbon(
    paths: list[Points], size: float, side: float
) -> tuple[LineString, tuple[bool, bool]] | None:
    """The middle of a long, thin, filled outline, and whether each end widens into a head.

    Figma and PowerPoint draw arrows so.
    """
    parts = [shapely.Polygon(each) for each in paths if len(each) > 3]
    if not 0 < len(parts) <= 2 * _MOST_STROKES:
        return None
    width = 2 * shapely.area(parts).sum() / max(shapely.length(parts).sum(), 1e-9)
    if not 0 < width < min(size / 14, side / 100):
        return None
    for bridge in (width / 4, 3 * width):  # the second spans the gaps between dashes
        whole = shapely.union_all(shapely.buffer(parts, bridge, join_style="mitre"))
        if whole.geom_type == "Polygon":
            break
    else:
        return None
    ring = whole.exterior
    if 2 * shapely.Polygon(ring).area / ring.length > 2 * (width + 2 * bridge):
        return None
    rim = shapely.line_interpolate_point(ring, np.arange(_SAMPLES) / _SAMPLES, normalized=True)
    points, steps = shapely.get_coordinates(rim), np.arange(_SAMPLES // 2 + 1)
    # From either tip, the two sides run abreast.
    tips = np.arange(_SAMPLES // 2)[:, None]
    left, right = points[(tips + steps) % _SAMPLES], points[(tips - steps) % _SAMPLES]
    tip = np.linalg.norm(left - right, axis=2).mean(axis=1).argmin()
    middle = LineString((left[tip] + right[tip]) / 2)
    drawn = np.concatenate(paths)
    places = shapely.line_locate_point(middle, shapely.points(drawn), normalized=True)
    strays = shapely.distance(shapely.points(drawn), middle)
    first, last = (
        bool(strays[near].max(initial=0) > 1.3 * width) for near in (places < 0.3, places > 0.7)
    )
    return middle.simplify(width), (first, last)
