"""A panel's values as the table that a person would have plotted it from.

Series that share their x are columns side by side. Others follow one another, each row naming its
series. A blank breaks a line.
"""

import csv
import functools
import io
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from toolchains.chart import Axis, Chart, Datum, Panel, Series
from toolchains.text import no_formula

Cell = Datum | None
Columns = dict[str, list[Cell]]
"""By the name of a series' field, such as `y` or `y_low`."""

STEM = "target"
SERIES = "series"
_SUFFIXES = {
    "y": "",
    "base": "base",
    "y_low": "low",
    "y_high": "high",
    "x_low": "x low",
    "x_high": "x high",
    "widths": "width",
    "sizes": "size",
    "colours": "colour",
    "shifts": "shift",
}
_TURNED = {f"{a}{end}": f"{b}{end}" for a, b in ("xy", "yx") for end in ("", "_low", "_high")}
_NOISE = 4e-5  # of an axis: about a hundredth of a point, to which many files are written
_LEAST_FILLED = 0.5
_TALLEST_STACK = 40


@dataclass(frozen=True)
class Member:
    """Where a series stands in the table."""

    series: Series
    name: str
    """No other in the table has it."""
    headings: dict[str, str]
    """Of each of its fields that has a column. A band's `y` is the edge that has its points."""
    rows: Sequence[int]
    """Of each of its points."""
    stands_on: tuple[int, ...] = ()
    """The members that it is stacked on."""


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[list[Cell]]
    members: list[Member]
    is_long: bool

    def csv(self) -> bytes:
        text = io.StringIO()
        rows = ([written(cell) for cell in row] for row in self.rows)
        csv.writer(text, lineterminator="\n").writerows([self.headings, *rows])
        return text.getvalue().encode(errors="replace")


@functools.lru_cache(4)
def tables_of(chart: Chart, stem: str = STEM) -> Mapping[str, tuple[Panel, Table]]:
    """By the name of its file, the table of each panel that has values."""
    panels = [each for each in chart.panels if each.series]
    listed = [entry.label for legend in chart.legends for entry in legend.entries]
    return {
        f"{stem}{f'-{number}' * (len(panels) > 1)}.csv": (
            panel,
            table_of(_titled(panel, panels), listed),
        )
        for number, panel in enumerate(panels, 1)
    }


def _titled(panel: Panel, panels: Sequence[Panel]) -> Panel:
    """Facets often have one label for a row, a column or the whole figure."""

    def titled(axis: Axis) -> Axis:
        peers = [a for p in panels for a in p.axes if a.label and a.side == axis.side]
        alike = [each for each in peers if _labels(each) == _labels(axis)]
        labels = {each.label for each in alike or peers}
        return axis.model_copy(update={"label": labels.pop()}) if len(labels) == 1 else axis

    return panel.model_copy(update={"axes": tuple(a if a.label else titled(a) for a in panel.axes)})


def _labels(axis: Axis) -> list[str]:
    return [each.label for each in axis.ticks]


def table_of(panel: Panel, listed: Sequence[str] = ()) -> Table:
    """Columns are in the order in which a legend has `listed` their series."""
    columns = [_columns(panel, each) for each in panel.series]
    along, across = panel.axes_of(panel.series[0]) if panel.series else (None, None)
    x, y = (axis.label if axis and axis.label else "" for axis in (along, across))
    x = x or ("x" if along and along.scale != "category" else "category")
    y = y or ("value" if across else "percent")
    if keys := _shared_x(panel, columns):
        return _in_order(_wide(panel, columns, keys, x, y), listed)
    return _long(panel, columns, x, y)


def written(cell: Cell) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else f"{cell:.12g}"


def rounded(value: float, axis: Axis | None) -> float:
    """The shortest number that is drawn in the same place. Further digits are only noise."""
    if not axis:
        return float(f"{value:.4g}")
    place, reach = axis.place_of(value), abs(axis.ends[1] - axis.ends[0]) * _NOISE
    at_ticks = (each.value for each in axis.ticks if abs(each.place - place) < 2 * reach)
    shorter = (float(f"{value:.{count}g}") for count in range(1, 13))
    near = (each for each in shorter if abs(axis.place_of(each) - place) < reach)
    is_zero = axis.scale != "log" and abs(axis.place_of(0) - place) < reach
    return 0.0 if is_zero else next(itertools.chain(at_ticks, near), value)


