"""Adjusting, undoing, pinning and dismissing, with the seats and the toolchain played on paper."""

import pytest

from paircoder import Evidence, InputError, acts
from paircoder import events as e
from paircoder.figures.finding import Finding, score_of
from paircoder.pairing.rules import Verify, next_step
from tests.endpoint import program
from tests.paircoder.paper import kinds, opened, prompts, settle, take

LABEL = Finding(kind="text", text="x label reads 'a'", box=(0, 0, 9, 9), element="x", weight=1)
BLOT = Finding(kind="extra", text="a blot", box=(20, 20, 40, 40), weight=1)


def accepted(code="a = 1\nb = 2\n"):
    session = opened()
    take(session, program(code))
    settle(session, accept=True)
    return session


def found(session, *findings):
    evidence = Evidence(ok=True, likeness=0.99, score=score_of(0.99, findings), findings=findings)
    session.update(lambda _: [e.Verified(evidence=evidence)])


def test_adjustments_share_a_round_become_the_result_and_call_nobody():
    session = accepted()
    calls = session.state.usage.calls
    for value in (3, 4):
        acts.adjust(session, f"a = {value}\nb = 2", "A")
        state = settle(session)
    assert (len(state.rounds), state.usage.calls, state.ending.status) == (2, calls, "accepted")
    assert state.result.program == "a = 4\nb = 2\n"
    assert [pin.kept for pin in state.pins] == ["a = 4"]


def test_undoing_every_adjustment_leaves_the_session_as_it_was():
    session = accepted()
    before = session.state
    for text in ("a = 3\nb = 2", "a = 4\nb = 2", "a = 4\nb = 5"):
        acts.adjust(session, text, "A")
        settle(session)
    acts.undo(session)
    acts.undo(session)
    assert session.state.result.program == "a = 3\nb = 2\n"
    assert [pin.kept for pin in session.state.pins] == ["a = 3"]
    acts.undo(session)
    acts.undo(session)
    state = session.state
    assert (state.rounds, state.result, state.pins) == (before.rounds, before.result, ())
    assert kinds(session).count("undid") == 3


def test_what_was_undone_is_redone_in_order_until_the_program_moves_on():
    session = accepted()
    for value in (3, 4):
        acts.adjust(session, f"a = {value}\nb = 2", "A")
        adjusted = settle(session)
    for act in (acts.undo, acts.undo, acts.redo, acts.redo, acts.redo):
        act(session)
        state = settle(session)
    assert (state.result.program, state.pins) == (adjusted.result.program, adjusted.pins)
    assert (len(state.rounds), kinds(session).count("adjusted")) == (2, 4)

    for move_on in (lambda: acts.adjust(session, "a = 5", "A"), lambda: acts.drive(session, "b")):
        acts.undo(session)
        assert session.state.redo
        move_on()
        assert not settle(session).redo


def test_evidence_of_a_program_that_was_adjusted_again_is_not_wanted():
    session = accepted()
    acts.adjust(session, "a = 3", "A")
    first = next_step(session.state)
    acts.adjust(session, "a = 4", "A")
    assert isinstance(first, Verify)
    assert next_step(session.state) != first


def test_the_agents_wait_and_lose_no_round():
    session = opened(rounds=2)
    take(session, program("a = 1"))
    take(session)
    acts.adjust(session, "a = 2", "A")
    assert settle(session).latest.review is None
    acts.resume(session)
    state = settle(session)
    assert [each.by_hand for each in state.rounds] == [False, True, False]


def test_a_request_after_adjustments_goes_straight_to_the_driver():
    session = accepted()
    acts.adjust(session, "a = 3\nb = 2", "A")
    settle(session)
    acts.say(session, "Bigger.")
    assert take(session).duty == "write"
    assert "a = 3" in prompts(session, "write")[-1]
    assert not session.state.undo


def test_an_earlier_round_can_be_adjusted_and_a_stale_change_is_refused():
    session = opened(rounds=2)
    settle(session)
    acts.adjust(session, "step_1(2)", "A", number=1)
    assert settle(session).result.number == 3
    with pytest.raises(acts.Conflict):
        acts.adjust(session, "step_1(3)", "A", version_seen=session.state.version - 1)


def test_a_pinned_element_binds_the_driver_and_outlasts_an_undo():
    session = accepted()
    acts.adjust(session, "a = 3\nb = 2", "A")
    acts.pin(session, [2, 99])
    acts.undo(session)
    acts.say(session, "Bigger.")
    take(session, program("a = 1\nb = 7"))
    assert "`b = 2` must stay exactly as it is." in session.state.rejections[0]
    with pytest.raises(InputError, match="nothing to pin"):
        acts.pin(session, [99])


def test_a_dismissed_finding_leaves_the_score_and_the_prompts_of_every_round():
    session = opened()
    take(session)
    found(session, LABEL, BLOT)
    before = session.state.latest.evidence.score
    acts.dismiss(session, 1, 2)
    assert session.state.latest.evidence.score > before
    take(session)
    assert "F1. x label" in prompts(session, "review")[-1]
    assert "F2." not in prompts(session, "review")[-1]
    assert "left alone\n- a blot" in prompts(session, "review")[-1]

    while not isinstance(next_step(session.state), Verify):
        take(session)
    moved, elsewhere = (
        BLOT.model_copy(update={"box": box}) for box in [(22, 20, 42, 41), (60, 60, 80, 80)]
    )
    found(session, moved, elsewhere)
    assert list(session.state.latest.evidence.open_remarks) == [2]
    acts.dismiss(session, 2, 1, back=True)
    assert session.state.rounds[0].evidence.score == pytest.approx(before, abs=1e-4)


def test_dismissing_the_range_of_one_axis_leaves_that_of_the_other():
    session = opened()
    take(session)
    found(session, *(LABEL.model_copy(update={"axis": axis}) for axis in "xy"))
    acts.dismiss(session, 1, 1)
    assert list(session.state.latest.evidence.open_remarks) == [2]


@pytest.mark.parametrize("wanted", [{"finding": 0}, {"finding": 2}, {"finding": 1, "text": "old"}])
def test_only_a_finding_that_is_there_can_be_dismissed(wanted):
    session = opened()
    take(session)
    found(session, LABEL)
    with pytest.raises(InputError, match="no such finding"):
        acts.dismiss(session, 1, **wanted)
