import json
from unittest import mock

import pytest

from paircoder.events import Prompt
from paircoder.log.store import MemoryStore
from paircoder.providers.catalogue import load_litellm
from paircoder.providers.keys import Keyring
from paircoder.providers.provider import Provider
from paircoder.records.seats import seat_at
from paircoder.runtime import background
from tests.endpoint import MODEL, Reply

WORDS = [f"word {number} " for number in range(200)]


def stream(usage):
    deltas = [{field: word} for field in ("reasoning_content", "content") for word in WORDS]
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
    chunks += [{"choices": [], "usage": usage}] if usage else []
    return Reply(raw="".join(f"data: {json.dumps(each)}\n\n" for each in chunks))


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 7, "completion_tokens": 9}])
def test_litellm_counts_the_same_from_a_few_joined_chunks(endpoint, usage):
    litellm, provider = load_litellm(), Provider(seat_at(MODEL, endpoint.url), Keyring())

    def ask():
        endpoint.script(stream(usage))
        asking = provider.ask(Prompt(system="", parts=("Go.",)), MemoryStore(), lambda *_: None)
        with mock.patch.object(
            litellm, "stream_chunk_builder", wraps=litellm.stream_chunk_builder
        ) as build:
            answer = background.start(asking).result()
        read = answer.text, answer.reasoning, answer.usage.input_tokens, answer.usage.output_tokens
        return read, len(build.call_args.kwargs["chunks"])

    joined, few = ask()
    with mock.patch("paircoder.providers.provider.join_older"):
        whole, many = ask()
    assert joined == whole
    assert joined[:2] == ("".join(WORDS),) * 2
    assert joined[3] == 9 if usage else joined[3] > len(WORDS)
    assert few < 10 < 400 < many
