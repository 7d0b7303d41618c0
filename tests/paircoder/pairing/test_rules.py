import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paircoder import Budget, Evidence
from paircoder import events as e
from paircoder.log.fold import apply, fold
from paircoder.pairing.rules import next_step
from paircoder.pairing.turns import Turn
from paircoder.records.seats import SeatSpec
from tests.paircoder.pairing.logs import BRIEF, SEATS, log_of, passing, played
from toolchains import Tally

FAILING = Evidence(ok=False)


@pytest.mark.parametrize(
    ("options", "authors", "reviewers"),
    [
        ({}, "ABAB", "BABA"),
        ({"switch": "err2", "rounds": 6}, "AABBAA", "BBAABB"),
        ({"switch": "fixed1"}, "ABAB", "BABA"),
        ({"switch": "fixed3", "rounds": 7}, "AAABBBA", "BBBAAAB"),
        ({"switch": "none"}, "AAAA", "BBBB"),
        ({"mode": "self-refine"}, "AAAA", "AAAA"),
    ],
)
def test_who_writes_and_who_reviews(options, authors, reviewers):
    state = played([passing()] * 9, **options)
    assert "".join(each.author for each in state.rounds) == authors
    assert "".join(each.reviewer for each in state.rounds) == reviewers
    assert (state.ending.status, state.usage.calls) == ("exhausted", 2 * len(authors))


@pytest.mark.parametrize("accept_at", [1, 4])
def test_acceptance_ends_the_session_even_in_the_last_round(accept_at):
    state = played([passing()] * 9, accept_at)
    assert (state.ending.status, len(state.rounds)) == ("accepted", accept_at)
    assert state.outscored_by is None


@pytest.mark.parametrize(("evidence", "status"), [(passing(), "accepted"), (FAILING, "exhausted")])
def test_single_mode_is_one_call(evidence, status):
    state = played([evidence] * 2, mode="single")
    assert (state.ending.status, state.usage.calls, state.result.number) == (status, 1, 1)


def test_the_navigator_writes_tests_once_before_any_program():
    log = log_of([passing()] * 2, test_first=True)
    assert next_step(fold(log[:1])) == Turn("test", "B", 0)
    assert [each.kind for each in log].count("wrote_tests") == 1


UNASKED = {"code": "mine()\n", "prompt": ""}


@pytest.mark.parametrize("first", [FAILING, passing()])
def test_a_given_program_with_a_request_goes_to_the_driver_first(first):
    state = played([first, passing()], 2, BRIEF.model_copy(update={"code": "mine()\n"}))
    assert [(each.author, each.reviewer) for each in state.rounds] == [(None, None), ("A", "B")]
    assert (state.ending.status, state.usage.calls) == ("accepted", 2)


def test_a_given_program_is_round_one():
    state = played([FAILING, passing()], 2, BRIEF.model_copy(update=UNASKED))
    assert [(each.author, each.program) for each in state.rounds] == [
        (None, "mine()\n"),
        ("B", "program_2()\n"),
    ]


def test_the_keyboard_does_not_go_to_a_builtin_seat_that_cannot_use_it():
    state = played([passing()] * 4, seats=SEATS | {"B": SeatSpec()})
    assert [each.author for each in state.rounds] == ["A"] * 4


def partly(passed):
    return Evidence(ok=False, tests=Tally(passed=passed, total=4))


@pytest.mark.parametrize(
    ("evidence", "best"),
    [
        ([passing(0.5), passing(0.9), passing(0.7)], 2),
        ([passing(0.0), Evidence(ok=False, score=0.9)], 1),
        ([passing(0.8), passing(0.8), FAILING], 2),
        ([passing(), passing(), FAILING], 2),
        ([partly(1), partly(3), partly(2)], 2),
        ([FAILING, Evidence(ok=False, pasted=True)], 1),
    ],
)
def test_the_best_is_passing_then_highest_then_latest(evidence, best):
    assert played(evidence, rounds=len(evidence)).result.number == best


def test_there_is_no_result_when_every_round_was_pasted():
    assert played([Evidence(ok=False, pasted=True)], rounds=1).result is None


def test_an_accepted_program_stands_but_is_flagged_when_outscored():
    state = played([passing(0.9), passing(0.8)], accept_at=2)
    assert (state.result.number, state.outscored_by.number) == (2, 1)
    assert played([passing(0.903), passing(0.9)], accept_at=2).outscored_by is None


@pytest.mark.parametrize(
    ("budget", "limit"),
    [
        (Budget(dollars=0.75), "$0.75"),
        (Budget(tokens=201), "201 tokens"),
        (Budget(seconds=5), "5 s"),
    ],
)
def test_a_budget_ends_the_session_with_the_best_so_far(budget, limit):
    state = played([passing(0.9), passing(0.5), passing(1)], budget=budget)
    assert state.ending.reason == f"The budget of {limit} is spent."
    assert (state.usage.calls, len(state.rounds), state.result.number) == (3, 2, 1)


def test_a_new_model_in_a_blind_seat_is_shown_pictures_again():
    blinded = [e.Blinded(seat=seat, reason="") for seat in "AB"]
    reseated = e.Reseated(seats=SEATS | {"A": SeatSpec(model="three")})
    assert fold([*log_of([]), *blinded, reseated]).blind == {"B"}


@settings(max_examples=40)
@given(
    evidence=st.lists(st.builds(Evidence, ok=st.booleans(), score=st.floats(0, 1)), max_size=5),
    switch=st.sampled_from(["err1", "err2", "fixed2", "none"]),
    mode=st.sampled_from(["pair", "single", "self-refine"]),
)
def test_any_prefix_survives_storage_and_a_stop(evidence, switch, mode):
    log = log_of(evidence, switch=switch, mode=mode)
    stored = [e.EVENT.validate_json(event.model_dump_json()) for event in log]
    for length in range(1, len(log)):
        state = fold(stored[:length])
        assert state == fold(log[:length])
        stopped = apply(state, e.Ended(status="stopped", reason=""))
        assert next_step(stopped) is None
        assert next_step(apply(stopped, e.Resumed())) == next_step(state)