def shifts_of(panel: Panel, series: Series) -> list[float]:
    """How far each point stands beside its category, as grouped bars and jittered markers do."""
    axis = panel.axes_of(series)[0]
    if not (axis and axis.scale == "category" and axis.ticks):
        return []
    ticks = [axis.value_at(each.place) for each in axis.ticks]
    drawn = (axis.value_at(point[series.horizontal]) for point in series.points)
    shifts = (min((at - tick for tick in ticks), key=abs) for at in drawn)
    return [round(each, 3) + 0.0 for each in shifts]


def _columns(panel: Panel, series: Series) -> Columns:
    along, across = panel.axes_of(series)
    axes = {"x": along, "x_low": along, "x_high": along, "widths": None, "sizes": None}
    if series.kind == "heatmap":
        axes["y"] = panel.colour_bar.axis if panel.colour_bar else None
    columns: Columns = {}
    if series.band:
        low, high = _edges(series)
        series = series.model_copy(update={"y": (), "base": (), "y_low": low, "y_high": high})
    for field in ("x", *_SUFFIXES):
        values, axis = getattr(series, field, ()), axes.get(field, across)
        columns[field] = [no_formula(v) if isinstance(v, str) else rounded(v, axis) for v in values]
    if not any(columns["base"]):
        del columns["base"]
    if max(series.widths, default=0) <= 1.02 * min(series.widths, default=0):
        del columns["widths"]
    if series.kind != "scatter":
        del columns["colours"]
    shifts = shifts_of(panel, series) if series.kind in ("scatter", "bar") else []
    if shifts and max(shifts) - min(shifts) > 0.15:
        columns["shifts"] = [*shifts]
    kept = "x" if series.band else "xy"
    return {field: values for field, values in columns.items() if values or field in kept}


def _edges(band: Series) -> list[tuple[float, ...]]:
    """The lower one first."""
    bases = band.base or (0,) * len(band.y)
    tops = tuple(base + size for base, size in zip(bases, _sizes(band), strict=True))
    return sorted((bases, tops), key=sum)


def _sizes(band: Series) -> list[float]:
    return [0 if isinstance(each, str) else each for each in band.y]


def _member(
    series: Series,
    name: str,
    headings: dict[str, str],
    rows: list[int],
    under: tuple[int, ...] = (),
) -> Member:
    if series.band:
        headings = headings | {"y": headings["y_high" if sum(_sizes(series)) >= 0 else "y_low"]}
    return Member(series, name or headings["y"], headings, rows, under)


def _shared_x(panel: Panel, columns: Sequence[Columns]) -> list[Cell] | None:
    """The rows in which every series has its place, with blanks only where a line is broken."""
    every = [each["x"] for each in columns]
    axis = panel.axes_of(panel.series[0])[0] if every else None
    if not every or len({each.horizontal for each in panel.series}) > 1:
        return None
    if axis and axis.scale == "category":
        keys: list[Cell] = [
            no_formula(each.label) for each in sorted(axis.ticks, key=lambda t: t.value)
        ]
    elif all(each == every[0] for each in every):
        keys = every[0]
    else:
        keys = sorted({x for each in every for x in each}, key=lambda x: (isinstance(x, str), x))
        if sum(map(len, every)) < _LEAST_FILLED * len(keys) * len(every):
            return None
    fits = (_fits(series, each, keys) for series, each in zip(panel.series, every, strict=True))
    return keys if all(fits) else None


def _rows_of(xs: list[Cell], keys: list[Cell]) -> list[int]:
    if xs == keys:
        return list(range(len(keys)))
    row = {key: at for at, key in enumerate(keys)}
    return [row.get(x, -1) for x in xs]


def _fits(series: Series, xs: list[Cell], keys: list[Cell]) -> bool:
    rows = _rows_of(xs, keys)
    if -1 in rows or len(set(rows)) < len(rows):
        return False
    steps = enumerate(itertools.pairwise(rows), 1)
    broken = {at for at, (before, after) in steps if abs(after - before) != 1}
    return series.kind not in ("line", "area") or broken == set(series.gaps)


