"""The reader gives what a sheet shows, and says what it set aside."""

import io
from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from paircoder.inputs.examples import read_file, read_text
from paircoder.synthesis.examples import Example
from paircoder.tables import read_table
from paircoder.tables.grid import as_text
from tests.paircoder.inputs.sheets import inputs_of
from toolchains import Limits

HEAD, BODY = (
    "town,opened,crates,takings\n",
    "Ayr,2021-05-03,4,10.5\nEly,2020-01-19,9,-2\nRye,2022-08-30,7,31.25\n",
)


def read(text):
    table = read_table("shop.csv", text.encode())
    return table.csv.decode(), "; ".join(table.notes)


def workbook(rows, merged=(), hidden=()):
    """A cell is a value, or a value and its format."""
    book, saved = Workbook(), io.BytesIO()
    for line, row in enumerate(rows, 1):
        for place, cell in enumerate(row, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(line, place, value).number_format = code
    for cells in merged:
        book.active.merge_cells(cells)
    for each in hidden:
        lines = (
            book.active.column_dimensions if isinstance(each, str) else book.active.row_dimensions
        )
        lines[each].hidden = True
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("gap", ["#DIV/0!", "#N/A", "#NAME?", "-", "..", ":", "n.a.", "[x]"])
def test_an_error_cell_is_a_named_gap_among_numbers(gap):
    tidy, notes = read(HEAD + BODY.replace("10.5", gap))
    assert pd.read_csv(io.StringIO(tidy)).takings.dropna().tolist() == [-2, 31.25]
    assert f'"{gap}" left as a gap in column "takings", line 2' in notes


@pytest.mark.parametrize(
    ("cells", "unit"),
    [
        (["$1250.5", "$-35.5", "$0"], "$"),
        ([" $ 1,250.50 ", " $ (35.50)", " $ -   "], "$"),
        (["£1,250.50", "(£35.50)", "0"], "£"),
        (["1.250,50 €", "-35,50 €", "0,00 €"], "€"),
        (["CHF 1'250.50", "CHF -35.50", "CHF 0"], "CHF"),
        (["₹1,250.5", "-₹35.5", "₹0"], "₹"),
        (["1250.5%", "−35.5 %", "0%"], "%"),
        (["1250.5 kg", "-35.5 kg", "0 kg"], "kg"),
    ],
)
def test_amounts_are_numbers_and_their_unit_is_noted(cells, unit):
    tidy, notes = read(as_text([("town", "takings"), *zip("abc", cells, strict=True)]).decode())
    assert pd.read_csv(io.StringIO(tidy)).takings.tolist() == [1250.5, -35.5, 0]
    assert f'column "takings" in {unit}' in notes


@pytest.mark.parametrize(
    "text",
    [
        "dose,n\n5 mg,1\n10 mg,2\n",
        "who,day,hour\na,1 Jan,9 AM\nb,2 Jan,10 AM\n",
        "who,paid\na,$5\nb,€7\n",
        "who,age\na,4\nb,7\nc,90+\n",
        "firm,sales\nShell,380\nBP,240\nTotal,260\n",
        "cereal,sugar,fat\nOats,1,7\nCorn,2,3\nAll-Bran,3,1\nRice,9,9\n",
        "item,y1,y2\nRent,1,2\nPay,3,4\nTotal costs,4,6\nProfit,9,9\n",
        "name,team,score\nAl,red,1\n,blue,2\nCy,green,3\nDi,pink,4\n",
        "town,sold\nAyr,closed\nEly,4\nRye,2\nUsk,9\n",
        "town,sold\nAyr,3\nEly,4\nRye,\n",
        "step,a,b\nSales,90,80\nRent,-20,-10\nPay,-30,-30\nTax,-5,-4\nProfit,35,36\n",
        "brand,a,b\nAx,20,15\nBo,15,15\nCy,10,12\nDi,5,8\nOther,50,50\n",
        "group,name,link\nPets,cat,a.png\nAll the sounds that we also have,bell,\n",
        "# of orders\n4\n7\n",
        ",a,b\nAyr,2000,1950\nEly,4,5\nRye,2,7\n",
    ],
)
def test_what_only_looks_like_a_unit_a_total_or_a_heading_is_kept(text):
    assert read(text) == (text, "")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (HEAD + BODY + "Total,,20,39.75\n", 'line 5 ("Total, 20, 39.75") set aside as a total'),
        (HEAD + BODY + ",Gesamt:,20,40\n", "a total"),
        (HEAD + BODY + "Total,,25,52\n", "a total"),
        (HEAD + BODY + ",,20,39.75\n", "a total"),
        (HEAD + BODY + "All towns,,20,39.75\nAverage,,6.7,13.25\n", "lines 5 and 6"),
        (HEAD + "TOTAL,,20,39.75\n" + BODY, "line 2"),
        (HEAD + BODY.replace("Rye", "North total,,13,8.5\nRye") + "Total,,20,39.75\n", "4 and 6"),
        (HEAD + ",,-,$\n" + BODY, 'line 2 ("-, $") set aside as units'),
        (HEAD + "Notes,,(Note 1),(Note 2)\nUnits,,Crates,Pounds\n" + BODY, "lines 2 and 3"),
        ("# from the tills\n" + HEAD + BODY, "1 comment skipped"),
        (HEAD + ",,-,-\n" + BODY, "units"),
        (HEAD + "(name),yyyy-mm-dd,pcs,EUR\n" + BODY, "units"),
        (HEAD + BODY + "Total,,20,39.75\n\nSource: our tills,,,\n", 'line 7 ("Source: our tills")'),
        (HEAD + BODY.replace("Rye", HEAD + "Rye"), "repeated headings"),
    ],
)
def test_totals_units_and_footnotes_are_set_aside_with_a_note(text, note):
    tidy, notes = read(text)
    assert tidy == HEAD + BODY
    assert note in notes


