"""What providers do, and what a user is told of it."""

import asyncio
import json
import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from paircoder import Budget, Settings, Token, Usage, acts, events, pair
from paircoder.engine import play
from paircoder.providers.connection import try_seat
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.records.seats import seat_at
from paircoder.runtime import background
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.samples import DRAW, FLAG, GREET, HELLO, SQUARE, events_of, run_at, svg

SINGLE = Settings(mode="single")


@pytest.mark.parametrize(
    ("status", "said", "cause"),
    [
        (401, "Who are you", "needs a key (HTTP 401). Check PAIRCODER_API_KEY"),
        (403, "Not yours", "HTTP 403"),
        (404, "No such model", "does not know openai/scripted (HTTP 404)"),
        (402, "Pay first", "refused the request (HTTP 402)"),
        (429, "insufficient_quota", "credit or quota is too low"),
        (429, "Request too large for gpt-4o on tokens per min", "credit or quota is too low"),
        (400, "It is over the maximum model length, which counts image tokens", "too long"),
        (413, "Entity too big", "too long"),
        (400, "This model's maximum context length is 8 tokens, images too", "too long"),
        (400, "Unknown revision", "refused the request (HTTP 400)"),
    ],
)
def test_a_refusal_stops_at_once_and_resumes_where_it_stopped(endpoint, status, said, cause):
    endpoint.script(program(FLAG, "svg"), Reply(said, status=status), ACCEPT)
    run = run_at(endpoint, DRAW)
    ending = run.finish().ending
    assert (ending.status, ending.fault, len(endpoint.requests)) == ("failed", "provider", 2)
    assert cause in ending.reason
    assert said in ending.reason
    assert "litellm" not in ending.reason

    assert run.resume().finish().ending.status == "accepted"
    assert endpoint.requests[2].body == endpoint.requests[1].body
    assert run.state.usage.calls == 2


def test_a_missing_model_with_vision_in_its_name_is_not_taken_for_a_blind_one(endpoint):
    endpoint.script(Reply('model "llama3.2-vision" not found', status=404))
    state = pair(DRAW, model="llama3.2-vision", api_base=endpoint.url).finish()
    assert "HTTP 404" in state.ending.reason
    assert (state.blind, len(endpoint.requests)) == (frozenset(), 1)


@pytest.mark.parametrize("model", [MODEL, "hosted_vllm/scripted"])
@pytest.mark.parametrize(
    ("failure", "reason", "seconds"),
    [
        (Reply("Slow down", status=429, headers={"Retry-After": "0.05"}), "limiting", 0.05),
        (Reply("Wait", status=429, headers={"Retry-After": formatdate(0)}), "limiting", 0),
        (Reply("Rate limit reached. Upgrade under billing.", status=429), "limiting", 0.05),
        (Reply("Over your quota. Please retry in 0.07s.", status=429), "limiting", 0.07),
        (Reply("Oops", status=500), "failed (HTTP 500). It said", 0.01),
        (Reply("Busy", status=503), "failed (HTTP 503). It said", 0.01),
        (Reply(program("print('a draft')") + "But no:", break_at=46), "broke off", 0.01),
        (Reply(""), "empty reply", 0.01),
    ],
)
def test_a_passing_failure_is_retried_visibly(endpoint, model, failure, reason, seconds):
    endpoint.script(failure, program(HELLO))
    run = pair(GREET, model=model, api_base=endpoint.url, settings=SINGLE)
    assert run.finish().result.program == HELLO
    (delay,) = events_of(run, events.Delayed)
    assert reason in delay.reason
    assert (delay.seconds, len(endpoint.requests), run.state.usage.calls) == (seconds, 2, 1)


def test_a_cleanly_cut_stream_of_another_protocol_is_not_taken_as_whole(endpoint):
    def stream(*items):
        return Reply(raw="".join(f"data: {json.dumps(item)}\n\n" for item in items))

    def saying(code):
        usage = {"input_tokens": 5, "output_tokens": 1}
        return [
            {"type": "message_start", "message": {"id": "1", "content": [], "usage": usage}},
            {
                "type": "content_block_delta",
                "index": 0,
                "delta": {"type": "text_delta", "text": program(code)},
            },
        ]

    end = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
    endpoint.script(stream(*saying("print('a draft')")), stream(*saying(HELLO), end))
    run = pair(GREET, model="anthropic/scripted", api_base=endpoint.url, settings=SINGLE)
    assert run.finish().result.program == HELLO
    assert "broke off" in events_of(run, events.Delayed)[0].reason


