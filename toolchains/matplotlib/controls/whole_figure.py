"""The controls of the whole figure: its size, margins, background and font."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from toolchains.boxes import union
from toolchains.editing import control
from toolchains.editing.control import Place, Range, Setting, plain
from toolchains.editing.python.nodes import start
from toolchains.matplotlib.controls.call_site import FAMILIES, FONT_SIZE, CallSite, adding_to
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called

_INCHES = Range(1, 16, 0.1, least=0.2, most=100)
_DEFAULT_EDGES = {"left": 0.125, "right": 0.9, "bottom": 0.11, "top": 0.88}
_GAPS = {"wspace": "Gap between columns", "hspace": "Gap between rows"}
_PLACING_AXES = ("add_axes", "axes", "GridSpec", "add_gridspec")
_MARGIN = Range(0, 0.45, 0.005, least=-1, most=0.49)


def settings(chart: Chart) -> Iterator[Setting]:
    yield from _size(chart)
    yield from _layout(chart)
    setters = [c for c in chart.site(chart.elements[0]).calls if called(c).startswith("set")]
    calls = [*chart.whole.calls[:1], *sorted(setters, key=start), *chart.later("savefig")]
    takes_it = chart.creation and not pandas_kind(chart.creation)
    site = CallSite(chart.script, calls, chart.whole.add if takes_it else chart.new("set"))
    if not site.constant("transparent"):
        yield from colour(site, "Background", "facecolor", chart.elements[0].fill)
    if any(each.kind == "text" for each in chart.elements):
        yield from _font(chart)


def _font(chart: Chart) -> Iterator[Setting]:
    """The default font, for all text that sets none."""
    site, pyplot = CallSite(chart.script, []), chart.script.pyplot

    def setting(name: str, default: object) -> tuple[object, Place | None]:
        if given := chart.script.rc_param(name):
            return site.values.constant(given), site.replacing(given, shared=True)
        target = f"{pyplot}.rcParams[{site.source(name)}]"
        place = Place(lambda source: chart.at_start(f"{target} = {source}"), shared=True)
        return default, place if pyplot and not chart.has_style_sheet else None

    size, place = setting("font.size", 10)
    if place and isinstance(size, int | float):
        yield control.number("Font size", size, place.through(plain), FONT_SIZE)
    family, place = setting("font.family", FAMILIES[0])
    if place and isinstance(family, str):
        yield control.choice("Font", family, place.through(site.source), FAMILIES)


def _size(chart: Chart) -> Iterator[Setting]:
    site = chart.whole
    resized = [call.args for call in site.calls[1:] if len(call.args) == 2]
    given = site.argument("figsize size_inches")
    pair = resized[-1] if resized else site.values.items(given) if given else None
    shown = [round(chart.points(side) / 72, 1) for side in (chart.width, chart.height)]
    for index, label in enumerate(("Width in inches", "Height in inches")):
        found = site.follow(pair[index]) if pair and len(pair) == 2 else None
        if found and found.number is not None:
            written = site.replacing(found.value, found.shared).through(plain)
            yield control.number(label, found.number, written, _INCHES)
        elif not given and not chart.is_cropped and (place := _new_size(chart)):
            one_side = place.through(partial(_with, shown, index))
            yield control.number(label, shown[index], one_side, _INCHES)


def _with(sides: list[float], index: int, new: float) -> str:
    return f"({', '.join(map(plain, [*sides[:index], new, *sides[index + 1 :]]))})"


def _new_size(chart: Chart) -> Place | None:
    if add := chart.whole.add:
        return Place(lambda size: add({"figsize": size}))
    place = Place(lambda size: chart.at_start(f"{chart.script.pyplot}.figure(figsize={size})"))
    return place if chart.is_implicit else None


def _layout(chart: Chart) -> Iterator[Setting]:
    is_placed = not (chart.creation or chart.is_implicit) or chart.later(*_PLACING_AXES)
    if chart.has_layout_engine or is_placed or not any(e.role == "panel" for e in chart.elements):
        return
    layouts = chart.later("tight_layout", "subplots_adjust")
    last_tight = max((i for i, c in enumerate(layouts) if called(c) == "tight_layout"), default=-1)
    calls = layouts[last_tight + 1 :]
    add = adding_to(chart.script, calls[-1]) if calls else chart.new("subplots_adjust")
    site = CallSite(chart.script, calls, add)
    if not chart.is_cropped:
        yield from _margins(site, _measured(chart) if last_tight >= 0 else _DEFAULT_EDGES)
    if not chart.whole.argument("gridspec_kw"):
        yield from _gaps(chart, site)


def _measured(chart: Chart) -> dict[str, float]:
    left, top, right, bottom = union(e.box for e in chart.elements if e.kind == "axes")
    across = left / chart.width, right / chart.width
    up = 1 - bottom / chart.height, 1 - top / chart.height
    return {name: round(each, 3) for name, each in zip(_DEFAULT_EDGES, across + up, strict=True)}


def _margins(site: CallSite, edges: dict[str, float]) -> Iterator[Setting]:
    for name, usual in edges.items():
        found, is_far = site.find(name), name in ("right", "top")
        edge = found.number if found else usual
        if edge is not None and (place := site.place(found, name)):
            written = place.through((lambda new: plain(1 - new)) if is_far else plain)
            margin = float(plain(1 - edge if is_far else edge))
            yield control.number(f"{name.capitalize()} margin", margin, written, _MARGIN)


def _gaps(chart: Chart, site: CallSite) -> Iterator[Setting]:
    panels = [each.box for each in chart.elements if each.role == "panel"]
    for side, (name, label) in enumerate(_GAPS.items()):
        spans = {(box[side], box[side + 2]) for box in panels}
        gaps = [(c - b) / (b - a) for (a, b), (c, _) in product(spans, spans) if a < b < c]
        if gaps:
            yield from site.number(label, name, round(min(gaps), 2), Range(0, 1, 0.01, least=-0.5))
