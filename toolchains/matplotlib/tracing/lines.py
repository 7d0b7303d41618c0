"""Finds the lines of the program that drew an element, that styled it and that hold its values."""

import ast
import functools
import sys
from collections.abc import Iterable, Mapping
from importlib.util import decode_source
from types import CodeType
from typing import Any

from matplotlib.colors import to_hex

from toolchains.editing.python.nodes import arguments, start
from toolchains.editing.python.source import PythonSource
from toolchains.editing.python.values import defining_lines
from toolchains.matplotlib.tracing.history import Execution
from toolchains.syntax import tree_of
from toolchains.trace import MOST_SERIES, MOST_VARIABLES, Palette, Value
from toolchains.tracing import as_label, other_lines

_positions = functools.cache(lambda code: [*code.co_positions()])


def variables_in(program: bytes) -> set[str]:
    """The targets of its loops, and the parameters of its functions."""
    tree = tree_of(program.decode(errors="replace"))
    return {name for node in ast.walk(tree) for name in _bound_by(node)}


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.For | ast.comprehension):
        return [each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)]
    if isinstance(node, ast.FunctionDef):
        return [each.arg for each in (*node.args.args, *node.args.kwonlyargs)]
    return []


class ProgramLines:
    def __init__(self, program: bytes, calls: Iterable[Execution]) -> None:
        """`calls` are all that drew or styled something."""
        self._source = PythonSource(decode_source(program), deepest=sys.maxsize)
        steps = {step for call in calls for step in call.stack}
        self._located = {step: self._locate(*step) for step in steps}
        self._drawing = {lines.start for lines, _ in self._located.values()}
        self.fields = functools.cache(self._fields)
        self._values = functools.cache(self._value_lines)

    def _fields(self, calls: tuple[Execution, ...]) -> dict[str, Any]:
        """Those of the element that the first call drew and the others styled."""
        if not calls:
            return {}
        (own, node), *callers = stack = [self._located[step] for step in calls[0].stack]
        setters = [self._located[call.stack[0]] for call in calls[1:]]
        others = [lines.start for lines, _ in (*setters, *callers)]
        others += [line for _, call in stack if call for line in self._values(call)]
        return {
            "line": own.start,
            "last_line": own[-1],
            "call": node and (*start(node), node.end_lineno, node.end_col_offset),
            "styled_on": other_lines(others, own),
            "when": self._when(node, calls[0]) if node else (),
        }

    def _when(self, call: ast.Call, execution: Execution) -> tuple[tuple[str, Value], ...]:
        around = self._source.loops_around(call)[::-1]
        names = dict.fromkeys(name for each in around for name in _bound_by(each))
        known = [(name, execution.values[name]) for name in names if name in execution.values]
        return tuple(known[:MOST_VARIABLES])

    def palettes(self, plotters: Mapping[Execution, Any]) -> tuple[Palette, ...]:
        found = {}
        for execution, plotter in plotters.items():
            hues = getattr(plotter, "_hue_map", None)
            node = self._located.get(execution.stack[0], (None, None))[1]
            if node and hues and hues.lookup_table:
                table = {} if hues.map_type == "numeric" else hues.lookup_table
                listed = [level for level in hues.levels if level in table][:MOST_SERIES]
                found[node] = Palette(
                    call=(node.end_lineno, node.end_col_offset),
                    levels=[as_label(str(level))[:40] for level in listed],
                    colours=[to_hex(table[level]) for level in listed],
                )
        return tuple(found.values())[:MOST_SERIES]

    def _locate(self, code: CodeType, instruction: int) -> tuple[range, ast.Call | None]:
        line, last_line, _, last_column = _positions(code)[instruction // 2]
        node = self._source.call_ending.get((last_line, last_column))
        line = node.lineno if node else line or code.co_firstlineno
        return range(line, (last_line or line) + 1), node

    def _value_lines(self, call: ast.Call) -> list[int]:
        return [*defining_lines(self._source, arguments(call), self._drawing)]
