"""Describes the parts of an SVG: their boxes, their looks and their lines."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolchains.boxes import Box
from toolchains.svg import coordinates, geometry
from toolchains.svg.browser.cascade import INITIAL, PAINTING
from toolchains.svg.document import ById, Element, urls
from toolchains.svg.source import Tag
from toolchains.svg.tracing.parts import Part
from toolchains.svg.walk import SHAPES, Node
from toolchains.trace import FARTHEST, LONGEST_LABEL
from toolchains.tracing import dash_style, other_lines, plain, thinned

_SHAPES = {"rect": "rectangle", "image": "picture"}


def ink_boxes(numbers: NDArray[np.uint16]) -> dict[int, Box]:
    """Around the pixels of each number. Only the ends of runs within a row are looked at."""
    is_end = np.ones(numbers.shape, bool)
    changes = numbers[:, 1:] != numbers[:, :-1]
    is_end[:, 1:-1] = changes[:, 1:] | changes[:, :-1]
    ends = np.flatnonzero(is_end)
    owners, (rows, columns) = numbers.take(ends), np.divmod(ends, numbers.shape[1])
    sides = np.full((4, int(owners.max()) + 1), FARTHEST)
    for side, values in zip(sides, (columns, rows, -columns - 1, -rows - 1), strict=True):
        np.minimum.at(side, owners, values)
    return {
        number: (left, top, -right, -bottom)
        for number, (left, top, right, bottom) in enumerate(sides.T.tolist())
        if number and left < FARTHEST
    }


def shape(node: Node) -> tuple[Box | None, tuple[tuple[float, float], ...]]:
    """Its box, hidden parts and all, and its corners."""
    corners, along = geometry.outline(node.element, node.name, node.window)
    matrix = np.reshape(node.matrix, (3, 2))
    points = np.concatenate([corners, along]) @ matrix[:2] + matrix[2]
    if not len(points) or not np.isfinite(points).all():
        return None, ()
    margin = _stroke_width(node) / 2
    (left, top), (right, bottom) = points.min(axis=0) - margin, points.max(axis=0) + margin
    return (left, top, right, bottom), thinned(points[: len(corners)], 60)


def identity(part: Part) -> dict[str, Any]:
    """What it is. Its name is made from this."""
    if part.is_crowd:
        return {"kind": part.kind, "role": "crowd"}
    tag = part.node.name
    shape = _SHAPES.get(tag, tag) if tag in SHAPES else ""
    return {"kind": part.kind, "shape": shape, "label": part.label}


def looks(part: Part) -> dict[str, Any]:
    node = part.node
    if part.kind == "background":
        return {"fill": node.paint("background-color")[0]}
    if part.kind in ("group", "picture") or part.is_crowd:
        return {"opacity": node.opacity}
    if part.kind == "text":
        node = next((each for each in part.painters if (each.element.text or "").strip()), node)
    fill, fill_opacity = (None, 0) if part.kind == "line" else node.paint("fill")
    stroke, stroke_opacity = node.paint("stroke")
    found = {"fill": fill, "opacity": round(node.opacity * (fill_opacity or stroke_opacity), 3)}
    if width := _stroke_width(node):
        pattern = [
            each * node.scale for each in coordinates.numbers(node.value("stroke-dasharray"))
        ]
        found |= {"stroke": stroke, "stroke_width": width, "dashes": dash_style(pattern, width)}
    if part.kind == "text":
        found["text"] = plain(part.text)
        found["angle"] = round(-math.degrees(math.atan2(node.matrix.xy, node.matrix.xx)), 2) + 0
        found["font_size"] = _pixels(node.font_size, node)
        found["font"] = node.value("font-family").strip("'")[:LONGEST_LABEL]
    return found


def lines(part: Part, tags: dict[Element, Tag], by_id: ById) -> dict[str, Any]:
    """What `use` draws goes to that tag, and the original's is among those that style it."""
    node = part.node
    tag = tags.get(node.element if node.use is None else node.use)
    if part.is_crowd:
        return {}
    if not tag:  # a label that was written in HTML
        page = node.parent and tags.get(node.parent.element)
        return {"line": page.line, "last_line": page.last_line} if page else {}
    settings = [
        each
        for painter in part.painters[:5]
        for name, each in painter.style.items()
        if name in PAINTING or name not in INITIAL or name in painter.css
    ]
    links = [by_id.get(link) for each in settings for link in urls(each.value)]
    links += [by_id.linked(each) for each in links if each is not None]
    sources = [
        node.element,
        *(each.element for each in settings if not each.line),
        *(inner for each in links if each is not None for inner in each.iter()),
    ]
    others = [tags[each].line for each in sources if each in tags]
    others += [each.line for each in settings if each.line]
    return {
        "line": tag.line,
        "last_line": tag.last_line,
        "ordinal": tag.ordinal,
        "styled_on": other_lines(others, range(tag.line, tag.last_line + 1)),
    }


def _stroke_width(node: Node) -> float:
    return _pixels(node.stroke_width, node) if node.paint("stroke")[1] else 0


def _pixels(units: float, node: Node) -> float:
    return round(min(max(0, units * node.scale), FARTHEST), 3)
