"""From what was found on a page to the description of its charts."""

import math
from collections.abc import Iterable, Sequence

from toolchains import chart
from toolchains.boxes import area, centre, holds, union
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
    Tick,
)
from toolchains.chart_table import written
from toolchains.reading import (
    captions,
    heatmaps,
    legends,
    measuring,
    naming,
    pies,
    twins,
)
from toolchains.reading.frames import Frame
from toolchains.reading.furniture import SIDES, tick_length
from toolchains.reading.heatmaps import Gauge, Grid
from toolchains.reading.marks import Label, Marks, hex_of
from toolchains.reading.pieces import Piece, is_grey, span
from toolchains.reading.plots import Plot, Sheet
from toolchains.reading.rulers import Ruler, categories_at
from toolchains.reading.symbols import style_of
from toolchains.text import counted, quoted, shorten

_MM_IN_A_POINT = 25.4 / 72
_CELL_BLUR = 0.8  # a picture's edges are moved to whole pixels
_NAMES = ("horizontal", "upright")
_WHICH_AXIS = "It has two axes, and nothing shows which one a series is on. That is a guess."


def describe(marks: Marks) -> Chart:
    sheet = Sheet(marks)
    panels = [_panel(sheet, each) for each in sheet.plots]
    panels += [_pie(sheet, each) for each in sheet.pies]
    notes = [
        f"Panel {number}: {note}" if len(panels) > 1 else note
        for number, plot in enumerate(sheet.plots, 1)
        for note in dict.fromkeys(plot.notes)
    ]
    notes += _general_notes(sheet, panels) if not notes or sheet.pies else []
    notes += (
        f"No panel has the axis from {quoted(each.texts[0])} to {quoted(each.texts[-1])}."
        for each in sheet.rulers
        if each.facing and len(each.places) > 2 and each.labels[0] not in sheet.roles
    )
    if astray := sheet.astray:
        notes.append(
            f"{len(astray)} shapes in the colours of its series lie in no panel, and were not read."
        )
    width, height = marks.size
    return Chart(
        size=(width, height),
        millimetres=(round(width * _MM_IN_A_POINT, 2), round(height * _MM_IN_A_POINT, 2)),
        background=sheet.background,
        panels=tuple(panels[: chart.MOST_PANELS]),
        texts=tuple(_text(sheet, each) for each in sheet.labels[: chart.MOST_TEXTS]),
        legends=tuple(_legend(each, panels) for each in sheet.keys[: chart.MOST_PANELS]),
        notes=tuple(notes[: chart.MOST_SERIES]),
    )


def _panel(sheet: Sheet, plot: Plot) -> Panel:
    frame, furniture = plot.frame, plot.furniture
    if not frame.is_drawn:
        points = [(*point, *point) for each in plot.series for point in each.points]
        frame.box = union([frame.box, *points])
    others = [each.frame.box for each in sheet.plots if each is not plot]
    for ruler in (each for each in frame.rulers if each not in frame.borrowed):
        sheet.titles[ruler] = captions.label_of(ruler, frame, sheet.free, others)
        sheet.cast(sheet.titles[ruler], "axis label", frame)
    tops = [
        each.box[1]
        for r in frame.along(0)
        for each in r.labels + sheet.titles.get(r, [])
        if r not in frame.borrowed
    ]
    title = captions.title_of(frame.box, min([frame.box[1], *tops]), sheet.free)
    sheet.cast(title, "title", frame)
    series = _cells(sheet, plot, plot.grid) if plot.grid else _series(sheet, plot)
    _note_doubts(sheet, plot)
    if len(series) > chart.MOST_SERIES:
        plot.notes.append(f"Only its first {chart.MOST_SERIES} series were kept.")
    gauge = sheet.gauge_for(frame.box) if plot.grid or any(s.colours for s in series) else None
    extras = [
        Extra(points=points, style=style_of(each.paint))
        for each in furniture.grounds + furniture.references + plot.unread
        for points in [each.corners if each.is_rectangle else each.path.outline.tolist()]
        if len(points) <= chart.MOST_EXTRAS
    ]
    spine = next(iter(furniture.spines.values()), None)
    return Panel(
        box=frame.box,
        title=shorten(captions.words_of(title)),
        axes=tuple(_axis(sheet, each, plot) for d in (0, 1) for each in frame.along(d)),
        series=tuple(series[: chart.MOST_SERIES]),
        background=furniture.ground.fill if furniture.ground else None,
        spines=tuple(furniture.spines),
        frame=style_of(spine.piece.paint).model_copy(update={"fill": None}) if spine else None,
        colour_bar=_colour_bar(sheet, gauge) if gauge else None,
        extras=tuple(extras[: chart.MOST_EXTRAS]),
        unread=len(plot.unread),
    )


