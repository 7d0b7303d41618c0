"""Reads Python that anyone may have written, and never runs it."""

import ast
import re
from functools import lru_cache
from typing import Any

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


_SIMPLE = re.compile(r"'([^'\\\0\r\n\ud800-\udfff]*)'|-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?")


def literal_value(text: str) -> Any:
    """As `ast.literal_eval`, but many times quicker for what most cells hold."""
    if not (simple := _SIMPLE.fullmatch(text)):
        return ast.literal_eval(text)
    return simple[1] if text[0] == "'" else float(text) if simple[2] else int(text)
