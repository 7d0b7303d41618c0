"""One function, called on many inputs in the sandbox."""

import pytest

from toolchains import Limits, Options
from toolchains.python.calls import call_each


def said(program, inputs=("1", "2"), options=None, **named):
    arguments = [(each,) for each in inputs]
    return list(map(str, call_each(program, "f", arguments, {}, options or Options(), **named)))


def test_every_input_gets_a_fresh_module():
    counting = "n = 0\ndef f(x):\n    global n\n    n += 1\n    return n"
    assert said(counting) == ["1", "1"]
    assert said(counting, twice=True)[1] == "1 and then 2 for the same input. Keep no state."


def test_a_second_call_gets_fresh_arguments():
    assert said("def f(x):\n    return x.pop()", ["[1, 2]"], twice=True) == ["2"]


def test_one_failure_spoils_no_other_call():
    assert said("def f(x):\n    return 4 // x", ["0", "2"])[1] == "2"
    exits = "import sys\ndef f(x):\n    return x - 1 or sys.exit(3)"
    assert said(exits) == ["SystemExit: 3 (line 3)", "1"]


def test_after_three_endless_calls_the_rest_are_not_run():
    *endless, last = said("def f(x):\n    while True: pass", "1234", seconds=0.2)
    assert all("endless loop" in each for each in endless)
    assert last == "Not run, after 3 calls that did not end."


@pytest.mark.parametrize(
    ("program", "fault"),
    [
        ("def f(x)\n", "SyntaxError"),
        ("def g(x): pass", "defines no function f"),
        ("import os\ndef f(x): os._exit(0)", "ended its process"),
        ("def f(x): print('a' * 200_000, flush=True)", "printed more than 0.1 MB"),
        ("def f(x): return input()", "EOFError"),
        ("def f(x): return f(x)", "RecursionError"),
        ("def f(x): return 'a' * 200_000", "over 100,000 characters"),
        ("def f(x): return 10 ** 5000", "ValueError"),
        ("def f(x): yield x", "holds a generator"),
        ("def f(x):\n    a = []\n    a.append(a)\n    return a", "RecursionError"),
        ("class A:\n    __repr__ = lambda _: '1'\ndef f(x): return [A()]", "not a plain value"),
    ],
)
def test_an_odd_program_gets_a_reason(program, fault):
    first, second = said(program, options=Options(limits=Limits(output_mb=0.1)))
    assert fault in first
    assert fault in second


@pytest.mark.parametrize(
    ("program", "value"),
    [
        ("import numpy\ndef f(x): return numpy.arange(2), numpy.int64(x) > 0", "([0, 1], True)"),
        ("from collections import Counter\ndef f(x): return Counter('aa')", "{'a': 2}"),
        ("def f(x): return '\\ud800é'", "'\\ud800é'"),
        ("def f(x):\n    print(7)\n    return x\nif __name__ == '__main__': 1 / 0", "1"),
        (
            "import dataclasses as d\n@d.dataclass\nclass A:\n    a: 'int'\nf = lambda x: A(x).a",
            "1",
        ),
    ],
)
def test_ordinary_python_gives_plain_values(program, value):
    assert said(program, ["1"]) == [value]
