"""Drags of texts and annotations."""

import ast
from collections.abc import Sequence
from functools import partial

from toolchains.editing.control import Edits, Move
from toolchains.editing.python.nodes import is_written, keyword, number_in
from toolchains.editing.python.writing import merged
from toolchains.editing.spans import Span
from toolchains.matplotlib.controls.call_site import Site
from toolchains.matplotlib.controls.chart import Figure
from toolchains.matplotlib.controls.dragging import (
    Nudge,
    Rulers,
    dropped,
    in_points,
    is_in,
    shares_of,
    shifted,
)
from toolchains.matplotlib.controls.scales import ruler
from toolchains.syntax import called
from toolchains.trace import Element


def mover(figure: Figure, element: Element) -> Move | None:
    site = figure.site(element)
    name = called(site.calls[0]) if site.calls else ""
    if name in ("text", "figtext"):
        return _text(figure, element, site)
    return _annotation(figure, element, site) if name == "annotate" else None


def _text(figure: Figure, element: Element, site: Site) -> Move | None:
    call, (x, y, words) = site.calls[0], map(site.argument, "xys")
    if not (x and y and words):
        return None
    system = _system(site, "transform")
    rulers = _rulers(figure, element, system or "data")
    # A computed place may be a category or a date, to which no number can be added.
    is_numeric = all(site.follow(each).number is not None or _is_sum(each) for each in (x, y))
    if rulers and (is_numeric or system or element.parent is None):
        return partial(_moved, figure, element, site, [x, y], rulers)
    is_plain = call.args == [x, y, words] and isinstance(call.func, ast.Attribute)
    is_plain &= not site.script.program[: site.script.span(words).start].rstrip().endswith("(")
    if is_plain and element.parent is not None and not keyword(call, "fontdict"):
        return partial(_as_annotation, figure, site)
    return None


def _annotation(figure: Figure, element: Element, site: Site) -> Move | None:
    given, home = site.argument("xytext"), site.home
    if not given and home and not site.argument("textcoords"):
        return lambda dx, dy: home(_offset(figure, site, dx, dy))
    rulers = _rulers(
        figure, element, _system(site, "textcoords") or _system(site, "xycoords") or "data"
    )
    pair = site.values.items(given) if given else None
    if not (rulers and pair and len(pair) == 2 and all(map(is_written, pair))):
        return None
    is_numeric = all(site.follow(each).string is None for each in pair)
    return partial(_moved, figure, element, site, pair, rulers) if is_numeric else None


def _moved(
    figure: Figure,
    element: Element,
    site: Site,
    place: Sequence[ast.expr],
    rulers: Rulers,
    *drag: float,
) -> Edits:
    """Outside its axes it bears on an automatic layout, so there it is moved after that."""
    if setter := _setter(figure, element):
        axes, numbers = figure.elements[element.parent or 0], [site.follow(e).number for e in place]
        is_inside = is_in(element.box, axes) and is_in(dropped(element, drag), axes)
        if isinstance(earlier := figure.given_after_layout(setter), ast.Tuple):
            place = earlier.elts
        elif not is_inside and numbers[0] is not None and numbers[1] is not None:
            x, y = (each.source for each in map(Nudge, (numbers[0], numbers[1]), rulers, drag))
            return figure.after_layout(f"{setter}(({x}, {y}))")
    return merged(*map(partial(shifted, site), place, rulers, drag))


def _setter(figure: Figure, element: Element) -> str | None:
    """Where the layout is automatic, and the order of drawing tells which of the texts it is."""
    axes, siblings = figure.lasting_name(element.parent), figure.children(element.parent)
    texts = [each for each in siblings if (each.kind, each.role) == ("text", "")]
    is_reordered = any(keyword(call, "zorder") for call in filter(None, map(figure.call, texts)))
    has_blank = any(each.role == "arrow" and not each.label for each in siblings)
    if not (axes and figure.reflows) or is_reordered or has_blank or element not in texts:
        return None
    return f"{axes}.texts[{texts.index(element)}].set_position"


def _offset(figure: Figure, site: Site, *drag: float) -> dict[str, str]:
    x, y = (each.source for each in map(Nudge, (0, 0), in_points(figure), drag))
    return {"xytext": f"({x}, {y})", "textcoords": site.source("offset points")}


def _as_annotation(figure: Figure, site: Site, dx: float, dy: float) -> Edits:
    """An annotation can stand some points away from any kind of place."""
    script, call = site.script, site.calls[0]
    (x, y, words), name_end = call.args, script.span(call.func).end
    keywords = _offset(figure, site, dx, dy) | {"annotation_clip": "False"}
    systems = (each for each in call.keywords if each.arg == "transform")
    return {
        Span(name_end - len("text"), name_end): "annotate",
        script.span(x): script.text(words),
        script.span(y): f"({script.text(x)}, {script.text(y)})",
        script.span(words): ", ".join(f"{name}={value}" for name, value in keywords.items()),
    } | {script.span(each): f"xycoords={script.text(each.value)}" for each in systems}


def _rulers(figure: Figure, element: Element, system: str) -> Rulers | None:
    """For coordinates that are named as in `textcoords` or `transform`."""
    if system.endswith("points"):
        return in_points(figure)
    if system.endswith(("figure fraction", "transFigure")) or element.parent is None:
        return shares_of(figure.elements[0])
    if system.endswith(("axes fraction", "transAxes")):
        return shares_of(figure.elements[element.parent])
    across, up = (ruler(figure, element.parent, letter) for letter in "xy")
    return (across, up) if across and up and system.endswith(("data", "transData")) else None


def _system(site: Site, name: str) -> str | None:
    found = site.find(name)
    return found.string or site.script.text(found.argument) if found else None


def _is_sum(node: ast.expr) -> bool:
    terms = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    return any(number_in(each) is not None for each in terms)
