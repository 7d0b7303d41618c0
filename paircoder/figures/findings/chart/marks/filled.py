"""Looks in the target for where each bar and each area starts and ends."""

from collections.abc import Iterator

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene, bins_of, near
from paircoder.figures.findings.mismatch import SLIGHT, Mismatch
from paircoder.figures.pixels import Mask, among, commonest, distance, morph, stretches
from paircoder.figures.sentences import Facts, Issue
from toolchains.grouping import grouped
from toolchains.trace import Series

SAME_COLOUR = 14
MOSTLY = 0.7
EDGE = 30  # levels
WIDER = 1.25
MOST_PROBES = 100  # of an area


class _Fill:
    """The target's pixels that may belong to a series, with its values running down the rows."""

    def __init__(self, scene: ChartScene, series: Series) -> None:
        self._scene, self.way = scene, int(not series.lies_down)
        self.placement = placement = scene.placement(series.element)
        self.points = placement(series.points)
        self.places, self.ends = self.points[:, 1 - self.way], self.points[:, self.way]
        self.starts = placement.lines[self.way](np.array(series.starts))
        self.widths = np.array(series.widths or 0) * abs(placement.lines[1 - self.way].slope)
        self.first, self.last = placement.shared[self.way :: 2]
        self.farthest = 0.2 * (self.last - self.first)
        self._is_translucent = scene.elements[series.element].opacity < 1
        self._tables: dict[str | None, Mask | None] = {}
        self._members = [e for e in series.members or [series.element] if e is not None]
        self._outlines = list(self._polygons(series))

    def _turn(self, levels: np.ndarray) -> np.ndarray:
        return levels if self.way else levels.swapaxes(0, 1)

    def _polygons(self, series: Series) -> Iterator[tuple[int | None, np.ndarray]]:
        ends, starts = (np.column_stack([self.places, e]) for e in (self.ends, self.starts))
        if series.kind == "area":
            yield series.element, np.vstack([ends, starts[::-1]])
            return
        for member, end, start, width in zip(
            series.members, ends, starts, self.widths, strict=True
        ):
            half = np.array([0.4 * width, 0])
            yield member, np.array([end - half, end + half, start + half, start - half])

    def table(self, member: int | None) -> Mask | None:
        """The colours that show this element. None if it has only an outline."""
        scene = self._scene
        fill = scene.elements[self._members[0] if member is None else member].fill
        if fill not in self._tables:
            self._tables[fill] = self._table(
                [e for e in self._members if scene.elements[e].fill == fill]
            )
        return self._tables[fill]

    def _table(self, members: list[int]) -> Mask | None:
        scene, paper = self._scene, self._scene.paper(members[0])
        window, own = scene.owned(members)
        own = own & ~scene.explained[window]
        step = 1 + int(own.sum()) // 3000
        there, drawn = (each[own][::step] for each in scene.both(window))
        if len(drawn) < 4:
            return None
        colour = commonest(drawn)
        slack = min(SAME_COLOUR * (1 + scene.is_noisy), float(distance(colour, paper)) / 2 - 4)
        table = near(colour, slack) & (slack > 0)
        is_plain = np.mean(distance(drawn, colour) < SAME_COLOUR) > MOSTLY
        is_there = np.mean(distance(there, colour) < SAME_COLOUR) > 0.4
        if self._is_translucent or not (is_plain and is_there):
            table |= self._learnt(members) & ~near(paper, SAME_COLOUR / 2)
        return table if table.any() else None

    def _learnt(self, members: list[int]) -> Mask:
        """A hatch, a gradient or an overlap: what the target has mostly within these outlines."""
        scene = self._scene
        mask = np.zeros(self._turn(scene.bins).shape, np.uint8)
        for member, outline in self._outlines:
            if member in members:
                cv2.fillPoly(mask, [outline.clip(-1e4, 1e4).astype(np.int32)], (1,))
        window = scene.window(self.placement.shared)
        bins, inside = scene.bins[window], self._turn(mask)[window] > 0
        if not self._is_translucent:
            inside &= among(scene.owners[window], members)
        own, every = (np.bincount(e.ravel(), minlength=1 << 15) for e in (bins[inside], bins))
        table = own > 0.3 * every + 2
        # Where others overlap without it, the render shows the colours that are not its own.
        drawn, within = scene.render[window][::3, ::3], inside[::3, ::3]
        for colour in _flat_colours(drawn[~within]) if self._is_translucent else ():
            if np.mean(distance(drawn[within], colour) < SAME_COLOUR / 2) < 0.01 and within.any():
                table &= ~near(colour, SAME_COLOUR / 4)
        return np.asarray(table)

    def strip(self, levels: np.ndarray, place: float, width: float) -> np.ndarray:
        first = max(0, round(place - width / 2))
        return self._turn(levels)[:, first : max(first + 1, round(place + width / 2))]

    def centred(self, at: int, table: Mask | None) -> tuple[float, float]:
        """How far to one side the target's bar stands, and how many times as wide it is."""
        place, width, start = self.places[at], self.widths[at], self.starts[at]
        half = np.clip(sorted([start, (start + self.ends[at]) / 2]), self.first, self.last)
        rows, found = slice(round(half[0]), round(half[1]) + 1), []
        for picture in self._scene.target, self._scene.render:
            strip = self.strip(picture, place, 3 * width)[rows]
            if table is None or not strip.size:
                return np.nan, np.nan
            spans = stretches(table[bins_of(strip)].mean(axis=0) > 0.4)
            spans += max(0, round(place - 1.5 * width))
            found.append(min(spans, key=lambda e: abs(e.mean() - place), default=np.zeros(2)))
        (theirs, own), shift = np.ptp(found, axis=1), found[0].mean() - place
        is_alone = abs(own - width) < 0.3 * width + 2 and 0.4 < theirs / max(own, 1) < 2
        return (
            (shift, theirs / max(own, 1))
            if is_alone and abs(shift) < 0.6 * width
            else (np.nan, np.nan)
        )

    def span(
        self, table: Mask, place: float, width: float, drawn: np.ndarray, is_stacked: bool
    ) -> tuple[float, float]:
        """The target's stretch of these colours that is most like the one drawn, if it is near."""
        strip, (start, end) = table[self.strip(self._scene.bins, place, width)], drawn
        shares = strip.mean(axis=1) if strip.size else np.zeros(len(strip))
        low, high = np.clip(sorted([start, end]), self.first, self.last)
        usual = float(
            np.quantile([0, *shares[max(0, int(low)) : int(high) + 1]], 0.75, method="higher")
        )
        gap = 2 * round(self._scene.em * (0.12 if usual > MOSTLY else 0.4)) + 1
        inside = morph((shares > 0.4 * (usual or 1))[:, None], cv2.MORPH_CLOSE, gap, 1)[:, 0]
        spans = stretches(inside)
        spans = spans[(spans[:, 1] > self.first) & (spans[:, 0] < self.last + 1)]
        near_end = int(end < start)
        if not is_stacked:
            spans = spans[
                np.abs(spans[:, near_end] - np.clip(start, self.first, self.last))
                < self._scene.em / 2 + 2
            ]
        if not len(spans):
            return start, start
        best = spans[np.abs(spans - (low, high)).sum(axis=1).argmin()]
        found = float(best[near_end]) if is_stacked else start, float(best[1 - near_end])
        return found if abs(found[0] - start) < self.farthest else (np.nan, np.nan)

    def steps(self, place: float, width: float) -> np.ndarray:
        """For each row, by how much the colour changes across a bar, beside any error bar."""
        levels = self.strip(self._scene.target, place, 0.85 * width).astype(np.int16)
        is_outer = np.abs(np.linspace(-1, 1, levels.shape[1])) > 0.65
        steps = np.abs(levels[2:] - levels[:-2])[:, is_outer].sum(axis=2)
        return np.pad(np.quantile(steps, 0.2, axis=1), 1) if steps.size else np.zeros(len(levels))

    def edge(self, is_step: Mask, near_to: float) -> float:
        edges = stretches(morph(is_step[:, None], cv2.MORPH_CLOSE, 3, 1)[:, 0]).mean(axis=1)
        found = min(edges, key=lambda each: abs(each - near_to), default=np.nan)
        return float(found) if abs(found - near_to) < self.farthest else np.nan

    def shows(self, member: int | None, place: float, start: float, end: float) -> bool:
        """Whether its end is in sight in both pictures, as far as the render can tell."""
        scene = self._scene
        inner = end + np.clip(start - end, -2.5, 2.5)
        x, y = (place, inner) if self.way else (inner, place)
        if not (
            self.first - 1 < end < self.last + 1 and self.placement.shared.grown(1).holds((x, y))
        ):
            return False
        if not scene.frame.grown(-1).holds((x, y)):
            return False
        if (owner := scene.owners[int(y), int(x)]) < 0:  # under a label or a legend
            return not any(scene.box(each).holds((x, y)) for each in scene.of_kind("legend"))
        if member is None and abs(end - start) > 2:
            return False  # it has been taken off its axes
        above = scene.elements[owner]
        is_covered = above.kind in ("bar", "area") and above.opacity == 1 and abs(end - start) > 5
        return not (is_covered and above is not scene.elements[member or 0])

    def explain_outline(self, starts: np.ndarray, ends: np.ndarray, filled: bool) -> None:
        one, other = (np.column_stack([self.places, e])[np.isfinite(e)] for e in (starts, ends))
        outline = np.vstack([one, other[::-1]])[:, :: 1 if self.way else -1]
        self._scene.explain_along(outline, self._scene.reach + 3, filled)

    def box(self, place: float, width: float, ends: np.ndarray) -> Box:
        corners = np.array(
            [[place - width / 2, np.nanmin(ends)], [place + width / 2, np.nanmax(ends)]]
        )
        return Box.of_points(corners[:, :: 1 if self.way else -1])


