"""Writes cells into a workbook by changing its XML, since openpyxl would lose charts and more."""

import copy
import io
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from paircoder.tables import dates
from paircoder.tables.filling import Entry
from paircoder.tables.formulas import Area, Element, Formulas
from paircoder.tables.numbers import Kind, read_cell
from toolchains.errors import InputError

MARK = "FFFFE699"
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_FIRST_OWN_FORMAT = 164


class _Package:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._parsed: dict[str, Element] = {}
        self._changed: set[str] = set()

    def part(self, path: str) -> Element:
        """It is saved with whatever changes are made to it."""
        self._changed.add(path)
        return self.read(path)

    def read(self, path: str) -> Element:
        if path not in self._parsed:
            parser = etree.XMLParser(resolve_entities=False)
            self._parsed[path] = etree.fromstring(self._zip.read(path), parser)
        return self._parsed[path]

    def related(self, path: str) -> list[tuple[str, str, str]]:
        """The id, the kind and the path of each part that this one refers to."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return [
            (each.get("Id", ""), each.get("Type", "").rpartition("/")[2], target.lstrip("/"))
            for each in (self.read(listing) if listing in self._zip.namelist() else ())
            for target in [posixpath.normpath(posixpath.join(folder, each.get("Target", "")))]
        ]

    def saved(self) -> bytes:
        with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name in self._zip.namelist():
                if name not in self._changed:
                    archive.writestr(name, self._zip.read(name))
                else:
                    part = self._parsed[name]
                    archive.writestr(name, etree.tostring(part, encoding="UTF-8", standalone=True))
        return content.getvalue()


class _Styles:
    def __init__(self, root: Element) -> None:
        self._root, self._all = root, _child(root, "cellXfs")
        own = root.iterfind("{*}numFmts/{*}numFmt")
        self._codes = BUILTIN_FORMATS | {
            int(e.get("numFmtId", 0)): e.get("formatCode", "") for e in own
        }
        self._made: dict[tuple[int, int, bool], int] = {}
        self._fill: int | None = None

    def format_of(self, style: int) -> int:
        return int(self._all[style].get("numFmtId", 0))

    def is_date(self, number_format: int) -> bool:
        return is_date_format(self._codes.get(number_format))

    def fixed(self, places: int) -> int:
        """The format of a number with so many decimals."""
        code = f"0.{'0' * places}" if places else "General"
        if code not in self._codes.values():
            number = max(_FIRST_OWN_FORMAT - 1, *self._codes) + 1
            if (formats := self._root.find("{*}numFmts")) is None:
                self._root.insert(0, formats := _new(self._root, "numFmts"))
            _add(formats, _new(formats, "numFmt", numFmtId=str(number), formatCode=code))
            self._codes[number] = code
        return next(number for number, each in self._codes.items() if each == code)

    def like(self, style: int, number_format: int, is_marked: bool) -> int:
        if number_format == self.format_of(style) and not is_marked:
            return style
        if (key := (style, number_format, is_marked)) not in self._made:
            new = copy.deepcopy(self._all[style])
            new.attrib.update({"numFmtId": str(number_format), "applyNumberFormat": "1"})
            if is_marked:
                new.attrib.update({"fillId": str(self._marking()), "applyFill": "1"})
            self._made[key] = _add(self._all, new)
        return self._made[key]

    def _marking(self) -> int:
        if self._fill is None:
            fill = _new(self._root, "fill")
            fill.append(solid := _new(fill, "patternFill", patternType="solid"))
            solid.append(_new(fill, "fgColor", rgb=MARK))
            self._fill = _add(_child(self._root, "fills"), fill)
        return self._fill


class _Column:
    """One column of a worksheet, whose cells are made as they are asked for."""

    def __init__(self, sheet: Element, column: int) -> None:
        self._number = column + 1
        self._rows: dict[int, Element] = {}
        line = 0
        for row in _child(sheet, "sheetData"):
            self._rows[line := int(row.get("r", line + 1))] = row
        spans = sheet.iterfind("{*}cols/{*}col")
        around = (e for e in spans if int(e.get("min", 0)) <= self._number <= int(e.get("max", 0)))
        self._style = next((each.get("style", "0") for each in around), "0")
        for extent in sheet.iterfind("{*}dimension"):
            if found := re.fullmatch(r"([A-Z]+\d+)(?::([A-Z]+)(\d+))?", extent.get("ref", "")):
                last = max(self._number, column_index_from_string(found[2] or "A"))
                extent.set("ref", f"{found[1]}:{get_column_letter(last)}{found[3] or line}")

    def cell(self, line: int) -> Element:
        row, number, place = self._rows[line], 0, 0
        for each in row.iterfind("{*}c"):
            letters = each.get("r", "").rstrip("0123456789")
            number = column_index_from_string(letters) if letters else number + 1
            if number == self._number:
                return each
            place += number < self._number
        row.attrib.pop("spans", None)
        style = (
            row.get("s", self._style) if row.get("customFormat") in ("1", "true") else self._style
        )
        row.insert(
            place, new := _new(row, "c", r=f"{get_column_letter(self._number)}{line}", s=style)
        )
        return new


def filled_workbook(
    data: bytes,
    worksheet: str,
    column: int,
    heading: Mapping[int, str],
    entries: Mapping[int, Entry],
    own: Mapping[int, str],
    is_numeric: bool,
) -> bytes:
    """A new cell is a number, a date or text, as the nearest of the column's `own` cells is.

    With none of those, `is_numeric` decides.
    """
    try:
        package = _Package(data)
        book, sheets, styles = _open(package)
        cells = _Column(package.part(sheets[worksheet]), column)
        for line, text in heading.items():
            cell = cells.cell(line)
            if (before := cell.getprevious()) is not None:
                cell.set("s", before.get("s", "0"))
            _write(cell, text)
        _fill(cells, styles, entries, own, is_numeric, _epoch(book))
        lines = [*heading, *(line for line, each in entries.items() if each.text)]
        letter = get_column_letter(column + 1)
        _drop_results(package, book, sheets, [Area.of(worksheet, f"{letter}{n}") for n in lines])
    except (LookupError, StopIteration, ValueError, etree.XMLSyntaxError) as error:
        raise InputError("This workbook cannot be written to. Save it again as xlsx.") from error
    _recalculate(book)
    return package.saved()


def _open(package: _Package) -> tuple[Element, dict[str, str], _Styles]:
    """The workbook, the path of each sheet by its name, and the styles."""
    path = next(path for _, kind, path in package.related("") if kind == "officeDocument")
    book, related = package.part(path), package.related(path)
    paths = {name: path for name, _, path in related}
    sheets = {
        each.get("name", ""): paths[value]
        for each in _child(book, "sheets")
        for key, value in each.items()
        if key.endswith("}id")
    }
    styles = next(path for _, kind, path in related if kind == "styles")
    return book, sheets, _Styles(package.part(styles))


def _drop_results(
    package: _Package, book: Element, sheets: Mapping[str, str], written: list[Area]
) -> None:
    """A formula with no saved result is worked out on opening. A stale one would be shown."""
    parts = {name: package.read(path) for name, path in sheets.items()}
    tables = {
        name: [package.read(each) for _, kind, each in package.related(path) if kind == "table"]
        for name, path in sheets.items()
    }
    for name, cell in Formulas(book, parts, tables).depending_on(written):
        if (result := cell.find("{*}v")) is not None and result.text:
            package.part(sheets[name])
            cell.remove(result)
            cell.attrib.pop("t", None)


def _fill(
    cells: _Column,
    styles: _Styles,
    entries: Mapping[int, Entry],
    own: Mapping[int, str],
    is_numeric: bool,
    epoch: datetime,
) -> None:
    lines = sorted(own)
    models = {line: copy.copy(cells.cell(line)) for line in lines}
    layouts = _date_layouts(models, own, epoch)
    for line, (text, is_marked) in entries.items():
        cell = cells.cell(line)
        style = int(cell.get("s", 0))
        number_format = styles.format_of(style)
        # A formula that shows nothing is not a blank.
        if text and cell.find("{*}f") is None:
            number = _number(text) if is_numeric else None
            if lines:
                model = models[lines[max(0, bisect_left(lines, line) - 1)]]
                style = style or int(model.get("s", 0))
                number_format = styles.format_of(int(model.get("s", 0)))
                number = _number(text) if model.get("t", "n") == "n" else None
                if not number_format and read_cell(text).kind is Kind.CODE:
                    number = None
                if model.get("t", "n") == "n" and styles.is_date(number_format):
                    number = next(_serials(text, layouts, epoch), None)
            elif number is not None and not number_format:
                number_format = styles.fixed(len(text.partition(".")[2]))
            _write(cell, text if number is None else number)
        cell.set("s", str(styles.like(style, number_format, is_marked)))


def _number(text: str) -> float | None:
    """None for what a spreadsheet could not show as it is written."""
    cell = read_cell(text)
    if not cell.is_number or len(re.sub(r"\D", "", cell.digits).lstrip("0")) > 15:
        return None
    return float(cell.plain(Kind.POINT)) / (100 if cell.unit == "%" else 1)


def _date_layouts(
    models: Mapping[int, Element], own: Mapping[int, str], epoch: datetime
) -> list[str]:
    """Those by which the column's own texts give the numbers that are stored for them."""
    found: dict[str, None] = {}
    for line, model in list(models.items())[:50]:
        with suppress(ValueError):
            stored = float(model.findtext("{*}v") or "")
            for layout in dates.layouts(own[line]):
                if any(abs(each - stored) < 1 for each in _serials(own[line], [layout], epoch)):
                    found[layout] = None
    return [
        e for e in found if all(dates.read_date(text, [e]) for text in list(own.values())[:50])
    ] or list(found)