def _wide(panel: Panel, columns: Sequence[Columns], keys: list[Cell], x: str, y: str) -> Table:
    unique = _namer()
    table: dict[str, list[Cell]] = {(x := unique(x)): keys}
    members = []
    for at, (series, name) in enumerate(zip(panel.series, _names(panel, y), strict=True)):
        rows, under = _rows_of(columns[at]["x"], keys), _under(panel, series)
        headings = {"x": x}
        for field, values in columns[at].items():
            if field != "x" and not (field == "base" and under):
                headings[field] = unique(f"{name} {_SUFFIXES[field]}".strip())
                by_row = dict(zip(rows, values, strict=True))
                table[headings[field]] = [by_row.get(row) for row in range(len(keys))]
        members.append(_member(series, "", headings, rows, under))
    return Table([*table], [*map(list, zip(*table.values(), strict=True))], members, False)


def _in_order(table: Table, listed: Sequence[str]) -> Table:
    rank = {
        heading: listed.index(member.series.name) if member.series.name in listed else len(listed)
        for member in table.members
        for heading in member.headings.values()
    }
    order = [0, *sorted(range(1, len(table.headings)), key=lambda at: rank[table.headings[at]])]
    headings, rows = (
        [table.headings[at] for at in order],
        [[r[at] for at in order] for r in table.rows],
    )
    return replace(table, headings=headings, rows=rows)


def _long(panel: Panel, columns: Sequence[Columns], x: str, y: str) -> Table:
    unique, unique_name = _namer(), _namer()
    # A box lies on its side, say, while the points around it are given across and then up.
    turns = [
        _TURNED if each.horizontal != panel.series[0].horizontal else {} for each in panel.series
    ]
    columns = [
        {turn.get(field, field): values for field, values in each.items()}
        for turn, each in zip(turns, columns, strict=True)
    ]
    fields = [field for field in ("x", *_SUFFIXES) if any(field in each for each in columns)]
    titles = _SUFFIXES | {SERIES: SERIES, "x": x, "y": y}
    headings = {field: unique(titles[field]) for field in (SERIES, *fields)}
    rows: list[list[Cell]] = []
    members = []
    for series, own, turn, name in zip(panel.series, columns, turns, _names(panel, y), strict=True):
        name, places, gaps = unique_name(name), [], set(series.gaps)
        for at in range(len(series.x)):
            rows += [[name, *[None] * len(fields)]] * (at in gaps)
            places.append(len(rows))
            rows.append([name, *(own[field][at] if field in own else None for field in fields)])
        members.append(_member(series, name, {turn.get(f, f): headings[f] for f in own}, places))
    return Table([*headings.values()], rows, members, True)


def _names(panel: Panel, y: str) -> Iterable[str]:
    for number, series in enumerate(panel.series, 1):
        kind = "band" if series.band else series.kind
        unnamed = y if len(panel.series) == 1 else f"{kind} {number}"
        yield f"{series.name} {series.part}".strip() or unnamed


def _namer() -> Callable[[str], str]:
    """Gives each name as it is the first time, and numbered after that."""
    taken: set[str] = set()

    def unique(wanted: str) -> str:
        wanted = no_formula(" ".join(wanted.split()))
        numbered = (f"{wanted} ({number})" for number in itertools.count(2))
        name = next(each for each in itertools.chain([wanted], numbered) if each not in taken)
        taken.add(name)
        return name

    return unique


def _under(panel: Panel, series: Series) -> tuple[int, ...]:
    """The series whose values add up to its base."""
    axis = panel.axes_of(series)[1]
    if series.band or not (axis and any(series.base)) or len(panel.series) > _TALLEST_STACK:
        return ()
    slack = abs(axis.limits[1] - axis.limits[0]) * 2e-3
    bases = dict(zip(series.x, series.base, strict=True))
    totals, found = dict.fromkeys(bases, 0.0), []
    for at, other in enumerate(panel.series):
        cells = itertools.zip_longest(other.x, other.y, other.base, fillvalue=0)
        met = [(x, y, base) for x, y, base in cells if x in bases and not isinstance(y, str)]
        is_lower = all(abs(base + y) <= abs(bases[x]) + slack for x, y, base in met)
        is_alike = other is not series and other.kind == series.kind and not other.band
        if is_alike and met and is_lower:
            found.append(at)
            totals |= {x: totals[x] + y for x, y, _ in met}
    return tuple(found) if all(abs(totals[x] - bases[x]) <= slack for x in bases) else ()
