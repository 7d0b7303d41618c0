"""Reads Python that anyone may have written, and never runs it."""

import ast
from functools import lru_cache

from toolchains.notebooks import as_python

UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
"""What `ast.parse` and `ast.literal_eval` may raise."""


@lru_cache(maxsize=256)
def tree_of(program: str) -> ast.Module:
    """Empty if the program does not parse. It is shared, so leave it unchanged."""
    try:
        return ast.parse(as_python(program))
    except UNREADABLE:
        return ast.Module(body=[], type_ignores=[])


def called(node: ast.AST) -> str:
    """The name of the function or method. It is empty unless this is a call of one."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def imported(tree: ast.AST) -> set[str]:
    """The top-level modules that it imports anywhere."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return {name.partition(".")[0] for name in names}
