"""Every call that a provider bills counts against the budget, however it ends."""

import pytest

from paircoder import Approach, Budget, Settings, Usage, acts, discover, events, pair
from paircoder.engine import play
from paircoder.runtime import background
from tests.endpoint import ACCEPT, MODEL, Reply, program
from tests.paircoder.discovery.samples import SQUARES, WRONG
from tests.paircoder.samples import DRAW, GREET, HELLO, events_of, run_at

SINGLE = Settings(mode="single")
LONG = program("print(1)\n" * 500)


def while_held(run, reply, act):
    playing = background.start(play(run.session, run.crew))
    assert reply.held.wait(60)
    act(run.session)
    playing.result(60)
    return run.state


def prompt_tokens(run):
    return events_of(run, events.Asked)[0].prompt.characters // 4


def test_a_stopped_call_is_estimated_and_marked(endpoint):
    endpoint.script(held := Reply(LONG, hold_at=0))
    run = pair(DRAW, model="gpt-4o", api_base=endpoint.url)
    usage = while_held(run, held, acts.stop).usage
    assert (usage.calls, usage.unfinished) == (0, 1)
    assert usage.input_tokens == prompt_tokens(run) + 1000  # with its picture
    assert usage.dollars == pytest.approx(usage.input_tokens * 2.5e-6)
    assert str(usage).startswith("1 call, 1 cut short · about 1.")


def test_turns_that_are_begun_again_spend_the_budget(endpoint):
    endpoint.script(held := Reply(LONG, hold_at=0))
    run = run_at(endpoint, budget=Budget(tokens=50))
    state = while_held(run, held, lambda session: acts.say(session, "In French."))
    assert state.ending.reason == "The budget of 50 tokens is spent."
    assert len(endpoint.requests) == 1


def test_streams_that_break_before_any_text_count_and_so_does_the_last(endpoint):
    endpoint.script(*[Reply(LONG, break_at=0)] * 4)
    run = run_at(endpoint)
    state = run.finish()
    assert state.ending.reason.endswith("Tried 4 times.")
    assert (state.usage.unfinished, state.usage.input_tokens) == (4, 4 * prompt_tokens(run))


def test_a_model_that_thinks_unseen_is_charged_for_its_silence(endpoint, monkeypatch):
    monkeypatch.setattr("paircoder.providers.provider.SILENCE_SECONDS", 2)
    endpoint.script(Reply(LONG, hold_at=0), *[program(HELLO)] * 3)
    run = pair(GREET, model="o3", api_base=endpoint.url, settings=SINGLE)
    assert run.finish().result.program == HELLO
    delay = events_of(run, events.Delayed)[0]
    assert delay.reason == "o3 was silent for too long."
    assert delay.usage.output_tokens >= 100


def test_a_budget_in_dollars_is_not_dropped_in_silence_after_a_call_with_no_price(endpoint):
    endpoint.script(program(HELLO), ACCEPT)
    settings = Settings(budget=Budget(dollars=1))
    run = pair(GREET, model="openrouter/any/model", api_base=endpoint.url, settings=settings)
    assert run.finish().ending.reason.startswith("The price of an earlier call is unknown")
    assert len(endpoint.requests) == 1


def test_a_refused_request_costs_nothing(endpoint):
    endpoint.script(Reply("Busy", status=503), Reply("Who are you", status=401))
    assert run_at(endpoint).finish().usage == Usage()


def test_a_call_that_died_with_its_process_is_counted_on_resuming(endpoint):
    endpoint.script(program(HELLO))
    run = run_at(endpoint, mode="single")
    lost = events.Asked(seat="A", duty="write", prompt=events.Prompt(system="", parts=()))
    run.session.update(lambda _: [lost])
    usage = run.finish().usage
    assert (usage.calls, usage.unfinished) == (1, 1)
    assert usage.input_tokens > events_of(run, events.Replied)[0].usage.input_tokens * 1.9


@pytest.mark.parametrize("slow", [{"hold_at": 0}, {"piece": 1, "pause": 0.2}], ids=str)
def test_a_time_budget_ends_a_call_that_would_go_on_for_ever(endpoint, slow):
    endpoint.script(Reply(LONG, **slow), program(HELLO))
    run = run_at(endpoint, mode="single", budget=Budget(seconds=2))
    state = run.finish()
    assert state.ending.reason == "The budget of 2 s is spent."
    assert (state.usage.unfinished, len(events_of(run, events.Asked))) == (1, 1)


def test_a_time_budget_ends_a_discovery_too(endpoint):
    endpoint.script(program(WRONG), *[Reply(LONG, hold_at=0) for _ in range(9)])
    settings, approach = Settings(budget=Budget(seconds=4)), Approach(rivals=False)
    run = discover(
        SQUARES, model=MODEL, api_base=endpoint.url, settings=settings, approach=approach
    )
    state = run.finish()
    assert state.ending.reason == "The budget of 4 s is spent."
    assert state.usage.calls + state.usage.unfinished == len(events_of(run, events.Asked)) <= 4
