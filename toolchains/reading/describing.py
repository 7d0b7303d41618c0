"""From a page's marks to the description of its charts."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolchains import chart
from toolchains.boxes import Box, area, centre, encloses, extent, gap, holds, union
from toolchains.chart import (
    Axis,
    Chart,
    ColourBar,
    Extra,
    Legend,
    LegendEntry,
    Panel,
    Series,
    Text,
    TextRole,
    Tick,
)
from toolchains.reading import (
    captions,
    categories,
    heatmaps,
    legends,
    measuring,
    naming,
    numbers,
    pies,
    twins,
)
from toolchains.reading.frames import Frame, deal_out, find_frames, share_rulers
from toolchains.reading.furniture import SIDES, Furniture, take_furniture, tick_length
from toolchains.reading.heatmaps import Gauge, Grid
from toolchains.reading.marks import Label, Marks, hex_of
from toolchains.reading.pieces import Piece, Rules, pieces_of, span
from toolchains.reading.rulers import Ruler, categories_at
from toolchains.reading.scales import find_rulers
from toolchains.reading.series import find_series
from toolchains.reading.series.drawn import Drawn
from toolchains.reading.symbols import style_of
from toolchains.reading.years import settle_years
from toolchains.text import counted, quoted, shorten

_MM_IN_A_POINT = 25.4 / 72
_CELL_BLUR = 0.8  # a picture's edges are moved to whole pixels
_NAMES = ("horizontal", "upright")


@dataclass(eq=False)
class _Plot:
    """A panel with axes, while it is read."""

    frame: Frame
    grid: Grid | None
    furniture: Furniture = field(default_factory=Furniture)
    series: list[Drawn] = field(default_factory=list)
    unread: list[Piece] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def describe(marks: Marks) -> Chart:
    return _Page(marks).described()


class _Page:
    def __init__(self, marks: Marks) -> None:
        self._marks, self._pieces = marks, pieces_of(marks.shapes)
        self._rules = Rules(self._pieces)
        self._labels = list(categories.split_crowded(marks.labels, self._rules))
        self._roles: dict[Label, tuple[TextRole, Frame | None]] = {}
        self._titles: dict[Ruler, list[Label]] = {}
        self._keys: list[legends.Key] = []
        self._gauges: list[Gauge] = []
        self._frames: list[Frame] = []
        self._rulers: list[Ruler] = []

    @property
    def _free(self) -> list[Label]:
        return [each for each in self._labels if each not in self._roles]

    def described(self) -> Chart:
        background = self._take_background()
        slices = pies.find_pies(self._pieces)
        self._take(each.piece for pie in slices for each in pie)
        plots = self._find_plots([union(each.piece.box for each in pie) for pie in slices])
        panels = [self._panel(each) for each in plots] + [self._pie(each) for each in slices]
        notes = [
            f"Panel {number}: {note}" if len(panels) > 1 else note
            for number, plot in enumerate(plots, 1)
            for note in dict.fromkeys(plot.notes)
        ]
        notes += self._general_notes(panels) if not notes or slices else []
        notes += (
            f"No panel has the axis from {quoted(each.texts[0])} to {quoted(each.texts[-1])}."
            for each in self._rulers
            if each.facing and len(each.places) > 2 and each.labels[0] not in self._roles
        )
        width, height = self._marks.size
        return Chart(
            size=(width, height),
            millimetres=(round(width * _MM_IN_A_POINT, 2), round(height * _MM_IN_A_POINT, 2)),
            background=background,
            panels=tuple(panels[: chart.MOST_PANELS]),
            texts=tuple(self._text(each) for each in self._labels[: chart.MOST_TEXTS]),
            legends=tuple(_legend(each, panels) for each in self._keys[: chart.MOST_PANELS]),
            notes=tuple(notes[: chart.MOST_SERIES]),
        )

    def _take(self, pieces: Iterable[Piece]) -> None:
        taken = set(pieces)
        self._pieces = [each for each in self._pieces if each not in taken]

    def _cast(self, labels: Iterable[Label], role: TextRole, frame: Frame | None = None) -> None:
        self._roles.update(dict.fromkeys(labels, (role, frame)))

    def _take_background(self) -> str | None:
        page = (0, 0, *self._marks.size)
        grounds = [p for p in self._pieces if p.is_rectangle and encloses(p.box, page, 1.5)]
        self._take(grounds)
        return next((each.paint.fill for each in reversed(grounds) if each.paint.fill), None)

    def _find_plots(self, pies: list[Box]) -> list[_Plot]:
        grids = heatmaps.find_tilings(self._pieces)
        outside = [e for e in self._labels if not any(holds(g.box, e.middle) for g in grids)]
        page = (0, 0, *self._marks.size)
        rulers = [  # a crop may cut through those of the next panel
            each
            for each in find_rulers(outside, self._rules)
            if each.is_marked or all(encloses(page, label.box, 1) for label in each.labels)
        ]
        self._gauges = heatmaps.find_gauges(rulers, self._pieces, self._marks)
        for gauge in self._gauges:
            rulers.remove(gauge.ruler)
            self._cast(gauge.ruler.labels, "tick label")
            self._take(p for p in self._pieces if encloses(gauge.box, p.box, gauge.ruler.size))
        grids = [
            each
            for each in grids + heatmaps.find_mosaics(self._marks, self._gauges)
            if any(heatmaps.rows_of(each, self._gauge_for(each.box), self._labels))
        ]
        rulers = [r for r in rulers if not any(holds(g.box, r.labels[0].middle) for g in grids)]
        self._take(piece for each in grids for piece in each.pieces)
        self._rulers, self._rules = rulers, Rules(self._pieces)
        frames = find_frames(rulers, self._pieces, self._rules, [each.box for each in grids])
        frames = [each for each in frames if not any(holds(box, centre(each.box)) for box in pies)]
        for frame in frames:
            self._cast(
                (label for each in frame.rulers for label in each.labels), "tick label", frame
            )
        self._complete_axes(frames)
        deal_out(self._pieces, frames)
        plots = [
            _Plot(f, next((g for g in grids if encloses(f.box, g.box, 1)), None)) for f in frames
        ]
        named = {entry.style.colour for key in self._keys for entry in key.entries}
        for plot in plots:
            plot.furniture = take_furniture(plot.frame)
            if plot.grid:
                plot.unread = [
                    each for each in plot.frame.pieces if each.paint.fill and each.is_rectangle
                ]
            else:
                plot.series, plot.unread = find_series(plot.frame, named)
        plots = [each for each in plots if _is_chart(each)]
        self._settle_scales(plots)
        self._frames = [each.frame for each in plots]
        return plots

    def _take_keys(self, frames: list[Frame]) -> None:
        marks = {mark.piece for frame in frames for each in frame.rulers for mark in each.marks}
        self._keys = legends.find_keys(
            self._free, [p for p in self._pieces if p not in marks], frames
        )
        for key in self._keys:
            self._cast((each.label for each in key.entries), "legend entry")
            self._cast([key.title] if key.title else [], "legend title")
            self._take(key.pieces)

    def _complete_axes(self, frames: list[Frame]) -> None:
        """With offsets, categories, and the rulers that panels share."""
        for frame in frames:
            for ruler in list(frame.rulers):
                if offset := captions.take_offset(ruler, frame, self._free):
                    self._cast([offset], "offset", frame)
                strangers = categories.strangers_in(ruler, frame, self._free)
                if strangers:
                    ruler.doubt = "has a label that does not fit its scale"
                if len(strangers) > 1 or any(numbers.number_in(each.text) for each in strangers):
                    frame.rulers.remove(ruler)
                    self._roles = {k: v for k, v in self._roles.items() if k not in ruler.labels}
            twins.drop_mirrors(frame)
        self._take_categories(frames, anywhere=False)
        self._take_keys(frames)
        self._take_categories(frames, anywhere=True)

    def _take_categories(self, frames: list[Frame], anywhere: bool) -> None:
        for frame, d in itertools.product(frames, (0, 1)):
            if frame.ruler(d):
                continue
            others = [each.box for each in frames if not encloses(each.box, frame.box)]
            free = [e for e in self._free if not any(holds(box, e.middle) for box in others)]
            if ruler := categories.find_categories(frame, d, free, self._rules, anywhere):
                # Labels that fit a scale keep it, wherever they were found.
                ruler = next(
                    (r for r in self._rulers if set(r.labels) == set(ruler.labels) and r.is_marked),
                    ruler,
                )
                frame.rulers.append(ruler)
                self._cast(ruler.labels, "tick label", frame)
        share_rulers(frames)

    def _settle_scales(self, plots: list[_Plot]) -> None:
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

    def _gauge_for(self, box: Box) -> Gauge | None:
        return min(self._gauges, key=lambda each: gap(each.box, box), default=None)

    def _panel(self, plot: _Plot) -> Panel:
        frame, furniture = plot.frame, plot.furniture
        if not frame.is_drawn:
            points = [(*point, *point) for each in plot.series for point in each.points]
            frame.box = union([frame.box, *points])
        others = [each.box for each in self._frames if each is not frame]
        for ruler in (each for each in frame.rulers if each not in frame.borrowed):
            self._titles[ruler] = captions.label_of(ruler, frame, self._free, others)
            self._cast(self._titles[ruler], "axis label", frame)
        tops = [
            each.box[1]
            for r in frame.along(0)
            for each in r.labels + self._titles.get(r, [])
            if r not in frame.borrowed
        ]
        title = captions.title_of(frame.box, min([frame.box[1], *tops]), self._free)
        self._cast(title, "title", frame)
        series = self._cells(plot, plot.grid) if plot.grid else self._series(plot)
        self._note_doubts(plot)
        if len(series) > chart.MOST_SERIES:
            plot.notes.append(f"Only its first {chart.MOST_SERIES} series were kept.")
        gauge = self._gauge_for(frame.box) if plot.grid or any(s.colours for s in series) else None
        outlines = [(p.path.outline.tolist(), p.paint) for p in furniture.references + plot.unread]
        extras = [
            Extra(points=at, style=style_of(paint))
            for at, paint in outlines
            if len(at) <= chart.MOST_EXTRAS
        ]
        spine = next(iter(furniture.spines.values()), None)
        return Panel(
            box=frame.box,
            title=shorten(captions.words_of(title)),
            axes=tuple(self._axis(each, plot) for d in (0, 1) for each in frame.along(d)),
            series=tuple(series[: chart.MOST_SERIES]),
            background=furniture.ground.fill if furniture.ground else None,
            spines=tuple(furniture.spines),
            frame=style_of(spine.piece.paint).model_copy(update={"fill": None}) if spine else None,
            colour_bar=self._colour_bar(gauge) if gauge else None,
            extras=tuple(extras[: chart.MOST_EXTRAS]),
            unread=len(plot.unread),
        )

    def _series(self, plot: _Plot) -> list[Series]:
        frame = plot.frame
        if missing := [_NAMES[d] for d in (0, 1) if not frame.ruler(d)]:
            plot.notes.append(f"The {missing[0]} axis has no labels that could be read.")
            if not _number_places(plot):
                return []
        measuring.align_to_zero(plot.series, frame)
        plot.notes += naming.name_series(plot.series, frame, self._keys, self._free)
        found = []
        sides = twins.on_twin(plot.series, frame, self._titles, plot.furniture)
        guesses = twins.guesses(plot.series, frame, sides)
        for drawn, side, is_twin in zip(plot.series, sides, guesses, strict=True):
            doubt = measuring.doubt_about(drawn, frame) or (_WHICH_AXIS if side is None else "")
            doubt = doubt or (_MOSTLY_UNREAD if _is_mostly_unread(plot) else "")
            if not measuring.has_scale(drawn, frame):
                plot.notes.append(f"The {_NAMES[1 - drawn.d]} axis has labels that fit no scale.")
            elif len(drawn.points) > chart.MOST_VALUES:
                plot.notes.append(f"A series of over {chart.MOST_VALUES:,} values was left out.")
            else:
                plot.notes += filter(None, (doubt, drawn.note))
                found.append(measuring.measured(drawn, frame, is_twin, not doubt))
        return found

    def _cells(self, plot: _Plot, grid: Grid) -> list[Series]:
        x, y = plot.frame.ruler(0), plot.frame.ruler(1)
        found: list[Series] = []
        for row in heatmaps.rows_of(grid, self._gauge_for(grid.box), self._labels):
            points, colours, values, written = zip(*row, strict=True)
            across, down = ([each[d] for each in points] for d in (0, 1))
            name = measuring.Measure(y, _CELL_BLUR).data(down[:1])[0] if y else len(found)
            found.append(
                Series(
                    name=name if isinstance(name, str) else f"{name:g}",
                    kind="heatmap",
                    x=tuple(
                        measuring.Measure(x, _CELL_BLUR).data(across) if x else range(len(row))
                    ),
                    y=values if all(written) else tuple(float(f"{each:.4g}") for each in values),
                    exact=all(written),
                    points=points,
                    colours=tuple(map(hex_of, colours)),
                )
            )
        if not all(each.exact for each in found):
            plot.notes.append("The heat map's values are estimated from its colours.")
        return found

    def _note_doubts(self, plot: _Plot) -> None:
        frame = plot.frame
        plot.notes += [f"The {_NAMES[r.d]} axis {r.doubt}." for r in frame.rulers if r.doubt]
        if plot.unread:
            plot.notes.append(f"{counted(len(plot.unread), 'shape')} could not be read as data.")
        for picture in self._marks.pictures:
            is_read = plot.grid and plot.grid.picture is picture
            if holds(frame.box, centre(picture.box)) and not is_read:
                plot.notes.append("A part is a bitmap, which holds no exact values.")

    def _axis(self, ruler: Ruler, plot: _Plot) -> Axis:
        frame, d = plot.frame, ruler.d
        ends = span(frame.box, d)[:: -1 if d else 1]
        is_borrowed = ruler in frame.borrowed or not ruler.labels
        lines = plot.furniture.grid_lines.get(d, []) if ruler is frame.ruler(d) else []
        grid = [each for each in lines if measuring.is_on_ticks(ruler, [each.at])]
        minor = {round(each.at, 2) for each in plot.furniture.ticks.get(d, ())}
        marks, middle = plot.furniture.ticks.get(d, []), centre(frame.box)[1 - d]
        is_twinned = len(frame.along(d)) > 1
        return Axis(
            side=SIDES[d][(not d) if is_borrowed else frame.is_at_end(ruler)],
            scale=ruler.scale,
            ends=(ends[0], ends[1]),
            limits=(ruler.value_at(ends[0]), ruler.value_at(ends[1])),
            ticks=_ticks(ruler),
            minor_ticks=tuple(sorted(m for m in minor if not measuring.is_on_ticks(ruler, [m]))),
            label=shorten(captions.words_of([] if is_borrowed else self._titles[ruler])),
            labelled=not is_borrowed,
            tick_length=0 if is_borrowed else round(tick_length(frame, ruler), 2),
            tick_stroke=style_of(marks[0].piece.paint) if marks else None,
            mirrored=len({each.low < middle for each in marks}) > 1 and not is_twinned,
            grid=style_of(grid[0].piece.paint) if grid else None,
            minor_grid=tuple(each.at for each in lines if each not in grid),
            exact=not ruler.doubt,
        )

    def _colour_bar(self, gauge: Gauge) -> ColourBar:
        ruler, frame = gauge.ruler, Frame(gauge.box)
        if ruler not in self._titles:
            self._titles[ruler] = captions.label_of(ruler, frame, self._free, [])
            self._titles[ruler] = self._titles[ruler] or captions.title_of(
                gauge.box, gauge.box[1], self._free
            )
            self._cast(self._titles[ruler], "axis label")
        colours = gauge.colours[:: -1 if ruler.d else 1]
        steps = [round(n * (len(colours) - 1) / 32) for n in range(33)]
        axis = self._axis(ruler, _Plot(frame, None))
        return ColourBar(box=gauge.box, axis=axis, colours=tuple(map(hex_of, colours[steps])))

    def _pie(self, slices: list[pies.Slice]) -> Panel:
        panel, names = pies.as_panel(slices, self._keys, self._free)
        self._cast(names, "tick label")
        top = min([panel.box[1], *(each.box[1] for each in names)])
        title = captions.title_of(panel.box, top, self._free)
        self._cast(title, "title")
        return panel.model_copy(update={"title": shorten(captions.words_of(title))})

    def _general_notes(self, panels: list[Panel]) -> list[str]:
        if any(each.kind == "pie" and not each.exact for p in panels for each in p.series):
            return ["A pie's slices do not close, so their shares are estimated."]
        if panels:
            return (
                []
                if any(each.series for each in panels)
                else ["Its axes hold nothing that could be read."]
            )
        page = math.prod(self._marks.size)
        if any(area(each.box) > 0.3 * page for each in self._marks.pictures):
            return ["It holds a bitmap, which has no exact values."]
        return ["No chart was found: there is no pie, and no axis with numbers or dates."]

    def _text(self, label: Label) -> Text:
        frames = self._frames
        (role, frame), lead = self._roles.get(label, ("", None)), label.lead
        frame = frame or next((each for each in frames if holds(each.box, label.middle)), None)
        return Text(
            text=shorten(label.text),
            box=label.box,
            origin=lead.point_at(lead.offset_of(label.letters[0].origin)[0], 0),
            role=role,
            panel=frames.index(frame) if frame in frames else None,
            font=lead.font.family,
            size=round(label.size, 2),
            bold=lead.font.bold,
            italic=lead.font.italic,
            colour=lead.colour,
            angle=lead.angle + 0.0,
            exact=all(each.exact for each in label.letters),
        )


_WHICH_AXIS = "It has two axes, and nothing shows which one a series is on. That is a guess."
_MOSTLY_UNREAD = "It may be a kind of chart that is not read, such as violins or contours."


def _is_mostly_unread(plot: _Plot) -> bool:
    """Shadings from edge to edge do not count."""
    shadings = sum(
        each.is_rectangle and any(each.extent[d] > extent(plot.frame.box)[d] - 1 for d in (0, 1))
        for each in plot.unread
    )
    return len(plot.unread) - shadings > 2 * len(plot.series)


def _is_chart(plot: _Plot) -> bool:
    """A frame with no labels of its own may be any box that happens to be in line."""
    own = [each for each in plot.frame.rulers if each not in plot.frame.borrowed]
    is_measured = any(each.scale != "category" and each.is_marked for each in own)
    return bool(plot.grid or plot.series or (is_measured and (plot.unread or len(own) > 1)))


def _number_places(plot: _Plot) -> bool:
    """Bars and boxes that nothing names are counted from 1."""
    d = plot.series[0].d if plot.series else 0
    if not plot.frame.ruler(1 - d) or not any(each.kind in ("bar", "box") for each in plot.series):
        return False
    places = sorted(
        {round(p[d], 1) for each in plot.series if each.kind in ("bar", "box") for p in each.points}
    )
    names = [str(n) for n in range(1, len(places) + 1)]
    plot.frame.rulers.append(categories_at(d, [], names, places, []))
    return True


def _ticks(ruler: Ruler) -> tuple[Tick, ...]:
    ticks = zip(ruler.places, ruler.values, ruler.texts, strict=True)
    found = [Tick(place=at, value=value, label=shorten(text)) for at, value, text in ticks]
    return tuple(sorted(found, key=lambda each: each.value)[: chart.MOST_TEXTS])


def _legend(key: legends.Key, panels: list[Panel]) -> Legend:
    entries = [
        LegendEntry(label=shorten(e.label.text), style=e.style, box=e.key) for e in key.entries
    ]
    return Legend(
        box=key.box,
        title=shorten(key.title.text) if key.title else "",
        entries=tuple(entries[: chart.MOST_SERIES]),
        framed=any(each.paint.stroke for each in key.frame),
        frame=style_of(key.frame[-1].paint) if key.frame else None,
        panel=next((n for n, each in enumerate(panels) if holds(each.box, centre(key.box))), None),
    )
