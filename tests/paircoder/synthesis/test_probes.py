import re
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paircoder.records.blobs import Blob
from paircoder.synthesis.examples import Example, value_of
from paircoder.synthesis.probes import first_guesses, probes


def made(*inputs):
    return [value_of(x) for (x,) in probes([Example.of([x], 0) for x in inputs], seed=1)]


def test_numbers_fill_the_gaps_first_and_then_go_beyond():
    numbers = made(1, 2, 3, 4, 6, 8, 12, 30)
    assert numbers[:3] == [5, 7, 9]
    assert 30 < max(numbers) < 100


@pytest.mark.parametrize(
    ("inputs", "shared"),
    [
        ([[0, 1, 1], [1], [1, 0, 0, 1]], lambda x: set(x) <= {0, 1}),
        ([[1, 2, 5], [3, 9], [0, 4, 4, 7]], lambda x: x == sorted(x) and x[0] >= 0),
        ([[3, 1, 2], [9, 9, 4]], lambda x: len(x) == 3),
        ([("a", 2), ("bc", 1)], lambda x: (type(x), *map(type, x)) == (tuple, str, int)),
        ([[[1, 2], [3, 4]], [[5]]], lambda x: all(len(row) == len(x) for row in x)),
        (["2024-01-31", "1999-12-01"], date.fromisoformat),
        (["John Smith", "Ada Lovelace"], re.compile("[A-Z][a-z]+ [A-Z][a-z]+").fullmatch),
        (["555-1234", "867-5309"], re.compile(r"\d{3}-\d{4}").fullmatch),
        (["101", "1100", "1"], re.compile("[01]+").fullmatch),
        ([{"w": 2, "h": 1.5}, {"w": 3, "h": 4.0}], lambda x: list(x) == ["w", "h"]),
    ],
)
def test_what_the_examples_share_is_kept(inputs, shared):
    values = made(*inputs)
    assert len(values) > 30
    assert [value for value in values if not shared(value) or value in inputs] == []


def test_lists_grow_longer_and_get_repeats():
    lists = made([3, 1], [5, 9, 2])
    assert max(map(len, lists)) > 3
    assert any(len(set(each)) < len(each) for each in lists)


def test_an_index_stays_within_its_list():
    examples = [Example.of(args, 0) for args in (([4, 7], 1), ([9], 0), ([5, 3, 8], 2))]
    assert all(int(index) < len(value_of(items)) for items, index in probes(examples, 1))


def test_pictures_and_nothing_give_none():
    assert probes([Example(args=("'a.png'",), output="1", picture=Blob.of(b""))], 1) == []
    assert probes([], 1) == []


def test_first_guesses_cover_the_common_types():
    assert {type(value_of(x)) for (x,) in first_guesses(1)} >= {int, float, str, list}
    assert set(map(len, first_guesses(3))) == {3}


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e308, 1e308) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=2), inner, max_size=2)
        | st.sets(st.integers(), max_size=2)
    ),
    max_leaves=6,
)


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(st.lists(VALUES, min_size=1, max_size=4))
def test_any_examples_give_the_same_new_inputs_for_a_seed(inputs):
    examples = [Example.of([x], 0) for x in inputs]
    found = probes(examples, 7, count=10)
    assert found == probes(examples, 7, count=10)
    assert len(set(found) - {example.args for example in examples}) == len(found) <= 10
