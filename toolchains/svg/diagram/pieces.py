"""What is drawn, sorted by its looks into words, lines and shapes."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import shapely
from shapely import Geometry, LineString

from toolchains.boxes import Box, extent, gap, union
from toolchains.svg import geometry
from toolchains.svg.browser.cascade import INITIAL
from toolchains.svg.diagram import lines
from toolchains.svg.document import Element as Tag
from toolchains.svg.walk import Node
from toolchains.trace import Element

_MOST_READ = 150_000  # characters of path data, beyond which a shape is taken for its box
_WORDY = 1500  # characters of path data, from which outlined words are told without reading them


@dataclass(eq=False)
class Piece:
    """What one tag draws, or a run of letters."""

    kind: Literal["words", "line", "shape"]
    members: list[int]
    """Its elements in the trace."""
    tag: Tag
    hull: Geometry
    text: str = ""
    """Outlined words have none."""
    size_of_type: float = 0
    stroke_width: float = 0
    route: LineString | None = None
    markers: tuple[bool, bool] = (False, False)
    """Whether a line's start and its end have a head that is no piece of its own."""
    is_plain: bool = True
    order: int = 0
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = self.hull.bounds

    @property
    def size(self) -> float:
        return max(extent(self.box))


def pieces_of(drawn: Mapping[int, tuple[Element, Node]], side: float) -> list[Piece]:
    """In the order of drawing. `side` is the picture's longer one."""
    found: list[Piece] = []
    budget = _MOST_READ
    for tag, run in itertools.groupby(drawn, lambda at: tag_of(drawn[at][1])):
        members = list(run)
        elements, node = [drawn[at][0] for at in members], drawn[members[0]][1]
        box = union(each.box for each in elements)
        piece = Piece("shape", members, tag, shapely.box(*box))
        data = node.element.get("d") or node.element.get("points") or ""
        texts = [each for each in elements if each.kind == "text"]
        if texts and (node.use is None or texts == elements):
            piece.kind, piece.size_of_type = "words", texts[0].font_size
            piece.text = " ".join(each.text for each in texts)
        elif len(data) > _WORDY and _is_wordy(node, data, box, side):
            piece.kind = "words"
        elif len(members) == 1 and len(data) <= budget:
            budget -= len(data) * (node.use is None)
            _read(piece, node, elements[0].stroke_width, side)
        found.append(piece)
    found = list(_with_letters_joined(found))
    for order, piece in enumerate(found):
        piece.order = order
        if piece.kind == "words" and not piece.text:
            piece.size_of_type = piece.size_of_type or min(extent(piece.box))
    return found


def tag_of(node: Node) -> Tag:
    """The innermost tag that can be moved by itself."""
    if node.use is not None:
        return node.use
    while node.parent and (node.name in ("tspan", "textPath") or not node.element.sourceline):
        node = node.parent
    return node.element


def joined(pieces: Sequence[Piece]) -> Piece:
    """Words, as one."""
    first, members = pieces[0], [at for each in pieces for at in each.members]
    hull = shapely.box(*union(each.box for each in pieces))
    text = " ".join(each.text for each in pieces).strip()
    size = max(each.size_of_type for each in pieces)
    return Piece("words", members, first.tag, hull, text, size, order=first.order)


def hull_of(pieces: Iterable[Piece]) -> Geometry:
    return shapely.GeometryCollection([each.hull for each in pieces]).convex_hull


def _is_wordy(node: Node, data: str, box: Box, side: float) -> bool:
    """Letters are many small outlines of many numbers each. Dashes have few."""
    outlines = data.count("M") + data.count("m")
    width, height = sorted(extent(box), reverse=True)
    is_filled = node.paint("fill")[1] and not node.paint("stroke")[1]
    is_dense = outlines > 0.6 * width / max(height, 1) and height < side / 6
    has_many = outlines > 1 and len(data) / outlines > 150
    return bool(is_filled and is_dense and has_many and not node.value("mask"))


def _read(piece: Piece, node: Node, stroke_width: float, side: float) -> None:
    matrix = np.reshape(node.matrix, (3, 2))
    _, paths = geometry.subpaths(node.element, node.name, node.window)
    paths = [each @ matrix[:2] + matrix[2] for each in paths]
    if not paths or not np.abs(points := np.concatenate(paths)).max() < 100 * side:
        return
    piece.hull, piece.stroke_width = shapely.multipoints(points).convex_hull, stroke_width
    piece.box = piece.hull.bounds
    if node.name not in ("path", "line", "polyline", "polygon"):
        return
    markers = _has_marker(node, "marker-start"), _has_marker(node, "marker-end")
    # A line whose author forgot `fill="none"` is still a line.
    is_meant = node.style["fill"] is not INITIAL["fill"]
    is_filled = is_meant and node.paint("fill")[1] and piece.hull.area > piece.size
    if stroke_width and (not is_filled or any(markers)):
        piece.route = lines.along_strokes(paths, piece.hull, stroke_width)
        piece.markers, piece.is_plain = markers, node.use is None
    elif (
        not stroke_width
        and node.use is None
        and (ribbon := lines.along_ribbon(paths, piece.size, side))
    ):
        (piece.route, piece.markers), piece.is_plain = ribbon, False
    elif not stroke_width and node.name == "path" and _is_lettering(piece, node, paths, side):
        piece.kind = "words"
        piece.size_of_type = 1.3 * max(float(np.ptp(each[:, 1])) for each in paths)
    if piece.route:
        piece.kind = "line"


def _has_marker(node: Node, name: str) -> bool:
    values = (each.value(name) or each.value("marker") for each in node.lineage())
    return next(filter(None, values), "").startswith("url")


def _is_lettering(piece: Piece, node: Node, paths: list[geometry.Points], side: float) -> bool:
    """A letter leaves much of its hull empty, and is no mere triangle or dart."""
    corners = sum(map(len, paths))
    if max(float(np.ptp(each, axis=0).max()) for each in paths) > side / 12:
        return False
    if node.use is not None:
        return corners > 4
    turns = (each[:-1, 0] @ each[1:, 1] - each[1:, 0] @ each[:-1, 1] for each in paths)
    return bool(
        corners > 6 and 0.12 < abs(sum(map(float, turns))) / 2 / (piece.hull.area or 1) < 0.7
    )


def _with_letters_joined(pieces: list[Piece]) -> Iterator[Piece]:
    run: list[Piece] = []
    for piece in pieces:
        is_letter = piece.kind == "words" and not piece.text
        tall = max((extent(each.box)[1] for each in [*run[-3:], piece]), default=0)
        if run and not (is_letter and gap(run[-1].box, piece.box) < 0.9 * tall):
            yield joined(run) if run[1:] else run[0]
            run = []
        if is_letter:
            run.append(piece)
        else:
            yield piece
    if run:
        yield joined(run) if run[1:] else run[0]
