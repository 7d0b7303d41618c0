"""The named values at the top level of a Python script."""

import ast
from collections.abc import Iterator

from toolchains.editing.dimensions.named import Named, literal
from toolchains.editing.python.source import PythonSource
from toolchains.syntax import called


def read(program: str) -> Iterator[Named]:
    source = PythonSource(program)
    for statement in source.tree.body:
        match statement:
            case ast.Assign([target], value) | ast.AnnAssign(target, value=ast.expr() as value):
                yield from _assigned(source, target, value)


def _assigned(source: PythonSource, target: ast.expr, value: ast.expr) -> Iterator[Named]:
    match target, value:
        case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values):
            for name, each in zip(names, values, strict=True):
                yield from _assigned(source, name, each)
        case ast.Name(name), _ if reads := source.names.reads(target):
            counted = any(_counts(source, each) for each in reads)
            parts = _parts(name, value)
            for part, each in parts or [(name, value)]:
                span = source.span(each)
                yield from literal(source.program, str(part), span, is_count=counted and not parts)


def _parts(name: str, value: ast.expr) -> list[tuple[object, ast.expr]]:
    match value:
        case ast.Dict(keys, items):
            return [(getattr(key, "value", ""), it) for key, it in zip(keys, items, strict=True)]
        case ast.Tuple(items) | ast.List(items) if len(items) <= 4:
            return [(f"{name} {n}", item) for n, item in enumerate(items, 1)]
    return []


def _counts(source: PythonSource, node: ast.AST) -> bool:
    """Whether Python would refuse a fraction where this is used."""
    while isinstance(parent := source.parents[node], ast.BinOp):
        node = parent
    function = called(parent) if isinstance(parent, ast.Call) else ""
    places = {"range": (0, 1, 2), "polygon": (0,), "polarArray": (3,), "rarray": (2, 3)}
    keyword = getattr(parent, "arg", None) or ""
    return source.indices.get(node) in places.get(function, ()) or keyword.lower().endswith(
        ("count", "nsides", "vertices", "segments", "subdivisions")
    )
