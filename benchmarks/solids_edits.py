"""Changes to CAD programs: faults in one feature, and other tessellations of the same shape."""

import ast
import copy
import re
from collections.abc import Iterator

_PRIMITIVE = re.compile(r"\b(cylinder|cube|sphere)\s*\(")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_SIDES = re.compile(r"(\$fn\s*=\s*)(\d+)")
_FEWEST_SIDES = 12  # fewer are meant as a polygon
_FEATURES = re.compile("hole|cboreHole|cskHole|fillet|chamfer|cut|union|shell")
_SIZED = re.compile("hole|cboreHole|cskHole|fillet|chamfer|circle|rect|extrude|cutBlind")
_GROWTH = 1.2


def openscad_faults(source: str) -> Iterator[tuple[str, str]]:
    source = _COMMENT.sub("", source)
    for found in _PRIMITIVE.finditer(source):
        before, after = source[: found.start()], source[found.start() :]
        yield "removed", f"{before}*{after}"
        yield "resized", f"{before}scale([{_GROWTH}, {_GROWTH}, 1]) {after}"


def openscad_retessellated(source: str) -> str:
    """Every circle that states its sides gets half as many again."""

    def finer(found: re.Match[str]) -> str:
        sides = int(found[2])
        return f"{found[1]}{sides * 3 // 2 if sides >= _FEWEST_SIDES else sides}"

    return _SIDES.sub(finer, source)


def cadquery_faults(source: str) -> Iterator[tuple[str, str]]:
    tree = ast.parse(source)
    for at, node in enumerate(ast.walk(tree)):
        match node:
            case ast.Call(ast.Attribute(owner, method), arguments):
                if _FEATURES.fullmatch(method):
                    yield "removed", _with(tree, at, owner)
                if _SIZED.fullmatch(method) and arguments:
                    grown = ast.BinOp(arguments[0], ast.Mult(), ast.Constant(_GROWTH))
                    call = ast.Call(node.func, [grown, *arguments[1:]], node.keywords)
                    yield "resized", _with(tree, at, call)


def _with(tree: ast.Module, at: int, other: ast.expr) -> str:
    changed = copy.deepcopy(tree)
    old = list(ast.walk(changed))[at]

    class Swap(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            return other if node is old else self.generic_visit(node)

    return ast.unparse(Swap().visit(changed))
