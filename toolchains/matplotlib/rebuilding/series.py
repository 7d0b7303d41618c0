"""The calls that draw bars, lines, areas and points."""

import itertools
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from toolchains.chart import Panel, Series
from toolchains.chart_table import Member, shifts_of
from toolchains.matplotlib.rebuilding import styles
from toolchains.matplotlib.rebuilding.code import Code, Keywords, assign, block, call, digits
from toolchains.matplotlib.rebuilding.sources import Source
from toolchains.matplotlib.rebuilding.styles import Pen

PLAIN_KINDS = ("bar", "histogram", "line", "area", "scatter", "errorbar")
_SPILL = 0.12


@dataclass(frozen=True)
class Drawing:
    """One call, on the panel's own axes or its twin."""

    function: str
    arguments: tuple[object, ...]
    keywords: Keywords

    @property
    def paint(self) -> str:
        return "facecolor" if "facecolor" in self.keywords else "color"

    def painted(self, colour: object) -> "Drawing":
        return replace(self, keywords=self.keywords | {self.paint: colour})

    def written(self, **more: object) -> str:
        return call(self.function, *self.arguments, **self.keywords | more)


def draw(source: Source, pen: Pen, labels: Mapping[int, str], loops_from: int) -> Iterator[str]:
    """`labels` has the legend's words for some members. So many alike series become a loop."""
    loose = {"clip_on": False} if _spills(source.panel) else {}

    def likeness(at: int) -> object:
        member = source.members[at]
        if member.headings.keys() != {"x", "y"} or member.series.colours:
            return at
        made = _drawing(source, member, pen, Code("name"), Code("base"))
        is_named = labels.get(at) == member.name
        return made.painted(None), is_named or labels.get(at)

    plain = (at for at, each in enumerate(source.members) if each.series.kind in PLAIN_KINDS)
    for _, group in itertools.groupby(plain, likeness):
        run = list(group)
        members, way = [source.members[at] for at in run], _way_of_stack(source, run)
        if len(run) >= loops_from and way is not None:
            yield from _loop(source, members, pen, way, run[0] in labels)
        else:
            for at, member in zip(run, members, strict=True):
                made = _drawing(source, member, pen, None, source.base(member))
                yield made.written(**loose, label=labels.get(at))


def _way_of_stack(source: Source, run: list[int]) -> int | None:
    """1 if each stands on those before it, -1 if on those after it, and 0 if none on another."""
    members = source.members
    if not any(members[at].stands_on for at in run):
        return 0

    def stands_on(at: int, under: list[int]) -> bool:
        met = {each for each in under if set(members[each].rows) & set(members[at].rows)}
        return met == set(members[at].stands_on)

    for way, up in ((1, run), (-1, run[::-1])):
        if all(stands_on(at, up[:n]) for n, at in enumerate(up)):
            return way
    return None


def is_container(series: Series) -> bool:
    """A legend lists these after everything else."""
    return series.kind in ("bar", "histogram") or bool(series.y_low or series.x_low)


def _spills(panel: Panel) -> bool:
    """Whether its data reaches a little past sides that are open. Much more was meant to be cut."""
    left, top, right, bottom = panel.box
    points = [point for each in panel.series for point in each.points] or [(left, top)]
    xs, ys = zip(*points, strict=True)
    over = {"left": left - min(xs), "right": max(xs) - right}
    over |= {"top": top - min(ys), "bottom": max(ys) - bottom}
    past = {side: by for side, by in over.items() if by > 0.5}
    is_open = not past.keys() & set(panel.spines)
    has_sunk_bars = any(each.scale == "log" for each in panel.axes)
    is_slight = 0 < max(past.values(), default=0) < _SPILL * (bottom - top)
    return is_open and is_slight and not has_sunk_bars


def _loop(source: Source, members: list[Member], pen: Pen, way: int, named: bool) -> Iterator[str]:
    drawings = [
        _drawing(source, e, pen, Code("name"), Code("base") if way else None) for e in members
    ]
    made, listed = drawings[0], "names"
    colours = {each.name: it.keywords[it.paint] for each, it in zip(members, drawings, strict=True)}
    if len(set(colours.values())) > 1:
        yield assign(listed := "colours", colours)
        head, made = "name, colour in colours.items()", made.painted(Code("colour"))
    elif len(members) == len(source.members) and not (named or way):
        head = f"name in {'series' if source.table.is_long else 'data.columns[1:]'}"
    else:
        yield assign(listed, [*colours])
        head = "name in names"
    body = [made.written(label=Code("name") if named else None)]
    if way:
        yield "base = 0" if way > 0 else f"base = data[list({listed})].sum(axis=1)"
        body.insert(way > 0, f"base = base {'-+'[way > 0]} data[name].fillna(0)")
    yield block(f"for {head}:", body)


