"""Finds the literal behind a colour that the render shows."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from toolchains.editing import control
from toolchains.editing.control import Edits, Place, Setting
from toolchains.editing.values import Colour
from toolchains.matplotlib.controls.site import Found, Site, is_literal
from toolchains.matplotlib.literals.colours import colour_in, rgb_span


def colour(
    site: Site, label: str, names: str, present: str | None, items: Sequence[int] = ()
) -> Iterator[Setting]:
    """`items` are the places that it may have in a list of colours."""
    if present and (place := colour_place(site, names, present, items)):
        yield control.colour(label, present, place)


def colour_place(site: Site, names: str, present: str, items: Sequence[int] = ()) -> Place | None:
    argument = site.argument(names)
    if argument and (place := literal_place(site, [argument], present, items)):
        return place
    own = site.for_this_pass(argument) if argument and site.repeats else None
    place = own or (site.replacing(argument, site.repeats) if argument else site.place(None, names))
    return place and place.through(site.source)


def literal_place(
    site: Site, arguments: Iterable[ast.expr], present: str, items: Sequence[int] = ()
) -> Place | None:
    """The literal that the arguments lead to, or else any that they may hold, of this colour."""
    for argument in arguments:
        followed = [site.follow(argument, item) for item in (None, *items)]
        for found in followed:
            if _shows(found.value, present):
                return _place(site, found.value, found.shared)
        if same := [each for each in site.values.possibilities(argument) if _shows(each, present)]:
            return _place(site, same[0], True)
    return None


def _shows(node: ast.expr, present: str) -> bool:
    return is_literal(node) and colour_in(node) == present


def _place(site: Site, node: ast.expr, shared: bool) -> Place:
    script = site.script
    span = script.span(node)

    def write(new: str) -> Edits:
        if isinstance(node, ast.Tuple):
            levels = rgb_span(script, node)
            return {levels: Colour(levels, new, "", "", "fractions").written(new, script.program)}
        was = str(getattr(node, "value", ""))
        alpha = was[7:] if was.startswith("#") else ""
        cased = new.upper() if was.startswith("#") and was.isupper() else new
        return {span: site.source(cased + alpha, Found(node, node, shared, False))}

    return Place(write, node.lineno, shared)
