import pytest

from paircoder import Approach, File, discover
from paircoder.synthesis.naming import named_after
from tests.paircoder.discovery.samples import PATIENT


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (("Unit price (€)", "Größe"), "unit_price, größe"),
        (("Qty", "qty"), "qty, b"),
        (("sum", "class"), "a, b"),
        (("2024", ""), "a, b"),
        (("k", "f"), "a, b"),
        ((), "a, b"),
    ],
)
def test_a_heading_names_its_argument_unless_that_would_break_something(headings, expected):
    program = 'def f(a, b):\n    return f"é{a}a{a}\\b" + str(sum(k * b for k in range(a)))\n'
    named, before, after = named_after(headings, program), {}, {}
    exec(program, before)
    exec(named, after)
    assert named.startswith(f"def f({expected}):")
    assert after["f"](3, 5) == before["f"](3, 5) == "é3a3\b15"


def test_the_search_writes_with_the_names_of_the_columns():
    table = File("sales.csv", b"Price,Count,Total\n2,3,6\n4,5,20\n7,3,21\n9,9,81\n")
    leader = (
        discover(table, model="builtin", approach=Approach(**PATIENT)).finish().discovery.leader
    )
    assert leader.program == "def f(price, count):\n    return price * count\n"
