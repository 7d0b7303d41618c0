"""Measures a program's syntax tree: its transformation level, complexity and hard-coding."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from paircoder.synthesis.examples import Example, atoms, value_of
from toolchains.syntax import called, tree_of

RUNGS = ("constant", "variable", "statements", "conditional", "collection", "loop", "recursion")
"""The levels of the Transformation Priority Premise, lowest first."""

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.comprehension)
_BRANCHES = (ast.If, ast.IfExp, ast.match_case)
_COLLECTIONS = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Slice)
_COLLECTING_CALLS = {"list", "tuple", "set", "dict", "sorted", "reversed", "range", "zip", "split"}
_LOOPING_CALLS = {"map", "filter", "reduce", "accumulate"}
_PENALTY = 0.1


def walk(root: ast.AST) -> Iterator[ast.AST]:
    """Skips what does not compute the result: annotations, docstrings, asserts and demos."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        notes = (getattr(node, "annotation", None), getattr(node, "returns", None))
        stack += [c for c in ast.iter_child_nodes(node) if c not in notes and not _is_aside(c)]


def _is_aside(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assert():
            return True
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return True
    return False


def recursive(tree: ast.Module) -> set[str]:
    """The functions that reach themselves, directly or through others."""
    uses = {
        node.name: {
            e.func.id
            for e in walk(node)
            if isinstance(e, ast.Call) and isinstance(e.func, ast.Name)
        }
        for node in walk(tree)
        if isinstance(node, FUNCTIONS)
    }
    found = set()
    for name, direct in uses.items():
        reached, new = set[str](), direct
        while new:
            reached |= new
            new = {further for each in new for further in uses.get(each, ())} - reached
        if name in reached:
            found.add(name)
    return found


@lru_cache(maxsize=1024)
def rung(program: str) -> int:
    """The highest rung that the program uses, as an index into `RUNGS`."""
    tree = tree_of(program)
    nodes = list(walk(tree))
    calls = set(map(called, nodes))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    steps = [
        node
        for node in nodes
        if isinstance(node, ast.stmt)
        and not isinstance(node, (*FUNCTIONS, ast.Import, ast.ImportFrom))
    ]
    varies = any(isinstance(node, ast.Name) and node.id in parameters for node in nodes)
    collects = calls & _COLLECTING_CALLS or any(isinstance(node, _COLLECTIONS) for node in nodes)
    reached = (
        True,
        varies,
        len(steps) > 1,
        any(isinstance(node, _BRANCHES) for node in nodes),
        varies and collects,  # `return []` is still a constant
        calls & _LOOPING_CALLS or any(isinstance(node, LOOPS) for node in nodes),
        recursive(tree),
    )
    return max(index for index, used in enumerate(reached) if used)


@lru_cache(maxsize=1024)
def complexity(program: str) -> float:
    """From 0 to 1: length beyond 400 characters, branches, loops and further functions."""
    nodes = list(walk(tree_of(program)))
    branches, loops, functions = (
        sum(isinstance(node, kinds) for node in nodes) for kinds in (_BRANCHES, LOOPS, FUNCTIONS)
    )
    branches += sum(len(node.ifs) for node in nodes if isinstance(node, ast.comprehension))
    length = min(1, max(0, (len(program) - 400) / 1600))
    return min(1.0, length + 0.03 * branches + 0.04 * loops + 0.02 * max(0, functions - 1))


def hard_coding(program: str, examples: Sequence[Example]) -> float:
    """From 0 to 1: the share of the program's constants that occur in the examples."""
    constants = _constants(program)
    found: set[Any] = set()
    for example in examples if constants else ():
        for text in (*example.args, example.output):
            found |= constants & _atoms(text)
    return len(found) / max(4, len(constants))


def score(accuracy: float, program: str, examples: Sequence[Example]) -> float:
    return max(0.0, accuracy - _PENALTY * (complexity(program) + hard_coding(program, examples)))


@lru_cache(maxsize=256)
def _constants(program: str) -> frozenset[Any]:
    nodes = list(walk(tree_of(program)))
    negated = {n.operand for n in nodes if isinstance(n, ast.UnaryOp) and type(n.op) is ast.USub}
    values = (
        -node.value if node in negated and isinstance(node.value, int | float) else node.value
        for node in nodes
        if isinstance(node, ast.Constant)
    )
    return frozenset(filter(_is_telling, values))


def _is_telling(value: Any) -> bool:
    return abs(value) > 2 if isinstance(value, int | float) else isinstance(value, str | bytes)


@lru_cache(maxsize=65_536)
def _atoms(text: str) -> frozenset[Any]:
    return frozenset(atoms(value_of(text)))


def frozen(value: Any) -> Any:
    """Hashable, and alike for a list and a tuple. A dict becomes a set of pairs."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return frozenset(map(frozen, value.items()))
    return frozenset(map(frozen, value)) if isinstance(value, set) else value


@lru_cache(maxsize=65_536)
def frozen_literal(text: str) -> Any:
    return frozen(value_of(text))
