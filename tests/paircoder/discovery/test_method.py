"""The curriculum, the islands and the prompts, played on paper."""

import pytest

from paircoder import Budget, Example, Settings, acts
from paircoder import events as e
from paircoder.events import discovery as d
from paircoder.log.fold import fold
from paircoder.log.session import Session
from tests.paircoder.discovery.samples import (
    FACTORISE,
    PRIMES,
    SQUARE,
    SQUARES,
    WRONG,
    examples_of,
    logged,
    opened,
    outcome,
    prompts,
    returning,
    settle,
    take,
    until_calls,
)

TOWARDS_PRIMES = [returning("[]"), returning("[n] * (n > 1)"), FACTORISE]


def batches(session):
    return [len(each.mutations) for each in logged(session, d.Planned) if each.mutations]


def shown(session):
    return [each.prompt.shows for each in logged(session, e.Asked)]


def test_examples_come_smallest_first_in_the_papers_shares():
    session = opened(PRIMES)
    settle(session)
    order = ("1", "2", "3", "4", "6", "30", "12", "8")
    assert list(dict.fromkeys(shown(session))) == [order[:2], order[:4], order[:6], order]


def test_size_is_the_inputs_length_and_half_the_outputs():
    assert Example.of(["abc", 1000, [1, 2]], [0] * 5).size == 3 + 1 + 2 + 2.5


def test_while_children_gain_the_stages_make_3_3_6_and_8_calls():
    session = opened(examples_of(lambda n: n * n, range(100, 300)))
    settle(session, *(returning(f"n * n * (n < {101 + gain})") for gain in range(20)))
    assert [len(each) for each in shown(session)[:3]] == [40] * 3
    assert batches(session) == [1, 2, 1, 2, 1, 3, 2, 1, 3, 3, 1]
    assert session.state.ending.reason.endswith("The best, candidate 20, gets 20 of 200 right.")


def test_a_stage_ends_after_five_children_without_gain():
    session = opened()
    assert outcome(settle(session)) == ("exhausted", 16, WRONG)
    assert batches(session) == [1, 2, 1, 2, 1, 3, 1, 1, 3, 1]


def test_a_stage_that_passes_costs_no_call():
    session = opened(PRIMES)
    state = settle(session, *TOWARDS_PRIMES[1:])
    assert outcome(state) == ("solved", 2, FACTORISE)
    assert [len(each) for each in shown(session)] == [2, 4]
    assert state.ending.reason == (
        "Candidate 2 fits all 8 of your examples. It got 4 of 4 right before the model saw them."
    )


def test_each_stage_starts_from_the_best_and_each_island_gets_a_call():
    session = opened()
    settle(session, WRONG, returning("121"), WRONG)
    plans = [each.mutations for each in logged(session, d.Planned)]
    assert [plan[0].parent for plan in plans if len(plan) == 1][:3] == [None, 2, 2]
    assert {each.island for each in plans[5]} == {0, 1, 2}
    assert [len(plans[at][0].regressions) for at in (0, 2, 4, 7)] == [0, 1, 1, 2]


def test_of_two_that_score_alike_the_lower_rung_leads():
    session = opened(curriculum=False)
    settle(session, returning("[n + n][0]"), returning("n + n + n - n"), WRONG)
    assert session.state.discovery.leader.rung == 0


def test_a_prompt_has_the_parent_three_failures_and_its_ancestors():
    session = opened(curriculum=False)
    settle(session, returning("n"), WRONG)
    first, second = prompts(session)[:2]
    assert first.endswith("f(20) = 400\n\n# Your turn\nWrite `f`.")
    assert (
        "# The current program\n```python\ndef f(n):\n    return n\n```\nIt scores 0.00" in second
    )
    assert "- f(11) should be 121, but gives 11\n" in second
    assert second.count("should be") == 3
    assert any("An ancestor" in each for each in prompts(session))
    asked = logged(session, e.Asked)[0].prompt
    assert (asked.temperature, asked.system.startswith("You are the Driver")) == (0.7, True)


def test_a_failure_keeps_its_spaces():
    session = opened([Example.of(["a  b"], "a b")])
    settle(session, returning("n"))
    assert "f('a  b') should be 'a b', but gives 'a  b'" in prompts(session)[1]


