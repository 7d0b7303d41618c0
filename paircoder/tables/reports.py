"""Undoes a report's formatting: footnotes below its data, and labels written only once."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from paircoder.tables.grid import SAMPLE_ROWS, Row, listed
from paircoder.tables.headings import is_figure
from paircoder.tables.numbers import read_cell
from paircoder.tables.sheet import Rows, Sheet, stripped
from paircoder.tables.totals import TOTAL

_FOOTNOTE = re.compile(
    r"(?i:(?:data )?sources?|(?:foot)?notes?|quelle|fuente|exported|generated)\b"
    r"|[*†‡©]|\(?\w\) |\[\w+\] "
)
_MARK = re.compile(r"\W*\w{0,2}\W*|.*:|(?i:sources?|notes?)\b.*")  # in a cell before its footnote
_LONGEST_FOOT = 100
_LABEL_COLUMNS = 4


def without_footnotes(sheet: Sheet, *, to_fill: bool = False) -> Sheet:
    """Drops the trailing rows of only words, from an empty row or a footnote's keyword on.

    In two columns `to_fill`, any row may be only words, so nothing but the keyword tells.
    """
    last = list(deque(sheet.body, _LONGEST_FOOT))
    start = len(last)
    while start and _is_remark(stripped(last[start - 1][1]), len(sheet.places)):
        start -= 1
    for index in range(start, len(last)) if start else ():
        words = next(filter(None, stripped(last[index][1])))
        is_apart = len(words.split()) > 5 or last[index][0] > last[index - 1][0] + 1
        if _FOOTNOTE.match(words) or (is_apart and not (to_fill and len(sheet.places) < 3)):
            return sheet.without(last[index:], "a footnote")
    return sheet


def _is_remark(cells: list[str], width: int) -> bool:
    filled = list(filter(None, cells))
    is_marked = len(filled) == 2 < width and _MARK.fullmatch(filled[0])
    is_short = len(filled) < min(width, 2) or bool(is_marked)
    return is_short and not any(read_cell(each).is_number for each in filled[-1:])


def with_labels_repeated(sheet: Sheet) -> Sheet:
    """Saved as text, a cell that was merged downwards is a label and then blanks."""
    sample = [stripped(cells) for _, cells in islice(sheet.body, SAMPLE_ROWS)]
    below = (each for each in sheet.grid.merges if each.top < each.bottom and each.top > sheet.line)
    merged = {each.left for each in below}
    places: list[int] = []
    for index in range(min(_LABEL_COLUMNS, len(sheet.places) - 2)):
        if not all(row[index] for row in sample):
            if not _heads_groups(sample, index):
                break
            places.append(index)
        elif sheet.places[index] not in merged:
            break

    def body() -> Iterator[Row]:
        above = [""] * len(sheet.places)
        for line, cells in sheet.body:
            for index in places:
                is_inside = cells[index + 1].strip() or index + 1 in places
                if is_inside and not cells[index].strip() and cells[:index] == above[:index]:
                    cells[index] = above[index]
            yield line, (above := cells)

    note = f"labels repeated down the blanks of {listed('column', list(map(sheet.name, places)))}"
    return replace(sheet, body=Rows(body), notes=(*sheet.notes, note)) if places else sheet


def _heads_groups(rows: list[list[str]], index: int) -> bool:
    """Each label is written once, and the next column tells its rows apart."""
    labels, inner = ([row[each] for row in rows] for each in (index, index + 1))
    written = [each for each in labels if each and not TOTAL.fullmatch(each)]
    if not labels[0] or any(map(is_figure, written)) or 3 * sum(map(is_figure, inner)) > len(inner):
        return False
    if not index and len(set(written)) < 0.8 * len(written):
        return False
    recurs = 3 * len(set(inner)) <= 2 * len(inner)
    return (5 if recurs else 3) * labels.count("") >= len(labels)
