"""Tells a page's captions and running text from the words within its figures."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from toolchains.boxes import Box, union

_NUMBER = r"\s*(?P<number>[A-Z]?\.?\d+(?:[.\-–]\d+)*|[IVX]+\b)"
_AFTER = r"(?:\s*[:\uff1a.|—–-]\s*|\s*$|\s+(?=[^a-z,;)]))"
_FIGURE = re.compile(
    r"(?P<word>(?i:(?:supplementary |extended data )?(?:figure|figura|fig|abbildung|abb|chart|"
    rf"exhibit|рисунок|рис)|图|圖|図|그림))\.?{_NUMBER}{_AFTER}"
)
_OTHER_FLOAT = re.compile(rf"(?i:table|tabelle|tabla|algorithm|listing|表){_NUMBER}{_AFTER}")
_WORD = re.compile(r"[^\W\d_]{3}")
_PROSE_LETTERS = 35
_FEWEST_AT_A_MARGIN = 3
_HEAD_ROOM = 85  # points
_LONGEST_CAPTION = 200


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    size: float
    is_placed: bool
    """It is part of a graphic that was placed on the page, and not of the page's own text."""


@dataclass(frozen=True)
class Block:
    """Text that no figure includes: a line of the body, a heading, or a whole caption."""

    box: Box
    label: str = ""
    """Of a figure's caption."""
    text: str = ""


@dataclass(frozen=True)
class Typesetting:
    size: float
    """Of the body's type."""
    margins: frozenset[int]
    """Where its lines begin."""
    is_placed: bool
    """Whole pages were placed, as a journal does to stamp them."""
    heads: frozenset[str]
    """The lines that recur at the top of pages."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        prose = [each for each in lines if sum(map(str.isalpha, each.text)) > _PROSE_LETTERS]
        sizes = sorted(each.size for each in prose) or [0]
        starts = Counter(round(each.box[0]) for each in prose)
        margins = frozenset(at for at, count in starts.items() if count >= _FEWEST_AT_A_MARGIN)
        is_placed = 2 * sum(each.is_placed for each in prose) > len(prose)
        tops = Counter(each.text for each in lines if each.box[3] < _HEAD_ROOM)
        heads = frozenset(text for text, count in tops.items() if count > 1 and len(text) > 20)
        return cls(sizes[len(sizes) // 2], margins, is_placed, heads)

    def is_body(self, line: Line) -> bool:
        at_margin = any(abs(line.box[0] - each) <= 1.5 for each in self.margins)
        is_wide = line.box[2] - line.box[0] > 1.5 * (line.box[3] - line.box[1])
        in_words = is_wide and bool(_WORD.search(line.text))
        is_prose = at_margin and in_words and line.size > 0.88 * self.size
        return (self.is_placed or not line.is_placed) and (is_prose or line.text in self.heads)


def blocks_of(lines: Sequence[Line], typesetting: Typesetting) -> list[Block]:
    blocks: list[Block] = []
    left = sorted(lines, key=lambda each: (each.box[1], each.box[0]))
    while left:
        line = left.pop(0)
        named = _FIGURE.match(line.text) or _OTHER_FLOAT.match(line.text)
        # A sentence may end with "Figure 6." at the start of a line.
        in_paragraph = any(_runs_on(each.box, line) and not each.label for each in blocks[-6:])
        if named and not in_paragraph:
            blocks.append(_caption(line, named, left))
        elif typesetting.is_body(line):
            blocks.append(Block(line.box))
    return blocks


def _caption(first: Line, named: re.Match[str], left: list[Line]) -> Block:
    """Takes the caption's further lines out of `left`."""
    box, text = first.box, first.text[named.end() :]
    for line in list(left):
        beside = abs(line.box[1] - first.box[1]) < 2 and 0 < line.box[0] - box[2] < 3 * first.size
        if line.is_placed != first.is_placed or _FIGURE.match(line.text):
            continue
        if _runs_on(box, line) or (beside and not text):
            box, text = union([box, line.box]), f"{text} {line.text}"
            left.remove(line)
    if named.re is _OTHER_FLOAT:
        return Block(box)
    word = named["word"].title()
    label = f"{'Figure' if word == 'Fig' else word} {named['number']}"
    return Block(box, label, text.strip()[:_LONGEST_CAPTION])


def _runs_on(above: Box, line: Line) -> bool:
    overlaps = above[0] < line.box[2] and line.box[0] < above[2]
    return overlaps and above[1] < line.box[1] and line.box[1] - above[3] < 0.55 * line.size
