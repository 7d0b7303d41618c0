import csv
import io
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import toolchains
from paircoder.tables import read_table
from paircoder.verify import data_use
from paircoder.verify.data_use.tables import with_other_values
from toolchains import Options

SALES = b"year,region,sales,share\n2020,North,12,0.25\n2021,South,30,0.5\n2022,East,21,-0.75\n"
START = "import pandas as pd, matplotlib.pyplot as plt\ndf = pd.read_csv('data.csv')\n"


def judged(program, inputs):
    runs = []

    def run(files):
        runs.append(files)
        options = Options((320, 240), trace=True)
        return toolchains.get("matplotlib").run(START + program, files, options)

    real = run(inputs)
    assert not real.errors
    found = data_use.check(run, inputs, START + program, real.artifacts["png"], real.trace)
    return found, len(runs) - 1


def verdict(program, inputs):
    found, runs = judged(program, inputs)
    assert not found.findings
    return found.errors[0].message if found.errors else None, runs


def other(table, seed=1):
    return pd.read_csv(io.BytesIO(with_other_values({"data.csv": table}, seed)["data.csv"]))


def workbook(*rows):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("program", "table"),
    [
        ("plt.bar(df.region, df.sales)", SALES),
        ("plt.pie(df.sales)", SALES),
        ("plt.bar(['all'], [df.sales.sum()])", SALES),
        ("plt.axis('off'); plt.table(df.values, loc='center')", SALES),
        ("df.pet.value_counts().plot.bar()", b"name,pet\nAl,cat\nBo,dog\nCy,cat\nDi,cat\n"),
        (
            "plt.plot(pd.to_datetime(df.day), [0] * 3, 'o')",
            b"day,n\n2020-01-01,1\n2020-02-01,5\n2023-01-01,2\n",
        ),
    ],
    ids=["bars", "pie", "lone bar", "table", "counts of text", "timeline"],
)
def test_a_program_that_draws_its_data_passes(program, table):
    assert verdict(program, {"data.csv": table})[0] is None


def test_an_ordinary_chart_costs_one_more_run():
    assert verdict("plt.plot(df.year, df.sales)", {"data.csv": SALES}) == (None, 1)


@pytest.mark.parametrize(
    "program", ["plt.bar(df.region, [12, 30, 21])", "plt.plot(df.year, [12, 30, 21])"]
)
def test_typed_in_values_are_an_error_even_with_labels_from_the_file(program):
    assert "stays the same when the values" in verdict(program, {"data.csv": SALES})[0]


def test_a_total_in_the_title_does_not_hide_typed_in_values():
    program = "plt.bar(df.region, [12, 30, 21]); plt.title(f'Total {df.sales.sum()}')"
    assert "only the picture's text" in verdict(program, {"data.csv": SALES})[0]


def test_failing_on_other_values_is_no_fault_and_hides_no_typed_values():
    program = "assert df.sales.sum() == 63\nplt.plot(df.sales)"
    assert verdict(program, {"data.csv": SALES}) == (None, 1)
    found, _ = judged(program + "\nplt.plot([4, 9, 5])", {"data.csv": SALES})
    assert (found.errors, [each.line for each in found.findings]) == ((), [5])


def test_a_program_may_read_the_file_as_it_was_saved():
    saved = b"Sales;\nregion;sales\nNorth;1,5\nSouth;3,25\n"
    inputs = {"original.csv": saved, "data.csv": read_table("sales.csv", saved).csv}
    read = "df = pd.read_csv('original.csv', sep=';', decimal=',', skiprows=1)\n"
    assert verdict(read + "plt.bar(df.region, df.sales)", inputs)[0] is None
    assert verdict(read + "assert df.sales.dtype == float\nplt.bar(df.region, [2, 3])", inputs)[0]


def test_a_workbook_keeps_its_headers_dates_and_types():
    days = [datetime(2024, month, 1) for month in (1, 2, 3)]
    saved = workbook(
        ["Title"], ["day", 2023, "rate"], *zip(days, [5, 9, 7], [0.5, 0.25, 1.5], strict=True)
    )
    inputs = {"data.xlsx": saved, "data.csv": read_table("sales.xlsx", saved).csv}
    books = saved, with_other_values(inputs, 1)["data.xlsx"]
    before, after = (pd.read_excel(io.BytesIO(each), skiprows=1) for each in books)
    assert after.dtypes.equals(before.dtypes)
    assert after["day"].equals(before["day"])
    assert (after[[2023, "rate"]] != before[[2023, "rate"]]).all(axis=None)


def test_years_and_labels_stay_while_values_change():
    before, after = pd.read_csv(io.BytesIO(SALES)), other(SALES)
    assert after[["year", "region"]].equals(before[["year", "region"]])
    assert (after[["sales", "share"]] != before[["sales", "share"]]).all(axis=None)


def test_units_gaps_and_codes_keep_their_spelling():
    table = b"code,price,rate\n007,$1.50,12%\n012,,7%\n031,$4.25,n/a\n"
    changed = with_other_values({"data.csv": table}, 1)["data.csv"]
    assert changed != table
    pattern = r"code,price,rate\n007,\$\d\.\d\d,\d+%\n012,,\d+%\n031,\$\d\.\d\d,n/a\n"
    assert pd.Series([changed.decode()]).str.fullmatch(pattern).all()


def test_a_long_table_is_cut_short():
    table = b"id,value\n" + b"".join(b"%d,%d\n" % (row, row % 7) for row in range(50_000))
    assert 1000 < len(other(table)) < 20_000


@pytest.mark.parametrize("inputs", [{"data.json": b"[1]"}, {"data.csv": b"name\nAl\n"}])
def test_nothing_is_run_when_nothing_can_change(inputs):
    assert data_use.check(pytest.fail, inputs, "", b"", None) == ((), ())


@settings(max_examples=60)
@given(st.lists(st.integers(-500, 500), min_size=3, max_size=9, unique=True), st.booleans())
def test_numbers_keep_their_type_sign_and_order(values, in_order):
    values = sorted(values) if in_order else values
    table = "name,value\n" + "".join(f"row {row},{each}\n" for row, each in enumerate(values))
    new = other(table.encode()).value
    assert new.dtype == int
    assert list(new) != values
    assert [(each > 0) - (each < 0) for each in values] == list(new.clip(-1, 1))
    assert new.is_monotonic_increasing or not in_order


CELLS = st.text('0123456789.,-+e%$: a"', max_size=7) | st.sampled_from(["2020", "2021-03-04", ""])


@settings(max_examples=100)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=6))
def test_any_table_keeps_its_header_and_shape(rows):
    text = io.StringIO()
    csv.writer(text).writerows([("a", "b"), *rows])
    if files := with_other_values({"data.csv": text.getvalue().encode()}, 1):
        header, *body = csv.reader(io.StringIO(files["data.csv"].decode()))
        assert header == ["a", "b"]
        assert [len(row) for row in body] == [2] * len(rows)
