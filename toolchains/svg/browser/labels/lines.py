"""Breaks words into lines, and sets them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolchains.svg.browser.labels.marks import LayoutBox, Mark
from toolchains.svg.browser.labels.nodes import Extent, HtmlNode
from toolchains.svg.browser.values import CASES

_IDEOGRAPH = "\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef"
_WORD = re.compile(rf"\n| |[{_IDEOGRAPH}][\u3001\u3002\uff0c]?|[^ \n{_IDEOGRAPH}-]+-?|-")
_BREAKS_AFTER = re.compile(rf"[ {_IDEOGRAPH}-]$")
_ALIGNED = {"center": 0.5, "-webkit-center": 0.5, "right": 1, "end": 1}
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
_LEEWAY = 0.1


class Piece(NamedTuple):
    """A word, a space, a line break, or a box that sits in the line."""

    node: HtmlNode
    text: str
    box: LayoutBox

    @property
    def is_spare(self) -> bool:
        """At either end of a line, or after another space."""
        return self.text == " " and not self.node.get("white-space").startswith("pre")

    @property
    def extent(self) -> Extent:
        if self.text:
            return self.node.line
        above = self.box.height if self.box.baseline is None else self.box.baseline
        return Extent(above, self.box.height - above)


def pieces(node: HtmlNode, text: str) -> Iterator[Piece]:
    if not node.get("white-space").startswith(("pre", "break-spaces")):
        text = re.sub(r"[ \t\r\n]+", " ", text)
    for word in _WORD.findall(CASES.get(node.get("text-transform"), str)(text.expandtabs())):
        yield Piece(node, word, LayoutBox(node.width_of(word.strip("\n"))))


def set_lines(block: HtmlNode, content: Sequence[Piece], width: float, shrinks: bool) -> LayoutBox:
    """One that shrinks is only as wide as its lines need."""
    lines, wrapped = _broken(content, width)
    widest = max(map(_width, lines), default=0)
    box = LayoutBox((max(width, widest) if wrapped else widest) if shrinks else width)
    share = _ALIGNED.get(block.get("text-align"), 0)
    for line in lines:
        extents = [block.line, *(each.extent for each in line)]
        baseline = box.height + max(each.above for each in extents)
        x = max(0, box.width - _width(line)) * share
        for is_text, group in itertools.groupby(line, lambda each: bool(each.text)):
            run = list(group)
            box.marks += _written(run, x, baseline, share) if is_text else []
            for each in run:
                is_high = each.node.get("vertical-align") == "top"
                box.place(each.box, x, box.height if is_high else baseline - each.extent.above)
                x += each.box.width
        box.baseline, box.height = baseline, baseline + max(each.below for each in extents)
    return box


def _broken(content: Sequence[Piece], width: float) -> tuple[list[list[Piece]], bool]:
    lines: list[list[Piece]] = [[]]
    wrapped, break_at = False, 0
    for each in content:
        line = lines[-1]
        if each.is_spare and (not line or line[-1].is_spare):
            continue
        if line and _may_break(line[-1], each):
            break_at = len(line)
        line.append(each)
        if each.text == "\n":
            lines.append([])
            break_at = 0
        elif break_at and each.text != " " and _width(line) > width + _LEEWAY:
            lines[-1:] = line[:break_at], line[break_at:]
            wrapped, break_at = True, 0
    for line in lines:
        spaces = itertools.takewhile(lambda each: each.text in (" ", "\n"), reversed(line))
        for at in range(len(line) - len(list(spaces)), len(line)):
            line[at] = line[at]._replace(text="\n", box=LayoutBox())
    return list(filter(None, lines)), wrapped


def _may_break(before: Piece, after: Piece) -> bool:
    if before.text and before.node.get("white-space") in ("nowrap", "pre"):
        return False
    return bool(_BREAKS_AFTER.search(before.text)) or not (before.text and after.text)


def _width(line: Sequence[Piece]) -> float:
    return sum(each.box.width for each in line)


def _written(run: Sequence[Piece], x: float, baseline: float, share: float) -> list[Mark]:
    """One text, so that it is shaped and found as a whole, over the backgrounds of its words."""
    marks, spans, left = [], [], x
    for node, group in itertools.groupby(run, lambda each: each.node):
        words = list(group)
        if node.behind:
            size = {"width": _width(words), "height": sum(node.letters), "fill": node.behind}
            marks.append(Mark("rect", left, baseline - node.letters.above - node.raised, size))
        left += _width(words)
        if node.size and (text := "".join(each.text for each in words).replace("\n", "")):
            spans.append((node, text))
    if any(text.strip() for _, text in spans):
        placing: dict[str, object] = {"text-anchor": _ANCHORS[share], "dominant-baseline": "auto"}
        marks.append(Mark("text", x + (left - x) * share, baseline, placing, tuple(spans)))
    return marks
