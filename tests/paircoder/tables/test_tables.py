import csv
import io
import subprocess
import sys
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from paircoder.tables import read_table
from toolchains import InputError, Limits

CLEAN = "city,sales\nZürich,1234.5\nOslo,-2\n"
seeded = settings(max_examples=100)


def read(text):
    return read_table("data.csv", text.encode())


def xlsx(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        '"a","b"\n"x, y","one\r\ntwo"',
        "id,country,day\n007,NA,31.01.2024\n010,DE,01.02.2024\n",
        "x,y\n1.234,5.678\n",
        "value\n1.234\n2\n",
        ",a\nx,1\ny,2\n",
        "0,1\n5,6\n",
        "name,x,\na,1,2\nb,3,4\n",
        "name,note\na,\nb,\nc,late\n",
        "name,tags\na,x;y;z\nb,u;v;w\n",
        "phone,host\n555 123 456,192.168.100.200\n555 654 321,192.168.100.201\n",
        'who,picks\na,"1,2"\nb,"1,2,3"\n',
        "a,footnote\nx,(1)\ny,(2)\n",
        pytest.param("a,b\n1," + "x" * 200_000 + "\n", id="long cell"),
    ],
)
def test_a_clean_file_is_left_alone(text):
    table = read(text)
    frame = pd.read_csv(io.StringIO(text))
    assert (table.csv, table.notes) == (text.encode(), ())
    assert table.rows == len(frame)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("\ufeff" + CLEAN, "byte-order mark removed"),
        (CLEAN.replace("\n", "\r\n"), "line ends converted"),
        (CLEAN.replace("\n", "\r"), "line ends converted"),
        (CLEAN.replace(",", "\t"), "tabs between cells"),
        (CLEAN.replace(",", "|"), "pipes between cells"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "semicolons between cells"),
        (CLEAN.replace(",", ", "), "spaces around cells removed"),
        ('city,sales\n "Zürich" ,1234.5 \nOslo,-2\n', "spaces around cells removed"),
        ("city;sales\nZürich;1234,5\nOslo;-2\n", "decimal commas"),
        ("city;sales\nZürich;1.234,5\nOslo;-2\n", "thousands separators"),
        ("city;sales\nZürich;1\u202f234,5\nOslo;-2\n", "thousands separators"),
        ('city,sales\nZürich,"1,234.5"\nOslo,-2\n', "thousands separators"),
        (CLEAN.replace("-", "−"), "typographic minus signs"),
        (CLEAN.replace("-2", "(2)"), "unusual digits or minus signs"),
        (CLEAN.replace("-2", "2-"), "unusual digits or minus signs"),
        (CLEAN.replace("4.5", "\uff14\uff0e\uff15"), "unusual digits or minus signs"),
        ("Report,\nby us,\n,\n" + CLEAN, 'lines 1 and 2 ("Report") set aside as a title'),
        ("Sales, 2024\ncity;sales\nZürich;1234,5\nOslo;-2\n", '2024") set aside as a title'),
        (CLEAN.replace("Oslo", " \nOslo") + ",\n", "2 empty rows skipped"),
        (f"```csv\n{CLEAN}```\n", "2 empty rows skipped"),
        (",city,sales,\n,Zürich,1234.5,\n,Oslo,-2,\n", "2 empty columns dropped"),
        (CLEAN.replace("-2", "-2,"), "1 row fitted to the header's width"),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(text, note):
    table = read(text)
    assert (table.csv.decode(), table.rows) == (CLEAN, 2)
    assert any(each.endswith(note) for each in table.notes)


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("value\n1,5\n2,25\n", "value\n1.5\n2.25\n"),
        ("Report\n\nvalue\n1\n2\n", "value\n1\n2\n"),
        ("city\nOslo\nParis, TX\nRome\n", 'city\nOslo\n"Paris, TX"\nRome\n'),
        ("a;b\n1.234;0,5\n", "a,b\n1234,0.5\n"),
        ("a;b\n1,234;0.5\n", "a,b\n1234,0.5\n"),
        ("a;b\n007;1,5\n008;n/a\n", "a,b\n007,1.5\n008,n/a\n"),
        ("Source:,us,\n\nland,2020,2021\nx,1,2\ny,3,4\n", "land,2020,2021\nx,1,2\ny,3,4\n"),
        ("a,b,c\n1\n2,3,4\n", "a,b,c\n1,,\n2,3,4\n"),
    ],
)
def test_values_survive_tidying(text, tidy):
    assert read(text).csv.decode() == tidy


def test_the_last_row_can_decide_how_the_first_is_read():
    table = read("a;b\n" + "x;1,234\n" * 6000 + "y;0,5\n")
    assert table.csv.decode() == "a,b\n" + "x,1.234\n" * 6000 + "y,0.5\n"