def _flat_colours(pixels: np.ndarray) -> np.ndarray:
    codes, counts = np.unique(pixels.astype(np.int32) @ (65536, 256, 1), return_counts=True)
    common = codes[np.argsort(-counts)[:12]][np.sort(counts)[::-1][:12] > 8]
    return np.asarray(common[:, None] >> np.array([16, 8, 0]) & 255, np.float32)


def bars(scene: ChartScene, series: Series) -> tuple[Sighting, list[Mismatch]]:
    """Also which of them are too narrow or too wide."""
    fill, outline = _Fill(scene, series), scene.elements[series.element].stroke_width
    across = np.array([fill.centred(at, fill.table(e)) for at, e in enumerate(series.members)])
    is_seen = np.isfinite(across[:, 0])
    usual = np.median(across[is_seen], axis=0) if is_seen.mean() > 0.5 else np.array([0, 1])
    shifts, ratios = np.where(is_seen[:, None], across, usual).T
    spans, seen = _spans(
        scene, series, fill, fill.places + usual[0], min(1, usual[1]) * fill.widths
    )
    widths = np.maximum(1, ratios) * fill.widths + 2 * np.abs(shifts)
    ends = np.column_stack([spans, fill.starts, fill.ends])
    boxes = list(map(fill.box, fill.places, widths, ends))
    for at in seen:
        scene.explain(boxes[at], 2 * scene.reach + 2)
    is_other = np.abs(np.log(ratios)) > np.log(WIDER)
    is_other &= np.abs(ratios - 1) * fill.widths > 4 + 2 * outline
    others = (at for at in seen if is_other[at] and scene.differs(boxes[at]))
    found = []
    for alike in grouped(others, lambda at: ratios[at] > 1):
        ratio, members = np.median(ratios[alike]), [series.members[at] or 0 for at in alike]
        facts = Facts(Issue.BAR_WIDTH, how="narrow" if ratio > 1 else "wide", ratio=float(ratio))
        box = Box.around(boxes[at] for at in alike)
        found.append(Mismatch(facts, box, SLIGHT, members[0], members))
    points = fill.points.copy()
    points[:, fill.way] = spans[:, 1]
    return Sighting(series, fill.way, points, spans[:, 0], outline / 2), found


