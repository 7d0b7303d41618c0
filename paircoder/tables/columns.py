"""Which of a sheet's columns hold numbers, and what its owner should know about them."""

from collections.abc import Callable, Iterable, Iterator

from paircoder.tables.grid import listed, quote
from paircoder.tables.numbers import Column, Kind, is_gap, read_cell
from paircoder.tables.sheet import Sheet
from toolchains.errors import InputError


def read_columns(
    sheet: Sheet, is_numeric: Callable[[Column], bool] = lambda column: column.is_numeric
) -> tuple[list[Column], list[str]]:
    """Every column, with the decimal mark of those that hold numbers; and the notes."""
    stored = sheet.grid.point_columns
    columns = [Column(index, place in stored) for index, place in enumerate(sheet.places)]
    for batch in sheet.batches():
        for column, cells in zip(columns, batch, strict=True):
            column.observe(cells)
    numeric = list(filter(is_numeric, columns))
    in_file = {kind for column in numeric for kind in column.proven}
    notes = []
    for column in numeric:
        if len(column.proven) > 1:
            point = _example(sheet, column, Kind.POINT, Kind.OPEN_POINT, Kind.OPEN_COMMA)
            comma = _example(sheet, column, Kind.COMMA)
            raise InputError(f"{point}, but {comma}. Use one decimal mark in a column.")
        evidence = column.proven or in_file
        if len(evidence) == 1:
            (column.decimal,) = evidence
        else:
            column.decimal = Kind.POINT
            notes += _assume_point(sheet, column)
        notes += [f"numbers read with {each}" for each in column.respellings()]
    return columns, notes


def remarks(sheet: Sheet, columns: Iterable[Column]) -> Iterator[str]:
    """Notes on the units that were removed, and the placeholders that were emptied."""
    numeric = [column for column in columns if column.decimal]
    by_unit: dict[str, list[str]] = {}
    for column in numeric:
        by_unit.setdefault(column.unit, []).append(sheet.name(column.index))
    yield from (f"{listed('column', names)} in {unit}" for unit, names in by_unit.items() if unit)
    gapped = [column.index for column in numeric if column.has_gaps]
    gaps: dict[str, tuple[dict[int, None], dict[str, None]]] = {}
    for line, cells in sheet.body if gapped else ():
        for index in gapped:
            if is_gap(cell := cells[index].strip()):
                lines, names = gaps.setdefault(cell, ({}, {}))
                lines[line] = names[sheet.name(index)] = None
    for cell, (lines, names) in list(gaps.items())[:5]:
        where = f"{listed('column', list(names))}, {listed(sheet.grid.noun, list(lines))}"
        yield f"{quote(cell)} left as a gap in {where}"


def _assume_point(sheet: Sheet, column: Column) -> list[str]:
    """When only the separator is a clue, refuses 1,234 and 1.234 or says how they were read."""
    separator = sheet.grid.separator
    doubtful = {Kind.OPEN_COMMA: separator != ",", Kind.OPEN_POINT: separator == ";"}
    for kind in doubtful:
        if doubtful[kind] and kind in column.kinds:
            raise InputError(
                f"{_example(sheet, column, kind)}, which could be a decimal or have a thousands "
                "separator. Remove the thousands separators, or add a 0 after the decimals, "
                "or save the file as xlsx."
            )
    if Kind.OPEN_COMMA in column.kinds:
        return [f"{_example(sheet, column, Kind.OPEN_COMMA)}, read as thousands"]
    if Kind.OPEN_POINT in column.kinds and separator != ",":
        return [f"{_example(sheet, column, Kind.OPEN_POINT)}, read as a decimal"]
    return []


def _example(sheet: Sheet, column: Column, *kinds: Kind) -> str:
    cells = ((line, row[column.index].strip()) for line, row in sheet.body)
    found = (
        f'{sheet.where(line)} has "{each}"' for line, each in cells if read_cell(each).kind in kinds
    )
    return next(found, f"column {sheet.name(column.index)} has decimal points")
