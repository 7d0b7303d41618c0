"""The numbers that a call is given: its data, and whatever else has no control of its own."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from toolchains.editing.control import ANGLE, FRACTION, Range, Setting, in_words, number, plain
from toolchains.editing.python.nodes import arguments
from toolchains.editing.python.uses import uses
from toolchains.matplotlib.controls.call_site import CallSite, Resolved
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.script import pandas_kind, plot_kind
from toolchains.matplotlib.literals.meanings import Meaning, meaning
from toolchains.trace import MOST_POINTS, Element

_MOST_VALUES = 12
_CURVES = re.compile(r"plot|line|semilog[xy]|loglog|step|errorbar|scatter")
_RULES = re.compile(r"ax[hv](line|span)|[hv]lines")
_COUNTS = ("levels", "gridsize", "markevery")


def values(chart: Chart, element: Element, site: CallSite) -> Iterator[Setting]:
    """Controls for the data, if the script has it as a list."""
    column = _column(chart, element, site)
    if not (column and (items := site.values.items(column))):
        return
    if element.kind == "bar" or element.role == "slice":
        wanted = {"Value": element.ordinal or 0}
    else:
        wanted = {f"Value {n + 1}": n for n in range(min(len(items), MOST_POINTS))}
    numbers = [site.follow(each).number or 0 for each in items[:200]]
    largest = max(map(abs, numbers))
    are_counts = largest >= 10 and all(isinstance(each, int) for each in numbers)
    for label, index in wanted.items():
        if (found := site.follow(column, index)).number is not None:
            slider = Range.around(found.number, largest, 0 if element.role == "slice" else None)
            slider = replace(slider, step=max(slider.step, 1)) if are_counts else slider
            place = site.replacing(found.value, found.shared).through(plain)
            is_listed = label == "Value" or len(items) <= _MOST_VALUES
            yield replace(number(label, found.number, place, slider), is_listed=is_listed)


def cells(site: CallSite) -> Iterator[Setting]:
    """For each cell of a heat map, row by row, if the script has it as a list of lists."""
    grids = site.calls[0].args[-1:]
    rows = [site.values.items(row) for grid in grids for row in site.values.items(grid) or ()]
    for at, cell in enumerate([each for row in rows for each in row or ()][:MOST_POINTS], 1):
        if (found := site.follow(cell)).number is not None:
            place = site.replacing(found.value, found.shared).through(plain)
            made = number(f"Value {at}", found.number, place, Range.around(found.number))
            yield replace(made, is_listed=False)


def _column(chart: Chart, element: Element, site: CallSite) -> ast.expr | None:
    call, index = site.calls[0], element.ordinal or 0
    kind, data = plot_kind(call), [each for each in call.args if site.follow(each).string is None]
    if pandas_kind(call):
        return _of_frame(site, chart.run(element)[0] if element.kind == "bar" else index)
    if kind in ("bar", "barh"):
        return site.argument("height" if kind == "bar" else "width")
    if kind == "stackplot" and len(data) > 2:
        return data[min(index + 1, len(data) - 1)]
    if kind == "pie" or (_CURVES.fullmatch(kind) and len(data) <= 2):
        return next(iter(data if kind == "pie" else data[::-1]), None)
    return None


def _of_frame(site: CallSite, series: int) -> ast.expr | None:
    call = site.calls[0]
    frame: ast.expr = call.func
    while isinstance(frame, ast.Attribute):
        frame = frame.value
    columns = site.values.entries(frame) or {}
    if site.argument("y") or plot_kind(call) not in ("line", "bar", "barh", "area"):
        return columns.get(site.constant("y")) if plot_kind(call) != "hist" else None
    numeric = (c for c in columns.items() if site.follow(c[1], 0).string is None)
    drawn = [column for name, column in numeric if name != site.constant("x")]
    return drawn[series] if series < len(drawn) else None


def with_other_numbers(site: CallSite, settings: Iterable[Setting]) -> Iterator[Setting]:
    """`settings`, then one for each other number among the call's arguments."""
    taken = set()
    for each in settings:
        taken.add(each.place.span)
        yield each
    for found, what in _numbers(site) if site.calls else ():
        place = site.replacing(found.value, found.shared).through(plain)
        if place.span not in taken and found.number is not None:
            taken.add(place.span)
            label = in_words(what.name).capitalize()
            yield number(label, found.number, place, _range(found.number, what))


def _numbers(site: CallSite) -> Iterator[tuple[Resolved, Meaning]]:
    call = site.calls[0]
    for argument in arguments(call):
        pair = argument.elts if isinstance(argument, ast.Tuple) and len(argument.elts) == 2 else []
        for found in map(site.follow, pair or [argument]):
            own = uses(site.script, found.value) if found.number is not None else []
            what = next((meaning(use) for use in own if use.node is call), None)
            if what and _RULES.fullmatch(what.key):
                name = "position" if call.args[:1] == [argument] else "end"
                yield found, what._replace(name=name)
            elif what and (what.role not in ("data", "structure") or what.key in _COUNTS):
                yield found, what


def _range(value: float, what: Meaning) -> Range:
    if what.key in _COUNTS and isinstance(value, int):
        return Range.count(value, least=2)
    fixed = {"opacity": FRACTION, "angle": ANGLE}.get(what.role)
    return fixed or Range.around(value, max(abs(value), 0.2), 0 if what.role == "size" else None)
