"""Runs the search's own code in this process, with limits on time and memory for any input."""

import ast
import builtins
import calendar
import math
import operator
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import accumulate, combinations, groupby, pairwise
from types import SimpleNamespace
from typing import Any

Function = Callable[..., Any]


class _BoundedOperations:
    """Bounded versions of the few operations whose work is not limited by their operands' size."""

    def __init__(self, most: int, check_time: Callable[[], None] = lambda: None) -> None:
        self.most = most
        self.check_time = check_time

    def check(self, amount: float, most: int) -> None:
        if amount > most:
            raise OverflowError("too much work")

    def span(self, *bounds: int) -> range:
        self.check(len(numbers := range(*bounds)), self.most)
        return numbers

    def power(self, base: Any, exponent: Any) -> Any:
        if isinstance(base, int) and exponent > 3:
            self.check(base.bit_length() * exponent, self.most)
        if isinstance(result := base**exponent, complex):
            raise ValueError("no real root")
        return result

    def times(self, left: Any, right: Any) -> Any:
        if isinstance(left, str | list):
            self.check(len(left) * right, self.most)
        elif isinstance(left, int) and isinstance(right, int):
            self.check(min(left.bit_length(), right.bit_length()), 200_000)
        return left * right

    def paced(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.check_time()
            yield item

    def for_small(self, function: Function) -> Function:
        def limited(*numbers: int) -> Any:
            self.check(numbers[0], self.most // 100 + 20)
            return function(*numbers)

        return limited

    def names(self) -> dict[str, Any]:
        limited = {name: self.for_small(getattr(math, name)) for name in ("factorial", "comb")}
        tools = (Counter, datetime, accumulate, combinations, groupby, pairwise)
        return {tool.__name__: tool for tool in tools} | {
            "__builtins__": builtins,
            "math": SimpleNamespace(**vars(math) | limited),
            "calendar": calendar,
            "re": re,
            "statistics": statistics,
            "range": self.span,
            "_power": self.power,
            "_times": self.times,
            "_paced": self.paced,
        }


class _Limiting(ast.NodeTransformer):
    def __init__(self, paced: bool) -> None:
        self.paced = paced

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Import) and node.names[0].name == "math":
            return None
        self.generic_visit(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.Mult):
            name = "_power" if isinstance(node.op, ast.Pow) else "_times"
            return _call(name, node.left, node.right)
        if self.paced and isinstance(node, ast.For | ast.comprehension):
            node.iter = _call("_paced", node.iter)
        if isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.And(), [_call("_tick"), node.test])
        return node


ON_NUMBERS: dict[str, Function] = {
    "{0} + {1}": operator.add,
    "{0} - {1}": operator.sub,
    "{0} * {1}": operator.mul,
    "{0} // {1}": operator.floordiv,
    "{0} % {1}": operator.mod,
    "{0} == {1}": operator.eq,
    "{0} != {1}": operator.ne,
    "{0} < {1}": operator.lt,
    "{0} <= {1}": operator.le,
    "max({0}, {1})": lambda a, b: b if b > a else a,
    "min({0}, {1})": lambda a, b: b if b < a else a,
}
"""Faster versions of the commonest templates, which need no limits when given numbers."""


@lru_cache(maxsize=4096)
def compiled(template: str, arity: int) -> Function:
    """The template as a function of its parts, for trying on many terms."""
    parameters = ", ".join(f"_{place}" for place in range(arity))
    body = re.sub(r"\{(\d)\}", r"_\1", template)
    return _load(f"f = lambda {parameters}: {body}", _BoundedOperations(1000).names(), paced=False)


def function_of(program: str, check_time: Callable[[], None]) -> Function:
    """The program's `f`, whose loops call `check_time` at every turn."""
    limits = _BoundedOperations(1_000_000, check_time)
    names = limits.names() | {"_tick": lambda: next(limits.paced([True]))}
    return _load(program, names, paced=True)


def _load(code: str, names: dict[str, Any], paced: bool) -> Function:
    tree = ast.fix_missing_locations(_Limiting(paced).visit(ast.parse(code)))
    exec(compile(tree, "<search>", "exec"), names)
    function: Function = names["f"]
    return function


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
