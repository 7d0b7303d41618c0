"""The controls of axes, of their spines and of a colour bar."""

from collections.abc import Iterator

from toolchains.editing.control import Range, Setting
from toolchains.editing.python.nodes import start
from toolchains.editing.python.writing import string
from toolchains.matplotlib.controls import grid, legend, lines, strings
from toolchains.matplotlib.controls.call_site import SHOWN, switch
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.limits import limits
from toolchains.matplotlib.controls.scales import is_flat
from toolchains.syntax import called
from toolchains.trace import TICKS, Element


def settings(figure: Figure, axes: int) -> Iterator[Setting]:
    panel, own, inside = figure.panel(axes), figure.elements[axes], figure.children(axes)
    if own.role == "colour bar":
        yield from _colour_bar(figure, axes)
        return
    is_on = any(each.kind in ("spine", "tick", "grid") or each.role in TICKS for each in inside)
    # A twin hides the axis that it shares.
    letters = [
        each
        for each in "xy"
        if is_on and (own.role != "twin axes" or figure.children(axes, "tick label", each))
    ]
    for letter in letters:
        yield from limits(figure, axes, letter)
    for axis in (None, *letters):
        name, label = (f"{axis}label", f"{axis.upper()} label") if axis else ("title", "Title")
        # One that is there has controls of its own.
        if not figure.children(axes, "axis label" if axis else "title", axis):
            place = panel.sole_argument(f"set_{name}")
            yield from strings.text(label, "", place and place.through(panel.site([], None).source))
    ticked = {each.axis for each in inside if each.role in TICKS}
    yield from grid.switches(figure, axes, (each for each in letters if each in ticked))
    if is_on:
        yield from _frame(figure, axes)
    if not any(each.kind == "picture" for each in inside):
        site = panel.site(panel.named("facecolor", "set"), panel.new("set"))
        yield from colour(site, "Background", "facecolor fc", own.fill)
    yield from legend.presence(figure, axes)


def spine(figure: Figure, element: Element) -> Iterator[Setting]:
    if (axes := element.parent) is None:
        return
    panel, script, side = figure.panel(axes), figure.script, element.side
    if side:
        method = f"spines[{string(script, side)}].set"
        own = [call for call in panel.calls if script.text(call.func) == panel.function(method)]
        setters = {call for call in figure.site(element).calls if called(call).startswith("set")}
        home = own[-1] if own else panel.new(method)
        site = panel.site(sorted({*setters, *own}, key=start), home)
        yield from colour(site, "Colour", "edgecolor color ec", element.stroke)
        yield from lines.width(figure, element, site)
        yield from panel.site(own, home).choice("This side", "visible", "shown", SHOWN)
    yield from (each for each in settings(figure, axes) if each.control.kind != "colour")


def _frame(figure: Figure, axes: int) -> Iterator[Setting]:
    top, right = (string(figure.script, each) for each in ("top", "right"))
    place = figure.panel(axes).sole_argument(f"spines[[{top}, {right}]].set_visible", ".spines")
    sides = {each.side for each in figure.children(axes, "spine")}
    has_twins = any(each.role == "twin axes" for each in figure.elements)
    if place and is_flat(figure, axes) and not has_twins:
        yield switch("Top and right frame", bool(sides & {"top", "right"}), place)


def _colour_bar(figure: Figure, axes: int) -> Iterator[Setting]:
    site = figure.site(figure.elements[axes])
    if not site.calls or called(site.calls[0]) != "colorbar":
        return
    if not figure.children(axes, "axis label"):
        yield from strings.text("Label", "", strings.text_place(site, "label", ""))
    if not site.argument("cax"):
        is_flat_lying = site.constant("orientation") == "horizontal"
        yield from site.number("Length", "shrink", 1, Range(0.2, 1, 0.01, least=0.01))
        gap = Range(0, 0.3, 0.005, least=-0.5, most=0.8)
        yield from site.number("Gap", "pad", 0.15 if is_flat_lying else 0.05, gap)
