"""Pausing, stepping, seats and the timer."""

import pytest

from paircoder import InputError, Settings, acts
from paircoder import events as e
from paircoder.log.fold import fold
from paircoder.log.store import Entry
from paircoder.pairing import timer
from paircoder.pairing.rules import next_step
from paircoder.pairing.turns import Turn
from paircoder.records.seats import SeatSpec
from tests.paircoder.pairing.logs import SEATS
from tests.paircoder.paper import ADA, PEOPLE, kinds, opened, prompts, settle, take


@pytest.mark.parametrize("approval", [False, True])
def test_each_step_is_one_turn(approval):
    session = opened(approval=approval)
    if not approval:
        acts.pause(session)
    assert settle(session).usage.calls == 0
    for calls in (1, 2, 3):
        acts.step(session)
        acts.step(session)  # a double click
        assert settle(session).usage.calls == calls
    assert session.state.latest.evidence
    acts.resume(session)
    assert settle(session).usage.calls == (3 if approval else 8)


def test_a_step_sees_its_turn_through_a_useless_reply():
    session = opened(approval=True)
    acts.step(session)
    take(session, "I would rather not.")
    state = settle(session)
    assert (state.usage.calls, len(state.rounds)) == (2, 1)


def test_rounds_are_added_to_those_that_are_left():
    session = opened(rounds=2)
    acts.add_rounds(session, 1)
    assert len(settle(session).rounds) == 3
    acts.add_rounds(session)
    state = settle(session)
    assert (len(state.rounds), state.ending.status) == (5, "exhausted")


def test_an_interruption_can_be_taken_back_but_a_pause_outlasts_it():
    session = opened()
    acts.interrupt(session)
    assert next_step(session.state) is None
    acts.carry_on(session)
    assert next_step(session.state).duty == "write"
    acts.pause(session)
    acts.interrupt(session)
    acts.carry_on(session)
    acts.drive(session, "mine()")
    assert (settle(session).hold, session.state.usage.calls) == ("paused", 0)


def test_a_swap_that_names_the_driver_happens_once():
    session = opened()
    acts.swap(session, "B")
    acts.swap(session, "B")
    assert take(session).seat == "B"


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"mode": "self-refine"}, "Only a pair"),
        ({"seats": SEATS | {"B": SeatSpec()}}, "needs a picture to trace"),
        ({"seats": SEATS | {"A": ADA}, "test_first": True}, "needs a model as Navigator"),
    ],
)
def test_a_swap_that_cannot_work_is_refused(setup, message):
    with pytest.raises(InputError, match=message):
        acts.swap(opened(**setup))


def test_no_act_seats_a_tester_that_cannot_write_tests():
    session, seats = opened(test_first=True), SEATS | {"B": SeatSpec()}
    for act in (acts.resume, acts.configure, acts.fork):
        with pytest.raises(InputError, match="cannot write tests"):
            act(session, seats=seats)


def test_a_built_in_driver_that_cannot_begin_hands_over():
    session = opened()
    acts.configure(session, seats=SEATS | {"A": SeatSpec()})
    assert take(session) == e.Switched(driver="B")


def test_two_people_take_turns_and_rotate_on_an_error():
    session = opened(seats=PEOPLE, rounds=2)
    acts.drive(session, "first()")
    settle(session)
    acts.review(session, "revise", ["Call second."])
    assert settle(session).driver == "B"
    acts.drive(session, "second()")
    settle(session)
    acts.review(session, "accept")
    state = settle(session)
    assert [(each.author, each.reviewer) for each in state.rounds] == [("A", "B"), ("B", "A")]
    assert (state.ending.reason, state.usage.calls) == ("A person accepted round 2.", 0)


def test_a_model_may_mend_any_line_of_a_persons_first_program():
    session = opened(seats=SEATS | {"A": ADA})
    acts.drive(session, "first()\nsecond()")
    state = settle(session)
    assert (state.pins, state.driver, state.navigator) == ((), "B", "A")
    assert (len(state.rounds), state.latest.review, state.ending) == (2, None, None)


