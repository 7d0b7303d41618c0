"""A table of examples or inputs, which may have no headings, and may have lists in its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from paircoder.inputs.examples.values import BARE, is_balanced, parse, split_commas
from paircoder.tables.grid import Grid, Row
from paircoder.tables.sheet import Sheet, find_sheet
from toolchains import InputError, Limits

_HEADING = re.compile(
    r"(?:[a-z]+ )?(?:in|out|inputs?|outputs?|results?|expected|answer|args?|arguments?|values?"
    r"|before|after|from|to|source|target|original|raw|clean(?:ed)?|formatted|text|string|word"
    r"|names?|initials|e-?mail|date|phone|address|code|id|number|label|url|file|image|picture"
    r"|path|col(?:umn)?|title|city|country|sentence|domain)(?: ?\d)?"
)
_SYMBOL = re.compile(r"[xyns]|f\(\w\)")


def open_sheet(grid: Grid, limits: Limits, is_headed: Callable[[list[Row]], bool]) -> Sheet:
    if grid.separator == "," and not grid.from_workbook:
        grid = replace(grid, rejoin=partial(_rejoined, limits=limits))
    return find_sheet(grid, is_headed)


def columns_of(sheet: Sheet, indexes: Sequence[int]) -> dict[int, list[str]]:
    """With plain spaces for no-break ones."""
    return {n: [cell.replace("\xa0", " ") for cell in sheet.column(n)] for n in indexes}


def _rejoined(cells: list[str], limits: Limits) -> list[str]:
    """A list that was typed without quotes around it, and so was cut at its commas."""
    if not any(cell.startswith(("[", "(", "{")) and not is_balanced(cell) for cell in cells):
        return cells
    joined = split_commas(", ".join(cells))
    new = set(joined) - set(map(str.strip, cells))
    return joined if all(parse(cell, limits) is not BARE for cell in new) else cells


def starts_with_headings(rows: list[Row], limits: Limits) -> tuple[bool, bool]:
    """Whether they do, and whether that is beyond doubt."""
    used = [n for n in range(len(rows[0][1])) if any("".join(r[n : n + 1]) for _, r in rows)]
    first = [rows[0][1][n] for n in used]
    if any(is_data(cell, limits) for cell in first):
        return False, True
    words = [" ".join(re.split(r"[\s_]+", cell.lower())) for cell in first]
    if all(_HEADING.fullmatch(word) or _SYMBOL.fullmatch(word) for word in words):
        return True, True
    below = [[cells[n] for _, cells in rows[1:] if any(cells[n : n + 1])] for n in used]
    if any(2 * sum(is_data(cell, limits) for cell in cells) > len(cells) for cells in below):
        return True, len(used) > 2 or len(rows) > 4
    odd = any(map(_stands_out, first, below))
    return odd or any(map(_HEADING.fullmatch, words)), False


def is_data(cell: str, limits: Limits) -> bool:
    try:
        return parse(cell, limits) is not BARE or bool(re.fullmatch(r"\W*\d[\W\d]*", cell))
    except InputError:
        return True  # It is refused later, where its row is known.


def _stands_out(first: str, below: list[str]) -> bool:
    """Whether it lacks the digits or the sign that every cell below it has."""
    marks = [set(re.sub(r"\d", "0", cell)) & set("0@/:.,") for cell in (first, *below)]
    return len(below) > 1 and bool(set.intersection(*marks[1:]) - marks[0])
