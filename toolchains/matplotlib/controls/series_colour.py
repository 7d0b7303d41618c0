"""Recolours one series without changing the colours of the others."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from toolchains.editing.control import Edits, Place
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import arguments, start
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour_place, literal_place
from toolchains.matplotlib.controls.formats import FormatString
from toolchains.matplotlib.controls.script import pandas_kind, plot_kind
from toolchains.syntax import called
from toolchains.trace import ERROR_BARS, Element

NAMES = "facecolor fc facecolors color colors c"

_UNFILLED = "edgecolor edgecolors ec color colors c"
_CYCLES = (
    re.compile(r"plot|semilog[xy]|loglog|step|errorbar|hist|stackplot|stairs"),
    re.compile(r"barh?|scatter|fill(_betweenx?)?"),
)
_MOST_LISTED = 40


def shown(element: Element) -> str | None:
    return element.stroke if element.kind == "line" else element.fill or element.stroke


def series_place(chart: Chart, element: Element, site: CallSite) -> Place | None:
    """Where to write the colour of the element's whole series."""
    if not (present := shown(element)):
        return None
    call, is_bar = site.calls[0], element.kind == "bar"
    names = NAMES if element.fill and element.kind != "line" else _UNFILLED
    argument, series = site.argument(names), _series(chart, element)
    index = chart.run(element)[0] if is_bar else element.ordinal or 0
    is_listed = len(series) > 1 and not site.script.loops_around(call) and _takes_list(call)
    name = _keyword(call, element)
    listed = _listing(chart, element, site, argument, name, series, index) if is_listed else None
    if not argument:
        return _in_place_of_default(chart, element, site, name, listed)
    items = (index,) if is_listed or not is_bar else ()
    is_one_for_each = is_bar and not is_listed and site.values.items(argument)
    if not is_one_for_each and (place := literal_place(site, [argument], present, items)):
        return place
    if is_bar and not site.repeats:
        return site.replacing(argument, True).through(site.source)
    return listed or colour_place(site, names, present)


def _in_place_of_default(
    chart: Chart, element: Element, site: CallSite, name: str, listed: Place | None
) -> Place | None:
    if "colour" in (form := FormatString.of(site, element)).parts:
        return form.overriding("colour", "color")
    if site.argument("cmap colormap") and pandas_kind(site.calls[0]):
        return None
    if place := _in_cycle(chart, site, shown(element) or "") or listed:
        return place
    if len({*map(shown, series := _series(chart, element))}) > 1:
        return _new_cycle(chart, element, series)
    place = site.place(None, name)
    quoted = (lambda new: f"[{site.source(new)}]") if name == "colors" else site.source
    return place and _keeping_others(chart, element, place.through(quoted))


def bar_place(chart: Chart, element: Element, site: CallSite) -> Place | None:
    """Where to write one bar's colour, in a list that has a colour for each."""
    argument, index, bars = site.argument(NAMES), element.ordinal or 0, chart.peers(element)
    count = max(each.ordinal or 0 for each in bars) + 1
    if argument and (site.values.length(argument) or 0) >= count:
        found = site.follow(argument, index)
        if place := literal_place(site, [argument], element.fill or "", (index,)):
            return place if found.number is None else None
    if site.repeats or site.function not in ("bar", "barh") or pandas_kind(site.calls[0]):
        return None
    return _listing(chart, element, site, argument, "color", bars, index)


def _listing(
    chart: Chart,
    element: Element,
    site: CallSite,
    argument: ast.expr | None,
    name: str,
    members: list[Element],
    index: int,
) -> Place | None:
    """Spells out the present colours, so that one of them can differ."""
    by_place = dict(enumerate(members)) if site.repeats else {e.ordinal or 0: e for e in members}
    colours = [shown(by_place.get(i, element)) or "none" for i in range(max(by_place) + 1)]
    place = site.replacing(argument) if argument else site.place(None, name)
    if not place or len(colours) > _MOST_LISTED:
        return None
    listed = Place(place.write, place.line).through(lambda new: _list(site, colours, index, new))
    return listed if argument else _keeping_others(chart, element, listed)


