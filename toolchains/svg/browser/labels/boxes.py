"""As much of CSS's layout as labels use: blocks, lists, flex boxes and tables."""

import functools
import itertools
from collections.abc import Iterator

from toolchains.svg.browser.labels.lines import Piece, pieces, set_lines
from toolchains.svg.browser.labels.marks import LayoutBox, Mark
from toolchains.svg.browser.labels.nodes import HtmlNode
from toolchains.svg.browser.values import SIDES

_SHARES = {"center": 0.5, "middle": 0.5, "flex-end": 1, "end": 1, "bottom": 1}
_SHRINKING = ("inline-block", "inline-flex", "table", "table-cell")
_CELL_SPACING = 2


@functools.lru_cache(maxsize=1024)  # each level of nesting lays its content out twice
def _box(
    node: HtmlNode, room: float, tall: float | None, shrinks: bool, cell_height: float | None = None
) -> LayoutBox:
    """With its margins, in a parent of that width and height. A cell is given its exact size."""
    margins = [node.length(f"margin-{side}", room) or 0 for side in SIDES]
    has_border = node.get("border-style") not in ("", "none", "hidden")
    border = (node.length("border-width") or 0) if has_border else 0
    top, right, bottom, left = (
        border + (node.length(f"padding-{side}", room) or 0) for side in SIDES
    )
    inset = node.get("box-sizing") == "border-box" or node.display == "table"
    free = room - margins[1] - margins[3] - left - right
    width, most = (
        None if (it := node.length(name, room)) is None else it - inset * (left + right)
        for name in ("width", "max-width")
    )
    if (height := node.length("height", tall)) is not None:
        height -= inset * (top + bottom)
    if cell_height is not None:
        width, height = free, cell_height - top - bottom
    limit = min(each for each in (free if width is None else width, most) if each is not None)
    if (width is None and shrinks) or node.display.startswith("table"):  # a table never overflows
        needed = _content(node, limit, height, True).width
        limit = needed if width is None and shrinks else max(limit, needed)
    inner = _content(node, limit, height, False)
    if height is None or node.display.startswith("table"):
        height = max(height or 0, inner.height)
    across, down = left + limit + right, top + height + bottom
    if node.get("margin-left") == "auto" and not shrinks:
        margins[3] = max(0, room - across) / (1 + (node.get("margin-right") == "auto"))
    box = LayoutBox(margins[3] + across + margins[1], margins[0] + down + margins[2])
    box.place(_ground(node, across, down, border), margins[3], margins[0])
    sunk = _SHARES.get(node.get("vertical-align") or "middle", 0) * (cell_height is not None)
    box.place(inner, margins[3] + left, margins[0] + top + (height - inner.height) * sunk)
    return box


def _ground(node: HtmlNode, width: float, height: float, border: float) -> LayoutBox:
    if not (border or node.get("background-color")) or min(width, height) <= 0:
        return LayoutBox()
    look = {
        "width": max(width - border, 0.01),
        "height": max(height - border, 0.01),
        "rx": min(node.length("border-radius", height) or 0, height / 2),
        "fill": node.get("background-color") or "none",
        "stroke": (node.get("border-color") or node.get("color") or "black") if border else "none",
        "stroke-width": border,
    }
    return LayoutBox(marks=[Mark("rect", border / 2, border / 2, look)])


def _content(node: HtmlNode, width: float, height: float | None, shrinks: bool) -> LayoutBox:
    if node.name == "img":
        look = {"width": width, "height": height or width, "href": node.element.get("src", "")}
        return LayoutBox(width, height or width, None, [Mark("image", 0, 0, look)])
    if node.display.endswith("flex"):
        return _flex(node, width, height, shrinks)
    if node.display == "table" and (rows := list(_rows(node))):
        return _table(node, rows, width, height, shrinks)
    return flow(node, width, height, shrinks)


def _parts(node: HtmlNode, width: float) -> Iterator[Piece | HtmlNode]:
    """Its words, and the blocks between them."""
    for each in node.content:
        if isinstance(each, str):
            yield from pieces(node, each)
        elif each.name == "br":
            yield Piece(node, "\n", LayoutBox())
        elif each.display.startswith("inline-") or (each.name, each.display) == ("img", "inline"):
            yield Piece(each, "", _box(each, width, None, True))
        elif each.display in ("inline", "contents"):
            yield from _parts(each, width)
        else:
            yield each


