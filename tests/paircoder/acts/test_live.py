"""Acts while a model streams, and with built-in seats: the engine, litellm and real toolchains."""

import pytest

from paircoder import File, Settings, Task, acts, events, pair
from paircoder.engine import play
from paircoder.pairing import timer
from paircoder.records.seats import seat_at
from paircoder.runtime import background
from tests.endpoint import ACCEPT, Reply, program, revise
from tests.paircoder.paper import kinds
from tests.paircoder.samples import DRAW, FLAG, HELLO, SQUARE, events_of, run_at, svg

BYE = "print('bye')\n"


def streaming(run, endpoint, *before, text=None):
    """Plays until the reply after those `before` is half sent."""
    endpoint.script(*before, held := Reply(text or program(BYE), hold_at=5))
    playing = background.start(play(run.session, run.crew))
    assert held.held.wait(60)
    return playing, held


def reseat(session):
    seat = seat_at("openai/another", session.state.seats["B"].api_base)
    acts.configure(session, seats=session.state.seats | {"B": seat})


@pytest.mark.parametrize(
    ("act", "asked_again"),
    [
        (lambda session: acts.say(session, "Be kind."), lambda it: "(new) Be kind." in it.text),
        (lambda session: acts.review(session, "revise", ["Wave."]), lambda it: "Wave." in it.text),
        (acts.swap, lambda it: "That review was yours" not in it.text),
        (reseat, lambda it: it.body["model"] == "another"),
    ],
    ids=["say", "amend", "swap", "reseat"],
)
@pytest.mark.parametrize("paused", [False, True])
def test_an_act_that_changes_the_turn_begins_it_again(endpoint, act, asked_again, paused):
    run = run_at(endpoint)
    playing, held = streaming(run, endpoint, program(HELLO), revise("Say more."))
    endpoint.script(program("print('again')"), ACCEPT)
    if paused:
        acts.pause(run.session)
    act(run.session)
    playing.result(60)
    assert held.hung_up.wait(60)
    assert asked_again(endpoint.requests[3])
    assert [each.program for each in run.state.rounds] == [HELLO, "print('again')\n"]
    assert (run.state.usage.calls, run.state.latest.accepted) == (4 - paused, not paused)


def test_notes_labels_a_release_and_a_pause_let_the_turn_finish(endpoint):
    run = run_at(endpoint)
    acts.drive(run.session, HELLO, original="print('hi')")
    playing, held = streaming(run, endpoint, revise("Say bye."))
    acts.note(run.session, 1, "Hm.")
    acts.label(run.session, "Greeting")
    acts.release(run.session)
    acts.pause(run.session)
    held.release.set()
    playing.result(60)
    assert (run.state.latest.evidence.output, run.state.ending) == ("bye\n", None)
    assert len(endpoint.requests) == 2
    endpoint.script(ACCEPT)
    assert run.resume().finish().result.program == BYE


def test_a_person_finishes_an_interrupted_text(endpoint):
    run = run_at(endpoint)
    playing, held = streaming(run, endpoint)
    acts.interrupt(run.session, "name = 'Ada'\npri")
    playing.result(60)
    assert held.hung_up.wait(60)
    assert (run.state.rounds, run.state.hold) == ((), "editing")
    acts.drive(run.session, "name = 'Ada'\nprint(name)", original="name = 'Ada'\npri")
    endpoint.script(ACCEPT)
    state = run.finish()
    assert (state.result.evidence.output, state.usage.calls) == ("Ada\n", 1)
    assert [pin.kept for pin in state.pins] == ["print(name)"]


def test_a_persons_review_takes_the_place_of_one_that_is_arriving(endpoint):
    run = run_at(endpoint)
    playing, held = streaming(run, endpoint, program(HELLO), text=revise("Say more."))
    acts.review(run.session, "accept")
    playing.result(60)
    assert held.hung_up.wait(60)
    assert run.state.ending.reason == "A person accepted round 1."


def test_a_pin_survives_a_model_that_undoes_it(endpoint):
    run = run_at(endpoint)
    endpoint.script(program(HELLO), ACCEPT)
    run.finish()
    acts.drive(run.session, BYE)
    endpoint.script(revise("Greet."), program(HELLO), program(BYE + "print('all')"), ACCEPT)
    assert run.finish().result.evidence.output == "bye\nall\n"
    assert len(events_of(run, events.Rejected)) == 1


def test_the_timer_rings_while_a_model_reviews(endpoint, monkeypatch):
    run = run_at(endpoint, switch="time600")
    playing, held = streaming(run, endpoint, program(HELLO), text=revise("Say bye."))
    endpoint.script(program(BYE), ACCEPT)
    rang = lambda news: isinstance(news, events.TimeUp) and held.release.set()  # noqa: E731
    run.session.listeners.append(rang)
    monkeypatch.setattr(timer, "_began", lambda log: log[-1].at * ("time_up" in kinds(run.session)))
    playing.result(60)
    assert [each.author for each in run.state.rounds] == ["A", "B"]


def test_built_in_seats_keep_a_hand_edit():
    run = pair(DRAW, model="builtin")
    run.finish()
    acts.drive(run.session, svg(SQUARE))
    state = run.finish()
    assert (state.ending.status, state.result.program) == ("accepted", svg(SQUARE))
    assert state.outscored_by is None
    acts.review(run.session, "revise", ["Make it nicer."])
    assert "would undo your pinned edits" in run.finish().ending.reason
    assert run.state.result.program == svg(SQUARE)


def test_a_model_takes_over_where_built_in_seats_gave_up(endpoint):
    run = pair(Task(code=File("a.py", b"print(1 / 0)\n")), model="builtin")
    assert run.finish().ending.status == "exhausted"
    endpoint.script(program(HELLO), ACCEPT)
    acts.configure(run.session, seats=run_at(endpoint).state.seats)
    assert run.finish().result.program == HELLO


def test_a_person_drives_and_the_evidence_navigates():
    run = pair(DRAW, model="human", partner="builtin", settings=Settings(switch="none"))
    assert (run.finish().rounds, run.state.ending) == ((), None)
    acts.drive(run.session, svg(SQUARE))
    assert "the render lacks" in run.finish().latest.review.points[0]
    acts.drive(run.session, FLAG)
    assert run.finish().ending.status == "accepted"
