"""The controls of bars, areas, slices and coloured maps."""

from collections.abc import Iterator

from toolchains.editing.control import FRACTION, Range, Setting
from toolchains.matplotlib.controls import lines
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.script import pandas_kind, plot_kind
from toolchains.trace import Element

_EDGE = "edgecolor ec edgecolors"
_HATCHES = {"none": "", "diagonal": "//", "crossed": "xx", "horizontal": "--", "dots": ".."}
_MAPS = (
    *("viridis", "plasma", "inferno", "magma", "cividis", "turbo", "jet", "hot", "gray"),
    *("Greys", "Blues", "Greens", "Oranges", "Reds", "Purples", "YlGnBu", "YlOrRd"),
    *("coolwarm", "RdBu", "RdBu_r", "RdYlBu", "RdYlGn", "Spectral"),
)


def bars(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    call = site.calls[0]
    if plot_kind(call) == "hist":
        yield from _histogram(element, site)
    else:
        name = "height" if plot_kind(call) == "barh" and not pandas_kind(call) else "width"
        found = site.find(name, element.ordinal)
        usual = None if found else 0.5 if pandas_kind(call) else 0.8
        slider = Range.around((found and found.number) or 0.5, least=0)
        yield from site.number("Bar width", name, usual, slider, element.ordinal)
    if element.kind == "line":
        yield from lines.stroke(chart, element, site)
    else:
        yield from _outline(chart, element, site)
        yield from site.choice("Hatching", "hatch", "", _HATCHES)


def _histogram(element: Element, site: CallSite) -> Iterator[Setting]:
    if not (bins := site.find("bins")) or isinstance(bins.number, int):
        yield from site.number("Bins", "bins", 10, Range(1, 100, 1, 1, 10_000, whole=True))
    if element.kind == "bar":
        side_by_side = site.repeats and not site.script.loops_around(site.calls[0])
        yield from site.number("Bar width", "rwidth", 0.8 if side_by_side else 1, FRACTION)


def patch(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    if element.kind == "line":
        yield from lines.stroke(chart, element, site)
    elif not site.argument("color") and not pandas_kind(site.calls[0]):
        yield from _outline(chart, element, site)
    elif element.stroke:  # `color` overrides the outline's colour
        yield from lines.width(chart, element, site, "Outline width")


def pie(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    wedges = site.within("wedgeprops")
    yield from site.number("Start angle", "startangle", 0, Range(0, 360, 1))
    yield from site.number("Pulled out", "explode", None, Range(0, 0.5, 0.01), element.ordinal)
    yield from wedges.number("Ring width", "width", 1, Range(0.05, 1, 0.01, least=0.001))
    yield from _outline(chart, element, wedges)


def colour_map(site: CallSite, name: str = "cmap", usual: str = "viridis") -> Iterator[Setting]:
    found = site.find(name)
    present = (found.string or getattr(found.value, "attr", "other")) if found else usual
    if not site.argument("colors color facecolors"):
        yield from site.choice("Colour map", name, present, {each: each for each in _MAPS})


def text_box_or_arrow(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    """The box behind a text, or its arrow."""
    both = "color " if site.argument("color") else ""
    yield from colour(site, "Fill", f"{both}facecolor fc", element.fill)
    if not (both and element.fill):
        yield from colour(site, "Line colour", f"{both}edgecolor ec", element.stroke)
    if element.stroke:
        yield from lines.stroke(chart, element, site)


def _outline(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    if element.stroke:
        yield from colour(site, "Outline colour", _EDGE, element.stroke, (element.ordinal or 0,))
        yield from lines.width(chart, element, site, "Outline width")
    if site.constant(lines.WIDTH) != 0 and element.fill:
        present = "shown" if element.stroke else "hidden"
        yield from site.choice("Outline", _EDGE, present, {"shown": "black", "hidden": "none"})
