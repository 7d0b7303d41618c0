"""Follows a value forwards, through names, lists, loops and functions, to where it is used."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from toolchains.editing.python.nodes import WRAPPERS
from toolchains.editing.python.source import PythonSource
from toolchains.syntax import called

_MOST_STEPS = 100

Path = tuple[int | str, ...]


@dataclass(frozen=True)
class Use:
    call: str
    """The last part of the function's name. It is `[]` for an index, and `d` for `d[key] = …`."""
    parameter: str | int
    """A keyword, or an index among the arguments."""
    path: Path = ()
    """Where the value lies in the lists and dictionaries that are passed, outermost first."""
    is_operand: bool = False
    """It is part of a sum or a product that is passed there."""
    node: ast.Call | None = None


@dataclass(frozen=True)
class _Holder:
    """An expression that holds the value."""

    node: ast.AST
    path: Path = ()
    is_operand: bool = False

    def to(self, node: ast.AST, *outer: int | str) -> "_Holder":
        return _Holder(node, (*outer, *self.path), self.is_operand)

    def item(self) -> "_Holder":
        return replace(self, path=self.path[1:])

    def used(self, call: str, parameter: str | int, node: ast.Call | None = None) -> Use:
        return Use(call, parameter, self.path, self.is_operand, node)


def uses(source: PythonSource, node: ast.AST) -> list[Use]:
    found: list[Use] = []
    holders = [_Holder(node)]
    for holder in holders:
        for each in (*_onward(source, holder), *map(holder.to, _in_functions(source, holder))):
            if isinstance(each, Use):
                found.append(each)
            elif len(holders) < _MOST_STEPS and each not in holders:
                holders.append(each)
    return found


def _onward(source: PythonSource, held: _Holder) -> Iterator[Use | _Holder]:
    node = held.node
    match parent := source.parents[node]:
        case ast.List() | ast.Tuple():
            yield held.to(parent, source.indices[node])
        case ast.Dict(keys=keys, values=values) if node in values:
            key = keys[values.index(node)]
            yield held.to(parent, str(getattr(key, "value", "")))
        case ast.BinOp() | ast.UnaryOp():
            yield _Holder(parent, held.path, True)
        case ast.IfExp() | ast.Starred():
            yield held.to(parent)
        case ast.ListComp() | ast.GeneratorExp():
            yield held.to(parent, 0)
        case ast.Subscript(value=value, slice=index) if value is node:
            wanted = getattr(index, "value", None) if isinstance(index, ast.Constant) else None
            if wanted is None or held.path[:1] in ((), (wanted,)):
                yield (held if isinstance(index, ast.Slice) else held.item()).to(parent)
        case ast.Subscript() | ast.Slice() | ast.Compare():
            yield held.used("[]", 0)
        case ast.Call() | ast.keyword():
            yield _passed(source, held, parent)
        case _:
            yield from _named(source, held, parent)


def _passed(source: PythonSource, held: _Holder, parent: ast.Call | ast.keyword) -> Use | _Holder:
    call = parent if isinstance(parent, ast.Call) else source.parents[parent]
    if not isinstance(call, ast.Call):
        return held.used("class", 0)
    name = called(call)
    parameter = source.indices.get(held.node, 0) if parent is call else getattr(parent, "arg", "")
    if name == "dict" and isinstance(parameter, str):
        return held.to(call, parameter)
    if name in (*WRAPPERS, "reversed") and parameter == 0:
        return held.to(call)
    if name in ("zip", "enumerate") and isinstance(parameter, int):
        return held.item().to(call, 0, 1 if name == "enumerate" else parameter)
    if parameter is None or isinstance(held.node, ast.Starred):  # `**style`, `*corner`
        return held.item().used(name, held.path[0] if held.path else 0, call)
    return held.used(name, parameter, call)


def _in_functions(source: PythonSource, held: _Holder) -> Iterator[ast.AST]:
    """Where a value reappears that one of the program's own functions is given, or returns."""
    names, node, parent = source.names, held.node, source.parents[held.node]
    if isinstance(parent, ast.Return) and not held.is_operand:  # a formula's terms stay inside
        function = next((e for e in source.ancestors(node) if type(e) is ast.FunctionDef), node)
        yield from names.callers(function)
    owner = source.parents[parent] if isinstance(parent, ast.keyword | ast.arguments) else parent
    is_default = isinstance(parent, ast.arguments)
    for call in names.callers(owner)[:_MOST_STEPS] if is_default else [owner]:
        for parameter, value in names.passed(call).items():
            yield from names.reads(parameter) if value is node else ()


def _named(source: PythonSource, held: _Holder, parent: ast.AST) -> Iterator[Use | _Holder]:
    match parent:
        case ast.Assign(targets=[ast.Subscript(value=owner, slice=ast.Constant(value=str(key)))]):
            yield held.used(getattr(owner, "attr", getattr(owner, "id", "")), key)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            yield from _bound(source, held, target)
        case ast.For(target=target) | ast.comprehension(target=target):
            yield from _bound(source, held.item(), target)
        case ast.Attribute(attr="items"):
            yield held.item().to(source.parents[parent], 0, 1)
        case ast.Attribute(attr=attribute):
            yield held.to(source.parents[parent]) if attribute == "values" else held.used("", 0)
        case ast.FormattedValue():
            yield held.used("format", 0)


def _bound(source: PythonSource, held: _Holder, target: ast.expr) -> Iterator[_Holder]:
    if isinstance(target, ast.Name):
        yield from map(held.to, source.names.reads(target))
    elif isinstance(target, ast.Tuple | ast.List):
        for index, part in enumerate(target.elts):
            if held.path[:1] in ((), (index,)):
                yield from _bound(source, held.item(), part)
