"""When the built-in search gives no answer, and what it does with awkward examples."""

import copy
import math
import random

import pytest

from paircoder.synthesis.examples import same
from paircoder.synthesis.explaining import Clues, explain
from paircoder.synthesis.search.bank import Quota
from paircoder.synthesis.search.running import function_of

PATIENCE = 600
BRIEFLY = 0.3
"""Seconds, for tests whose claims hold wherever the search is cut off."""


def search(examples, seconds):
    return explain(examples, seconds).programs


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def assert_all_fit(programs, examples):
    for program in programs:
        names = {}
        exec(program, names)
        assert all(same(output, names["f"](*copy.deepcopy(args))) for args, output in examples)


NOISE = {
    "numbers": lambda draw: draw.randrange(1000),
    "truths": lambda draw: draw.random() < 0.5,
    "lists": lambda draw: [draw.randrange(50) for _ in range(4)],
    "text": lambda draw: "".join(draw.choices("abcdefghij", k=5)),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_has_no_explanation(kind):
    draw = random.Random(kind)
    inputs = [[draw.randrange(50) for _ in range(draw.randint(3, 6))] for _ in range(30)]

    assert search([((values,), NOISE[kind](draw)) for values in inputs], 1) == []


@pytest.mark.parametrize(
    "examples",
    [
        [],
        [((1,), 2), ((2,), 4), ((3,), 6), ((1,), 3)],
        [((1,), 1), ((1,), True)],
        [((1,), 2), ((1, 2), 3)],
    ],
    ids=["none", "contradictory", "true is not one", "unequal arguments"],
)
def test_examples_that_no_function_fits_get_no_answer(examples):
    assert search(examples, PATIENCE) == []


def test_no_time_means_no_answer():
    assert search([((n,), 2 * n) for n in range(8)], seconds=-1) == []


ODD = {
    "no arguments": [((), 5)],
    "none": [((None,), None), ((1,), 1), ((2,), None)],
    "not a number": [((math.nan,), 1.5), ((math.inf,), -math.inf), ((2.0,), math.nan)],
    "huge numbers": [((10**5000 + n,), n) for n in range(4)],
    "huge outputs": [((n,), 10**5000 + n) for n in range(4)],
    "extreme floats": [((1e308,), 1e-308), ((-1e308,), 5e-324), ((0.0,), 1e308)],
    "mixed types": [((1,), "a"), (("b",), [2]), (([3],), {"c": 4}), (({"d": 5},), 6.5)],
    "blanks": [(("",), []), (([],), ""), (({},), ())],
    "deep": [((nested(3000),), 1), ((nested(2),), 2)],
    "long": [((list(range(n, 20_000)),), n) for n in range(3)],
    "sets and bytes": [(({1, 2},), b"a"), (({3},), b"bc"), ((set(),), b"")],
    "quotes and braces": [((w,), f"{{0}}\"\\{w}\n'") for w in ("ab", "cde", "f", "ghij", "kl")],
    "braces as separators": [((f"{w}{{1}}x{w}",), w) for w in ("ab", "cde", "f", "ghij")],
    "other scripts": [((w,), w.upper()) for w in ("straße", "привет", "你好", "🙂\0a", "\ud800")],
}


@pytest.mark.parametrize("name", ODD)
def test_odd_values_give_programs_that_fit_or_none(name):
    assert_all_fit(search(ODD[name], BRIEFLY), ODD[name])


def anything(draw, kind):
    if kind == "list":
        inner = draw.choice(["int", "int", "text", "float", "list"])
        return [anything(draw, inner) for _ in range(draw.randint(0, 3))]
    if kind == "dict":
        return {key: anything(draw, "int") for key in draw.sample("abc", draw.randint(1, 3))}
    if kind == "text":
        return "".join(draw.choices("ab Z,-09{}\"'\\", k=draw.randint(0, 6)))
    return {"int": draw.randint(-3, 12), "float": draw.uniform(-2, 2)}.get(
        kind, draw.random() < 0.5
    )


@pytest.mark.parametrize("seed", range(25))
def test_any_answer_fits_and_the_examples_are_left_alone(seed):
    draw = random.Random(seed)
    kinds = draw.choices(["int", "float", "truth", "text", "list", "dict"], k=draw.randint(1, 3))
    rule = draw.choice([lambda a: a[0], lambda a: a[::-1], str, lambda a: len(str(a[-1]))])
    inputs = [tuple(anything(draw, kind) for kind in kinds) for _ in range(draw.randint(1, 8))]
    examples = [(arguments, rule(copy.deepcopy(arguments))) for arguments in inputs]
    before = copy.deepcopy(examples)

    programs = search(examples, BRIEFLY)

    assert examples == before
    assert len(programs) == len(set(programs)) <= 5
    assert_all_fit(programs, examples)


@pytest.mark.parametrize("body", ["n ** n", "[0] * n", "math.factorial(n)", "sum(range(n))"])
def test_a_candidate_cannot_swell(body):
    with pytest.raises(OverflowError):
        function_of(f"def f(n):\n    return {body}\n", lambda: None)(10**12)


def test_a_candidate_cannot_loop_past_the_deadline():
    with pytest.raises(TimeoutError):
        function_of("def f(n):\n    while n:\n        pass\n", Quota(0, 0).check)(1)


CELLS = [
    *("", " ", "nan", "sNaN", "inf", "1e999", "-0", "0.000", "(5)", "1,234.50", "٣", "²", "1" * 40),
    *("2024-02-30", "29/02/2024", "0001-01-01 00:00", "9999-12-31 23:59", "12:00 AM", "W53", "5%"),
    *("{0}", "a\\1", "\"q'", "İß", "a\nb", "$-", ".*", None, 0, -1, 7, 2.5, 1e19, 1e-9),
]


@pytest.mark.parametrize("seed", range(20))
def test_awkward_cells_give_rules_that_fit_or_none(seed):
    draw = random.Random(seed)
    rule = draw.choice(
        [lambda a: str(a[0]), lambda a: f"{a[-1]}-{a[0]}"[:6], lambda a: len(str(a))]
    )
    arity, pool = draw.randint(1, 2), draw.sample(CELLS, 7)
    inputs = list(dict.fromkeys(tuple(draw.choices(pool, k=arity)) for _ in range(8)))
    examples = [(each, rule(each)) for each in inputs[:3]]

    assert_all_fit(explain(examples, 0.02, Clues(inputs[3:])).programs, examples)
