"""The controls of a legend and of its entries, and its drag."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from toolchains.editing import control
from toolchains.editing.control import FRACTION, Edits, Move, Place, Range, Setting
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword
from toolchains.matplotlib.controls import afterwards, plotted, seaborn_plots, strings
from toolchains.matplotlib.controls.call_site import FONT_SIZE, SHOWN, CallSite, switch
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.dragging import box_after, fraction_scales, is_in, moved_pair
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.matplotlib.controls.series_colour import shown
from toolchains.syntax import called
from toolchains.trace import Element

_ANCHORS = ("bbox_to_anchor", "bbox_transform", "mode")
_PLACES = (
    *("best", "upper right", "upper left", "lower left", "lower right", "right", "center left"),
    *("center right", "lower center", "upper center", "center"),
)
_PLOTTED = ("line", "markers", "bar", "area", "shape", "picture")


def settings(chart: Chart, index: int) -> Iterator[Setting]:
    legend, entries = chart.elements[index], chart.children(index, "legend entry")
    site = _site(chart, legend)
    if site.add:
        yield _place(chart, legend, site)
    if entries:
        font = site.within("prop") if site.argument("prop") else site
        size = chart.size(entries[0].font_size)
        yield from font.number("Font size", "size" if font.inside else "fontsize", size, FONT_SIZE)
    if len(entries) > 1:
        yield from site.number("Columns", "ncols ncol", 1, Range(1, len(entries), 1, 1, 100, True))
    is_framed = bool(legend.fill or legend.stroke)
    yield from site.choice("Frame", "frameon", "shown" if is_framed else "hidden", SHOWN)
    title = next((each.text for each in chart.children(index, "legend title")), "")
    yield from strings.text("Legend title", title, strings.text_place(site, "title", title))
    if entries and len({each.fill for each in entries}) == 1:
        yield from colour(site, "Text colour", "labelcolor", entries[0].fill)
    if is_framed:
        yield from colour(site, "Background", "facecolor", legend.fill)
        yield from colour(site, "Frame colour", "edgecolor", legend.stroke)
        yield from site.number("Frame opacity", "framealpha alpha", legend.opacity, FRACTION)
    if legend.parent is not None:
        yield from presence(chart, legend.parent)


def presence(chart: Chart, axes: int) -> Iterator[Setting]:
    panel, legends = chart.panel(axes), chart.children(axes, "legend")
    place = panel.sole_argument("get_legend().set_visible")
    is_labelled = any(keyword(c, "label") for c in panel.calls if not called(c).startswith("set"))
    if place and (place.line or (len(legends) == 1 and not panel.repeats)):
        yield switch("Legend", bool(legends), place)
    elif place and is_labelled and not any(each.kind == "legend" for each in chart.elements):
        new = Place(lambda _: panel.add(f"{panel.function('legend')}()"), shared=panel.repeats)
        yield switch("Legend", False, new)


def drag_of(chart: Chart, legend: Element) -> Move | None:
    site = _site(chart, legend)
    return partial(_moved, chart, legend, site) if site.add else None


def _moved(chart: Chart, legend: Element, site: CallSite, *drag: float) -> Edits:
    """A `loc` that is a pair of numbers places the legend's lower left corner."""
    frame = chart.elements[legend.parent or 0]
    box = box_after(legend, drag)
    corner = box[0] - frame.box[0], box[3] - frame.box[3]
    place = moved_pair((0, 0), fraction_scales(frame), corner)
    if earlier := _moved_after_layout(chart, legend):
        return {chart.script.span(earlier): place}
    affects_layout = chart.has_auto_layout and not (is_in(legend.box, frame) and is_in(box, frame))
    # Dropped over the picture's edge, it needs the layout to make room.
    needs_room = chart.is_cropped or not is_in(box, chart.elements[0])
    if affects_layout and not needs_room and (name := chart.final_name(legend.parent)):
        return chart.after_layout(f"{name}.get_legend().set(loc={place}, bbox_to_anchor=None)")
    return _placed(site, place)


