"""A fork that is given another model asks that model, even where its parent was about to end."""

import pytest

from paircoder import Run, acts
from paircoder.pairing.rules import next_step
from paircoder.records.seats import SeatSpec
from tests.endpoint import MODEL, program
from tests.paircoder.discovery.samples import SQUARE, SQUARES, run_at
from tests.paircoder.paper import opened, settle

NEW = SeatSpec(model="new")


def next_turn(fork, seats=None):
    acts.resume(fork, seats)
    turn = next_step(fork.state)
    return fork.state.seats[turn.seat].model, turn.duty, turn.round


@pytest.mark.parametrize("changed", ["A", "B", "AB"])
@pytest.mark.parametrize("when", ["forking", "resuming"])
def test_the_new_model_takes_the_review_that_accepted(changed, when):
    session = opened(rounds=1)
    seats = settle(session, accept=True).seats | dict.fromkeys(changed, NEW)
    fork = acts.fork(session, seats=seats if when == "forking" else None)
    assert next_turn(fork, seats) == ("new", "review", 1)
    assert len(settle(fork).rounds) == 3  # it has room to have its objections met


@pytest.mark.parametrize(("mode", "duty"), [("single", "write"), ("self-refine", "review")])
def test_a_lone_agent_takes_its_last_turn_again(mode, duty):
    session = opened(mode=mode)
    seats = settle(session, accept=True).seats | {"A": NEW}
    assert next_turn(acts.fork(session, seats=seats)) == ("new", duty, 1)


def test_a_fork_that_had_run_out_of_rounds_gets_more():
    session = opened(rounds=1, switch="none")
    assert settle(session).ending.status == "exhausted"
    assert next_turn(acts.fork(session, seats={"A": NEW, "B": NEW})) == ("new", "write", 2)


def test_the_same_models_and_a_persons_acceptance_stand():
    session = opened()
    seats = settle(session, accept=True).seats
    rekeyed = {name: seat.model_copy(update={"key_from": "typed"}) for name, seat in seats.items()}
    forks = [acts.fork(session, seats=rekeyed)]
    acts.review(session, "accept")
    forks.append(acts.fork(session, seats={"A": NEW, "B": NEW}))
    for fork in forks:
        acts.resume(fork)
        assert next_step(fork.state).status == "accepted"


def test_a_solved_discovery_asks_the_new_model(endpoint):
    other = SQUARE.replace("\n", "  # by the new model\n", 1)
    endpoint.script(program(SQUARE), *[program(other)] * 5)
    run = run_at(endpoint, SQUARES)
    seats = {
        name: seat.model_copy(update={"model": f"{MODEL}-new"})
        for name, seat in run.finish().seats.items()
    }
    state = Run(acts.fork(run.session, seats=seats), run.crew).resume().finish()
    assert endpoint.requests[1].body["model"] == "scripted-new"
    assert (state.ending.status, state.discovery.leader.program) == ("solved", other)
