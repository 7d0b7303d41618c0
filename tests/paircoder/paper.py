"""Real sessions and acts, with the seats and the toolchain played on paper."""

import toolchains
from paircoder import Evidence, MemoryStore, Settings
from paircoder import events as e
from paircoder.log.session import Session
from paircoder.pairing.rules import Verify, next_step
from paircoder.pairing.turns import Turn
from paircoder.records.seats import SeatSpec
from tests.endpoint import ACCEPT, program, revise
from tests.paircoder.pairing.logs import BRIEF, CALL, SEATS

PYTHON = toolchains.get("python")
ADA, BEN = SeatSpec(model="human", name="Ada"), SeatSpec(model="human", name="Ben")
PEOPLE = {"A": ADA, "B": BEN}
REVISE = revise("It is wrong.")


def opened(store=None, seats=SEATS, brief=BRIEF, **settings):
    started = e.Started(brief=brief, settings=Settings(**settings), seats=seats)
    return Session.create(store or MemoryStore(), started)


def take(session, text=None, *, ok=True, score=None):
    """One step, which is returned. `text` is a model's reply, if it is a model's turn."""
    state = session.catch_up()
    step = next_step(state)
    events = [step] if step else []
    if isinstance(step, Verify):
        events = [e.Verified(evidence=Evidence(ok=ok, score=score))]
    elif isinstance(step, Turn):
        reply = e.Replied(seat=step.seat, text=text or _usual(step, state), usage=CALL)
        asked = e.Asked(
            seat=step.seat, duty=step.duty, prompt=step.prompt(state, PYTHON, session.store)
        )
        events = [asked, reply, step.read(reply, state, PYTHON)]
    session.update(lambda _: events)
    return step


def _usual(turn, state):
    if turn.duty == "test":
        return program("import program\n\ndef test_it():\n    assert program")
    if turn.duty == "review":
        return REVISE
    return program(f"{state.latest.program if state.latest else ''}step_{turn.round}()")


def settle(session, accept=False, scores=()):
    """Until it ends or waits. A model adds a line, or objects unless told to `accept`."""
    scores = iter(scores)
    for _ in range(500):
        if not (step := next_step(session.catch_up())):
            return session.state
        accepts = accept and isinstance(step, Turn) and step.duty == "review"
        score = next(scores, None) if isinstance(step, Verify) else None
        take(session, ACCEPT if accepts else None, score=score)
    raise AssertionError("It never comes to rest.")


def prompts(session, duty):
    asked = [entry.event for entry in session.log if isinstance(entry.event, e.Asked)]
    return [each.prompt.parts[-1] for each in asked if each.duty == duty]


def kinds(session):
    return [entry.event.kind for entry in session.log]
