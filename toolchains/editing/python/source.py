"""A Python program that is parsed and never run."""

import ast
import re
import warnings
from bisect import bisect_left
from collections import defaultdict

from toolchains import InputError
from toolchains.editing.spans import Span

DEEPEST = 150

_LINE_END = re.compile(rb"\r\n?|\n")
_CONTINUATION = re.compile(rb"[\x80-\xbf]")  # a byte of UTF-8 that begins no character


class Source:
    def __init__(self, program: str) -> None:
        self.program = program
        self.tree = _parse(program)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.places: dict[ast.AST, int] = {}
        """The index of each item of a list or tuple, and of each argument without a keyword."""
        self.reads: dict[str, list[ast.Name]] = defaultdict(list)
        """Where each name is read, in any scope."""
        encoded = program.encode()  # in whose bytes Python gives its places
        self._starts = [0, *(found.end() for found in _LINE_END.finditer(encoded))]
        self._continuations = [found.start() for found in _CONTINUATION.finditer(encoded)]
        pending: list[tuple[ast.AST, int]] = [(self.tree, 0)]
        while pending:
            node, depth = pending.pop()
            if depth > DEEPEST:
                raise InputError(f"The program is nested more than {DEEPEST} deep.")
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.reads[node.id].append(node)
            if isinstance(node, ast.List | ast.Tuple | ast.Call):
                items = node.args if isinstance(node, ast.Call) else node.elts
                self.places.update((item, place) for place, item in enumerate(items))
            for child in reversed(list(ast.iter_child_nodes(node))):
                self.parents[child] = node
                pending.append((child, depth + 1))

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        """Not for a node inside an f-string, whose place Python 3.11 does not know."""
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self._offset(node.lineno, node.col_offset), end)

    def _offset(self, line: int, byte: int) -> int:
        place = self._starts[line - 1] + byte
        return place - bisect_left(self._continuations, place)


def _parse(program: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a `\alpha` that is not raw
            return ast.parse(program)
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno or 1} is not valid Python: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"The program is nested more than {DEEPEST} deep.") from None
    except ValueError as error:
        raise InputError(f"The program is not valid Python: {error}.") from None