def test_a_last_row_that_sums_up_two_columns_is_a_total_under_any_name():
    parts = "area,a,b\nNorth,12,40\nSouth,7,31\nEast,9,22\nWest,30,5\n"
    note = 'line 6 ("Wales, 58, 98") set aside as a total'
    assert read(parts + "Wales,58,98\n") == (parts, note)
    assert read(parts + "Wales,58,71\n")[1] == ""


def test_a_total_in_every_group_of_long_data_is_a_category():
    text = "year,sex,n\n2020,Men,1\n2020,Women,2\n2020,Total,3\n"
    text += "2021,Men,4\n2021,Women,5\n2021,Total,9\n"
    assert read(text) == (text, 'lines 4 and 7 ("2020, Total, 3") kept, as a category')


@pytest.mark.parametrize(
    ("rows", "merged", "tidy"),
    [
        (
            [["Crates"], [None, 2021, None, 2022], ["Town", "H1", "H2", "H1", "H2"]],
            ["A1:E1", "B2:C2", "D2:E2"],
            "Town,2021 H1,2021 H2,2022 H1,2022 H2",
        ),
        (
            [["Town", "Sold", None, None, "Staff"], [None, 2021, 2022, 2023]],
            ["A1:A2", "B1:D1", "E1:E2"],
            "Town,Sold 2021,Sold 2022,Sold 2023,Staff",
        ),
        (
            [[None, "Fruit"], [None, "Apples", None, "Pears"], ["Town", "kg", "£", "kg", "£"]],
            ["B1:E1", "B2:C2", "D2:E2"],
            "Town,Fruit Apples kg,Fruit Apples £,Fruit Pears kg,Fruit Pears £",
        ),
    ],
)
def test_merged_headings_are_joined(rows, merged, tidy):
    rows = [*rows, ["Ayr", 1, 2, 3, 4], ["Ely", 5, 6, 7, 8]]
    text = as_text(row + [None] * (5 - len(row)) for row in rows)
    for name, content in ("a.xlsx", workbook(rows, merged)), ("a.csv", text):
        assert read_table(name, content).csv.decode() == f"{tidy}\nAyr,1,2,3,4\nEly,5,6,7,8\n"


def test_headings_with_line_breaks_are_joined_in_a_csv_too():
    text = 'Town,"Crates\nsold",,Staff,\n,,Rate,,Rate\nAyr,1,2,3,4\nEly,5,6,7,8\nTotal,6,8,10,12\n'
    tidy, notes = read(text)
    assert tidy.startswith("Town,Crates sold,Crates sold Rate,Staff,Staff Rate\nAyr")
    assert 'row 5 ("Total' in notes


def test_a_day_before_1900_is_not_lost():
    table = read_table("a.xlsx", workbook([["day", "n"], [(-3135, "yyyy-mm-dd"), 1]]))
    assert table.csv == b"day,n\n1891-05-31,1\n"


def test_a_cell_that_is_merged_downwards_is_on_each_row():
    rows = [["area", "town", "rate"], ["North", "Ayr", 5], [None, "Ely"], ["South", "Rye", 7]]
    table = read_table("a.xlsx", workbook(rows, ["A2:A3", "C2:C3"]))
    assert table.csv == b"area,town,rate\nNorth,Ayr,5\nNorth,Ely,5\nSouth,Rye,7\n"


def test_codes_shares_and_dates_are_as_shown():
    cells = [(1850, "00000"), (0.25, "0%"), (date(2024, 3, 15), "mm-dd-yy"), (2.675, "0.00")]
    table = read_table("a.xlsx", workbook([["zip", "share", "day", "x"], cells]))
    assert table.csv == b"zip,share,day,x\n01850,25,3/15/2024,2.68\n"
    assert table.codes == ("zip",)
    assert table.notes == ("dates are written m/d/yyyy", 'column "share" in %')


