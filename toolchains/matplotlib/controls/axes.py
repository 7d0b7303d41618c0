"""The controls of axes, of their spines and of a colour bar."""

from collections.abc import Iterator

from toolchains.editing.control import Range, Setting
from toolchains.editing.python.nodes import start
from toolchains.editing.python.writing import string
from toolchains.matplotlib.controls import grid, legend, lines, strings
from toolchains.matplotlib.controls.call_site import SHOWN, switch
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.limits import limits
from toolchains.matplotlib.controls.scales import is_flat
from toolchains.syntax import called
from toolchains.trace import TICKS, Element


def settings(chart: Chart, axes: int) -> Iterator[Setting]:
    panel, own, inside = chart.panel(axes), chart.elements[axes], chart.children(axes)
    if own.role == "colour bar":
        yield from _colour_bar(chart, axes)
        return
    is_on = any(each.kind in ("spine", "tick", "grid") or each.role in TICKS for each in inside)
    # Twin axes hide the axis that they share.
    letters = [
        each
        for each in "xy"
        if is_on and (own.role != "twin axes" or chart.children(axes, "tick label", each))
    ]
    for letter in letters:
        yield from limits(chart, axes, letter)
    for axis in (None, *letters):
        name, label = (f"{axis}label", f"{axis.upper()} label") if axis else ("title", "Title")
        # A heading that is already drawn has its own controls.
        if not chart.children(axes, "axis label" if axis else "title", axis):
            yield from strings.text(label, "", panel.sole_string(f"set_{name}"))
    ticked = {each.axis for each in inside if each.role in TICKS}
    yield from grid.switches(chart, axes, (each for each in letters if each in ticked))
    if is_on:
        yield from _frame(chart, axes)
    if not any(each.kind == "picture" for each in inside):
        site = panel.site(panel.named("facecolor", "set"), panel.new("set"))
        yield from colour(site, "Background", "facecolor fc", own.fill)
    yield from legend.presence(chart, axes)


def spine(chart: Chart, element: Element) -> Iterator[Setting]:
    if (axes := element.parent) is None:
        return
    panel, script, side = chart.panel(axes), chart.script, element.side
    if side:
        method = f"spines[{string(script, side)}].set"
        own = [call for call in panel.calls if script.text(call.func) == panel.function(method)]
        setters = {call for call in chart.site(element).calls if called(call).startswith("set")}
        add = own[-1] if own else panel.new(method)
        site = panel.site(sorted({*setters, *own}, key=start), add)
        yield from colour(site, "Colour", "edgecolor color ec", element.stroke)
        yield from lines.width(chart, element, site)
        yield from panel.site(own, add).choice("This side", "visible", "shown", SHOWN)
    yield from (each for each in settings(chart, axes) if each.control.kind != "colour")


def _frame(chart: Chart, axes: int) -> Iterator[Setting]:
    top, right = (string(chart.script, each) for each in ("top", "right"))
    place = chart.panel(axes).sole_argument(f"spines[[{top}, {right}]].set_visible", ".spines")
    sides = {each.side for each in chart.children(axes, "spine")}
    has_twins = any(each.role == "twin axes" for each in chart.elements)
    if place and is_flat(chart, axes) and not has_twins:
        yield switch("Top and right frame", bool(sides & {"top", "right"}), place)


def _colour_bar(chart: Chart, axes: int) -> Iterator[Setting]:
    site = chart.site(chart.elements[axes])
    if site.function != "colorbar":
        return
    if not chart.children(axes, "axis label"):
        yield from strings.text("Label", "", strings.text_place(site, "label", ""))
    if not site.argument("cax"):
        is_horizontal = site.constant("orientation") == "horizontal"
        yield from site.number("Length", "shrink", 1, Range(0.2, 1, 0.01, least=0.01))
        gap = Range(0, 0.3, 0.005, least=-0.5, most=0.8)
        yield from site.number("Gap", "pad", 0.15 if is_horizontal else 0.05, gap)
