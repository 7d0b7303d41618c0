"""The controls of the whole figure: its size, its background and its type."""

from collections.abc import Iterator
from functools import partial

from toolchains.editing import control
from toolchains.editing.control import Place, Range, Setting, plain
from toolchains.editing.python.nodes import start
from toolchains.matplotlib.controls import margins
from toolchains.matplotlib.controls.call_site import FAMILIES, FONT_SIZE, Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.colours import colour
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called

_INCHES = Range(1, 16, 0.1, least=0.2, most=100)


def settings(figure: Figure) -> Iterator[Setting]:
    yield from _size(figure)
    yield from margins.settings(figure)
    setters = [c for c in figure.site(figure.elements[0]).calls if called(c).startswith("set")]
    calls = [*figure.whole.calls[:1], *sorted(setters, key=start), *figure.later("savefig")]
    takes_it = figure.maker and not pandas_kind(figure.maker)
    site = Site(figure.script, calls, figure.whole.home if takes_it else figure.new("set"))
    if not site.constant("transparent"):
        yield from colour(site, "Background", "facecolor", figure.elements[0].fill)
    if any(each.kind == "text" for each in figure.elements):
        yield from _type(figure)


def _type(figure: Figure) -> Iterator[Setting]:
    """Of all text that has none of its own."""
    site, pyplot = Site(figure.script, []), figure.script.pyplot

    def setting(name: str, default: object) -> tuple[object, Place | None]:
        if given := figure.script.rc_param(name):
            return site.values.constant(given), site.replacing(given, shared=True)
        target = f"{pyplot}.rcParams[{site.source(name)}]"
        place = Place(lambda source: figure.at_start(f"{target} = {source}"), shared=True)
        return default, place if pyplot and not figure.is_styled else None

    size, place = setting("font.size", 10)
    if place and isinstance(size, int | float):
        yield control.number("Font size", size, place.through(plain), FONT_SIZE)
    family, place = setting("font.family", FAMILIES[0])
    if place and isinstance(family, str):
        yield control.choice("Font", family, place.through(site.source), FAMILIES)


def _size(figure: Figure) -> Iterator[Setting]:
    site = figure.whole
    resized = [call.args for call in site.calls[1:] if len(call.args) == 2]
    given = site.argument("figsize size_inches")
    pair = resized[-1] if resized else site.values.items(given) if given else None
    shown = [round(figure.points(side) / 72, 1) for side in (figure.width, figure.height)]
    for index, label in enumerate(("Width in inches", "Height in inches")):
        found = site.follow(pair[index]) if pair and len(pair) == 2 else None
        if found and found.number is not None:
            written = site.replacing(found.value, found.shared).through(plain)
            yield control.number(label, found.number, written, _INCHES)
        elif not given and not figure.is_cropped and (place := _new_size(figure)):
            one_side = place.through(partial(_with, shown, index))
            yield control.number(label, shown[index], one_side, _INCHES)


def _with(sides: list[float], index: int, new: float) -> list[float]:
    return [*sides[:index], new, *sides[index + 1 :]]


def _new_size(figure: Figure) -> Place | None:
    home, pyplot = figure.whole.home, figure.script.pyplot
    if home:
        place = Place(lambda size: home({"figsize": size}))
    elif figure.is_implied:
        place = Place(lambda size: figure.at_start(f"{pyplot}.figure(figsize={size})"))
    else:
        return None
    return place.through(lambda sides: f"({', '.join(map(plain, sides))})")
