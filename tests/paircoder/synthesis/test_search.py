"""The built-in search finds a rule of each family, and the rule holds on inputs it never saw."""

import ast
import math
import random
from datetime import date, timedelta
from itertools import accumulate, groupby

import pytest

from paircoder.synthesis.examples import same
from paircoder.synthesis.explaining import explain

PATIENCE = 600
"""Seconds. The search stops by itself once it has an answer, so no test waits for this."""
WORDS = [
    "amber",
    "birch",
    "cobalt",
    "dune",
    "elm",
    "fjord",
    "garnet",
    "heath",
    "iris",
    "juniper",
    "kelp",
    "larch",
    "moss",
    "oak",
]


def search(examples, seconds):
    return explain(examples, seconds).programs


def numbers(low, high):
    return lambda draw: [draw.randint(low, high) for _ in range(draw.randint(3, 8))]


def whole(low, high):
    return lambda draw: draw.randint(low, high)


def phrase(draw):
    return " ".join(draw.sample(WORDS, draw.randint(2, 4)))


def word(draw):
    return draw.choice(WORDS)


def address(draw):
    return f"{word(draw)}@{word(draw)}.{draw.choice(['org', 'net', 'io'])}"


def serial(draw):
    return "".join(draw.choices("ABCDEFGHJK23456789", k=draw.randint(6, 9)))


def day(draw):
    return (date(1990, 1, 1) + timedelta(days=draw.randrange(15_000))).isoformat()


def record(draw):
    return {"price": draw.randint(2, 90), "count": draw.randint(2, 30)}


def pell(n):
    before, last = 0, 1
    for _ in range(n):
        before, last = last, 2 * last + before
    return before


def best_without_neighbours(values):
    before, last = 0, 0
    for value in values:
        before, last = last, max(last, before + value)
    return last


def hailstone_steps(n):
    steps = 0
    while n > 1:
        n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
    return steps


RULES = {
    "split": (lambda text: text.split("@")[1], address),
    "slice": (lambda text: text[-3:], serial),
    "case": (str.title, phrase),
    "join": (lambda text: "-".join(text.split()[::-1]), phrase),
    "initials": (lambda text: "".join(each[0] for each in text.split()).upper(), phrase),
    "template": (lambda one, other: f"{other.upper()}, {one}", word, word),
    "padding": (lambda n: f"No. {n:05d}", whole(1, 2000)),
    "date layout": (lambda text: date.fromisoformat(text).strftime("%d %B %Y"), day),
    "days between": (lambda a, b: (date.fromisoformat(b) - date.fromisoformat(a)).days, day, day),
    "line": (lambda n: 7 * n - 12, whole(-50, 50)),
    "fractions": (lambda n: n * 1.8 + 32, whole(-40, 120)),
    "largest digit": (lambda n: max(map(int, str(n))), whole(10, 9999)),
    "product of digits": (lambda n: math.prod(map(int, str(n))), whole(11, 999)),
    "filter": (lambda values: [v for v in values if v % 2], numbers(0, 50)),
    "filter and map": (lambda values: [v * v for v in values if v > 0], numbers(-9, 12)),
    "filtered sum": (lambda values: sum(v for v in values if v < 0), numbers(-30, 30)),
    "sort by a key": (lambda values: sorted(values, key=abs), numbers(-40, 40)),
    "three arguments": (lambda a, b, c: a * b - c, whole(2, 30), whole(2, 30), whole(2, 30)),
    "list and number": (lambda values, k: [v + k for v in values], numbers(0, 40), whole(2, 30)),
    "record": (lambda item: item["price"] * item["count"], record),
    "two results": (lambda values: [min(values), sum(values)], numbers(0, 99)),
    "scan": (lambda values: list(accumulate(values, max)), numbers(0, 99)),
    "runs": (lambda values: [key for key, _ in groupby(values)], numbers(0, 2)),
    "recurrence": (pell, whole(2, 30)),
    "two-state fold": (best_without_neighbours, numbers(1, 40)),
    "for loop": (lambda n: sum(k for k in range(1, n + 1) if n % k == 0), whole(4, 60)),
    "while loop": (hailstone_steps, whole(2, 90)),
}


def examples_of(rule, makers, draw, count):
    inputs = [tuple(make(draw) for make in makers) for _ in range(count)]
    return [(arguments, rule(*arguments)) for arguments in inputs]


def load(program):
    names = {}
    exec(program, names)
    return names["f"]


def assert_explains(program, examples):
    function = load(program)
    for arguments, output in examples:
        assert same(output, function(*arguments)), f"{arguments} in\n{program}"


def assert_readable(program):
    *imports, function = ast.parse(program, feature_version=(3, 11)).body
    assert all(isinstance(node, ast.Import | ast.ImportFrom) for node in imports)
    assert function.name == "f"
    names = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    assert not [name for name in names if name.startswith("_") and name != "_"], program
    assert len(program.splitlines()) <= 15, program
    assert max(map(len, program.splitlines())) <= 100, program


@pytest.mark.parametrize("name", RULES)
def test_finds_a_readable_rule_that_holds_on_unseen_inputs(name):
    rule, *makers = RULES[name]
    examples = examples_of(rule, makers, random.Random(name), 40)

    programs = search(examples[:10], PATIENCE)

    assert programs
    assert_explains(programs[0], examples)
    for program in programs:
        assert_explains(program, examples[:10])
        assert_readable(program)


@pytest.mark.parametrize("seed", range(8))
def test_finds_any_short_pipeline_of_list_operations(seed):
    draw = random.Random(seed)
    first = draw.choice([sorted, lambda v: v[::-1], lambda v: v[1:], lambda v: v[:-1]])
    last = draw.choice([sum, list, lambda v: v[0], lambda v: v[-1], lambda v: v[:2]])
    examples = examples_of(lambda v: last(first(v)), [numbers(-99, 99)], draw, 40)

    assert_explains(search(examples[:10], PATIENCE)[0], examples)


def test_writes_what_a_person_would():
    examples = [(([3, 9, 4],), 6), (([10, 2],), 8), (([5, 50, 7, 21],), 45), (([8, 1, 30],), 29)]

    assert search(examples, PATIENCE)[0] == (
        "def f(numbers):\n    return max(numbers) - min(numbers)\n"
    )


def test_gives_an_empty_argument_its_own_answer():
    examples = [*examples_of(max, [numbers(0, 99)], random.Random(0), 8), (([],), None)]

    assert_explains(search(examples, PATIENCE)[0], [*examples, (([4, 700, 2],), 700)])


def test_one_example_among_hundreds_overturns_a_rule():
    examples = [((n,), n) for n in range(300)]
    examples.insert(151, ((-7,), 7))

    assert_explains(search(examples, PATIENCE)[0], [*examples, ((-40,), 40)])


def test_rivals_fit_the_examples_and_differ_elsewhere():
    examples = [((values,), values[-1]) for values in ([1, 5, 29], [2, 47], [3, 4, 6, 18], [9, 80])]

    programs = search(examples, PATIENCE)

    for program in programs:
        assert_explains(program, examples)
    assert {load(program)([4, 90, 7]) for program in programs} >= {90, 7}
