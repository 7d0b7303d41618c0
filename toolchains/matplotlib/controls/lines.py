"""The controls of lines, markers, error bars and arrows."""

from collections.abc import Iterator, Mapping

from toolchains.editing import control
from toolchains.editing.control import Range, Setting
from toolchains.matplotlib.controls.call_site import LENGTH, LINE_WIDTH, CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.formats import FormatString
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.trace import Element

WIDTH, STYLE = "linewidth lw linewidths", "linestyle ls linestyles"

_DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dash-dot": "-."}
_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "down triangle": "v", "diamond": "D"}
_MARKERS |= {"plus": "+", "cross": "x", "star": "*", "pentagon": "p", "hexagon": "h"}
_OPEN_MARKERS = ("plus", "cross", "dash", "bar")


def width(
    chart: Chart, element: Element, site: CallSite, label: str = "Line width", names: str = WIDTH
) -> Iterator[Setting]:
    return site.number(label, names, chart.size(element.stroke_width), LINE_WIDTH, element.ordinal)


def stroke(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    yield from width(chart, element, site)
    yield from site.choice("Line style", STYLE, element.dashes or "solid", _DASHES)


def line_and_markers(chart: Chart, element: Element) -> tuple[Element | None, Element | None]:
    """The trace has two elements for a series that is drawn with both."""
    alike = (e for e in chart.children(element.parent, "") if e.call == element.call)
    alike = (e for e in alike if e.ordinal == element.ordinal)
    parts = {e.kind: e for e in alike if chart.run(e)[0] == chart.run(element)[0]}
    return parts.get("line"), parts.get("markers")


def curve(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    (line, marks), form = line_and_markers(chart, element), FormatString.of(site, element)
    if line:
        yield from width(chart, line, site)
        yield from _choice(form, "line", "Line style", STYLE, line.dashes, _DASHES)
    else:
        yield from _choice(form, "line", "Line style", STYLE, "none", {"none": "none"} | _DASHES)
    shapes = {"none": ""} | _MARKERS if line else _MARKERS
    yield from _choice(
        form, "marker", "Marker", "marker", marks.marker if marks else "none", shapes
    )
    if marks:
        yield from site.number("Marker size", "markersize ms", 6, LENGTH)
        yield from colour(site, "Marker edge", "markeredgecolor mec", marks.stroke)
    if marks and marks.marker not in _OPEN_MARKERS:
        yield from colour(site, "Marker fill", "markerfacecolor mfc", marks.fill)


def _choice(
    form: FormatString, part: str, label: str, names: str, present: str, letters: Mapping[str, str]
) -> Iterator[Setting]:
    if (place := form.editing(part)) and not form.site.argument(names):
        yield control.choice(label, present, place.through(letters.get), [*letters])
    else:
        yield from form.site.choice(label, names, present, letters)


def scatter(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    usual = None if site.argument("s") else 20 if pandas_kind(site.calls[0]) else 36
    yield from site.number("Marker size", "s", usual, Range(0, 400, 1, least=0, most=1e6))
    yield from site.choice("Marker", "marker", element.marker, _MARKERS)
    if element.fill and element.marker not in _OPEN_MARKERS:
        yield from colour(site, "Marker edge", "edgecolors edgecolor ec", element.stroke)
    if element.stroke:
        yield from width(chart, element, site, "Edge width", "linewidths linewidth lw")


def error_bars(chart: Chart, element: Element, site: CallSite, of_bars: bool) -> Iterator[Setting]:
    inner = site.within("error_kw") if of_bars else site
    holder = inner if inner.argument("ecolor") else site
    yield from colour(holder, "Colour", "ecolor", element.stroke)
    holder = inner if inner.argument("capsize") else site
    yield from holder.number("Cap size", "capsize", 0, LENGTH)
    if element.role == "error bars" and not pandas_kind(site.calls[0]):
        yield from width(chart, element, inner, names="elinewidth")
