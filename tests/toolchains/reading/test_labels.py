import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolchains.chart import iso_date
from toolchains.reading import dates, numbers
from toolchains.reading.measuring import shortest


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        ("−1,200|0|1,200.5", [-1200, 0, 1200.5]),
        ("0,5|1,0", [0.5, 1]),
        ("1\u202f000|2\u202f000", [1000, 2000]),
        ("10^{−2}|2×10^{3}|2^{5}|10³|1e+06", [0.01, 2000, 32, 1000, 1e6]),
        ("($5)|-$2|$10", [-5, -2, 10]),
        ("0%|50%", [0, 50]),
        ("0|500k|2M|1B", [0, 5e5, 2e6, 1e9]),
        ("2 GB|4 GB", [2, 4]),
        ("5m|10m", [5, 10]),
        ("512 B|1 KiB", [512, 1024]),
        ("500 ms|1 s", [0.5, 1]),
        ("1st|2nd", None),
        ("1.2.3|4", None),
    ],
)
def test_numbers(labels, values):
    assert next(numbers.readings(labels.split("|")), None) == values


@pytest.mark.parametrize(
    ("text", "offset"),
    [("1e−5+2.4", (1e-5, 2.4)), ("·10^{3}", (1000, 0)), ("+2e3", (1, 2000)), ("−4", None)],
)
def test_offsets(text, offset):
    assert numbers.offset_in(text) == offset


@pytest.mark.parametrize(
    ("labels", "first", "last"),
    [
        ("Oct|2021|Apr", "2020-10-01", "2021-04-01"),
        ("Dec 2019|Mar|Jun", "2019-12-01", "2020-06-01"),
        ("30/11/2020|15/12/2020", "2020-11-30", "2020-12-15"),
        ("Q4 2020|Q1 2021", "2020-10-01", "2021-01-01"),
        ("Jan 5, 2020 6 PM|Jan 6, 2020 00:30", "2020-01-05T18:00:00", "2020-01-06T00:30:00"),
        ("92|96|00|04", "1992-01-01", "2004-01-01"),
    ],
)
def test_dates_are_completed_from_their_neighbours(labels, first, last):
    found = [each.days for each in dates.readings(labels.split("|")) if each.has_year]
    assert (first, last) in [(iso_date(each[0]), iso_date(each[-1])) for each in found]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("0123456789-/:., ^{}ekMJanq", max_size=12), min_size=2, max_size=4))
def test_any_labels_give_one_value_each_or_nothing(labels):
    found = [*numbers.readings(labels), *(each.days for each in dates.readings(labels))]
    assert all(len(each) == len(labels) for each in found)


def test_values_have_no_more_digits_than_are_known():
    assert [shortest(*each) for each in ((41.9998, 0.001), (41.9998, 1e-5), (-1e-9, 0.01))] == [
        42,
        41.9998,
        0,
    ]
