"""Fit within a session: between a pair's rounds, and as the built-in Driver's first resort."""

from dataclasses import replace

from paircoder import File, acts, events, pair
from tests.endpoint import ACCEPT, program
from tests.paircoder.samples import BAR, DRAW, FLAG, SQUARE, events_of, run_at, svg

OFF = svg(SQUARE.replace('x="10"', 'x="14"'), "\n", BAR.replace("#2040c8", "#2070c8"))


def test_a_pair_reviews_the_fitted_program(endpoint):
    endpoint.script(program(OFF, "svg"), ACCEPT)
    run = run_at(endpoint, DRAW, fit=True)
    state = run.finish()
    before, after = (each.evidence.score for each in events_of(run, events.Verified))
    assert after > max(before, 0.98)
    assert len(state.rounds) == 1
    assert BAR in state.result.program
    assert all(line in endpoint.requests[1].text for line in state.result.program.splitlines())


def test_a_request_may_lead_away_from_the_target_so_its_round_is_not_fitted(endpoint):
    endpoint.script(program(FLAG, "svg"), ACCEPT, program(OFF, "svg"), ACCEPT)
    run = run_at(endpoint, DRAW, fit=True)
    run.finish()
    acts.say(run.session, "Move the square.")
    assert run.finish().result.program == OFF


def test_the_built_in_driver_fits_a_given_program_rather_than_trace_anew():
    state = pair(replace(DRAW, code=File("draft.svg", OFF.encode()))).finish()
    assert (state.ending.status, len(state.rounds), state.usage.calls) == ("accepted", 2, 0)
    assert state.result.fitted
    assert state.result.program.count("<rect") == 2


def test_a_tracing_is_fitted_before_its_review():
    run = pair(DRAW)
    run.finish()
    kinds = [entry.event.kind for entry in run.session.log]
    assert kinds.index("wrote") < kinds.index("fitted") < kinds.index("reviewed")
