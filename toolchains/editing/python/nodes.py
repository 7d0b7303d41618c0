"""What a single node of a syntax tree says."""

import ast
import sys

WRAPPERS = {"array", "asarray", "list", "tuple", "Series", "DataFrame", "float"}
"""Calls that return the values of their first argument."""


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(each.value for each in call.keywords)]


def keyword(call: ast.Call, *names: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg in names), None)


def start(node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
    return node.lineno, node.col_offset


def is_written(node: ast.AST) -> bool:
    """Whether it is in the program's text, and was not computed by an `Evaluator`."""
    return hasattr(node, "lineno")


def number_in(node: ast.AST | None, largest: float = sys.float_info.max) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if type(value) is not bool:
            return value if abs(value) < largest else None
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
            return None if (size := number_in(operand, largest)) is None else -size
    return None


def string_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