def test_hidden_rows_and_columns_are_noted():
    table = read_table("a.xlsx", workbook([["a", "b"], [1, 2], [3, 4], [5, 6]], hidden=[3, 4, "B"]))
    assert (table.rows, table.notes) == (3, ("hidden rows 3 and 4 kept", "hidden column B kept"))


def test_a_sheet_of_contents_is_passed_over():
    book, saved = Workbook(), io.BytesIO()
    book.active.title = "Contents"
    book.active.append(["Table 1", "Crates by town"])
    sheet = book.create_sheet("Table 1")
    sheet.append(["town", "crates"])
    sheet.append(["Ayr", 4])
    book.save(saved)
    assert read_table("a.xlsx", saved.getvalue()).csv == b"town,crates\nAyr,4\n"


def day(n):
    return date.fromordinal(738_000 + n % 900)


# For each format: a value from a number, and the text that a spreadsheet shows for it.
FORMATS = {
    "General": lambda n: (n / 4, f"{n / 4:.15g}"),
    "00000": lambda n: (abs(n) % 9000, f"{abs(n) % 9000:05}"),
    "0.0%": lambda n: (n / 1000, f"{n / 10:.1f}%"),
    "#,##0.00": lambda n: (n / 100, f"{n / 100:,.2f}"),
    '"$"#,##0;\\("$"#,##0\\)': lambda n: (n, f"${n:,}" if n >= 0 else f"(${-n:,})"),
    "#,##0.00\\ [$€-407]": lambda n: (n / 100, f"{n / 100:,.2f} €"),
    "dd/mm/yyyy": lambda n: (day(n), f"{day(n):%d/%m/%Y}"),
    "[$-809]dd.mm.yy": lambda n: (day(n), f"{day(n):%d.%m.%y}"),
    "d mmm yyyy": lambda n: (day(n), f"{day(n).day} {day(n):%b %Y}"),
}


@settings(max_examples=40)
@given(
    codes=st.lists(st.sampled_from(list(FORMATS)), min_size=1, max_size=3),
    numbers=st.lists(st.integers(-(10**6), 10**6), min_size=4, max_size=6, unique=True),
    titled=st.booleans(),
    grouped=st.booleans(),
)
def test_one_sheet_gives_one_table_however_it_is_saved_or_pasted(codes, numbers, titled, grouped):
    top = [["Stock"], []] * titled + [["area", "town", *(f"v{n}" for n in range(len(codes)))]]
    stored, shown = list(top), [row + [""] * (len(top[-1]) - len(row)) for row in top]
    for row, number in enumerate(numbers):
        labels = [None if grouped and row in (1, 2) else f"area {'abcdef'[row]}", "uvwxyz"[row] * 3]
        values = [FORMATS[code](number) for code in codes]
        stored.append([*labels, *zip([each[0] for each in values], codes, strict=True)])
        shown.append([*labels, *(each[1] for each in values)])
    book = workbook(stored, [f"A{len(top) + 1}:A{len(top) + 3}"] * grouped)
    table = read_table("a.xlsx", book)
    assert table.rows == len(numbers)
    for separator in ",;\t":
        assert read_table("a.csv", as_text(shown, separator)).csv == table.csv
    if not grouped:
        pasted = read_text(as_text(shown, "\t").decode(), Limits())
        assert read_file("a.xlsx", book, Limits()).examples == pasted.examples


def applied_to(cells, *examples):
    like = [Example.of([each], "") for each in examples]
    return inputs_of("a.xlsx", workbook([["input"], *([c] for c in cells)]), like)


def test_a_function_is_applied_to_a_workbook_as_to_its_pasted_cells():
    assert applied_to([(450, "00000")], "00123") == [("'00450'",)]
    assert applied_to([(date(2024, 3, 5), "d mmm yy")], "1 Jan 20") == [("'5 Mar 24'",)]
    assert applied_to([(1250.5, '"$"#,##0.00')], 2.5) == [("1250.5",)]
    assert applied_to([(0.25, "0%")], 2.5) == [("'25%'",)]


@pytest.mark.parametrize(
    ("example", "shown"),
    [("1/31/2020", "3/5/2024"), ("01/02/2020", "05/03/2024"), ("31.01.2020", "05.03.2024")],
)
def test_a_date_that_follows_the_region_is_written_as_in_the_examples(example, shown):
    assert applied_to([(date(2024, 3, 5), "mm-dd-yy")], example) == [(repr(shown),)]


def test_pasted_cells_are_split_at_tabs_although_more_rows_have_commas():
    text = "Lee, Ann\tAL\nNg, Bo\tBN\nRoy, Cy\nOrr, Di\nPoe, Ed\n"
    examples = read_text(text, Limits()).examples
    assert [each.spelled() for each in examples] == ["f('Lee, Ann') = 'AL'", "f('Ng, Bo') = 'BN'"]
