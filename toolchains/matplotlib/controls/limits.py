"""An axis's limits, and the spacing of its ticks."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from toolchains.editing.control import Place, Range, Setting, number, plain
from toolchains.editing.python.nodes import keyword
from toolchains.matplotlib.controls.call_site import CallSite, adding_to
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.scales import Scale, axis_scale, edges
from toolchains.matplotlib.controls.script import pandas_kind
from toolchains.syntax import called

_ENDS = {"x": ("left xmin", "right xmax"), "y": ("bottom ymin", "top ymax")}
_MOST_TICKS = 100


def limits(chart: Chart, axes: int, letter: str) -> Iterator[Setting]:
    panel, scale = chart.panel(axes), axis_scale(chart, axes, letter)
    calls = [
        c for c in panel.calls if pandas_kind(c) or c in panel.named(f"{letter}lim", "set", "axis")
    ]
    site = panel.site(calls, panel.new(f"set_{letter}lim"))
    given = [_given(site, letter, end) for end in (0, 1)]
    found = [site.follow(each) if each else None for each in given]
    read = [scale.reading(each) if scale else None for each in edges(chart.elements[axes], letter)]
    low, high = (
        f.number if f and f.number is not None else r for f, r in zip(found, read, strict=True)
    )
    span = abs(high - low) if low is not None and high is not None else 0
    for end, (word, value) in enumerate((("from", low), ("to", high))):
        literal = found[end]
        if literal and literal.number is not None:
            place: Place | None = site.replacing(literal.value, literal.shared)
        else:
            place = _new(site, _ENDS[letter][end].split()[0])
        if place and value is not None:
            label = f"{letter.upper()} axis {word}"
            yield number(label, value, place.through(plain), _range(value, span, scale))


def _range(value: float, span: float, scale: Scale | None) -> Range:
    if scale and scale.is_log and value > 0:
        return Range(value / 10, value * 10, value / 10, least=1e-12)
    return Range.around(value, span)


def _given(site: CallSite, letter: str, end: int) -> ast.expr | None:
    """The last argument that sets this limit, alone or among others."""
    for call in reversed(site.calls):
        several, index = keyword(call, f"{letter}lim"), end
        if called(call) == "axis" and call.args and site.values.length(call.args[0]) == 4:
            several, index = call.args[0], end + 2 * (letter == "y")
        elif called(call).endswith("lim"):
            is_sole = len(call.args) == 1 and not call.keywords
            if is_sole and site.follow(call.args[0]).number is None:
                several = call.args[0]
            elif alone := replace(site, calls=[call]).argument(_ENDS[letter][end]):
                return alone
        if several:
            return site.values.item(several, index)
    return None


def _new(site: CallSite, name: str) -> Place | None:
    last = site.calls[-1] if site.calls else None
    if last and called(last).endswith("lim") and not last.args:
        site = replace(site, calls=[last], add=adding_to(site.script, last))
        return site.replacing(given) if (given := site.argument(name)) else site.place(None, name)
    return replace(site, calls=[]).place(None, name)


def spacing(chart: Chart, axes: int, letter: str) -> Iterator[Setting]:
    panel, scale, pyplot = chart.panel(axes), axis_scale(chart, axes, letter), chart.script.pyplot
    if not (scale and scale.spacing and pyplot) or panel.tick_lists(letter).argument("labels"):
        return
    if place := panel.sole_argument(f"{letter}axis.set_major_locator"):
        low, high = map(scale.value, edges(chart.elements[axes], letter))
        present, step = float(plain(scale.spacing)), Range.around(5 * scale.spacing).step
        slider = Range(max(step, present / 4), 4 * present, step, abs(high - low) / _MOST_TICKS)
        located = place.through(lambda new: f"{pyplot}.MultipleLocator({plain(new)})")
        yield number("Tick spacing", present, located, slider)
