"""The shape of a chart's script: its calls, its loops, and what each name is bound to."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from toolchains.editing.python.source import Source
from toolchains.errors import InputError
from toolchains.syntax import called

_MOST_STEPS = 100_000
_MUTATORS = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update", "clear"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.Module)


class Script(Source):
    def __init__(self, program: str) -> None:
        super().__init__(program)
        self.calls = sorted((n for n in self.parents if isinstance(n, ast.Call)), key=start)
        self._stores: dict[str, list[ast.Name | ast.arg]] = defaultdict(list)
        self._steps = 0
        self.binding, self.is_mutated = cache(self._binding), cache(self._is_mutated)
        self.pyplot: str | None = None
        """The name under which it is imported."""
        for node in self.parents:
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    self._stores[name].append(node)
                case ast.alias("matplotlib.pyplot" | "pyplot" | "pylab" as module, alias):
                    self.pyplot = alias or module

    def count_step(self) -> None:
        """A few lines can define a value that takes for ever to follow."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise InputError("The program's values are too tangled to follow.")

    def text(self, node: ast.expr | ast.stmt) -> str:
        span = self.span(node)
        return self.program[span.start : span.end]

    def named(self, *names: str) -> list[ast.Call]:
        return [call for call in self.calls if called(call) in names]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in (node, *self.ancestors(node)) if isinstance(each, ast.stmt))

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(each for each in fields if isinstance(each, list) and statement in each)

    def repeaters(self, node: ast.AST) -> list[ast.AST]:
        """The loops and functions whose bodies it is in, the outermost first."""
        found: list[ast.AST] = []
        for outer in self.ancestors(node):
            if isinstance(outer, _COMPREHENSIONS):
                found += [each for each in outer.generators[::-1] if node not in outer.generators]
            elif isinstance(outer, ast.For | ast.While | ast.FunctionDef) and node in outer.body:
                found.append(outer)
            node = outer
        return found[::-1]

    def callers(self, function: ast.AST) -> list[ast.Call]:
        """None are known of a function that is also handed around."""
        uses = {n: self.parents[n] for n in self.reads.get(getattr(function, "name", ""), ())}
        calls = [use for n, use in uses.items() if isinstance(use, ast.Call) and use.func is n]
        return calls if len(calls) == len(uses) else []

    def _binding(self, name: ast.Name) -> ast.Name | ast.arg | None:
        """The target or parameter that gives a name its value there, if only one can."""
        stores, around = self._stores.get(name.id, []), [*self.ancestors(name)]
        for index, scope in enumerate(
            s for s in around if isinstance(s, _SCOPES + _COMPREHENSIONS)
        ):
            own = [each for each in stores if self._scope(each) is scope]
            if own and isinstance(scope, _COMPREHENSIONS):
                return own[-1]
            in_function = (
                index and isinstance(scope, ast.Module) and ast.FunctionDef in map(type, around)
            )
            earlier = own if in_function else [each for each in own if self._is_before(each, name)]
            if earlier:
                holder = self.parents[self.statement(earlier[-1])]
                return earlier[-1] if len(own) == 1 or holder in around else None
        return None

    def binds(self, node: ast.AST, names: set[str]) -> bool:
        stores = (store for name in names for store in self._stores.get(name, ()))
        return any(node in self.ancestors(store) for store in stores)

    def _is_mutated(self, name: str) -> bool:
        for use in map(self.parents.get, self.reads[name]):
            match use:
                case ast.Subscript(ast.Name(changed), _, ast.Store()) if changed == name:
                    return True
                case ast.Attribute(_, method) if method in _MUTATORS:
                    return True
        return False

    def is_key(self, name: str) -> bool:
        """Whether its value looks something up, so that rewording it would break that."""
        for read in self.reads[name]:
            match self.parents[read]:
                case ast.Subscript(_, index) if index is read:
                    return True
                case ast.Compare() | ast.Call(ast.Attribute(_, "get" | "index" | "get_group")):
                    return True
                case ast.keyword("x" | "y" | "by" | "column" | "columns" | "usecols" | "order"):
                    return True
        return False

    def _scope(self, store: ast.AST) -> ast.AST:
        return next(e for e in self.ancestors(store) if isinstance(e, _SCOPES + _COMPREHENSIONS))

    def _is_before(self, store: ast.Name | ast.arg, use: ast.Name) -> bool:
        statement = self.statement(store)
        is_same = statement is self.statement(use)
        return start(store) < start(use) and (isinstance(store, ast.arg) or not is_same)


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(each.value for each in call.keywords)]


def keyword(call: ast.Call, *names: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg in names), None)


def start(node: ast.expr | ast.stmt | ast.keyword | ast.arg) -> tuple[int, int]:
    return node.lineno, node.col_offset


def is_written(node: ast.AST) -> bool:
    """As opposed to worked out from what is written."""
    return hasattr(node, "lineno")
