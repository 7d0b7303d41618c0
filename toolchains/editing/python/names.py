"""Resolves names: which assignments a use of a name may see, by scope and by order."""

import ast
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_EVALUATED_FIRST = {"generators": -3, "iter": -2, "value": -1}
_MUTATORS = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update", "clear"}
_NEAREST = 50  # bindings on each side of a read, so that a long program is not quadratic

_Variable = tuple[ast.AST, str]
"""A scope, and a name in it."""


class _Context(NamedTuple):
    scopes: tuple[ast.AST, ...]
    """The innermost first."""
    blocks: frozenset[tuple[ast.AST, str]] = frozenset()
    """The branches and bodies around a node, which may run any number of times."""

    def inside(self, node: ast.AST, field: str) -> "_Context":
        has_scope = field == "body" and isinstance(node, (*_FUNCTIONS, ast.ClassDef))
        scopes = (node,) if has_scope or isinstance(node, COMPREHENSIONS) else ()
        if (type(node), field) in ((ast.For, "target"), (ast.While, "test")):
            field = "body"
        is_block = field in ("body", "orelse") and not isinstance(node, ast.With | ast.Module)
        blocks = self.blocks | {(node, field)} if is_block else self.blocks
        return _Context(scopes + self.scopes, blocks)


class NameResolver:
    """A binding is a node that gives a name a value: a target, a parameter, a `def`, an import."""

    def __init__(self, tree: ast.Module, parents: Mapping[ast.AST, ast.AST]) -> None:
        self._parents = parents
        self.bindings, self.callers = cache(self._bindings), cache(self._callers)
        self._order: dict[ast.AST, int] = {}
        self._contexts: dict[ast.AST, _Context] = {}
        self._stores: dict[_Variable, list[ast.AST]] = defaultdict(list)
        self.reads_named: dict[str, list[ast.Name]] = defaultdict(list)
        """Every read of a name, whichever variable it means."""
        self._globals: dict[str, list[ast.AST]] = defaultdict(list)
        """Bindings under `global` or `nonlocal`, which any call may run."""
        declared: set[_Variable] = set()
        for order, (node, context) in enumerate(_in_order_of_evaluation(tree)):
            self._order[node], self._contexts[node] = order, context
            match node:
                case ast.Name(name, ast.Load()):
                    self.reads_named[name].append(node)
                case ast.Global(names) | ast.Nonlocal(names):
                    declared |= {(context.scopes[0], name) for name in names}
                case ast.arg(name):
                    self._stores[parents[parents[node]], name].append(node)
                case ast.Name(name) if (context.scopes[0], name) in declared:
                    self._globals[name].append(node)
                case ast.Name(name) | ast.FunctionDef(name) | ast.alias(_, str(name)):
                    self._stores[context.scopes[0], name].append(node)
        self.mutated = set(map(_mutated_by, parents))
        """Names that are changed in place in any scope, since two variables can share a list."""
        self._reads: dict[ast.AST, list[ast.Name]] = defaultdict(list)
        for read in (each for reads in self.reads_named.values() for each in reads):
            for binding in self.bindings(read):
                self._reads[binding].append(read)

    def binding(self, read: ast.AST) -> ast.AST | None:
        """The binding that a read sees, if there can be only one."""
        return found[0] if len(found := self.bindings(read)) == 1 else None

    def reads(self, binding: ast.AST) -> list[ast.Name]:
        """The reads that may see it."""
        return self._reads[binding]

    def _callers(self, function: ast.AST) -> list[ast.Call]:
        """Empty if the function is also passed around, since it then has unknown callers."""
        users = {read: self._parents[read] for read in self.reads(function)}
        calls = [c for read, c in users.items() if isinstance(c, ast.Call) and c.func is read]
        return calls if len(calls) == len(users) else []

    def passed(self, call: ast.AST) -> dict[ast.AST, ast.expr]:
        """The value of each parameter, where this calls one of the program's own functions."""
        function = self.binding(getattr(call, "func", call))
        if not (isinstance(call, ast.Call) and isinstance(function, ast.FunctionDef)):
            return {}
        parameters, named = function.args.args, {each.arg: each.value for each in call.keywords}
        if None in named or ast.Starred in map(type, call.args):
            return {}
        values: dict[ast.AST, ast.expr] = {}
        values |= zip(parameters[::-1], function.args.defaults[::-1], strict=False)
        values |= zip(parameters, call.args, strict=False)
        return values | {each: named[each.arg] for each in parameters if each.arg in named}

    def assigned(self, binding: ast.AST) -> ast.expr | None:
        """The whole expression that a target is assigned from, or loops over."""
        while isinstance(binding := self._parents[binding], ast.Tuple | ast.List | ast.Starred):
            pass
        return getattr(binding, "iter", getattr(binding, "value", None))

    def _bindings(self, read: ast.AST) -> list[ast.AST]:
        """All that a read may see."""
        if not isinstance(read, ast.Name):
            return []
        scopes, blocks = self._contexts[read]
        for depth, scope in enumerate(scopes):
            stores = self._stores.get((scope, read.id), [])
            split = bisect(stores, self._order[read], key=self._order.__getitem__)
            # A method does not see its class's names, nor a comprehension's source its own target.
            is_class = depth and isinstance(scope, ast.ClassDef)
            is_early = not split and isinstance(scope, COMPREHENSIONS)
            if stores and not (is_class or is_early):
                break
        loops = {each for each in blocks if isinstance(each[0], ast.For | ast.While)}
        found = self._globals[read.id][:_NEAREST]
        for store in stores[max(0, split - _NEAREST) : split][::-1]:
            found.append(store)
            around = self._contexts[store].blocks
            if around <= blocks and not isinstance(self._parents[store], ast.AugAssign):
                loops -= around  # it always runs before the read, and hides all others
                break
        # A later binding is seen on a loop's next pass, or by a function that is called after it.
        is_deferred = any(isinstance(each, _FUNCTIONS) for each in scopes[:depth])
        later = stores[split : split + _NEAREST]
        return found + [e for e in later if is_deferred or loops & self._contexts[e].blocks]


def _in_order_of_evaluation(tree: ast.Module) -> Iterator[tuple[ast.AST, _Context]]:
    pending: list[tuple[ast.AST, _Context]] = [(tree, _Context((tree,)))]
    while pending:
        yield (found := pending.pop())
        node, context = found
        fields = sorted(ast.iter_fields(node), key=lambda each: _EVALUATED_FIRST.get(each[0], 0))
        for field, value in reversed(fields):
            inner, children = context.inside(node, field), value if type(value) is list else [value]
            pending += [(each, inner) for each in children[::-1] if isinstance(each, ast.AST)]


def _mutated_by(node: ast.AST) -> str | None:
    match node:
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
        case ast.Attribute(ast.Name(name), method) if method in _MUTATORS:
            return name
    return None
