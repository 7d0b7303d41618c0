"""The description of a chart that a program drew, made from its trace."""

from collections.abc import Iterator

from toolchains import chart
from toolchains.trace import Element, Series, Trace

_PANELS = ("panel", "inset")
_TEXT_ROLES: dict[str, chart.TextRole] = {
    "title": "title",
    "axis label": "axis label",
    "tick label": "tick label",
    "offset": "offset",
    "legend title": "legend title",
    "legend entry": "legend entry",
}
_MARKERS: dict[str, chart.Marker] = {
    "": "",
    "circle": "circle",
    "square": "square",
    "diamond": "diamond",
    "triangle": "triangle",
    "down triangle": "triangle down",
    "left triangle": "triangle left",
    "right triangle": "triangle right",
    "plus": "plus",
    "cross": "cross",
    "star": "star",
    "pentagon": "pentagon",
    "hexagon": "hexagon",
    "dash": "dash",
}
_DASHES = {"dashed": (3.7, 1.6), "dotted": (1, 1.65), "dash-dot": (6.4, 1.6, 1, 1.6)}


def chart_of(trace: Trace) -> chart.Chart:
    """Places are in the render's pixels, and values in the program's own units.

    A series of more than `trace.MOST_POINTS` values is thinned.
    """
    elements, (height, width) = trace.elements, trace.owner_map.shape
    panels = [at for at, each in enumerate(elements) if each.role in _PANELS][: chart.MOST_PANELS]
    numbers = {
        at: panels.index(host)
        for at in range(len(elements))
        if (host := panel_of(trace, at)) in panels
    }
    legends = [at for at, each in enumerate(elements) if each.kind == "legend"]
    return chart.Chart(
        size=(width, height),
        background=elements[0].fill if elements else None,
        panels=tuple(_panel(trace, each) for each in panels),
        texts=tuple(
            _text(each, numbers.get(at)) for at, each in enumerate(elements) if each.kind == "text"
        ),
        legends=tuple(_legend(trace, at, numbers.get(at)) for at in legends[: chart.MOST_PANELS]),
    )


def panel_of(trace: Trace, index: int | None) -> int | None:
    """The axes that an element belongs to. Twin axes belong to their host."""
    while index is not None and trace.elements[index].role not in (*_PANELS, "colour bar"):
        index = trace.elements[index].parent
    return index


def place_named(axis: chart.Axis, place: float, reach: float = 0.5) -> chart.Datum:
    """The word at a tick within `reach` of this place, or else the date or the number there."""
    tick = min(axis.ticks, key=lambda each: abs(each.place - place), default=None)
    is_near = tick and abs(tick.place - place) <= reach
    if tick and is_near and axis.scale != "date" and any(map(str.isalpha, tick.label)):
        return tick.label
    if tick and tick.label and axis.scale == "category":
        return tick.label
    value = shortest(axis.value_at(place), _grain(axis, place))
    return chart.iso_date(value) if axis.scale == "date" else value


def shortest(value: float, slack: float) -> float:
    """The number with the fewest digits that is within the slack."""
    rounded = (round(float(value), digits) for digits in range(-15, 16))
    return next((each for each in rounded if abs(each - value) <= slack), value) + 0.0


def _panel(trace: Trace, index: int) -> chart.Panel:
    own, inside = trace.elements[index], [e for e in trace.elements if e.parent == index]
    scales = [each for each in trace.scales if panel_of(trace, each.element) == index]
    axes = [each.axis for each in scales if each.element == index or each.axis.labelled]
    spines = [each for each in inside if each.kind == "spine" and each.side]
    series = [each for each in trace.series if panel_of(trace, each.element) == index]
    return chart.Panel(
        box=own.box,
        title=next((each.text for each in inside if each.role == "title"), ""),
        axes=tuple(axes[:4]),
        series=tuple(made for each in series for made in _series(trace, each))[: chart.MOST_SERIES],
        background=own.fill,
        spines=tuple(each.side for each in spines if each.side)[:4],
        frame=style_of(spines[0]) if spines else None,
    )


