"""Where the providers differ: what litellm really sends to each, and what each sends back."""

import json

import pytest
from PIL import Image

from paircoder.benchmarks.judging import ModelJudge
from paircoder.events import Prompt
from paircoder.log.session import Halted
from paircoder.log.store import MemoryStore
from paircoder.providers.failures import PictureRefused, PictureTrouble
from paircoder.providers.keys import Keyring, ProviderError
from paircoder.providers.provider import Provider
from paircoder.records.pictures import store_preview
from paircoder.records.seats import DEFAULT_MODELS, seat_at
from paircoder.runtime import background
from tests.endpoint import MODEL, Reply


def provider(model, url):
    seat, keys = seat_at(model, url), Keyring()
    keys.add(seat, "sk-made-up-key")
    return Provider(keys.prefer_typed(seat), keys)


def ask(model, url):
    blobs = MemoryStore()
    picture = store_preview(blobs, Image.new("RGB", (8, 8)))
    prompt = Prompt(system="Be", parts=("This", picture, "that"), temperature=0.7)
    return background.start(provider(model, url).ask(prompt, blobs, lambda *_: None)).result(120)


def failure(model, url):
    with pytest.raises(ProviderError) as caught:
        ask(model, url)
    return caught.value


def stream(*items):
    return Reply(raw="".join(f"data: {json.dumps(item)}\n\n" for item in items))


def chunk(text, finish=None, **more):
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish}
    return {"id": "1", "created": 0, "model": "m", "choices": [choice], **more}


@pytest.mark.parametrize("model", DEFAULT_MODELS.values())
def test_a_default_model_sees_and_has_a_price(endpoint, model):
    default = provider(model, endpoint.url)
    assert (default.lacks_vision, default.priced) == (False, True)


@pytest.mark.parametrize(
    ("model", "blind"),
    [
        ("deepinfra/meta-llama/Llama-3.2-11B-Vision-Instruct", False),  # listed, with no word of it
        ("openai/o3-mini", True),
        ("deepseek/unheard-of", True),  # litellm would drop the pictures
    ],
)
def test_a_model_is_blind_only_if_that_is_known(endpoint, model, blind):
    assert provider(model, endpoint.url).lacks_vision == blind


@pytest.mark.parametrize("model", ["azure/my-deployment", "hosted_vllm/scripted"])
def test_a_parameter_that_is_refused_is_left_out(endpoint, model):
    endpoint.script(
        Reply("Unsupported value: 'temperature' does not support 0.7", status=400),
        Reply("Unknown field: stream_options", status=400),
        "Hello",
    )
    assert ask(model, endpoint.url).text == "Hello"
    sent = [{"temperature", "stream_options"} & set(each.body) for each in endpoint.requests]
    assert sent == [{"temperature", "stream_options"}, {"stream_options"}, set()]


def test_claude_on_bedrock_may_write_more_than_4096_tokens(endpoint):
    failure("bedrock/us.anthropic.claude-sonnet-5", endpoint.url)
    assert endpoint.requests[0].body["inferenceConfig"]["maxTokens"] == 32_000


def test_ollama_is_asked_once_with_the_texts_apart(endpoint):
    message = {"role": "assistant", "content": "Hello"}
    done = {"model": "gemma3", "message": message, "done": True, "done_reason": "stop"}
    endpoint.script(Reply(raw=json.dumps(done) + "\n"))
    assert ask("ollama_chat/gemma3", endpoint.url).text == "Hello"
    (request,) = endpoint.requests
    assert request.text.split() == ["This", "that"]


def test_openrouter_states_the_cost(endpoint):
    usage = {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 7, "cost": 0.25}
    endpoint.script(stream(chunk("Hello"), chunk("", "stop"), chunk("", usage=usage)))
    assert provider("openrouter/any/model", endpoint.url).priced
    assert ask("openrouter/any/model", endpoint.url).usage.dollars == 0.25


@pytest.mark.parametrize("model", ["anthropic/scripted", "gemini/scripted", "ollama_chat/gemma3"])
def test_an_error_is_told_in_words_and_not_as_json(endpoint, model):
    endpoint.script(Reply('It\'s a "no",\nsk-made-up-key', status=400))
    assert str(failure(model, endpoint.url)).endswith('It said: It\'s a "no", [key].')


def test_an_error_inside_a_stream_is_named(endpoint):
    endpoint.script(stream(chunk("Hel"), {"error": {"message": "CUDA out of memory"}}))
    assert str(failure(MODEL, endpoint.url)).endswith("broke off: CUDA out of memory.")


@pytest.mark.parametrize("reply", [Reply(raw="<html>Welcome</html>"), Reply("No", status=404)])
def test_the_address_is_doubted_only_if_it_lacks_v1(endpoint, reply):
    endpoint.script(reply, reply)
    assert "end in /v1" in str(failure(MODEL, endpoint.url.removesuffix("/v1")))
    assert "end in /v1" not in str(failure(MODEL, endpoint.url))


def test_a_judge_honours_retry_after_and_its_gate(endpoint):
    def shut():
        raise Halted

    seat = seat_at(MODEL, endpoint.url)
    endpoint.script(
        Reply("Busy", status=503), "7", Reply("No", status=429, headers={"Retry-After": "600"})
    )
    judge = ModelJudge(seat, Keyring())
    assert (judge("How good?", []), judge.usage.calls) == ("7", 1)
    with pytest.raises(ProviderError, match="10 minutes"):
        judge("How good?", [])
    with pytest.raises(Halted):
        ModelJudge(seat, Keyring(), shut)("How good?", [])
    assert len(endpoint.requests) == 3


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("openrouter/google/gemini-3-pro-preview", False),
        ("gemini-flash-latest", False),
        ("gemini-2.5-flash", True),
    ],
)
def test_gemini_keeps_its_own_temperature_from_version_3_on(endpoint, model, sent):
    endpoint.script("Hello")
    ask(model, endpoint.url)
    assert ("temperature" in endpoint.requests[0].body) == sent


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("This model doesn't support image input", PictureRefused),
        ("image_url is only supported by certain models", PictureRefused),
        ("tiny is not a multimodal model", PictureRefused),
        ("No endpoints found that support image input", PictureRefused),
        ("unknown variant `image_url`, expected `text`", PictureRefused),
        ("Unable to process input image. Please retry", PictureTrouble),
        ("Could not process image", PictureTrouble),
        ("That image format is not supported", PictureTrouble),
        ("At most 1 image(s) may be provided in one request", PictureTrouble),
    ],
)
def test_trouble_with_one_picture_does_not_make_a_model_blind(endpoint, said, kind):
    endpoint.script(Reply(said, status=400))
    assert type(failure(MODEL, endpoint.url)) is kind
