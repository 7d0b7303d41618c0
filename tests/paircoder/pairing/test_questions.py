"""The pair can ask, and the session waits."""

import io

import pytest

from paircoder import File, Limits, MemoryStore, acts, pair
from paircoder import events as e
from paircoder.log.session import Session
from paircoder.pairing.edits import read_edits
from paircoder.pairing.questions import question_in
from paircoder.pairing.reviews import is_question
from paircoder.pairing.rules import next_step
from sessions.bundles import read_bundle, write_bundle
from tests.endpoint import ACCEPT, MODEL, edit, program, revise
from tests.paircoder.pairing.logs import BRIEF
from tests.paircoder.paper import kinds, opened, prompts, settle, take
from tests.paircoder.samples import GREET, HELLO, events_of, run_at

GIVEN = BRIEF.model_copy(update={"code": "import lib\n" + "lib.draw()\n" * 20})
WHICH = "Which column holds the dates?"


def asked(reply=WHICH, **settings):
    session = opened(brief=GIVEN, **settings)
    take(session)
    take(session, reply)
    return session


@pytest.mark.parametrize(
    "reply",
    [
        WHICH,
        "**[QUESTION]** The units of y.",
        "`lib` is missing. Please attach `lib.py` and the two CSV files.",
        "I can't run this as it is. I need the following files:\n1. lib.py\n2. data.csv",
        "It fails at\n```python\nimport lib\n```\nCould you share that module?",
        "[QUESTION] Do you mean this?\n```python\nprint(sorted([2, 1]))\n```",
        "If you can paste the contents of lib.py, I'll finish the change.",
        "Let me know which panel is B.",
        "你想用哪一列\uff1f",
    ],
)
def test_a_question_waits(reply):
    state = asked(reply).state
    assert state.question and "[QUESTION]" not in state.question.text
    assert (next_step(state), state.ending, state.rejections) == (None, None, ())


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (edit("import lib", "import os") + "[QUESTION] Is that the right module?", "wrote"),
        (program(HELLO) + "Would you like a legend too?", "wrote"),
        (edit("import os", "import sys") + "Is that right?", "rejected"),
        (program("x = 1\n" * 9 + "# ... rest unchanged") + "Shall I go on?", "rejected"),
        ("I have made the lines thicker.", "rejected"),
        ("<think>Which column?</think>Done: `a ? b : c`", "rejected"),
    ],
)
def test_other_replies_do_not(reply, kind):
    assert kinds(asked(reply))[-1] == kind


def test_the_answer_reaches_both_seats_with_its_question():
    session = asked()
    acts.say(session, "The second.")
    settle(session, accept=True)
    for duty in ("write", "review"):
        assert f'Asked "{WHICH}", they answered: The second.' in prompts(session, duty)[-1]
    assert session.state.ending.status == "accepted"


def test_the_same_answer_to_two_questions_is_kept_for_each():
    session = asked("Log scale?")
    acts.say(session, "Yes")
    take(session, "A legend?")
    acts.say(session, "Yes")
    assert [each.question for each in session.state.requests] == ["Log scale?", "A legend?"]


@pytest.mark.parametrize(
    "act",
    [
        lambda session: acts.attach(session, File("lib.csv", b"a,b\n1,2\n")),
        lambda session: acts.drive(session, HELLO),
        lambda session: acts.configure(session, prompt="Use the second column."),
        acts.go_on,
        acts.swap,
    ],
)
def test_any_act_that_changes_the_turn_ends_the_wait(act):
    act(session := asked())
    assert session.state.question is None and next_step(session.state)


def test_a_file_that_was_missing_is_run_on_and_then_goes_to_the_driver():
    session = opened(brief=GIVEN)
    take(session, ok=False)
    take(session, "Please attach lib.csv.")
    acts.attach(session, File("lib.csv", b"a,b\n1,2\n"))
    take(session)
    assert (take(session).duty, len(session.state.rounds)) == ("write", 3)


def test_a_question_outlasts_a_stop_an_open_editor_a_fork_and_a_bundle():
    session = asked()
    for act in (acts.interrupt, acts.carry_on, acts.stop, acts.resume):
        act(session)
    imported = read_bundle(io.BytesIO(write_bundle(session)), MemoryStore(), Limits())
    for each in (
        Session(session.store, session.id),
        acts.fork(session, len(session.log)),
        imported,
    ):
        acts.resume(each)
        assert each.state.question.text == WHICH and next_step(each.state) is None


@pytest.mark.parametrize(
    ("reply", "waits"),
    [
        ("Is the gap in 2020 real, or should it be filled?", True),
        ("1. The legend is cut.\n\n[QUESTION] May it move outside?", True),
        (revise("Why is the legend cut?"), False),
        ("1. The legend is cut.\n2. Is the title right?", False),
        ("Is it right? Yes.\n[NOERROR]", False),
    ],
)
def test_the_navigator_can_ask_too(reply, waits):
    session = opened()
    for text in (None, None, reply):
        take(session, text)
    assert kinds(session)[-1] == ("inquired" if waits else "reviewed")


def test_an_answer_to_the_navigator_needs_no_new_program():
    session = opened()
    for text in (None, None, "Is the gap real?"):
        take(session, text)
    acts.say(session, "It is.")
    state = settle(session, accept=True)
    assert (state.ending.status, len(state.rounds)) == ("accepted", 1)


def test_a_coachs_question_is_its_review():
    session = opened(coach=True)
    for text in (None, None, "1. What happens to an empty list?"):
        take(session, text)
    assert session.state.latest.review


def test_with_nobody_there_the_pair_is_told_to_go_on(endpoint):
    endpoint.script("In which language?", program(HELLO), ACCEPT)
    run = run_at(endpoint)
    assert run.finish().ending.status == "accepted"
    assert events_of(run, e.WentOn) == [e.WentOn()]
    assert "go on with your best guess" in endpoint.requests[1].text
    assert ["[QUESTION]" in each.system for each in endpoint.requests] == [True, False, False]


def test_a_model_that_only_asks_is_not_paid_for_ever(endpoint):
    endpoint.script(*["In which language?"] * 9)
    assert run_at(endpoint).finish().ending.fault == "replies"
    assert len(endpoint.requests) == 4


def test_from_python_a_question_can_be_answered(endpoint):
    endpoint.script("In which language?", program(HELLO), ACCEPT)
    run = pair(GREET, model=MODEL, api_base=endpoint.url, attended=True)
    assert run.finish().question.text == "In which language?"
    acts.say(run.session, "English")
    assert run.finish().result.program == HELLO


@pytest.mark.parametrize("letter", " #`*")
def test_a_reply_of_one_repeated_mark_is_read_to_its_end(letter):
    flood = f"a{letter * 200_000}a"
    assert (question_in(flood), is_question(flood)) == (None, True)
    assert read_edits(flood, "x = 1\n") == ([], flood)
