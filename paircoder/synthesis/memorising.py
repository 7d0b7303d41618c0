"""Tells a program that memorises its examples from one that explains them.

A table or a chain of comparisons is memorising if it lists most of the inputs, or looks up most of
the outputs by a mere fingerprint of the input. It is legitimate if it also covers other inputs, or
if the answer is built from several of its entries, as a Roman numeral is.
"""

import ast
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from paircoder.synthesis.analysis import FUNCTIONS, frozen, frozen_literal, recursive, walk
from paircoder.synthesis.examples import Example
from toolchains.syntax import UNREADABLE, called, tree_of

_UNKNOWN = object()
_RESPELLINGS = {"tuple", "list", "str", "repr", "dumps", "join", "map", "int", "strip", "lower"}
_FINGERPRINTS = _RESPELLINGS - {"int"} | {"len", "sum", "hash", "min", "max", "sorted", "split"}
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp)
_SCALING = (ast.Mult, ast.Div)
_BASE_CASES = {-1, 0, 1, 2, "", (), (0,), (1,), frozenset(), None}
Table = tuple[list[Any], list[Any]]  # keys and values; a plain list is both
Comparison = tuple[str, ast.AST, list[Any]]  # "equal" or "bound", its subject, and the constants


def memorising(program: str, examples: Sequence[Example]) -> str | None:
    """Why a program that passes all the examples merely memorises them, or None."""
    source = _ProgramTables(tree_of(program))
    with suppress(RecursionError):
        tables = list(source.tables())
        if not tables or len({example.output for example in examples}) < 2:
            return None
        inputs = [frozen_literal(example.key) for example in examples]
        outputs = [frozen_literal(example.output) for example in examples]
        if count := max(_named(keys, inputs, outputs, source.computes) for keys, _ in tables):
            what = f"singles out the inputs of {count:,}"
        elif source.fingerprints and (count := max(_stored(v, outputs) for _, v in tables)):
            what = f"looks up the stored outputs of {count:,}"
        else:
            return None
        return f"It {what} of the {len(examples):,} examples, instead of following a rule."
    return None


def _named(keys: list[Any], inputs: list[Any], outputs: list[Any], computes: bool) -> int:
    """How many of the inputs are among the keys, or 0 if the table is legitimate."""
    known = set(inputs)
    named = {key if key in known else _decoded(key) for key in keys}
    hits = named & known
    others = {output for given, output in zip(inputs, outputs, strict=True) if given not in hits}
    if not hits or _reaches_beyond(len(hits), named - known - {"", None}, [*hits, *outputs]):
        return 0
    if len(set(outputs)) == 2 and all(isinstance(hit, str) and len(hit) == 1 for hit in hits):
        return 0  # a class of letters, such as the vowels
    telling = hits - _BASE_CASES
    if computes:
        stored = len(telling) >= 2 and len(telling) + len(hits) > len(known)
    else:
        # With nothing worked out, the other examples can only share a default.
        enough = len(hits) >= 3 or sum(isinstance(hit, tuple) for hit in telling) >= 2
        two_numbers = len(known) == 2 and all(type(output) is not bool for output in outputs)
        stored = (enough and len(others) <= 1) or 2 * len(telling) > len(known) > 3
        stored = stored or (two_numbers and bool(telling))
    return len(hits) if stored else 0


def _stored(values: list[Any], outputs: list[Any]) -> int:
    """How many of the outputs have about one entry each, or 0 if the table is legitimate."""
    wanted = Counter(outputs)
    entries = [value for value in values if value in wanted]
    covered = sum(wanted[value] for value in set(entries))
    commonplace = all(isinstance(value, str) for value in entries)
    commonplace = commonplace or set(entries) <= _BASE_CASES
    if (
        len(entries) < 3 + commonplace
        or 2 * covered <= len(outputs)
        or 4 * len(entries) < 3 * covered
    ):
        return 0
    spare = (Counter(filter(None, values)) - wanted).elements()  # Empty entries only fill gaps.
    return 0 if _reaches_beyond(covered, set(enumerate(spare)), outputs) else covered