def _site(chart: Chart, legend: Element) -> CallSite:
    site, panel = chart.site(legend), chart.panel(legend.parent)
    if site.function in ("legend", "figlegend"):
        return replace(site, many=False)
    is_automatic = site.calls and pandas_kind(site.calls[0]) and not site.argument("secondary_y")
    return panel.site([], panel.new("legend") if is_automatic else None)


def _moved_after_layout(chart: Chart, legend: Element) -> ast.expr | None:
    function = f"{chart.final_name(legend.parent)}.get_legend().set"
    calls = [each for each in chart.later("set") if chart.script.text(each.func) == function]
    return keyword(calls[-1], "loc") if calls else None


def _place(chart: Chart, legend: Element, site: CallSite) -> Setting:
    is_figures = legend.parent is None
    argument, given = site.argument("loc"), site.constant("loc")
    present = _PLACES[given] if type(given) is int and 0 <= given < len(_PLACES) else given
    if site.argument("bbox_to_anchor") or (argument and not isinstance(present, str)):
        present = "as placed"
    write: Callable[[str], Edits] = partial(_placed, site)
    if moved := _moved_after_layout(chart, legend):
        present, write = site.values.constant(moved) or "as placed", site.replacing(moved).write
    place = Place(write, argument.lineno if argument else None, site.repeats).through(site.source)
    choices = [each for each in _PLACES[is_figures:] if each != "right"]
    return control.choice("Place", str(present or _PLACES[is_figures]), place, choices)


def _placed(site: CallSite, source: str) -> Edits:
    """Sets `loc`, and removes any anchor, which would change its meaning."""
    script, given = site.script, site.argument("loc")
    anchors = [k for call in site.calls[:1] for k in call.keywords if k.arg in _ANCHORS]
    if given:
        edits = {script.span(given): source}
    elif anchors:
        edits = {script.span(anchors.pop(0)): f"loc={source}"}
    else:
        edits = site.add({"loc": source}) if site.add else {}
    return edits | writing.without(script, site.calls[0], anchors) if anchors else edits


def entry(chart: Chart, element: Element) -> Iterator[Setting]:
    """An entry's words and its key have the controls of the series that they stand for."""
    series = _series(chart, element)
    if element.role == "legend entry":
        yield from strings.text("Text", element.text, _words(chart, element, series))
    elif element.role != "legend key":
        return
    elif same := series_of_key(chart, element):
        yield from plotted.settings(chart, same, whole_series=True)
    elif drawn := next((e for e in series if seaborn_plots.kind_of(chart.site(e))), None):
        yield from seaborn_plots.settings(chart, element, chart.site(drawn))
    else:
        yield from plotted.as_written(chart, element, chart.styling_calls(element))


def series_of_key(chart: Chart, key: Element) -> Element | None:
    return next((each for each in _series(chart, key) if shown(each) == shown(key)), None)


def _series(chart: Chart, element: Element) -> list[Element]:
    """What the calls behind an entry have plotted."""
    return [
        each
        for each in chart.elements
        if each.kind in _PLOTTED
        and each.role != "legend key"
        and not (each.kind == "bar" and each.ordinal)
        if each.line in (element.line, *element.styled_on)
    ]


def _words(chart: Chart, element: Element, series: list[Element]) -> Place | None:
    site, panel = chart.site(element), chart.panel(chart.elements[element.parent or 0].parent)
    method = f"get_legend().texts[{element.ordinal}].set_text"
    fallback = panel.sole_string(method) if not panel.repeats else None
    fallback = afterwards.words(chart, element) or fallback
    if not site.calls or (fallback and fallback.line):
        return fallback
    if site.function.endswith("legend"):
        given = filter(None, (*site.calls[0].args, site.argument("labels")))
        if place := strings.among(site, given, element.text):
            return place
    for words, place in filter(None, (plotted.legend_entry(chart, each) for each in series)):
        if words == element.text and place:
            return place
    labels = filter(None, (keyword(call, "label") for call in chart.styling_calls(element).calls))
    place = strings.among(site, labels, element.text)
    return place or strings.anywhere(site, element.text) or fallback