def _drawing(
    source: Source, member: Member, pen: Pen, name: Code | None, base: Code | None
) -> Drawing:
    """`name` stands for the series' name, within a loop."""
    series, style = member.series, member.series.style
    axes = "twin" if series.twin else "ax"
    x, y = (source.column(member, field, name) for field in "xy")
    x = Code(x + _offset(source, member))
    errors = _errors(source, member, y)
    if series.kind in ("bar", "histogram"):
        return _bars(axes, source, member, (x, y), base, errors)
    if series.kind == "area":
        edges = (base, Code(f"{base} + {y}")) if base else (y,)
        if series.band:
            edges = (source.column(member, "y_low"), source.column(member, "y_high"))
        paint = styles.face(style)
        paint = paint if paint["edgecolor"] else styles.patch(style) | {"linewidth": 0}
        return Drawing(f"{axes}.fill_between{'x' * series.horizontal}", (x, *edges), paint)
    points = (y, x) if series.horizontal else (x, y)
    if errors:
        line = pen.line(style)
        usual = {"ecolor": line["color"], "elinewidth": line.get("linewidth") or pen.width}
        own = {name: value for name, value in _whisker(series).items() if value != usual[name]}
        return Drawing(f"{axes}.errorbar", points, errors | line | own)
    if series.kind == "line":
        marked = {"markevery": _marked(source, member)}
        return Drawing(f"{axes}.plot", points, pen.line(style) | marked)
    own = {}
    if series.colours:
        painted = "color" if style.marker_fill else "edgecolor"
        own[painted] = Code(f'{source.column(member, "colours")}.fillna("none")')
    if series.sizes:
        own["s"] = Code(f"{source.column(member, 'sizes')} ** 2")
    return Drawing(f"{axes}.scatter", points, styles.dots(style) | own)


def _bars(
    axes: str,
    source: Source,
    member: Member,
    values: tuple[Code, Code],
    base: Code | None,
    errors: Keywords,
) -> Drawing:
    series = member.series
    function, thickness, start = (
        ("barh", "height", "left") if series.horizontal else ("bar", "width", "bottom")
    )
    width: object = digits(statistics.median(series.widths)) if series.widths else None
    if "widths" in member.headings:
        width = source.column(member, "widths")
    keywords = {thickness: width, start: base, **styles.patch(series.style)}
    if series.colours:
        by_row = dict(zip(member.rows, series.colours, strict=True))
        rows = member.rows if source.table.is_long else range(len(source.table.rows))
        keywords["color"] = [by_row.get(row, "none") for row in rows]
    if errors:
        errors |= {"error_kw": _whisker(series) or None}
    return Drawing(f"{axes}.{function}", values, keywords | errors)


def _marked(source: Source, member: Member) -> object:
    first = member.rows[0] if source.table.is_long else 0
    rows = [member.rows[at] - first for at in member.series.marked]
    step = rows[1] - rows[0] if rows[1:] else 0
    is_even = step > 1 and rows == list(range(rows[0], member.rows[-1] - first + 1, step))
    return ((rows[0], step) if rows[0] else step) if is_even else rows or None


def _whisker(series: Series) -> Keywords:
    style = series.whisker
    return {"ecolor": style.colour, "elinewidth": styles.width_of(style)} if style else {}


def _offset(source: Source, member: Member) -> str:
    if "shifts" in member.headings:
        return f" + {source.column(member, 'shifts')}"
    offset = statistics.median(shifts_of(source.panel, member.series) or [0])
    return f" {'-+'[offset > 0]} {abs(offset):.3g}" if abs(offset) > 0.01 else ""


def _errors(source: Source, member: Member, y: Code) -> Keywords:
    """matplotlib takes their lengths, and no negative one, which rounding could make."""
    found: Keywords = {}
    base = source.base(member)
    middles = {"x": source.column(member, "x"), "y": f"({base} + {y})" if base else y}
    for field, other in ("xy", "yx"):
        if {f"{field}_low", f"{field}_high"} <= member.headings.keys():
            ends = (source.column(member, f"{field}_{end}") for end in ("low", "high"))
            lengths = [Code(f"abs({each} - {middles[field]})") for each in ends]
            found[f"{other if member.series.horizontal else field}err"] = lengths
    return found | {"capsize": round(member.series.cap / 2, 1) or None} if found else {}
