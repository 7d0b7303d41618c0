"""Follows an expression back, through names, lists, dicts and loops, to where it is written."""

import ast
import itertools
import math
import operator
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from toolchains.editing.python.nodes import WRAPPERS, number_in
from toolchains.editing.python.source import PythonSource
from toolchains.syntax import called

Passes = Mapping[ast.AST, int]
"""Which pass of each loop, or which call of each function, is meant."""

_MOST_ITEMS = 500
_MOST_DEFINITIONS = 30
_UNKNOWN = ast.Starred(ast.Constant(None))
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
}


@dataclass
class ValueResolver:
    source: PythonSource
    passes: Passes = field(default_factory=dict)
    trail: list[ast.Name] = field(default_factory=list)
    """The names that have been followed."""

    def follow(self, node: ast.expr) -> ast.expr:
        """As far as the text alone can tell. A node that is computed has no position."""
        while (further := self._step(node)) is not None:
            node = further
        return node

    def constant(self, node: ast.expr | None) -> Any:
        """The value of a key, an index or a flag, or None."""
        resolver = ValueResolver(self.source, self.passes)
        match node and resolver.follow(node):
            case ast.Constant(value):
                return value
            case ast.UnaryOp() as negative:
                return number_in(negative)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                a, b = self.constant(left), self.constant(right)
                if type(a) is type(b) is int and b:
                    return _ARITHMETIC[type(op)](a, b)
            case ast.Call(ast.Name("len"), [sized]):
                return resolver.length(sized)
            case ast.Compare(left, [ast.Eq()], [right]):
                a, b = self.constant(left), self.constant(right)
                return None if a is None or b is None else a == b
            case ast.BoolOp(ast.And(), tests):
                outcomes = [self.constant(test) for test in tests]
                return None if None in outcomes else all(outcomes)
        return None

    def items(self, node: ast.expr) -> list[ast.expr] | None:
        match self.follow(node):
            case ast.List(items) | ast.Tuple(items):
                plain = all(each is _UNKNOWN or type(each) is not ast.Starred for each in items)
                return items if plain else None
            case ast.Dict(keys) if None not in keys:
                return [key for key in keys if key]
        return None

    def item(self, node: ast.expr, index: int) -> ast.expr | None:
        match node := self.follow(node):
            case ast.Call(ast.Name("zip"), columns):
                return ast.Tuple([self.item(each, index) or _UNKNOWN for each in columns])
            case ast.Call(ast.Name("enumerate"), [counted, *start], keywords):
                first = self.constant([*start, *(k.value for k in keywords), ast.Constant(0)][0])
                count = ast.Constant(first + index) if isinstance(first, int) else _UNKNOWN
                return ast.Tuple([count, self.item(counted, index) or _UNKNOWN])
        items = self.items(node) or []
        return items[index] if -len(items) <= index < len(items) else None

    def length(self, node: ast.expr) -> int | None:
        match node := self.follow(node):
            case ast.Call(ast.Name("zip"), columns):
                return min(filter(None, map(self.length, columns)), default=None)
            case ast.Call(ast.Name("enumerate"), [counted, *_]):
                return self.length(counted)
        return len(self.items(node) or ()) or None

    def entries(self, node: ast.expr) -> dict[Any, ast.expr] | None:
        match self.follow(node):
            case ast.Dict(keys, values) if None not in keys:
                return dict(zip(map(self.constant, keys), values, strict=True))
            case ast.Call(ast.Name("dict"), [], keywords) if all(each.arg for each in keywords):
                return {each.arg: each.value for each in keywords}
        return None

    def count_passes(self, loop: ast.AST) -> int | None:
        """How often a loop's or a function's body runs."""
        if isinstance(loop, ast.For | ast.comprehension):
            return ValueResolver(self.source).length(loop.iter)
        callers = self.source.names.callers(loop)
        return None if any(map(self.source.loops_around, callers)) else len(callers) or None

    def possibilities(self, node: ast.expr) -> Iterator[ast.expr]:
        """All that an expression, or an item of it, may be on any pass."""
        loops = self.source.loops_around(node)
        every = itertools.product(*(range(self.count_passes(each) or 1) for each in loops))
        for indices in itertools.islice(every, _MOST_ITEMS):
            passes = dict(zip(loops, indices, strict=True))
            yield from ValueResolver(self.source, passes, self.trail)._branches(node)

    def _branches(self, node: ast.expr) -> Iterator[ast.expr]:
        yield (node := self.follow(node))
        if isinstance(node, ast.ListComp):
            yield from self._branches(node.elt)
        parts = [node.body, node.orelse] if isinstance(node, ast.IfExp) else self.items(node)
        for part in (self.entries(node) or {}).values() or parts or ():
            yield from self._branches(part)

    def _step(self, node: ast.expr) -> ast.expr | None:
        self.source.count_step()
        match node:
            case ast.Name():
                if (value := self._bound(node)) in (None, _UNKNOWN):
                    return None
                self.trail.append(node)
                return value
            case ast.Subscript(whole, index):
                return self._part(whole, index)
            case ast.IfExp(test, body, otherwise) if (outcome := self.constant(test)) is not None:
                return body if outcome else otherwise
            case ast.Call():
                return self._result(node)
        return None

    def _part(self, whole: ast.expr, index: ast.expr) -> ast.expr | None:
        if isinstance(index, ast.Tuple) and len(index.elts) == 2:
            row = self._part(whole, index.elts[0])
            return self._part(row, index.elts[1]) if row and type(row) is not _Computed else None
        if isinstance(index, ast.Slice):
            written = (index.lower, index.upper, index.step)
            ends = [self.constant(each) for each in written]
            known = all(type(b) is int for a, b in zip(written, ends, strict=True) if a)
            items = self.items(whole)
            return _Computed(items[slice(*ends)]) if items and known and ends[2] != 0 else None
        if (key := self.constant(index)) is None:
            return None
        if (entries := self.entries(whole)) is not None:
            return entries.get(key)
        return self.item(whole, key) if isinstance(key, int) else None

    def _result(self, call: ast.Call) -> ast.expr | None:
        match called(call), call.func, call.args:
            case name, _, [wrapped] if name in WRAPPERS:
                return wrapped
            case "reversed", _, [ordered] if items := self.items(ordered):
                return _Computed(items[::-1])
            case "range" | "arange", _, [_, *_]:
                ends = [self.constant(each) for each in call.args[:3]]
                if all(type(end) is int and abs(end) < _MOST_ITEMS for end in ends) and ends[-1]:
                    return _Computed([ast.Constant(each) for each in range(*ends)])
            case "get", ast.Attribute(whole), [key, *_]:
                return self._part(whole, key)
            case "keys" | "values" | "items" as view, ast.Attribute(whole), []:
                return self._view(whole, view)
        return None

    def _view(self, whole: ast.expr, view: str) -> ast.expr | None:
        if not (entries := self.entries(whole)):
            return None
        keys, values = self.items(whole) or [*map(ast.Constant, entries)], [*entries.values()]
        pairs: list[ast.expr] = [ast.Tuple([*pair]) for pair in zip(keys, values, strict=False)]
        return _Computed({"keys": keys, "values": values, "items": pairs}[view])

    def _bound(self, name: ast.Name) -> ast.expr | None:
        target = self.source.names.binding(name)
        return self.given(target) if target and name.id not in self.source.names.mutated else None

    def given(self, target: ast.AST) -> ast.expr | None:
        """The value of a binding."""
        match parent := self.source.parents[target]:
            case ast.Assign() | ast.AnnAssign():
                return parent.value
            case ast.For() | ast.comprehension() if parent in self.passes:
                return self.item(parent.iter, self.passes[parent])
            case ast.Tuple(targets) | ast.List(targets) if ast.Starred not in map(type, targets):
                whole = self.given(parent)
                return whole and self.item(whole, [*targets].index(target))  # type: ignore[arg-type]
            case ast.arguments():
                return self._passed(self.source.parents[parent], target)
        return None

    def _passed(self, function: ast.AST, parameter: ast.AST) -> ast.expr | None:
        names = self.source.names
        if len(callers := names.callers(function)) > 1:
            is_known = function in self.passes and self.count_passes(function)
            callers = callers[self.passes[function] :] if is_known else []
        return names.passed(callers[0]).get(parameter) if callers else None


