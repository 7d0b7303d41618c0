"""The controls of an axis's tick labels and tick marks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import Edits, Place, Range, Setting
from toolchains.editing.python.nodes import start
from toolchains.matplotlib.controls import limits, lines, strings
from toolchains.matplotlib.controls.call_site import FONT_SIZE, LENGTH, Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.scales import categories
from toolchains.syntax import called
from toolchains.trace import Element

_RESTYLES = re.compile(r"set_(fontsize|size|rotation|color)")
_DIRECTIONS = {"outwards": "out", "inwards": "in", "both": "inout"}


def label(figure: Figure, element: Element) -> Iterator[Setting]:
    letter, panel = element.axis or "x", figure.panel(element.parent)
    restyling = {call for call in figure.site(element).calls if _RESTYLES.fullmatch(called(call))}
    restyling |= {c for c in panel.named("setp") if f"{letter}ticklabels" in figure.script.text(c)}
    calls = sorted({*panel.tick_lists(letter).calls, *restyling}, key=start)
    listed, params = panel.site(calls, None), _params(figure, element)

    def holder(names: str, own: str) -> tuple[Site, str]:
        """Of `tick_params` and the labels' own keywords, the one that has the last word."""
        theirs, ours = listed.argument(names), params.argument(own)
        is_theirs = theirs and (not ours or start(ours) < start(theirs))
        return (listed, names) if is_theirs else (params, own)

    yield from strings.text("Text", element.text, _words(figure, element, listed))
    site, names = holder("fontsize size", "labelsize")
    yield from site.number("Font size", names, figure.size(element.font_size), FONT_SIZE)
    if figure.elements[element.parent or 0].projection != "polar":
        site, names = holder("rotation", "labelrotation rotation")
        yield from site.number("Rotation", names, element.angle, Range(-90, 90, 1))
    site, names = holder("color c", "labelcolor colors")
    yield from colour(site, "Colour", names, element.fill)
    yield from _of_axis(figure, element)


def marks(figure: Figure, element: Element) -> Iterator[Setting]:
    site = _params(figure, element)
    if figure.children(element.parent, "pane"):
        return
    yield from site.number("Length", "length size", 2 if element.minor else 3.5, LENGTH)
    yield from lines.width(figure, element, site, "Width", "width")
    yield from colour(site, "Colour", "color colors", element.stroke)
    if not (figure.is_styled or figure.script.rc_param(f"{element.axis}tick.direction")):
        yield from site.choice("Direction", "direction", "", _DIRECTIONS)
    yield from _of_axis(figure, element)


def _words(figure: Figure, element: Element, listed: Site) -> Place | None:
    place = None
    if listed.argument("labels"):
        place = strings.text_place(listed, "labels", element.text, element.ordinal)
    letter, panel = element.axis or "x", figure.panel(element.parent)
    names = categories(figure, figure.children(element.parent, element.role, letter))

    def spelt_out(new: str) -> Edits:
        words = (new if n == element.ordinal else name for n, name in enumerate(names))
        ticks = f"range({len(names)}), [{', '.join(map(listed.source, words))}]"
        return panel.add(f"{panel.axes}.set_{letter}ticks({ticks})")

    spare = Place(spelt_out) if names and panel.name and not panel.repeats else None
    return place or strings.anywhere(listed, element.text) or spare


def _params(figure: Figure, element: Element) -> Site:
    letter, panel = element.axis or "x", figure.panel(element.parent)
    which = "minor" if element.minor else "major"
    sites = [
        each
        for each in (panel.site([call], None) for call in panel.named("tick_params"))
        if each.constant("axis") in (letter, "both", None)
        and not re.search(rf"[^{letter}]axis\.", figure.script.text(each.calls[0].func))
        and (each.constant("which") or "major") in (which, "both")
    ]
    calls, is_own = [s.calls[0] for s in sites], [s.constant("axis") == letter for s in sites]
    spelt = panel.site([], None).source
    leading = [f"axis={spelt(letter)}", *([f"which={spelt(which)}"] if which == "minor" else [])]
    site = panel.site(calls, calls[-1] if any(is_own[-1:]) else panel.new("tick_params", *leading))
    return replace(site, repeats=site.repeats or not all(is_own))


def _of_axis(figure: Figure, element: Element) -> Iterator[Setting]:
    letter, axes = element.axis or "x", element.parent
    if axes is not None and letter in "xy" and figure.elements[axes].role != "colour bar":
        yield from limits.limits(figure, axes, letter)
        yield from limits.spacing(figure, axes, letter)
