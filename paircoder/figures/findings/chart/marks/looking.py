"""Looks in the target for each thing that the render plots."""

from dataclasses import dataclass, field

import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.marks import (
    cells,
    exact,
    filled,
    lines,
    markers,
    rules,
    scatter,
    values,
)
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene, blends
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.strokes import sample
from paircoder.figures.findings.mismatch import PLAIN, Mismatch
from paircoder.figures.pixels import Image, among, commonest
from paircoder.figures.sentences import Facts, Issue, place
from toolchains.chart import Style
from toolchains.trace import MOST_POINTS, Series
from toolchains.traced_chart import style_of

MOST_LINES = 40
SOLID_MARKER = 7  # pixels across: it then has an inside, whose colour is judged as a fill's


@dataclass
class Marks:
    """What has been found is explained in the scene. Pixels are left to tell the rest."""

    scene: ChartScene
    recolourings: list[Recolouring]
    sightings: list[Sighting] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    looked_at: set[int] = field(default_factory=set)
    _courses: list[tuple[np.ndarray, float]] = field(default_factory=list)

    def look(self) -> None:
        scene = self.scene
        plotted = {each.element: each for each in scene.trace.series if each.points}
        curves = [at for at, each in enumerate(scene.elements) if each.shape in ("line", "median")]
        for index in [each for each in curves if each in scene.of_kind("line")][:MOST_LINES]:
            self._line(index, plotted.get(index) if scene.elements[index].shape == "line" else None)
        for series in plotted.values():
            if series.kind == "scatter":
                self._scatter(series)
        loose = [at for at in scene.of_kind("line", "shape") if not scene.elements[at].role]
        unjudged = among(scene.owners, [at for at in loose if at not in self.looked_at])
        unjudged &= ~scene.explained
        for series in plotted.values():
            self._filled(series)
        scene.explained &= ~unjudged  # a fill does not vouch for what is drawn over it
        for course, reach in self._courses:
            scene.explain_along(course, reach)

    def wrong_values(self) -> None:
        """Once the axes are calibrated."""
        scene = self.scene
        sightings = [exact.sharpened(scene, each) or each for each in self.sightings]
        blamed: list[Box] = []
        for seen in *sightings, *rules.sightings(scene):
            wrong, across = values.wrong_values(scene, seen), 1 - seen.way
            for each in wrong:
                scene.explain(each.box, scene.reach)
            if seen.series.kind == "errorbar":  # it moves with its value
                places = np.array([each.centre[across] for each in blamed])
                wrong = [
                    e for e in wrong if (abs(places - e.box.centre[across]) > scene.reach).all()
                ]
            else:
                blamed += [each.box for each in wrong]
            if seen.style:
                self._trust(seen.series, seen.style)
            self.mismatches += values.mismatches(scene, seen.series, wrong, bool(seen.style))

    def _trust(self, series: Series, style: Style) -> None:
        """Where a vector target describes a series, its pixels have no say."""
        scene = self.scene
        own = {e: scene.elements[e] for e in (series.element, *markers_of(scene, series.element))}
        self.mismatches = [
            each
            for each in self.mismatches
            if not (
                each.element in own and exact.refutes(style, own[each.element], each.facts.issue)
            )
        ]
        right = {at for at, each in own.items() if style_of(each).colour == style.colour}
        self.recolourings = [each for each in self.recolourings if each.index not in right]
        for bar in filter(None, series.members) if series.kind == "bar" else ():
            scene.explain(scene.box(bar), 2 * scene.reach + 2)

    def _is_recoloured(self, index: int) -> bool:
        return any(each.index == index for each in self.recolourings)

    def _is_same(self, *indices: int) -> bool:
        """The target has the very same pixels there."""
        return not self.scene.changed[list(indices)].any()

    def _filled(self, series: Series) -> None:
        scene, seen, wrong = self.scene, None, None
        if scene.elements[scene.elements[series.element].parent or 0].projection != "flat":
            return
        if series.kind == "bar" and series.members and series.starts:
            seen, widths = filled.bars(scene, series)
            self.mismatches += widths
        elif series.kind == "area" and series.starts:
            seen = filled.area(scene, series)
            if scene.elements[series.element].opacity < 1 and self._is_recoloured(series.element):
                return  # its overlaps have colours that the render cannot tell
        elif series.kind in ("heatmap", "pie"):
            wrong = (cells.pie if series.kind == "pie" else cells.heat_map)(scene, series)
        self.sightings += filter(None, [seen])
        self.mismatches += values.mismatches(scene, series, wrong or [], is_exact=False)

    def _line(self, index: int, series: Series | None) -> None:
        scene, element = self.scene, self.scene.elements[index]
        path, dots = np.array(element.points).reshape(-1, 2), markers_of(scene, index)
        # The trace has only some points of a long line, which do not show a jagged one's course.
        is_jagged = len(path) == MOST_POINTS and np.abs(np.diff(path, 2, axis=0)).mean() > 1
        if len(path) < 2 or is_jagged or self._is_same(index, *dots):
            return
        x, y = lines.crossings(scene, index, path)
        table, change = lines.ink_of(scene, index, x[::3] + 0.5, y[::3] + 0.5, [index, *dots])
        cover = table.take(scene.bins)
        if (course := self._course(index, series, path, cover)) is None:
            return
        found = [lines.style(scene, index, course, cover, dots)]
        if len(course) == len(path) and (not series or len(path) == len(series.points)):
            found.append(markers.style(scene, dots[0] if dots else index, course, table))
        self.recolourings += [change] if change and not self._is_recoloured(index) else []
        self.mismatches += filter(None, found)
        self.looked_at |= {index, *dots}
        size = max([element.stroke_width, *(scene.elements[each].marker_size for each in dots)])
        reach = 2 * scene.reach + size * (1.2 if any(found) else 0.7) + 1
        self._courses += [(path, reach), (course, reach)]

    def _course(
        self, index: int, series: Series | None, path: np.ndarray, cover: Image
    ) -> np.ndarray | None:
        """The way that the line takes in the target. One that turns back is there, or is not."""
        scene, steps = self.scene, np.diff(path, axis=0)
        if series and (stepped := rules.steps(scene, series)):
            self.sightings.append(stepped[0])
            return stepped[1]
        ways = (way for way in (1, 0) if abs(np.sign(steps[:, 1 - way]).sum()) == len(steps))
        if (way := next(ways, None)) is None:
            x, y = lines.crossings(scene, index, path)
            return path if len(x) and np.mean(sample(cover, x, y).max(axis=1) > 110) > 0.5 else None
        # Points that are closer than a few pixels tell no more than every few of them.
        kept = np.unique(path[:, 1 - way] // 3, return_index=True)[1]
        kept = np.union1d(kept, [0, len(path) - 1])
        first, last = scene.placement(index).shared.grown(2)[1 - way :: 2]
        if len(kept := kept[(path[kept, 1 - way] > first) & (path[kept, 1 - way] < last)]) < 2:
            return None
        follower = lines.Follower(scene, index, cover, way, markers_of(scene, index))
        if (found := follower.course(path[kept, 1 - way], path[kept, way])) is None:
            return None
        points = np.full_like(path, np.nan)
        points[kept, 1 - way], points[kept, way] = path[kept, 1 - way], found
        if series and len(series.points) == len(path):
            slopes = np.abs(steps[:, way] / steps[:, 1 - way])
            gentler = np.minimum(np.append(slopes, slopes[-1]), np.append(slopes[0], slopes))
            slack = gentler * (0.5 + scene.placement(index).doubt(1 - way))
            self.sightings.append(Sighting(series, way, points, slack=slack))
        return np.asarray(points[kept])

    def _scatter(self, series: Series) -> None:
        scene, index = self.scene, series.element
        element, points = scene.elements[index], scene.placement(index)(series.points)
        are_alike = element.kind == "markers" and (element.fill or element.stroke)
        if not are_alike or len(points) == MOST_POINTS or self._is_same(index):
            return
        table, change = self._ink_of_markers(index, points)
        if not (paired := scatter.pair(scene, index, points, table.take(scene.bins))):
            self.sightings.append(Sighting(series, int(not series.lies_down), points * np.nan))
            return
        found, size = np.where(np.isnan(paired.points), points, paired.points), element.marker_size
        self.sightings.append(Sighting(series, int(not series.lies_down), paired.points))
        self.recolourings += [change] if change and not self._is_recoloured(index) else []
        if _is_sized(series):
            return
        self.mismatches += filter(None, [markers.style(scene, index, found, table)])
        spares = {Issue.EXTRA_MARKERS: paired.extra, Issue.MISSING_MARKERS: paired.missing}
        for issue, box in ((i, Box.of_points(e).grown(size)) for i, e in spares.items() if len(e)):
            facts = Facts(issue, where=place(box, scene.axes_at(box)))
            self.mismatches.append(Mismatch(facts, box, PLAIN, index))
        self.looked_at.add(index)
        for each in np.vstack([points, found, paired.missing]):
            self._courses.append((np.array([each, each]), size + scene.reach + 1))

    def _ink_of_markers(self, index: int, points: np.ndarray) -> lines.Ink:
        scene, element = self.scene, self.scene.elements[index]
        own = scene.owned([index]).of(scene.render)
        if element.fill and element.marker_size >= SOLID_MARKER and own.size:
            return lines.Ink(blends(commonest(own), scene.paper(index), scene.is_noisy), None)
        reach = round(element.marker_size / 2 + 2)
        x, y = np.broadcast_arrays(points[:, :1] + np.arange(-reach, reach + 1), points[:, 1:])
        return lines.ink_of(scene, index, x, y, [index])


def markers_of(scene: ChartScene, line: int) -> list[int]:
    """A line's markers are the element after it, if it has any."""
    own, *after = scene.elements[line : line + 2]
    is_marked = [(e.kind, e.call, e.role) for e in after] == [("markers", own.call, own.role)]
    return [line + 1] if is_marked and own.kind == "line" else []


def _is_sized(series: Series) -> bool:
    """Its values are the sizes or the colours of its markers, which then are not alike."""
    places = np.array(series.points)[:, int(not series.lies_down)]
    steps = np.diff(places[np.argsort(series.values, kind="stable")])
    return not ((steps > -0.1).all() or (steps < 0.1).all())
