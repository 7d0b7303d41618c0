"""`solved` has to be earned."""

import pytest

from paircoder import Example, InputError, acts
from paircoder.discovery import running
from paircoder.synthesis.examples import same_literal
from tests.endpoint import program
from tests.paircoder.discovery.samples import (
    FACTORISE,
    FACTORS,
    PRIMES,
    SQUARE,
    SQUARES,
    examples_of,
    opened,
    outcome,
    prompts,
    returning,
    run_at,
    settle,
)

TABLE = returning(f"{FACTORS}.get(n)")
CHAIN = "def f(n):\n" + "".join(f"    if n == {n}:\n        return {FACTORS[n]}\n" for n in FACTORS)
ROMAN = """def f(n):
    text = ""
    for value, letters in [(50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]:
        text, n = text + letters * (n // value), n % value
    return text
"""  # noqa: E501


@pytest.mark.parametrize("memoriser", [TABLE, CHAIN], ids=["table", "chain"])
def test_memorising_ends_exhausted_with_the_reason(memoriser):
    session = opened(PRIMES)
    ending = settle(session, memoriser).ending
    assert ending.status == "exhausted"
    assert ending.reason.startswith("Candidate 1 passes only by memorising the examples. It ")
    assert "It passes only by memorising." in prompts(session)[-1]


def test_a_rule_takes_over_from_a_table():
    assert outcome(settle(opened(PRIMES), TABLE, FACTORISE)) == ("solved", 2, FACTORISE)


def test_roman_numerals_are_knowledge():
    numerals = {1: "I", 4: "IV", 5: "V", 9: "IX", 10: "X", 14: "XIV", 40: "XL", 58: "LVIII"}
    assert outcome(settle(opened(examples_of(numerals.get, numerals)), ROMAN))[0] == "solved"


def test_with_every_example_in_view_nothing_has_tested_it():
    assert "nothing has tested it" in settle(opened(curriculum=False), SQUARE).ending.reason


def test_a_person_has_seen_even_the_held_out_examples():
    session = opened()
    acts.hold_out(session, "20")
    acts.propose(session, SQUARE)
    assert "nothing has tested it" in settle(session).ending.reason


def test_held_out_examples_reach_no_prompt_and_a_miss_is_not_solved():
    session = opened([*SQUARES, Example(args=("777",), output="-55555", held_out=True)])
    acts.add_examples(session, "f(777) = -66666", replacing="777")
    state = settle(session, returning("n"), returning("n + 1"), returning("0"), SQUARE)
    assert (state.ending.status, state.ending.reason) == (
        "exhausted",
        "Candidate 4 fits the 10 examples that were used, but misses 1 of the 1 held out.",
    )
    assert not any(word in each for word in ("777", "55555", "66666") for each in prompts(session))


def test_held_out_examples_do_not_reach_the_search(endpoint, monkeypatch):
    given, run_trusted = [], running._searcher.run_trusted

    def watch(work, *rest):
        given.extend(work.args[0])
        return run_trusted(work, *rest)

    monkeypatch.setattr(running._searcher, "run_trusted", watch)
    endpoint.script(program(SQUARE))
    state = run_at(endpoint, hold_out=3, curriculum=False, rivals=True, search_seconds=0.2).finish()
    assert [each.held_out for each in given] == [False] * 7
    assert state.ending.reason.endswith("It got 3 of 3 right before the model saw them.")


@pytest.mark.parametrize(
    ("examples", "options", "message"),
    [
        ([Example.of([2], 4), Example.of([2], 5)], {}, r"f\(2\) = 4 and f\(2\) = 5 contradict"),
        ([Example.of([2], 1), Example.of([2], True)], {}, "contradict"),
        ([Example.of([2], 4), Example.of([2, 3], 5)], {}, "different numbers of arguments"),
        ([], {}, "at least one example"),
        (SQUARES, {"hold_out": 10}, "10 cannot be held out"),
        ([Example(args=("1",), output="1", held_out=True)], {}, "left to learn from"),
    ],
)
def test_bad_examples_are_named_before_any_call(endpoint, examples, options, message):
    with pytest.raises(InputError, match=message):
        run_at(endpoint, examples, **options)
    assert not endpoint.requests


@pytest.mark.parametrize(
    ("expected", "actual", "alike"),
    [
        ("True", "1", False),
        ("[0]", "[False]", False),
        ("{1}", "{True}", False),
        ("{1: 'a'}", "{True: 'a'}", False),
        ("(1, 2)", "[1, 2]", False),
        ("1.0", "1.00001", False),
        ("1.5", "1" + "0" * 400, False),
        ("1.5", "nan", False),
        ("{'a': [0.3]}", "{'a': [0.30000000000000004]}", True),
        ("2", "2.0", True),
        ("{1, 2}", "{2, 1}", True),
    ],
)
def test_what_counts_as_the_same(expected, actual, alike):
    assert same_literal(expected, actual) is alike


def test_an_endless_loop_is_a_failure_that_the_model_is_told_of(endpoint):
    endpoint.script(program("def f(n):\n    while True:\n        pass"), *[program(SQUARE)] * 2)
    assert run_at(endpoint, SQUARES[:1]).finish().ending.status == "solved"
    assert "Is there an endless loop? (line " in endpoint.requests[1].text


def test_a_candidate_that_changes_its_input_harms_no_other(endpoint):
    emptying = "def f(items):\n    items.clear()\n    return 0"
    endpoint.script(program(emptying), *[program(returning("sum(n)"))] * 2)
    state = run_at(endpoint, examples_of(sum, [[1, 2], [3, 4, 5]])).finish()
    assert state.ending.status == "solved"
    assert "f([1, 2]) should be 3, but gives 0" in endpoint.requests[1].text


def test_a_candidate_that_is_right_only_on_its_first_call_is_wrong(endpoint):
    keeping = "def f(n, kept=[]):\n    kept.append(n)\n    return kept"
    endpoint.script(program(keeping), *[program(returning("[n]"))] * 2)
    state = run_at(endpoint, examples_of(lambda n: [n], [5, 6])).finish()
    assert state.discovery.leader.program == returning("[n]")
    assert "gives [5] and then [5, 5] for the same input" in endpoint.requests[1].text
