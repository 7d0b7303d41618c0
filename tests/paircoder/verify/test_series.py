"""Each series must come from the table, and its numbers must be drawn as numbers."""

import pytest

from paircoder import File, Task, check

TABLE = b"month,sold,net_costs\nJan,10,5\nFeb,20,8\nMar,15,9\nApr,31,4\nMay,26,7\n"
START = (
    "import numpy as np, pandas as pd, matplotlib.pyplot as plt\n"
    "df = pd.read_csv('data.csv'); ax = plt.gca(); ax.plot(df.month, df.sold, label='sold')\n"
)
TYPED = "[50, 80, 90, 40, 70]"


def checked(program, table=TABLE):
    task = Task(code=File("a.py", program.encode()), data=File("shop.csv", table))
    evidence = check(task)
    assert not evidence.unchecked
    return evidence.errors, [each for each in evidence.checks if each.kind == "data"]


def test_an_invented_series_with_a_column_s_name_fails_with_its_line_and_the_true_values():
    (error,), _ = checked(START + f"ax.plot(df.month, {TYPED}, label='Net costs (€)')")
    assert error.line == 3
    assert "line 'Net costs (€)'" in error.message
    assert 'They are 50, 80, 90…, and the column "net_costs" has 5, 8, 9…' in error.message


@pytest.mark.parametrize(
    "drawing",
    [
        "ax.bar(df.month, [5, 8, 9, 4, 7], bottom=df.sold)",
        "ax.plot(df.month, [10, 20, 30, 40, 50], label='net_costs')",
        f"ax.stackplot(df.month, df.sold, {TYPED}, labels=['sold', 'net costs'])",
        f"plt.figure(1).add_subplot(222).scatter(df.sold, {TYPED}, label='net costs')",
    ],
    ids=["a typed copy", "straight", "a layer", "x from the file"],
)
def test_a_series_that_stands_for_a_column_must_be_read_from_it(drawing):
    errors, _ = checked(START + drawing)
    assert [each.line for each in errors] == [3]


def test_any_other_series_that_stays_is_a_finding_since_it_may_have_been_asked_for():
    drawings = [
        f"ax.plot(df.month, {TYPED}, 'o-', label='plan')",
        "for n, v in enumerate([3, 9, 4]): ax.bar(n, v)",
        "ax.errorbar(df.month, df.sold, yerr=[1, 3, 2, 2, 1])",
        "ax.scatter(df.month, np.random.rand(5) * 30)",
        "ax.inset_axes([0, 0.6, 0.3, 0.3]).pie([3, 5, 4])",
    ]
    errors, findings = checked(START + "\n".join(drawings))
    assert not errors
    named = {each.line: each.text.partition(" do not follow")[0] for each in findings}
    nouns = "line 'plan'", "bars", "error bars", "markers", "slices"
    assert named == {line: f"The values of the {noun}" for line, noun in enumerate(nouns, 3)}


def test_reference_lines_and_what_is_worked_out_from_the_table_are_no_fault():
    drawings = [
        "ax.axhline(12, label='net costs'); ax.axvline(2); ax.axhspan(3, 6)",
        "ax.plot([0, 4], [18, 18]); ax.plot([0, 4], [0, 30]); ax.hlines([4, 8], 0, 4)",
        "ax.plot(df.month, [10, 15, 20, 25, 30], label='target')",
        "x = np.linspace(0, 4); ax.plot(x, 2**x); ax.fill_between(x, 2**x, 3**x)",
        "ax.plot([1, 1, 3, 3], [33, 34, 34, 33]); ax.scatter([2], [15])",
        "ax.fill_between(df.month, df.sold - 2, df.sold + 2); ax.bar(df.month, 40, alpha=0.1)",
        "ax.plot(df.month, df.net_costs.cumsum()); ax.hist(df.net_costs); ax.boxplot(df.sold)",
        f"ax.scatter([0, 3, 1, 4, 2], {TYPED}, s=df.sold)",
    ]
    assert checked(START + "\n".join(drawings)) == ((), [])


MIXED = b"month,year,sold\nJan,2020,10.5\nFeb,2021,closed\nMar,2023,-3\nApr,2024,31\n"
READ = "import pandas as pd, matplotlib.pyplot as plt\ndf = pd.read_csv('data.csv')\n"


@pytest.mark.parametrize(
    "drawing",
    [
        "bar(df.month, df.sold)",
        "barh(df.month, df.sold)",
        "plot(df.year, df.sold)",
        "hist(df.sold)",
    ],
)
def test_numbers_that_are_drawn_as_categories_are_a_finding(drawing):
    errors, (finding,) = checked(f"{READ}plt.{drawing}", MIXED)
    assert (errors, finding.line) == ((), 3)
    assert 'such as "10.5", are text, perhaps because of "closed"' in finding.text


@pytest.mark.parametrize(
    "drawing",
    ["bar(df.sold.astype(str), df.net_costs)", "plot(df.sold, list('12345'), 'o')"],
)
def test_numbers_that_name_things_are_not(drawing):
    assert checked(f"{READ}plt.{drawing}") == ((), [])


@pytest.mark.parametrize(
    ("cell", "last", "heights"),
    [
        ("#DIV/0!", "", "[10.5, nan, -3.0]"),
        ("$7", "", "[10.5, 7.0, -3.0]"),
        ("7", "Total,14.5\n", "[10.5, 7.0, -3.0]"),
    ],
)
def test_bars_from_an_untidy_table_have_its_heights(cell, last, heights):
    table = f"month,sold\nJan,10.5\nFeb,{cell}\nMar,-3\n{last}".encode()
    program = READ + "print(plt.bar(df.month, df.sold).datavalues.tolist())"
    evidence = check(Task(code=File("a.py", program.encode()), data=File("shop.csv", table)))
    assert (evidence.ok, evidence.output, evidence.checks) == (True, f"{heights}\n", ())
