"""The controls of titles, axis labels and notes."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import ANGLE, Place, Setting
from toolchains.editing.python.nodes import arguments
from toolchains.matplotlib.controls import data, strings
from toolchains.matplotlib.controls.call_site import FAMILIES, FONT_SIZE, CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour
from toolchains.syntax import called
from toolchains.trace import Element

_TAKES_FONT = re.compile(r"(set_|sup)?(title|[xyz]label)|set_label|(fig)?text|annotate|bar_label")
_WEIGHTS = {"title": "axes.titleweight", "axis label": "axes.labelweight"}
_WORDS = "s text t title label xlabel ylabel zlabel"
_ALIGNMENTS = {"left": "left", "centre": "center", "right": "right"}


def site_of(chart: Chart, element: Element) -> CallSite:
    """The calls that take its font settings."""
    site, panel = chart.site(element), chart.panel(element.parent)
    if _TAKES_FONT.fullmatch(site.function):
        return site
    if site.function == "pie":
        return site.within("textprops")
    if (heading := _heading(element)) and not element.side:
        return panel.site([], panel.new(f"set_{heading}", f"{panel.axes}.get_{heading}()"))
    return replace(site, add=None)


def _heading(element: Element) -> str:
    """matplotlib's word for a title or an axis label."""
    return {"title": "title", "axis label": f"{element.axis}label"}.get(element.role, "")


def settings(chart: Chart, element: Element) -> Iterator[Setting]:
    site = site_of(chart, element)
    own = [
        *strings.text("Text", element.text, _words(chart, element)),
        *_font(chart, element, site),
    ]
    return data.with_other_numbers(site, own) if _TAKES_FONT.fullmatch(site.function) else iter(own)


def _font(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    yield from site.number("Font size", "fontsize size", chart.size(element.font_size), FONT_SIZE)
    yield from colour(site, "Colour", "color c", element.fill)
    if not chart.children(element.parent, "pane") or element.role != "axis label":
        yield from site.number("Rotation", "rotation", element.angle, ANGLE)
    if not re.fullmatch(r"\$[^$]*\$", element.text):  # a formula has its own fonts
        weight = _WEIGHTS.get(element.role, "font.weight")
        for label, names, settings, choices in (
            ("Font weight", "fontweight weight", (weight, "font.weight"), ("normal", "bold")),
            ("Font style", "fontstyle style", ("font.style",), ("normal", "italic")),
            ("Font", "fontfamily family fontname font", ("font.family",), FAMILIES),
        ):
            given = site.argument(names) or chart.script.rc_param(*settings)
            if isinstance(present := site.values.constant(given) if given else choices[0], str):
                yield from site.choice(label, names, present, {each: each for each in choices})
    if site.function in ("text", "figtext", "annotate"):
        yield from site.choice("Alignment", "ha horizontalalignment", "", _ALIGNMENTS)


def _words(chart: Chart, element: Element) -> Place | None:
    site, panel = replace(chart.site(element), many=False), chart.panel(element.parent)
    if not site.calls:
        return None
    call, heading = site.calls[0], _heading(element)
    if called(call) in ("bar_label", "pie", "table"):
        place = strings.among(site, arguments(call), element.text)
        return place or strings.anywhere(site, element.text)
    is_its_own = _TAKES_FONT.fullmatch(called(call)) or called(call) in ("set_text", "colorbar")
    names = _WORDS if is_its_own else heading
    argument = site.argument(names)
    if isinstance(argument, ast.Call) and called(argument) == f"get_{heading}":
        earlier = panel.site([each for each in panel.calls if each is not call], None)
        if place := strings.among(earlier, filter(None, [earlier.argument(heading)]), element.text):
            return place
    if argument:
        return strings.text_place(site, names, element.text)
    # pandas took it from a column's name.
    return panel.sole_string(f"set_{heading}") if heading else None
