"""The calls that draw pies, boxes and heat maps, each of which takes several series or none."""

import itertools
import statistics
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array

from toolchains.boxes import shared
from toolchains.chart import Chart, ColourBar, Series, Text
from toolchains.chart_table import Member, rounded
from toolchains.matplotlib.rebuilding import layout, styles
from toolchains.matplotlib.rebuilding.code import Code, Keywords, assign, block, call, digits, given
from toolchains.matplotlib.rebuilding.lettering import words
from toolchains.matplotlib.rebuilding.sources import Source
from toolchains.matplotlib.rebuilding.styles import Pen

_STATISTICS = {
    "low whisker": "whislo",
    "low quartile": "q1",
    "median": "med",
    "high quartile": "q3",
    "high whisker": "whishi",
}
_STOPS = 7
_SAME_COLOURS = 0.02


def draw(
    source: Source, chart: Chart, pen: Pen, in_legend: bool, unused: list[Text]
) -> Iterator[str]:
    def of_kind(kind: str) -> list[Member]:
        return [each for each in source.members if each.series.kind == kind]

    for member in of_kind("pie"):
        yield from _pie(source, member, in_legend)
    for _, parts in itertools.groupby(of_kind("box"), lambda each: each.series.name):
        yield from _boxes(source, list(parts), pen)
    if rows := of_kind("heatmap"):
        yield from _heat_map(source, rows)
    if (bar := source.panel.colour_bar) and not rows:
        ramp, scale = _colour_scale(bar, [])
        yield from (*ramp, call("image = ax.scatter", [], [], c=[], **scale))
    if bar:
        yield from _colour_bar(bar, chart, unused)


def _pie(source: Source, member: Member, in_legend: bool) -> Iterator[str]:
    series, style = member.series, member.series.style
    ring = {"width": round(1 - series.hole, 2) if series.hole else None}
    edge = {"edgecolor": style.stroke, "linewidth": styles.width_of(style)} if style.stroke else {}
    yield call(
        "ax.pie",
        Code(f"{source.column(member, 'y')}.dropna()"),
        labels=[words(str(each)) for each in series.x] if in_legend else None,
        labeldistance=Code("None") if in_legend else None,
        colors=list(series.colours) or None,
        startangle=round(series.start_angle) % 360 or None,
        counterclock=False if series.clockwise else None,
        wedgeprops=given(ring | edge) or None,
    )
    yield call("ax.set", xlim=(-1, 1), ylim=(-1, 1))


def _boxes(source: Source, parts: Sequence[Member], pen: Pen) -> Iterator[str]:
    columns = {
        _STATISTICS[each.series.part]: source.column(each, "y")
        for each in parts
        if each.series.part
    }
    if len(columns) < len(_STATISTICS):
        return
    series = next(each.series for each in parts if each.series.part == "median")
    axis, style = source.panel.axes_of(series)[0], parts[1].series.style
    places = [round(axis.value_at(p[series.horizontal]), 2) for p in series.points] if axis else []
    whisker, median = (pen.rule(each.whisker or style) for each in (parts[0].series, series))
    outline = {"edgecolor": style.stroke or "none", "linewidth": styles.width_of(style)}
    yield assign("boxes", {name: Code(f"{each}.dropna().values") for name, each in columns.items()})
    yield assign("whisker", given(whisker))
    yield call(
        "drawn = ax.bxp" if (colours := series.colours) else "ax.bxp",
        Code('pd.DataFrame(boxes).to_dict("records")'),
        places or None,
        widths=digits(statistics.median(series.widths)) if series.widths else None,
        orientation="horizontal" if series.horizontal else None,
        patch_artist=True,
        showfliers=False,
        showcaps=None if series.cap else False,
        manage_ticks=False,
        boxprops={"facecolor": style.fill or "none", **outline},
        whiskerprops=Code("whisker"),
        capprops=Code('whisker | {"linestyle": "-"}') if series.cap else None,
        medianprops=given(median),
    )
    if colours:
        yield assign("colours", colours)
        paint = "box.set_facecolor(colour)" if style.fill else "box.set_edgecolor(colour)"
        yield block('for box, colour in zip(drawn["boxes"], colours):', [paint])


