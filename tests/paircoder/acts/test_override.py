"""Driving, reviewing, asking and choosing."""

import pytest

from paircoder import Budget, InputError, Settings, acts
from paircoder.records.seats import SeatSpec
from tests.endpoint import program
from tests.paircoder.paper import kinds, opened, prompts, settle, take


def reviewed_once(**settings):
    """Paused after the Navigator's first objection."""
    session = opened(**settings)
    for _ in range(3):
        take(session)
    acts.pause(session)
    settle(session)
    return session


def test_a_persons_program_is_verified_and_reviewed_like_any_other():
    session = opened(rounds=1)
    settle(session, accept=True)
    acts.drive(session, "step_1()\r\nmine()", rounds_seen=1)
    state = settle(session, accept=True)
    assert (state.result.program, state.result.by_hand) == ("step_1()\nmine()\n", True)
    assert [pin.kept for pin in state.pins] == ["mine()"]
    assert "round 2 (written by a person)" in prompts(session, "review")[-1]


def test_a_stale_act_changes_nothing():
    session = reviewed_once()
    seen = session.state
    acts.drive(session, "theirs()")
    before = kinds(session)
    with pytest.raises(acts.Conflict):
        acts.drive(session, "mine()", rounds_seen=len(seen.rounds))
    with pytest.raises(acts.Conflict):
        acts.review(session, "accept", version_seen=seen.version)
    assert kinds(session) == before


def test_the_driver_sees_only_the_amended_review():
    session = reviewed_once()
    acts.review(session, "revise", ["Use red.", " "], line=1)
    acts.step(session)
    state = settle(session)
    prompt = prompts(session, "write")[-1]
    assert "(by a person)\nIt points at line 1: step_1()\n1. Use red.\n" in prompt
    assert "It is wrong." not in prompt
    assert "That review was yours" not in prompt
    assert (state.latest.author, kinds(session).count("switched")) == ("B", 1)


def test_an_amended_review_is_not_a_second_objection():
    session = reviewed_once(switch="err2")
    acts.review(session, "revise", ["Use red."])
    assert (settle(session).driver, session.state.objections) == ("A", 1)


def test_a_person_overrules_an_acceptance_even_in_the_last_round():
    session = opened(rounds=1)
    settle(session, accept=True)
    acts.review(session, "revise", ["Use red."])
    assert settle(session, accept=True).result.number == 2


def test_a_person_may_accept_a_program_that_failed():
    session = opened(rounds=1)
    take(session)
    take(session, ok=False)
    assert settle(session).ending.status == "exhausted"
    acts.review(session, "accept")
    assert settle(session).ending.reason == "A person accepted round 1."


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda session: acts.drive(session, " \n"), "is empty"),
        (lambda session: acts.drive(session, "x" * 1_100_000), "over the limit of 1 MB"),
        (lambda session: acts.review(session, "revise", [" "]), "Say what to change"),
        (lambda session: acts.review(session, "revise", ["No."], line=2), "no line 2"),
        (lambda session: acts.say(session, " "), "Say what"),
        (lambda session: acts.say(session, "x" * 10_001), "10,000 characters"),
        (lambda session: acts.choose(session, 2), "no round 2"),
        (lambda session: acts.go_on_from(session, 0), "no round 0"),
        (lambda session: acts.note(session, 99, "Hm."), "no turn at 99"),
        (lambda session: acts.add_rounds(session, 1000), "will not do for rounds"),
        (lambda session: acts.configure(session, settings=Settings(mode="single")), "are fixed"),
    ],
)
def test_what_cannot_be_done_is_refused(act, message):
    session = reviewed_once()
    before = kinds(session)
    with pytest.raises(InputError, match=message):
        act(session)
    assert kinds(session) == before


@pytest.mark.parametrize("mode", ["pair", "self-refine", "single"])
@pytest.mark.parametrize("accept", [True, False])
def test_a_request_gets_a_new_program_after_the_end(mode, accept):
    session = opened(rounds=1, mode=mode)
    settle(session, accept)
    acts.say(session, "Make it smaller.")
    acts.configure(session, settings=Settings(rounds=1, mode=mode))
    state = settle(session, accept=True)
    assert (state.result.number, state.requests[0].answered_in) == (2, 2)
    assert "- (new) Make it smaller." in prompts(session, "write")[-1]


def test_both_roles_see_a_request_until_it_is_withdrawn():
    session = opened(rounds=2)
    acts.say(session, "Make it smaller.")
    settle(session)
    for duty in ("write", "review"):
        assert "\n- Make it smaller." in prompts(session, duty)[-1]
    acts.withdraw(session, "Make it smaller.")
    acts.add_rounds(session, 1)
    settle(session)
    for duty in ("write", "review"):
        assert "request" not in prompts(session, duty)[-1]


def test_a_request_that_nobody_could_carry_out_is_refused():
    session = opened(budget=Budget(tokens=100))
    settle(session)
    with pytest.raises(InputError, match="budget of 100 tokens is spent"):
        acts.say(session, "Make it smaller.")
    with pytest.raises(InputError, match="cannot read"):
        acts.say(opened(seats={"A": SeatSpec(), "B": SeatSpec()}), "Make it smaller.")


def test_a_request_starts_from_the_result_and_outranks_the_score():
    session = opened(rounds=2)
    assert settle(session, scores=[0.9, 0.5]).result.number == 1
    acts.say(session, "Use red.")
    state = settle(session, scores=[0.7, 0.6])
    assert state.rounds[3].program == "step_1()\nstep_4()\n"
    assert (state.ending.status, state.result.number) == ("exhausted", 5)


def test_a_choice_is_the_result_and_releases_the_pins_that_it_lacks():
    session = reviewed_once()
    acts.drive(session, "step_1()\nmine()")
    acts.choose(session, 1)
    state = session.state
    assert (state.ending.status, state.result.number, state.pins) == ("accepted", 1, ())


def test_going_back_makes_a_later_request_new_again():
    session = opened(rounds=1)
    settle(session, accept=True)
    acts.say(session, "Use red.")
    settle(session, accept=True)
    acts.go_on_from(session, 1)
    assert settle(session, accept=True).result.program == "step_1()\nstep_4()\n"
    assert "(new) Use red." in prompts(session, "write")[-1]


def test_a_model_that_keeps_undoing_a_pin_is_sent_back_until_it_is_released():
    session = opened()
    settle(session, accept=True, scores=[0.9])
    acts.drive(session, "mine()")
    take(session, score=0.2)
    for _ in range(5):  # the review, the switch, and three tries
        take(session, program("step_1()") if session.state.latest.review else None)
    state = settle(session)
    assert (state.ending.fault, len(state.rounds), state.result.number) == ("replies", 2, 2)
    assert "`mine()` must stay exactly as it is." in prompts(session, "write")[-1]
    assert "Ask for no change to them" in prompts(session, "review")[-1]

    acts.release(session, state.pins[0].key)
    acts.resume(session)
    take(session, program("step_1()"))
    assert session.state.latest.program == "step_1()\n"


def test_a_person_may_edit_unpinned_or_undo_their_own_pin():
    session = reviewed_once()
    acts.drive(session, "step_1()\nloose()", pin=False)
    assert session.state.pins == ()
    acts.drive(session, "step_1()\nloose()\none()\ntwo()")
    acts.drive(session, "step_1()\nloose()\none()\nthree()")
    assert [pin.kept for pin in session.state.pins] == ["one()", "three()"]
    acts.release(session)
    assert session.state.pins == ()