def _spans(
    scene: ChartScene, series: Series, fill: _Fill, places: np.ndarray, widths: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    """Where each bar starts and ends in the target, and which of them the target has."""
    axis = scene.trace.axis(scene.elements[series.element].parent, not fill.way)
    ground = axis.place_of(0) if axis else series.starts[0]
    is_stacked = (np.abs(np.array(series.starts) - ground) > 0.5) & (np.abs(series.starts) < 1e4)
    is_stacked &= (fill.starts > fill.first + 1) & (fill.starts < fill.last - 1)
    drawn, sizes = np.column_stack([fill.starts, fill.ends]), fill.ends - fill.starts
    shown = [at for at, e in enumerate(series.members) if fill.shows(e, places[at], *drawn[at])]
    outline = scene.elements[series.element].stroke_width

    def agreeing(spans: np.ndarray) -> float:
        is_same = np.abs(spans[:, 1] - spans[:, 0] - sizes) < 3 + scene.reach
        return float(is_same.sum() / max(1, len(shown)))

    by_colour, by_edges = np.full(drawn.shape, np.nan), np.full(drawn.shape, np.nan)
    for at in shown:
        if (table := fill.table(series.members[at])) is not None and widths[at] > 2:
            by_colour[at] = fill.span(
                table, places[at], 0.6 * widths[at], drawn[at], is_stacked[at]
            )
    # Colours may not tell a bar apart, as under a hatch. It ends at an edge all the same.
    doubted = [at for at in shown if widths[at] > 6] * (agreeing(by_colour) < 1)
    steps = {at: fill.steps(places[at], widths[at]) for at in doubted}
    usual = [steps[at][max(0, int(fill.ends[at]) - 3) :][:7].max(initial=0) for at in doubted]
    for at in doubted:
        is_step = steps[at] > max(EDGE, np.median(usual) / 2.5)
        start = fill.edge(is_step, fill.starts[at]) if is_stacked[at] else fill.starts[at]
        by_edges[at] = start, fill.edge(is_step, start + sizes[at])
        start, end = by_colour[at]
        if start != end:
            edge = fill.edge(is_step, end)
            by_colour[at] = (start, edge) if abs(edge - end) < 3 + outline else np.nan
    is_lost = np.isnan(by_colour) | (agreeing(by_colour) < MOSTLY)
    spans: np.ndarray = np.where(is_lost & (agreeing(by_edges) > MOSTLY), by_edges, by_colour)
    is_empty = spans[:, 0] == spans[:, 1]
    is_all_outline = (np.abs(sizes) < 5 + 2 * outline) & (is_lost[:, 0] | is_empty)
    spans[is_all_outline | (is_empty | np.isnan(spans[:, 1])).all()] = np.nan
    return spans, [at for at in shown if agreeing(spans) > MOSTLY or np.isfinite(spans[at, 1])]


def area(scene: ChartScene, series: Series) -> Sighting | None:
    fill = _Fill(scene, series)
    steps = np.diff(fill.places)
    table = fill.table(series.element)
    fill.explain_outline(fill.starts, fill.ends, filled=False)
    if table is None or not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
        return None
    order, is_stacked = np.argsort(fill.places), bool(np.ptp(fill.starts) > 0.5)
    # Its two ends are looked at from just inside.
    places = np.clip(fill.places, fill.places.min() + 3, fill.places.max() - 3)
    starts, ends = (
        np.interp(places, fill.places[order], e[order]) for e in (fill.starts, fill.ends)
    )
    spans = np.full((len(places), 2), np.nan)
    for at in range(0, len(places), 1 + len(places) // MOST_PROBES):
        if abs(ends[at] - starts[at]) > 3 and fill.shows(
            series.element, places[at], starts[at], ends[at]
        ):
            found = fill.span(table, places[at], 2, np.array([starts[at], ends[at]]), is_stacked)
            spans[at] = found if found[0] != found[1] else np.nan
    spans += np.column_stack([fill.starts - starts, fill.ends - ends])
    seen = np.isfinite(spans[:, 1])
    if seen.sum() < 2:
        return None
    slopes = sum(np.abs(np.diff(each) / steps) for each in (fill.starts, fill.ends))
    slack = 1 + 1.5 * np.maximum(np.append(slopes, 0), np.append(0, slopes))
    for near_edge, far_edge in (fill.starts, fill.ends), spans.T:
        fill.explain_outline(near_edge, far_edge, filled=True)
    points = fill.points.copy()
    points[:, fill.way] = spans[:, 1]
    return Sighting(series, fill.way, points, spans[:, 0], slack)
