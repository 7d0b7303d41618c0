"""The numbers and colours in a matplotlib script, each named for what the script does with it."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from toolchains.editing.python.source import Source
from toolchains.editing.python.uses import Use, uses
from toolchains.editing.spans import Span
from toolchains.editing.values import Colour, Number, Role, Value
from toolchains.matplotlib.literals.meanings import Meaning, is_colour, key_of, meaning
from toolchains.text import nth

_HEX = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")
# Of a number with several uses, the most guarded one counts.
_GUARDED: tuple[Role, ...] = ("data", "structure", "limit", "size")


@dataclass(frozen=True)
class Constant:
    value: Value
    node: ast.expr
    uses: tuple[Use, ...]
    """The calls that take it, also through names, lists and loops."""
    owner: str
    """The name that it is given, or else the function that takes it."""


def read(program: str) -> list[Constant]:
    """In the order of the text."""
    return constants(Source(program))


def constants(source: Source) -> list[Constant]:
    return sorted(_within(source, source.tree), key=lambda each: each.value.span)


def _within(source: Source, node: ast.AST) -> Iterator[Constant]:
    if isinstance(node, ast.JoinedStr | ast.pattern):
        return
    if isinstance(node, ast.expr) and (found := _constant(source, node)):
        yield found
        return
    for child in ast.iter_child_nodes(node):
        yield from _within(source, child)


def _constant(source: Source, node: ast.expr) -> Constant | None:
    number, text, levels = _number(node), _text(node), _fractions(node)
    if number is None and text is None and not levels:
        return None
    found = tuple(uses(source, node))
    value: Value | None
    if number is not None:
        name, key, role, axis = _meaning(source, node, found)
        if isinstance(source.parents[node], ast.List | ast.Tuple) and role == "data":
            name = f"{nth(source.places[node])} value"
        value = Number(source.span(node), number, name, key, role, axis)
    else:
        value = _colour(source, node, next((key_of(use) for use in found if is_colour(use)), ""))
    return Constant(value, node, found, _owner(source, node, found)) if value else None


def _meaning(source: Source, node: ast.expr, found: tuple[Use, ...]) -> Meaning:
    match source.parents[node]:
        case ast.BinOp(op=ast.Pow() | ast.Mod() | ast.FloorDiv() | ast.Div(), right=right) if (
            right is node
        ):
            return Meaning("divisor or power", "", "structure")
        case ast.BinOp(left=ast.List() | ast.Tuple()):
            return Meaning("count", "", "structure")
    meanings = [meaning(use) for use in found] or [Meaning("value", "", "data")]
    guarded = (each for role in _GUARDED for each in meanings if each.role == role)
    return next(guarded, meanings[0])


def _colour(source: Source, node: ast.expr, key: str) -> Colour | None:
    name = re.sub(r"_?colors?$", " colour", key).strip() if "color" in key else "colour"
    if isinstance(node, ast.Tuple | ast.List):
        span = Span(source.span(node.elts[0]).start, source.span(node.elts[2]).end)
        value = bytes(round(255 * level) for level in _fractions(node)[:3]).hex()
        is_one = key and (key != "c" or isinstance(node, ast.Tuple))
        return Colour(span, f"#{value}", name, key, "fractions") if is_one else None
    text, quoted = _text(node) or "", source.span(node)
    span = Span(quoted.start + 1, quoted.end - 1)
    if source.program[span.start : span.end] != text:
        return None
    if _HEX.fullmatch(text):
        return Colour(Span(span.start, span.start + 7), text[:7].lower(), name, key)
    if not key or text.lower() == "none":
        return None
    from matplotlib.colors import is_color_like, to_hex

    return Colour(span, to_hex(text), name, key) if is_color_like(text) else None


def _owner(source: Source, node: ast.AST, found: tuple[Use, ...]) -> str:
    while isinstance(node := source.parents[node], ast.List | ast.Tuple | ast.Dict | ast.Call):
        if found and node is found[0].node:
            break
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return found[0].call if found else ""


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(value=bool()):
            return None
        case ast.Constant(value=int(value) | float(value)) if value < sys.float_info.max:
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            # In `-(2)`, the brackets would be cut in half.
            size = _number(operand) if operand.end_col_offset == node.end_col_offset else None
            return None if size is None else -size
    return None


def _text(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _fractions(node: ast.expr) -> list[float]:
    """Its items, if it could be a colour."""
    if not isinstance(node, ast.Tuple | ast.List) or len(node.elts) not in (3, 4):
        return []
    levels = [each for each in map(_number, node.elts) if each is not None and 0 <= each <= 1]
    return levels if len(levels) == len(node.elts) else []
