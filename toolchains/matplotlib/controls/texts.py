"""The controls of titles, axis labels and notes."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import ANGLE, Place, Setting
from toolchains.editing.python.nodes import arguments
from toolchains.matplotlib.controls import data, strings
from toolchains.matplotlib.controls.call_site import FAMILIES, FONT_SIZE, Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour
from toolchains.syntax import called
from toolchains.trace import Element

_TAKES_TYPE = re.compile(r"(set_|sup)?(title|[xyz]label)|set_label|(fig)?text|annotate|bar_label")
_WEIGHTS = {"title": "axes.titleweight", "axis label": "axes.labelweight"}
_WORDS = "s text t title label xlabel ylabel zlabel"
_ALIGNMENTS = {"left": "left", "centre": "center", "right": "right"}


def site_of(figure: Figure, element: Element) -> Site:
    """The calls that take its type."""
    site, panel = figure.site(element), figure.panel(element.parent)
    name = called(site.calls[0]) if site.calls else ""
    if _TAKES_TYPE.fullmatch(name):
        return site
    if name == "pie":
        return site.within("textprops")
    if (heading := _heading(element)) and not element.side:
        return panel.site([], panel.new(f"set_{heading}", f"{panel.axes}.get_{heading}()"))
    return replace(site, home=None)


def _heading(element: Element) -> str:
    """matplotlib's word for a title or an axis label."""
    return {"title": "title", "axis label": f"{element.axis}label"}.get(element.role, "")


def settings(figure: Figure, element: Element) -> Iterator[Setting]:
    site = site_of(figure, element)
    own = [
        *strings.text("Text", element.text, _words(figure, element)),
        *_type(figure, element, site),
    ]
    is_its_own = site.calls and _TAKES_TYPE.fullmatch(called(site.calls[0]))
    return data.with_the_rest(site, own) if is_its_own else iter(own)


def _type(figure: Figure, element: Element, site: Site) -> Iterator[Setting]:
    yield from site.number("Font size", "fontsize size", figure.size(element.font_size), FONT_SIZE)
    yield from colour(site, "Colour", "color c", element.fill)
    if not figure.children(element.parent, "pane") or element.role != "axis label":
        yield from site.number("Rotation", "rotation", element.angle, ANGLE)
    if not re.fullmatch(r"\$[^$]*\$", element.text):  # a formula has its own fonts
        weight = _WEIGHTS.get(element.role, "font.weight")
        for label, names, settings, choices in (
            ("Font weight", "fontweight weight", (weight, "font.weight"), ("normal", "bold")),
            ("Font style", "fontstyle style", ("font.style",), ("normal", "italic")),
            ("Font", "fontfamily family fontname font", ("font.family",), FAMILIES),
        ):
            given = site.argument(names) or figure.script.rc_param(*settings)
            if isinstance(present := site.values.constant(given) if given else choices[0], str):
                yield from site.choice(label, names, present, {each: each for each in choices})
    if site.calls and called(site.calls[0]) in ("text", "figtext", "annotate"):
        yield from site.choice("Alignment", "ha horizontalalignment", "", _ALIGNMENTS)


def _words(figure: Figure, element: Element) -> Place | None:
    site, panel = replace(figure.site(element), many=False), figure.panel(element.parent)
    if not site.calls:
        return None
    call, heading = site.calls[0], _heading(element)
    if called(call) in ("bar_label", "pie", "table"):
        place = strings.among(site, arguments(call), element.text)
        return place or strings.anywhere(site, element.text)
    is_its_own = _TAKES_TYPE.fullmatch(called(call)) or called(call) in ("set_text", "colorbar")
    names = _WORDS if is_its_own else heading
    argument = site.argument(names)
    if isinstance(argument, ast.Call) and called(argument) == f"get_{heading}":
        earlier = panel.site([each for each in panel.calls if each is not call], None)
        if place := strings.among(earlier, filter(None, [earlier.argument(heading)]), element.text):
            return place
    if argument:
        return strings.text_place(site, names, element.text)
    place = panel.sole_argument(f"set_{heading}") if heading else None
    return place and place.through(site.source)  # pandas took it from a column's name
