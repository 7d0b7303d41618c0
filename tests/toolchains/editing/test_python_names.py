import pytest

from toolchains.editing.python.source import PythonSource
from toolchains.editing.python.uses import uses
from toolchains.editing.python.values import ValueResolver, defining_lines


def asked(program):
    source = PythonSource(program)
    return source, source.calls_of("use")[0].args[0]


@pytest.mark.parametrize(
    ("program", "lines"),
    [
        ("x = 1\nx = 2\nuse(x)\nx = 3", {2}),
        ("x = 1\nx = use(x)", {1}),
        ("x = 1\nif a:\n  x = 2\nuse(x)", {1, 3}),
        ("x = 1\nif a:\n  x = 2\n  use(x)", {3}),
        ("x = 1\nwith a:\n  x = 2\nuse(x)", {3}),
        ("x = 1\ntry:\n  x = 2\nexcept E:\n  use(x)", {1, 3}),
        ("x = 1\nx += 2\nuse(x)", {1, 2}),
        ("x = 1\nfor i in a:\n  use(x)\n  x = 2\nx = 3", {1, 4}),
        ("for i in a:\n  x = 1\n  use(x)\n  x = 2", {2}),
        ("x = 1\nwhile use(x):\n  x = 2", {1, 3}),
        ("x = 1\nfor x in a:\n  use(x)", {2}),
        ("x = 1\n[x for x in a]\nuse(x)", {1}),
        ("x = 1\n[use(x) for x in a]", {2}),
        ("x = 1\n[x for x in use(x)]", {1}),
        ("x = 1\ndef f():\n  x = 2\nuse(x)", {1}),
        ("x = 1\ndef f(x):\n  use(x)", {2}),
        ("x = 1\ndef f(x=use(x)): pass", {1}),
        ("def f():\n  use(x)\nx = 1\nf()\nx = 2\nf()", {3, 5}),
        ("def f():\n  global x\n  x = 2\nx = 1\nf()\nuse(x)", {3, 4}),
        ("x = 1\nclass A:\n  x = 2\n  def f(self):\n    use(x)", {1}),
        ("x = 1\nimport numpy as x\nuse(x)", {2}),
        ("use(x)", set()),
    ],
)
def test_a_read_sees_the_bindings_that_can_reach_it(program, lines):
    source, read = asked(program)
    bindings = source.names.bindings(read)
    assert {each.lineno for each in bindings} == lines
    assert all(read in source.names.reads(each) for each in bindings)


@pytest.mark.parametrize(
    ("program", "value"),
    [
        ("a, b = 1, -2\nuse(b)", -2),
        ("d = {'k': [4, 5]}\nuse(d['k'][1])", 5),
        ("def f(a, b=3):\n  use(b)\nf(1)", 3),
        ("def f(a, b=3):\n  use(b)\nf(1, b=4)", 4),
        ("def f(a):\n  use(a)\nf(1)\ng(f)", None),
        ("x = [1]\nx[0] = 2\nuse(x[0])", None),
        ("x = 0\nfor i in a:\n  use(x)\n  x += 1", None),
    ],
)
def test_a_value_is_known_only_where_the_text_settles_it(program, value):
    source, argument = asked(program)
    assert ValueResolver(source).constant(argument) == value


@pytest.mark.parametrize(
    ("program", "calls"),
    [
        ("x = 7\nfirst(x)\nx = y\nsecond(x)", {"first"}),
        ("x = 7\ndef f(x):\n  inner(x)\nouter(x)", {"outer"}),
        ("def f(a):\n  inner(a)\nf(7)", {"f", "inner"}),
        ("def f(a=7):\n  inner(a)\nf()", {"inner"}),
        ("def f():\n  return [7]\nouter(f())", {"outer"}),
        ("def f(a):\n  return f([a])\nf(7)", {"f"}),
    ],
)
def test_a_value_is_followed_to_the_calls_that_get_it(program, calls):
    source = PythonSource(program)
    (seven,) = (each for each in source.parents if getattr(each, "value", None) == 7)
    assert {use.call for use in uses(source, seven)} == calls


def test_defining_lines_cover_every_branch_and_stop_at_skipped_lines():
    program = "a = 1\nb = draw(a)\nc = [\n  b]\nif d:\n  c = 2\nunused = 3\nuse(c)"
    source, argument = asked(program)
    assert {*defining_lines(source, [argument], {2})} == {3, 4, 6}
