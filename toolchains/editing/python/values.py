"""Follows a variable, a list's item or a dict's entry to the literal that defines it."""

import ast
import itertools
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from toolchains.editing.python.script import Script
from toolchains.syntax import called

Turns = Mapping[ast.AST, int]
"""Which pass of each loop, or which call of each function, is meant."""

_MOST_ITEMS = 500
_UNKNOWN = ast.Starred(ast.Constant(None))
_WRAPPERS = {"array", "asarray", "list", "tuple", "Series", "DataFrame"}
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
}


@dataclass
class Reader:
    script: Script
    turns: Turns = field(default_factory=dict)
    trail: list[ast.Name] = field(default_factory=list)
    """The variables that it has gone through."""

    def follow(self, node: ast.expr) -> ast.expr:
        """As far as the text alone can tell. What it works out itself has no position."""
        while (further := self._step(node)) is not None:
            node = further
        return node

    def constant(self, node: ast.expr | None) -> Any:
        """The value of a key, an index or a flag, or None."""
        reader = Reader(self.script, self.turns)
        match node and reader.follow(node):
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
                return -value
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                a, b = self.constant(left), self.constant(right)
                if type(a) is type(b) is int and b:
                    return _ARITHMETIC[type(op)](a, b)
            case ast.Call(ast.Name("len"), [sized]):
                return reader.length(sized)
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

    def passes(self, repeater: ast.AST) -> int | None:
        """How often a loop's or a function's body runs."""
        if isinstance(repeater, ast.For | ast.comprehension):
            return Reader(self.script).length(repeater.iter)
        callers = self.script.callers(repeater)
        return None if any(map(self.script.repeaters, callers)) else len(callers) or None

    def possibilities(self, node: ast.expr) -> Iterator[ast.expr]:
        """All that an expression, or an item of it, may be on any pass."""
        repeaters = self.script.repeaters(node)
        every = itertools.product(*(range(self.passes(each) or 1) for each in repeaters))
        for turn in itertools.islice(every, _MOST_ITEMS):
            turns = dict(zip(repeaters, turn, strict=True))
            yield from Reader(self.script, turns, self.trail)._branches(node)

    def _branches(self, node: ast.expr) -> Iterator[ast.expr]:
        yield (node := self.follow(node))
        if isinstance(node, ast.ListComp):
            yield from self._branches(node.elt)
        parts = [node.body, node.orelse] if isinstance(node, ast.IfExp) else self.items(node)
        for part in (self.entries(node) or {}).values() or parts or ():
            yield from self._branches(part)

    def _step(self, node: ast.expr) -> ast.expr | None:
        self.script.count_step()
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
            return self._part(row, index.elts[1]) if row and type(row) is not _Made else None
        if isinstance(index, ast.Slice):
            written = (index.lower, index.upper, index.step)
            ends = [self.constant(each) for each in written]
            known = all(type(b) is int for a, b in zip(written, ends, strict=True) if a)
            items = self.items(whole)
            return _Made(items[slice(*ends)]) if items and known and ends[2] != 0 else None
        if (key := self.constant(index)) is None:
            return None
        if (entries := self.entries(whole)) is not None:
            return entries.get(key)
        return self.item(whole, key) if isinstance(key, int) else None

    def _result(self, call: ast.Call) -> ast.expr | None:
        match called(call), call.func, call.args:
            case name, _, [wrapped] if name in _WRAPPERS:
                return wrapped
            case "reversed", _, [ordered] if items := self.items(ordered):
                return _Made(items[::-1])
            case "range" | "arange", _, [_, *_]:
                ends = [self.constant(each) for each in call.args[:3]]
                if all(type(end) is int and abs(end) < _MOST_ITEMS for end in ends) and ends[-1]:
                    return _Made([ast.Constant(each) for each in range(*ends)])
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
        return _Made({"keys": keys, "values": values, "items": pairs}[view])

    def _bound(self, name: ast.Name) -> ast.expr | None:
        target = self.script.binding(name)
        return self.given(target) if target and not self.script.is_mutated(name.id) else None

    def given(self, target: ast.AST) -> ast.expr | None:
        match parent := self.script.parents[target]:
            case ast.Assign() | ast.AnnAssign():
                return parent.value
            case ast.For() | ast.comprehension() if parent in self.turns:
                return self.item(parent.iter, self.turns[parent])
            case ast.Tuple(targets) | ast.List(targets) if ast.Starred not in map(type, targets):
                whole = self.given(parent)
                return whole and self.item(whole, [*targets].index(target))  # type: ignore[arg-type]
            case ast.arguments() if isinstance(target, ast.arg):
                return self._passed(parent, target)
        return None

    def _passed(self, signature: ast.arguments, parameter: ast.arg) -> ast.expr | None:
        function = self.script.parents[signature]
        callers = self.script.callers(function)
        turn = (
            0 if len(callers) == 1 else self.turns.get(function) if self.passes(function) else None
        )
        if parameter not in signature.args or turn is None or turn >= len(callers):
            return None
        call, position = callers[turn], signature.args.index(parameter)
        named = {each.arg: each.value for each in call.keywords}
        if None in named or ast.Starred in map(type, call.args):
            return None
        defaults = dict(zip(signature.args[::-1], signature.defaults[::-1], strict=False))
        if position < len(call.args):
            return call.args[position]
        return named.get(parameter.arg) or defaults.get(parameter)


class _Made(ast.List):
    """A list that the program makes, rather than writes out."""