def _series(sheet: Sheet, plot: Plot) -> list[Series]:
    frame = plot.frame
    if missing := [_NAMES[d] for d in (0, 1) if not frame.ruler(d)]:
        plot.notes.append(f"The {missing[0]} axis has no labels that could be read.")
        if not _number_places(plot):
            return []
    measuring.align_to_zero(plot.series, frame)
    plot.notes += naming.name_series(plot.series, frame, sheet.keys, sheet.free, plot.unread)
    found = []
    sides = twins.on_twin(plot.series, frame, sheet.titles, plot.furniture)
    guesses = twins.guesses(plot.series, frame, sides)
    for drawn, side, is_twin in zip(plot.series, sides, guesses, strict=True):
        doubt = drawn.doubt or measuring.doubt_about(drawn, frame) or _WHICH_AXIS * (side is None)
        if not measuring.has_scale(drawn, frame):
            plot.notes.append(f"The {_NAMES[1 - drawn.d]} axis has labels that fit no scale.")
        elif len(drawn.points) > chart.MOST_VALUES:
            plot.notes.append(f"A series of over {chart.MOST_VALUES:,} values was left out.")
        else:
            plot.notes += filter(None, [doubt])
            found.append(measuring.measured(drawn, frame, is_twin, not doubt))
    return found


def _cells(sheet: Sheet, plot: Plot, grid: Grid) -> list[Series]:
    def data(d: int, places: Sequence[float], otherwise: Iterable[int]) -> list[chart.Datum]:
        ruler = plot.frame.ruler(d)
        return measuring.Measure(ruler, _CELL_BLUR).data(list(places)) if ruler else [*otherwise]

    found: list[Series] = []
    border = (
        style_of(grid.pieces[0].paint).model_copy(update={"fill": None}) if grid.pieces else None
    )
    for row in heatmaps.rows_of(grid, sheet.gauge_for(grid.box), sheet.marks):
        points, colours, values, is_given = zip(*row, strict=True)
        across, down = zip(*points, strict=True)
        found.append(
            Series(
                name=written(data(1, down[:1], [len(found)])[0]),
                kind="heatmap",
                x=tuple(data(0, across, range(len(row)))),
                y=values if all(is_given) else tuple(float(f"{each:.4g}") for each in values),
                exact=all(is_given),
                style=border or chart.Style(),
                points=points,
                colours=tuple(map(hex_of, colours)),
            )
        )
    if not all(each.exact for each in found):
        plot.notes.append("The heat map's values are estimated from its colours.")
    return found


def _note_doubts(sheet: Sheet, plot: Plot) -> None:
    frame = plot.frame
    plot.notes += [f"The {_NAMES[r.d]} axis {r.doubt}." for r in frame.rulers if r.doubt]
    if values := list(filter(None, (_value_of(each, plot) for each in plot.furniture.references))):
        listed = shorten(", ".join(values), 100)
        plot.notes.append(f"Lines from edge to edge are not taken as data: {listed}.")
    if plot.unread:
        plot.notes.append(f"{counted(len(plot.unread), 'shape')} could not be read as data.")
    for picture in sheet.marks.pictures:
        is_read = plot.grid and plot.grid.picture is picture
        if holds(frame.box, centre(picture.box)) and not is_read:
            plot.notes.append("A part is a bitmap, which holds no exact values.")


