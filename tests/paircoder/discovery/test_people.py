"""What a person can do to a discovery, while it runs and after its end."""

import pytest

from paircoder import Approach, InputError, Limits, Settings, acts, discover
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.examples import key_of
from tests.paircoder import paper
from tests.paircoder.discovery.samples import (
    DOUBLE,
    PATIENT,
    SQUARE,
    WRONG,
    examples_of,
    opened,
    outcome,
    prompts,
    returning,
    settle,
    take,
    until_calls,
)

AMBIGUOUS = examples_of(lambda n: n * n, [0, 2])


def solved(examples=AMBIGUOUS, **approach):
    session = opened(examples, **approach)
    assert settle(session, SQUARE).ending.status == "solved"
    return session


def test_an_example_added_in_mid_search_does_not_wait_for_its_stage():
    session = opened()
    until_calls(session, 1)
    acts.add_examples(session, "f(1000) = 1000000")
    state = settle(session, SQUARE)
    assert "f(13) = 169\nf(1000) = 1000000\n" in prompts(session)[1]
    assert "1000" in state.discovery.candidate(1).outcomes


def test_an_example_after_the_end_tests_the_result_or_overturns_it():
    session = solved()
    acts.add_examples(session, "f(2) = 4")
    assert session.state.ending
    acts.add_examples(session, "f(3) = 9")
    assert "It got 2 of 2 right before" in settle(session).ending.reason
    acts.add_examples(session, "f(3) = 6", replacing="3")
    assert outcome(settle(session, DOUBLE)) == ("solved", 2, DOUBLE)


@pytest.mark.parametrize("mend", ["correct", "remove"])
def test_mending_a_mistyped_example_needs_no_new_call(mend):
    session = opened(examples_of({2: 4, 3: 9, 4: 61}.get, [2, 3, 4]))
    calls = settle(session, SQUARE).usage.calls
    if mend == "correct":
        acts.add_examples(session, "4 -> 16", replacing="4")
    else:
        acts.remove_example(session, "4")
    state = settle(session)
    assert outcome(state) == ("solved", calls, SQUARE)
    assert state.discovery.leader.passed == set(state.examples)


def test_holding_out_takes_an_example_from_later_prompts_until_it_is_used_again():
    session = opened(curriculum=False)
    acts.hold_out(session, "15")
    until_calls(session, 1)
    acts.hold_out(session, "15", held=False)
    until_calls(session, 2)
    assert ["f(15)" in each for each in prompts(session)] == [False, True]


@pytest.mark.parametrize(
    ("act", "arguments", "message"),
    [
        (acts.add_examples, ["f(2) = 5"], "contradict"),
        (acts.add_examples, ["f(2, 2) = 5"], "different numbers"),
        (acts.add_examples, ["3 -> 9\n4 -> 16"], "over the limit of 2"),
        (acts.remove_example, ["2"], "left to learn from"),
        (acts.hold_out, ["2"], "left to learn from"),
        (acts.answer, ["3", "9"], "no longer open"),
        (acts.propose, [" "], "empty"),
        (acts.hint, [" "], "Say what"),
        (acts.drive, [SQUARE], "this is a discovery"),
        (acts.add_rounds, [], "this is a discovery"),
    ],
)
def test_an_act_that_cannot_be_done_changes_nothing(act, arguments, message):
    session = solved(AMBIGUOUS[1:], settings=Settings(limits=Limits(examples=2)))
    before = session.state
    with pytest.raises(InputError, match=message):
        act(session, *arguments)
    assert session.catch_up() == before


def test_a_pairing_session_has_no_candidates():
    with pytest.raises(InputError, match="this is a pairing session"):
        acts.propose(paper.opened(), SQUARE)


def test_a_hint_gets_a_call_and_its_program_leads_if_it_fits():
    session = solved()
    acts.hint(session, "Use a power.")
    assert outcome(settle(session, returning("pow(n, 2)"))) == ("solved", 2, returning("pow(n, 2)"))
    assert "- Use a power.\n\n# Your turn\nWrite `f` as the hints ask." in prompts(session)[1]
    acts.hint(session, "Shorter.")
    assert outcome(settle(session, WRONG)) == ("solved", 3, returning("pow(n, 2)"))


def test_a_hint_that_is_withdrawn_in_time_costs_nothing():
    session = solved()
    acts.hint(session, "Oops.")
    acts.withdraw(session, "Oops.")
    assert outcome(settle(session)) == ("solved", 1, SQUARE)


def test_a_persons_candidate_ends_the_calls_if_it_fits_and_is_a_parent_if_not():
    session = opened()
    until_calls(session, 1)
    acts.propose(session, nearly := returning("n * n * (n < 20)"), parent=1)
    until_calls(session, 2)
    assert f"# The current program\n```python\n{nearly}" in prompts(session)[1]
    take(session), take(session)
    assert session.state.discovery.plan
    acts.propose(session, SQUARE, parent=2)
    state = settle(session)
    assert outcome(state) == ("solved", 2, SQUARE)
    assert [each.number for each in state.discovery.lineage(state.discovery.leader)] == [1, 2, 4]


def test_rivals_raise_a_question_whose_answer_can_overturn_the_leader():
    session = solved(rivals=True)
    (question,) = session.state.discovery.questions
    n = int(key_of(question.args))
    assert question.answers == {1: str(n * n), 2: str(n + n)}
    acts.answer(session, str(n), str(n + n))
    state = settle(session, DOUBLE)
    assert (outcome(state), state.discovery.questions) == (("solved", 2, DOUBLE), ())


def test_a_skipped_question_is_not_asked_again():
    session = solved(rivals=True)
    acts.skip(session, "12345")
    acts.skip(session, key := key_of(session.state.discovery.questions[0].args))
    assert (session.state.discovery.questions, session.state.discovery.declined) == ((), {key})
    acts.propose(session, returning("n ** 2"))
    assert key_of(settle(session).discovery.questions[0].args) != key


def test_the_built_in_search_reads_no_hint_and_a_model_can_take_over():
    session = opened(model="builtin")
    assert "not a model, found nothing" in settle(session).ending.reason
    with pytest.raises(InputError, match="cannot read"):
        acts.hint(session, "Square it.")
    acts.configure(session, seats=dict.fromkeys("AB", SeatSpec(model="one")))
    state = settle(session, SQUARE)
    assert outcome(state) == ("solved", 1, SQUARE)
    assert "8 of 8 right before the model" in state.ending.reason


def test_the_real_search_is_tested_by_what_was_held_out():
    state = discover(
        examples_of(lambda n: 3 * n + 1, range(4, 14)), hold_out=3, approach=Approach(**PATIENT)
    ).finish()
    assert (state.ending.status, state.usage.calls) == ("solved", 0)
    assert state.ending.reason.endswith("It got 3 of 3 right before the search saw them.")
