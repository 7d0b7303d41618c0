"""Looks in the target for where each bar and each area starts and ends."""

from collections.abc import Iterator

import cv2
import numpy as np

from paircoder.figures.box import Box
from paircoder.figures.findings.chart.marks.sighting import Sighting
from paircoder.figures.findings.chart.scene import ChartScene, bins_of, near
from paircoder.figures.findings.mismatch import SLIGHT, Mismatch
from paircoder.figures.pixels import Mask, among, commonest, distance, morph, stretches, unhexed
from paircoder.figures.sentences import Facts, Issue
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
        self._is_translucent = scene.elements[series.element].opacity < 1
        self._outline = scene.elements[series.element].stroke_width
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

    def centred(self, at: int, table: Mask) -> tuple[float, float] | None:
        """The middle and the width of the target's bar, which may stand a little to one side."""
        place, width, start = self.places[at], self.widths[at], self.starts[at]
        near_end, far_end = sorted(
            np.clip([start, (start + self.ends[at]) / 2], self.first, self.last)
        )
        first = max(0, round(place - 1.5 * width))
        rows = self.strip(self._scene.bins, place, 3 * width)[round(near_end) : round(far_end) + 1]
        if not rows.size:
            return None
        spans = stretches(table[rows].mean(axis=0) > 0.4) + first
        left, right = min(spans, key=lambda each: abs(each.mean() - place), default=(0, 0))
        is_alone = (
            0.4 * width < right - left < 2 * width and abs((left + right) / 2 - place) < 0.6 * width
        )
        return ((left + right) / 2, right - left) if is_alone else None

    def span(self, strip: Mask, start: float, end: float, is_stacked: bool) -> tuple[float, float]:
        """The stretch of a strip that is most like the one from `start` to `end`."""
        shares = strip.mean(axis=1) if strip.size else np.zeros(len(strip))
        low, high = np.clip(sorted([start, end]), self.first, self.last)
        usual = float(
            np.quantile([0, *shares[max(0, int(low)) : int(high) + 1]], 0.75, method="higher")
        )
        gap = 2 * round(self._scene.em * (0.12 if usual > MOSTLY else 0.4)) + 1
        inside = morph((shares > 0.25 * (usual or 1))[:, None], cv2.MORPH_CLOSE, gap, 1)[:, 0]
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
        return float(best[near_end]) if is_stacked else start, float(best[1 - near_end])

    def checked(
        self, table: Mask, probe: tuple[float, float, float], ends: np.ndarray, is_stacked: bool
    ) -> tuple[float, float]:
        """It counts as another length only if the render, probed alike, gives its own.

        `probe` is its place in the render, that in the target, and the width to look at.
        """
        (own_place, place, width), (start, end) = probe, ends
        found = self.span(table[self.strip(self._scene.bins, place, width)], start, end, is_stacked)
        if abs(found[1] - found[0] - (end - start)) < 2.5:
            return found
        is_lost = found[0] == found[1] and abs(end - start) < 4 + 2 * self._outline
        is_elsewhere = abs(found[0] - start) > 0.2 * (self.last - self.first)
        own = table[bins_of(self._as_drawn(own_place, width, len(self._turn(self._scene.bins))))]
        control = self.span(own, start, end, is_stacked)
        is_misled = own.any() and abs(control[1] - control[0] - (end - start)) > 3 + self._outline
        shown = own[max(0, int(min(ends))) : max(0, int(max(ends)))]
        is_lost |= found[0] == found[1] and 2 * shown.sum() < shown.size  # mostly behind others
        is_misled |= is_stacked and self._has_twin(table)
        return (np.nan, np.nan) if is_lost or is_elsewhere or is_misled else found

    def _as_drawn(self, place: float, width: float, rows: int) -> np.ndarray:
        """A strip of the render with its texts, stretched to the target's rows."""
        along, across = self.placement.lines[self.way], self.placement.lines[1 - self.way]
        strip = self.strip(self._scene.drawn, across.inverse(place), width / abs(across.slope))
        return np.asarray(
            strip[along.inverse(np.arange(rows) + 0.5).astype(int).clip(0, len(strip) - 1)]
        )

    def _has_twin(self, table: Mask) -> bool:
        """Another series of these axes has such a colour, as when a palette has run out."""
        own, elements = self._scene.elements[self._members[0]], self._scene.elements
        others = (
            elements[e.element] for e in self._scene.trace.series if e.element not in self._members
        )
        fills = [
            unhexed(e.fill)
            for e in others
            if e.fill and (e.kind, e.parent) == (own.kind, own.parent)
        ]
        return own.opacity == 1 and bool(fills) and bool(table[bins_of(np.array(fills))].any())

    def edge(self, place: float, width: float, near_to: float) -> float:
        """The nearest line right across a bar, for one whose colours do not tell it apart."""
        levels = self.strip(self._scene.target, place, width).astype(np.int16)
        if not levels[2:].size:
            return np.nan
        steps = np.quantile(np.abs(levels[2:] - levels[:-2]).sum(axis=2), 0.2, axis=1)
        edges = (
            stretches(morph((steps > EDGE)[:, None], cv2.MORPH_CLOSE, 3, 1)[:, 0]).mean(axis=1) + 1
        )
        return float(min(edges, key=lambda each: abs(each - near_to), default=np.nan))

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
        if (owner := scene.owners[int(y), int(x)]) < 0:
            return True  # a label or a legend
        above = scene.elements[owner]
        is_covered = above.kind in ("bar", "area") and above.opacity == 1 and abs(end - start) > 5
        return not (is_covered and above is not scene.elements[member or 0])

    def explain_outline(self, starts: np.ndarray, ends: np.ndarray, filled: bool) -> None:
        one, other = (np.column_stack([self.places, e])[np.isfinite(e)] for e in (starts, ends))
        outline = np.vstack([one, other[::-1]])[:, :: 1 if self.way else -1]
        self._scene.explain_along(outline, self._scene.reach + 3, filled)

    def box(self, place: float, width: float, ends: list[float]) -> Box:
        corners = np.array(
            [[place - width / 2, np.nanmin(ends)], [place + width / 2, np.nanmax(ends)]]
        )
        return Box.of_points(corners[:, :: 1 if self.way else -1])


