"""Which of a workbook's formulas depend on some cells, so that their saved results are stale."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree
from openpyxl.formula.tokenizer import Tokenizer, TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils import range_boundaries

Element = etree._Element
_LAST_COLUMN, _LAST_ROW = 2**14, 2**20
_ADDRESS = re.compile(r"[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?|[A-Z]{1,3}:[A-Z]{1,3}|\d+:\d+")
_OTHER_FILE = re.compile(r"'?\[\d+\]")
_UNTRACEABLE = ("INDIRECT(", "OFFSET(")


class Area(NamedTuple):
    sheet: str
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, sheet: str, address: str) -> "Area":
        left, top, right, bottom = range_boundaries(address)
        return cls(
            sheet.casefold(), left or 1, top or 1, right or _LAST_COLUMN, bottom or _LAST_ROW
        )


class _Untraceable(Exception):
    """A formula may read any cell."""


class _Changed:
    def __init__(self) -> None:
        self._rows: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def add(self, cell: Area) -> None:
        insort(self._rows[cell.sheet][cell.left], cell.top)

    def meets(self, area: Area) -> bool:
        return any(
            bisect_left(rows, area.top) < bisect_left(rows, area.bottom + 1)
            for column, rows in self._rows[area.sheet].items()
            if area.left <= column <= area.right
        )


class Formulas:
    """`sheets` and `tables` are the parts of each sheet, by its name."""

    def __init__(
        self, book: Element, sheets: Mapping[str, Element], tables: Mapping[str, Sequence[Element]]
    ) -> None:
        self._sheets = sheets
        self._names = defaultdict(list)
        for each in book.iterfind("{*}definedNames/{*}definedName"):
            self._names[each.get("name", "").casefold()].append(each.text or "")
        self._tables = {
            each.get("displayName", "").casefold(): (sheet, each)
            for sheet, parts in tables.items()
            for each in parts
        }

    def depending_on(self, cells: Iterable[Area]) -> list[tuple[str, Element]]:
        """Each such cell with its sheet, also if it depends on them through other formulas."""
        changed, stale = _Changed(), []
        for each in cells:
            changed.add(each)
        left, count = [each for name in self._sheets for each in self._formulas(name)], None
        while count != len(left):
            count, fresh = len(left), left[:0]
            for sheet, cell, reads in left:
                if reads is None or any(map(changed.meets, reads)):
                    changed.add(Area.of(sheet, cell.get("r", "A1")))
                    stale.append((sheet, cell))
                else:
                    fresh.append((sheet, cell, reads))
            left = fresh[::-1]  # a chain may run upwards as well as downwards
        return stale

    def _formulas(self, sheet: str) -> Iterator[tuple[str, Element, list[Area] | None]]:
        """What each formula's cell reads. The other cells of an array read its first."""
        shared: dict[str | None, Translator] = {}
        arrays: list[Area] = []
        for cell in self._sheets[sheet].iterfind("{*}sheetData/{*}row/{*}c"):
            place = cell.get("r", "A1")
            if (formula := cell.find("{*}f")) is None:
                if firsts := arrays and list(_firsts(arrays, Area.of(sheet, place))):
                    yield sheet, cell, firsts
                continue
            text, kind = f"={formula.text or ''}", formula.get("t")
            if kind in ("array", "dataTable") and ":" in formula.get("ref", ""):
                arrays.append(Area.of(sheet, formula.get("ref", "")))
            try:
                if kind == "shared" and formula.text:
                    shared[formula.get("si")] = Translator(text, place)
                elif kind == "shared":
                    text = shared[formula.get("si")].translate_formula(place)
                reads = None if kind == "dataTable" else list(self._read_by(text, sheet))
            except (_Untraceable, TokenizerError, TranslatorError, LookupError, RecursionError):
                reads = None
            yield sheet, cell, reads

    def _read_by(self, formula: str, sheet: str) -> Iterator[Area]:
        for token in Tokenizer(formula).items:
            text = token.value
            if token.type == "FUNC" and (text.upper().endswith(_UNTRACEABLE) or ":" in text):
                raise _Untraceable
            if token.subtype != "RANGE" or _OTHER_FILE.match(text):
                continue
            other, _, address = text.replace("$", "").rpartition("!")
            if _ADDRESS.fullmatch(address) and ":" not in other:
                yield Area.of(other.strip("'").replace("''", "'") or sheet, address)
            elif definitions := self._names.get(address.casefold()):
                yield from (e for each in definitions for e in self._read_by(f"={each}", sheet))
            else:
                yield self._in_table(text)

    def _in_table(self, reference: str) -> Area:
        """`Prices[Net]` reads that column, and `Prices` all of them."""
        name, _, inside = reference.casefold().partition("[")
        sheet, table = self._tables[name]
        area = Area.of(sheet, table.get("ref", ""))
        columns = enumerate(table.iterfind("{*}tableColumns/{*}tableColumn"), area.left)
        named = [n for n, each in columns if f"[{each.get('name', '').casefold()}]" in f"[{inside}"]
        return area._replace(left=min(named), right=max(named)) if named else area


def _firsts(arrays: Iterable[Area], cell: Area) -> Iterator[Area]:
    for each in arrays:
        if each.left <= cell.left <= each.right and each.top <= cell.top <= each.bottom:
            yield each._replace(right=each.left, bottom=each.top)
