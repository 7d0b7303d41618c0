"""The colour that a literal names, as matplotlib reads it."""

import ast
import re

from toolchains.editing.python.nodes import is_written, number_in, string_in
from toolchains.editing.python.source import PythonSource
from toolchains.editing.spans import Span
from toolchains.editing.values import Colour

HEX = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")


def colour_literal(source: PythonSource, node: ast.expr, key: str = "") -> Colour | None:
    """A string, or three or four fractions. `key` is the parameter that takes it."""
    name = re.sub(r"_?colors?$", " colour", key).strip() if "color" in key else "colour"
    if not is_written(node):
        return None
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) in (3, 4):
        levels = [each for each in map(number_in, node.elts) if each is not None and 0 <= each <= 1]
        if len(levels) < len(node.elts):
            return None
        span = Span(source.span(node.elts[0]).start, source.span(node.elts[2]).end)
        value = bytes(round(255 * each) for each in levels[:3]).hex()
        return Colour(span, f"#{value}", name, key, "fractions")
    text, end = string_in(node), source.span(node).end - 1
    if not text or text.lower() == "none" or source.program[end - len(text) : end] != text:
        return None
    first = end - len(text)
    if HEX.fullmatch(text):
        return Colour(Span(first, first + 7), text[:7].lower(), name, key)
    from matplotlib.colors import is_color_like, to_hex  # slow to import

    return Colour(Span(first, end), to_hex(text), name, key) if is_color_like(text) else None
