"""The rows above a table's data: titles, one or more rows of headings, and units."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median_high

from paircoder.tables.grid import Merge, Row
from paircoder.tables.numbers import Kind, read_cell

_YEAR = re.compile(r"(?:1[89]|20)\d\d(?:\s?[*†(\[].*)?")
_UNIT = re.compile(
    r"[\[(].*[\])]|(?:in )?(?:\W+|\W*000s?|USD|EUR|GBP|CHF|\D{1,4}/\D{1,4}|[mkcµ]?[gmlsV]|°[CF]"
    r"|[kMG]Wh?|\W(?:k|m|bn)|(?i:units?|per ?cent|number|no\.|count|pcs|years|days|hours|min|ha|t"
    r"|tonnes|\W?(?:thousand|[mb]illion)s?|[ymd]+\W[ymd]+\W[ymd]+|text|date))"
)
_MOST_ROWS, _MOST_UNIT_ROWS = 5, 2
_LONGEST_GROUP = 80


@dataclass(frozen=True)
class Top:
    titles: list[Row]
    headings: list[Row]
    units: list[Row]
    names: list[str]
    first: Row
    """The first row of data. If there is none, it is empty and lies past the end."""


def find_top(
    rows: list[Row], merges: Iterable[Merge], is_headed: Callable[[list[Row]], bool] | None
) -> Top:
    """`rows` are the first filled ones, stripped."""
    start = _first_wide(rows)
    if is_headed and not is_headed(rows[start:]):
        return Top(rows[:start], [], [], [], rows[start])
    width = max(len(cells) for _, cells in rows)
    padded = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    grid, end = [cells for _, cells in padded], start + 1
    columns = list(enumerate(zip(*grid[end:], strict=True)))
    numeric = [place for place, cells in columns if _are_numbers(cells)]
    used = [place for place, cells in columns if any(cells)] or [0]
    while end - start < _MOST_ROWS and end + 1 < len(rows):
        if not _is_lower_heading(grid[end], grid[start:end], numeric):
            break
        end += 1
    lowest, start = start, end - 1
    while start and end - start < _MOST_ROWS:
        is_near = start > lowest or rows[start - 1][0] + 1 == rows[start][0]
        if not (is_near and _is_upper_heading(grid[start - 1], grid[start:end], used)):
            break
        start -= 1
    data = end
    while data - end < _MOST_UNIT_ROWS and data + 2 < len(rows) and _are_units(grid[data], numeric):
        data += 1
    first = rows[data] if end < len(rows) else (rows[-1][0] + 1, [])
    names = _joined(padded[start:end], merges, numeric) if end - start > 1 else rows[start][1]
    return Top(rows[:start], rows[start:end], rows[end:data], names, first)


def is_figure(cell: str) -> bool:
    """Whether it is a number and not a year, since years often name columns."""
    read = read_cell(cell)
    return read.is_number and not read.is_measure and not _YEAR.fullmatch(cell)


def _first_wide(rows: list[Row]) -> int:
    """The header is the first row as wide as the data, unless that row may itself be data."""
    with_figures = [cells for _, cells in rows if _filled(cells) > 1 and _has_figure(cells)]
    usual = with_figures[len(with_figures) > 2 :] if len(with_figures) > 1 else []
    usual = usual or [cells for _, cells in rows[len(rows) // 2 :]]
    reach, filled = median_high(map(_reach, usual)), median_high(map(_filled, usual))
    wide = (i for i, (_, c) in enumerate(rows) if _reach(c) >= reach and 2 * _filled(c) >= filled)
    first_wide = next((index for index in wide if _filled(rows[index][1]) >= min(filled, 2)), 0)
    if filled == 1 and first_wide == 0:  # In one column, only an empty row sets a title apart.
        titled = len(rows) > 2 and rows[1][0] > rows[0][0] + 1 and _has_figure(rows[2][1])
        return int(titled and _filled(rows[0][1]) == 1 and not _has_figure(rows[1][1]))
    line, cells = rows[first_wide]
    after_gap = line > rows[first_wide - 1][0] + 1
    figures_below = any(_has_figure(below) for _, below in rows[first_wide + 1 :])
    if not _has_figure(cells) and (after_gap or figures_below):
        return first_wide
    for index in reversed(range(first_wide)):
        above = rows[index][1]
        names_the_values = len(cells) == len(above) == 2 and not above[0] and above[1]
        if (_filled(above) > 1 and not _has_figure(above)) or names_the_values:
            return index
    wider = (index for index in range(first_wide) if _filled(rows[index][1]) > 1)
    return next(wider, 0 if is_figure(cells[0]) else first_wide)


def _is_lower_heading(row: list[str], above: Sequence[list[str]], numeric: list[int]) -> bool:
    """Like `H1` and `H2` below `2023`, it names columns that have no name of their own yet."""
    if _has_figure(row):
        return False
    names = list(zip(*above, strict=True))
    words = [place for place, cell in enumerate(row) if read_cell(cell).kind is not Kind.MISSING]
    lacking = [place for place in words if not any(names[place]) or names.count(names[place]) > 1]
    over_numbers = [place for place in words if place in numeric and place > _start(above[0])]
    if not over_numbers:  # the names of the labels, below those of the values
        return bool(words[1:] and lacking and numeric) and not any(row[each] for each in numeric)
    if all(_YEAR.fullmatch(row[place]) for place in over_numbers):
        return len(over_numbers) > 1 and bool(set(lacking) & set(over_numbers))
    if set(lacking) & set(over_numbers) or len(lacking) > 1:
        return True
    return not (row[_start(above[0])] or _are_units(row, numeric))


def _is_upper_heading(row: list[str], below: Sequence[list[str]], used: list[int]) -> bool:
    """Like `2023` above `H1` and `H2`. A title would be above the labels instead."""
    names = list(zip(*below, strict=True))
    places = [place for place, cell in enumerate(row) if cell]
    groups = [place for place in places if place > used[0] and place in used]
    if not groups or max(len(row[place]) for place in groups) > _LONGEST_GROUP:
        return False
    named = list(filter(any, names))
    if len(set(named)) < len(named):
        return True
    if places[0] > used[0]:
        return len(groups) > 1 or groups[0] < used[-1] or not any(names[groups[0]])
    is_remark = row[places[0]].endswith(":")
    return not is_remark and not all(any(names[place]) for place in places if place in used)


def _are_units(row: list[str], numeric: list[int]) -> bool:
    if numeric and not "".join(row).strip("-–—"):  # no column has one
        return True
    words = [row[place] for place in numeric if read_cell(row[place]).kind is not Kind.MISSING]
    if not words or any(read_cell(each).is_number for each in words):
        return False
    others = [cell for place, cell in enumerate(row) if cell and place not in numeric]
    if all(map(_UNIT.fullmatch, others)) and (len(others) < len(row) - len(numeric) or others):
        return True
    return 2 * sum(map(bool, map(_UNIT.fullmatch, words))) > len(words) or len(set(words)) > 1


def _joined(rows: list[Row], merges: Iterable[Merge], numeric: list[int]) -> list[str]:
    """A group's heading goes before that of each column below it, up to the next group."""
    ends = {(each.top, each.left): each.right for each in merges}
    spread: list[list[str]] = []
    for index, (line, cells) in enumerate(rows[:-1]):
        below = list(map(any, zip(*(cells for _, cells in rows[index + 1 :]), strict=True)))
        row, last = cells.copy(), -1
        for place, cell in enumerate(cells):
            if cell:
                is_group = below[place] or place in numeric
                last = ends.get((line, place), len(cells) if is_group else place)
            elif any(above[place] != above[place - 1] for above in spread):
                last = -1
            elif place <= last and below[place]:
                row[place] = row[place - 1]
        spread.append(row)
    names = zip(*spread, rows[-1][1], strict=True)
    return [" ".join(" ".join(dict.fromkeys(parts)).split()) for parts in names]


def _are_numbers(cells: Iterable[str]) -> bool:
    kinds = [each for each in map(read_cell, cells) if each.kind is not Kind.MISSING]
    return 2 * sum(each.is_number for each in kinds) > len(kinds)


def _start(cells: list[str]) -> int:
    return min(index for index, cell in enumerate(cells) if cell)


def _reach(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _has_figure(cells: list[str]) -> bool:
    return any(map(is_figure, cells))
