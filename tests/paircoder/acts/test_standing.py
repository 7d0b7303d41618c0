"""A person's own review points, and what amending a review does not do."""

from paircoder import acts
from paircoder import events as e
from tests.paircoder.pairing.logs import SEATS
from tests.paircoder.paper import ADA, kinds, opened, prompts, settle, take


def reviewed(**settings):
    session = opened(**settings)
    for _ in range(3):
        take(session)
    return session


def requests(session):
    return [each.text for each in session.state.requests]


def test_a_persons_own_points_stand_and_survive_a_hand_edit():
    session = reviewed()
    acts.review(session, "revise", ["It is wrong.", "Use red."])
    assert session.log[-1].event.standing == ("Use red.",)
    acts.drive(session, "mine()")
    settle(session, accept=True)
    assert requests(session) == ["Use red."]
    assert "Use red." in prompts(session, "review")[-1]


def test_a_point_that_is_struck_out_no_longer_stands():
    session = reviewed()
    acts.review(session, "revise", ["Use red.", "Smaller."])
    acts.review(session, "revise", ["Smaller."])
    assert requests(session) == ["Smaller."]


def test_a_person_in_the_navigators_seat_insists_by_themselves():
    session = reviewed(seats=SEATS | {"B": ADA})
    acts.review(session, "revise", ["Use red."])
    assert requests(session) == []


def test_the_timer_swaps_after_a_new_review_and_not_an_amended_one():
    session = reviewed(switch="time60")
    session.update(lambda _: [e.TimeUp()])
    acts.review(session, "revise", ["Use red."])
    for _ in range(3):
        take(session)
    assert (session.state.latest.author, "switched" in kinds(session)) == ("A", False)
    assert take(session) == e.Switched(driver="B")
