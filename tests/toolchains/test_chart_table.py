"""A panel's values as a table."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from toolchains.chart import Axis, Chart, Panel, Series, Tick
from toolchains.chart_table import rounded, table_of, tables_of

X = Axis(side="bottom", ends=(0, 400), limits=(0, 10), label="Hours")
Y = Axis(side="left", ends=(300, 0), limits=(0, 100), label="Rise")


def panel(*series, axes=(X, Y)):
    return Panel(box=(0, 0, 400, 300), axes=axes, series=series)


def line(name, x, y, **more):
    return Series(name=name, kind="line", x=x, y=y, **more)


def text_of(*series, **more):
    return table_of(panel(*series, **more)).csv().decode()


def test_series_that_share_their_x_stand_side_by_side_without_the_noise():
    rye, wheat = line("Rye", (1, 2.00001, 3), (8.49997, 31, 62)), line("Wheat", (2, 3), (17.5, 45))
    assert text_of(rye, wheat) == "Hours,Rye,Wheat\n1,8.5,\n2,31,17.5\n3,62,45\n"


def test_series_are_listed_in_turn_where_a_blank_would_break_a_line():
    rye, wheat = line("Rye", (1, 2, 3), (1, 2, 3), gaps=(2,)), line("Wheat", (1, 3), (4, 5))
    rows = "Rye,1,1\nRye,2,2\nRye,,\nRye,3,3\nWheat,1,4\nWheat,3,5\n"
    assert text_of(rye, wheat) == "series,Hours,Rise\n" + rows


def test_a_stack_has_no_column_for_its_bases_but_a_floating_bar_has():
    days = tuple(Tick(place=100 + 200 * at, value=at, label=day) for at, day in enumerate("MT"))
    axis = Axis(side="bottom", scale="category", ends=(0, 400), limits=(-0.5, 1.5), ticks=days)
    top = Series(name="Top", kind="bar", x=("T", "M"), y=(2, 1), base=(20, 10))
    foot = Series(name="Foot", kind="bar", x=("M", "T"), y=(10, 20))
    afloat = Series(name="Afloat", kind="bar", x=("T",), y=(5,), base=(70,))
    table = table_of(panel(top, foot, afloat, axes=(axis, Y)))
    assert table.csv() == b"category,Top,Foot,Afloat,Afloat base\nM,1,10,,\nT,2,20,5,70\n"
    assert [each.stands_on for each in table.members] == [(1,), (), ()]


def test_a_band_has_its_low_and_high_edges():
    band = Series(name="Rye band", kind="area", band=True, x=(1, 2), y=(-4, -6), base=(30, 40))
    wide = text_of(band, line("Rye", (1, 2), (28, 37)))
    assert wide == "Hours,Rye band low,Rye band high,Rye\n1,26,30,28\n2,34,40,37\n"
    long = text_of(band, line("Rye", (3, 3), (28, 37))).splitlines()
    assert long[:2] == ["series,Hours,Rise,low,high", "Rye band,1,,26,30"]
    assert table_of(panel(band)).members[0].headings["y"] == "Rye band low"


def test_a_files_words_are_never_a_formula_and_no_two_headings_are_alike():
    names = ("=1+1", "Hours", "Hours", "")
    head = text_of(*(line(each, (1,), (2,)) for each in names)).partition("\n")[0]
    assert head == "Hours,'=1+1,Hours (2),Hours (3),line 4"


def test_each_panel_with_values_has_a_file():
    one = panel(line("", (1,), (2,)))
    assert [*tables_of(Chart(size=(9, 9), panels=(one, panel())))] == ["target.csv"]
    assert [*tables_of(Chart(size=(9, 9), panels=(one, one)))] == ["target-1.csv", "target-2.csv"]


@settings(max_examples=200, derandomize=True)
@given(st.floats(0, 1), st.floats(-9, 9), st.floats(0.01, 6), st.booleans())
def test_rounding_moves_no_value_by_a_thousandth_of_its_axis(share, power, decades, is_log):
    limits = (10**power, 10 ** (power + decades))
    axis = Axis(side="left", scale="log" if is_log else "linear", ends=(0, 1), limits=limits)
    assert abs(axis.place_of(rounded(axis.value_at(share), axis)) - share) < 1e-3


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 99)), min_size=1), min_size=1))
def test_every_point_is_in_the_file_in_its_order(lines):
    table = table_of(panel(*(line("", *zip(*each, strict=True)) for each in lines)))
    rows = list(csv.DictReader(io.StringIO(table.csv().decode())))
    for member, points in zip(table.members, lines, strict=True):
        read = [tuple(int(rows[at][member.headings[f]]) for f in "xy") for at in member.rows]
        assert read == points
        assert list(member.rows) in (sorted(member.rows), sorted(member.rows, reverse=True))