def test_a_broken_reply_counts_against_the_budget(endpoint):
    endpoint.script(Reply("x" * 8000, break_at=4000, piece=1000), program(HELLO))
    run = pair(GREET, model="gpt-4o", api_base=endpoint.url, settings=SINGLE)
    total, (whole,) = run.finish().usage, events_of(run, events.Replied)
    assert total.output_tokens == whole.usage.output_tokens + 1000
    assert total.input_tokens >= 2 * whole.usage.input_tokens
    assert total.dollars > whole.usage.dollars + 0.01


def test_retries_end_and_the_run_can_be_resumed(endpoint):
    endpoint.script(*[Reply("Busy", status=503)] * 4, program(HELLO))
    run = run_at(endpoint, mode="single")
    assert run.finish().ending.reason.endswith("Tried 4 times.")
    assert [each.seconds for each in events_of(run, events.Delayed)] == [0.01, 0.02, 0.03]
    assert run.resume().finish().result.program == HELLO


def test_a_long_retry_after_is_not_waited_for(endpoint):
    later = formatdate(time.time() + 3600, usegmt=True)
    endpoint.script(Reply("Tomorrow", status=429, headers={"Retry-After": later}))
    assert "Resume in 60 minutes" in run_at(endpoint).finish().ending.reason


def test_an_endpoint_that_is_not_running_is_named():
    with socket.socket() as ours:  # bound and not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        ending = pair(GREET, model=MODEL, api_base=url).finish().ending
    assert ending.reason.startswith(f"{url} cannot be reached.")


def test_reasoning_and_repeated_pieces_arrive_whole(endpoint):
    code = f"print('{'0' * 300}')\n"
    endpoint.script(Reply(program(code), reasoning="Zeros, then.", piece=2))
    run = run_at(endpoint, mode="single")
    thoughts = [each.text for each in run if isinstance(each, Token) and each.reasoning]
    assert (thoughts, run.state.result.program) == (["Zeros, then."], code)


def test_a_refused_picture_is_said_plainly_and_evidence_goes_as_text(endpoint):
    refusal = Reply("This model does not support image input", status=400)
    endpoint.script(program(svg(SQUARE), "svg"), refusal, revise("Add the blue square."))
    run = run_at(endpoint, DRAW, rounds=1)
    assert run.finish().blind == {"B"}
    assert "refused a picture" in events_of(run, events.Blinded)[0].reason
    assert [len(request.pictures) for request in endpoint.requests] == [1, 3, 0]
    assert isinstance(endpoint.requests[2].body["messages"][1]["content"], str)
    assert "the target has a shape in #2040c8" in endpoint.requests[2].text


def test_a_model_known_to_lack_vision_is_sent_no_pictures(endpoint):
    endpoint.script(program(FLAG, "svg"))
    task = replace(DRAW, prompt="A red square and a blue one.")
    run = pair(task, model="o3-mini", api_base=endpoint.url, settings=SINGLE)
    run.finish()
    assert "known to take no pictures" in events_of(run, events.Blinded)[0].reason
    assert [request.pictures for request in endpoint.requests] == [[]]


def test_a_model_that_cannot_see_is_not_paid_to_copy_a_picture(endpoint):
    endpoint.script(program(FLAG, "svg"))
    run = pair(DRAW, model="o3-mini", api_base=endpoint.url, settings=SINGLE)
    assert "takes no pictures, so it cannot copy this one" in run.finish().ending.reason
    assert not endpoint.requests
    acts.say(run.session, "A red square and a blue one.")
    assert run.finish().result.program == FLAG


@pytest.mark.parametrize(("model", "blind"), [(MODEL, {"A"}), ("gpt-4o", set())])
def test_trouble_that_lasts_blinds_only_a_model_that_is_not_known_to_see(endpoint, model, blind):
    endpoint.script(*[Reply("Cannot preprocess image", status=400)] * 4)
    state = pair(DRAW, model=model, api_base=endpoint.url).finish()
    assert (state.blind, state.ending.fault, len(endpoint.requests)) == (blind, "provider", 4)


