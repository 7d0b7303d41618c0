"""Whole sessions: the endpoint, litellm, the engine and real toolchains."""

import pytest

from paircoder import Budget, File, InputError, Limits, Task, Token, acts, check, events
from tests.endpoint import ACCEPT, Reply, program, revise
from tests.paircoder.samples import (
    BAR,
    BARS,
    CRASH,
    DRAW,
    FLAG,
    GREET,
    HELLO,
    SQUARE,
    as_data_url,
    events_of,
    flag,
    run_at,
    svg,
)

ENDLESS = "import time\n\nwhile True:\n    time.sleep(1)"


def roles(endpoint):
    return [request.system.split()[3].strip(",.") for request in endpoint.requests]


def test_a_failed_chart_is_mended_by_whoever_found_the_fault(endpoint):
    endpoint.script(program(BARS + "plt.nope()"), revise("Drop line 5."), program(BARS), ACCEPT)
    run = run_at(endpoint, Task(prompt="Two bars."))
    news = list(run)

    turn = ["asked", "replied"]
    one_round = [*turn, "wrote", "verified", *turn, "reviewed"]
    stored = [each for each in news if not isinstance(each, Token)]
    assert [each.kind for each in stored] == [
        *["started", *one_round, "switched", *one_round, "ended"]
    ]
    assert stored == [entry.event for entry in run.session.log]
    assert [each.seat for each in events_of(run, events.Asked)] == ["A", "B", "B", "A"]
    assert roles(endpoint) == ["Driver", "Navigator", "Driver", "Navigator"]
    streamed = "".join(each.text for each in news if isinstance(each, Token))
    assert streamed == "".join(each.text for each in events_of(run, events.Replied))

    first, second = run.state.rounds
    assert (first.evidence.ok, first.evidence.errors[0].line) == (False, 5)
    assert run.state.ending.status == "accepted"
    assert run.state.result is second
    assert second.program == BARS
    assert run.session.store.get(second.evidence.render.png).startswith(b"\x89PNG")


def test_the_log_holds_the_exact_prompts(endpoint):
    endpoint.script(program(FLAG, "svg"), ACCEPT)
    run = run_at(endpoint, DRAW)
    run.finish()
    for asked, request in zip(events_of(run, events.Asked), endpoint.requests, strict=True):
        assert [message["role"] for message in request.body["messages"]] == ["system", "user"]
        assert asked.prompt.system == request.system
        assert "\n".join(p for p in asked.prompt.parts if isinstance(p, str)) == request.text
        assert len(asked.prompt.pictures) == len(request.pictures)
    assert [len(request.pictures) for request in endpoint.requests] == [1, 2]


def test_a_model_cannot_accept_a_program_that_failed(endpoint):
    endpoint.script(program(CRASH), ACCEPT)
    state = run_at(endpoint, rounds=1).finish()
    assert state.ending.status == "exhausted"
    assert state.latest.review.overruled
    assert "ZeroDivisionError" in state.latest.review.points[0]


def test_the_best_round_is_returned_not_the_last(endpoint):
    for drawing in (svg(SQUARE), FLAG, svg(BAR), "<svg><broken></svg>"):
        endpoint.script(program(drawing, "svg"), revise("Not yet."))
    state = run_at(endpoint, DRAW).finish()
    assert (state.ending.status, state.result.number) == ("exhausted", 2)
    assert state.result.evidence.score > 0.95
    assert state.latest.evidence.score == 0


def test_a_pasted_target_is_reported_and_is_never_the_result(endpoint):
    pasted = svg(f'<image width="120" height="80" href="{as_data_url(flag())}"/>')
    endpoint.script(program(svg(SQUARE), "svg"), revise("More."), program(pasted, "svg"), ACCEPT)
    state = run_at(endpoint, DRAW, rounds=2).finish()
    assert state.latest.evidence.pasted
    assert "pastes in a raster" in endpoint.requests[-1].text
    assert (state.ending.status, state.result.number) == ("exhausted", 1)


def test_a_program_that_draws_nothing_fails_as_blank():
    evidence = check(Task(code=File("empty.svg", svg().encode()), target=DRAW.target))
    assert (evidence.ok, evidence.score) == (False, 0)
    assert "blank" in evidence.errors[0].message


