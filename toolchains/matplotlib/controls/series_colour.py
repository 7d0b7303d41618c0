"""Recolours one series, and leaves the others the colours that they have."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from toolchains.editing.control import Edits, Place
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import arguments, start
from toolchains.matplotlib.controls.call_site import Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour_place, literal_place
from toolchains.matplotlib.controls.formats import Format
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


def series_place(figure: Figure, element: Element, site: Site) -> Place | None:
    """Of all its bars, for a bar."""
    if not (present := shown(element)):
        return None
    call, is_bar = site.calls[0], element.kind == "bar"
    names = NAMES if element.fill and element.kind != "line" else _UNFILLED
    argument, series = site.argument(names), _series(figure, element)
    index = figure.run(element)[0] if is_bar else element.ordinal or 0
    is_listed = len(series) > 1 and not site.script.loops_around(call) and _takes_list(call)
    name = _keyword(call, element)
    listed = listing(figure, element, site, argument, name, series, index) if is_listed else None
    if not argument:
        return _in_place_of_default(figure, element, site, name, listed)
    items = (index,) if is_listed or not is_bar else ()
    is_one_for_each = is_bar and not is_listed and site.values.items(argument)
    if not is_one_for_each and (place := literal_place(site, [argument], present, items)):
        return place
    if is_bar and not site.repeats:
        return site.replacing(argument, True).through(site.source)
    return listed or colour_place(site, names, present)


def _in_place_of_default(
    figure: Figure, element: Element, site: Site, name: str, listed: Place | None
) -> Place | None:
    if (form := Format.of(site, element)).colour:
        return form.overriding("colour", "color")
    if site.argument("cmap colormap") and pandas_kind(site.calls[0]):
        return None
    if place := _in_cycle(figure, site, shown(element) or "") or listed:
        return place
    if len({*map(shown, series := _series(figure, element))}) > 1:
        return _new_cycle(figure, element, series)
    place = site.place(None, name)
    spelt = (lambda new: f"[{site.source(new)}]") if name == "colors" else site.source
    return place and _keeping_others(figure, element, place.through(spelt))


def bar_place(figure: Figure, element: Element, site: Site) -> Place | None:
    """Of one bar, in a list that has a colour for each."""
    argument, index, bars = site.argument(NAMES), element.ordinal or 0, figure.peers(element)
    count = max(each.ordinal or 0 for each in bars) + 1
    if argument and (site.values.length(argument) or 0) >= count:
        found = site.follow(argument, index)
        if place := literal_place(site, [argument], element.fill or "", (index,)):
            return place if found.number is None else None
    if site.repeats or called(site.calls[0]) not in ("bar", "barh") or pandas_kind(site.calls[0]):
        return None
    return listing(figure, element, site, argument, "color", bars, index)


def listing(
    figure: Figure,
    element: Element,
    site: Site,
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
    return listed if argument else _keeping_others(figure, element, listed)


def _list(site: Site, colours: list[str], index: int, new: str) -> str:
    return f"[{', '.join(map(site.source, [*colours[:index], new, *colours[index + 1 :]]))}]"


def _keyword(call: ast.Call, element: Element) -> str:
    if plot_kind(call) in ("pie", "stackplot"):
        return "colors"
    is_patch = element.kind in ("area", "shape") and element.fill and not pandas_kind(call)
    return "facecolor" if is_patch else "color"


def _takes_list(call: ast.Call) -> bool:
    return bool(pandas_kind(call)) or called(call) in ("pie", "stackplot", "hist")


def _series(figure: Figure, element: Element) -> list[Element]:
    """One element for each series that its call drew in its axes."""
    peers = [each for each in figure.peers(element) if each.parent == element.parent]
    return [each for each in peers if element.kind != "bar" or each.ordinal == element.ordinal]


def _in_cycle(figure: Figure, site: Site, present: str) -> Place | None:
    every = figure.script.calls_of("set_prop_cycle", "cycler")
    cycles = [each for each in every if start(each) < start(site.calls[0])]
    given = (each for call in cycles[::-1] for each in arguments(call))
    return literal_place(site, given, present)


def _followers(figure: Figure, element: Element) -> list[list[Element]]:
    """The series of each later call that takes its colours from the same cycle."""
    call = figure.call(element)
    if not (call and (cycle := _cycle_of(call))):
        return []
    firsts = {
        figure.call(e): e for e in figure.children(element.parent)[::-1] if e.role not in ERROR_BARS
    }
    found = []
    for later in figure.script.calls[figure.script.calls.index(call) + 1 :]:
        if called(later) == "set_prop_cycle":
            break
        if (first := firsts.get(later)) and _cycle_of(later) is cycle and shown(first):
            site = figure.site(first)
            if not site.argument(NAMES) and not Format.of(site, first).colour:
                found.append(_series(figure, first))
    return found


def _cycle_of(call: ast.Call) -> re.Pattern[str] | None:
    """pandas starts afresh with each call."""
    cycles = (each for each in _CYCLES if each.fullmatch(called(call)))
    return None if pandas_kind(call) else next(cycles, None)


def _keeping_others(figure: Figure, element: Element, place: Place) -> Place:
    """A series with a colour of its own takes none from the cycle, which would shift the rest."""

    def write(new: str) -> Edits:
        edits, followers = place.write(new), _followers(figure, element)
        for index, (first, *others) in enumerate(followers):
            site = figure.site(first)
            if others or _keyword(site.calls[0], first) == "colors" or not site.home:
                return edits | _cycle(figure, [*chain(*followers[index:])])
            edits |= site.home({"color": site.source(shown(first))})
        return edits

    return replace(place, write=write)


def _new_cycle(figure: Figure, element: Element, series: list[Element]) -> Place | None:
    """For one of several series that a loop or a table of numbers draws."""

    def write(new: str) -> Edits:
        return _cycle(figure, [*chain(series, *_followers(figure, element))], {element.name: new})

    return Place(write) if _cycle(figure, series) else None


def _cycle(figure: Figure, series: list[Element], changes: Mapping[str, str] = {}) -> Edits:
    """Lists the colours of these series, before the first of them is drawn."""
    panel, site = figure.panel(series[0].parent), figure.site(series[0])
    if not (statement := panel.outermost(site.calls[0])):
        return {}
    colours = ", ".join(site.source(changes.get(e.name) or shown(e) or "none") for e in series)
    return writing.before(site.script, statement, f"{panel.axes}.set_prop_cycle(color=[{colours}])")
