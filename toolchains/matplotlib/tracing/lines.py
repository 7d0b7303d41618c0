"""Finds the lines of the program that drew an element, that styled it and that hold its values."""

import ast
import functools
import sys
from collections.abc import Iterable
from importlib.util import decode_source
from types import CodeType
from typing import Any

from toolchains.editing.python.nodes import arguments, start
from toolchains.editing.python.source import PythonSource
from toolchains.editing.python.values import defining_lines
from toolchains.matplotlib.tracing.history import Execution
from toolchains.tracing import other_lines

_positions = functools.cache(lambda code: [*code.co_positions()])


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
        }

    def _locate(self, code: CodeType, instruction: int) -> tuple[range, ast.Call | None]:
        line, last_line, _, last_column = _positions(code)[instruction // 2]
        node = self._source.call_ending.get((last_line, last_column))
        line = node.lineno if node else line or code.co_firstlineno
        return range(line, (last_line or line) + 1), node

    def _value_lines(self, call: ast.Call) -> list[int]:
        return [*defining_lines(self._source, arguments(call), self._drawing)]