def test_of_many_examples_a_prompt_has_forty_with_those_that_fail():
    session = opened(examples_of(abs, [*range(500), -7]), curriculum=False)
    settle(session, returning("n"), returning("abs(n)"))
    assert "f(-7) should be 7" in prompts(session)[1]
    assert max(map(len, shown(session))) == 40


@pytest.mark.parametrize("without", [None, "curriculum", "premise", "feedback"])
def test_each_ablation_takes_away_one_thing(without):
    session = opened(PRIMES, **{without: False} if without else {})
    assert settle(session, *TOWARDS_PRIMES).ending.status == "solved"
    last = logged(session, e.Asked)[-1].prompt
    present = {
        "curriculum": len(shown(session)[0]) == 2,
        "premise": "smallest change" in last.system,
        "feedback": "should be" in last.parts[0],
    }
    assert present == {name: name != without for name in present}


def test_the_same_seed_and_replies_give_the_same_log():
    def log(seed):
        session = opened(seed=seed)
        settle(session, *(returning(f"n + {number}") for number in range(20)))
        return [entry.event for entry in session.log[2:]]

    assert log(1) == log(1) != log(2)


def test_after_a_crash_at_any_point_no_finished_call_is_repeated():
    whole = opened(PRIMES)
    replies = [WRONG, "No idea.", *TOWARDS_PRIMES[:2], WRONG, FACTORISE]
    ended = settle(whole, *replies)
    assert fold(entry.event for entry in whole.log) == ended
    for length in range(4, len(whole.log)):
        if not isinstance(whole.log[length - 1].event, e.Replied):  # stored with what it means
            crashed = Session.create(whole.store, after=whole.log[:length])
            made = crashed.state.usage.calls
            assert settle(crashed, *replies[made:]) == ended


def test_a_fork_at_a_round_has_that_candidate_run_and_goes_its_own_way():
    parent = opened(PRIMES)
    settle(parent, *TOWARDS_PRIMES)
    acts.add_examples(parent, "f(9) = [3, 3]")
    settle(parent)
    for number in (1, 2, 3):
        fork = acts.fork(parent, round=number)
        now = fork.state.discovery
        assert (len(now.candidates), len(now.examples)) == (number, 8)
        assert (now.leader.number, take(fork)) == (number, None)
        acts.resume(fork)
        assert outcome(settle(fork, FACTORISE)) == ("solved", min(3, number + 1), FACTORISE)
    assert acts.fork(parent, 1).state.title == parent.state.title


def test_a_fork_keeps_a_search_with_what_it_found():
    parent = opened(examples_of(lambda n: 2 * n, [3, 4]), model="builtin")
    settle(parent)
    kinds = [entry.event.kind for entry in parent.log]
    acts.resume(fork := acts.fork(parent, kinds.index("searched") + 1))
    assert settle(fork).ending.status == "solved"


def test_pause_waits_and_a_step_is_one_batch_of_calls():
    session = opened(curriculum=False)
    acts.pause(session)
    assert settle(session).usage.calls == 0
    for calls in (1, 4):
        acts.step(session)
        state = settle(session)
        assert (state.usage.calls, state.hold) == (calls, "paused")
        assert all(each.outcomes for each in state.discovery.candidates)
    acts.resume(session)
    assert outcome(settle(session, SQUARE)) == ("solved", 5, SQUARE)


def test_a_spent_budget_ends_it_and_a_larger_one_goes_on_from_that_stage():
    session = opened(settings=Settings(budget=Budget(tokens=100)))
    state = settle(session)
    assert (state.usage.calls, state.ending.status) == (1, "exhausted")
    assert "budget" in state.ending.reason
    acts.configure(session, settings=Settings())
    assert outcome(settle(session, SQUARE)) == ("solved", 2, SQUARE)
    assert shown(session)[-1] == ("11", "12")


def test_three_unusable_replies_in_a_row_fail_and_can_be_resumed():
    session = opened()
    state = settle(session, "It squares.")
    assert (state.ending.status, state.ending.fault, state.usage.calls) == ("failed", "replies", 3)
    assert "The last reply could not be used." in prompts(session)[1]
    acts.resume(session)
    assert outcome(settle(session, SQUARE)) == ("solved", 4, SQUARE)


def test_searching_on_gives_the_last_stage_again():
    session = opened(SQUARES)
    settle(session)
    acts.search_on(session)
    until_calls(session, 17)
    assert len(shown(session)[-1]) == 10
