"""The controls of what is plotted, by the kind of call that drew it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing import control
from toolchains.editing.control import FRACTION, Place, Setting
from toolchains.editing.python.nodes import arguments
from toolchains.matplotlib.controls import areas, data, lines, seaborn_plots, strings
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import literal_place
from toolchains.matplotlib.controls.script import plot_kind
from toolchains.matplotlib.controls.series_colour import bar_place, series_place, shown
from toolchains.trace import ERROR_BARS, Element

_OWN = {
    r"plot|line|semilog[xy]|loglog|step|errorbar|ax[hv]?line|Line2D|ecdf": lines.curve,
    r"[hv]lines|LineCollection|stairs|Arc|FancyArrowPatch|kde|density": lines.stroke,
    r"scatter": lines.scatter,
    r"barh?|hist": areas.bars,
    r"pie": areas.pie,
    r"fill(_betweenx?)?|ax[hv]span|stackplot|area|broken_barh|arrow|Rectangle|Circle|Ellipse"
    r"|(Regular)?Polygon|Wedge|(FancyBbox|Path)Patch": areas.patch,
}
_MAPS = re.compile(r"(im|mat)show|pcolor(mesh)?|(tri)?contourf?|hexbin|hist2d|tripcolor")
_LABEL = "label labels"
_TEXT_PARTS = {"text box": "bbox", "arrow": "arrowprops"}


def settings(chart: Chart, element: Element, whole_series: bool = False) -> Iterator[Setting]:
    """`whole_series` leaves out the controls of single values and single bars."""
    site = chart.site(element)
    if not site.calls:
        return
    kind = plot_kind(site.calls[0])
    own = next((each for names, each in _OWN.items() if re.fullmatch(names, kind)), None)
    if seaborn_plots.kind_of(site):
        yield from seaborn_plots.settings(chart, element, site)
        if entry := legend_entry(chart, element):
            yield from strings.text("Legend entry", *entry)
    elif element.role in _TEXT_PARTS:
        site = site.within(_TEXT_PARTS[element.role])
        yield from (*areas.text_box_or_arrow(chart, element, site), *_opacity(element, site))
    elif element.role in ERROR_BARS:
        yield from lines.error_bars(chart, element, site, own is areas.bars)
    elif _MAPS.fullmatch(kind) or (site.argument("c cmap") and not shown(element)):
        mapped = [*areas.colour_map(site), *(own(chart, element, site) if own else ())]
        yield from data.with_other_numbers(site, [*mapped, *_opacity(element, site)])
        yield from data.cells(site) if element.kind == "picture" else ()
    elif own:
        found = [*_colours(chart, element, site, whole_series), *own(chart, element, site)]
        found += _opacity(element, site.within("wedgeprops") if kind == "pie" else site)
        if entry := legend_entry(chart, element):
            found += strings.text("Legend entry", *entry)
        values = () if whole_series else data.values(chart, element, site)
        at = 1 if element.kind == "bar" or element.role == "slice" else len(found)
        yield from data.with_other_numbers(site, [*found[:at], *values, *found[at:]])
    else:
        site = replace(site, add=None)  # an unknown call may take no other keywords
        yield from data.with_other_numbers(site, as_written(chart, element, site))


def legend_entry(chart: Chart, element: Element) -> tuple[str, Place | None] | None:
    """Its words in a legend, and where the script has them."""
    site = replace(chart.site(element), many=False)
    if not (argument := site.argument(_LABEL)):
        return None
    run, runs = chart.run(element)
    place = run if element.kind == "bar" else element.ordinal
    index = place if site.values.items(argument) else None
    entries = (each for each in chart.elements if each.role == "legend entry")
    texts = [each.text for each in entries if element.line in (each.line, *each.styled_on)]
    words = site.follow(argument, index).string
    if words not in texts:
        words = texts[run] if len(texts) == runs and words is None else None
    return None if words is None else (words, strings.text_place(site, _LABEL, words, index))


def _opacity(element: Element, site: CallSite) -> Iterator[Setting]:
    return site.number("Opacity", "alpha", element.opacity, FRACTION)


def _colours(chart: Chart, element: Element, site: CallSite, whole: bool) -> Iterator[Setting]:
    if element.kind == "markers" and plot_kind(site.calls[0]) != "scatter":
        element = lines.line_and_markers(chart, element)[0] or element
        if element.kind == "markers" and site.argument("markerfacecolor mfc"):
            return
    places = [("Colour", series_place(chart, element, site))]
    if element.kind == "bar" and site.many and not whole:
        fills = [each.fill for each in chart.peers(element)]
        # A legend's key copies the first bar, and would no longer match the others of that colour.
        leads_others = not element.ordinal and fills.count(element.fill) > 1
        if not (leads_others and legend_entry(chart, element)):
            is_varied = not site.repeats and len(set(fills)) > 1
            places.insert(not is_varied, ("Colour of this bar", bar_place(chart, element, site)))
    for label, place in places:
        # Written over a computed colour, it would give every pass of a loop the same.
        is_varied = site.repeats and len({*map(shown, chart.peers(element))}) > 1
        if place and place.span and (is_varied or site.in_other_figures):
            continue
        if place and (present := shown(element)):
            yield control.colour(label, present, place)


def as_written(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    """Controls only for the arguments that the calls already have."""
    given = [each for call in site.calls[::-1] for each in arguments(call)[::-1]]
    for label, present in (("Colour", element.fill), ("Line colour", element.stroke)):
        # A table's arguments have no colour for its lines, and any that matched would be a cell's.
        is_rule = element.role == "table cell" and label == "Line colour"
        if (
            present
            and not is_rule
            and (place := literal_place(site, given, present, (element.ordinal or 0,)))
        ):
            yield control.colour(label, present, place)
    if element.stroke:
        yield from lines.stroke(chart, element, site)
    yield from _opacity(element, site)
