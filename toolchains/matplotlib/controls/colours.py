"""Finds the literal behind a colour that the render shows."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from toolchains.editing import control
from toolchains.editing.control import Edits, Place, Setting
from toolchains.editing.values import Colour
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.literals.colours import colour_literal


def colour(
    site: CallSite, label: str, names: str, present: str | None, items: Sequence[int] = ()
) -> Iterator[Setting]:
    """`items` are the indices that it may have in a list of colours."""
    if present and (place := colour_place(site, names, present, items)):
        yield control.colour(label, present, place)


def colour_place(
    site: CallSite, names: str, present: str, items: Sequence[int] = ()
) -> Place | None:
    argument = site.argument(names)
    if argument and (place := literal_place(site, [argument], present, items)):
        return place
    if argument and (place := _looked_up(site, argument, present)):
        return place
    own = site.for_this_pass(argument) if argument and site.repeats else None
    place = own or (site.replacing(argument, site.repeats) if argument else site.place(None, names))
    return place and place.through(site.source)


def _looked_up(site: CallSite, argument: ast.expr, present: str) -> Place | None:
    """The one literal of this colour in a list or dict that a computed key picks from."""
    match site.values.follow(argument):
        case ast.Subscript(whole) | ast.Call(ast.Attribute(whole, "get")):
            held = {*site.values.possibilities(whole)}
            literals = ((node, colour_literal(site.script, node)) for node in held)
            same = [(node, it) for node, it in literals if it and it.value == present]
            if len(same) == 1:
                return Place(partial(_recoloured, site, same[0][1]), same[0][0].lineno, True)
    return None


def literal_place(
    site: CallSite, arguments: Iterable[ast.expr], present: str, items: Sequence[int] = ()
) -> Place | None:
    """A literal of this colour: the one that an argument resolves to, or else any in it."""
    for argument in arguments:
        followed = (site.follow(argument, item) for item in (None, *items))
        possible = ((each, True) for each in site.values.possibilities(argument))
        for node, shared in chain(((each.value, each.shared) for each in followed), possible):
            if (literal := colour_literal(site.script, node)) and literal.value == present:
                return Place(partial(_recoloured, site, literal), node.lineno, shared)
    return None


def _recoloured(site: CallSite, literal: Colour, new: str) -> Edits:
    return {literal.span: literal.written(new, site.script.program)}