def test_the_roles_switch_at_the_first_review_after_the_timer():
    session = opened(seats=PEOPLE, switch="time60")
    timer.ring_if_due(session)
    acts.drive(session, "first()")
    settle(session)
    acts.review(session, "revise", ["No."])
    assert (settle(session).driver, "time_up" in kinds(session)) == ("A", False)
    session.update(lambda _: [e.TimeUp()])
    acts.drive(session, "second()")
    assert (settle(session).driver, timer.deadline(session.log, session.state)) == ("A", None)
    acts.review(session, "revise", ["No."])
    assert settle(session).driver == "B"
    assert timer.deadline(session.log, session.state) == session.log[-1].at + 60


@pytest.mark.parametrize(
    ("later", "rings_at"),
    [
        ({}, 60),
        ({10: e.Paused()}, None),
        ({10: e.Paused(), 20: e.Stepped(), 110: e.Resumed()}, 160),
        ({10: e.Interrupted(), 30: e.Resumed()}, 60),
        ({10: e.Reconfigured(settings=Settings(switch="time60", rounds=9))}, 60),
        ({5: e.TimeUp(), 10: e.Reconfigured(settings=Settings(switch="time30"))}, 40),
        ({10: e.Paused(), 20: e.Switched(driver="B"), 50: e.Resumed()}, 110),
        ({10: e.Said(text="Hm."), 500: e.Forked(parent="p"), 510: e.Resumed()}, 560),
    ],
)
def test_the_timer_stands_still_in_a_pause_and_only_a_switch_resets_it(later, rings_at):
    started = opened(switch="time60").log[0].event
    log = [Entry(at, event) for at, event in ({0: started} | later).items()]
    assert timer.deadline(log, fold(entry.event for entry in log)) == rings_at


def test_a_fork_is_a_copy_that_waits_even_where_its_parent_ended():
    parent = opened(rounds=2)
    settle(parent)
    fork = acts.fork(parent, round=2)
    assert fork.log[:-1] == parent.log[:-1]
    assert (settle(fork).ending, fork.state.hold) == (None, "paused")
    acts.review(fork, "accept")
    assert (settle(fork).ending.status, parent.state.ending.status) == ("accepted", "exhausted")


def test_a_fork_goes_on_with_other_seats_policy_and_task():
    parent = opened()
    settle(parent)
    seats = SEATS | {"A": SeatSpec(model="three")}
    fork = acts.fork(parent, round=1, seats=seats, settings=Settings(switch="none"), prompt="Pie.")
    assert settle(fork).usage.calls == 2
    acts.resume(fork)
    assert next_step(fork.state) == Turn("write", "A", 2, fork.state.revision)
    assert (fork.state.seats, fork.state.title) == (seats, "Pie.")
    assert acts.fork(fork).state.ancestors == (parent.id, fork.id)


def test_another_task_gets_a_new_program_even_after_acceptance():
    session = opened(rounds=1)
    settle(session, accept=True, scores=[0.9])
    fork = acts.fork(session, round=1, prompt="A pie.")
    acts.resume(fork)
    acts.configure(session, prompt="A pie.")
    for each in (fork, session):
        assert settle(each, scores=[0.5, 0.4]).result.number == 2
        assert ["task has changed" in text for text in prompts(each, "write")] == [
            False,
            True,
            False,
        ]


def test_a_fork_keeps_a_reply_with_its_meaning_and_forgets_a_choice():
    parent = opened()
    settle(parent)
    acts.choose(parent, 1)
    assert kinds(acts.fork(parent, 3))[2:] == ["replied", "wrote", "forked"]
    assert acts.fork(parent).state.chosen is None
    for place in ({"position": 0}, {"position": 99}, {"round": 0}, {"round": 5}):
        with pytest.raises(InputError):
            acts.fork(parent, **place)


def test_labels_and_notes():
    session = opened()
    acts.label(session, " Week  1 ", ["a", " a", "", "b c"])
    acts.label(session, tags=["a", "b c"])
    acts.note(session, 1, "Here.\r\n")
    state = session.state
    assert (state.title, state.tags, state.notes) == ("Week 1", ("a", "b c"), {1: "Here."})
    acts.label(session, "")
    acts.note(session, 1, "")
    assert (session.state.title, session.state.notes) == ("Draw a chart.", {})
