"""A table's rows as a function's inputs, and the sheet that a session keeps of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from paircoder.inputs.examples.values import BARE, checked, parse
from paircoder.records.blobs import Blob
from paircoder.records.sheets import SheetRow, UserSheet, pack_rows
from paircoder.synthesis.likeness import varied
from paircoder.tables.grid import quote
from paircoder.tables.numbers import Kind, read_cell
from paircoder.tables.sheet import Sheet
from toolchains import InputError, Limits

Kinds = list[set[type]]  # for each argument, the types that the examples give it
ROWS_PER_EXAMPLE = 10
"""A sheet may have this many times as many rows as there may be examples."""
_SHOWN_TO_A_MODEL = 12


class SheetFile(NamedTuple):
    sheet: UserSheet
    blobs: tuple[bytes, ...]


class ChooseColumns(InputError):
    """It would be read with other columns. These are the ones to choose from."""

    def __init__(self, message: str, columns: Sequence[str]) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def names_of(sheet: Sheet) -> tuple[str, ...]:
    """One for each column, even if its heading is missing or comes twice."""
    names: dict[str, None] = {}
    for index, heading in enumerate(sheet.headings or [""] * len(sheet.places)):
        names[heading if heading and heading not in names else f"Column {index + 1}"] = None
    return tuple(names)


def find(name: str, names: Sequence[str]) -> int | None:
    for fold in (str.strip, lambda each: each.strip().casefold()):
        if fold(name) in (folded := list(map(fold, names))):
            return folded.index(fold(name))
    return None


def column_named(name: str, names: Sequence[str]) -> int:
    if (index := find(name, names)) is None:
        known = ", ".join(map(quote, names[:20]))
        raise ChooseColumns(f"there is no column {quote(name)}. The columns are {known}.", names)
    return index


def is_numeric(kind: set[type]) -> bool:
    return bool(kind & {int, float}) and kind <= {int, float, type(None)}


def argument(cell: str, kind: set[type], limits: Limits) -> Any:
    """Of the examples' kind. A cell that cannot be stays text, and is found to be unlike them."""
    if kind == {str}:
        return cell
    if is_numeric(kind) and read_cell(cell).kind is Kind.MISSING:
        return None
    if is_numeric(kind) and cell.isascii() and cell.isdigit():
        cell = cell.lstrip("0") or "0"
    try:
        value = parse(cell, limits)
        return cell if value is BARE else converted(checked(value, limits), kind)
    except InputError:
        return cell


def converted(value: Any, kind: set[type]) -> Any:
    """JSON has no tuples, and exports write 4 as 4.0 and "12" as 12."""
    if kind == {tuple} and isinstance(value, list):
        return tuple(value)
    if kind == {int} and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind == {str} and type(value) in (int, float):
        return str(value)
    return value


def check_rows(count: int, limits: Limits) -> None:
    if count > (most := ROWS_PER_EXAMPLE * limits.examples):
        raise InputError(
            f"there are more rows than the limit of {most:,}. "
            "Split the file, or raise examples in the settings."
        )


def sheet_file(
    name: str,
    content: bytes,
    sheet: Sheet,
    inputs: Sequence[int],
    output: int | str,
    args: Sequence[tuple[str, ...]],
    decimal_mark: str = "",
) -> SheetFile:
    """`output` is a column, or the name for a new one. `args` has the literals of each row."""
    names, rows = names_of(sheet), []
    for (line, cells), literals in zip(sheet.body, args, strict=True):
        shown = tuple(cells[index] for index in inputs)
        result = cells[output].strip() if isinstance(output, int) else ""
        rows.append(SheetRow(line, shown, result, literals if "".join(shown).strip() else ()))
    blanks = [row.args for row in rows if row.args and not row.result]
    packed = pack_rows(rows)
    last = max([sheet.places[-1], *(each.right for each in sheet.grid.merges)])
    stored = UserSheet.model_validate(
        {
            "name": name or ("pasted.tsv" if sheet.grid.separator == "\t" else "pasted.csv"),
            "file": Blob.of(content),
            "rows": Blob.of(packed),
            "inputs": [names[index] for index in inputs],
            "output": names[output] if isinstance(output, int) else output,
            "column": sheet.places[output] if isinstance(output, int) else last + 1,
            "heading_line": sheet.heading_line if isinstance(output, str) else None,
            "worksheet": sheet.grid.worksheet,
            "decimal_mark": decimal_mark,
            "blanks": len(blanks),
            "sample": [
                each for each in varied(blanks[:2000], _SHOWN_TO_A_MODEL) if len(str(each)) < 2000
            ],
        }
    )
    return SheetFile(stored, (content, packed))