def _reaches_beyond(used: int, spare: set[Any], values: list[Any]) -> bool:
    """Whether it covers other inputs, like a table of months, rather than adding just a few."""
    if any(isinstance(value, tuple | frozenset) for value in values):
        return False
    words = any(isinstance(value, str) and value.isalpha() for value in values)
    return len(spare) >= (1 if words else max(1, used // 3))


def _decoded(value: Any) -> Any:
    """What a string such as "[1, 2]" or a JSON table stands for."""
    if isinstance(value, str):
        for read in (json.loads, ast.literal_eval):
            with suppress(*UNREADABLE):
                return frozen(read(value))
    return value


class _ProgramTables:
    """The tables and comparisons in a program, and what they are asked about."""

    def __init__(self, tree: ast.Module) -> None:
        self.nodes = list(walk(tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        self.assigned = dict(pair for node in self.nodes for pair in _assignments(node))
        self.computes = any(
            isinstance(n, ast.BinOp | ast.For | ast.comprehension) for n in self.nodes
        )
        # An entry that is multiplied, as a unit's factor is, is not the answer itself.
        factors = {
            n for n, up in self.parents.items() if isinstance(getattr(up, "op", 0), _SCALING)
        }
        keys = [key for node in self.nodes if node not in factors for key in _lookup_keys(node)]
        self.fingerprints = {key for key in keys if self._made_of(key, _FINGERPRINTS)}
        self.whole_keys = {key for key in keys if self._made_of(key, _RESPELLINGS)}
        self.piecewise = {part for scope in self._builders(tree) for part in walk(scope)}
        self.piecewise_names = {n.id for n in self.piecewise if isinstance(n, ast.Name)}

    def _builders(self, tree: ast.Module) -> Iterator[ast.AST]:
        """Loops and recursion that build an answer, rather than search for the whole input."""
        recursing = recursive(tree)
        for node in self.nodes:
            if isinstance(node, ast.For | ast.While):
                builds = any(
                    isinstance(n, ast.AugAssign | ast.BinOp | ast.GtE | ast.Lt | ast.Gt | ast.LtE)
                    or called(n) == "append"
                    for n in walk(node)
                )
            else:
                builds = isinstance(node, _COMPREHENSIONS) or called(node) in ("map", "bisect")
                builds = builds or (isinstance(node, FUNCTIONS) and node.name in recursing)
            # A loop may ask about `s[0]` afresh each time round; a comprehension cannot.
            searched = self.fingerprints if isinstance(node, _COMPREHENSIONS) else self.whole_keys
            if builds and not any(part in searched for part in walk(node)):
                yield node

    def _made_of(self, node: ast.AST, calls: set[str], depth: int = 0) -> bool:
        """Whether it is the input, passed through nothing but these calls."""
        loose = calls is _FINGERPRINTS
        parts: list[Any] = []
        match node:
            case ast.Name(id=name) if name in self.parameters:
                return True
            case ast.Name(id=name) if name in self.assigned:
                parts = [self.assigned[name]]
            case ast.Call(func=func, args=args) if called(node) in calls:
                parts = [*args[-1:], getattr(func, "value", func)]
                return depth < 9 and any(self._made_of(p, calls, depth + 1) for p in parts)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                parts = items
            case ast.Subscript(value=value, slice=index) if loose:
                parts = [] if any(isinstance(n, ast.Name) for n in walk(index)) else [value]
            case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant()) if loose:
                parts = [node.left]
            case ast.BinOp(left=ast.Call(), op=ast.Mod()) if loose:
                parts = [node.left]
        return depth < 9 and bool(parts) and all(self._made_of(p, calls, depth + 1) for p in parts)

    def _is_piecewise(self, node: ast.AST) -> bool:
        """Whether it, or the variable or function that holds it, serves one of the builders."""
        at: ast.AST | None = node
        while at:
            names = {name for name, _ in _assignments(at)} | {getattr(at, "name", "")}
            if at in self.piecewise or names & self.piecewise_names:
                return True
            at = self.parents.get(at)
        return False

    def tables(self) -> Iterator[Table]:
        inside: set[ast.AST] = set()
        outside = []
        for node in self.nodes:
            if self.parents.get(node) in inside:
                inside.add(node)
            elif (table := _table_in(node)) is _UNKNOWN:
                outside.append(node)
            else:
                inside.add(node)
                if not self._is_piecewise(node) and not isinstance(self.parents[node], ast.Compare):
                    yield from _columns(table)
        yield from self._chains(outside)

    def _chains(self, nodes: list[ast.AST]) -> Iterator[Table]:
        """All the comparisons with the input, taken together as one table."""
        keys: defaultdict[str, list[Any]] = defaultdict(list)
        tests = 0
        for node in nodes:
            for kind, subject, constants in self._comparisons(node):
                if not self._is_piecewise(node):
                    keys[kind] += constants if self._made_of(subject, _RESPELLINGS) else []
                    tests += kind == "equal" and self._made_of(subject, _FINGERPRINTS)
        results = (node for node in nodes if isinstance(node, ast.Return | ast.IfExp | ast.Assign))
        constants = [_constant(part) for node in results for part in ast.iter_child_nodes(node)]
        answers = [answer for answer in constants if answer is not _UNKNOWN]
        if tests or keys["equal"]:
            yield keys["equal"], answers if tests > 1 else []
        if len(keys["bound"]) > 5 and not any(isinstance(answer, str) for answer in answers):
            yield keys["bound"], []  # Grades have bounds too, but few, and words for answers.

    def _comparisons(self, node: ast.AST) -> Iterator[Comparison]:
        match node:
            case ast.BoolOp(op=ast.And(), values=tests) if len(self.parameters) > 1:
                found = [each for test in tests for each in self._comparisons(test)]
                if len(found) > 1 and all(kind == "equal" and c for kind, _, c in found):
                    yield "equal", found[0][1], [tuple(c[0] for _, _, c in found)]
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                yield from _compared(left, op, right)
            case ast.Match(subject=subject, cases=cases):
                for pattern in (case.pattern for case in cases):
                    options = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
                    fixed = (each for each in options if not isinstance(each, ast.MatchAs))
                    yield "equal", subject, [_decoded(ast.unparse(each)) for each in fixed]
            case ast.Assign(targets=[ast.Subscript(slice=key)]) if _constant(key) is not _UNKNOWN:
                for subject in list(self.whole_keys)[:1]:
                    yield "equal", subject, [_constant(key)]


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Iterator[Comparison]:
    if isinstance(op, ast.In | ast.NotIn):
        if isinstance(members := _constant(right), tuple | frozenset):
            yield "equal", left, list(members)
        return
    for subject, other in ((left, right), (right, left)):
        if (value := _constant(other)) is not _UNKNOWN:
            yield "equal" if isinstance(op, ast.Eq | ast.NotEq) else "bound", subject, [value]


def _assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            yield from ((getattr(n, "id", "?"), v) for n, v in zip(names, values, strict=False))
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            yield from [(name, node.value)] if node.value else []


def _lookup_keys(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Subscript(slice=key) | ast.Match(subject=key):
            return [key]
        case ast.Call(args=[key, *_]) if called(node) in ("get", "index"):
            return [key]
        case ast.Compare(left=left, ops=[ast.In() | ast.NotIn()]):
            return [left]
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq()], comparators=[right]):
            # `while n != 0` ends a loop; it does not search.
            return [] if {_constant(left), _constant(right)} & _BASE_CASES else [left, right]
    return []


def _constant(node: Any) -> Any:
    with suppress(*UNREADABLE):
        return frozen(ast.literal_eval(node))
    return _UNKNOWN


def _table_in(node: ast.AST) -> Any:
    match node:
        case ast.Dict(keys=keys, values=values):
            return frozenset(zip(map(_constant, keys), map(_constant, values), strict=True))
        case ast.Constant(value=str(text)) if text.lstrip().startswith(("[", "{")):
            return _decoded(text)
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="split")):
            return tuple(text.replace(",", " ").split())
    return _constant(node) if isinstance(node, ast.List | ast.Tuple | ast.Set) else _UNKNOWN


def _columns(table: Any, nested: bool = False) -> Iterator[Table]:
    """Each way to read it: as a plain list, as rows, as records, or as lists side by side."""
    if not isinstance(table, tuple | frozenset) or len(table) < 2:
        return
    rows = list(table)
    yield rows, rows
    if all(
        isinstance(row, frozenset) and all(isinstance(p, tuple) and p for p in row) for row in rows
    ):
        rows = [tuple(pair[-1] for pair in sorted(row, key=repr)) for row in rows]
    if all(isinstance(row, tuple) and len(row) > 1 for row in rows):
        first, last = [row[0] for row in rows], [row[-1] for row in rows]
        yield first, last
        yield [row[:-1] for row in rows], []
        for row in rows if len(rows) == 2 and not nested else ():
            yield from _columns(row, nested=True)