def _flat_colours(pixels: np.ndarray) -> np.ndarray:
    codes, counts = np.unique(pixels.astype(np.int32) @ (65536, 256, 1), return_counts=True)
    common = codes[np.argsort(-counts)[:12]][np.sort(counts)[::-1][:12] > 8]
    return np.asarray(common[:, None] >> np.array([16, 8, 0]) & 255, np.float32)


def bars(scene: ChartScene, series: Series) -> tuple[Sighting, Mismatch | None]:
    fill, count = _Fill(scene, series), len(series.values)
    axis = scene.trace.axis(scene.elements[series.element].parent, not fill.way)
    ground = axis.place_of(0) if axis else series.starts[0]
    is_stacked = (np.abs(np.array(series.starts) - ground) > 0.5) & (np.abs(series.starts) < 1e4)
    is_stacked &= (fill.starts > fill.first + 1) & (fill.starts < fill.last - 1)
    tables = [fill.table(each) for each in series.members]
    seen = [None if e is None else fill.centred(at, e) for at, e in enumerate(tables)]
    found = [
        (each[0] - fill.places[at], each[1] / fill.widths[at])
        for at, each in enumerate(seen)
        if each
    ]
    shift, ratio = np.median(found, axis=0) if len(found) > count / 2 else (0, 1)
    by_colour, by_edges = np.full((2, count, 2), np.nan)
    widths = 0.6 * min(1, ratio) * fill.widths
    for at, (member, table) in enumerate(zip(series.members, tables, strict=True)):
        place, start, end = fill.places[at] + shift, fill.starts[at], fill.ends[at]
        if fill.widths[at] < 2 or not fill.shows(member, fill.places[at], start, end):
            continue
        if table is not None:
            by_colour[at] = fill.checked(
                table, (fill.places[at], place, widths[at]), np.array([start, end]), is_stacked[at]
            )
    sizes = fill.ends - fill.starts

    def agreeing(spans: np.ndarray) -> int:
        return int(np.sum(np.abs(spans[:, 1] - spans[:, 0] - sizes) < 3 + scene.reach))

    if agreeing(by_colour) < 0.6 * count:
        for at in np.flatnonzero(fill.widths > 6).tolist():
            place, start = fill.places[at], fill.starts[at]
            start = fill.edge(place, widths[at], start) if is_stacked[at] else start
            if fill.first - 1 < fill.ends[at] < fill.last + 1 and np.isfinite(start):
                by_edges[at] = start, fill.edge(place, widths[at], start + sizes[at])
    spans = by_edges if agreeing(by_edges) > max(agreeing(by_colour), 0.6 * count) else by_colour
    if not np.nansum(np.abs(np.diff(spans, axis=1)) > 1):
        spans[:] = np.nan  # the target has none of them
    for at in np.flatnonzero(np.isfinite(spans[:, 1])).tolist():
        width = max(1, ratio) * fill.widths[at] + 2 * abs(shift)
        ends = [*spans[at], fill.starts[at], fill.ends[at]]
        scene.explain(fill.box(fill.places[at], width, ends), 2 * scene.reach + 2)
    points = fill.points.copy()
    points[:, fill.way] = spans[:, 1]
    outline = scene.elements[series.element].stroke_width
    return Sighting(series, fill.way, points, spans[:, 0], outline / 2), _width(
        scene, series, fill, ratio
    )


def _width(scene: ChartScene, series: Series, fill: _Fill, ratio: float) -> Mismatch | None:
    members = [each for each in series.members if each is not None]
    outline = scene.elements[series.element].stroke_width
    if 1 / WIDER < ratio < WIDER or abs(ratio - 1) * np.median(fill.widths) < 4 + 2 * outline:
        return None
    facts = Facts(Issue.BAR_WIDTH, how="narrow" if ratio > 1 else "wide", ratio=ratio)
    return Mismatch(facts, Box.around(map(scene.box, members)), SLIGHT, members[0], members)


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
            found = fill.checked(
                table, (places[at], places[at], 2), np.array([starts[at], ends[at]]), is_stacked
            )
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