def _list(site: CallSite, colours: list[str], index: int, new: str) -> str:
    return f"[{', '.join(map(site.source, [*colours[:index], new, *colours[index + 1 :]]))}]"


def _keyword(call: ast.Call, element: Element) -> str:
    if plot_kind(call) in ("pie", "stackplot"):
        return "colors"
    is_patch = element.kind in ("area", "shape") and element.fill and not pandas_kind(call)
    return "facecolor" if is_patch else "color"


def _takes_list(call: ast.Call) -> bool:
    return bool(pandas_kind(call)) or called(call) in ("pie", "stackplot", "hist")


def _series(chart: Chart, element: Element) -> list[Element]:
    """One element for each series that its call drew in its axes."""
    peers = [each for each in chart.peers(element) if each.parent == element.parent]
    return [each for each in peers if element.kind != "bar" or each.ordinal == element.ordinal]


def _in_cycle(chart: Chart, site: CallSite, present: str) -> Place | None:
    every = chart.script.calls_of("set_prop_cycle", "cycler")
    cycles = [each for each in every if start(each) < start(site.calls[0])]
    given = (each for call in cycles[::-1] for each in arguments(call))
    return literal_place(site, given, present)


def _followers(chart: Chart, element: Element) -> list[list[Element]]:
    """The series of each later call that takes its colours from the same cycle."""
    call = chart.call(element)
    if not (call and (cycle := _cycle_of(call))):
        return []
    firsts = {
        chart.call(e): e for e in chart.children(element.parent)[::-1] if e.role not in ERROR_BARS
    }
    found = []
    for later in chart.script.calls[chart.script.calls.index(call) + 1 :]:
        if called(later) == "set_prop_cycle":
            break
        if (first := firsts.get(later)) and _cycle_of(later) is cycle and shown(first):
            site = chart.site(first)
            if not site.argument(NAMES) and "colour" not in FormatString.of(site, first).parts:
                found.append(_series(chart, first))
    return found


def _cycle_of(call: ast.Call) -> re.Pattern[str] | None:
    """pandas starts afresh with each call."""
    cycles = (each for each in _CYCLES if each.fullmatch(called(call)))
    return None if pandas_kind(call) else next(cycles, None)


def _keeping_others(chart: Chart, element: Element, place: Place) -> Place:
    """A series with a colour of its own takes none from the cycle, which would shift the rest."""

    def write(new: str) -> Edits:
        edits, followers = place.write(new), _followers(chart, element)
        for index, (first, *others) in enumerate(followers):
            site = chart.site(first)
            if others or _keyword(site.calls[0], first) == "colors" or not site.add:
                return edits | _cycle(chart, [*chain(*followers[index:])])
            edits |= site.add({"color": site.source(shown(first))})
        return edits

    return replace(place, write=write)


def _new_cycle(chart: Chart, element: Element, series: list[Element]) -> Place | None:
    """For one of several series that a loop or a table of numbers draws."""

    def write(new: str) -> Edits:
        return _cycle(chart, [*chain(series, *_followers(chart, element))], {element.name: new})

    return Place(write) if _cycle(chart, series) else None


def _cycle(chart: Chart, series: list[Element], changes: Mapping[str, str] = {}) -> Edits:
    """Lists the colours of these series, before the first of them is drawn."""
    panel, site = chart.panel(series[0].parent), chart.site(series[0])
    statement = panel.outermost(site.calls[0])
    if not statement or isinstance(statement, ast.FunctionDef):  # the axes may not exist there yet
        return {}
    colours = ", ".join(site.source(changes.get(e.name) or shown(e) or "none") for e in series)
    return writing.before(site.script, statement, f"{panel.axes}.set_prop_cycle(color=[{colours}])")
