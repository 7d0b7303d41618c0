"""Finds a page's panels and legends, what each label is for, and what is drawn in each panel."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolchains.boxes import Box, centre, encloses, gap, holds, union
from toolchains.chart import (
    TextRole,
)
from toolchains.grouping import grouped
from toolchains.reading import (
    captions,
    categories,
    heatmaps,
    legends,
    measuring,
    numbers,
    pies,
    twins,
)
from toolchains.reading.frames import Frame, deal_out, find_frames, share_rulers
from toolchains.reading.furniture import Furniture, strips_at, take_furniture, take_grounds
from toolchains.reading.heatmaps import Gauge, Grid
from toolchains.reading.marks import Label, Marks
from toolchains.reading.pieces import Piece, Rules, is_grey, pieces_of
from toolchains.reading.rulers import Ruler
from toolchains.reading.scales import find_rulers
from toolchains.reading.series import find_series
from toolchains.reading.series.drawn import Drawn, Pool
from toolchains.reading.years import settle_years


@dataclass(eq=False)
class Plot:
    """A panel with axes, while it is read."""

    frame: Frame
    grid: Grid | None
    furniture: Furniture = field(default_factory=Furniture)
    series: list[Drawn] = field(default_factory=list)
    unread: list[Piece] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Sheet:
    def __init__(self, marks: Marks) -> None:
        self.marks, self._pieces = marks, pieces_of(marks.shapes)
        self._rules = Rules(self._pieces)
        self.labels = list(categories.split_crowded(marks.labels, self._rules))
        self.roles: dict[Label, tuple[TextRole, Frame | None]] = {}
        self.titles: dict[Ruler, list[Label]] = {}
        self.keys: list[legends.Key] = []
        self.rulers: list[Ruler] = []
        self._gauges: list[Gauge] = []
        self.background = self._take_background()
        self.pies = pies.find_pies(self._pieces)
        self._take(each.piece for pie in self.pies for each in pie)
        self.plots = self._find_plots([union(each.piece.box for each in pie) for pie in self.pies])

    @property
    def free(self) -> list[Label]:
        return [each for each in self.labels if each not in self.roles]

    @property
    def astray(self) -> list[Piece]:
        """Shapes in no panel that have a series' colour, and are too many for a legend's key."""
        colours = {each.style.colour for plot in self.plots for each in plot.series}
        alike = (p for p in self._pieces if p.ink in colours and not is_grey(p.ink))
        return [p for each in grouped(alike, lambda p: p.ink) if len(each) > 2 for p in each]

    def _take(self, pieces: Iterable[Piece]) -> None:
        taken = set(pieces)
        self._pieces = [each for each in self._pieces if each not in taken]

    def cast(self, labels: Iterable[Label], role: TextRole, frame: Frame | None = None) -> None:
        self.roles.update(dict.fromkeys(labels, (role, frame)))

    def _take_background(self) -> str | None:
        page = (0, 0, *self.marks.size)
        grounds = [p for p in self._pieces if p.is_rectangle and encloses(p.box, page, 1.5)]
        self._take(grounds)
        return next((each.paint.fill for each in reversed(grounds) if each.paint.fill), None)

    def _find_plots(self, pies: list[Box]) -> list[Plot]:
        grids = heatmaps.find_tilings(self._pieces)
        outside = [e for e in self.labels if not any(holds(g.box, e.middle) for g in grids)]
        page = (0, 0, *self.marks.size)
        rulers = [  # a crop may cut through those of the next panel
            each
            for each in find_rulers(outside, self._rules)
            if each.is_marked or all(encloses(page, label.box, 1) for label in each.labels)
        ]
        self._gauges = heatmaps.find_gauges(rulers, self._pieces, self.marks)
        for gauge in self._gauges:
            rulers.remove(gauge.ruler)
            self.cast(gauge.ruler.labels, "tick label")
            self._take(p for p in self._pieces if encloses(gauge.box, p.box, gauge.ruler.size))
        grids = [
            each
            for each in grids + heatmaps.find_mosaics(self.marks, self._gauges)
            if any(heatmaps.rows_of(each, self.gauge_for(each.box), self.marks))
        ]
        rulers = [r for r in rulers if not any(holds(g.box, r.labels[0].middle) for g in grids)]
        self._take(piece for each in grids for piece in each.pieces)
        self.rulers, self._rules = rulers, Rules(self._pieces)
        frames = find_frames(rulers, self._pieces, self._rules, [each.box for each in grids])
        frames = [each for each in frames if not any(holds(box, centre(each.box)) for box in pies)]
        for frame in frames:
            for ruler in frame.rulers:
                self.cast(ruler.labels, "tick label", frame)
        self._complete_axes(frames)
        for frame in frames:
            frame.reach_ticks()
        deal_out(self._pieces, frames)
        plots = [
            Plot(f, next((g for g in grids if encloses(f.box, g.box, 1)), None)) for f in frames
        ]
        named = {entry.style.colour for key in self.keys for entry in key.entries}
        for plot in plots:
            plot.furniture = take_furniture(plot.frame, named)
            plot.furniture.grounds = strips_at(plot.frame, self._pieces)
            plot.furniture.grounds += take_grounds(plot.frame, self.free)
            if plot.grid:
                plot.unread = [p for p in plot.frame.pieces if p.paint.fill and p.is_rectangle]
            else:
                plot.series, plot.unread = find_series(
                    Pool(plot.frame, plot.furniture, named, page)
                )
        plots = [each for each in plots if _is_chart(each)]
        self._take(p for each in plots for p in (*each.frame.pieces, *each.furniture.pieces))
        self._settle_scales(plots)
        return plots

    def _take_keys(self, frames: list[Frame]) -> None:
        marks = {mark.piece for frame in frames for each in frame.rulers for mark in each.marks}
        self.keys = legends.find_keys(
            self.free, [p for p in self._pieces if p not in marks], frames
        )
        for key in self.keys:
            self.cast((line for each in key.entries for line in each.lines), "legend entry")
            self.cast([key.title] if key.title else [], "legend title")
            self._take(key.pieces)

    def _complete_axes(self, frames: list[Frame]) -> None:
        """With offsets, categories, and the rulers that panels share."""
        for frame in frames:
            for ruler in list(frame.rulers):
                if offset := captions.take_offset(ruler, frame, self.free):
                    self.cast([offset], "offset", frame)
                strangers = categories.strangers_in(ruler, frame, self.free)
                if strangers:
                    ruler.doubt = "has a label that does not fit its scale"
                if len(strangers) > 1 or any(numbers.number_in(each.text) for each in strangers):
                    frame.rulers.remove(ruler)
                    self.roles = {k: v for k, v in self.roles.items() if k not in ruler.labels}
            twins.drop_mirrors(frame)
            angles = {round(each.labels[0].lead.angle) for each in frame.rulers}
            if frame.ruler(0) and frame.ruler(1) and angles in ({90}, {-90}):
                frame.rulers[0].doubt = "lies on its side, so x and y may have changed places"
        self._take_categories(frames, anywhere=False)
        self._take_keys(frames)
        self._take_categories(frames, anywhere=True)

    def _take_categories(self, frames: list[Frame], anywhere: bool) -> None:
        for frame, d in itertools.product(frames, (0, 1)):
            if frame.ruler(d):
                continue
            others = [each.box for each in frames if not encloses(each.box, frame.box)]
            free = [e for e in self.free if not any(holds(box, e.middle) for box in others)]
            if ruler := categories.find_categories(frame, d, free, self._rules, anywhere):
                # Labels that fit a scale keep it, wherever they were found.
                ruler = next(
                    (r for r in self.rulers if set(r.labels) == set(ruler.labels) and r.is_marked),
                    ruler,
                )
                frame.rulers.append(ruler)
                self.cast(ruler.labels, "tick label", frame)
        share_rulers(frames)

    def _settle_scales(self, plots: list[Plot]) -> None:
        """What is plotted shows what some labels mean."""
        for ruler in dict.fromkeys(each for plot in plots for each in plot.frame.rulers):
            users = [each for each in plots if ruler in each.frame.rulers]
            series = [each for plot in users for each in plot.series]
            along = [each for each in series if each.d == ruler.d]
            places = [[point[ruler.d] for point in each.points] for each in along]
            other = None
            if ruler.scale == "category":
                joined = [at for at, s in zip(places, along, strict=True) if s.kind != "scatter"]
                if other := categories.with_unnamed(ruler, joined):
                    users[0].notes.append("Some categories have no label, and are numbered.")
            elif measuring.holds_categories(ruler, series) or (users[0].grid and ruler.doubt):
                other = ruler.as_categories()
            else:
                settle_years(ruler, list(itertools.chain(*places)))
            for plot in users:
                plot.frame.replace(ruler, other or ruler)

    def gauge_for(self, box: Box) -> Gauge | None:
        return min(self._gauges, key=lambda each: gap(each.box, box), default=None)


def _is_chart(plot: Plot) -> bool:
    """A frame with no labels of its own may be any box that happens to be in line."""
    own = [each for each in plot.frame.rulers if each not in plot.frame.borrowed]
    is_measured = any(each.scale != "category" and each.is_marked for each in own)
    return bool(plot.grid or plot.series or (is_measured and (plot.unread or len(own) > 1)))
