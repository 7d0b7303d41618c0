"""Looks in the target for each thing that the render plots."""

from dataclasses import dataclass, field

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart import cells, exact, filled, lines, markers, scatter, values
from paircoder.figures.findings.chart.scene import ChartScene, blends
from paircoder.figures.findings.chart.sighting import Sighting
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.strokes import sample
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.pixels import commonest
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.trace import MOST_POINTS, Series

MOST_LINES = 40
SOLID_MARKER = 7  # pixels across: it then has an inside, whose colour is judged as a fill's


@dataclass
class Marks:
    """What has been looked for is explained in the scene. Pixels are left to tell the rest."""

    scene: ChartScene
    sightings: list[Sighting] = field(default_factory=list)
    recolourings: list[Recolouring] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    looked_at: set[int] = field(default_factory=set)
    _courses: list[tuple[np.ndarray, float]] = field(default_factory=list)

    def look(self) -> None:
        scene = self.scene
        plotted = {each.element: each for each in scene.trace.series if each.points}
        drawn = (
            at for at in scene.of_kind("line") if scene.elements[at].shape in ("line", "median")
        )
        for index in [at for at in drawn if not scene.elements[at].role][:MOST_LINES]:
            self._line(index, plotted.get(index))
        for series in plotted.values():
            if series.kind == "scatter" and len(series.points) < MOST_POINTS:
                self._scatter(series)
        for series in plotted.values():
            self._filled(series)
        for course, reach in self._courses:
            scene.explain_along(course, reach)

    def wrong_values(self) -> None:
        """Once the axes are calibrated."""
        for seen in self.sightings:
            sharp = exact.sharpened(self.scene, seen)
            wrong = values.wrong_values(self.scene, sharp or seen, bool(sharp))
            self.mismatches += values.mismatches(self.scene, seen.series, wrong, bool(sharp))

    def _filled(self, series: Series) -> None:
        scene, seen, wrong = self.scene, None, None
        if scene.elements[scene.elements[series.element].parent or 0].projection != "flat":
            return
        if series.kind == "bar" and series.members and series.starts:
            seen, width = filled.bars(scene, series)
            self.mismatches += filter(None, [width])
        elif series.kind == "area" and series.starts:
            seen = filled.area(scene, series)
        elif series.kind in ("heatmap", "pie"):
            wrong = (cells.pie if series.kind == "pie" else cells.heat_map)(scene, series)
        self.sightings += filter(None, [seen])
        self.mismatches += values.mismatches(scene, series, wrong or [], is_exact=False)

    def _line(self, index: int, series: Series | None) -> None:
        scene, element = self.scene, self.scene.elements[index]
        path = np.array(element.points).reshape(-1, 2)
        is_rough = len(path) == MOST_POINTS and np.abs(np.diff(path, 2, axis=0)).mean() > 1
        if len(path) < 2 or is_rough:
            return
        dots = [at for at in scene.of_kind("markers") if _is_of_line(scene, at, index)]
        x, y = lines.crossings(scene, index, path)
        ink = lines.ink_of(scene, index, x[::3] + 0.5, y[::3] + 0.5, [index, *dots])
        steps = np.diff(path, axis=0)
        ways = [
            way for way in (1, 0) if (steps[:, 1 - way] > 0).all() or (steps[:, 1 - way] < 0).all()
        ]
        way, course = next(iter(ways), 1), path.copy()
        if not ways:
            if np.mean(sample(ink.cover, x, y).max(axis=1) > 110) < 0.5 if len(x) else True:
                return
        else:
            # Points that are closer than a few pixels tell no more than every few of them.
            kept = np.unique(path[:, 1 - way] // 3, return_index=True)[1]
            kept = np.union1d(kept, [0, len(path) - 1])
            follower = lines.Follower(scene, index, ink.cover, way)
            if (found := follower.course(path[kept, 1 - way], path[kept, way])) is None:
                return
            course[kept, way] = found
            if series and len(series.points) == len(path):
                points, slopes = (
                    np.full_like(path, np.nan),
                    np.abs(steps[:, way] / steps[:, 1 - way]),
                )
                points[kept] = course[kept]
                slack = np.minimum(np.append(slopes, slopes[-1]), np.append(slopes[0], slopes))
                self.sightings.append(
                    Sighting(
                        series,
                        way,
                        points,
                        slack=slack * (0.5 + scene.placement(index).doubt(1 - way)),
                    )
                )
            course = course[kept]
        self.recolourings += filter(None, [ink.recolouring])
        looks = [lines.style(scene, index, course, ink.cover, dots)]
        looks.append(
            markers.style(
                scene, dots[0] if dots else index, course, ink.cover, len(path) == len(course)
            )
        )
        self.mismatches += filter(None, looks)
        self.looked_at |= {index, *dots}
        size = max([element.stroke_width, *(scene.elements[each].marker_size for each in dots)])
        self._courses += [
            (each, 2 * scene.reach + size * (1.2 if any(looks) else 0.7) + 1)
            for each in (path, course)
        ]

    def _scatter(self, series: Series) -> None:
        scene, index = self.scene, series.element
        element, points = scene.elements[index], scene.placement(index)(series.points)
        size = element.marker_size
        if not (element.fill or element.stroke) or element.kind != "markers" or _is_sized(series):
            return
        across = np.arange(-round(size / 2 + 2), round(size / 2 + 3))
        x, y = np.broadcast_arrays(points[:, :1] + across, points[:, 1:])
        if (
            element.fill
            and size >= SOLID_MARKER
            and (own := scene.owned([index]).of(scene.render)).size
        ):
            cover = blends(commonest(own), scene.paper(index), scene.is_noisy).take(scene.bins)
            change = None
        else:
            cover, change = lines.ink_of(scene, index, x, y, [index])
        if not (paired := scatter.pair(scene, index, points, cover)):
            return
        self.recolourings += filter(None, [change])
        self.sightings.append(Sighting(series, int(not series.lies_down), paired.points))
        found = np.where(np.isnan(paired.points), points, paired.points)
        self.mismatches += filter(None, [markers.style(scene, index, found, cover, True)])
        for issue, spare in (
            (Issue.EXTRA_MARKERS, paired.extra),
            (Issue.MISSING_MARKERS, paired.missing),
        ):
            if len(spare):
                box = Box.of_points(spare).grown(size)
                facts = Facts(issue, where=place(box, scene.axes_at(box)))
                self.mismatches.append(Mismatch(facts, box, PLAIN, index))
        self.looked_at.add(index)
        for each in np.vstack([points, found, paired.missing]):
            self._courses.append((np.array([each, each]), size + scene.reach + 1))


def _is_of_line(scene: ChartScene, dots: int, line: int) -> bool:
    one, other = scene.elements[dots], scene.elements[line]
    return dots == line + 1 and one.call == other.call and one.role == other.role


def _is_sized(series: Series) -> bool:
    """Its values are the sizes or the colours of its markers, which then are not alike."""
    places = np.array(series.points)[:, int(not series.lies_down)]
    steps = np.diff(places[np.argsort(series.values, kind="stable")])
    return not ((steps > -0.1).all() or (steps < 0.1).all())
