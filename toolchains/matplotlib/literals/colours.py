"""The colour that a literal names, as matplotlib reads it."""

import ast
import re

from toolchains.editing.python.nodes import number_in, string_in
from toolchains.editing.python.source import PythonSource
from toolchains.editing.spans import Span

HEX = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")


def colour_in(node: ast.expr) -> str | None:
    """`#rrggbb`, from a string or from three or four fractions."""
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) in (3, 4):
        levels = [each for each in map(number_in, node.elts) if each is not None and 0 <= each <= 1]
        is_colour = len(levels) == len(node.elts)
        return f"#{bytes(round(255 * each) for each in levels[:3]).hex()}" if is_colour else None
    if not (text := string_in(node)) or text.lower() == "none":
        return None
    if HEX.fullmatch(text):
        return text[:7].lower()
    from matplotlib.colors import is_color_like, to_hex  # slow to import

    return to_hex(text) if is_color_like(text) else None


def rgb_span(source: PythonSource, fractions: ast.Tuple | ast.List) -> Span:
    return Span(source.span(fractions.elts[0]).start, source.span(fractions.elts[2]).end)
