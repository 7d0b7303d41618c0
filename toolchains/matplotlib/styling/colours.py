"""Gives a chart other colours: in its literals, in its cycle, and failing those as it finishes."""

import ast
import re
from collections.abc import Mapping
from importlib import resources

from matplotlib.colors import is_color_like, to_hex

from toolchains.editing.control import Edits
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword, string_in
from toolchains.editing.spans import rewrite
from toolchains.editing.values import Colour
from toolchains.matplotlib.controls import seaborn_plots
from toolchains.matplotlib.controls.chart import Chart
from toolchains.matplotlib.controls.formats import FormatString
from toolchains.matplotlib.controls.script import Script
from toolchains.matplotlib.literals.colours import HEX, colour_literal
from toolchains.matplotlib.literals.constants import constants
from toolchains.matplotlib.literals.meanings import is_colour
from toolchains.matplotlib.styling import statements
from toolchains.matplotlib.styling.settings import CYCLE, cycle_code
from toolchains.style import Draw
from toolchains.trace import Element, Trace

Changes = Mapping[str, str]

_HELPER = "recolour"
_OF_THE_CYCLE = re.compile(r"C\d+")


def recoloured(program: str, trace: Trace, changes: Changes, draw: Draw | None) -> str:
    chart = Chart(program, trace)
    sources, edits = _seaborn(chart, trace, changes)
    edits = writing.merged(edits, _in_formats(chart, changes))
    made = statements.edited(
        program,
        lambda _: _in_literals(chart.script, sources) | _in_cycle(chart, trace, sources) | edits,
    )
    if not (draw and (now := draw(made))):
        return made
    left = _left_over(trace, now, changes)
    finished = _finished(made, now, left) if left else made
    return finished if finished == made or draw(finished) else made


def _in_literals(script: Script, changes: Changes) -> Edits:
    """A name such as `red` stays if it is also a label or a key."""
    edits, looked_for = Edits(), {key for table in _tables(script) for key in table.keys}
    for each in constants(script):
        literal, text = each.value, string_in(each.node) or ""
        if isinstance(literal, Colour) and literal.value in changes and each.node not in looked_for:
            uses = [
                use for use in each.uses if use.call != "len" and not _is_passed(script, use.node)
            ]
            if HEX.fullmatch(text) or (
                all(map(is_colour, uses)) and not _OF_THE_CYCLE.fullmatch(text)
            ):
                edits[literal.span] = literal.written(changes[literal.value], script.program)
    return edits


def _is_passed(script: Script, call: ast.Call | None) -> bool:
    return bool(call and script.names.passed(call))


def _in_formats(chart: Chart, changes: Changes) -> Edits:
    """`"r--"` becomes `"--", color=…`."""
    edits = Edits()
    lines = (each for each in chart.elements if each.kind in ("line", "markers", "area", "shape"))
    for element in {each.call: each for each in lines if chart.call(each)}.values():
        form = FormatString.of(chart.site(element), element)
        letter = form.parts.get("colour", "C0")
        if (new := changes.get(_named(letter))) and not _OF_THE_CYCLE.fullmatch(letter):
            has_keyword = keyword(form.site.calls[0], "color", "c")
            if not has_keyword and (place := form.overriding("colour", "color")):
                edits |= place.write(new)
    return edits


def _named(colour: str) -> str:
    return to_hex(colour) if is_color_like(colour) else ""


def _in_cycle(chart: Chart, trace: Trace, changes: Changes) -> Edits:
    script, cycle = chart.script, [changes.get(each, each) for each in trace.cycle]
    if cycle == [*trace.cycle] or script.rc_param(CYCLE):
        return {}
    pyplot = statements.pyplot_in(script)
    themes = [script.statement(it) for it in script.calls if statements.sets_theme(script, it)]
    if pyplot and themes and (last := themes[-1]) not in script.tree.body:
        code = cycle_code(cycle, pyplot, " " * last.col_offset)
        return writing.after(script, last, f'{pyplot}.rcParams["{CYCLE}"] = {code}')
    pyplot = pyplot or "plt"
    code = f'{pyplot}.rcParams["{CYCLE}"] = {cycle_code(cycle, pyplot)}'
    return statements.at_the_top(script, trace, code)


def _seaborn(chart: Chart, trace: Trace, changes: Changes) -> tuple[Changes, Edits]:
    """The changes to the colours that it is given, which it may pale, and edits of its calls."""
    script, sources, edits = chart.script, dict(changes), Edits()
    for call in filter(script.is_seaborn, script.calls):
        own = [each for each in chart.elements if chart.call(each) is call]
        drawn = {colour for each in own for colour in _paints(each) if colour}
        if drawn.isdisjoint(changes):
            continue
        site, palette, values = chart.site(own[0]), chart.palette(call), {}
        given = [*(palette.colours if palette else trace.cycle)]
        if colour := site.find("color"):
            given += [it.value for it in [colour_literal(script, colour.value)] if it]
        for source in given:
            paled = seaborn_plots.paled(source, seaborn_plots.saturation_of(site))
            if near := next((it for it in drawn if seaborn_plots.is_near(paled, it)), None):
                sources[source] = changes.get(near, near)
        named = site.find("palette")
        is_written = named and (site.values.items(named.value) or site.values.entries(named.value))
        is_cycle = palette and not named and {*palette.colours} <= {*trace.cycle}
        if palette and palette.colours and not (is_written or is_cycle):
            listed = (site.source(sources.get(each, each)) for each in palette.colours)
            values["palette"] = f"[{', '.join(listed)}]"
        edits |= seaborn_plots.with_keywords(site, **values)
    return sources, edits


def _paints(element: Element) -> tuple[str | None, ...]:
    return element.fill, element.stroke, *element.fills


def _left_over(before: Trace, now: Trace, changes: Changes) -> Changes:
    """Each colour that is drawn where another is wanted, unless it is also right somewhere."""
    earlier = {each.name: each for each in before.elements}
    pairs = [
        (old, new)
        for element in now.elements
        if element.name in earlier
        for old, new in zip(_paints(earlier[element.name]), _paints(element), strict=False)
        if old and new
    ]
    right = {new for old, new in pairs if new == changes.get(old, old)}
    return {new: changes[old] for old, new in pairs if old in changes and new not in right}


def _tables(script: Script) -> list[ast.Dict]:
    """Those of the calls that `_finished` has written."""
    calls = script.calls_of(_HELPER)
    return [table for call in calls for table in call.args if isinstance(table, ast.Dict)]


def _finished(program: str, trace: Trace, changes: Changes) -> str:
    chart = Chart(program, trace)
    script = chart.script
    values = {old: writing.string(script, new) for old, new in changes.items()}
    if tables := _tables(script):
        return rewrite(program, writing.with_arguments(script, tables[-1], values))
    if not chart.name:
        return program
    table = ", ".join(f"{writing.string(script, old)}: {new}" for old, new in values.items())
    helper = resources.files(__package__).joinpath("recolour.py.txt").read_text("utf-8")
    definition = statements.at_the_top(script, trace, f"\n{helper}", needs_pyplot=False)
    call = chart.at_end(f"{_HELPER}({chart.name}, {{{table}}})")
    return rewrite(program, writing.merged(definition, call))