def flow(node: HtmlNode, width: float, height: float | None, shrinks: bool) -> LayoutBox:
    box, margin = LayoutBox(0 if shrinks else width), 0.0
    for _, group in itertools.groupby(_parts(node, width), type):
        parts = list(group)
        words = [each for each in parts if isinstance(each, Piece)]
        if (lines := set_lines(node, words, width, shrinks)).baseline is not None:
            box.place(lines, 0, box.height)
            box.width, box.height = max(box.width, lines.width), box.height + lines.height
            margin = 0
        blocks = (each for each in parts if isinstance(each, HtmlNode))
        for number, each in enumerate(blocks, 1):
            block = _box(each, width, height, shrinks or each.display in _SHRINKING)
            box.height -= max(0, min(margin, each.length("margin-top", width) or 0))
            box.place(block, 0, box.height)
            if each.display == "list-item":
                box.place(_bullet(each, f"{number}." if node.name == "ol" else "•"), 0, box.height)
            box.width, box.height = max(box.width, block.width), box.height + block.height
            margin = each.length("margin-bottom", width) or 0
    return box


def _bullet(item: HtmlNode, text: str) -> LayoutBox:
    if "none" in (item.get("list-style"), item.get("list-style-type")):
        return LayoutBox()
    gap = item.size / (2 if text == "•" else 4)
    return LayoutBox(
        marks=[Mark("text", -gap, item.line.above, {"text-anchor": "end"}, ((item, text),))]
    )


def _flex(node: HtmlNode, width: float, height: float | None, shrinks: bool) -> LayoutBox:
    items = [
        _box(each, width, height, True)
        if isinstance(each, HtmlNode)
        else set_lines(node, list(pieces(node, each)), width, True)
        for each in node.content
        if isinstance(each, HtmlNode) or each.strip()
    ]
    main = int(node.get("flex-direction").startswith("column"))
    sizes, gap = [(each.width, each.height) for each in items], node.length("gap") or 0
    needed = [max((size[axis] for size in sizes), default=0) for axis in (0, 1)]
    needed[main] = sum(size[main] + gap for size in sizes) - gap
    room = needed[0] if shrinks else width, needed[1] if height is None else height
    along, athwart = (
        _SHARES.get(node.get(name).split(" ")[-1], 0) for name in ("justify-content", "align-items")
    )
    box, at = LayoutBox(*room), (room[main] - needed[main]) * along
    if node.get("justify-content") == "space-between" and len(items) > 1:
        gap += (room[main] - needed[main]) / (len(items) - 1)
    for item, size in zip(items, sizes, strict=True):
        aside = (room[1 - main] - size[1 - main]) * athwart
        box.place(item, *((aside, at) if main else (at, aside)))
        at += size[main] + gap
    return box


def _rows(node: HtmlNode) -> Iterator[list[HtmlNode]]:
    for each in node.content:
        if isinstance(each, HtmlNode) and each.display == "table-row":
            yield [cell for cell in each.content if isinstance(cell, HtmlNode)]
        elif isinstance(each, HtmlNode):
            yield from _rows(each)


def _table(
    node: HtmlNode, rows: list[list[HtmlNode]], width: float, height: float | None, shrinks: bool
) -> LayoutBox:
    gap = 0 if node.get("border-collapse") == "collapse" else _CELL_SPACING
    columns = [
        max(_box(cell, width, None, True).width for cell in cells if cell) or 1
        for cells in itertools.zip_longest(*rows)
    ]
    gaps = gap * (len(columns) + 1)
    width = min(width, sum(columns) + gaps) if shrinks else width
    columns = [each * (width - gaps) / sum(columns) for each in columns]
    cells = [list(zip(row, columns, strict=False)) for row in rows]
    heights = [
        max((_box(*each, None, False, 0).height for each in row), default=0) for row in cells
    ]
    spare = max(0, (height or 0) - sum(heights) - gap * (len(rows) + 1)) / len(rows)
    box = LayoutBox(width, gap)
    for row, tall in zip(cells, heights, strict=True):
        x: float = gap
        for cell, wide in row:
            box.place(_box(cell, wide, None, False, tall + spare), x, box.height)
            x += wide + gap
        box.height += tall + spare + gap
    return box