def test_a_reading_that_rests_on_the_separator_is_noted():
    table = read('a,b\nx,"1,234"\n')
    assert table.csv == b"a,b\nx,1234\n"
    assert 'line 2 has "1,234", read as thousands' in table.notes


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no data below line 1"),
        (b"1.5,2\n3,4\n", "line 1 .* column names"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (b'a;b\n"x\ny";1\nz;1,234\n', 'row 3 has "1,234".*Remove the thousands'),
        (b"a;b\nx;1.234\n", 'line 2 has "1.234"'),
        (b"a;b\nx;1.5\ny;2,5\n", 'line 2 has "1.5", but line 3 has "2,5"'),
        (b"a,b\nx,1,5\ny,2,5\n", 'line 2 has more cells .* "5"'),
        (b'a,b\n1,"x\n2,y\n', "line 2 opens a quote"),
        (b'a;b\n"x;1,5\ny;2,5\nz;3,5\n', "line 2 opens a quote"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(data, message):
    with pytest.raises(InputError, match=rf"^data\.csv: .*{message}"):
        read_table("data.csv", data)


def test_a_workbook_gives_its_first_filled_sheet():
    rows = [["Report"], [], ["day", "id", "x"], [date(2024, 1, 31), "007", 1.234], [None, "NA"]]
    table = read_table("Book.XLSX", xlsx([], rows, [["other"]]))
    assert table.csv == b"day,id,x\n2024-01-31,007,1.234\n,NA,\n"
    assert table.notes[:2] == (
        'the sheet "Sheet1" is read, number 2 of 3',
        'row 1 ("Report") set aside as a title',
    )


def test_numbers_typed_as_text_are_tidied_and_stored_numbers_are_not():
    table = read_table("book.xlsx", xlsx([["typed", "stored"], ["1.200,5", 1.234]]))
    assert table.csv == b"typed,stored\n1200.5,1.234\n"
    with pytest.raises(InputError, match=r'row 2 has "1\.234", but row 3 has "1,5"'):
        read_table("book.xlsx", xlsx([["mixed"], [1.234], ["1,5"]]))


def test_a_formula_without_a_result_is_not_an_empty_cell():
    with pytest.raises(InputError, match="cell B2 has no saved result"):
        read_table("book.xlsx", xlsx([["a", "b"], [1, "=A2*2"]]))


def test_a_cover_is_passed_over_but_a_lone_column_is_not():
    cover, table = [["Sales"], [], [None, "Exported in May"]], [["a", "b"], [1, 2]]
    assert read_table("book.xlsx", xlsx(cover, table)).csv == b"a,b\n1,2\n"
    assert read_table("book.xlsx", xlsx([["n"], [5]], table)).csv == b"n\n5\n"
    assert read_table("book.xlsx", xlsx([["who"], ["Ann"]], cover)).csv == b"who\nAnn\n"


@pytest.mark.parametrize(
    "rows", [[["a"], *[[1]] * 5000], [{"XFD": 1}] * 2], ids=["many cells", "wide gaps"]
)
def test_a_workbook_that_unpacks_to_too_much_is_refused(rows):
    with pytest.raises(InputError, match=r"unpacked, it .* raise data_mb"):
        read_table("book.xlsx", xlsx(rows), Limits(data_mb=0.1))


def test_importing_the_package_is_cheap():
    check = "import sys, paircoder.tables; assert not {'pandas', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[3])


@seeded
@given(
    rows=st.lists(
        st.tuples(st.text('aé ,;|"\n').map("x{}x".format), st.integers(-(10**9), 10**9)), min_size=1
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    titles=st.sampled_from([[], [["Report"], []]]),
)
def test_any_way_of_saving_gives_the_same_values(rows, separator, marks, line_end, titles):
    spelling = str.maketrans(dict(zip(",.", marks, strict=True)))
    saved = [[label, f"{cents / 100:,.2f}".translate(spelling)] for label, cents in rows]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end)
    writer.writerows([*titles, ["label", "amount"], *saved])
    frame = pd.read_csv(io.BytesIO(read(text.getvalue()).csv))
    assert list(zip(frame.label, (frame.amount * 100).round(), strict=True)) == rows


@seeded
@given(
    name=st.sampled_from(["a.csv", "a.csv", "a.xlsx"]),
    data=st.binary() | st.text('a10.,;\t" \r\n\ufeff').map(str.encode),
)
def test_any_bytes_give_a_table_that_pandas_agrees_with_or_a_message(name, data):
    try:
        table = read_table(name, data)
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert len(pd.read_csv(io.BytesIO(table.csv))) == table.rows
