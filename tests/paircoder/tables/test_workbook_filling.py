"""A workbook comes back with only its blanks filled."""

import io
import re
from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from paircoder import File
from paircoder.discovery.filling import returned
from paircoder.tables.workbook_filling import MARK
from tests.paircoder.discovery.in_process import opened, settled


def workbook(rows, formats=(), change=lambda book: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for column, code in zip(book.active.iter_cols(min_row=2), formats, strict=False):
        for cell in (each for each in column if each.value is not None):
            cell.number_format = code
    change(book)
    book.save(content := io.BytesIO())
    return File("book.xlsx", content.getvalue())


def filled(file, examples=()):
    session = opened(examples, file)
    return returned(settled(session)[0], session.store).content


def last_row(content):
    return list(load_workbook(io.BytesIO(content)).active.rows)[-1]


DAYS = [datetime(2024, 1, 5), datetime(2023, 12, 2), datetime(2024, 2, 3), datetime(2024, 3, 28)]
KINDS = {
    "money": ([(10, 11.9), (5.49, 6.53), (19.99, 23.79), (2.5, 2.98)], "0.00", '"$"#,##0.00'),
    "percent": ([(10, 0.05), (64, 0.32), (150, 0.75), (22, 0.11)], "0", "0%"),
    "dates": ([(d, d.replace(day=d.day + 1)) for d in DAYS], "dd/mm/yyyy", "dd/mm/yyyy"),
    "padded": ([(n, f"SKU-{n:05}") for n in (12, 3051, 88, 450)], "00000", "General"),
    "digits as text": ([(f"A-{n}", n) for n in ("0012", "3051", "0880", "0450")], "@", "General"),
    "a phone": ([(f"0{n}", f"+44 {n}") for n in (7700900, 7911123, 2079460, 1632960)], "@", "@"),
    "like a formula": ([(f"x {n}", n) for n in ("ab", "cde", "fg", "=A1")], "@", "General"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_cell_is_stored_and_shown_as_those_above_it(kind):
    (*given, (last, expected)), *formats = KINDS[kind]
    _, cell = last_row(filled(workbook([["from", "to"], *given, [last]], formats)))
    assert (cell.value, cell.number_format) == (expected, formats[1])
    assert cell.data_type != "f"


def test_all_else_is_as_it_was_and_doubtful_cells_are_marked():
    def dress(book):
        book.create_sheet("Notes").append(["Kept", "=1+1"])
        (chart := BarChart()).add_data(Reference(book.active, 1, 1, 1, 4))
        book.active.add_chart(chart, "F2")

    rows = [["n", "name", "last", "twice"], [1, "Ada King", "King", "=2*A2"], [2, "Al Ng", "Ng"]]
    rows += [[3, "Grace Ho", "Ho"], [4, "Tim Lee", None, "=2*A5"], [5, "Mary Kay Ash"]]
    file = workbook(rows, change=dress)
    after = filled(file)
    old, new = (ZipFile(io.BytesIO(each)) for each in (file.content, after))
    changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"}
    sheet = load_workbook(io.BytesIO(after)).active
    assert [cell.value for cell in sheet[5]] == [4, "Tim Lee", "Lee", "=2*A5"]
    assert [cell.fill.fgColor.rgb == MARK for cell in sheet["C"]] == [False] * 5 + [True]
    assert len(sheet._charts) == 1


def test_a_workbook_with_no_such_column_gets_one():
    examples = File("vat.csv", b"net,gross\n10.00,11.90\n5.49,6.53\n19.99,23.79\n")
    after = filled(workbook([["id", "net"], ["a", 2.5], ["b", 120]]), examples)
    assert load_workbook(io.BytesIO(after)).active["C1"].value == "gross"
    assert (last_row(after)[2].value, last_row(after)[2].number_format) == (142.8, "0.00")


STALE = [
    *("=SUM(Sheet!B2:B5)", "=A1*2", "=A4", "=SUM(Sheet!$B:$B)", "=SUM(results)"),
    *("=SUM(Prices[to])", '=INDIRECT("B5")', "=unknown"),
]
SOUND = ["=SUM(Sheet!B2:B4)", "=B1+1", "=SUM(inputs)", "=SUM(Prices[from])", "=[1]Sheet!B5"]


def with_saved_results(file):
    """As a spreadsheet saves it: every formula has a result, and a run of them is shared."""
    old = ZipFile(io.BytesIO(file.content))
    with ZipFile(content := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = re.sub(r"<v ?/>|<v></v>", "<v>7</v>", old.read(name).decode())
            xml = xml.replace("<f>Sheet!B4</f>", '<f t="shared" ref="C1:C2" si="0">Sheet!B4</f>')
            new.writestr(name, xml.replace("<f>Sheet!B5</f>", '<f t="shared" si="0"/>'))
    return File(file.name, content.getvalue())


def test_only_the_formulas_that_depend_on_a_new_cell_lose_their_saved_results():
    def add_formulas(book):
        book.active.add_table(Table(displayName="Prices", ref="A1:B5"))
        for name, column in (("inputs", "A"), ("results", "B")):
            book.defined_names[name] = DefinedName(name, attr_text=f"Sheet!${column}:${column}")
        sums = book.create_sheet("It's sums")
        for column, formulas in enumerate([STALE, SOUND, ["=Sheet!B4", "=Sheet!B5"]], 1):
            for row, formula in enumerate(formulas, 1):
                sums.cell(row, column, formula)
        sums["D1"], sums["D2"] = ArrayFormula("D1:D2", "=Sheet!B4:B5"), 7
        book.create_sheet("Last").append(["='It''s sums'!D2", "='It''s sums'!B2"])

    rows = [["from", "to"], [10, 11.9], [5.49, 6.53], [19.99, 23.79], [2.5]]
    file = with_saved_results(workbook(rows, change=add_formulas))
    _, sums, last = load_workbook(io.BytesIO(filled(file)), data_only=True)
    kept = {cell.coordinate for row in sums for cell in row if cell.value == 7}
    assert kept == {"B1", "B2", "B3", "B4", "B5", "C1"}
    assert list(last.values) == [(None, 7)]