def _serials(text: str, layouts: list[str], epoch: datetime) -> Iterator[float]:
    for layout in layouts:
        if moment := dates.read_date(text, [layout]):
            has_day = re.search("%[yYdm]", layout)
            start = epoch if has_day else moment.replace(hour=0, minute=0, second=0)
            yield (moment - start) / timedelta(days=1)


def _write(cell: Element, value: str | float) -> None:
    cell[:] = []
    if isinstance(value, str):
        cell.set("t", "inlineStr")
        cell.append(inline := _new(cell, "is"))
        inline.append(text := _new(cell, "t"))
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.text = _ILLEGAL.sub("", value)
    else:
        cell.attrib.pop("t", None)
        cell.append(number := _new(cell, "v"))
        number.text = f"{value:.15g}"


def _epoch(book: Element) -> datetime:
    is_mac = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
    return MAC_EPOCH if is_mac else WINDOWS_EPOCH


def _recalculate(book: Element) -> None:
    """Has Excel work out every formula on opening."""
    if (settings := book.find("{*}calcPr")) is None:
        earlier = [each for name in _BEFORE_CALCULATION for each in book.iterfind(f"{{*}}{name}")]
        earlier[-1].addnext(settings := _new(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")


def _child(parent: Element, name: str) -> Element:
    return next(parent.iterfind(f"{{*}}{name}"))


def _new(beside: Element, name: str, **attributes: str) -> Element:
    return beside.makeelement(f"{{{etree.QName(beside).namespace}}}{name}", attributes)


def _add(counted: Element, new: Element) -> int:
    counted.append(new)
    counted.set("count", str(len(counted)))
    return len(counted) - 1
