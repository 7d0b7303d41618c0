"""The controls of an axis's tick labels and tick marks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import Edits, Place, Range, Setting
from toolchains.editing.python.nodes import start
from toolchains.matplotlib.controls import afterwards, limits, lines, strings
from toolchains.matplotlib.controls.call_site import FONT_SIZE, LENGTH, CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.scales import categories
from toolchains.syntax import called
from toolchains.trace import Element

_RESTYLES = re.compile(r"set_(fontsize|size|rotation|color)")
_DIRECTIONS = {"outwards": "out", "inwards": "in", "both": "inout"}


def label(chart: Chart, element: Element) -> Iterator[Setting]:
    letter, panel = element.axis or "x", chart.panel(element.parent)
    restyling = {call for call in chart.site(element).calls if _RESTYLES.fullmatch(called(call))}
    restyling |= {c for c in panel.named("setp") if f"{letter}ticklabels" in chart.script.text(c)}
    calls = sorted({*panel.tick_lists(letter).calls, *restyling}, key=start)
    listed, params = panel.site(calls, None), _params(chart, element)

    def holder(names: str, own: str) -> tuple[CallSite, str]:
        """Whichever comes later: `tick_params`, or the labels' own keywords."""
        theirs, ours = listed.argument(names), params.argument(own)
        is_theirs = theirs and (not ours or start(ours) < start(theirs))
        return (listed, names) if is_theirs else (params, own)

    yield from strings.text("Text", element.text, _words(chart, element, listed))
    site, names = holder("fontsize size", "labelsize")
    yield from site.number("Font size", names, chart.size(element.font_size), FONT_SIZE)
    if chart.elements[element.parent or 0].projection != "polar":
        site, names = holder("rotation", "labelrotation rotation")
        yield from site.number("Rotation", names, element.angle, Range(-90, 90, 1))
    site, names = holder("color c", "labelcolor colors")
    yield from colour(site, "Colour", names, element.fill)
    yield from _of_axis(chart, element)


def marks(chart: Chart, element: Element) -> Iterator[Setting]:
    site = _params(chart, element)
    if chart.children(element.parent, "pane"):
        return
    yield from site.number("Length", "length size", 2 if element.minor else 3.5, LENGTH)
    yield from lines.width(chart, element, site, "Width", "width")
    yield from colour(site, "Colour", "color colors", element.stroke)
    if not (chart.has_style_sheet or chart.script.rc_param(f"{element.axis}tick.direction")):
        yield from site.choice("Direction", "direction", "", _DIRECTIONS)
    yield from _of_axis(chart, element)


def _words(chart: Chart, element: Element, listed: CallSite) -> Place | None:
    place = None
    if listed.argument("labels"):
        place = strings.text_place(listed, "labels", element.text, element.ordinal)
    letter, panel = element.axis or "x", chart.panel(element.parent)
    names = categories(chart, chart.children(element.parent, element.role, letter))

    def spelt_out(new: str) -> Edits:
        words = (new if n == element.ordinal else name for n, name in enumerate(names))
        ticks = f"range({len(names)}), [{', '.join(map(listed.source, words))}]"
        return panel.add(f"{panel.axes}.set_{letter}ticks({ticks})")

    fallback = Place(spelt_out) if names and panel.name and not panel.repeats else None
    if strings.reads_file(chart.script):  # whose next version may have other categories
        fallback = (afterwards.words(chart, element) if names else None) or fallback
    return place or strings.anywhere(listed, element.text) or fallback


def _params(chart: Chart, element: Element) -> CallSite:
    letter, panel = element.axis or "x", chart.panel(element.parent)
    which = "minor" if element.minor else "major"
    sites = [
        each
        for each in (panel.site([call], None) for call in panel.named("tick_params"))
        if each.constant("axis") in (letter, "both", None)
        and not re.search(rf"[^{letter}]axis\.", chart.script.text(each.calls[0].func))
        and (each.constant("which") or "major") in (which, "both")
    ]
    calls, is_own = [s.calls[0] for s in sites], [s.constant("axis") == letter for s in sites]
    quoted = panel.site([], None).source
    leading = [f"axis={quoted(letter)}", *([f"which={quoted(which)}"] if which == "minor" else [])]
    site = panel.site(calls, calls[-1] if any(is_own[-1:]) else panel.new("tick_params", *leading))
    return replace(site, repeats=site.repeats or not all(is_own))


def _of_axis(chart: Chart, element: Element) -> Iterator[Setting]:
    letter, axes = element.axis or "x", element.parent
    if axes is not None and letter in "xy" and chart.elements[axes].role != "colour bar":
        yield from limits.limits(chart, axes, letter)
        yield from limits.spacing(chart, axes, letter)
