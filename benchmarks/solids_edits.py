"""Changes to CAD programs and meshes: a fault in one feature, or the same shape made anew."""

import ast
import copy
import re
from collections.abc import Iterator

import numpy as np
import trimesh
from manifold3d import Manifold

from toolchains.mesh import solids
from toolchains.mesh.parts import MeshPart, Points, from_y_up

_PRIMITIVE = re.compile(r"\b(cylinder|cube|sphere)\s*\(")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_SIDES = re.compile(r"(\$fn\s*=\s*)(\d+)")
_FEWEST_SIDES = 12  # fewer are meant as a polygon
_FEATURES = re.compile("hole|cboreHole|cskHole|fillet|chamfer|cut|union|shell")
_SIZED = re.compile("hole|cboreHole|cskHole|fillet|chamfer|circle|rect|extrude|cutBlind")
_GROWTH = 1.2
_BORE = 0.02
"""Of the longest side."""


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


def reexported(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """Cut into other triangles, with another axis up, moved, and rounded as in a text file."""
    finer = mesh.subdivide()
    vertices = np.round(from_y_up(finer.vertices) + mesh.extents / 3, 3)
    return solids.welded([MeshPart("model", vertices, finer.faces)])


def drilled(mesh: trimesh.Trimesh) -> tuple[trimesh.Trimesh, Points] | None:
    """With a small hole, twice as deep as it is wide, at a random spot. And that hole's bounds."""
    whole, bore = solids.solid(mesh), _BORE * mesh.extents.max()
    [spot], [face] = trimesh.sample.sample_surface(mesh, 1, seed=0)[:2]
    turn = trimesh.geometry.align_vectors([0, 0, 1], mesh.face_normals[face])
    drill = Manifold.cylinder(4 * bore, bore / 2, bore / 2, 32, center=True)
    drill = drill.transform(turn[:3]).translate(spot)
    if (hole := whole ^ drill).is_empty():
        return None
    left = (whole - drill).to_mesh64()
    part = MeshPart("model", left.vert_properties, left.tri_verts.astype(np.int64))
    return solids.welded([part]), np.reshape(hole.bounding_box(), (2, 3))
