"""A Python program that is parsed and never run."""

import ast
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator

from toolchains.editing.python.names import COMPREHENSIONS, NameResolver
from toolchains.editing.python.nodes import start
from toolchains.editing.spans import Span
from toolchains.errors import InputError
from toolchains.notebooks import as_python
from toolchains.syntax import called

_DEEPEST = 150
_MOST_STEPS = 100_000
_LINE_END = re.compile(rb"\r\n?|\n")
_CONTINUATION = re.compile(rb"[\x80-\xbf]")  # a byte of UTF-8 that begins no character


class PythonSource:
    def __init__(self, program: str, deepest: int = _DEEPEST) -> None:
        """`deepest` limits the nesting, for the sake of readers that recurse."""
        self.program, self.tree, self._steps = program, _parse(program), 0
        self.parents: dict[ast.AST, ast.AST] = {}
        self.indices: dict[ast.AST, int] = {}
        """Of each item of a list or tuple, and of each argument without a keyword."""
        encoded = program.encode()  # Python counts columns in these bytes
        self._starts = [0, *(found.end() for found in _LINE_END.finditer(encoded))]
        self._continuations = [found.start() for found in _CONTINUATION.finditer(encoded)]
        pending: list[tuple[ast.AST, int]] = [(self.tree, 0)]
        while pending:
            node, depth = pending.pop()
            if depth > deepest:
                raise InputError(f"The program is nested more than {deepest} deep.")
            if isinstance(node, ast.List | ast.Tuple | ast.Call):
                items = node.args if isinstance(node, ast.Call) else node.elts
                self.indices.update((item, index) for index, item in enumerate(items))
            for child in reversed(list(ast.iter_child_nodes(node))):
                self.parents[child] = node
                pending.append((child, depth + 1))
        self.names = NameResolver(self.tree, self.parents)
        self.calls = sorted((n for n in self.parents if isinstance(n, ast.Call)), key=start)
        self.call_ending = {(call.end_lineno, call.end_col_offset): call for call in self.calls}
        """By line and column. For the interpreter, a method's call starts at the method's name."""

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        """Not for a node inside an f-string, whose place Python 3.11 does not know."""
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self._offset(node.lineno, node.col_offset), end)

    def text(self, node: ast.expr | ast.stmt) -> str:
        span = self.span(node)
        return self.program[span.start : span.end]

    def calls_of(self, *functions: str) -> list[ast.Call]:
        return [call for call in self.calls if called(call) in functions]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(each for each in fields if isinstance(each, list) and statement in each)

    def loops_around(self, node: ast.AST) -> list[ast.AST]:
        """The outermost first. A function counts as a loop over its calls."""
        found: list[ast.AST] = []
        for outer in self.ancestors(node):
            if isinstance(outer, COMPREHENSIONS):
                found += [each for each in outer.generators[::-1] if node not in outer.generators]
            elif isinstance(outer, ast.For | ast.While | ast.FunctionDef) and node in outer.body:
                found.append(outer)
            node = outer
        return found[::-1]

    def count_step(self) -> None:
        """A few lines can define a value that takes for ever to follow."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise InputError("The program's values are too tangled to follow.")

    def _offset(self, line: int, byte: int) -> int:
        place = self._starts[line - 1] + byte
        return place - bisect_left(self._continuations, place)


def _parse(program: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a `\alpha` that is not raw
            return ast.parse(as_python(program))
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno or 1} is not valid Python: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"The program is nested more than {_DEEPEST} deep.") from None
    except ValueError as error:
        raise InputError(f"The program is not valid Python: {error}.") from None