def _value_of(line: Piece, plot: Plot) -> str:
    """Nothing for one at zero, between categories, or that only stresses a line of the grid."""
    d = int(line.extent[0] > line.extent[1])
    ruler, at = plot.frame.ruler(d), line.centre[d]
    if not ruler or ruler.scale == "category":
        return ""
    is_zero = ruler.scale == "linear" and abs(ruler.line.place_of(0) - at) < 1
    is_grid = (
        d in plot.furniture.grid_lines and is_grey(line.paint.stroke) and not line.paint.dashes
    )
    if is_zero or (is_grid and measuring.is_on_ticks(ruler, [at])):
        return ""
    return f"{'xy'[d]} = {written(measuring.Measure(ruler).data([at])[0])}"


def _axis(sheet: Sheet, ruler: Ruler, plot: Plot) -> Axis:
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
        label=shorten(captions.words_of([] if is_borrowed else sheet.titles[ruler])),
        labelled=not is_borrowed,
        tick_length=0 if is_borrowed else round(tick_length(frame, ruler), 2),
        tick_stroke=style_of(marks[0].piece.paint) if marks else None,
        mirrored=len({each.low < middle for each in marks}) > 1 and not is_twinned,
        grid=style_of(grid[0].piece.paint) if grid else None,
        minor_grid=tuple(each.at for each in lines if each not in grid),
        exact=not ruler.doubt,
    )


def _colour_bar(sheet: Sheet, gauge: Gauge) -> ColourBar:
    ruler, frame = gauge.ruler, Frame(gauge.box)
    if ruler not in sheet.titles:
        beside = captions.label_of(ruler, frame, sheet.free, [])
        sheet.titles[ruler] = beside or captions.title_of(gauge.box, gauge.box[1], sheet.free)
        sheet.cast(sheet.titles[ruler], "axis label")
    colours = gauge.colours[:: -1 if ruler.d else 1]
    steps = [round(n * (len(colours) - 1) / 32) for n in range(33)]
    axis = _axis(sheet, ruler, Plot(frame, None))
    return ColourBar(box=gauge.box, axis=axis, colours=tuple(map(hex_of, colours[steps])))


def _pie(sheet: Sheet, slices: list[pies.Slice]) -> Panel:
    panel, names = pies.as_panel(slices, sheet.keys, sheet.free)
    sheet.cast(names, "tick label")
    top = min([panel.box[1], *(each.box[1] for each in names)])
    title = captions.title_of(panel.box, top, sheet.free)
    sheet.cast(title, "title")
    return panel.model_copy(update={"title": shorten(captions.words_of(title))})


def _general_notes(sheet: Sheet, panels: list[Panel]) -> list[str]:
    if any(each.kind == "pie" and not each.exact for p in panels for each in p.series):
        return ["A pie's slices do not close, so their shares are estimated."]
    if panels:
        return ["Its axes hold nothing that could be read."] * all(not p.series for p in panels)
    page = math.prod(sheet.marks.size)
    if any(area(each.box) > 0.3 * page for each in sheet.marks.pictures):
        return ["It holds a bitmap, which has no exact values."]
    return ["No chart was found: there is no pie, and no axis with numbers or dates."]


def _text(sheet: Sheet, label: Label) -> Text:
    frames = [each.frame for each in sheet.plots]
    (role, frame), lead = sheet.roles.get(label, ("", None)), label.lead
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


def _number_places(plot: Plot) -> bool:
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
    entries = [LegendEntry(label=shorten(e.text), style=e.style, box=e.key) for e in key.entries]
    return Legend(
        box=key.box,
        title=shorten(key.title.text) if key.title else "",
        entries=tuple(entries[: chart.MOST_SERIES]),
        framed=any(each.paint.stroke for each in key.frame),
        frame=style_of(key.frame[-1].paint) if key.frame else None,
        panel=next((n for n, each in enumerate(panels) if holds(each.box, centre(key.box))), None),
    )