class _Computed(ast.List):
    """A list that is computed, and is not in the program's text."""


def passes_of(source: PythonSource, node: ast.AST, run: int, runs: int) -> Passes:
    """Those of one of a node's runs. Empty if the loops' lengths do not account for `runs`."""
    loops = source.loops_around(node)
    lengths = [*map(ValueResolver(source).count_passes, loops)]
    known = math.prod(filter(None, lengths))
    if lengths.count(None) > 1 or runs % known or (None not in lengths and runs != known):
        return {}
    passes = {}
    for loop, length in zip(loops[::-1], lengths[::-1], strict=True):
        run, passes[loop] = divmod(run, length or runs // known)
    return passes


def defining_lines(
    source: PythonSource, expressions: Iterable[ast.expr], skipped: Container[int]
) -> Iterator[int]:
    """The lines that the expressions depend on. A value on a `skipped` line is not followed."""
    names, pending = source.names, [*expressions]
    for expression in itertools.islice(pending, _MOST_DEFINITIONS):
        for target in (each for read in ast.walk(expression) for each in names.bindings(read)):
            value = names.assigned(target)
            if value and value not in pending and value.lineno not in skipped:
                pending.append(value)
                first = min(getattr(target, "lineno", value.lineno), value.lineno)
                yield from range(first, (value.end_lineno or first) + 1)
