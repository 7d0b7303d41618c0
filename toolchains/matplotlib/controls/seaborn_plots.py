"""The controls of what seaborn plots: its `color`, one colour of its `palette`, and a few sizes."""

import colorsys
import re
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing import control
from toolchains.editing.control import FRACTION, Edits, Place, Range, Setting
from toolchains.editing.python import writing
from toolchains.matplotlib.controls import areas, lines
from toolchains.matplotlib.controls.call_site import LENGTH, CallSite
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.colours import colour_place, literal_place
from toolchains.matplotlib.controls.series_colour import shown
from toolchains.text import quoted
from toolchains.trace import Element, Palette

_FIGURE_KINDS = {"catplot": "strip", "relplot": "scatter", "displot": "hist", "lmplot": "reg"}
_DESATURATING = ("bar", "count", "box", "boxen", "violin")
_COLOURED = (*_DESATURATING, "line", "scatter", "strip", "swarm", "point", "hist", "kde", "ecdf")
_TRANSLUCENT = ("bar", "count", "violin", "line", "scatter", "strip", "swarm", "hist", "kde")
_OUTLINES = ("median", "mean", "whisker", "whisker cap", "outliers")
_USUAL_SATURATION = 0.75
_MOST_LEVELS = 12


def kind_of(site: CallSite) -> str | None:
    """`bar` for `sns.barplot(…)` and for `sns.catplot(kind="bar")`. None if it is not seaborn."""
    if not (site.calls and site.script.is_seaborn(site.calls[0])):
        return None
    if site.function in _FIGURE_KINDS:
        return str(site.constant("kind") or _FIGURE_KINDS[site.function])
    return re.sub("plot$", "", site.function)


def settings(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    """The element may be a legend's key."""
    kind, palette = kind_of(site), chart.palette(site.calls[0])
    site = replace(site, many=False)
    if kind in ("heatmap", "clustermap"):
        yield from areas.colour_map(site, usual="rocket")
        return
    if overriding := _in_options(element, site):
        yield overriding
    elif palette and palette.colours:
        yield from _of_palette(element, site, palette)
    elif palette:
        yield from areas.colour_map(site, "palette", "seaborn's own")
    elif kind in (*_COLOURED, "reg") and not site.argument("hue palette"):
        yield from _one_colour(chart, element, site)
    if element.role != "legend key" and element.shape not in _OUTLINES:
        yield from _sizes(chart, element, site)


def _sizes(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    kind = kind_of(site)
    if kind in ("line", "kde", "ecdf") and element.kind == "line" and not site.argument("size"):
        yield from lines.width(chart, element, site)
    if kind in ("strip", "swarm"):
        yield from site.number("Marker size", "s size", 5, LENGTH)
    if kind == "scatter" and not site.argument("size"):
        yield from site.number("Marker size", "s", 36, Range(0, 400, 1, least=0, most=1e6))
    if kind in _DESATURATING and element.fill:
        yield from site.number("Width", "width", 0.8, FRACTION)
    if kind in _TRANSLUCENT and (element.fill or kind in ("line", "scatter", "kde")):
        yield from site.number("Opacity", "alpha", element.opacity, FRACTION)


def _in_options(element: Element, site: CallSite) -> Setting | None:
    """A colour in `line_kws`, `boxprops` and the like outranks `color` and `palette`."""
    keywords, present = site.calls[0].keywords, shown(element)
    options = (each.value for each in keywords if str(each.arg).endswith(("_kws", "props")))
    place = literal_place(site, options, present) if present else None
    return control.colour("Colour", present, place) if present and place else None


def _one_colour(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    present, is_paled = shown(element), saturation_of(site) != 1
    is_outline = kind_of(site) in _DESATURATING and element.kind in ("line", "markers")
    is_varied = not site.repeats and len({*map(shown, chart.peers(element))}) > 1
    if not present or is_outline or is_varied or (site.repeats and not site.argument("color")):
        return
    if (place := colour_place(site, "color", present)) and (site.add or not is_paled):
        exact = Place(
            lambda new: with_keywords(site, color=site.source(new)), place.line, place.shared
        )
        yield control.colour("Colour", present, exact if is_paled else place)


def _of_palette(element: Element, site: CallSite, palette: Palette) -> Iterator[Setting]:
    """A scatter plot has all its colours in one element, and a control for each."""
    saturation, given = saturation_of(site), site.argument("palette")
    drawn = [paled(each, saturation) for each in palette.colours]
    own = [at for at, each in enumerate(drawn) if is_near(each, shown(element))]

    def place(at: int) -> Place:
        def write(new: str) -> Edits:
            colours = map(site.source, [*drawn[:at], new, *drawn[at + 1 :]])
            return with_keywords(site, palette=f"[{', '.join(colours)}]")

        literal = given and saturation == 1 and literal_place(site, [given], drawn[at], (at,))
        return literal or Place(write, given.lineno if given else None, site.repeats)

    if own and site.add:
        yield control.colour("Colour", shown(element) or "", place(own[0]))
    elif site.add and element.kind == "markers" and not element.fill:
        for at, level in enumerate(palette.levels[:_MOST_LEVELS]):
            key = f"colour-{at + 1}" if at else "colour"
            yield control.colour(f"Colour of {quoted(level)}", drawn[at], place(at), key)


def with_keywords(site: CallSite, **values: str) -> Edits:
    """Sets keywords. Colours are written as they show, so seaborn must not pale them."""
    values |= {"saturation": "1"} if saturation_of(site) != 1 else {}
    own = {each.arg: each.value for each in site.calls[0].keywords}
    added = {name: value for name, value in values.items() if name not in own}
    edits = {site.script.span(own[name]): it for name, it in values.items() if name in own}
    return writing.merged(edits, site.add(added)) if site.add else edits


def saturation_of(site: CallSite) -> float:
    if kind_of(site) not in _DESATURATING or site.constant("fill") is False:
        return 1
    given = site.constant("saturation")
    return given if isinstance(given, int | float) else _USUAL_SATURATION


def paled(colour: str, saturation: float) -> str:
    hue, lightness, full = colorsys.rgb_to_hls(*(each / 255 for each in bytes.fromhex(colour[1:])))
    levels = colorsys.hls_to_rgb(hue, lightness, full * min(max(0, saturation), 1))
    return f"#{bytes(round(255 * each) for each in levels).hex()}"


def is_near(colour: str, other: str | None) -> bool:
    """A palette's colours were rounded before they were paled, and those that are drawn after."""
    levels = zip(*(bytes.fromhex(each[1:]) for each in (colour, other or colour)), strict=True)
    return bool(other) and all(abs(one - two) <= 1 for one, two in levels)