def _series(trace: Trace, series: Series) -> Iterator[chart.Series]:
    first, way = trace.elements[series.element], int(not series.lies_down)
    along, across = (trace.axis(first.parent, each) for each in (not way, bool(way)))
    if not (series.kind and series.points and along and across):
        return
    members = [None if each is None else trace.elements[each] for each in series.members]
    x: list[chart.Datum] = [
        place_named(across, point[1 - way], _reach(across) if series.kind == "bar" else 0.5)
        for point in series.points
    ]
    if series.kind == "pie":
        x = [each.label if each else "" for each in members] or x
    if series.kind == "heatmap":
        yield from _rows(series, x, along)
        return
    # The values of markers may be their sizes.
    is_placed = series.kind == "scatter"
    base = [shortest(along.value_at(each), _grain(along, each)) for each in series.starts]
    fills = [each.fill for each in members if each and each.fill]
    yield chart.Series(
        name=series.label,
        kind=series.kind,
        x=tuple(x),
        y=tuple(place_named(along, e[way]) for e in series.points) if is_placed else series.values,
        style=style_of(first),
        horizontal=series.lies_down,
        twin=trace.elements[first.parent or 0].role == "twin axes",
        points=series.points,
        base=tuple(base) if any(base) and along.scale != "log" else (),
        colours=tuple(fills) if len(set(fills)) > 1 and len(fills) == len(x) else (),
    )


def _grain(axis: chart.Axis, place: float) -> float:
    """Places are good to a hundredth of a pixel."""
    return abs(axis.value_at(place + 0.02) - axis.value_at(place))


def _reach(axis: chart.Axis) -> float:
    """A bar of a group stands beside its tick, by less than half the way to the next."""
    return abs(axis.ends[1] - axis.ends[0]) / max(1, 2 * len(axis.ticks))


def _rows(series: Series, x: list[chart.Datum], upright: chart.Axis) -> Iterator[chart.Series]:
    for y in dict.fromkeys(point[1] for point in series.points):
        cells = [at for at, point in enumerate(series.points) if point[1] == y]
        name = place_named(upright, y)
        yield chart.Series(
            name=name if isinstance(name, str) else f"{name:g}",
            kind="heatmap",
            x=tuple(x[at] for at in cells),
            y=tuple(series.values[at] for at in cells),
            points=tuple(series.points[at] for at in cells),
        )


def style_of(element: Element) -> chart.Style:
    width, is_marked = element.stroke_width, element.kind == "markers"
    return chart.Style(
        fill=None if is_marked else element.fill,
        stroke=None if is_marked else element.stroke,
        width=width,
        dashes=tuple(width * each for each in _DASHES.get(element.dashes, ())),
        opacity=element.opacity,
        marker=_MARKERS.get(element.marker, "other"),
        marker_size=element.marker_size,
        marker_fill=element.fill if is_marked else None,
        marker_stroke=element.stroke if is_marked else None,
    )


def _text(element: Element, panel: int | None) -> chart.Text:
    return chart.Text(
        text=element.text,
        box=element.box,
        role=_TEXT_ROLES.get(element.role, ""),
        panel=panel,
        size=element.font_size,
        colour=element.fill or "#000000",
        angle=element.angle,
    )


def _legend(trace: Trace, index: int, panel: int | None) -> chart.Legend:
    inside = [each for each in trace.elements if each.parent == index]
    keys = [each for each in inside if each.role == "legend key"][: chart.MOST_SERIES]
    return chart.Legend(
        box=trace.elements[index].box,
        title=next((each.text for each in inside if each.role == "legend title"), ""),
        entries=tuple(chart.LegendEntry(label=e.label, style=style_of(e), box=e.box) for e in keys),
        framed=trace.elements[index].stroke is not None,
        panel=panel,
    )
