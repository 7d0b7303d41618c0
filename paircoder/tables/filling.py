"""Writes cells into a CSV, and leaves every other byte as it is."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from paircoder.tables.grid import UNSPLIT, delimited_grid

# A formula needs one of these to do anything. `+44 7700 900123` is only ever shown.
_FORMULA = re.compile(r"\s*+(?:=|[-+@](?=.*(?:[A-Za-z] *\(|[|!])))", re.DOTALL)


class Entry(NamedTuple):
    text: str | None
    """None keeps what the cell has."""
    is_marked: bool = False


def filled_text(
    data: bytes,
    column: int,
    heading: Mapping[int, str],
    entries: Mapping[int, Entry],
    body: Iterable[int],
) -> bytes:
    """Lines count records from 1. A new column gets a cell on each line of the `body`."""
    separator, text = delimited_grid(data).separator, data.decode()
    joiner = separator if separator != UNSPLIT else next((e for e in ",;" if e not in text), "\t")
    texts = dict.fromkeys(body if heading else (), "") | dict(heading)
    texts |= {line: each.text for line, each in entries.items() if each.text is not None}
    written = ["\ufeff"] * text.startswith("\ufeff")
    for line, (cells, end) in enumerate(_records(text.removeprefix("\ufeff"), separator), 1):
        if line in texts:
            place = column + _surplus(cells, separator)
            cells += [""] * (place + 1 - len(cells))
            padding = " " * (separator != "\t" and cells[place].startswith(" "))
            cells[place] = padding + cell_text(texts[line], joiner) + padding * (separator == "|")
        written += [joiner.join(cells), end]
    return "".join(written).encode(errors="replace")


def _records(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """Each one's cells as they are written, and its line end."""
    mark = re.escape(separator)
    padding = " *" * (separator != "\t")
    cell = re.compile(rf'({padding}"(?:[^"]|"")*+" *|[^{mark}\r\n]*)({mark}|\r\n|\r|\n|\Z)')
    cells = []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            yield cells, found[2]
            cells = []
        if not found[2]:
            return


def _surplus(cells: list[str], separator: str) -> int:
    """The commas inside lists that were typed without quotes, which part no cells."""
    depth = surplus = 0
    for cell in cells if separator == "," else ():
        surplus += depth > 0
        if depth or cell.lstrip().startswith(("[", "(", "{")):
            depth += sum(map(cell.count, "[({")) - sum(map(cell.count, "])}"))
    return 0 if depth else surplus


def cell_text(text: str, separator: str) -> str:
    text = "'" * bool(_FORMULA.match(text)) + text
    is_plain = text == text.strip() and not any(each in text for each in separator + '"\r\n')
    return text if is_plain else '"' + text.replace('"', '""') + '"'
