"""Model calls through the real engine: alone, together, cancelled, and failing."""

from paircoder import acts
from paircoder import events as e
from paircoder.engine import play
from paircoder.log.fold import fold
from paircoder.runtime import background
from tests.endpoint import Reply, program
from tests.paircoder.discovery.samples import (
    FACTORISE,
    PRIMES,
    SQUARE,
    WRONG,
    logged,
    outcome,
    run_at,
)


def held(code):
    return Reply(program(code), hold_at=5)


def in_flight(run, *replies):
    playing = background.start(play(run.session, run.crew))
    assert all(each.held.wait(60) for each in replies)
    return playing


def once_held(others, reply):
    def answer(_request):
        assert all(each.held.wait(60) for each in others)
        return reply

    return answer


def test_a_right_first_reply_is_the_only_call(endpoint):
    endpoint.script(program(FACTORISE))
    state = run_at(endpoint, PRIMES, rivals=True, search_seconds=0.2).finish()
    assert outcome(state) == ("solved", 1, FACTORISE)
    assert [each.body["temperature"] for each in endpoint.requests] == [0.7]
    assert state.discovery.foresight(state.discovery.leader) == (6, 6)


def test_one_call_goes_alone_then_three_at_once_and_the_rest_are_hung_up_on(endpoint):
    first, *islands = held(WRONG), held(WRONG), held(SQUARE), held(WRONG)
    endpoint.script(first, *islands)
    run = run_at(endpoint, curriculum=False)
    playing = in_flight(run, first)
    assert len(logged(run.session, e.Asked)) == 1
    first.release.set()
    assert all(each.held.wait(60) for each in islands)
    islands[1].release.set()
    playing.result(60)
    assert outcome(run.state) == ("solved", 2, SQUARE)
    assert islands[0].hung_up.wait(60)
    assert islands[2].hung_up.wait(60)
    assert fold(entry.event for entry in run.session.log) == run.state


def test_a_provider_failure_among_three_ends_them_all_and_resumes(endpoint):
    others = [held(WRONG), held(WRONG)]
    endpoint.script(program(WRONG), *others, once_held(others, Reply("Bad key", status=401)))
    run = run_at(endpoint, curriculum=False)
    ending = run.finish().ending
    assert (ending.status, ending.fault, run.state.usage.calls) == ("failed", "provider", 1)
    assert all(each.hung_up.wait(60) for each in others)
    endpoint.script(program(SQUARE), held(WRONG), held(WRONG))
    assert outcome(run.resume().finish()) == ("solved", 2, SQUARE)
    assert [each.call for each in logged(run.session, e.Asked)].count(1) == 1


def test_a_passing_failure_is_tried_again(endpoint):
    endpoint.script(Reply("Busy", status=503), program(SQUARE))
    assert outcome(run_at(endpoint).finish()) == ("solved", 1, SQUARE)


def test_stop_hangs_up_and_pause_lets_the_call_finish(endpoint):
    stopped, paused = held(SQUARE), held(WRONG)
    endpoint.script(stopped, paused)
    run = run_at(endpoint)
    playing = in_flight(run, stopped)
    acts.stop(run.session)
    playing.result(60)
    assert stopped.hung_up.wait(60)

    playing = in_flight(run.resume(), paused)
    acts.pause(run.session)
    paused.release.set()
    playing.result(60)
    assert (run.state.ending, len(endpoint.requests)) == (None, 2)
    assert len(run.state.discovery.leader.outcomes) == 10


def test_a_reply_that_is_cut_off_is_no_candidate(endpoint):
    endpoint.script(Reply(program(SQUARE), finish="length"), program(SQUARE), held(WRONG))
    state = run_at(endpoint).finish()
    assert (outcome(state), len(state.discovery.candidates)) == (("solved", 2, SQUARE), 1)
    assert "cut off at the token limit" in endpoint.requests[1].text