def _heat_map(source: Source, rows: Sequence[Member]) -> Iterator[str]:
    bar, (along, across) = source.panel.colour_bar, source.panel.axes_of(rows[0].series)
    if not (along and across and all(each.series.points for each in rows)):
        return
    xs = [rounded(along.value_at(x), along) for each in rows for x, _ in each.series.points]
    ys = [rounded(across.value_at(each.series.points[0][1]), across) for each in rows]
    if source.table.is_long:
        name, x, y = source.table.headings[:3]
        yield call("cells = data.pivot_table", y, name, x, sort=False)
    elif len(rows) == len(source.members):
        yield "cells = data.iloc[:, 1:].T"
    else:
        yield assign("rows", [each.name for each in rows])
        yield "cells = data[rows].T"
    ramp, scale = _colour_scale(bar, [each.series for each in rows])
    extent = (*_edges(sorted(set(xs))), *_edges(ys)[::-1])
    yield from ramp
    if not (style := rows[0].series.style).stroke or not style.width:
        yield call("image = ax.imshow", Code("cells"), **scale, extent=extent, aspect="auto")
        return
    yield assign("across", sorted(set(xs)))
    yield assign("down", ys)
    border = {"edgecolor": style.stroke, "linewidth": styles.width_of(style)}
    yield call("image = ax.pcolormesh", Code("across, down, cells"), **scale, **border)


def _colour_scale(bar: ColourBar | None, rows: Sequence[Series]) -> tuple[list[str], Keywords]:
    """The statement that makes a colour map, if none of matplotlib's is alike, and its use."""
    values = [float(y) for each in rows for y in each.y]
    low, high = bar.axis.limits if bar else (min(values), max(values))
    stops = list(bar.colours) if bar else _by_value(rows)
    if len(stops) > 2 * _STOPS:  # a bar's very ends may be its outline
        stops[0], stops[-1] = stops[1], stops[-2]
    if low > high:
        low, high, stops = high, low, stops[::-1]
    picks = np.linspace(0, len(stops) - 1, min(_STOPS, len(stops))).round().astype(int)
    ramp = call("ramp = LinearSegmentedColormap.from_list", "ramp", [stops[at] for at in picks])
    name, norm = _named_map(stops), "log" if bar and bar.axis.scale == "log" else None
    scale = {"cmap": name or Code("ramp"), "norm": norm}
    return [] if name else [ramp], scale | {"vmin": digits(low, 4), "vmax": digits(high, 4)}


def _colour_bar(bar: ColourBar, chart: Chart, unused: list[Text]) -> Iterator[str]:
    ticks, (left, top, right, bottom) = bar.axis.ticks, bar.box
    reach = 3 * max((each.size for each in unused), default=0)
    near = (left - reach, top - reach, right + reach, bottom + reach)
    labels = {each.label for each in ticks}
    unused[:] = [each for each in unused if not (each.text in labels and shared(each.box, near))]
    yield call("key = fig.add_axes", layout.rectangle(bar.box, chart))
    way = "horizontal" if bar.axis.is_horizontal else None
    yield call("colour_bar = fig.colorbar", Code("image"), cax=Code("key"), orientation=way)
    places, written = [each.value for each in ticks], [words(each.label) for each in ticks]
    yield call("colour_bar.set_ticks", places, labels=written)
    yield "colour_bar.outline.set_visible(False)"


def _edges(centres: Sequence[float]) -> tuple[float, float]:
    half = (centres[-1] - centres[0]) / (2 * len(centres) - 2) if len(centres) > 1 else 0.5
    return digits(centres[0] - half, 5), digits(centres[-1] + half, 5)


def _by_value(rows: Sequence[Series]) -> list[str]:
    """The cells' colours at even steps of their values."""
    cells = sorted(
        (float(y), c) for each in rows for y, c in zip(each.y, each.colours, strict=False)
    )
    steps = np.linspace(cells[0][0], cells[-1][0], _STOPS) if cells else ()
    nearest = [min(cells, key=lambda cell: abs(cell[0] - at))[1] for at in steps]
    return nearest or ["#ffffff", "#000000"]


def _named_map(stops: Sequence[str]) -> str | None:
    wanted, steps = to_rgba_array(list(stops)), np.linspace(0, 1, len(stops))
    errors = {name: np.abs(each(steps) - wanted).mean() for name, each in colormaps.items()}
    return best if errors[best := min(errors, key=errors.__getitem__)] < _SAME_COLOURS else None