def test_gemini_is_sent_the_picture_again_after_a_passing_complaint(endpoint):
    complaint = Reply("Unable to process input image. Please retry or report it.", status=400)
    reply = {"content": {"parts": [{"text": program(FLAG, "svg")}]}, "finishReason": "STOP"}
    endpoint.script(complaint, Reply(raw=f"data: {json.dumps({'candidates': [reply]})}\n\n"))
    run = pair(DRAW, model="gemini/gemini-flash-latest", api_base=endpoint.url, settings=SINGLE)
    state = run.finish()
    assert (state.result.program, state.blind, state.usage.unfinished) == (FLAG, frozenset(), 0)
    assert endpoint.requests[1].body == endpoint.requests[0].body


def test_stop_hangs_up_the_request_in_flight(endpoint):
    endpoint.script(held := Reply(program(HELLO), hold_at=10), program(HELLO))
    run = run_at(endpoint, mode="single")
    playing = background.start(play(run.session, run.crew))
    assert held.held.wait(60)
    acts.stop(run.session)
    playing.result(60)
    assert held.hung_up.wait(60)
    assert (run.state.ending.status, run.state.rounds) == ("stopped", ())
    assert run.resume().finish().result.program == HELLO


def test_leaving_the_loop_stops_the_run(endpoint):
    endpoint.script(held := Reply(program(HELLO), hold_at=30, piece=5))
    run = run_at(endpoint)
    for news in run:
        if isinstance(news, Token):
            break
    assert run.state.ending.status == "stopped"
    assert held.hung_up.wait(60)


def test_stop_ends_a_wait_between_retries(endpoint):
    endpoint.script(Reply("Slow down", status=429, headers={"Retry-After": "100"}))
    run = run_at(endpoint)
    for news in run:
        if isinstance(news, events.Delayed):
            acts.stop(run.session)
    assert (run.state.ending.status, len(endpoint.requests)) == ("stopped", 1)


def test_a_known_price_is_counted_and_one_unknown_price_makes_the_total_unknown(endpoint):
    endpoint.script(program(HELLO), ACCEPT)
    run = pair(GREET, model="gpt-4o", partner=MODEL, api_base=endpoint.url)
    total = run.finish().usage
    known, unknown = (each.usage for each in events_of(run, events.Replied))
    assert known.input_tokens == len(endpoint.requests[0].text) // 4
    assert known.dollars == pytest.approx(known.input_tokens * 2.5e-6 + known.output_tokens * 1e-5)
    assert (unknown.dollars, total.dollars) == (None, None)
    assert str(total).endswith("cost unknown")


def test_a_small_cost_is_not_shown_as_nothing():
    assert str(Usage(calls=1, input_tokens=1200, dollars=0.001, seconds=2)) == (
        "1 call · 1.2k tokens · 2.0 s · under $0.01"
    )


def test_a_budget_in_dollars_needs_a_price(endpoint):
    ending = run_at(endpoint, budget=Budget(dollars=1)).finish().ending
    assert "price of openai/scripted is unknown" in ending.reason
    assert not endpoint.requests


@pytest.mark.parametrize(
    ("model", "advice"),
    [("nonsense", "names no provider"), ("openai/gpt-4o", "Set OPENAI_API_KEY")],
)
def test_a_seat_that_cannot_work_says_what_it_needs(model, advice):
    assert advice in pair(GREET, model=model).finish().ending.reason


def test_the_connection_test_says_what_a_seat_can_do(endpoint):
    def tried():
        return background.start(try_seat(seat_at(MODEL, endpoint.url), Keyring())).result(60)

    endpoint.script("OK", Reply("No images", status=400), "OK", Reply("No", status=401))
    assert tried().endswith("takes pictures.")
    assert tried().endswith("gets the evidence as text.")
    with pytest.raises(ProviderError, match="HTTP 401"):
        tried()
    assert "no connection" in asyncio.run(try_seat(seat_at("builtin", None), Keyring()))