@pytest.mark.parametrize(
    ("useless", "complaint"),
    [
        ("I would print a greeting.", "held no program"),
        (Reply(program(HELLO), finish="length"), "token limit"),
        (Reply("", reasoning="Hmm.", finish="length"), "token limit"),
        (Reply(program(HELLO), finish="content_filter"), "content filter"),
        (program("x = 1\n# ... the rest stays the same"), "left part of the program out"),
    ],
)
def test_a_useless_reply_is_not_run_and_the_seat_is_told_why(endpoint, useless, complaint):
    endpoint.script(useless, program(HELLO), ACCEPT)
    state = run_at(endpoint).finish()
    assert complaint in endpoint.requests[1].text
    assert "could not be used" not in endpoint.requests[2].text
    assert (len(state.rounds), state.usage.calls, state.ending.status) == (1, 3, "accepted")


def test_asking_again_has_a_bound_and_resuming_starts_it_afresh(endpoint):
    endpoint.script(*["No."] * 4, program(HELLO), ACCEPT)
    run = run_at(endpoint)
    assert (run.finish().ending.fault, len(endpoint.requests)) == ("replies", 3)
    assert run.resume().finish().ending.status == "accepted"


def test_a_review_with_no_verdict_is_asked_for_once_more_and_never_accepts(endpoint):
    endpoint.script(program(HELLO), "Looks good to me.", "I cannot return [NOERROR] yet.")
    state = run_at(endpoint, rounds=1).finish()
    assert (state.ending.status, state.usage.calls) == ("exhausted", 3)


def test_self_refine_is_one_seat_with_the_same_evidence(endpoint):
    endpoint.script(program(CRASH), revise("No zero."), program(HELLO), ACCEPT)
    run = run_at(endpoint, mode="self-refine")
    assert run.finish().ending.status == "accepted"
    assert {each.seat for each in events_of(run, events.Asked)} == {"A"}
    assert "ZeroDivisionError" in endpoint.requests[1].text


def test_single_mode_makes_its_one_call_on_a_given_program(endpoint):
    endpoint.script(program("print('HELLO')"))
    task = Task(prompt="Shout it.", code=File("greet.py", HELLO.encode()))
    state = run_at(endpoint, task, mode="single").finish()
    assert (state.usage.calls, state.result.program) == (1, "print('HELLO')\n")
    assert "those changes" not in endpoint.requests[0].text


def test_tests_written_first_are_evidence_but_do_not_decide(endpoint):
    tests = "from program import double\n\ndef test_it():\n    assert double(2) == 5\n"
    endpoint.script(program(tests), program("def double(n):\n    return 2 * n"), ACCEPT)
    state = run_at(endpoint, test_first=True).finish()
    assert roles(endpoint) == ["Navigator", "Driver", "Navigator"]
    assert "double(2) == 5" not in endpoint.requests[1].text
    assert "double(2) == 5" in endpoint.requests[2].text
    assert "may itself be wrong" in endpoint.requests[2].text
    assert (state.latest.evidence.trial.tests.passed, state.ending.status) == (0, "accepted")


@pytest.mark.parametrize(
    ("task", "mode", "reason"), [(DRAW, "pair", "svg programs"), (GREET, "single", "single mode")]
)
def test_test_first_is_refused_where_it_cannot_work(endpoint, task, mode, reason):
    with pytest.raises(InputError, match=reason):
        run_at(endpoint, task, mode=mode, test_first=True)


def test_a_spent_budget_still_verifies_the_program_it_paid_for(endpoint):
    endpoint.script(program(HELLO))
    state = run_at(endpoint, budget=Budget(tokens=5)).finish()
    assert state.ending.reason == "The budget of 5 tokens is spent."
    assert (len(endpoint.requests), state.result.evidence.output) == (1, "hello\n")


def test_an_endless_loop_is_reported_and_the_next_round_works(endpoint):
    endpoint.script(program(ENDLESS), revise("End the loop."), program(HELLO), ACCEPT)
    state = run_at(endpoint, limits=Limits(seconds=2)).finish()
    assert "2 s" in state.rounds[0].evidence.errors[0].message
    assert state.result.evidence.output == "hello\n"


def test_stop_does_not_wait_for_a_program_to_finish(endpoint):
    endpoint.script(program(ENDLESS))
    run = run_at(endpoint, limits=Limits(seconds=3600))
    for news in run:
        if isinstance(news, events.Wrote):
            acts.stop(run.session)
    assert (run.state.ending.status, run.state.latest.evidence) == ("stopped", None)
