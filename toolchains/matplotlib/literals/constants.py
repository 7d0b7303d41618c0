"""The numbers and colours in a matplotlib script, each named for what the script does with it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from toolchains.editing.python.nodes import number_in, string_in
from toolchains.editing.python.source import PythonSource
from toolchains.editing.python.uses import Use, uses
from toolchains.editing.values import Number, Role, Value
from toolchains.matplotlib.literals.colours import HEX, colour_literal
from toolchains.matplotlib.literals.meanings import Meaning, is_colour, key_of, meaning
from toolchains.text import nth

# A number with several uses takes the first of these roles that it has.
_PRECEDENCE: tuple[Role, ...] = ("data", "structure", "limit", "size")


@dataclass(frozen=True)
class Constant:
    value: Value
    node: ast.expr
    uses: tuple[Use, ...]
    """The calls that take it, also through names, lists, loops and functions."""
    owner: str
    """The name that it is given, or else the function that takes it."""
    step: float = 0
    """The change that moves the picture by about a pixel, where the parameter alone tells."""


def constants(source: PythonSource) -> list[Constant]:
    """In the order of the text."""
    return sorted(_within(source, source.tree), key=lambda each: each.value.span)


def _within(source: PythonSource, node: ast.AST) -> Iterator[Constant]:
    if isinstance(node, ast.JoinedStr | ast.pattern):
        return
    if isinstance(node, ast.expr) and (found := _constant(source, node)):
        yield found
        return
    for child in ast.iter_child_nodes(node):
        yield from _within(source, child)


def _constant(source: PythonSource, node: ast.expr) -> Constant | None:
    if isinstance(node, ast.UnaryOp) and node.operand.end_col_offset != node.end_col_offset:
        return None  # in `-(2)`, the span would hold one of the brackets
    number, text = number_in(node), string_in(node)
    if number is None and not text and not colour_literal(source, node):
        return None
    found = tuple(uses(source, node))
    owner = _owner(source, node, found)
    if number is not None:
        name, key, role, axis, step = _meaning(source, node, found)
        if isinstance(source.parents[node], ast.List | ast.Tuple) and role == "data":
            name = f"{nth(source.indices[node])} value"
        value = Number(source.span(node), number, name, key, role, axis)
        return Constant(value, node, found, owner, step)
    key = next((key_of(use) for use in found if is_colour(use)), "")
    is_data = key == "c" and isinstance(node, ast.List)  # a value for each point of a scatter plot
    colour = (key or HEX.fullmatch(text or "")) and colour_literal(source, node, key)
    return Constant(colour, node, found, owner) if colour and not is_data else None


def _meaning(source: PythonSource, node: ast.expr, found: tuple[Use, ...]) -> Meaning:
    match source.parents[node]:
        case ast.BinOp(op=ast.Pow() | ast.Mod() | ast.FloorDiv() | ast.Div(), right=right) if (
            right is node
        ):
            return Meaning("divisor or power", "", "structure")
        case ast.BinOp(left=ast.List() | ast.Tuple()):
            return Meaning("count", "", "structure")
    # What one of the script's own functions does with it says more than the call does.
    final = [use for use in found if not (use.node and source.names.passed(use.node))] or found
    meanings = [meaning(use) for use in final] or [Meaning("value", "", "data")]
    ranked = (each for role in _PRECEDENCE for each in meanings if each.role == role)
    return next(ranked, meanings[0])


def _owner(source: PythonSource, node: ast.AST, found: tuple[Use, ...]) -> str:
    while isinstance(node := source.parents[node], ast.List | ast.Tuple | ast.Dict | ast.Call):
        if found and node is found[0].node:
            break
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return found[0].call if found else ""
